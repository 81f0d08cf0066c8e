import { batch, computed, signal } from "@preact/signals";
import type { Notices } from "../notices";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import { type Draft, newId, Shelf, type StorageFault } from "./shelf";
import { BLANK, isSame, type Work } from "./work";

const STORAGE_FAULTS: Record<StorageFault, string> = {
  full:
    "This browser’s storage is full, so your latest changes will be lost when the page closes. " +
    "Save the program as a file, remove a large data file, or delete something in My work.",
  refused:
    "This browser does not let the page use storage, so your work will be lost when the page " +
    "closes. Save the program as a file.",
};

/**
 * The work that is open. An example, a file or a link is opened beside the visitor's own work, never
 * over it, and becomes a draft of its own at the first edit.
 */
export class Desk {
  readonly work = signal(BLANK);
  readonly program = computed(() => this.work.value.program);
  readonly files = computed(() => this.work.value.files);
  /** The work as it was opened. Edits leave this alone. */
  readonly opened = signal(BLANK);
  readonly shelf = new Shelf();
  private draft: Draft | null = null;
  /** The draft that was open last, however many examples have been looked at since. */
  private left: Draft | null = null;

  constructor(private readonly notices: Notices) {}

  get draftId(): string | undefined {
    return this.draft?.id;
  }

  /** Opens what this tab had, or else the latest work, or else the first example. */
  resume(): void {
    const { bookmark } = this.shelf;
    const drafts = this.shelf.list();
    const readable = drafts.filter(({ damage }) => damage !== "text");
    const draft = readable.find(({ id }) => id === bookmark) ?? readable[0];
    if (draft && !EXAMPLES.has(bookmark)) this.openDraft(draft);
    else this.show(EXAMPLES.get(bookmark) ?? EXAMPLES.get(FIRST_EXAMPLE) ?? BLANK, null);
    if (readable.length < drafts.length) {
      this.notices.trouble(
        "Some stored work is damaged, or comes from a newer playground. It has been left as it " +
          "is, and My work can show its text.",
        "damage",
      );
    }
  }

  openDraft(draft: Draft): void {
    if (draft.damage === "text") {
      this.open(draft.work, "This is the text as it was stored.");
      return;
    }
    this.shelf.take(draft);
    this.shelf.bookmark = draft.id;
    this.show(draft.work, draft);
    if (draft.damage === "files") {
      this.notices.trouble("This work’s stored data files are damaged. Add them again.", "damage");
    }
  }

  openExample(name: string): void {
    this.open(EXAMPLES.get(name) ?? BLANK);
    this.shelf.bookmark = name;
  }

  /** For work that a reload could not find again. */
  openAndKeep(work: Work): void {
    this.open(work);
    this.keep(Date.now());
  }

  /** Opens other work, and offers the way back. */
  open(work: Work, news = ""): void {
    const left = (this.left = this.draft ?? this.left);
    this.show(work, null);
    if (left && !isSame(left.work, BLANK)) {
      const perform = () => this.openDraft(this.stored(left.id) ?? left);
      const text = `${news} What you had is kept in My work.`.trim();
      this.notices.news(text, { label: "Back to my work", perform });
    } else if (news) this.notices.news(news);
  }

  edit(change: Partial<Work>): void {
    this.work.value = { ...this.work.peek(), ...change };
    this.guard();
    this.keep(Date.now());
  }

  /** If another tab has changed the open draft, this tab's version becomes a draft of its own. */
  guard(): void {
    if (!this.draft || !this.shelf.isChangedElsewhere(this.draft.id)) return;
    const { edited } = this.draft;
    this.draft = null;
    this.notices.news("Another tab changed this work, so this tab now has a copy of its own.");
    this.keep(edited);
  }

  discard(draft: Draft): void {
    this.shelf.remove(draft.id);
    this.left = null;
    if (draft.id === this.draft?.id) this.resume();
    this.notices.dismiss("damage");
    // There may now be room.
    if (this.draft && this.shelf.holdsUnstored) this.keep(this.draft.edited);
    this.notices.news("That work is deleted.", {
      label: "Undo",
      perform: () => this.openAndKeep(draft.work),
    });
  }

  private stored(id: string): Draft | undefined {
    return this.shelf.list().find((draft) => draft.id === id);
  }

  private show(work: Work, draft: Draft | null): void {
    // An editor has one kind of line end, and its text must be the text that is run.
    const lines = (text: string) => text.replace(/\r\n?/g, "\n");
    const tidy = { ...work, program: lines(work.program), query: lines(work.query) };
    if (this.draft && this.draft.id !== draft?.id && isSame(this.draft.work, BLANK)) {
      this.shelf.remove(this.draft.id);
    }
    this.draft = draft;
    batch(() => {
      this.notices.dismiss("work");
      this.work.value = this.opened.value = tidy;
    });
  }

  private keep(edited: number): void {
    this.draft = { id: this.draft?.id ?? newId(), edited, work: this.work.peek() };
    this.shelf.bookmark = this.draft.id;
    const fault = this.shelf.put(this.draft);
    if (fault) this.notices.trouble(STORAGE_FAULTS[fault], "storage");
    else if (!this.shelf.holdsUnstored) this.notices.dismiss("storage");
  }
}

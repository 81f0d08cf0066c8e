// The visitor's work in the browser's storage. docs/playground.md states the format.

import { fieldsOf, readFiles, readTexts, writeFiles } from "./encoding";
import { BLANK, type Work } from "./work";

const VERSION = 1;
const WORK = "minipl:work:";
// Files have a key of their own: they are not written at each keystroke, and if they do not fit the
// program is still kept.
const FILES = "minipl:files:";
const TAB = "minipl:tab";
const LEFT_LINK = "minipl:left-link";

export interface Draft {
  id: string;
  /** When it was last edited, in milliseconds since 1970. */
  edited: number;
  work: Work;
  /** What could not be read. If that is the text, the program is whatever was stored. */
  damage?: "text" | "files";
}

export type StorageFault = "full" | "refused";

export class Shelf {
  /** What storage would not take. It lasts as long as the page. */
  private readonly unstored = new Map<string, Draft>();
  /** What this tab last read or wrote. Anything else in its place is another tab's doing. */
  private readonly seen = new Map<string, { text: string; files: Work["files"] }>();

  get holdsUnstored(): boolean {
    return this.unstored.size > 0;
  }

  /** The latest first. */
  list(): Draft[] {
    const stored = (quietly(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(WORK))
      .map((key) => key.slice(WORK.length))
      .filter((id) => !this.unstored.has(id))
      .map(read);
    return [...this.unstored.values(), ...stored].sort((one, other) => other.edited - one.edited);
  }

  /** Notes that this tab is about to edit the draft. */
  take({ id, work }: Draft): void {
    if (this.unstored.has(id)) return;
    this.seen.set(id, { text: storedText(id), files: work.files });
  }

  isChangedElsewhere(id: string): boolean {
    const seen = this.seen.get(id);
    return seen !== undefined && seen.text !== storedText(id);
  }

  put(draft: Draft): StorageFault | null {
    const { id, edited, work } = draft;
    const { files, ...texts } = work;
    const text = JSON.stringify({ version: VERSION, edited, ...texts });
    const storedFiles = this.seen.get(id)?.files ?? BLANK.files;
    try {
      localStorage.setItem(WORK + id, text);
      this.seen.set(id, { text, files: storedFiles });
      if (files !== storedFiles) {
        if (files.length === 0) localStorage.removeItem(FILES + id);
        else localStorage.setItem(FILES + id, JSON.stringify(writeFiles(files)));
      }
      this.seen.set(id, { text, files });
      this.unstored.delete(id);
      return null;
    } catch (error) {
      this.unstored.set(id, draft);
      return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "refused";
    }
  }

  remove(id: string): void {
    this.unstored.delete(id);
    this.seen.delete(id);
    for (const key of [WORK + id, FILES + id]) quietly(() => localStorage.removeItem(key));
  }

  /** What this tab comes back to after a reload: a draft's id, or an example's name. */
  get bookmark(): string {
    return quietly(() => sessionStorage.getItem(TAB)) ?? "";
  }

  set bookmark(name: string) {
    quietly(() => sessionStorage.setItem(TAB, name));
  }

  /** The checksum of the link that this tab has moved on from. */
  get leftLink(): string {
    return quietly(() => sessionStorage.getItem(LEFT_LINK)) ?? "";
  }

  set leftLink(checksum: string) {
    quietly(() => sessionStorage.setItem(LEFT_LINK, checksum));
  }
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

function storedText(id: string): string {
  return quietly(() => localStorage.getItem(WORK + id)) ?? "";
}

function read(id: string): Draft {
  const text = storedText(id);
  const draft = quietly(() => parse(id, text));
  if (!draft) return { id, edited: 0, work: { ...BLANK, program: text }, damage: "text" };
  const files = quietly(() => readFiles(JSON.parse(localStorage.getItem(FILES + id) ?? "[]")));
  return files ? { ...draft, work: { ...draft.work, files } } : { ...draft, damage: "files" };
}

function parse(id: string, text: string): Draft | undefined {
  const json = fieldsOf(JSON.parse(text));
  const { version, edited, fileName } = json;
  if (version !== VERSION || typeof edited !== "number") return undefined;
  const named = typeof fileName === "string" && { fileName };
  return { id, edited, work: { ...BLANK, ...readTexts(json), ...named } };
}

/** A browser may refuse any use of storage. It is `put` that tells the visitor so. */
function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

import type { Notices } from "../notices";
import type { Desk } from "./desk";
import { fromFragment, type LinkFault, toFragment } from "./link";
import { isSame, type Work } from "./work";

const LINK_FAULTS: Record<LinkFault, string> = {
  damaged: "This link is damaged or cut short, so it could not be opened. Ask for the whole link.",
  newer: "This link was made by a newer version of the playground, so it could not be opened here.",
  "too large": "This link holds more than 1 MB or 100 files, so it could not be opened.",
};

/** The address bar. It has a fragment only for as long as that describes the open work. */
export class Address {
  private linked: Work | null = null;

  constructor(
    private readonly desk: Desk,
    private readonly notices: Notices,
  ) {}

  /** Opens the link in the address, and each one that the visitor goes to later. */
  async follow(): Promise<void> {
    addEventListener("hashchange", () => {
      if (location.hash) void this.open(location.hash);
      else this.desk.resume();
    });
    // A reload straight after an edit can bring back the fragment that the edit took away.
    if (isReload() && checksum() === this.desk.shelf.leftLink) this.leave();
    else if (location.hash) await this.open(location.hash);
    this.desk.work.subscribe((work) => {
      if (this.linked && !isSame(work, this.linked)) this.leave();
    });
  }

  async share(): Promise<void> {
    const work = this.desk.work.peek();
    const whole = await toFragment(work);
    const fragment = whole ?? (await toFragment({ ...work, files: [] }));
    if (!fragment) {
      this.notices.trouble("This program is too large for a link. Save it as a file.");
      return;
    }
    const link = new URL(fragment, location.href).href;
    if (whole) history.replaceState(null, "", link);
    this.linked = work;
    const contents = !whole
      ? "the program and query, but the data files are too large for it"
      : work.files.length > 0
        ? "the program, the query and the data files"
        : "the program and query";
    const lead = (await copy(link)) ? "Link copied." : "Copy this link.";
    this.notices.post({ topic: "work", tone: "news", text: `${lead} It holds ${contents}.`, link });
  }

  private leave(): void {
    this.linked = null;
    this.desk.shelf.leftLink = checksum();
    this.notices.withdrawLink();
    history.replaceState(null, "", location.pathname + location.search);
  }

  private async open(fragment: string): Promise<void> {
    this.desk.shelf.leftLink = "";
    const work = await fromFragment(fragment);
    if (fragment !== location.hash) return;
    this.linked = null;
    if (typeof work === "string") {
      this.notices.trouble(`${LINK_FAULTS[work]} Nothing of yours has changed.`);
    } else if (!isSame(work, this.desk.work.peek())) {
      this.desk.open(work, "This program came from a link. Nothing runs until you ask.");
    }
    this.linked = this.desk.work.peek();
  }
}

/** A link ends in its checksum. */
function checksum(): string {
  return location.hash.slice(-8);
}

function isReload(): boolean {
  const [arrival] = performance.getEntriesByType("navigation");
  return arrival instanceof PerformanceNavigationTiming && arrival.type === "reload";
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The browser may refuse, and over plain HTTP there is no clipboard.
    return false;
  }
}

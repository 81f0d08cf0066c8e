import { signal } from "@preact/signals";

export interface Notice {
  /** A notice replaces the last one on its topic. */
  topic: "work" | "storage" | "damage";
  tone: "news" | "trouble";
  text: string;
  action?: { label: string; perform: () => void };
  /** An address for the visitor to copy. */
  link?: string;
}

/** What the page has to tell the visitor, apart from the results of a query. */
export class Notices {
  readonly shown = signal<Notice[]>([]);

  post(notice: Notice): void {
    const shown = this.shown.peek();
    // Storage that is full says so at each keystroke.
    if (!notice.action && !notice.link && shown.some(({ text }) => text === notice.text)) return;
    this.shown.value = [...shown.filter(({ topic }) => topic !== notice.topic), notice];
  }

  news(text: string, action?: Notice["action"]): void {
    this.post({ topic: "work", tone: "news", text, action });
  }

  trouble(text: string, topic: Notice["topic"] = "work"): void {
    this.post({ topic, tone: "trouble", text });
  }

  /** A link is out of date once the work has changed. */
  withdrawLink(): void {
    if (this.shown.peek().some(({ link }) => link)) this.dismiss("work");
  }

  dismiss(topic: Notice["topic"]): void {
    const shown = this.shown.peek();
    const others = shown.filter((notice) => notice.topic !== topic);
    if (others.length < shown.length) this.shown.value = others;
  }
}

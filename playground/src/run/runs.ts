import { computed, signal } from "@preact/signals";
import type { Query } from "../engine/protocol";
import type { Runner } from "../engine/runner";
import type { Desk } from "../work/desk";
import { isSame } from "../work/work";
import { Session } from "./session";

/** How many answers All asks for at a time, since there may be no end to them. */
export const BATCH = 1000;

/** What the buttons do. There is one run at a time. */
export class Runs {
  readonly session = signal<Session | null>(null);
  readonly phase = computed(() => this.session.value?.state.value.phase);
  /** The queries that have been asked, the latest last. */
  readonly history: string[] = [];

  constructor(
    private readonly runner: Runner,
    private readonly desk: Desk,
  ) {
    desk.opened.subscribe(() => {
      this.stop();
      this.session.value = null;
    });
  }

  start(mode: Query["mode"], query = this.desk.work.peek().query): void {
    this.begin(query, mode, mode === "tree" ? BATCH : 1);
  }

  next(): void {
    this.session.peek()?.reply({ type: "more", count: 1 });
  }

  /** Goes on with the run that waits, unless the text has changed since. */
  all(): void {
    const session = this.session.peek();
    const work = this.desk.work.peek();
    if (session && this.phase.peek() === "more" && isSame(session.query, work)) {
      session.reply({ type: "more", count: BATCH });
    } else {
      this.begin(work.query, "answers", BATCH);
    }
  }

  stop(): void {
    this.session.peek()?.stop();
  }

  private begin(query: string, mode: Query["mode"], count: number): void {
    const { program, files } = this.desk.work.peek();
    if (query.trim() && query !== this.history.at(-1)) this.history.push(query);
    this.session.value = new Session(this.runner, { program, files, query, mode, count });
  }
}

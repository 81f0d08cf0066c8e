// Runs queries, each in a fresh machine on a thread of its own.

import { canWait, requestFor } from "./instance.ts";
import type { Outcome, Query, Reply, RunEvent } from "./protocol.ts";
import { Thread, type News } from "./thread.ts";

/** How many milliseconds a stopped query has to show its best solution, before it is cut off. */
const GRACE = 900;

export interface Run {
  reply(reply: Reply): void;
  /** An "end" event follows within a second. */
  stop(): void;
}

function failure(news: Extract<News, { type: "broken" | "unloaded" }>): RunEvent {
  const [title, note] =
    news.type === "unloaded"
      ? ["minipl could not be loaded: check the connection, and run the query again", news.cause]
      : news.lacksMemory
        ? ["out of memory", "the browser would give the query no more"]
        : ["minipl has broken down, through a fault of its own", news.cause];
  const unplaced = { place: null, excerpt: null, label: null, helps: [] };
  return { type: "report", report: { severity: "error", title, notes: [note], ...unplaced } };
}

export class Runner {
  /** Started ahead, so that a run need not wait for it. */
  #spare: Thread | undefined = new Thread();
  #drop: () => void = () => undefined;

  /** An earlier run is dropped, and tells no more. */
  run({ program, files, ...query }: Query, listen: (event: RunEvent) => void): Run {
    this.#drop();
    const thread = this.#spare?.isLost === false ? this.#spare : new Thread();
    this.#spare = undefined;
    const lifeline = canWait ? null : URL.createObjectURL(new Blob(["."]));
    let cutOff: ReturnType<typeof setTimeout> | undefined;
    let isWaiting = false;

    const drop = () => {
      thread.end();
      clearTimeout(cutOff);
      if (lifeline) URL.revokeObjectURL(lifeline);
    };
    const end = (outcome: Outcome) => {
      drop();
      listen({ type: "end", outcome });
    };
    this.#drop = drop;
    thread.start(requestFor(program, files, { run: query }), lifeline, (news) => {
      // Not sooner, when it would hold up this run.
      if (news.type === "wait" || news.type === "end")
        setTimeout(() => (this.#spare ??= new Thread()), 100);
      if (news.type === "broken" || news.type === "unloaded") {
        listen(failure(news));
        end("error");
      } else if (news.type === "end") {
        drop();
        listen(news);
      } else if (news.type !== "found") {
        isWaiting = news.type === "wait";
        if (!isWaiting || cutOff === undefined) listen(news);
      }
    });
    return {
      reply(reply) {
        if (isWaiting) thread.post({ reply });
        isWaiting = false;
      },
      stop() {
        if (thread.isLost || cutOff !== undefined) return;
        // An engine that cannot wait would run the whole query again only to stop it.
        const grace = lifeline && isWaiting ? 0 : GRACE;
        cutOff = setTimeout(() => {
          end("stopped");
        }, grace);
        thread.post("stop");
        if (lifeline) URL.revokeObjectURL(lifeline);
      },
    };
  }
}

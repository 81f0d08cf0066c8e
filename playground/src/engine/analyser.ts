// Answers the editor's questions on a thread of its own, so also while a query runs.

import { requestFor, type Request } from "./instance.ts";
import type { Project, Questions } from "./protocol.ts";
import { Thread } from "./thread.ts";

/** The engine gives up an analysis sooner than this, unless it is in a step that it cannot leave. */
const PATIENCE = 20_000;

export class Analyser {
  #thread = new Thread();
  #queue: Promise<unknown> = Promise.resolve();
  #newest = new Map<keyof Questions, Request>();

  /** Gives undefined if it is asked anew before its turn comes, or if the analysis breaks down. */
  ask<K extends keyof Questions>(question: K, project: Project, given: Questions[K]["given"]) {
    const request = requestFor(project.program, project.files, { ask: { [question]: given } });
    this.#newest.set(question, request);
    const found = this.#inTurn(request, () => this.#newest.get(question) === request);
    return found as Promise<Questions[K]["found"] | undefined>;
  }

  /** The text of a program's file, in whatever encoding and with whatever line ends it has. */
  async decode(bytes: Uint8Array): Promise<string> {
    const text = await this.#inTurn(requestFor(bytes, [], { ask: { decode: null } }), () => true);
    if (typeof text !== "string") throw new Error("minipl could not be loaded to read the file");
    return text;
  }

  #inTurn(request: Request, isWanted: () => boolean) {
    return (this.#queue = this.#queue.then(() => (isWanted() ? this.#serve(request) : undefined)));
  }

  #serve(request: Request) {
    if (this.#thread.isLost) this.#thread = new Thread();
    return new Promise<unknown>((resolve) => {
      const giveUp = () => {
        clearTimeout(timer);
        this.#thread.end();
        resolve(undefined);
      };
      const timer = setTimeout(giveUp, PATIENCE);
      this.#thread.start(request, null, (news) => {
        if (news.type === "broken" || news.type === "unloaded") giveUp();
        if (news.type !== "found") return;
        clearTimeout(timer);
        resolve(news.found);
      });
    });
  }
}

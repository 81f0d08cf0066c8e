// Keeps a program that writes without end from flooding the page with messages.

import type { Message } from "./instance.ts";

/** Output is gathered for this many milliseconds. */
const GATHERING = 40;
/** How many characters pass whole at first, and then how many of each gathering. */
const AT_FIRST = 1 << 20;
const LATER = 1 << 15;
const MOST_REPORTS = 200;

type Output = Extract<Message, { type: "output" }>;

export class Outbox {
  readonly #send: (message: Message) => void;
  #gathered: Output[] = [];
  #allowance = AT_FIRST;
  #sentAt = -Infinity;
  #reports = 0;

  constructor(send: (message: Message) => void) {
    this.#send = send;
  }

  add(message: Message) {
    if (message.type === "output") {
      const last = this.#gathered.at(-1);
      if (last?.stream === message.stream) last.text += message.text;
      else this.#gathered.push(message);
      if (performance.now() - this.#sentAt > GATHERING) this.#flush();
    } else if (message.type === "report" && ++this.#reports > MOST_REPORTS) {
      const { severity, title } = message.report;
      this.add({ type: "output", stream: "error", text: `${severity}: ${title}\n` });
    } else {
      this.#flush();
      this.#send(message);
    }
  }

  /** Sends the end of what has gathered, and counts the rest. */
  #flush() {
    const kept: Output[] = [];
    let room = this.#allowance;
    let lines: number | undefined;
    for (const output of this.#gathered.splice(0).reverse()) {
      const { text } = output;
      let cut = Math.max(0, text.length - room);
      if (cut > 0) {
        cut = text.indexOf("\n", cut - 1) + 1 || cut;
        lines = (lines ?? 0) + text.slice(0, cut).split("\n").length - 1;
      }
      // Each piece is a message, which costs more than its text.
      room = cut > 0 ? 0 : Math.max(0, room - text.length - 100);
      if (cut < text.length) kept.push({ ...output, text: text.slice(cut) });
    }
    if (lines !== undefined) this.#send({ type: "skipped", lines });
    for (const output of kept.reverse()) this.#send(output);
    this.#allowance = Math.max(room, LATER);
    this.#sentAt = performance.now();
  }
}

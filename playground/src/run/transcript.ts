import type { Answer, RunEvent } from "../engine/protocol";

export type Content =
  | Extract<RunEvent, { type: "output" | "skipped" | "report" | "step" }>
  | { type: "answer"; answer: Answer; number: number }
  /** A line that the visitor typed. */
  | { type: "input"; text: string };

export type Entry = Content & { key: number };

/** Each group has room of its own, so that a flood of output pushes out no answer. */
export type Group = "output" | "answer" | "report" | "step";

/** In characters. An entry, and a line of output, each count for some more than their text. */
const ROOM: Record<Group, number> = {
  output: 300_000,
  answer: 1_000_000,
  report: 150_000,
  step: 600_000,
};
const PER_ENTRY = 400;
const PER_LINE = 50;

/** Output is kept in pieces of about this length, so that more of it redraws only the last. */
const PIECE = 4000;

/** What a run has shown, in order. The oldest of it gives way when there is too much. */
export class Transcript {
  readonly entries: Entry[] = [];
  /** How many lines of output, and how many entries of the other groups, are not there. */
  readonly omitted: Record<Group, number> = { output: 0, answer: 0, report: 0, step: 0 };
  private readonly used: Record<Group, number> = { output: 0, answer: 0, report: 0, step: 0 };
  private keys = 0;
  /** Whether the line that output now starts with has lost its beginning, and so been counted. */
  private startsMidLine = false;

  add(content: Content): void {
    const group = groupOf(content);
    const last = this.entries.at(-1);
    if (content.type === "output" && last?.type === "output" && goesOn(last, content)) {
      this.entries[this.entries.length - 1] = { ...last, text: last.text + content.text };
      this.used.output -= PER_ENTRY;
    } else {
      this.entries.push({ ...content, key: this.keys++ });
    }
    if (content.type === "skipped") this.omitted.output += content.lines;
    this.used[group] += weightOf(content);
    this.trim(group);
  }

  private trim(group: Group): void {
    while (this.used[group] > ROOM[group]) {
      const index = this.entries.findIndex((entry) => groupOf(entry) === group);
      const oldest = this.entries[index];
      if (!oldest) return;
      const excess = this.used[group] - ROOM[group];
      if (oldest.type === "output") {
        const lost = oldest.text.slice(0, cutFor(oldest.text, excess));
        const text = oldest.text.slice(lost.length);
        this.entries.splice(index, 1, ...(text ? [{ ...oldest, text }] : []));
        this.used.output -= weightOf(oldest) - (text ? weightOf({ ...oldest, text }) : 0);
        this.countLines(lost);
      } else if (index === this.entries.length - 1) {
        return;
      } else {
        this.entries.splice(index, 1);
        this.used[group] -= weightOf(oldest);
        if (oldest.type !== "skipped") this.omitted[group]++;
      }
    }
  }

  private countLines(lost: string): void {
    const endsMidLine = !lost.endsWith("\n");
    this.omitted.output += lineEnds(lost) + Number(endsMidLine) - Number(this.startsMidLine);
    this.startsMidLine = endsMidLine;
  }
}

type Output = Extract<Content, { type: "output" }>;

function goesOn(last: Output, next: Output): boolean {
  return last.stream === next.stream && (last.text.length < PIECE || !last.text.endsWith("\n"));
}

function groupOf({ type }: Content): Group {
  return type === "skipped" || type === "input" ? "output" : type;
}

function weightOf(content: Content): number {
  switch (content.type) {
    case "output":
      return PER_ENTRY + content.text.length + PER_LINE * lineEnds(content.text);
    case "answer": {
      const { text, bindings } = content.answer;
      const hidden = bindings.filter(({ name }) => name.startsWith("_"));
      return hidden.reduce((sum, binding) => sum + binding.text.length, PER_ENTRY + text.length);
    }
    default:
      return PER_ENTRY + JSON.stringify(content).length;
  }
}

function lineEnds(text: string): number {
  return text.split("\n").length - 1;
}

/** Where to cut so as to shed `excess`: at a line's end, unless that is far off. */
function cutFor(text: string, excess: number): number {
  let cut = 0;
  while (excess > 0 && cut < text.length) {
    const end = text.indexOf("\n", cut) + 1 || text.length;
    if (end - cut > excess + PIECE) return cut + excess;
    excess -= end - cut + PER_LINE;
    cut = end;
  }
  return cut;
}

import { signal } from "@preact/signals";
import type { Outcome, Progress, Query, Reply, RunEvent, Step } from "../engine/protocol";
import type { Run, Runner } from "../engine/runner";
import { type Entry, type Group, Transcript } from "./transcript";

/** What the run waits for, or how it ended. */
export type Phase = "working" | "stopping" | Reply["type"] | Outcome;

export interface RunState {
  phase: Phase;
  /** It goes up whenever the visitor asks the run to go on. */
  turn: number;
  answers: number;
  entries: Entry[];
  omitted: Record<Group, number>;
  progress: Progress | null;
  /** The latest. */
  step: Step | null;
  tree: { svg: string; summary: string } | null;
  written: ReadonlyMap<string, Uint8Array>;
}

const LEAST_PAUSE_MS = 60;
const MOST_PAUSE_MS = 1000;

export function isBusy(phase: Phase): boolean {
  return phase === "working" || phase === "stopping";
}

export function canStop(phase: Phase): boolean {
  return phase === "working" || phase === "more" || phase === "input" || phase === "step";
}

/** One run of one query, from its start until another takes its place. */
export class Session {
  private readonly transcript = new Transcript();
  private readonly facts: Omit<RunState, "entries" | "omitted"> = {
    phase: "working",
    turn: 0,
    answers: 0,
    progress: null,
    step: null,
    tree: null,
    written: new Map(),
  };
  readonly state = signal(this.snapshot());
  private readonly run: Run;
  private redraw: ReturnType<typeof setTimeout> | undefined;
  /** Between drawings. It is longer than the last one took, so a flooded page still hears Stop. */
  private pause = LEAST_PAUSE_MS;

  constructor(
    runner: Runner,
    readonly query: Query,
  ) {
    this.run = runner.run(query, (event) => this.hear(event));
  }

  /** A reply that the run is not waiting for, such as a double click's second, does nothing. */
  reply(reply: Reply): void {
    if (this.facts.phase !== reply.type) return;
    if (reply.type === "input" && reply.line !== null) {
      this.transcript.add({ type: "input", text: reply.line });
    }
    this.facts.turn++;
    this.enter("working");
    this.run.reply(reply);
  }

  stop(): void {
    if (!canStop(this.facts.phase)) return;
    this.enter("stopping");
    this.run.stop();
  }

  private hear(event: RunEvent): void {
    const { facts, transcript } = this;
    switch (event.type) {
      case "wait":
        if (facts.phase !== "stopping") this.enter(event.for);
        return;
      case "end":
        this.enter(event.outcome);
        return;
      case "answer":
        // That why/1 succeeds is no answer to the visitor's query.
        if (this.query.mode !== "why") transcript.add({ ...event, number: ++facts.answers });
        break;
      case "progress":
        facts.progress = event.progress;
        break;
      case "tree":
        facts.tree = event;
        break;
      case "file":
        facts.written = new Map(facts.written).set(event.name, event.bytes);
        break;
      case "step":
        facts.step = event.step;
        transcript.add(event);
        break;
      default:
        transcript.add(event);
    }
    this.redraw ??= setTimeout(() => this.publish(), this.pause);
  }

  private enter(phase: Phase): void {
    this.facts.phase = phase;
    this.publish();
  }

  private publish(): void {
    clearTimeout(this.redraw);
    this.redraw = undefined;
    const began = performance.now();
    this.state.value = this.snapshot();
    afterPaint(() => {
      const took = performance.now() - began;
      this.pause = Math.min(Math.max(2 * took, LEAST_PAUSE_MS), MOST_PAUSE_MS);
    });
  }

  private snapshot(): RunState {
    const { entries, omitted } = this.transcript;
    return { ...this.facts, entries: [...entries], omitted: { ...omitted } };
  }
}

function afterPaint(action: () => void): void {
  requestAnimationFrame(() => setTimeout(action));
}

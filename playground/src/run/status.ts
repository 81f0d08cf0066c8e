// How a run is going, in words.

import type { Progress, Query } from "../engine/protocol";
import { counted } from "../words";
import type { RunState } from "./session";

export function statusOf({ phase, answers }: RunState, { mode, query }: Query): string {
  const found = counted(answers, "answer");
  const after = answers > 0 ? ` after ${found}` : "";
  switch (phase) {
    case "working":
      return mode === "why" ? "Looking for the reason…" : "Running…";
    case "stopping":
      return "Stopping…";
    case "more":
      return `${found} so far. There may be more.`;
    case "input":
      return "Waiting for your input.";
    case "step":
      return "Paused.";
    case "false":
    case "complete":
      if (mode === "why") return "Explained.";
      if (!query.trim()) return "The program is loaded. Type a query to ask it something.";
      return answers > 0 ? `${found}, and no more.` : "No answer.";
    case "stopped":
      return `Stopped${after}.`;
    case "halted":
      return `The program halted${after}.`;
    case "error":
      return `Ended with an error${after}.`;
  }
}

export function effortOf({ seconds, inferences, nodes }: Progress): string {
  const time = seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
  const search = nodes > 0 ? [counted(nodes, "search node")] : [];
  return [time, counted(inferences, "inference"), ...search].join(" · ");
}

/** Null if everything is there. */
export function omissionsOf({ output, answer, report, step }: RunState["omitted"]): string | null {
  const parts = [
    output > 0 && `${counted(output, "line")} of output`,
    answer > 0 && `the first ${counted(answer, "answer")}`,
    report > 0 && `the first ${counted(report, "message")}`,
    step > 0 && `the first ${counted(step, "step")}`,
  ].filter((part) => part !== false);
  if (parts.length === 0) return null;
  return `There is too much to show. Left out: ${new Intl.ListFormat("en-GB").format(parts)}.`;
}

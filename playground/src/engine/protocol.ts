// What the page and the engine say to each other. `src/web/` in the crate is the other side.

/** What messages call the editor's text. It is in the same folder as the added files. */
export const PROGRAM_NAME = "program.pl";

/** Both count from 0. The column is in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Place extends Range {
  /** `PROGRAM_NAME`, "query", or the name of another file. */
  file: string;
}

export interface Report {
  severity: "error" | "warning";
  title: string;
  place: Place | null;
  /** The line of text on which the place starts. */
  excerpt: string | null;
  /** What to write at the place. */
  label: string | null;
  notes: string[];
  /** An edit is to the file of the place. */
  helps: { text: string; edit: { range: Range; text: string } | null }[];
}

/** A program, and the files that it may read. A name may have folders in it. */
export interface Project {
  program: string;
  files: { name: string; bytes: Uint8Array }[];
}

// Running a query

export interface Query extends Project {
  /** If it is blank, the program is only loaded, and its main goal run if it has one. */
  query: string;
  /**
   * "why" asks `why/1` about the query, which writes its explanation as output. "tree" also records
   * the search, and "trace" stops at each step.
   */
  mode: "answers" | "why" | "tree" | "trace";
  /** How many answers to find before waiting. */
  count: number;
}

/** A term, for drawing. The `text` of a list or a compound term is cut short if it is long. */
export type Value =
  | { kind: "integer" | "number" | "atom" | "string" | "variable"; text: string }
  | { kind: "list"; text: string; items: Value[] }
  | { kind: "compound"; text: string; name: string; items: Value[] };

export interface Binding {
  /** One that starts with `_` is not in the answer's text, but may help with a picture. */
  name: string;
  text: string;
  /** Null if it is cyclic, or too large or too deep to draw. */
  value: Value | null;
}

export interface Answer {
  /** As the prompt shows it, with no final stop. */
  text: string;
  bindings: Binding[];
  /** The constraints that are left. */
  residual: string[];
}

export interface Step {
  port: "Call" | "Exit" | "Redo" | "Fail";
  depth: number;
  goal: string;
  /** Where the goal is written. A goal of the query has no place. */
  place: Place | null;
}

export interface Progress {
  /** Time spent waiting for the visitor is left out. */
  seconds: number;
  inferences: number;
  /** The choices that labeling has made. */
  nodes: number;
  /** The cost of the best solution so far, and a cost that none can better. */
  best: string | null;
  bound: string | null;
}

export type Outcome =
  /** There is no answer, or no further one: the prompt would say `false`. */
  | "false"
  /** The last answer left nothing to try. */
  | "complete"
  | "stopped"
  | "halted"
  /** A report has said what went wrong. */
  | "error";

export type RunEvent =
  | { type: "output"; stream: "output" | "error"; text: string }
  /** Output came faster than anyone could read, and some is left out, with this many line ends. */
  | { type: "skipped"; lines: number }
  | { type: "report"; report: Report }
  | { type: "answer"; answer: Answer }
  /** Several times a second while it works, and once before each wait and before the end. */
  | { type: "progress"; progress: Progress }
  | { type: "step"; step: Step }
  /** In the mode "tree", before each wait for "more" and before the end. The SVG has no script. */
  | { type: "tree"; svg: string; summary: string }
  /** The program has written this file. */
  | { type: "file"; name: string; bytes: Uint8Array }
  /** Nothing happens until the `Reply` of this type, or a stop. */
  | { type: "wait"; for: Reply["type"] }
  /** Always the last. The `status` is what `halt/1` was given. */
  | { type: "end"; outcome: Outcome; status?: number | null };

export type Reply =
  | { type: "more"; count: number }
  /** A line without its line end, or null for the end of the input. */
  | { type: "input"; line: string | null }
  /** To the next step; to this goal's exit or failure; back to its call; on with no more steps. */
  | { type: "step"; action: "creep" | "skip" | "retry" | "nodebug" };

// Helping with the text

export type TokenKind =
  | "comment"
  | "text"
  | "number"
  | "variable"
  | "operator"
  | "atom"
  | "functor"
  | "module"
  | "head"
  | "predicate"
  | "provided";

/** It lies within one line. */
export type Token = [kind: TokenKind, line: number, column: number, length: number];

export interface Description {
  /** A call with named arguments, and its determinism. */
  usage: string;
  /** "built in", "library(lists)", or null for the program's own. */
  home: string | null;
  /** Markdown from the manual or, where there is no `home`, the program's comment as typed. */
  text: string;
}

export interface Completion {
  kind: "name" | "variable" | "library";
  /** `append/3`. */
  label: string;
  /** `append`. */
  text: string;
  description: Description | null;
}

/** For each question about a program, what goes with it and what comes back. */
export interface Questions {
  check: { given: null; found: { reports: Report[]; tokens: Token[] } };
  hover: { given: Position; found: { range: Range; descriptions: Description[] } | null };
  complete: { given: Position; found: { range: Range; items: Completion[]; more: boolean } | null };
}

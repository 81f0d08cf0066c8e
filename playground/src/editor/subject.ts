// An editor's text as the analysis sees it.

import type { Text } from "@codemirror/state";
import type { Analyser } from "../engine/analyser";
import type { Position, Project, Range } from "../engine/protocol";

export interface Subject {
  analyser: Analyser;
  /** A project that has the text in it, and the line there on which the text starts. */
  frame(text: string): { project: Project; firstLine: number };
}

export function programSubject(analyser: Analyser, current: () => Project): Subject {
  return {
    analyser,
    frame: (program) => ({ project: { program, files: current().files }, firstLine: 0 }),
  };
}

export function querySubject(analyser: Analyser, current: () => Project): Subject {
  return { analyser, frame: (query) => withQuery(current(), query) };
}

/** A query is analysed in a directive after the program, whose predicates it can then see. */
export function withQuery({ program, files }: Project, query: string) {
  // The analysis tries directives, and must not get as far as the query.
  const before = `${program}\n:- true ;\n`;
  const stop = query.trimEnd().endsWith(".") ? "" : "\n.";
  const firstLine = before.split("\n").length - 1;
  return { project: { program: before + query + stop, files }, firstLine };
}

export function positionOf(doc: Text, offset: number, firstLine = 0): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: firstLine + number - 1, column: offset - from };
}

/** The nearest offset that there is, as the text may have changed since. */
export function offsetOf(doc: Text, { line, column }: Position, firstLine = 0): number {
  const number = line - firstLine + 1;
  if (number < 1) return 0;
  if (number > doc.lines) return doc.length;
  const { from, to } = doc.line(number);
  return Math.min(from + column, to);
}

export function spanOf(doc: Text, { start, end }: Range, firstLine = 0) {
  return { from: offsetOf(doc, start, firstLine), to: offsetOf(doc, end, firstLine) };
}

// What is drawn over the text: its colours, and the goal that the tracer is at.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range, Token } from "../engine/protocol";
import { offsetOf, spanOf } from "./subject";

/** Marks that move with the text until they are replaced, so nothing flickers during an edit. */
function layer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { changes, effects }) =>
      effects.findLast((effect): effect is StateEffect<DecorationSet> => effect.is(replace))
        ?.value ?? marks.map(changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { replace, field };
}

const colours = layer();
const step = layer();

export const marks = [colours.field, step.field];

export function colour(doc: Text, tokens: Token[], firstLine: number): StateEffect<unknown> {
  const ranges = tokens.flatMap(([kind, line, column, length]) => {
    const from = offsetOf(doc, { line, column }, firstLine);
    const to = offsetOf(doc, { line, column: column + length }, firstLine);
    const mark = Decoration.mark({ class: `token-${kind}` });
    return from < to ? mark.range(from, to) : [];
  });
  return colours.replace.of(Decoration.set(ranges, true));
}

export function markStep(doc: Text, range: Range | null): StateEffect<unknown>[] {
  if (!range) return [step.replace.of(Decoration.none)];
  const { from, to } = spanOf(doc, range);
  const line = Decoration.line({ class: "current-line", attributes: { "aria-current": "step" } });
  const goal = from < to ? [Decoration.mark({ class: "current-goal" }).range(from, to)] : [];
  return [step.replace.of(Decoration.set([line.range(doc.lineAt(from).from), ...goal]))];
}

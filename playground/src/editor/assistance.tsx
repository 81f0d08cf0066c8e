// Hover and completion.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import { render } from "preact";
import type { Description } from "../engine/protocol";
import { withCode } from "../page/code";
import { positionOf, spanOf, type Subject } from "./subject";

export function assistance(subject: Subject): Extension {
  return [
    hoverTooltip((view, offset) => hover(subject, view, offset), { hideOnChange: true }),
    autocompletion({
      override: [(context) => complete(subject, context)],
      // Enter must not take a completion that nobody chose.
      selectOnOpen: false,
      interactionDelay: 0,
      icons: false,
    }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F1", run: describeAtCursor },
      { key: "Escape", run: closeHover },
    ]),
    EditorView.focusChangeEffect.of((_state, isFocused) => (isFocused ? null : closeHoverTooltips)),
  ];
}

function describeAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: ({ docChanged, selection }) => docChanged || selection !== undefined,
  });
  return true;
}

function closeHover(view: EditorView): boolean {
  const isOpen = hasHoverTooltips(view.state);
  if (isOpen) view.dispatch({ effects: closeHoverTooltips });
  return isOpen;
}

async function hover(subject: Subject, { state: { doc } }: EditorView, offset: number) {
  const { project, firstLine } = subject.frame(doc.toString());
  const found = await subject.analyser.ask("hover", project, positionOf(doc, offset, firstLine));
  if (!found?.descriptions.length) return null;
  const { from, to } = spanOf(doc, found.range, firstLine);
  return { pos: from, end: to, create: () => ({ dom: describe(found.descriptions) }) };
}

async function complete(
  subject: Subject,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_]+|library\(\w*/u))
    return null;
  const { doc } = context.state;
  const { project, firstLine } = subject.frame(doc.toString());
  const position = positionOf(doc, context.pos, firstLine);
  const found = await subject.analyser.ask("complete", project, position);
  if (!found) return null;
  return {
    from: spanOf(doc, found.range, firstLine).from,
    // The analysis has chosen them, and put the likeliest first.
    filter: false,
    options: found.items.map(({ label, text, description }) => ({
      label,
      apply: text,
      detail: description?.home ?? undefined,
      info: description ? () => describe([description]) : undefined,
    })),
  };
}

function describe(descriptions: Description[]): HTMLElement {
  const dom = document.createElement("div");
  dom.className = "descriptions";
  render(
    descriptions.map(({ usage, home, text }) => (
      <section>
        <code class="usage">{usage}</code> {home && <small>{home}</small>}
        {text && <p class={home ? "" : "as-typed"}>{home ? withCode(text) : text}</p>}
      </section>
    )),
    dom,
  );
  return dom;
}

// How each of the two editors behaves.

import { completionStatus, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
import { bracketMatching, indentService, indentUnit } from "@codemirror/language";
import { lintGutter, nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { assistance } from "./assistance";
import { checking, type Findings } from "./checking";
import { marks } from "./marks";
import type { Subject } from "./subject";

const INDENT = 4;

function common(name: string, subject: Subject): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
    EditorView.lineWrapping,
    highlightSpecialChars(),
    history(),
    bracketMatching(),
    marks,
    assistance(subject),
    tooltips({ tooltipSpace: windowWithMargin }),
    // Tab is left to the browser, so that the keyboard can always leave.
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ];
}

function windowWithMargin() {
  const { clientWidth, clientHeight } = document.documentElement;
  return { left: 8, top: 8, right: clientWidth - 8, bottom: clientHeight - 8 };
}

export function programExtensions(
  subject: Subject,
  found: (findings: Findings) => void,
  fixAtCursor: () => boolean,
): Extension {
  return [
    keymap.of([
      { key: "Mod-.", run: fixAtCursor },
      { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
      ...searchKeymap,
    ]),
    common("Program", subject),
    checking.of({ subject, found }),
    lintGutter(),
    lineNumbers(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    search({ top: true }),
    // Next and All are the names of other buttons.
    EditorState.phrases.of({
      next: "down",
      previous: "up",
      "replace all": "replace each",
    }),
    EditorState.languageData.of(() => [{ commentTokens: { line: "%" } }]),
    indentUnit.of(" ".repeat(INDENT)),
    indentService.of((context, offset) => {
      const code = context.lineAt(offset, -1).text.replace(/(^|\s)%.*/, "");
      if (/(:-|-->|=>)\s*$/.test(code)) return INDENT;
      // Null keeps the indentation of the line above.
      return /\.\s*$/.test(code) ? 0 : null;
    }),
  ];
}

export function queryExtensions(subject: Subject, run: () => void, asked: string[]): Extension {
  const enter = ({ state }: EditorView) => {
    if (selectedCompletion(state)) return false;
    run();
    return true;
  };
  return [
    keymap.of([{ key: "Enter", run: enter, shift: insertNewline }]),
    recall(asked),
    common("Query", subject),
    checking.of({ subject }),
    EditorView.contentAttributes.of({ enterkeyhint: "go" }),
  ];
}

/** Up and Down go through the earlier queries, as at a prompt. */
function recall(asked: string[]): Extension {
  let ring: string[] = [];
  let at = 0;
  const move = (by: -1 | 1) => (view: EditorView) => {
    const { doc, selection } = view.state;
    const edge = by < 0 ? 0 : doc.length;
    const isOnEdgeRow = view.moveVertically(selection.main, by > 0).head === edge;
    if (completionStatus(view.state) === "active" || !isOnEdgeRow) return false;
    const text = doc.toString();
    if (ring[at] !== text || asked.some((query) => !ring.includes(query))) {
      ring = [...asked.filter((query) => query !== text), text];
      at = ring.length - 1;
    }
    const insert = ring[at + by];
    if (insert === undefined) return false;
    at += by;
    view.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: insert.length },
    });
    return true;
  };
  return keymap.of([
    { key: "ArrowUp", run: move(-1) },
    { key: "ArrowDown", run: move(1) },
  ]);
}

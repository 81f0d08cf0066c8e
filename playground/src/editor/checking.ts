// Asks the analysis about the text as it is typed.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text, TransactionSpec } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import { PROGRAM_NAME, type Report } from "../engine/protocol";
import { colour } from "./marks";
import { spanOf, type Subject } from "./subject";

const COLOUR_AFTER_MS = 60;
/** Half a clause is always wrong, so reports wait for a pause in the typing. */
const REPORT_AFTER_MS = 400;

export type Edit = NonNullable<Report["helps"][number]["edit"]>;

/** Reports, and the text whose places they give. */
export interface Findings {
  text: string;
  reports: Report[];
}

/** One check supersedes another, so the two editors take turns. */
let turn = Promise.resolve();

export const checking = ViewPlugin.define(
  (view, { subject, found }: { subject: Subject; found?: (findings: Findings) => void }) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let version = 0;

    async function check(asked: number): Promise<void> {
      if (asked !== version) return;
      const { doc } = view.state;
      const text = doc.toString();
      const { project, firstLine } = subject.frame(text);
      const { tokens, reports = [] } = (await subject.analyser.ask("check", project, null)) ?? {};
      if (asked !== version) return;
      if (tokens) redraw({ effects: colour(doc, tokens, firstLine) });
      if (!found) return;
      timer = setTimeout(
        () => {
          redraw(setDiagnostics(view.state, diagnosticsOf(doc, reports)));
          found({ text, reports });
        },
        reports.length > 0 ? REPORT_AFTER_MS : 0,
      );
    }

    function redraw(change: TransactionSpec): void {
      // The browser tells of a new selection a moment late, and drawing would put the old one back.
      if (view.hasFocus) document.dispatchEvent(new Event("selectionchange"));
      view.dispatch(change);
    }

    function cancel(): void {
      clearTimeout(timer);
      version++;
    }

    function recheck(): void {
      cancel();
      const asked = version;
      timer = setTimeout(() => {
        turn = turn.then(() => check(asked)).catch(reportError);
      }, COLOUR_AFTER_MS);
    }

    recheck();
    return {
      recheck,
      destroy: cancel,
      update({ docChanged }) {
        if (docChanged) recheck();
      },
    };
  },
);

export function applyEdit(view: EditorView, { range, text }: Edit): void {
  const { from, to } = spanOf(view.state.doc, range);
  view.dispatch({
    changes: { from, to, insert: text },
    selection: { anchor: from + text.length },
    scrollIntoView: true,
  });
  view.focus();
}

function diagnosticsOf(doc: Text, reports: Report[]): Diagnostic[] {
  const plain = (text: string) => text.replaceAll("`", "");
  return reports.flatMap(({ severity, title, place, helps }) => {
    if (place?.file !== PROGRAM_NAME) return [];
    const edit = helps.find((help) => help.edit)?.edit;
    const apply = (view: EditorView) => {
      if (edit && view.state.doc.eq(doc)) applyEdit(view, edit);
    };
    return {
      ...spanOf(doc, place),
      severity,
      message: plain([title, ...helps.map(({ text }) => text)].join("\n")),
      actions: edit ? [{ name: "Fix", apply }] : [],
    };
  });
}

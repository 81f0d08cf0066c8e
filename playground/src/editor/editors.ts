import { closeCompletion } from "@codemirror/autocomplete";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed, signal } from "@preact/signals";
import type { Analyser } from "../engine/analyser";
import { type Position, PROGRAM_NAME } from "../engine/protocol";
import type { Runs } from "../run/runs";
import type { Desk } from "../work/desk";
import { applyEdit, checking, type Edit, type Findings } from "./checking";
import { programExtensions, queryExtensions } from "./extensions";
import { markStep } from "./marks";
import { offsetOf, programSubject, querySubject, spanOf } from "./subject";

export type Part = "program" | "query";

/** Which editor has the text that messages call `file`, if either has. */
export function partOf(file: string): Part | null {
  return file === PROGRAM_NAME ? "program" : file === "query" ? "query" : null;
}

/** The Program editor and the Query box, kept in step with the desk and the run. */
export class Editors {
  readonly views: Record<Part, EditorView> = { program: new EditorView(), query: new EditorView() };
  readonly findings = signal<Findings | null>(null);
  private isEditedSinceRun = false;

  constructor(desk: Desk, runs: Runs, analyser: Analyser) {
    const { program, query } = this.views;
    const current = () => desk.work.peek();
    const load = (part: Part, doc: string, extensions: Extension) => {
      const report = EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.isEditedSinceRun = true;
        desk.edit({ [part]: state.doc.toString() });
      });
      const selection = { anchor: part === "query" ? doc.length : 0 };
      this.views[part].setState(
        EditorState.create({ doc, selection, extensions: [extensions, report] }),
      );
    };
    const forProgram = programExtensions(
      programSubject(analyser, current),
      (findings) => (this.findings.value = findings),
      () => this.fixAtCursor(),
    );
    const run = () => runs.start("answers");

    desk.opened.subscribe((work) => {
      this.findings.value = null;
      load("program", work.program, forProgram);
      load(
        "query",
        work.query,
        queryExtensions(querySubject(analyser, current), run, runs.history),
      );
      program.scrollDOM.scrollTop = 0;
    });
    desk.files.subscribe(() => program.plugin(checking)?.recheck());
    runs.session.subscribe(() => {
      this.isEditedSinceRun = false;
      [program, query].forEach(closeCompletion);
    });
    this.followTracer(runs);
  }

  get isBeingTypedIn(): boolean {
    return this.isEditedSinceRun && Object.values(this.views).some(({ hasFocus }) => hasFocus);
  }

  reveal(part: Part, position: Position): void {
    const view = this.views[part];
    const anchor = offsetOf(view.state.doc, position);
    const effects = EditorView.scrollIntoView(anchor, { yMargin: 80 });
    view.dispatch({ selection: { anchor }, effects });
    view.focus();
  }

  apply(part: Part, edit: Edit): void {
    applyEdit(this.views[part], edit);
  }

  setQuery(insert: string): void {
    const { query } = this.views;
    query.dispatch({
      changes: { from: 0, to: query.state.doc.length, insert },
      selection: { anchor: insert.length },
    });
    query.focus();
  }

  /** Of the fixes for the cursor's line, the nearest. */
  private fixAtCursor(): boolean {
    const { doc, selection } = this.views.program.state;
    const { text, reports = [] } = this.findings.peek() ?? {};
    if (text !== doc.toString()) return false;
    const { head } = selection.main;
    const line = doc.lineAt(head);
    const fixes = reports.flatMap(({ place, helps }) => {
      const edit = helps.find((help) => help.edit)?.edit;
      if (!edit || place?.file !== PROGRAM_NAME) return [];
      const { from, to } = spanOf(doc, place);
      const distance = Math.max(from - head, head - to, 0);
      return from <= line.to && to >= line.from ? { edit, distance } : [];
    });
    const [nearest] = fixes.sort((one, other) => one.distance - other.distance);
    if (nearest) this.apply("program", nearest.edit);
    return true;
  }

  private followTracer(runs: Runs): void {
    const view = this.views.program;
    const place = computed(() => {
      const { phase, step } = runs.session.value?.state.value ?? {};
      return phase === "step" && step?.place?.file === PROGRAM_NAME ? step.place : null;
    });
    place.subscribe((range) => {
      view.dispatch({ effects: markStep(view.state.doc, range) });
      if (!range) return;
      // Only the editor scrolls: on a phone, the page must stay at the tracer's buttons.
      const { top, bottom } = view.lineBlockAt(offsetOf(view.state.doc, range.start));
      const { scrollTop, clientHeight } = view.scrollDOM;
      const isInView = top > scrollTop + 20 && bottom < scrollTop + clientHeight - 40;
      if (!isInView) view.scrollDOM.scrollTop = top - clientHeight / 2;
    });
  }
}

import { useEffect, useRef } from "preact/hooks";
import { desk, editors, runs } from "../app";
import { canStop, isBusy } from "../run/session";
import { queriesIn } from "../work/work";
import { Button, Editor, Link } from "./controls";

/** The buttons are above the box, where its list of completions cannot cover them. */
export function QueryPane() {
  const pane = useRef<HTMLElement>(null);
  const session = runs.session.value;
  useEffect(() => {
    // On a phone, the results would be below the edge of the screen.
    if (session) pane.current?.scrollIntoView();
  }, [session]);
  return (
    <section class="pane query" ref={pane}>
      <h2>Query</h2>
      <Editor part="query" />
      <Buttons />
      <footer>
        <Suggestions />
        <Button class="quiet" title="Go step by step" onClick={() => runs.start("trace")}>
          Trace
        </Button>
        <Button class="quiet" title="Draw the choices made" onClick={() => runs.start("tree")}>
          Search tree
        </Button>
      </footer>
    </section>
  );
}

function Buttons() {
  const phase = runs.phase.value ?? "complete";
  return (
    <div class="buttons">
      <Button class="primary" icon="run" onClick={() => runs.start("answers")}>
        Run
      </Button>
      <Button enabled={phase === "more"} onClick={() => runs.next()}>
        Next
      </Button>
      <Button enabled={!isBusy(phase)} onClick={() => runs.all()}>
        All
      </Button>
      <Button
        class={isBusy(phase) ? "urgent" : ""}
        icon="stop"
        enabled={canStop(phase)}
        onClick={() => runs.stop()}
      >
        Stop
      </Button>
    </div>
  );
}

function Suggestions() {
  const queries = queriesIn(desk.program.value);
  if (queries.length === 0) return null;
  return (
    <ul class="suggestions" aria-label="Queries to try">
      {queries.map((query) => (
        <li key={query}>
          <Link go={() => editors.setQuery(query)}>{query}</Link>
        </li>
      ))}
    </ul>
  );
}

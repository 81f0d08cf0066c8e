import { useState } from "preact/hooks";
import { runs } from "../app";
import icon from "../icon.svg";
import { type View, viewsOf } from "../pictures/choose";
import { isBusy, type Session } from "../run/session";
import { effortOf, omissionsOf, statusOf } from "../run/status";
import { download } from "../work/files";
import { Button } from "./controls";
import { InputPrompt, TracerPrompt } from "./prompts";
import { TranscriptView } from "./TranscriptView";

const VIEW_NAMES: Record<View, string> = {
  text: "Text",
  grid: "Grid",
  gantt: "Gantt",
  tree: "Tree",
  table: "Table",
};

export function ResultsPane() {
  const session = runs.session.value;
  const state = session?.state.value;
  const [choice, choose] = useState<{ session: Session | null; view: View }>();
  const answers = state?.entries.flatMap((it) => (it.type === "answer" ? it.answer : [])) ?? [];
  const { offered, likeliest } = viewsOf(answers, session?.query.query ?? "");
  const view = choice?.session === session ? choice.view : likeliest;
  return (
    <section class="pane results" aria-labelledby="results-heading" data-phase={state?.phase}>
      <header>
        <h2 id="results-heading" tabIndex={-1}>
          Results
        </h2>
        {offered.length > 1 && (
          <div class="views" role="group" aria-label="Show as">
            {offered.map((it) => (
              <button
                key={it}
                type="button"
                aria-pressed={it === view}
                onClick={() => choose({ session, view: it })}
              >
                {VIEW_NAMES[it]}
              </button>
            ))}
          </div>
        )}
      </header>
      {session ? <Outcome key={session} session={session} view={view} /> : <Welcome />}
      <footer>
        <p role="status">{session && state ? statusOf(state, session.query) : "Ready."}</p>
        {state?.progress && <p class="effort">{effortOf(state.progress)}</p>}
        {state && isBusy(state.phase) && <div class="busy" />}
      </footer>
    </section>
  );
}

function Welcome() {
  return (
    <div class="welcome">
      <img src={icon} alt="" />
      <p>Ask the program something, and its answers appear here.</p>
    </div>
  );
}

function Outcome({ session, view }: { session: Session; view: View }) {
  const { phase, omitted, written } = session.state.value;
  const omissions = omissionsOf(omitted);
  return (
    <>
      <TranscriptView session={session} view={view} />
      {omissions && <p class="omissions">{omissions}</p>}
      {written.size > 0 && (
        <div class="written">
          Written:
          {Array.from(written, ([name, bytes]) => (
            <Button
              key={name}
              icon="download"
              label={`Download ${name}`}
              onClick={() => download(name, bytes)}
            >
              {name}
            </Button>
          ))}
        </div>
      )}
      {phase === "input" && <InputPrompt session={session} />}
      <TracerPrompt session={session} />
    </>
  );
}

import { useMemo } from "preact/hooks";
import { runs } from "../app";
import type { Progress, Query, Step } from "../engine/protocol";
import type { View } from "../pictures/choose";
import { SearchTreeView } from "../pictures/SearchTreeView";
import { TableView } from "../pictures/TableView";
import { isBusy, type Session } from "../run/session";
import type { Entry } from "../run/transcript";
import { counted, isAligned } from "../words";
import { AnswerView } from "./AnswerView";
import { Button, keepFocusAt, Wide } from "./controls";
import { useFollowing } from "./following";
import { PlaceLink, withPlaces } from "./places";
import { ReportView } from "./ReportView";

const DEEPEST_INDENT = 12;
const LONG_SECONDS = 3;

export function TranscriptView({ session, view }: { session: Session; view: View }) {
  const { query } = session;
  const { phase, turn, entries, answers, tree, progress } = session.state.value;
  const asked = query.query.replace(/^\s*\?-/, "").trim();
  const scroller = useFollowing(`${turn} ${view}`);
  const tabled = view === "table" ? entries.filter((entry) => entry.type === "answer") : [];
  const listed = view === "table" ? entries.filter((entry) => entry.type !== "answer") : entries;
  return (
    <div class="transcript" role="log" aria-busy={isBusy(phase)} tabIndex={0} {...scroller}>
      {asked && <p class="asked">?- {asked}</p>}
      {listed.map((entry) => (
        <SteadyEntry key={entry.key} entry={entry} query={query} view={view} />
      ))}
      {tabled.length > 0 && (
        <div data-read-from-top>
          <Wide>
            <TableView rows={tabled} />
          </Wide>
        </div>
      )}
      {phase === "false" && answers === 0 && query.mode !== "why" && <Failure query={query} />}
      {tree && <SearchFigure {...tree} />}
      {isBusy(phase) && progress && <Meanwhile progress={progress} />}
    </div>
  );
}

interface EntryProps {
  entry: Entry;
  query: Query;
  view: View;
}

/** Of thousands of entries, only those that have changed are drawn again. */
function SteadyEntry({ entry, query, view }: EntryProps) {
  return useMemo(() => <EntryView entry={entry} query={query} view={view} />, [entry, query, view]);
}

function EntryView({ entry, query, view }: EntryProps) {
  switch (entry.type) {
    case "output": {
      // An explanation has columns too, but is mostly prose.
      const look = query.mode !== "why" && isAligned(entry.text) ? "aligned" : "";
      return <pre class={`stream-${entry.stream} ${look}`}>{withPlaces(entry.text)}</pre>;
    }
    case "input":
      return <pre class="typed">{entry.text}</pre>;
    case "skipped":
      return (
        <p class="skipped">
          {entry.lines > 0 ? counted(entry.lines, "line") : "part of a long line"} skipped
        </p>
      );
    case "report":
      return <ReportView report={entry.report} about={query} />;
    case "answer":
      return <AnswerView {...entry} query={query.query} view={view} />;
    case "step":
      return <StepView step={entry.step} />;
  }
}

function StepView({ step: { port, depth, goal, place } }: { step: Step }) {
  return (
    <p class="step">
      <span class={`port port-${port}`}>{port}:</span>{" "}
      <span class="goal" style={{ "--depth": Math.min(depth - 1, DEEPEST_INDENT) }}>
        <span class="depth">({depth})</span> {goal}
      </span>{" "}
      {place && <PlaceLink place={place} />}
    </p>
  );
}

function Failure({ query }: { query: Query }) {
  const explain = () => {
    keepFocusAt("results-heading");
    runs.start("why", query.query);
  };
  return (
    <div class="failure-of-query">
      <samp>false.</samp>
      <Button class="primary" onClick={explain}>
        Why?
      </Button>
    </div>
  );
}

function SearchFigure(tree: { svg: string; summary: string }) {
  return (
    <figure class="search" data-read-from-top>
      <figcaption>
        Time runs downwards. A dot is a solution, a cross is a failure, and a wedge is a subtree
        folded into its counts.
      </figcaption>
      <Wide>
        <SearchTreeView {...tree} />
      </Wide>
    </figure>
  );
}

function Meanwhile({ progress: { best, bound, seconds } }: { progress: Progress }) {
  if (best === null && seconds < LONG_SECONDS) return null;
  return (
    <p class="meanwhile">
      {best === null ? (
        "This is taking a while. It may be a large search, or a loop with no end: Stop ends it."
      ) : (
        <>
          Best so far <strong>{best}</strong>
          <br />
          {bound !== null && `None can be better than ${bound}. `}Stop keeps this solution.
        </>
      )}
    </p>
  );
}

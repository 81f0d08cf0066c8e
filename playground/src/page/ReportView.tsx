import { desk, editors } from "../app";
import { type Part, partOf } from "../editor/editors";
import type { Place, Report } from "../engine/protocol";
import { withCode } from "./code";
import { Button } from "./controls";
import { PlaceLink, withPlaces } from "./places";

/** How much of a long line is shown on each side of a place. */
const CONTEXT = 60;

interface Props {
  report: Report;
  /** The texts as they were when the report was made. */
  about: Partial<Record<Part, string>>;
}

const rich = (text: string) => withCode(text, withPlaces);

export function ReportView({ report, about }: Props) {
  const { severity, place, excerpt, label, notes } = report;
  return (
    <div class={`report ${severity}`}>
      <Headline report={report} />
      {place && excerpt !== null && <Excerpt line={excerpt} place={place} label={label} />}
      {notes.map((note) => (
        <p class="note">{rich(note)}</p>
      ))}
      <Helps report={report} about={about} />
    </div>
  );
}

/** For under the editor, which shows the place itself. */
export function ReportLine({ report, about }: Props) {
  return (
    <li class={report.severity}>
      <Headline report={report} />
      <Helps report={report} about={about} />
    </li>
  );
}

function Headline({ report: { severity, title, place } }: { report: Report }) {
  return (
    <p>
      <strong class="severity">{severity}:</strong> {rich(title)}{" "}
      {place && <PlaceLink place={place} />}
    </p>
  );
}

export function Excerpt(props: { line: string; place: Place; label?: string | null }) {
  const { line, place, label } = props;
  const from = place.start.column;
  const to = place.end.line === place.start.line ? place.end.column : line.length;
  const [before, after] = [line.slice(0, from).trimStart(), line.slice(to)];
  return (
    <p class="excerpt">
      {before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before}
      <mark>{line.slice(from, to) || " "}</mark>
      {after.length > CONTEXT ? `${after.slice(0, CONTEXT)}…` : after}
      {label && <span class="label">{rich(label)}</span>}
    </p>
  );
}

function Helps({ report: { place, helps }, about }: Props) {
  const part = place && partOf(place.file);
  // An edit's place means nothing once the text has changed.
  const isCurrent = part !== null && desk.work.value[part] === about[part];
  return helps.map(({ text, edit }) => (
    <p class="help">
      {rich(text)}{" "}
      {part && edit && (
        <Button enabled={isCurrent} title={text} onClick={() => editors.apply(part, edit)}>
          Fix
        </Button>
      )}
    </p>
  ));
}

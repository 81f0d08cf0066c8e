import type { ComponentChildren } from "preact";
import { editors } from "../app";
import { partOf } from "../editor/editors";
import { type Place, PROGRAM_NAME } from "../engine/protocol";
import { Link } from "./controls";

const LINE_OF_PROGRAM = new RegExp(`\\b${PROGRAM_NAME.replace(".", "\\.")}:(\\d+)`);

export function PlaceLink({ place: { file, start } }: { place: Pick<Place, "file" | "start"> }) {
  const part = partOf(file);
  const name = part === "query" ? file : `${file}:${start.line + 1}`;
  return (
    <span class="place">
      {part ? <Link go={() => editors.reveal(part, start)}>{name}</Link> : name}
    </span>
  );
}

/** Text in which each `program.pl:6` is a link. */
export function withPlaces(text: string): ComponentChildren {
  return text.split(LINE_OF_PROGRAM).map((part, at) => {
    if (at % 2 === 0) return part;
    const go = () => editors.reveal("program", { line: Number(part) - 1, column: 0 });
    return <Link go={go}>{`${PROGRAM_NAME}:${part}`}</Link>;
  });
}

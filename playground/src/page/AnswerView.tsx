import { useState } from "preact/hooks";
import type { Answer } from "../engine/protocol";
import { type Picture, picturesOf, type View } from "../pictures/choose";
import { GanttView } from "../pictures/GanttView";
import { GridView } from "../pictures/GridView";
import { TreeView } from "../pictures/TreeView";
import { isAligned } from "../words";
import { Button, keepFocusAt, Wide } from "./controls";

/** About how many cells, bars or nodes are drawn unasked, over all the answers. */
const ROOM = 12_000;

interface Props {
  answer: Answer;
  number: number;
  query: string;
  view: View;
}

export function AnswerView({ answer, number, query, view }: Props) {
  const [isAskedFor, setAskedFor] = useState(false);
  const pictures = picturesOf(answer, query).filter(({ kind }) => kind === view);
  const size = pictures.reduce((sum, picture) => sum + picture.size, 0);
  const isDrawn = isAskedFor || (number - 1) * size <= ROOM;
  const draw = () => {
    keepFocusAt("results-heading");
    setAskedFor(true);
  };
  return (
    <div class="answer" data-number={number} data-read-from-top>
      <div>
        {isDrawn &&
          pictures.map((picture) => (
            <Figure picture={picture} isNamed={answer.bindings.length > 1} />
          ))}
        <Text text={answer.text} />
        {!isDrawn && <Button onClick={draw}>Draw</Button>}
      </div>
    </div>
  );
}

function Text({ text }: { text: string }) {
  return isAligned(text) ? (
    <Wide>
      <samp class="aligned">{text}</samp>
    </Wide>
  ) : (
    <samp>{text}</samp>
  );
}

function Figure({ picture, isNamed }: { picture: Picture; isNamed: boolean }) {
  const isGantt = picture.kind === "gantt";
  return (
    <figure class={`of-${picture.kind}`}>
      <Wide>
        <PictureView picture={picture} />
      </Wide>
      {(isNamed || isGantt) && (
        <figcaption>{isGantt ? `${picture.name}: ${picture.reading}` : picture.name}</figcaption>
      )}
    </figure>
  );
}

function PictureView({ picture }: { picture: Picture }) {
  switch (picture.kind) {
    case "grid":
      return <GridView grid={picture} />;
    case "gantt":
      return <GanttView gantt={picture} />;
    case "tree":
      return <TreeView tree={picture} />;
  }
}

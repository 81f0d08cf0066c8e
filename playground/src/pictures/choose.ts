// Which pictures an answer has, and which of them to show unasked.

import type { Answer, Binding } from "../engine/protocol";
import { type Gantt, ganttsOf } from "./gantt";
import { type Grid, gridOf } from "./grid";
import { type Tree, treeOf } from "./tree";

export type Picture = Gantt | Grid | Tree;
export type View = "text" | Picture["kind"] | "table";

/** The more particular first. */
const KINDS = ["gantt", "grid", "tree"] as const;

const known = new WeakMap<Answer, Picture[]>();

export function isShown({ name }: Binding): boolean {
  return !name.startsWith("_");
}

export function picturesOf(answer: Answer, query: string): Picture[] {
  const pictures = known.get(answer) ?? find(answer.bindings, query);
  known.set(answer, pictures);
  return pictures;
}

function find(bindings: Binding[], query: string): Picture[] {
  const gridsOf = (some: Binding[]) => some.flatMap((binding) => gridOf(binding, query) ?? []);
  const shown = bindings.filter(isShown);
  const grids = gridsOf(shown);
  // The query has asked not to see the others, so they are only on offer.
  const hidden = grids.length > 0 ? [] : gridsOf(bindings).map((it) => ({ ...it, likely: false }));
  return [
    ...ganttsOf(bindings),
    ...grids,
    ...hidden,
    ...shown.flatMap((binding) => treeOf(binding) ?? []),
  ];
}

export function viewsOf(answers: Answer[], query: string): { offered: View[]; likeliest: View } {
  const pictures = answers.flatMap((answer) => picturesOf(answer, query));
  const kinds = KINDS.filter((kind) => pictures.some((picture) => picture.kind === kind));
  const hasTable = answers.length > 1 && answers.some(({ bindings }) => bindings.some(isShown));
  const isLikely = (kind: View) => pictures.some((it) => it.kind === kind && it.likely);
  return {
    offered: ["text", ...kinds, ...(hasTable ? (["table"] as const) : [])],
    likeliest: kinds.find(isLikely) ?? "text",
  };
}

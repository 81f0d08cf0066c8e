import type { Binding, Value } from "../engine/protocol";

const MOST_CELLS = 10_000;

/** The height and width of a sudoku's boxes, by the length of its side. */
const BOXES: Partial<Record<number, [number, number]>> = {
  4: [2, 2],
  6: [2, 3],
  8: [2, 4],
  9: [3, 3],
  12: [3, 4],
  16: [4, 4],
  25: [5, 5],
};

export interface Grid {
  kind: "grid";
  name: string;
  /** Whether the visitor would probably rather see this than not. */
  likely: boolean;
  size: number;
  /** An unbound cell is null. */
  rows: (string | null)[][];
  headings: string[] | null;
  look: "plain" | "sudoku" | "pixels" | "chess";
  box: [height: number, width: number] | null;
  /** What the cells hold, if it is so few things that each can have a colour, as in a roster. */
  tinted: string[];
}

type Rows = Grid["rows"];

/** A list of lists, of `Heading-List` pairs or of a square number of cells, or a row of queens. */
export function gridOf({ name, value }: Binding, query: string): Grid | null {
  if (value?.kind !== "list" || value.items.length === 0) return null;
  const { items } = value;
  const board = /queen/i.test(query) ? boardOf(items) : null;
  const headings = items.every(isHeaded) ? items.map((row) => row.items[0].text) : null;
  const lists = items.map((row) => (headings && isHeaded(row) ? row.items[1] : row));
  const nested = lists.every((row) => row.kind === "list");
  const rows = board ?? (nested ? lists.map((row) => row.items.map(cellOf)) : squareOf(items));
  if (!rows) return null;

  const cells = rows.flat();
  if (cells.length === 0 || cells.length > MOST_CELLS) return null;
  const width = rows[0]?.length ?? 0;
  const isRegular = rows.length > 1 && width > 1 && rows.every((row) => row.length === width);
  const isTerse = cells.every((cell) => cell === null || cell.length <= 12);
  const isBinary = cells.includes("1") && cells.every((cell) => /^[01]$/.test(cell ?? "0"));
  const box = isRegular && width === rows.length && !isBinary && !board ? boxOf(rows) : null;
  const look = board ? "chess" : isBinary ? "pixels" : box ? "sudoku" : "plain";
  const symbols = [...new Set(cells)].filter((cell) => cell !== null).sort();
  const isPattern = look === "plain" && symbols.length <= Math.min(8, cells.length / 3);
  return {
    kind: "grid",
    name,
    likely: isRegular && isTerse && (nested || cells.length > 4),
    size: cells.length,
    rows,
    headings,
    look,
    box,
    tinted: isPattern ? symbols.filter((symbol) => symbol !== "0") : [],
  };
}

function isHeaded(row: Value): row is Value & { items: [Value, Value] } {
  return row.kind === "compound" && row.items.length === 2 && row.items[1]?.kind === "list";
}

function cellOf({ kind, text }: Value): string | null {
  return kind === "variable" ? null : text;
}

function squareOf(items: Value[]): Rows | null {
  const side = Math.sqrt(items.length);
  if (side < 2 || !Number.isInteger(side)) return null;
  return Array.from({ length: side }, (_, row) =>
    items.slice(row * side, (row + 1) * side).map(cellOf),
  );
}

/** Each item is the row of the queen in its column. */
function boardOf(items: Value[]): Rows | null {
  const side = items.length;
  const places = items.map(({ text }) => Number(text));
  const first = places.includes(0) ? 0 : 1;
  const fits = (place: number) => Number.isInteger(place) && place >= first && place < first + side;
  if (side < 4 || side * side > MOST_CELLS || !places.every(fits)) return null;
  return places.map((_, row) => places.map((place) => (place === row + first ? "♛" : "")));
}

/** Nine by nine is a sudoku. Another size has to look like one, as a magic square does not. */
function boxOf(rows: Rows): Grid["box"] {
  const side = rows.length;
  const box = BOXES[side] ?? null;
  if (!box || side === 9) return box;
  const filled = rows.flatMap((cells, row) =>
    cells.flatMap((cell, column) => {
      const where = `${Math.floor(row / box[0])} ${Math.floor(column / box[1])}`;
      return cell === null || cell === "0" ? [] : [{ cell, inBox: `${where} ${cell}` }];
    }),
  );
  const symbols = new Set(filled.map(({ cell }) => cell)).size;
  const repeats = new Set(filled.map(({ inBox }) => inBox)).size < filled.length;
  return symbols <= side && !repeats ? box : null;
}

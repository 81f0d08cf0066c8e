import { type DataFile, queriesIn, type Work } from "./work";

const programs = import.meta.glob<string>("../../../prolog/*.pl", {
  query: "?raw",
  import: "default",
  eager: true,
});
const data = import.meta.glob<string>("../../../prolog/data/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The data files that a program mentions, under the names that it knows them by. */
function filesOf(program: string): DataFile[] {
  return Object.entries(data)
    .map(([path, text]) => ({
      name: path.replaceAll("../", ""),
      bytes: new TextEncoder().encode(text),
    }))
    .filter(({ name }) => program.includes(name));
}

/** The crate's example programs, by file name. */
export const EXAMPLES: ReadonlyMap<string, Work> = new Map(
  Object.entries(programs).map(([path, program]) => [
    path.slice(path.lastIndexOf("/") + 1),
    { program, query: queriesIn(program)[0] ?? "", files: filesOf(program) },
  ]),
);

export const FIRST_EXAMPLE = "magic_square.pl";

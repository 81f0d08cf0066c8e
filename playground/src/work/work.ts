import type { Project } from "../engine/protocol";
import { shortened } from "../words";

export type DataFile = Project["files"][number];

/** All that the visitor has in front of them, which is what is stored and what a link holds. */
export interface Work extends Project {
  query: string;
  /** The file that the program was opened from. */
  fileName?: string;
}

export const BLANK: Work = { program: "", query: "", files: [] };

/** Its first words, since work has no name. */
export function titleOf({ program, query, fileName }: Work): string {
  const words = /[\p{L}\p{N}].*/u.exec(program.replace(/^:-.*/gm, ""))?.[0];
  return shortened(fileName ?? words ?? (query.trim() || "Empty"), 60);
}

/** The queries that a program's comments suggest, as in `%  ?- queens(8, Rows).` */
export function queriesIn(program: string): string[] {
  const lines = program.matchAll(/^%+[ \t]*\?-[ \t]*(\S.*\.)[ \t]*$/gm);
  return [...new Set(Array.from(lines, ([, query = ""]) => query))].slice(0, 8);
}

export function isSame(one: Work, other: Work): boolean {
  const isSameFile = ({ name, bytes }: DataFile, index: number) => {
    const twin = other.files[index];
    return (
      twin?.name === name &&
      twin.bytes.length === bytes.length &&
      twin.bytes.every((byte, at) => byte === bytes[at])
    );
  };
  return (
    one.program === other.program &&
    one.query === other.query &&
    one.files.length === other.files.length &&
    one.files.every(isSameFile)
  );
}

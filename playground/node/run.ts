// `run FILE -g GOAL`, as the `minipl` command does it, for suites that are written for that.
// The program can read the files under its own folder, and those under MINIPL_FOLDER by full name.

import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import type { Reply } from "../src/engine/protocol.ts";
import { filesUnder, work } from "./engine.ts";

const { values, positionals } = parseArgs({
  options: { goal: { type: "string", short: "g", default: "" } },
  allowPositionals: true,
});
const [command, file] = positionals;
if (command !== "run" || file === undefined) throw new Error("usage: minipl run FILE [-g GOAL]");

function* input(): Iterable<Reply> {
  for (const line of readFileSync(0, "utf8").split(/(?<=\n)/)) {
    if (line) yield { type: "input", line: line.replace(/\n$/, "") };
  }
  for (;;) yield { type: "input", line: null };
}

const other = process.env["MINIPL_FOLDER"];
const files = [
  ...filesUnder(dirname(file), dirname(file)),
  ...(other ? filesUnder(other, "/") : []),
];
// With no variable left to show and no choice left open, the first answer is the end.
const query = values.goal && `\\+ \\+ (${values.goal.replace(/\.\s*$/, "")}\n)`;
let errors = 0;

await work(
  {
    program: readFileSync(file),
    files,
    task: { run: { query, mode: "answers", count: 1 } },
    replies: input(),
  },
  (message) => {
    if (message.type === "output") {
      (message.stream === "output" ? process.stdout : process.stderr).write(message.text);
    } else if (message.type === "report") {
      errors += Number(message.report.severity === "error");
      console.error(JSON.stringify(message.report));
    } else if (message.type === "end") {
      process.exitCode = message.status ?? (errors > 0 ? 2 : Number(message.outcome === "false"));
    }
  },
);

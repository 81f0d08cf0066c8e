// Times `bench/0` of each program in a folder, on the engine and on SWI-Prolog's WebAssembly.
//
//     npm install --no-save swipl-wasm
//     npx tsx node/bench.ts FOLDER
//
// A figure is the least of three runs, each in a new process. It is the time to load the program
// and run it, on a system that has already started. SWI-Prolog has `-O`.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, parse, resolve } from "node:path";
import { filesUnder, work } from "./engine.ts";

interface Swipl {
  FS: { mkdirTree(path: string): void; writeFile(path: string, bytes: Uint8Array): void };
  prolog: { query(goal: string): { once(): unknown } };
}
type Start = (options: { arguments: string[]; print(line: string): void }) => Promise<Swipl>;

interface Timing {
  seconds: number;
  output: string;
}

async function timeHere(system: string, path: string): Promise<Timing> {
  // A benchmark may include a program from a folder near its own.
  const near = filesUnder(resolve(path, "../../.."), "/");
  const files = near.filter(({ name }) => name.endsWith(".pl"));
  const program = `:- include('${path}').\n`;
  let output = "";
  let run = async () => {
    const task = { run: { query: "once(bench)", mode: "answers", count: 1 } } as const;
    await work({ program, files, task }, (it) => (output += it.type === "output" ? it.text : ""));
  };
  if (system === "swipl") {
    const start = createRequire(import.meta.url)("swipl-wasm") as Start;
    const swipl = await start({ arguments: ["-q", "-O"], print: (it) => (output += `${it}\n`) });
    for (const { name, bytes } of [...files, { name: "main.pl", bytes: Buffer.from(program) }]) {
      swipl.FS.mkdirTree(dirname(`/${name}`));
      swipl.FS.writeFile(`/${name}`, bytes);
    }
    run = () => Promise.resolve(void swipl.prolog.query("consult('/main.pl'), bench").once());
  }
  const begun = performance.now();
  await run();
  return { seconds: (performance.now() - begun) / 1000, output: output.trim() };
}

function timeApart(system: string, path: string): Timing {
  const command = [...process.execArgv, process.argv[1] ?? "", path, system];
  const runs = [1, 2, 3].map(
    () => JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })) as Timing,
  );
  return runs.reduce((least, run) => (run.seconds < least.seconds ? run : least));
}

function compare(folder: string) {
  const row = (name: string, ...cells: string[]) =>
    console.log(name.padEnd(12) + cells.map((cell) => cell.padStart(10)).join(""));
  row("", "swipl s", "minipl s", "x swipl");
  const programs = readdirSync(folder).filter((name) => name.endsWith(".pl"));
  const ratios = programs.map((name) => {
    const peer = timeApart("swipl", join(folder, name));
    const own = timeApart("minipl", join(folder, name));
    if (peer.output !== own.output) throw new Error(`${name}: ${peer.output} or ${own.output}?`);
    const ratio = peer.seconds / own.seconds;
    row(parse(name).name, peer.seconds.toFixed(3), own.seconds.toFixed(3), ratio.toFixed(2));
    return ratio;
  });
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  console.log(`geomean ${mean.toFixed(2)}x (least ${Math.min(...ratios).toFixed(2)}x)`);
}

const [path, system] = process.argv.slice(2);
if (path === undefined) throw new Error("usage: bench.ts FOLDER");
if (system === undefined) compare(resolve(path));
else console.log(JSON.stringify(await timeHere(system, path)));

// What the engine does differently from the command: its host, and its 32-bit addresses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withQuery } from "../src/editor/subject.ts";
import type { Message } from "../src/engine/instance.ts";
import { Outbox } from "../src/engine/outbox.ts";
import type { Query, Questions } from "../src/engine/protocol.ts";
import { work, type Job } from "./engine.ts";

type Of<Type> = Extract<Message, { type: Type }>;

function ofType<Type extends Message["type"]>(told: Message[], type: Type) {
  return told.filter((message): message is Of<Type> => message.type === type);
}

async function run(query: string, job: Partial<Job> & Partial<Pick<Query, "mode" | "count">> = {}) {
  const { mode = "answers", count = 1 } = job;
  const told: Message[] = [];
  await work({ program: "", task: { run: { query, mode, count } }, ...job }, (it) => told.push(it));
  return {
    told,
    answers: ofType(told, "answer").map(({ answer }) => answer.text),
    reports: ofType(told, "report").map(({ report }) => report),
    output: ofType(told, "output").reduce((all, { text }) => all + text, ""),
    outcome: ofType(told, "end")[0]?.outcome,
  };
}

async function gives(query: string, answer: string | undefined, job: Partial<Job> = {}) {
  const { answers, reports } = await run(query, job);
  assert.deepEqual([answers[0], reports], [answer, []], query);
}

async function refuses(query: string, cause: RegExp) {
  const { outcome, reports } = await run(query);
  assert.equal(outcome, "error", query);
  assert.match(JSON.stringify(reports), cause);
}

void test("answers come as they are asked for", async () => {
  const replies = [{ type: "more", count: 2 }] as const;
  const { answers, outcome } = await run("between(1, inf, X)", { replies });
  assert.deepEqual([answers, outcome], [["X = 1", "X = 2", "X = 3"], "stopped"]);
  assert.equal((await run("member(X, [a, b]), X == a", { count: 5 })).outcome, "false");
  assert.equal((await run("X = a")).outcome, "complete");
});

void test("a blank query runs the main goal, and halting runs the goals for that", async () => {
  const program =
    ":- initialization(main, main).\n:- at_halt(write(b)).\nmain :- write(a), halt(3).";
  const { told, output } = await run(" ", { program });
  assert.equal(output, "ab");
  assert.deepEqual(told.at(-1), { type: "end", outcome: "halted", status: 3 });
});

void test("a count beyond 32 bits is not taken for a small one", async () => {
  await gives("T = f(a), N = 4294967297, arg(N, T, _)", undefined);
  await gives("p(4294967297, _)", undefined, { program: "p(N, X) :- arg(N, f(a), X)." });
  await gives("sub_atom(abc, 4294967297, 1, _, _)", undefined);
  await gives("sub_atom(abc, 4294967295, 2, _, _)", undefined);
  await gives("current_predicate(p/4294967297)", undefined, { program: "p(1)." });
  await gives("X #= 1024 >> 4294967297", "X = 0");
  await gives("call_with_inference_limit(true, 10000000000, R)", "R = !");
  await refuses("length(_, 4294967297)", /memory/);
  await refuses("_ #= 2 ^ 4294967297", /memory/);
});

void test("huge integers, patterns, digests and the clock need no thread or system", async () => {
  await gives("_X is 7 ** 600000, Y is _X * _X mod 1000", "Y = 1");
  await gives('re_replace("a+"/g, "-", "caab", S)', 'S = "c-b"');
  await gives("md5_hash(a, _H, []), sub_atom(_H, 0, 4, _, S)", "S = '0cc1'");
  await gives("get_time(_A), sleep(0.02), get_time(_B), _B - _A >= 0.019", "true");
  await gives(
    "catch(call_with_time_limit(0.05, (repeat, fail)), E, true)",
    "E = time_limit_exceeded",
  );
  const [first, second] = [await run("random(X)"), await run("random(X)")];
  assert.notDeepEqual(first.answers, second.answers);
});

void test("time zones are the browser's", async () => {
  const paris = "setenv('TZ', 'Europe/Paris')";
  await gives(
    `${paris}, stamp_date_time(1593600000, D, local)`,
    "D = date(2020, 7, 1, 12, 40, 0.0, -7200, 'CEST', true)",
  );
  // The clocks went back an hour later, so this time came twice.
  await gives(
    `${paris}, date_time_stamp(date(2021, 10, 31, 2, 30, 0, _, _, _), S)`,
    "S = 1635640200.0",
  );
  const { reports } = await run("setenv('TZ', nowhere), stamp_date_time(0, _, local)");
  assert.match(reports[0]?.title ?? "", /`nowhere`, which is unknown/);
});

void test("what needs an operating system says so", async () => {
  await refuses("shell(ls)", /browser, which has no processes/);
  await refuses("link_file(a, b, hard)", /browser, which has no links/);
  const { reports } = await run("X in 1..2, labeling([free, threads(2)], [X])");
  assert.match(reports[0]?.title ?? "", /threads\(1\), not 2/);
});

void test("files are read, written, listed and handed to the page", async () => {
  const files = [{ name: "data/a.csv", bytes: Buffer.from("\ufeffx;1\r\ny;2\r\n") }];
  await gives("csv_read_file('data/a.csv', R, [separator(0';)])", "R = [row(x, 1), row(y, 2)]", {
    files,
  });
  const { told, answers } = await run(
    `tell(a), write(one), told, append(a), write(two), told, make_directory(d),
     rename_file(a, 'd/b'), rename_file(d, e), directory_files(e, Names), size_file('e/b', Size),
     tmp_file(t, _T), tell(_T), told, \\+ exists_file(a), absolute_file_name('e/../c', Full)`,
  );
  assert.deepEqual(answers, ["Names = ['.', .., b],\nSize = 6,\nFull = '/c'"]);
  const written = ofType(told, "file").map((it) => [it.name, Buffer.from(it.bytes).toString()]);
  assert.deepEqual(written, [["e/b", "onetwo"]]);
  await refuses("see('progrm.pl')", /did you mean `program.pl`/);
  await refuses("tell(big), repeat, format('~`xt~9000|~n'), fail", /room for 64 MB of files/);
});

void test("input is asked for a line at a time", async () => {
  const lines = ["foo(", "bar).", null];
  const replies = lines.map((line) => ({ type: "input", line }) as const);
  await gives("read(X), read(Y)", "X = foo(bar),\nY = end_of_file", { replies });
  assert.equal((await run("read(_)")).outcome, "stopped");
});

void test("each step of a trace has its line", async () => {
  const program = "p(X) :-\n    q(X),\n    X > 1.\nq(1).\nq(2).\n";
  const replies = Array.from({ length: 20 }, () => ({ type: "step", action: "creep" }) as const);
  const { told } = await run("p(X)", { program, replies, mode: "trace" });
  const steps = ofType(told, "step").map(({ step }) =>
    [step.port, step.place?.start.line].join(" "),
  );
  assert.equal(
    steps.join(),
    "Call 0,Call 1,Exit 3,Call 2,Fail 2,Redo 1,Exit 4,Call 2,Exit 2,Exit 0",
  );
});

void test("places count in UTF-16 units", async () => {
  const { reports } = await run("p", { program: "p :- atom('😀'), missing.\n" });
  assert.deepEqual(reports.at(-1)?.place?.start, { line: 0, column: 17 });
});

void test("a query that is being typed is coloured, and not run", async () => {
  const { project, firstLine } = withQuery({ program: "p.\n", files: [] }, "fail ; throw(1)");
  const told: Message[] = [];
  await work({ ...project, task: { ask: { check: null } } }, (it) => told.push(it));
  const { tokens, reports } = ofType(told, "found")[0]?.found as Questions["check"]["found"];
  assert.ok(tokens.some(([kind, line]) => kind === "number" && line === firstLine));
  assert.deepEqual(reports, []);
});

void test("a term that cannot be drawn still has its text", async () => {
  const { told } = await run("X = f(X), numlist(1, 50000, Y), Z = [a|_]");
  const bindings = ofType(told, "answer")[0]?.answer.bindings ?? [];
  assert.deepEqual(
    bindings.map(({ value }) => value?.kind),
    [undefined, undefined, "compound"],
  );
  assert.match(bindings[1]?.text ?? "", /^\[1, 2, 3, .*…$/);
});

void test("a flood of output is thinned, and every line is counted", () => {
  const sent: Message[] = [];
  const outbox = new Outbox((message) => sent.push(message));
  for (let piece = 0; piece < 1000; piece++) {
    outbox.add({ type: "output", stream: "output", text: "a line of text\n".repeat(1000) });
  }
  outbox.add({ type: "end", outcome: "complete" });
  const shown = ofType(sent, "output").reduce((sum, { text }) => sum + text.length / 15, 0);
  const skipped = ofType(sent, "skipped").reduce((sum, { lines }) => sum + lines, 0);
  assert.ok(skipped > 0);
  assert.equal(shown + skipped, 1_000_000);
});

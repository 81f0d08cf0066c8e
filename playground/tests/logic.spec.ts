// The parts that need no browser.

import { expect, test } from "@playwright/test";
import type { Binding, Value } from "../src/engine/protocol";
import { ganttsOf } from "../src/pictures/gantt";
import { axisOf, lanesOf } from "../src/pictures/gantt-layout";
import { gridOf } from "../src/pictures/grid";
import { layOut, type TreeNode } from "../src/pictures/tree";
import { Transcript } from "../src/run/transcript";

type Plain = number | string | Value | Plain[];

function valueOf(plain: Plain): Value {
  if (typeof plain === "number") return { kind: "integer", text: String(plain) };
  if (typeof plain === "string") return { kind: plain === "_" ? "variable" : "atom", text: plain };
  return Array.isArray(plain) ? { kind: "list", text: "[…]", items: plain.map(valueOf) } : plain;
}

function term(name: string, ...items: Plain[]): Value {
  return { kind: "compound", text: `${name}(…)`, name, items: items.map(valueOf) };
}

function bind(name: string, plain: Plain): Binding {
  return { name, text: "", value: valueOf(plain) };
}

function chart(bindings: Record<string, Plain>) {
  const [gantt] = ganttsOf(Object.entries(bindings).map(([name, plain]) => bind(name, plain)));
  return gantt?.tasks.map(({ lane, start, end }) => `${lane} ${start}-${end}`).join(", ");
}

test("tasks are recognised as people write them", () => {
  const pair = (left: Plain, right: Plain) => term("-", left, right);
  const both = "a 0-3, b 3-7";
  for (const T of [
    [term("task", 0, 3, 3, 1, "a"), term("task", 3, 4, 7, 2, "b")],
    [term("task", "a", 0, 3), term("task", "b", 3, 4)],
    [term("job", "a", 0, 3, 3), term("job", "b", 3, 7, 4)],
    [term("task", 0, 3, "_", 1, "a"), term("task", 3, 4, "_", 2, "b")],
    [term("task", "a", 0, 3, 9), term("task", "b", 3, 4, 9)],
    [term("op", 1, "a", 0, 3), term("op", 1, "b", 3, 4)],
    [
      ["a", 0, 3],
      ["b", 3, 4],
    ],
    [pair(pair("a", 0), 3), pair(pair("b", 3), 4)],
  ]) {
    expect(chart({ T })).toBe(both);
  }
  expect(chart({ T: [term("task", 0, 3, 3, 1, 7), term("task", 3, 4, 7, 1, "_")] })).toBe(
    "1 0-3, 2 3-7",
  );
  expect(chart({ T: [term("slot", "a", 9, 10), term("slot", "b", 10, 12)] })).toBe(
    "a 9-10, b 10-12",
  );
  expect(chart({ T: [term("op", "j", "saw", 0, 2), term("op", "j", "mill", 2, 2)] })).toBe(
    "saw 0-2, mill 2-4",
  );
  expect(chart({ Names: ["a", "b"], Starts: [0, 3], Durations: [3, 4] })).toBe(both);
  expect(chart({ Ss: [0, 3], Es: [3, 7] })).toBe("task 1 0-3, task 2 3-7");
  expect(chart({ _Jobs: [[pair(1, 3)], [pair(0, 4)]], Starts: [[0], [3]] })).toBe(
    "machine 1 0-3, machine 0 3-7",
  );

  expect(chart({ Starts: [0, 3], Durations: [3] })).toBeUndefined();
  expect(chart({ T: [term("task", "a", "_", 3)] })).toBeUndefined();
  expect(chart({ T: [term("task", "a", 5, -3)] })).toBeUndefined();
  expect(ganttsOf([bind("Path", [pair(1, 2), pair(2, 3)])])[0]?.likely).toBe(false);
});

test("tasks that overlap do not hide each other", () => {
  const tasks = [0, 10, 30].map((start) => ({
    label: "",
    lane: "oven",
    group: 0,
    start,
    end: start + 25,
  }));
  expect(lanesOf(tasks)[0]?.rows.map((row) => row.length)).toEqual([2, 1]);
  expect(axisOf(tasks).ticks).toEqual([0, 10, 20, 30, 40, 50]);
});

test("a grid has the look of what it holds", () => {
  const look = (plain: Plain, query = "") => gridOf(bind("G", plain), query)?.look;
  expect(look([1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, "_"])).toBe("sudoku");
  expect(look([16, 3, 2, 13, 5, 10, 11, 8, 9, 6, 7, 12, 4, 15, 14, 1])).toBe("plain");
  expect(look([0, 1, 1, 0])).toBe("pixels");
  expect(look([2, 4, 1, 3], "queens(4, G)")).toBe("chess");
  expect(look([1, 2, 3])).toBeUndefined();
  expect(look([[], []])).toBeUndefined();
  expect(gridOf(bind("G", [[1, 2], [3]]), "")?.likely).toBe(false);
});

test("a large term's tree is cut short", () => {
  const full = (depth: number): Plain => (depth ? term("n", full(depth - 1), full(depth - 1)) : 0);
  const labels = (node: TreeNode): string[] => [node.label, ...node.children.flatMap(labels)];
  const drawn = labels(layOut(valueOf(full(12))));
  expect(drawn.length).toBeLessThan(600);
  expect(drawn).toContain("…");
});

test("a transcript counts exactly the output that it drops, and keeps its answers", () => {
  const transcript = new Transcript();
  const write = (text: string) => transcript.add({ type: "output", stream: "output", text });
  const kept = () => transcript.entries.map((it) => (it.type === "output" ? it.text : "")).join("");
  transcript.add({ type: "answer", number: 1, answer: { text: "", bindings: [], residual: [] } });
  for (let batch = 0; batch < 50; batch++) write("line\n".repeat(1000));
  expect(transcript.omitted.output + kept().length / 5).toBe(50_000);

  for (let batch = 0; batch < 50; batch++) write("x".repeat(60_000));
  expect(kept().length).toBeLessThanOrEqual(300_000);
  expect(transcript.omitted.output).toBe(50_001);
  expect(transcript.entries[0]?.type).toBe("answer");

  for (let turn = 0; turn < 5000; turn++) {
    write("o");
    transcript.add({ type: "output", stream: "error", text: "e" });
  }
  expect(transcript.entries.length).toBeLessThan(1000);
});

import type { Binding, Value } from "../engine/protocol";

const MOST_TASKS = 1000;
const SCHEDULE_WORDS = /task|job|sched|activit|plan|meeting|event|slot|step|operation/i;

export interface Task {
  label: string;
  lane: string;
  /** Tasks of one group, such as the steps of a job, have one colour. */
  group: number;
  start: number;
  end: number;
}

export interface Gantt {
  kind: "gantt";
  name: string;
  likely: boolean;
  size: number;
  tasks: Task[];
  /** How the numbers were read, as that is a guess. */
  reading: string;
}

export function ganttsOf(bindings: Binding[]): Gantt[] {
  const isTimed = ({ start, end }: Task) => Number.isFinite(end - start) && end >= start;
  const gantts = bindings
    .map((binding) => fromTerms(binding) ?? fromLists(binding, bindings))
    .filter((gantt) => gantt !== null)
    .filter(({ tasks }) => tasks.length <= MOST_TASKS && tasks.every(isTimed));
  return gantts.some(({ likely }) => likely) ? gantts.filter(({ likely }) => likely) : gantts;
}

/** An item of a list, or of a list of jobs that are lists. */
interface Item {
  value: Value;
  job: number | null;
}

function itemsOf(list: Value | null): Item[] {
  if (list?.kind !== "list") return [];
  return list.items.flatMap((item, job): Item[] =>
    item.kind === "list"
      ? item.items.map((value) => ({ value, job }))
      : [{ value: item, job: null }],
  );
}

function isNumber({ kind }: Value): boolean {
  return kind === "integer" || kind === "number";
}

/** The arguments of a term, with pairs such as `a-0-3` spread out. */
function fieldsOf(value: Value): Value[] {
  if (value.kind !== "compound") return [value];
  return value.items.flatMap((item) =>
    item.kind === "compound" && /^[-:=/,]$/.test(item.name) ? fieldsOf(item) : [item],
  );
}

/** The columns of a table of terms of one shape: those that hold numbers, and the others. */
function columnsOf(items: Item[]): { numbers: number[][]; names: string[][] } {
  const rows = items.map(({ value }) => fieldsOf(value));
  const [first = []] = rows;
  const columns = rows.every((row) => row.length === first.length)
    ? first.map((_, index) => rows.flatMap((row) => row[index] ?? []))
    : [];
  const texts = (column: Value[]) => column.map(({ text }) => text);
  const isName = ({ kind }: Value) => kind !== "variable";
  return {
    numbers: columns.filter((it) => it.every(isNumber)).map((it) => texts(it).map(Number)),
    names: columns.filter((it) => !it.every(isNumber) && it.every(isName)).map(texts),
  };
}

function sums(starts: number[], durations: number[]): number[] {
  return starts.map((start, index) => start + (durations[index] ?? NaN));
}

/** `task(Start, Duration, End, Usage, Name)`, `task(Name, Start, Duration)`, `Name-Start-End`… */
function fromTerms({ name, value }: Binding): Gantt | null {
  const items = itemsOf(value);
  const first = items[0]?.value;
  if (first?.kind !== "compound") return null;
  const { numbers, names } = columnsOf(items);
  const timing = timingOf(numbers);
  if (!timing) return null;

  const { starts, ends, at, reading } = timing;
  const isCumulative = first.name === "task" && first.items.length === 5 && at === 0;
  const ids = isCumulative ? numbers[4] : at > 0 ? numbers[0] : undefined;
  const [labels = ids?.map(String), lanes] = names;
  const groups = [...new Set(labels)];
  const tasks = items.map(({ job }, index) => {
    const label = labels?.[index] ?? String((job ?? index) + 1);
    return {
      label,
      lane: lanes?.[index] ?? label,
      group: labels ? groups.indexOf(label) : (job ?? index),
      start: starts[index] ?? NaN,
      end: ends[index] ?? NaN,
    };
  });
  // Pairs of numbers are too common to be taken for tasks because of a variable's name.
  const likely =
    SCHEDULE_WORDS.test(first.name) || (SCHEDULE_WORDS.test(name) && labels !== undefined);
  return { kind: "gantt", name, likely, size: tasks.length, tasks, reading };
}

/** Which columns are the times. `at` is the place of the first of them. */
function timingOf(numbers: number[][]) {
  for (const [at, starts] of numbers.entries()) {
    const [second, third] = numbers.slice(at + 1);
    if (!second || !third) break;
    const addsUp = (durations: number[], ends: number[]) =>
      sums(starts, durations).every((end, index) => end === ends[index]);
    if (addsUp(second, third)) return { at, starts, ends: third, reading: "start, duration, end" };
    if (addsUp(third, second)) return { at, starts, ends: second, reading: "start, end, duration" };
  }
  const at = numbers.length - 2;
  const [starts, last] = numbers.slice(-2);
  if (!starts || !last) return null;
  // They are ends if each is after its start, and more tasks then begin just as another ends.
  const ends = sums(starts, last);
  const handovers = (times: number[]) => times.filter((time) => starts.includes(time)).length;
  const areEnds =
    last.every((time, index) => time > (starts[index] ?? NaN)) && handovers(last) > handovers(ends);
  return areEnds
    ? { at, starts, ends: last, reading: "start, end" }
    : { at, starts, ends, reading: "start, duration" };
}

/** `Starts` beside `Durations`, `Ends` or a list of `Machine-Duration`, all of one shape. */
function fromLists({ name, value }: Binding, bindings: Binding[]): Gantt | null {
  if (!/start|begin|^_?Ss?$/i.test(name)) return null;
  const items = itemsOf(value);
  if (items.length === 0 || !items.every((item) => isNumber(item.value))) return null;
  const starts = items.map((item) => Number(item.value.text));
  const partners = bindings.flatMap((other) => {
    const theirs = itemsOf(other.value);
    const fits =
      theirs.length === items.length && theirs.every(({ job }, at) => job === items[at]?.job);
    return other.name !== name && fits ? [{ name: other.name, ...columnsOf(theirs) }] : [];
  });
  const timed = partners.filter(({ numbers }) => numbers.length > 0);
  const durations = timed.find((it) => /dur|len|^_?Ds?$/i.test(it.name));
  const finishes = timed.find((it) => /end|finish|^_?Es?$/i.test(it.name));
  const steps = timed.find((it) => it.numbers.length + it.names.length === 2);
  const source = durations ?? finishes ?? steps;
  const times = source?.numbers.at(-1);
  if (!source || !times) return null;

  const ends = source === finishes ? times : sums(starts, times);
  const names = (steps ?? partners.find((it) => it.names.length > 0))?.names[0];
  const lanes = names ?? steps?.numbers[0]?.map((machine) => `machine ${machine}`);
  const tasks = items.map(({ job }, index) => {
    const label = String((job ?? index) + 1);
    return {
      label,
      lane: lanes?.[index] ?? `${job === null ? "task" : "job"} ${label}`,
      group: job ?? index,
      start: starts[index] ?? NaN,
      end: ends[index] ?? NaN,
    };
  });
  const reading = `with ${source === finishes ? "ends" : "durations"} from ${source.name}`;
  return { kind: "gantt", name, likely: true, size: tasks.length, tasks, reading };
}

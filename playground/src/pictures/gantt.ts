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
    .filter(({ tasks }) => tasks.every(isTimed));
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

interface Columns {
  numbers: number[][];
  /** Which field each column of numbers is, counting from 1. */
  places: number[];
  names: string[][];
}

/** Terms of one shape, as a table. */
function columnsOf(items: Item[]): Columns {
  const rows = items.map(({ value }) => fieldsOf(value));
  const [first = []] = rows;
  const columns = rows.every((row) => row.length === first.length)
    ? first.map((_, index) => rows.flatMap((row) => row[index] ?? []))
    : [];
  const texts = (column: Value[]) => column.map(({ text }) => text);
  const isName = ({ kind }: Value) => kind !== "variable";
  return {
    numbers: columns.filter((it) => it.every(isNumber)).map((it) => texts(it).map(Number)),
    places: columns.flatMap((it, index) => (it.every(isNumber) ? index + 1 : [])),
    names: columns.filter((it) => !it.every(isNumber) && it.every(isName)).map(texts),
  };
}

function sums(starts: number[], durations: number[]): number[] {
  return starts.map((start, index) => start + (durations[index] ?? NaN));
}

/** A row such as `[dig, 0, 3]` is a term in all but its brackets. */
function asTerm(value: Value): Value {
  const isRecord = value.kind === "list" && value.items[0]?.kind === "atom";
  return isRecord ? { ...value, kind: "compound", name: "" } : value;
}

/** `task(Start, Duration, End, Usage, Name)`, `task(Name, Start, Duration)`, `Name-Start-End`… */
function fromTerms({ name, value }: Binding): Gantt | null {
  if (value?.kind !== "list") return null;
  const items = itemsOf({ ...value, items: value.items.map(asTerm) });
  const first = items[0]?.value;
  if (first?.kind !== "compound" || items.length > MOST_TASKS) return null;
  const columns = columnsOf(items);
  const { numbers, places, names } = columns;
  const isCumulative = first.name === "task" && first.items.length === 5;
  const timing = addedUp(numbers) ?? guessed(columns, isCumulative || names.length > 0);
  if (!timing) return null;

  const { starts, ends, at, meaning } = timing;
  const ids = at > 0 ? numbers[0] : isCumulative ? numbers[places.indexOf(5)] : undefined;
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
  const reading = `fields ${places.slice(at, at + 2).join(" and ")} read as start and ${meaning}`;
  return { kind: "gantt", name, likely, size: tasks.length, tasks, reading };
}

interface Timing {
  /** Which column of numbers has the starts. */
  at: number;
  /** What the column after it has. */
  meaning: "duration" | "end";
  starts: number[];
  ends: number[];
}

/** Three columns leave no doubt, if two of them add up to the third. */
function addedUp(numbers: number[][]): Timing | null {
  for (const [at, starts] of numbers.entries()) {
    const [second, third] = numbers.slice(at + 1);
    if (!second || !third) break;
    const addsUp = (durations: number[], ends: number[]) =>
      sums(starts, durations).every((end, index) => end === ends[index]);
    if (addsUp(second, third)) return { at, meaning: "duration", starts, ends: third };
    if (addsUp(third, second)) return { at, meaning: "end", starts, ends: second };
  }
  return null;
}

/** Two numbers side by side: the first such, unless a number has to be the task's name. */
function guessed({ numbers, places }: Columns, isNamed: boolean): Timing | null {
  const hasNeighbour = (place: number) => places.includes(place + 1);
  const at = isNamed ? places.findIndex(hasNeighbour) : places.findLastIndex(hasNeighbour);
  const [starts, second] = [numbers[at], numbers[at + 1]];
  if (!starts || !second) return null;
  // They are ends if each is after its start, and more tasks then begin just as another ends.
  const ends = sums(starts, second);
  const handovers = (times: number[]) => times.filter((time) => starts.includes(time)).length;
  const areEnds =
    second.every((time, index) => time > (starts[index] ?? NaN)) &&
    handovers(second) > handovers(ends);
  return areEnds
    ? { at, meaning: "end", starts, ends: second }
    : { at, meaning: "duration", starts, ends };
}

/** `Starts` beside `Durations`, `Ends` or a list of `Machine-Duration`, all of one shape. */
function fromLists({ name, value }: Binding, bindings: Binding[]): Gantt | null {
  if (!/start|begin|^_?Ss?$/i.test(name)) return null;
  const items = itemsOf(value);
  if (items.length > MOST_TASKS || !items.every((item) => isNumber(item.value))) return null;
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

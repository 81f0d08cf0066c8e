import type { Task } from "./gantt";

export interface Lane {
  name: string;
  /** Tasks that overlap are in different rows. */
  rows: Task[][];
}

export function lanesOf(tasks: Task[]): Lane[] {
  const lanes = new Map(tasks.map(({ lane }): [string, Task[][]] => [lane, []]));
  for (const task of tasks.toSorted((one, other) => one.start - other.start)) {
    const rows = lanes.get(task.lane) ?? [];
    const free = rows.find((row) => (row.at(-1)?.end ?? -Infinity) <= task.start);
    if (free) free.push(task);
    else rows.push([task]);
  }
  const all = Array.from(lanes, ([name, rows]) => ({ name, rows }));
  const areNumbered = all.every(({ name }) => /\d$/.test(name));
  const byName = new Intl.Collator("en", { numeric: true });
  return areNumbered ? all.sort((one, other) => byName.compare(one.name, other.name)) : all;
}

/** The span of the chart, and at most seven round times in it. */
export function axisOf(tasks: Task[]): { from: number; to: number; ticks: number[] } {
  const from = Math.min(...tasks.map(({ start }) => start));
  const to = Math.max(from + 1, ...tasks.map(({ end }) => end));
  const power = 10 ** Math.floor(Math.log10(Math.max((to - from) / 6, 1)));
  const step = power * ([1, 2, 5].find((times) => (to - from) / (times * power) <= 6) ?? 10);
  const first = Math.ceil(from / step);
  const ticks = Array.from({ length: 7 }, (_, index) => (first + index) * step);
  return { from, to, ticks: ticks.filter((tick) => tick <= to) };
}

import { counted } from "../words";
import type { Gantt, Task } from "./gantt";
import { axisOf, lanesOf } from "./gantt-layout";
import { hueOf } from "./hue";

const ROW = 28;
const AXIS = 22;
/** For each bar of the fullest row. With less room than that, the chart scrolls. */
const LEAST_WIDTH = 44;

export function GanttView({ gantt: { name, tasks } }: { gantt: Gantt }) {
  const lanes = lanesOf(tasks);
  const rows = lanes.flatMap((lane) => lane.rows);
  const { from, to, ticks } = axisOf(tasks);
  // Lengths are in percent, so that the chart fits any width with its text at one size.
  const length = (time: number) => `${(100 * time) / (to - from)}%`;
  const height = rows.length * ROW;
  const fullest = Math.max(...rows.map((row) => row.length));
  const label = `${name} as a Gantt chart of ${counted(tasks.length, "task")}, from ${from} to ${to}`;
  return (
    <div
      class="gantt"
      role="img"
      aria-label={label}
      style={{ minWidth: `${fullest * LEAST_WIDTH}px` }}
    >
      <div class="lanes">
        {lanes.map((lane) => (
          <div style={{ height: `${lane.rows.length * ROW}px` }}>{lane.name}</div>
        ))}
      </div>
      <svg height={height + AXIS}>
        {ticks.map((tick) => (
          <g class="tick">
            <line x1={length(tick - from)} x2={length(tick - from)} y2={height + 4} />
            <text x={length(tick - from)} y={height + AXIS - 5}>
              {tick}
            </text>
          </g>
        ))}
        {rows.flatMap((row, index) =>
          row.map((task) => (
            <Bar
              task={task}
              x={length(task.start - from)}
              y={index * ROW}
              width={length(Math.max(task.end - task.start, (to - from) / 200))}
            />
          )),
        )}
      </svg>
    </div>
  );
}

function Bar({ task, x, y, width }: { task: Task; x: string; y: number; width: string }) {
  const { label, lane, group, start, end } = task;
  const hue = hueOf(group);
  // An inner `svg` clips the label to its bar.
  return (
    <svg class="bar" x={x} y={y + 3} width={width} height={ROW - 6} style={{ "--hue": hue }}>
      <title>{`${label === lane ? label : `${lane}, ${label}`}: from ${start} to ${end}`}</title>
      <rect width="100%" height="100%" rx="4" />
      <text x="4" y="15">
        {label}
      </text>
    </svg>
  );
}

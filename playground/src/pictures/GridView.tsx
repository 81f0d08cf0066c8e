import type { Grid } from "./grid";
import { hueOf } from "./hue";

export function GridView({ grid: { name, rows, headings, look, box, tinted } }: { grid: Grid }) {
  const width = Math.max(...rows.map((row) => row.length));
  const startsBox = (index: number, size = Infinity) => index > 0 && index % size === 0;
  const draw = (cell: string | null, row: number, column: number) => {
    const tint = cell === null ? -1 : tinted.indexOf(cell);
    const classes = [
      startsBox(row, box?.[0]) && "box-top",
      startsBox(column, box?.[1]) && "box-left",
      cell === null && "unbound",
      cell === "0" && "zero",
      cell === "1" && "one",
      tint >= 0 && "tinted",
    ];
    return (
      <td
        class={classes.filter(Boolean).join(" ")}
        style={tint < 0 ? {} : { "--hue": hueOf(tint) }}
      >
        {cell ?? "_"}
      </td>
    );
  };
  return (
    <table
      class={`grid ${look}`}
      aria-label={`${name} as a ${box ? "sudoku " : ""}grid, ${rows.length} by ${width}`}
      style={{ "--side": Math.max(width, rows.length) }}
    >
      <tbody>
        {rows.map((cells, row) => (
          <tr>
            {headings && <th scope="row">{headings[row]}</th>}
            {cells.map((cell, column) => draw(cell, row, column))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

import type { Answer } from "../engine/protocol";
import { isShown } from "./choose";

export function TableView({ rows }: { rows: { number: number; answer: Answer }[] }) {
  const bindings = rows.flatMap(({ answer }) => answer.bindings.filter(isShown));
  const names = [...new Set(bindings.map(({ name }) => name))];
  const hasResidual = rows.some(({ answer }) => answer.residual.length > 0);
  return (
    <table class="answers" aria-label="Table of answers">
      <thead>
        <tr>
          <th scope="col">#</th>
          {names.map((name) => (
            <th scope="col">{name}</th>
          ))}
          {hasResidual && <th scope="col">where</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ number, answer }) => (
          <tr key={number}>
            <th scope="row">{number}</th>
            {names.map((name) => (
              <td>{answer.bindings.find((binding) => binding.name === name)?.text ?? "_"}</td>
            ))}
            {hasResidual && <td>{answer.residual.join(", ")}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

#!/usr/bin/env python3
"""Times minipl beside CP-SAT on one worker. Exits 1 if their answers disagree."""

import argparse
import json
import math
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from ortools.sat.python import cp_model

from encoding import Encoding, Term, term_from_json

HERE = Path(__file__).resolve().parent
# Added to every time in the mean, so that two instant answers do not make a large ratio.
SHIFT_SECONDS = 0.1


@dataclass(frozen=True)
class Result:
    seconds: float
    solved: bool
    cost: float  # Infinite without a solution.

    def cells(self) -> str:
        seconds = f"{self.seconds:.2f}" if self.solved else "-"
        no_cost = "none" if self.solved else "-"
        return f"{seconds} | {self.cost if math.isfinite(self.cost) else no_cost}"

    def refutes(self, other: "Result") -> bool:
        return other.solved and self.cost < other.cost

    def charge(self, limit: float) -> float:
        return SHIFT_SECONDS + (self.seconds if self.solved else 2 * limit)


def ask(command: list[str], model: Path, query: str) -> tuple[dict[str, Term], bool]:
    """The bindings of minipl's first answer, if any, and whether it ended within its time limit."""
    arguments = [str(HERE / "data.pl"), str(model), "--json", "--limit", "1", "-q", query]
    done = subprocess.run(command + arguments, capture_output=True, text=True, check=False)
    in_time = "time limit" not in done.stderr
    if in_time and done.returncode not in (0, 1):
        sys.exit(f"{model.stem}: minipl ended with status {done.returncode}\n{done.stderr}")
    return json.loads(done.stdout, object_hook=term_from_json)["bindings"] if done.stdout else {}, in_time


def run_minipl(settings: argparse.Namespace, model: Path, seed: int) -> tuple[Result, list[int]]:
    """The result, and the values of the model's variables followed by the cost."""
    query = f"""seed({seed}), model(_Vars, _Cost), append(_Vars, [_Cost], Values),
                (integer(_Cost) -> _Order = [] ; _Order = [min(_Cost)]),
                labeling([{settings.options}|_Order], Values)"""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    answer, in_time = ask([settings.minipl, "query", "--time-limit", str(settings.seconds)], model, query)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    values = answer.get("Values", [])
    return Result(seconds, in_time, values[-1] if values else math.inf), values


def run_cp_sat(constraints: list[Term], cost: Term, limit: float) -> Result:
    encoding = Encoding(constraints)
    if not isinstance(cost, int):
        encoding.minimize(encoding.linear(cost))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = limit
    start = time.process_time()
    status = solver.solve(encoding)
    seconds = time.process_time() - start
    if status == cp_model.MODEL_INVALID:
        sys.exit(f"CP-SAT refuses the model: {solver.solution_info()}")
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    solved = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return Result(seconds, solved, solver.value(encoding.linear(cost)) if found else math.inf)


def compare(settings: argparse.Namespace, model: Path, seed: int) -> tuple[Result, Result, bool]:
    """minipl's result, CP-SAT's, and whether they agree."""
    query = f"seed({seed}), constraints_of(model(Vars, Cost), Constraints)"
    recorded, _ = ask([settings.minipl, "query", str(HERE / "recorder.pl")], model, query)
    constraints, cost = recorded["Constraints"], recorded["Cost"]
    own, values = run_minipl(settings, model, seed)
    peer = run_cp_sat(constraints, cost, settings.seconds)
    agreed = not own.refutes(peer) and not peer.refutes(own)
    if values:
        fixed = [("#=", *pair) for pair in zip([*recorded["Vars"], cost], values, strict=True)]
        agreed &= run_cp_sat(constraints + fixed, cost, settings.seconds).cost == own.cost
    return own, peer, agreed


def parse_settings() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minipl", help="the binary to time")
    parser.add_argument("models", nargs="*", type=Path, default=sorted(HERE.glob("models/*.pl")))
    parser.add_argument("--options", default="free", help="for labeling/2 (default: %(default)s)")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2], help="(default: 1 2)")
    parser.add_argument("--seconds", type=int, default=20, help="for each run (default: %(default)s)")
    return parser.parse_args()


def main() -> None:
    settings = parse_settings()
    print("| model | seed | minipl seconds | cost | CP-SAT seconds | cost |\n|---|--:|--:|--:|--:|--:|")
    runs = []
    for model in settings.models:
        for seed in settings.seeds:
            own, peer, agreed = compare(settings, model, seed)
            print(f"| {model.stem} | {seed} | {own.cells()} | {peer.cells()} |", flush=True)
            if not agreed:
                sys.exit(f"{model.stem}: the answers disagree on seed {seed}")
            runs.append((own, peer))
    own_count, peer_count = (sum(result.solved for result in side) for side in zip(*runs, strict=True))
    ratio = geometric_mean(peer.charge(settings.seconds) / own.charge(settings.seconds) for own, peer in runs)
    print(f"\nOf {len(runs)} runs, minipl solves {own_count} and CP-SAT {peer_count}.")
    print(f"By the geometric mean, minipl is {ratio:.2f} times as fast.")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs MiniZinc models with minipl and with Gecode, and fails if they disagree.

A model in `satisfy/` must have the same solutions, each once. Any other must have the same optimum, and
where only one solver proves it, the other must find nothing better. Times include MiniZinc's own.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
MINIPL = ["--solver", "minipl"]
# Debian's library for Gecode is older than its MiniZinc, and fails on `globals.mzn`.
GECODE = ["--solver", "gecode", "-G", "std"]


@dataclass
class Run:
    solutions: list[str]
    is_complete: bool
    seconds: float

    @property
    def objective(self) -> int | None:
        last = self.solutions[-1] if self.solutions else ""
        found = re.search(r"^_objective = (-?\d+);", last, re.MULTILINE)
        return int(found[1]) if found else None

    def __str__(self) -> str:
        result = f"{len(self.solutions)} solutions" if self.objective is None else f"best {self.objective}"
        return f"{result:>15} {'proved' if self.is_complete else 'open':>6} {self.seconds:5.2f} s"


def run(model: Path, flags: list[str], seconds: float) -> Run:
    command = ["minizinc", *flags, "--time-limit", str(round(1000 * seconds)), str(model)]
    command += ["--output-mode", "dzn", "--output-objective"]
    if model.parent.name == "satisfy":
        command += ["--all-solutions", "--non-unique"]
    start = time.monotonic()
    output = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
    *solutions, status = output.split("----------\n")
    return Run(solutions, "==========" in status or "UNSATISFIABLE" in status, time.monotonic() - start)


def refutes(model: Path, witness: Run, claim: Run) -> bool:
    """Whether `witness` has a solution that `claim` says there is not."""
    if not claim.is_complete:
        return False
    if witness.objective is None or claim.objective is None:
        return not set(witness.solutions) <= set(claim.solutions)
    if re.search(r"\bmaximize\b", model.read_text()):
        return witness.objective > claim.objective
    return witness.objective < claim.objective


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minipl", type=Path, help="the program")
    parser.add_argument("models", type=Path, nargs="*", default=sorted(HERE.glob("*/*.mzn")))
    parser.add_argument("--seconds", type=float, default=8, help="the time limit of each run")
    parser.add_argument("--annotated", action="store_true", help="have minipl follow search annotations")
    parser.add_argument("--must-prove", action="store_true", help="also fail if minipl does not finish")
    arguments = parser.parse_intermixed_args()
    faults = ours_proved = theirs_proved = 0
    with tempfile.TemporaryDirectory() as folder:
        register = [arguments.minipl.resolve(), "flatzinc", "--register", folder]
        subprocess.run(register, check=True, stdout=subprocess.DEVNULL)
        os.environ["MZN_SOLVER_PATH"] = folder
        print(f"{'':14}{'minipl':>30}{'Gecode':>32}")
        for model in arguments.models:
            ours = run(model, MINIPL if arguments.annotated else [*MINIPL, "-f"], arguments.seconds)
            theirs = run(model, GECODE, arguments.seconds)
            is_wrong = (
                refutes(model, ours, theirs)
                or refutes(model, theirs, ours)
                or len(set(ours.solutions)) < len(ours.solutions)
                or (arguments.must_prove and not ours.is_complete)
            )
            print(f"{model.stem:14}{ours}  {theirs}{'  WRONG' if is_wrong else ''}", flush=True)
            faults += is_wrong
            ours_proved += ours.is_complete
            theirs_proved += theirs.is_complete
    print(f"Of {len(arguments.models)}, minipl finished {ours_proved} and Gecode {theirs_proved}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Shows how time and memory grow when a job gets ten times as large.

Usage: benches/scaling.py target/release/minipl

It needs valgrind, to count instructions.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(__file__).resolve().with_suffix(".pl")
RUNS = 5
# The goal in scaling.pl, and the smaller of its two sizes.
JOBS = {
    "consult_facts": 100_000,
    "assert_and_look_up": 100_000,
    "findall_and_sort": 300_000,
    "atom_and_codes": 1_000_000,
    "constraint_chain": 100_000,
    "tabled_closure": 100_000,
}


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def run(binary: Path, goal: str, folder: Path) -> Cost:
    """The processor time and the peak resident memory of one run."""
    child = subprocess.Popen([binary, "run", PROGRAM, "-g", goal], cwd=folder)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{goal} ended with status {child.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def count_instructions(binary: Path, goal: str, folder: Path) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]
    command = [*counter, str(binary), "run", str(PROGRAM), "-g", goal]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return int(re.findall(r"^summary: (\d+)", (folder / "counts").read_text(), re.MULTILINE)[0])


def measure(binary: Path, job: str, size: int) -> tuple[Cost, int]:
    """The cost of the quickest run, and the number of instructions."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if job == "consult_facts":
            with open(folder / "facts.pl", "w") as facts:
                facts.writelines(f"fact({n}, name{n}, f({n % 97})).\n" for n in range(size))
        goal = f"{job}({size})"
        quickest = min(run(binary, goal, folder) for _ in range(RUNS))
        return quickest, count_instructions(binary, goal, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", type=Path, help="an optimised minipl")
    binary: Path = parser.parse_args().binary.resolve()
    print("| job | size | seconds | at 10 times | ratio | MiB | at 10 times | ratio | work ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for job, size in JOBS.items():
        small, small_work = measure(binary, job, size)
        large, large_work = measure(binary, job, 10 * size)
        print(
            f"| `{job}` | {size:,} "
            f"| {small.seconds:.2f} | {large.seconds:.2f} | {large.seconds / small.seconds:.1f} "
            f"| {small.mebibytes:.0f} | {large.mebibytes:.0f} "
            f"| {large.mebibytes / small.mebibytes:.1f} | {large_work / small_work:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

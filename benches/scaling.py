#!/usr/bin/env python3
"""Shows how time and memory grow when a job gets ten times as large.

Usage: benches/scaling.py target/release/minipl [JOB...]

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


class Job(NamedTuple):
    """By default, the goal of the job's name in scaling.pl."""

    # The smaller of its two sizes.
    size: int
    # The name of a file that it reads, which is also its standard input, and what is in it: a first
    # line, a line for each number `n` up to the size, and a last line.
    file: str = "empty"
    lines: tuple[str, str, str] = ("", "", "")
    arguments: list[str] | None = None


JOBS = {
    "consult_facts": Job(100_000, "facts.pl", ("", "fact({n}, name{n}, f({small})).\n", "")),
    "assert_and_look_up": Job(100_000),
    "findall_and_sort": Job(300_000),
    "atom_and_codes": Job(1_000_000),
    "constraint_chain": Job(100_000),
    "tabled_closure": Job(100_000),
    "partly_bound_keys": Job(30_000),
    "lexicon": Job(10_000, "lexicon.pl", ("", "noun({n}) --> [word{n}].\n", "")),
    "ninth_argument": Job(30_000),
    "many_indexes": Job(3_000),
    "sum_and_label": Job(20_000),
    "first_fail": Job(20_000),
    "open_streams": Job(10_000),
    "unit_tests": Job(
        2_000,
        "tests.pl",
        (":- begin_tests(many).\n", "test(t{n}) :- {n} > 0.\n", ":- end_tests(many).\n"),
        ["test", "tests.pl"],
    ),
    "undefined_calls": Job(2_000, "calls.pl", ("", "p{n} :- q{n}.\n", ""), ["check", "calls.pl"]),
    "warnings": Job(2_000, "lone.pl", ("", "p({n}, Lone).\n", ""), ["check", "lone.pl"]),
    "piped_query": Job(20_000, "query.txt", ("_ = [\n", "{n},\n", "0].\n"), []),
}


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def run(command: list[str], job: Job, folder: Path) -> Cost:
    """The processor time and the peak resident memory of one run."""
    with open(folder / job.file) as text, open(folder / "output", "w") as output:
        child = subprocess.Popen(command, cwd=folder, stdin=text, stdout=output, stderr=output)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        last_words = (folder / "output").read_text()[-1000:]
        sys.exit(f"{last_words}{' '.join(command)} ended with status {child.returncode}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def count_instructions(command: list[str], job: Job, folder: Path) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]
    run(counter + command, job, folder)
    return int(re.findall(r"^summary: (\d+)", (folder / "counts").read_text(), re.MULTILINE)[0])


def measure(binary: Path, name: str, size: int) -> tuple[Cost, int]:
    """The cost of the quickest run, and the number of instructions."""
    job = JOBS[name]
    goal = ["run", str(PROGRAM), "-g", f"{name}({size})"]
    command = [str(binary), *(goal if job.arguments is None else job.arguments)]
    first, each, last = job.lines
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        with open(folder / job.file, "w") as file:
            file.write(first)
            file.writelines(each.format(n=n, small=n % 97) for n in range(1, size + 1))
            file.write(last)
        quickest = min(run(command, job, folder) for _ in range(RUNS))
        return quickest, count_instructions(command, job, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", type=Path, help="an optimised minipl")
    parser.add_argument("jobs", nargs="*", metavar="job", help="the jobs to run; by default, all")
    options = parser.parse_args()
    binary: Path = options.binary.resolve()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"no job {min(unknown)}; the jobs are {', '.join(JOBS)}")
    print("| job | size | seconds | at 10 times | ratio | MiB | at 10 times | ratio | work ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for job in options.jobs or JOBS:
        size = JOBS[job].size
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

#!/usr/bin/env python3
"""Times minipl beside SWI-Prolog (-O) and natively compiled GNU Prolog on the same programs.

usage: benches/compare.py [plain|fd|start|NAME]...

Builds minipl, unless MINIPL names a binary. Needs `swipl`, `gplc` and GNU `time`: on Debian, the
packages swi-prolog-nox, gprolog and time. Exits 1 if the systems print different results.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
GROUPS = ("plain", "fd", "start")
PEERS = ("swipl", "gplc")
GNU_STACKS = {"GLOBALSZ": "1000000", "LOCALSZ": "500000", "TRAILSZ": "200000", "CSTRSZ": "200000"}


@dataclass(frozen=True)
class Result:
    seconds: float
    output: str


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL,
                          env=os.environ | GNU_STACKS, check=False)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> Result:
    """The least processor time of three runs, or of one if that takes over two seconds."""
    results: list[Result] = []
    while len(results) < 3 and (not results or results[0].seconds < 2):
        before = processor_seconds()
        done = run(command)
        results.append(Result(processor_seconds() - before, f"{done.returncode}: {done.stdout.strip()}"))
    return min(results, key=lambda result: result.seconds)


def peak_megabytes(command: list[str]) -> float:
    """Through `time`, since a child of Python starts with Python's own peak."""
    return int(run(["time", "-f", "%M", *command]).stderr.split()[-1]) / 1024


def commands(minipl: str, program: Path, scratch: Path) -> dict[str, list[str]]:
    has_constraints = program.parent.name != "plain"
    source, gnu_source, native = scratch / "main.pl", scratch / "gnu.pl", scratch / "gnu"
    source.write_text(":- use_module(library(clpfd)).\n" * has_constraints + f":- include('{program}').\n")
    prelude = (HERE / "gnu_clpfd.pl").read_text() * has_constraints
    gnu_source.write_text(f"{prelude}:- include('{program}').\n:- initialization((bench, halt)).\n")
    subprocess.run(["gplc", "--no-top-level", "--fast-math", "-o", native, gnu_source], check=True)
    return {
        "minipl": [minipl, "run", str(source), "-g", "bench"],
        "swipl": ["swipl", "-O", "-q", "-g", "bench", "-t", "halt", str(source)],
        "gplc": [str(native)],
    }


def compare(minipl: str, group: str, programs: list[Path]) -> bool:
    """Prints the group's table, and tells whether the systems agreed."""
    print(f"\n| {group} | seconds | peak MB | x swipl | x gplc |\n|---|--:|--:|--:|--:|")
    ratios: dict[str, list[float]] = {peer: [] for peer in PEERS}
    for program in programs:
        with tempfile.TemporaryDirectory() as scratch:
            systems = commands(minipl, program, Path(scratch))
            results = {name: measure(command) for name, command in systems.items()}
            peak = peak_megabytes(systems["minipl"])
        if len({result.output for result in results.values()}) > 1:
            print(f"{program.stem}: the results differ: {results}")
            return False
        own = results["minipl"].seconds
        for peer in PEERS:
            ratios[peer].append(results[peer].seconds / own)
        cells = " | ".join(f"{ratios[peer][-1]:.2f}" for peer in PEERS)
        print(f"| {program.stem} | {own:.3f} | {peak:.1f} | {cells} |", flush=True)
    print(f"| geometric mean | | | {' | '.join(f'{geometric_mean(ratios[peer]):.2f}' for peer in PEERS)} |")
    return True


def built_minipl() -> str:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=HERE.parent, check=True)
    return str(HERE.parent / "target/release/minipl")


def main(wanted: list[str]) -> int:
    if missing := [tool for tool in (*PEERS, "time") if not shutil.which(tool)]:
        sys.exit(f"{__doc__}\nNot found: {', '.join(missing)}")
    minipl, agreed = os.environ.get("MINIPL") or built_minipl(), True
    for group in GROUPS:
        programs = sorted((HERE / group).glob("*.pl"))
        if chosen := [path for path in programs if not wanted or {group, path.stem} & set(wanted)]:
            agreed &= compare(minipl, group, chosen)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

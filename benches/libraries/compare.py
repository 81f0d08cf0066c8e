#!/usr/bin/env python3
"""Times the programs in this folder on minipl and on `swipl -O`, each at two sizes.

Usage: benches/libraries/compare.py target/release/minipl [NAME...]

A program defines `bench(Size)`, and its first line is `% sizes: SMALL LARGE`.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 3


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> tuple[float, str]:
    """The least processor time of the command, and what it prints."""
    times: list[float] = []
    while len(times) < RUNS and min(times, default=0) < 2:
        before = children_seconds()
        printed = subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)
        times.append(children_seconds() - before)
    return min(times), printed


def net_seconds(minipl: str, program: Path, size: int) -> tuple[float, float]:
    """What each system takes for `bench(size)`, without the time that it takes to load the program."""
    commands = [
        [minipl, "run", str(program), "-g"],
        ["swipl", "-O", "-q", "-t", "halt", "-s", str(program), "-g"],
    ]
    (own, printed), (peer, expected) = (measure([*command, f"bench({size})"]) for command in commands)
    if printed != expected:
        sys.exit(f"{program.name} at {size}: minipl prints {printed!r}, and swipl {expected!r}")
    own_start, peer_start = (measure([*command, "true"])[0] for command in commands)
    return own - own_start, peer - peer_start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", help="an optimised minipl")
    parser.add_argument("names", nargs="*", metavar="name", help="the programs to run; by default, all")
    options = parser.parse_args()
    print("| program | sizes | seconds | x swipl | growth | swipl's growth |")
    print("|---|--:|--:|--:|--:|--:|")
    for program in [HERE / f"{name}.pl" for name in options.names] or sorted(HERE.glob("*.pl")):
        small, large = map(int, program.read_text().partition("\n")[0].removeprefix("% sizes:").split())
        own_small, peer_small = net_seconds(options.binary, program, small)
        own, peer = net_seconds(options.binary, program, large)
        print(
            f"| {program.stem} | {small:,}, {large:,} | {own_small:.2f}, {own:.2f} "
            f"| {peer_small / own_small:.1f}, {peer / own:.1f} "
            f"| {own / own_small:.1f} | {peer / peer_small:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times the programs in this folder on minipl and on `swipl -O`, each at two sizes.

Usage: benches/libraries/compare.py target/release/minipl [NAME...]

A program defines `bench(Size)`, and its first line is `% sizes: SMALL LARGE`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = 5


def measure(command: list[str], size: int) -> tuple[float, str]:
    """The processor time of `bench(size)` by the system's own clock, and what it prints."""
    goal = (
        f"statistics(process_cputime, Start), bench({size}), statistics(process_cputime, End), "
        "Seconds is End - Start, nl, writeln(Seconds)"
    )
    printed = subprocess.check_output([*command, goal], stdin=subprocess.DEVNULL, text=True)
    result, _, seconds = printed.rstrip().rpartition("\n")
    return float(seconds), result


def least_seconds(minipl: str, program: Path, size: int) -> tuple[float, float]:
    """The least time of each system. They take turns, so that a busy spell slows both."""
    commands = [
        [minipl, "run", str(program), "-g"],
        ["swipl", "-O", "-q", "-t", "halt", "-s", str(program), "-g"],
    ]
    times: list[tuple[float, float]] = []
    for _ in range(RUNS):
        (own, printed), (peer, expected) = (measure(command, size) for command in commands)
        if printed != expected:
            sys.exit(f"{program.name} at {size}: minipl prints {printed!r}, and swipl {expected!r}")
        times.append((own, peer))
    return min(own for own, _ in times), min(peer for _, peer in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", help="an optimised minipl")
    parser.add_argument("names", nargs="*", metavar="name", help="the programs to run; by default, all")
    options = parser.parse_args()
    print("| program | sizes | seconds | x swipl | growth | swipl's growth |")
    print("|---|--:|--:|--:|--:|--:|")
    for program in [HERE / f"{name}.pl" for name in options.names] or sorted(HERE.glob("*.pl")):
        small, large = map(int, program.read_text().partition("\n")[0].removeprefix("% sizes:").split())
        own_small, peer_small = least_seconds(options.binary, program, small)
        own, peer = least_seconds(options.binary, program, large)
        print(
            f"| {program.stem} | {small:,}, {large:,} | {own_small:.3f}, {own:.3f} "
            f"| {peer_small / own_small:.1f}, {peer / own:.1f} "
            f"| {own / own_small:.1f} | {peer / peer_small:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compares minipl with SWI-Prolog on seeded random constraint models.

Each model is labeled with `leftmost` and with `ff`, and both systems must give the same solutions in
the same order. `serialized` and `cumulative` prune more in minipl, so for those under `ff` only the
set counts. Where the sets differ, SWI-Prolog judges by testing every assignment, with nothing left to
propagate. Exits 1 if that finds minipl wrong, or if an order differs under `leftmost`.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

DRIVER = """
:- use_module(library(clpfd)).
:- style_check(-singleton).
main :- forall(clause(model(Number, Options, Vars), Goal), show(Number, Options, Vars, Goal)).
show(Number, Options, Vars, Goal) :-
    forall(member(Selection, [leftmost, ff]),
           ( catch(findall(Vars, (Goal, labeling([Selection|Options], Vars)), All), error(All, _), true),
             writeq(Number), write(' '), write(Selection), write(' '), writeq(All), nl )).
:- dynamic(model/3).
"""
RELATIONS = ["#=", "#=", "#\\=", "#<", "#=<", "#>", "#>="]
SCHEDULING = {"serialized", "cumulative"}


class Writer:
    """Writes random constraints over a few variables."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.names = list("ABCDE"[: random.randint(3, 5)])

    def some(self, least: int = 2, most: int = 5) -> list[str]:
        return self.random.sample(self.names, self.random.randint(least, min(most, len(self.names))))

    def var(self) -> str:
        return self.random.choice(self.names)

    def number(self, low: int = -2, high: int = 6) -> str:
        value = self.random.randint(low, high)
        return f"({value})" if value < 0 else str(value)

    def relation(self) -> str:
        return self.random.choice(RELATIONS)

    def domain(self) -> str:
        low = self.random.choice([-3, -1, 0, 0, 0, 1, 1, 1])
        high = low + self.random.randint(2, 5)
        extra = f" \\/ {high + self.random.randint(2, 3)}" if self.random.random() < 0.25 else ""
        return f"{low} .. {high}{extra}"

    def binary(self) -> str:
        x, y = self.some(2, 2)
        return f"{x} {self.relation()} {self.random.choice([y, f'{y} + {self.number(-2, 2)}', self.number()])}"

    def linear(self) -> str:
        terms = [self.random.choice([x, x, f"{self.number(-3, 4)}*{x}"]) for x in self.some(2, 4)]
        return f"{' + '.join(terms[1:])} {self.relation()} {self.random.choice([terms[0], self.number(0, 9)])}"

    def sum(self) -> str:
        return f"sum({listed(self.some())}, {self.relation()}, {self.number(0, 12)})"

    def operation(self, templates: list[str]) -> str:
        x, y, z = self.some(3, 3)
        term = self.random.choice(templates).format(x=x, y=y, k=self.number(2, 4))
        return f"{term} {self.relation()} {self.random.choice([z, self.number(0, 4)])}"

    def product(self) -> str:
        return self.operation(["{x}*{y}", "{x}*{y}", "{x}*{x}", "{x}^{k}"])

    def division(self) -> str:
        operator = self.random.choice(["//", "div", "mod", "rem"])
        return self.operation([f"{{x}} {operator} {{k}}"] * 3 + [f"{{x}} {operator} {{y}}"])

    def distance(self) -> str:
        return self.operation(["abs({x})", "abs({x} - {y})", "abs({x} - {y})"])

    def extremum(self) -> str:
        return self.operation(["min({x}, {y})", "max({x}, {y})"])

    def reified(self) -> str:
        def condition() -> str:
            membership = f"{self.var()} in {self.domain()}"
            return self.random.choice([self.binary(), self.binary(), self.linear(), membership])

        connective = self.random.choice(["#<==>", "#==>", "#\\/", "#\\/", "#\\"])
        return f"({condition()}) {connective} ({condition()})"

    def all_different(self) -> str:
        return f"all_different({listed(self.some())})"

    def all_distinct(self) -> str:
        return f"all_distinct({listed(self.some())})"

    def element(self) -> str:
        index, value, *others = self.some(3)
        items = [self.random.choice([self.number(), *others]) for _ in range(self.random.randint(2, 4))]
        return f"element({index}, {listed(items)}, {value})"

    def tuples_in(self) -> str:
        names = self.some(2, 3)
        rows = [listed([self.number(0, 4) for _ in names]) for _ in range(self.random.randint(3, 20))]
        return f"tuples_in([{listed(names)}], {listed(rows)})"

    def global_cardinality(self) -> str:
        counts = [f"{key}-{self.random.choice(['_', '_', '1', '2'])}" for key in range(self.random.randint(2, 4))]
        return f"global_cardinality({listed(self.some(3))}, {listed(counts)})"

    def circuit(self) -> str:
        return f"circuit({listed(self.some(3))})"

    def lex_chain(self) -> str:
        names = self.some(3)
        return f"lex_chain([{listed(names[:2])}, {listed((names + names)[2:4])}])"

    def serialized(self) -> str:
        starts = self.some()
        return f"serialized({listed(starts)}, {listed([self.number(1, 2) for _ in starts])})"

    def cumulative(self) -> str:
        tasks = [f"task({start}, {self.number(1, 3)}, _, {self.number(1, 2)}, _)" for start in self.some()]
        return f"cumulative({listed(tasks)}, [limit({self.number(2, 3)})])"


KINDS: list[Callable[[Writer], str]] = [
    *[Writer.binary, Writer.linear, Writer.reified] * 3,
    *[Writer.all_different, Writer.sum] * 2,
    *[Writer.product, Writer.division, Writer.distance, Writer.extremum, Writer.all_distinct, Writer.element],
    *[Writer.tuples_in, Writer.global_cardinality, Writer.circuit, Writer.lex_chain],
    *[Writer.serialized, Writer.cumulative],
]


@dataclass
class Model:
    clause: str
    labeled_first: str
    kinds: set[str]


def listed(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


def generate(seed: int) -> Model:
    random = Random(seed)
    writer = Writer(random)
    kinds = random.choices(KINDS, k=random.randint(1, 4))
    domains = ", ".join(f"{name} in {writer.domain()}" for name in writer.names)
    constraints = ", ".join(kind(writer) for kind in kinds)
    options = random.choice([[], [], [], ["down"], ["enum"], ["bisect"], [f"min({' - '.join(writer.some(2, 2))})"]])
    head = f"model({seed}, {listed(options)}, {listed(writer.names)})"
    return Model(
        clause=f"{head} :- {domains}, {constraints}.",
        labeled_first=f"{head} :- {domains}, label({listed(writer.names)}), {constraints}.",
        kinds={kind.__name__ for kind in kinds},
    )


def answers(command: list[str], clauses: list[str]) -> dict[tuple[int, str], str]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "models.pl")
        program.write_text(DRIVER + "".join(f"{clause}\n" for clause in clauses))
        output = subprocess.run([*command, str(program), "-g", "main"], stdout=subprocess.PIPE, text=True, check=True).stdout
    lines = (line.split(" ", 2) for line in output.splitlines())
    return {(int(number), selection): solutions for number, selection, solutions in lines}


def as_set(solutions: str) -> list[str]:
    return sorted(solutions[2:-2].split("],["))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minipl")
    parser.add_argument("--models", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first model")
    parser.add_argument("--swipl", default="swipl")
    arguments = parser.parse_args()
    models = {seed: generate(seed) for seed in range(arguments.seed, arguments.seed + arguments.models)}
    swipl, clauses = [arguments.swipl, "-q", "-t", "halt", "-s"], [model.clause for model in models.values()]
    theirs, ours = answers(swipl, clauses), answers([arguments.minipl, "run"], clauses)
    faults: Counter[str] = Counter()
    for (seed, selection), expected in theirs.items():
        found, model = ours.get((seed, selection), ""), models[seed]
        if as_set(found) != as_set(expected):
            truth = answers(swipl, [model.labeled_first])[seed, selection]
            fault = f"{'swipl' if as_set(found) == as_set(truth) else 'minipl'} wrong under {selection}"
        elif found != expected and not (selection == "ff" and model.kinds & SCHEDULING):
            fault = f"order under {selection}"
        else:
            continue
        faults[fault] += 1
        print(f"{fault}: {model.clause}")
    solvable = sum(theirs[seed, "leftmost"] != "[]" for seed in models)
    print(f"{len(models)} models, {solvable} with solutions; differences: {dict(faults)}")
    return int(any(fault.startswith("minipl") or fault == "order under leftmost" for fault in faults))


if __name__ == "__main__":
    sys.exit(main())

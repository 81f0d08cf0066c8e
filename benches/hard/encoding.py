"""States the constraints that recorder.pl collects as a CP-SAT model."""

from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LiteralT

# An integer, an atom as a string, a list, a Variable or a tuple of a functor and its arguments.
Term = Any

# For a variable that the model gives no domain. Presolve narrows it.
UNDECLARED = Domain(-(10**7), 10**7)
# What each comparison allows of its left side less its right.
DIFFERENCES = {
    "#=": Domain(0, 0),
    "#\\=": Domain(0, 0).complement(),
    "#<": Domain.lower_or_equal(-1),
    "#=<": Domain.lower_or_equal(0),
    "#>": Domain.greater_or_equal(1),
    "#>=": Domain.greater_or_equal(0),
}


class Variable(NamedTuple):
    name: str


def term_from_json(fields: dict[str, Any]) -> Term:
    """An object hook for the answers of `minipl query --json`."""
    match fields:
        case {"functor": functor, "args": arguments}:
            return (functor, *arguments)
        case {"var": name}:
            return Variable(name)
        case {"atom": name}:
            return name
    return fields


class Encoding(CpModel):
    def __init__(self, constraints: list[Term]) -> None:
        super().__init__()
        self.integers: dict[Variable, IntVar] = {}
        self.literals: dict[Term, LiteralT] = {}
        for constraint in constraints:
            self.require(constraint)

    def within(self, term: Term, domain: Domain) -> Any:
        if isinstance(term, Variable) and term not in self.integers:
            self.integers[term] = self.new_int_var_from_domain(domain, term.name)
        elif domain is not UNDECLARED:
            self.add_linear_expression_in_domain(self.linear(term), domain)
        return self.integers.get(term, term)

    def linear(self, term: Term) -> Any:
        match term:
            case int():
                return term
            case Variable():
                return self.within(term, UNDECLARED)
            case "+", left, right:
                return self.linear(left) + self.linear(right)
            case "-", left, right:
                return self.linear(left) - self.linear(right)
            case ("*", int(factor), other) | ("*", other, int(factor)):
                return factor * self.linear(other)
            case "abs", inner:
                return self.linear(("max", inner, ("-", 0, inner)))
            case "max", left, right:
                greater = self.new_int_var_from_domain(UNDECLARED, "")
                self.add_max_equality(greater, self.linears([left, right]))
                return greater
        raise ValueError(f"no encoding for the expression {term}")

    def linears(self, terms: list[Term]) -> list[Any]:
        return [self.linear(term) for term in terms]

    def clause(self, formula: Term) -> list[Any]:
        """Literals of which one holds exactly when the formula does."""
        match formula:
            case "#\\/", left, right:
                return self.clause(left) + self.clause(right)
            case "#==>", condition, consequence:
                return [~self.literal(condition), *self.clause(consequence)]
        return [self.literal(formula)]

    def literal(self, formula: Term) -> Any:
        match formula:
            case Variable():
                declared = formula in self.integers
                return self.integers[formula] if declared else self.within(formula, Domain(0, 1))
            case "#\\", negated:
                return ~self.literal(negated)
        if formula not in self.literals:
            self.literals[formula] = self.reified(formula)
        return self.literals[formula]

    def reified(self, formula: Term) -> IntVar:
        flag = self.new_bool_var("")
        match formula:
            case relation, left, right if relation in DIFFERENCES:
                difference, allowed = self.linear(("-", left, right)), DIFFERENCES[relation]
                self.add_linear_expression_in_domain(difference, allowed).only_enforce_if(flag)
                self.add_linear_expression_in_domain(difference, allowed.complement()).only_enforce_if(~flag)
            case "#\\/" | "#==>", _, _:
                literals = self.clause(formula)
                self.add_bool_or([~flag, *literals])
                self.add_bool_and([~literal for literal in literals]).only_enforce_if(~flag)
            case _:
                raise ValueError(f"no encoding for the formula {formula}")
        return flag

    def equals(self, term: Term, value: int) -> Any:
        return self.literal(("#=", term, value))

    def require(self, constraint: Term) -> None:
        match constraint:
            case "in", term, ("..", low, high):
                self.within(term, Domain(low, high))
            case "ins", terms, domain:
                for term in terms:
                    self.require(("in", term, domain))
            case relation, left, right if relation in DIFFERENCES:
                self.add_linear_expression_in_domain(self.linear(("-", left, right)), DIFFERENCES[relation])
            case "#<==>", left, right:
                self.add(self.literal(left) == self.literal(right))
            case "#\\/" | "#==>", _, _:
                self.add_bool_or(self.clause(constraint))
            case "sum", terms, relation, total:
                self.require(("scalar_product", [1] * len(terms), terms, relation, total))
            case "scalar_product", factors, terms, relation, total:
                products = self.linears([("*", *pair) for pair in zip(factors, terms, strict=True)])
                self.add_linear_expression_in_domain(sum(products) - self.linear(total), DIFFERENCES[relation])
            case "all_different", terms:
                self.add_all_different(self.linears(terms))
            case "element", index, terms, chosen:
                position = self.within(index, Domain(1, len(terms))) - 1
                self.add_element(position, self.linears(terms), self.linear(chosen))
            case "tuples_in", scopes, rows:
                for scope in scopes:
                    self.add_allowed_assignments(self.linears(scope), rows)
            case "global_cardinality", terms, counts:
                for term in terms:
                    self.within(term, Domain.from_values([key for _, key, _ in counts]))
                for _, key, count in counts:
                    self.add(sum(self.equals(term, key) for term in terms) == self.linear(count))
            case "circuit", successors:
                arcs = []
                for node, successor in enumerate(successors, 1):
                    others = [other for other in range(1, len(successors) + 1) if other != node]
                    self.within(successor, Domain.from_values(others))
                    arcs += [(node, other, self.equals(successor, other)) for other in others]
                self.add_circuit(arcs)
            case "automaton", word, [("source", first), ("sink", last)], steps:
                self.add_automaton(self.linears(word), first, [last], [step[1:] for step in steps])
            case "serialized", starts, durations:
                tasks = zip(self.linears(starts), durations, strict=True)
                self.add_no_overlap(self.new_fixed_size_interval_var(*task, "") for task in tasks)
            case _:
                raise ValueError(f"no encoding for the constraint {constraint}")

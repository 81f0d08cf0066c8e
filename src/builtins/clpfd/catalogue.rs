//! Which of the system's predicates are the solver's, for the parts that explain a goal.

use super::{arithmetic, globals};
use crate::machine::Machine;
use crate::term::{Cell, Visited};

const DOMAINS: &[&str] = &["in", "ins", "in_set"];
/// Those in `prolog/library/clpfd.pl`.
const DERIVED: &[&str] = &["chain", "zcompare", "disjoint2", "automaton"];

pub fn is_constraint(name: &str) -> bool {
    let built_in =
        arithmetic::BUILTINS.iter().chain(globals::BUILTINS).map(|builtin| &builtin.name);
    built_in.chain(DOMAINS).chain(DERIVED).any(|&known| known == name)
}

pub fn is_labeling(name: &str) -> bool {
    matches!(name, "label" | "labeling" | "indomain")
}

/// Whether a constraint is written in Prolog, and so may have variables that are not integers.
pub fn is_derived(name: &str) -> bool {
    DERIVED.contains(&name)
}

pub fn is_domain(name: &str) -> bool {
    DOMAINS.contains(&name)
}

/// The variables in a constraint that stand where it needs integers.
pub fn parameters(machine: &Machine, goal: Cell) -> Vec<Cell> {
    let (heap, mut parts, mut unread) = (&machine.heap, Vec::new(), vec![goal]);
    let mut visited = Visited::default();
    while let Some(goal) = unread.pop() {
        match machine.parts(goal) {
            Some(("scalar_product", [factors, ..])) => parts.push(*factors),
            Some(("tuples_in" | "serialized" | "cumulative", [_, rest @ ..])) => parts.extend(rest),
            Some(("automaton", [_, nodes, arcs] | [_, _, _, nodes, arcs, ..])) => {
                parts.extend([nodes, arcs])
            }
            Some(("global_cardinality", [_, pairs, options @ ..])) => {
                let first = |&term: &Cell| heap.args(term).first().copied();
                parts.extend(heap.list_items(*pairs).0.iter().filter_map(first));
                let options = options.iter().flat_map(|&list| heap.list_items(list).0);
                parts.extend(options.filter_map(|option| heap.args(option).get(1).copied()));
            }
            Some((name, [_, domain])) if is_domain(name) => parts.push(*domain),
            Some((name, sides)) if name.starts_with('#') && !visited.again(heap.deref(goal)) => {
                unread.extend(sides)
            }
            _ => {}
        }
    }
    parts.into_iter().flat_map(|part| heap.variables(part)).collect()
}

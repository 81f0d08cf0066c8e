//! Which of the system's predicates are the solver's, for the parts that explain a goal.

use super::{arithmetic, globals};
use crate::term::Cell;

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

/// The arguments of a constraint whose integers cannot be variables.
pub fn parameters<'a>(name: &str, arguments: &'a [Cell]) -> &'a [Cell] {
    match name {
        "scalar_product" => &arguments[..1],
        "tuples_in" | "serialized" | "cumulative" | "global_cardinality" | "automaton" => {
            &arguments[1..]
        }
        _ if DOMAINS.contains(&name) => &arguments[1..],
        _ => &[],
    }
}

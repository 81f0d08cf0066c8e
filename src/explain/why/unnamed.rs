//! Constraints with no names: which of them to doubt, and how to write them.

use super::case::{Case, Subject};
use super::log::Entry;
use super::names::Names;
use super::page::Page;
use crate::builtins::clpfd::catalogue;
use crate::explain::sketch::{ITEMS, spaced};
use crate::explain::with_commas;
use crate::fd::blame::{RuleId, Rules};
use crate::machine::{Frame, Machine};
use crate::sort::LeanSort;
use crate::term::{Atom, Cell, Map, Set};

const LONGEST_GOAL: usize = 400;
/// Of more constraints from one place, only the first few and the last are written.
const MOST_LINES: usize = 24;

pub struct Unnamed<'a> {
    case: &'a Case,
    names: Names,
    /// The definitions of flags, and the givens that are only in those or have no name.
    pub kept: Rules,
    /// The other constraints, the domains, and the other givens.
    pub tiers: [Rules; 3],
    /// The variables that those define, each with what is written in its place.
    folded: Vec<[Cell; 2]>,
}

impl<'a> Unnamed<'a> {
    pub fn new(machine: &mut Machine, case: &'a Case) -> Unnamed<'a> {
        let names = Names::new(machine, &case.snapshot);
        let (mut kept, mut folded, mut tiers) = (Vec::new(), Vec::new(), <[Rules; 3]>::default());
        // A variable that the query names is no helper, nor is one that a definition has used.
        let mut taken: Set<Cell> = case.snapshot.query_variables.iter().map(|it| it.1).collect();
        taken.extend(case.snapshot.givens.iter().map(|given| given[0]));
        let on_tallies = case.model.on_tallies(&case.unnamed);
        let mut stated = Set::default();
        for &rule in &case.unnamed {
            let Subject::Stated { entry: Entry { goal, .. }, .. } = case.subjects[rule] else {
                continue;
            };
            let is_domain = machine.parts(goal).is_some_and(|it| catalogue::is_domain(it.0));
            if let Some(definition) = definition(machine, goal, &taken) {
                taken.extend(machine.heap.variables(goal));
                folded.push(definition);
                kept.push(rule);
            } else {
                stated.extend(machine.heap.variables(goal));
                tiers[usize::from(is_domain && on_tallies.binary_search(&rule).is_err())]
                    .push(rule);
            }
        }
        for &rule in &case.unnamed {
            let Subject::Given(given) = case.subjects[rule] else { continue };
            let is_datum = stated.contains(&given[0]) || names.row_and_column(given[0]).is_some();
            if is_datum && names.knows(given[0]) {
                tiers[2].push(rule);
            } else {
                folded.push(given);
                kept.push(rule);
            }
        }
        kept.lean_sort();
        Unnamed { case, names, kept, tiers, folded }
    }

    /// If it `is_brief`, the constraints from each place are only counted.
    pub fn list(
        &mut self,
        machine: &mut Machine,
        page: &mut Page,
        rules: &[RuleId],
        is_brief: bool,
    ) {
        for [variable, meaning] in self.folded.drain(..) {
            machine.assign(variable.index(), meaning);
        }
        let (mut by_goal, mut givens) = (Vec::<(Option<Frame>, Vec<Cell>)>::new(), Vec::new());
        for &rule in rules {
            match self.case.subjects[rule] {
                Subject::Stated { entry, frame } => {
                    match by_goal.iter_mut().find(|it| it.0 == frame) {
                        Some((_, constraints)) => constraints.push(entry.goal),
                        None => by_goal.push((frame, vec![entry.goal])),
                    }
                }
                Subject::Given(given) => givens.push(given),
                Subject::Named(_) => {}
            }
        }
        for (frame, constraints) in by_goal {
            let is_cut =
                frame.is_some() && constraints.len() > if is_brief { 3 } else { MOST_LINES };
            let first = if is_brief { 1 } else { 3 };
            for (at, &constraint) in constraints.iter().enumerate() {
                if !is_cut || at < first || at + 1 == constraints.len() {
                    let text = self.goal_text(machine, constraint);
                    page.goal(machine, frame, &text);
                } else if at == first {
                    let count = with_commas((constraints.len() - first - 1) as u64);
                    page.line("", format!("  … {count} more"));
                }
            }
        }
        for given in givens {
            let cell = self.names.row_and_column(given[0]);
            let cell = cell
                .map_or(String::new(), |(row, column)| format!(", in row {row}, column {column}"));
            let goal = machine.heap.compound(Atom::EQUAL, &given);
            page.line("given", self.goal_text(machine, goal) + &cell);
        }
    }

    fn goal_text(&mut self, machine: &mut Machine, goal: Cell) -> String {
        machine.program.db.show_constraint_operators();
        let (mut args, mut words) = (machine.heap.args(goal).to_vec(), Map::default());
        for arg in &mut args {
            let mut items = machine.heap.list_items(*arg).0;
            if let Some(list) = (items.len() > 1).then(|| self.names.of_list(&items)).flatten() {
                *arg = machine.heap.new_var();
                words.insert(*arg, list);
                continue;
            }
            if items.len() > ITEMS {
                items.splice(2..items.len() - 1, [machine.atom("...")]);
                *arg = machine.heap.list(items);
            }
            words
                .extend(machine.heap.variables(*arg).into_iter().map(|it| (it, self.names.of(it))));
        }
        let name = machine.heap.functor(goal).expect("a constraint is callable").name();
        let goal = machine.heap.callable(name, &args);
        spaced(machine, goal, &words, LONGEST_GOAL)
    }
}

/// The flag and its condition, if `goal` only gives a variable that is not `taken` a truth value.
fn definition(machine: &Machine, goal: Cell, taken: &Set<Cell>) -> Option<[Cell; 2]> {
    let ("#<==>", &[left, right]) = machine.parts(goal)? else { return None };
    let [left, right] = [left, right].map(|side| machine.heap.deref(side));
    [[left, right], [right, left]].into_iter().find(|&[flag, condition]| {
        flag.is_var()
            && condition.is_compound()
            && !taken.contains(&flag)
            && !machine.heap.contains(condition, |part| part == flag)
    })
}

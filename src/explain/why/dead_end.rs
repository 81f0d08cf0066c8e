//! A goal that failed, and what stopped it. It is put into words at once, before backtracking
//! takes its terms away.

use super::page::{Page, place_of_clause};
use crate::compile::PredId;
use crate::database::Origin;
use crate::diagnostics::name_of;
use crate::explain::call::{Call, Kind};
use crate::explain::site::frame_of;
use crate::explain::sketch::{Unnamed, sketch};
use crate::explain::{counted, with_commas};
use crate::machine::{Frame, Machine};
use crate::sort::LeanSort;
use crate::term::Cell;
use std::ops::ControlFlow;

const CALLERS_SHOWN: usize = 4;
const CLAUSES_SHOWN: usize = 8;
/// How many clauses are looked through for those that come nearest to matching.
const CLAUSES_TRIED: usize = 200;

pub struct DeadEnd {
    /// The goal, and then its nearest callers.
    goals: Vec<(Option<Frame>, String)>,
    cause: String,
    clauses: Vec<(Option<Origin>, String)>,
    other_clauses: usize,
    /// How often a goal failed just as far on.
    pub times: u64,
}

fn brief(machine: &mut Machine, term: Cell) -> String {
    sketch(machine, term, Unnamed::Blank)
}

impl DeadEnd {
    pub fn at(machine: &mut Machine, call: Call, is_conflict: bool) -> DeadEnd {
        let calls: Vec<_> = call.ancestry(&machine.heap).take(1 + CALLERS_SHOWN).collect();
        let described =
            |call: Call| (frame_of(machine, call), brief(machine, call.term(&machine.heap)));
        let goals = calls.into_iter().map(described).collect();
        let goal = call.term(&machine.heap);
        let (mut clauses, mut other_clauses) = (Vec::new(), 0);
        let cause = match call.kind(&machine.heap) {
            _ if is_conflict => "The constraints do not allow it.".into(),
            Kind::Own(pred) => {
                clauses = mismatches(machine, pred, goal);
                other_clauses = machine.program.db[pred].clauses.count() - clauses.len();
                let name = name_of(machine, machine.program.db[pred].functor);
                match clauses.len() {
                    0 => format!("There are no clauses for {name}."),
                    _ => format!("No clause of {name} matches:"),
                }
            }
            Kind::System | Kind::Opaque => system_cause(machine, goal),
        };
        DeadEnd { goals, cause, clauses, other_clauses, times: 1 }
    }

    pub fn text(&self, machine: &mut Machine) -> String {
        let mut page = Page::default();
        page.sentence("The goal fails. It got furthest at:");
        page.goal(machine, self.goals[0].0, &self.goals[0].1);
        page.sentence(&self.cause);
        for (origin, text) in &self.clauses {
            page.line(place_of_clause(machine, *origin), text);
        }
        if self.other_clauses > 0 {
            page.line("", format!("and {}", counted(self.other_clauses as u64, "other clause")));
        }
        repeats(&mut page, self.times);
        if self.goals.len() > 1 {
            page.sentence("It was called from:");
        }
        for (frame, text) in &self.goals[1..] {
            page.goal(machine, *frame, text);
        }
        page.text()
    }
}

pub fn repeats(page: &mut Page, times: u64) {
    if times > 1 {
        page.sentence(format!(
            "This is the first of {} attempts that got so far.",
            with_commas(times)
        ));
    }
}

/// The clauses that come nearest to matching `goal`, each with what keeps it from that.
fn mismatches(machine: &mut Machine, pred: PredId, goal: Cell) -> Vec<(Option<Origin>, String)> {
    let args = machine.heap.args(goal).to_vec();
    let clauses: Vec<_> =
        machine.program.db[pred].clauses.iter().take(CLAUSES_TRIED).cloned().collect();
    let mut heads = Vec::new();
    for clause in clauses {
        let term = machine.heap.restore(&clause.term);
        let head = machine.heap.head_and_body(term)[0];
        let pairs = args.iter().zip(machine.heap.args(head).to_vec());
        let misses = pairs.filter(|&(&arg, wanted)| !machine.can_unify(arg, wanted)).count();
        heads.push((misses, heads.len(), clause.origin, head));
    }
    heads.lean_sort_by_key(|&(misses, ..)| misses);
    heads.truncate(CLAUSES_SHOWN);
    heads.lean_sort_by_key(|&(_, position, ..)| position);
    let explained = |(.., origin, head): (usize, usize, _, Cell)| {
        (origin, format!("{}: {}", brief(machine, head), mismatch(machine, &args, head)))
    };
    heads.into_iter().map(explained).collect()
}

fn mismatch(machine: &mut Machine, args: &[Cell], head: Cell) -> String {
    let pairs: Vec<_> = args.iter().copied().zip(machine.heap.args(head).to_vec()).collect();
    machine.speculate(|machine, _| {
        for ((arg, wanted), number) in pairs.into_iter().zip(1..) {
            if !machine.can_unify(arg, wanted) {
                let [given, needed] = [arg, wanted].map(|term| brief(machine, term));
                return format!("in argument {number}, {given} does not match {needed}");
            }
            machine.unify(arg, wanted);
        }
        "a constraint on one of the variables forbids it".into()
    })
}

fn system_cause(machine: &mut Machine, goal: Cell) -> String {
    let (name, args) = machine
        .parts(goal)
        .map_or_else(Default::default, |(name, args)| (name.to_owned(), args.to_vec()));
    let mut value = |side: Cell| {
        let number =
            machine.arithmetic.evaluate(&machine.heap, &machine.program.atoms, side).ok()?;
        let number = machine.heap.number(&number);
        Some(brief(machine, number))
    };
    let cause = match (&*name, &args[..]) {
        ("<" | ">" | "=<" | ">=" | "=:=" | "=\\=", &[left, right]) => {
            let sides = value(left).zip(value(right));
            let is_plain =
                !machine.heap.deref(left).is_compound() && !machine.heap.deref(right).is_compound();
            sides.map(|(left, right)| match is_plain {
                true => "That is false.".into(),
                false => format!("That comes to {left} {name} {right}, which is false."),
            })
        }
        ("is", &[left, right]) => value(right)
            .map(|value| format!("The right side is {value}, not {}.", brief(machine, left))),
        ("=", &[left, right]) if machine.can_unify(left, right) => {
            Some("A constraint on one of the variables forbids it.".into())
        }
        ("=", &[left, right]) => first_difference(machine, left, right).map(|pair| {
            let [left, right] = pair.map(|term| brief(machine, term));
            format!("{left} and {right} do not unify.")
        }),
        ("\\=", [_, _]) => Some("The two sides unify.".into()),
        ("\\+" | "not", &[inner]) => Some(format!("{} has a solution.", brief(machine, inner))),
        ("fail" | "false", []) => Some("That always fails.".into()),
        _ => None,
    };
    cause.unwrap_or("That has no solution.".into())
}

fn first_difference(machine: &Machine, left: Cell, right: Cell) -> Option<[Cell; 2]> {
    let found = machine.heap.walk_pair((left, right), true, |left, right| {
        let is_alike = left.is_var() || right.is_var() || machine.heap.same_root(left, right);
        if is_alike { ControlFlow::Continue(()) } else { ControlFlow::Break([left, right]) }
    });
    found.break_value()
}

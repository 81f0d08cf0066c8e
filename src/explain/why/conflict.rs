//! Explaining a failure of constraints by a least set of them, and of givens, that cannot hold.
//! `prolog/library/conflict.pl` finds the set.

use super::dead_end::repeats;
use super::log::Snapshot;
use super::names::Names;
use super::page::Page;
use crate::builtins::clpfd::catalogue;
use crate::error::Result;
use crate::explain::site::frame_of;
use crate::explain::sketch::spaced;
use crate::machine::{Flow, Frame, Machine};
use crate::term::{Atom, Cell, Map, Record, Set, Term};

/// Each trial of a subset may take this many inferences, and some times what the goal took.
const LEAST_EFFORT: u64 = 1_000_000;
const EFFORT_FACTOR: u64 = 4;
const LONGEST_GOAL: usize = 400;

pub struct Conflict {
    /// A snapshot of the log.
    pub log: Record,
    /// How many of its entries were posted. The rest were read ahead.
    pub posted: usize,
}

/// `fallback` is written if the constraints that were logged turn out not to conflict.
pub fn explain(
    machine: &mut Machine,
    conflict: &Conflict,
    effort: u64,
    times: u64,
    fallback: &str,
) -> Flow {
    let term = machine.heap.restore(&conflict.log);
    let snapshot = Snapshot::of(machine, term);
    let givens = open_givens(machine, &snapshot);
    // They are numbered in the order of posting, and listed with the likeliest culprits first.
    let numbered = |machine: &mut Machine, goals: Vec<Cell>, first: i64| {
        let pair = |(goal, number)| machine.heap.compound(Atom::MINUS, &[Cell::int(number), goal]);
        let pairs: Vec<_> = goals.into_iter().zip(first..).map(pair).collect();
        machine.heap.list(pairs.into_iter().rev())
    };
    let first_given = -(givens.len() as i64);
    let mut posted: Vec<_> = snapshot.entries.iter().map(|entry| entry.goal).collect();
    let coming = posted.split_off(conflict.posted);
    let arguments = [
        numbered(machine, givens, first_given),
        numbered(machine, posted, 0),
        numbered(machine, coming, conflict.posted as i64),
        Cell::size((LEAST_EFFORT + EFFORT_FACTOR * effort) as usize),
        machine.heap.new_var(),
    ];
    let state = [term, arguments[4], Cell::size(times as usize), machine.heap.string(fallback)];
    let state = machine.heap.compound(Atom::CALL, &state);
    machine.then(describe, state);
    Flow::Call(machine.library_goal("$least_conflict", &arguments))
}

/// The givens that have a name and could be left out. The others get their values back.
fn open_givens(machine: &mut Machine, snapshot: &Snapshot) -> Vec<Cell> {
    let names = Names::new(machine, snapshot);
    let goals = || snapshot.entries.iter().map(|entry| entry.goal);
    let variables = |term: Cell| machine.heap.variables(term);
    let used: Set<_> = goals().flat_map(variables).collect();
    let parameters = goals().filter_map(|goal| machine.parts(goal));
    let parameters = parameters.flat_map(|(name, args)| catalogue::parameters(name, args)).copied();
    let fixed: Set<_> = parameters.flat_map(variables).collect();
    let mut givens = snapshot.givens.clone();
    givens.retain(|&given| {
        let [variable, value] = sides(machine, given);
        let is_open =
            used.contains(&variable) && !fixed.contains(&variable) && names.knows(variable);
        is_open || !machine.unify(variable, value)
    });
    givens
}

fn sides(machine: &Machine, given: Cell) -> [Cell; 2] {
    let sides = machine.heap.args_of(given, Atom::EQUAL).expect("made by snapshot");
    sides.map(|side| machine.heap.deref(side))
}

fn describe(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let [term, found, times, fallback] =
        machine.heap.args_of(state[0], Atom::CALL).expect("left by explain");
    let Some((certainty, &[members])) = machine.parts(found) else {
        let Term::String(fallback) = machine.heap.view(fallback) else {
            unreachable!("left by explain")
        };
        let fallback = fallback.to_owned();
        return super::write(machine, &fallback);
    };
    let is_least = certainty == "least";
    let numbered = |member: Cell| {
        let [number, goal] = machine.heap.args_of(member, Atom::MINUS).expect("made by explain");
        (usize::try_from(machine.heap.deref(number).int_value()).ok(), goal)
    };
    let members: Vec<_> = machine.heap.list_items(members).0.into_iter().map(numbered).collect();
    let snapshot = Snapshot::of(machine, term);
    let (mut names, mut page) = (Names::new(machine, &snapshot), Page::default());
    page.sentence(match members.len() {
        1 => "The goal fails because this cannot hold:",
        _ => "The goal fails because these cannot all hold:",
    });
    // The constraints that one goal has posted stand together.
    let mut by_goal = Vec::<(Option<Frame>, Vec<Cell>)>::new();
    for entry in members.iter().filter_map(|&(number, _)| snapshot.entries.get(number?)) {
        let frame = entry.call.and_then(|call| frame_of(machine, call));
        match by_goal.iter_mut().find(|(other, _)| *other == frame) {
            Some((_, constraints)) => constraints.push(entry.goal),
            None => by_goal.push((frame, vec![entry.goal])),
        }
    }
    for (frame, constraints) in by_goal {
        for constraint in constraints {
            let text = goal_text(machine, constraint, &mut names);
            page.goal(machine, frame, &text);
        }
    }
    for &(_, given) in members.iter().filter(|(number, _)| number.is_none()) {
        let cell = names.row_and_column(sides(machine, given)[0]);
        let cell =
            cell.map_or(String::new(), |(row, column)| format!(", in row {row}, column {column}"));
        page.line("given", goal_text(machine, given, &mut names) + &cell);
    }
    if !is_least {
        page.sentence("Some of them may play no part: finding out took too long.");
    }
    repeats(&mut page, times.int_value() as u64);
    super::write(machine, &page.text())
}

fn goal_text(machine: &mut Machine, goal: Cell, names: &mut Names) -> String {
    machine.program.operators.show_constraints();
    let (mut args, mut words) = (machine.heap.args(goal).to_vec(), Map::default());
    for arg in &mut args {
        let items = machine.heap.list_items(*arg).0;
        if let Some(list) = (items.len() > 1).then(|| names.of_list(&items)).flatten() {
            *arg = machine.heap.new_var();
            words.insert(*arg, list);
        } else {
            words.extend(machine.heap.variables(*arg).into_iter().map(|var| (var, names.of(var))));
        }
    }
    let name = machine.heap.functor(goal).expect("a constraint is compound").name();
    let goal = machine.heap.compound(name, &args);
    spaced(machine, goal, &words, LONGEST_GOAL)
}

//! A failed goal's constraints as a model for the solver, and what each of its rules stands for.
//!
//! It points into the heap, so it lasts only until the next goal.

use crate::sort::LeanSort;
use std::cmp::Ordering;

use super::log::{Entry, Snapshot};
use super::replay::Reading;
use super::role;
use crate::error::{Abort, Error};
use crate::explain::call::{Call, Field};
use crate::explain::site::frame_of;
use crate::fd::blame::{Inquest, Model, RuleId, Rules};
use crate::fd::{Constraint, Observer, Outcome, Stop};
use crate::machine::{Frame, Machine};
use crate::term::{Atom, Cell, Functor, Map, OrderedMap};

/// How many runs of a propagator each of the inquest's polls counts for.
const RUNS_A_POLL: u64 = 1024;

pub enum Subject {
    /// A variable, and the integer that the program has in its place.
    Given([Cell; 2]),
    /// A constraint with no name.
    Stated {
        entry: Entry,
        frame: Option<Frame>,
    },
    Named(Named),
}

pub struct Named {
    /// Its own name, and then those of the rules that it is in.
    pub path: Vec<Cell>,
    /// Whether a rule in another has the same name.
    is_ambiguous: bool,
    pub family: usize,
    /// The calls of `named/2` that gave it its constraints.
    pub calls: Vec<Call>,
    /// Whether its goal fails, for a reason that has nothing to do with constraints.
    pub is_false: bool,
}

impl Named {
    /// Its name, or `Outer/Name` where that would not do.
    pub fn term(&self, machine: &mut Machine) -> Cell {
        let parts = self.path[..if self.is_ambiguous { self.path.len() } else { 1 }].iter().rev();
        let joined = parts.copied().reduce(|outer, name| machine.term("/", &[outer, name]));
        joined.expect("it has a name")
    }

    /// The name of the rule that it is in, unless its own has that in it.
    pub fn outer(&self) -> Option<Cell> {
        self.path.get(1).copied().filter(|_| !self.is_ambiguous)
    }
}

pub struct Case {
    pub snapshot: Snapshot,
    pub model: Model,
    /// By rule.
    pub subjects: Vec<Subject>,
    pub named: Rules,
    pub unnamed: Rules,
    /// Whether the model has all that was logged.
    pub is_exact: bool,
}

/// What constraints that are written in one place have in common.
type Site = (Option<(u32, u32, Functor, u16)>, Option<Functor>);

fn site_of(machine: &Machine, frame: Option<Frame>, goal: Cell) -> Site {
    let place = |it: Frame| {
        (it.pred.0, it.origin.map_or(0, |it| it.offset), it.site.goal, it.site.occurrence)
    };
    (frame.map(place), machine.heap.functor(goal))
}

fn number_of<T: std::hash::Hash + Eq>(numbers: &mut Map<T, usize>, key: T) -> usize {
    let count = numbers.len();
    *numbers.entry(key).or_insert(count)
}

impl Case {
    pub fn new(machine: &mut Machine, log: Cell, readings: Vec<Reading>) -> Case {
        let snapshot = Snapshot::of(machine, log);
        let (mut model, mut subjects) = (Model::default(), Vec::new());
        for &[variable, value] in &snapshot.givens {
            if let Some((x, integer)) =
                machine.known_solver_var(variable).zip(machine.heap.as_solver_int(value))
            {
                let rule = model.add_rule(usize::MAX);
                model.add(rule, usize::MAX, Constraint::Fix(x, integer), &machine.solver.store);
                model.mark_as_given(rule);
                subjects.push(Subject::Given([variable, value]));
            }
        }
        let (rule_of_call, mut rules) = named_rules(machine, &snapshot);
        let (mut sites, mut ids) = (Map::default(), Map::<usize, RuleId>::default());
        let (families, is_exact) = (rules.len(), readings.iter().all(Option::is_some));
        for (&entry, constraints) in snapshot.entries.iter().zip(readings) {
            let frame = entry.call.and_then(|call| frame_of(machine, call));
            let site = number_of(&mut sites, site_of(machine, frame, entry.goal));
            let rule = match entry.call.and_then(|call| role::rule(&machine.heap, call)) {
                Some(call) => *ids.entry(rule_of_call[&call.0]).or_insert_with_key(|&at| {
                    let named = rules[at].take().expect("each is taken once");
                    let rule = model.add_rule(named.family);
                    subjects.push(Subject::Named(named));
                    rule
                }),
                None => {
                    subjects.push(Subject::Stated { entry, frame });
                    model.add_rule(families + site)
                }
            };
            if let Subject::Named(named) = &mut subjects[rule] {
                named.is_false |= machine.heap.deref(entry.goal) == Atom::FAIL.into();
            }
            for constraint in constraints.into_iter().flatten() {
                model.add(rule, site, constraint, &machine.solver.store);
            }
        }
        let (named, unnamed) =
            (0..subjects.len()).partition(|&it| matches!(subjects[it], Subject::Named(_)));
        Case { snapshot, model, subjects, named, unnamed, is_exact }
    }

    pub fn named(&self, rule: RuleId) -> Option<&Named> {
        if let Subject::Named(named) = &self.subjects[rule] { Some(named) } else { None }
    }

    /// Puts a question within the machine's limits.
    pub fn ask<T>(
        &self,
        machine: &mut Machine,
        patience: Option<u64>,
        question: impl FnOnce(&mut Inquest) -> Outcome<T>,
    ) -> Result<T, Stopped> {
        let (mut suspects, mut lacks_room) = (Vec::new(), false);
        let answer = machine.run_solver(|store, host| {
            let room = host.room();
            let mut go_on = || {
                store.tally.runs += RUNS_A_POLL;
                host.go_on(store)
            };
            let mut inquest = Inquest::new(&self.model, room, patience, &mut go_on);
            let answer = question(&mut inquest);
            (suspects, lacks_room) = (inquest.suspects, matches!(answer, Err(Stop::TooLarge)));
            answer
        });
        let error = match answer {
            Ok(answer) => return Ok(answer.expect("to an inquest, a conflict is an answer")),
            Err(_) if lacks_room => Error::out_of_memory(),
            Err(error) => error,
        };
        let ball = error.as_ball().and_then(|ball| machine.parts(ball));
        let is_late = matches!(error.as_abort(), Some(Abort::Interrupt | Abort::TimeLimit))
            || matches!(ball, Some(("time_limit_exceeded", [])));
        let can_go_on = lacks_room || is_late && !machine.limits.is_insistent();
        Err(Stopped { error, suspects, can_go_on })
    }
}

/// Why a question got no answer.
pub struct Stopped {
    pub error: Error,
    /// The smallest set that is known to conflict.
    pub suspects: Rules,
    /// Whether there is still time and room to say what is known.
    pub can_go_on: bool,
}

/// The distinct rules, and the place among them for each call of `named/2`.
fn named_rules(machine: &Machine, snapshot: &Snapshot) -> (Map<Cell, usize>, Vec<Option<Named>>) {
    let (heap, order) = (&machine.heap, machine.order());
    let mut paths = OrderedMap::<Cell, Vec<Cell>>::default();
    for rule in snapshot.entries.iter().filter_map(|entry| role::rule(heap, entry.call?)) {
        let name = |call: Call| heap.deref(call.get(heap, Field::Name));
        paths.entry(rule.0).or_insert_with(|| role::rules(heap, rule).map(name).collect());
    }
    let compare = |a: &[Cell], b: &[Cell]| {
        let mut orders = a.iter().zip(b).map(|(&a, &b)| order.compare(a, b));
        orders.find(|it| it.is_ne()).unwrap_or(a.len().cmp(&b.len()))
    };
    let mut calls: Vec<(Cell, Vec<Cell>)> = paths.into_iter().collect();
    calls.lean_sort_by(|a, b| compare(&a.1, &b.1));
    let (mut places, mut rules, mut families) = (Map::default(), Vec::new(), Map::default());
    for namesakes in calls.chunk_by(|a, b| compare(&a.1[..1], &b.1[..1]) == Ordering::Equal) {
        let distinct: Vec<_> = namesakes.chunk_by(|a, b| compare(&a.1, &b.1).is_eq()).collect();
        for same in &distinct {
            let (path, calls) = (same[0].1.clone(), same.iter().map(|it| Call(it.0)).collect());
            places.extend(same.iter().map(|it| (it.0, rules.len())));
            let functors: Vec<_> = path.iter().map(|&name| heap.functor(name)).collect();
            let (family, is_ambiguous) = (number_of(&mut families, functors), distinct.len() > 1);
            rules.push(Some(Named { path, is_ambiguous, family, calls, is_false: false }));
        }
    }
    (places, rules)
}

//! What an inquiry does at each failure: it keeps the one that got furthest, and reads on past it.

use super::dead_end::DeadEnd;
use super::role::{self, Role};
use super::{Furthest, Logged, ahead, inquiry, log};
use crate::error::Result;
use crate::explain::call::{Call, Field, Scope};
use crate::machine::{Flow, Machine, Note};
use crate::term::{Cell, Heap};

/// The system's predicates for which a failure within is an answer, and nothing to blame.
#[rustfmt::skip]
const FORGIVING: &[&str] = &[
    "\\+", "not", "findall", "findnsols", "aggregate_all", "ignore", "include", "exclude",
    "partition", "convlist",
];
/// A loop may fail a test in each round. Once this many cells of the log have been copied for those,
/// a test that fails is a plain goal.
const CELLS_FOR_TESTS: usize = 1 << 20;

/// How far a goal is into the query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Rank {
    /// The place of each of its outermost callers in its clause, as digits. So a later goal of a
    /// clause is further than anything within an earlier one.
    path: usize,
    /// The sum of all those places, which decides where the digits run out.
    distance: usize,
}

impl Rank {
    const DIGIT_BITS: usize = 6;
    const DIGITS: usize = 9;

    /// There is none for a goal whose failure is not to be blamed.
    fn of(heap: &Heap, call: Call) -> Option<Rank> {
        let distance = call.number(heap, Field::Distance);
        (distance > 0).then(|| Rank { path: call.number(heap, Field::Path), distance })
    }

    /// That of the next goal of `scope`, or of what happens before it is `called`.
    fn within(machine: &Machine, scope: Scope, called: bool) -> Option<Rank> {
        let heap = &machine.heap;
        let (outer, depth) = match scope.call {
            Some(call) if FORGIVING.contains(&role::system_name(machine, call)) => return None,
            Some(call) => (Rank::of(heap, call)?, call.depth(heap)),
            None => (Rank::default(), 0),
        };
        let place = 1 + scope.steps + usize::from(called);
        let shift = Rank::DIGITS.checked_sub(depth + 1).map(|digits| digits * Rank::DIGIT_BITS);
        let digit = shift.map_or(0, |shift| place.min((1 << Rank::DIGIT_BITS) - 1) << shift);
        Some(Rank { path: outer.path + digit, distance: outer.distance + place })
    }

    pub fn assign(machine: &mut Machine, call: Call) {
        if let Some(rank) = Rank::within(machine, call.caller(&machine.heap), true) {
            call.set(&mut machine.heap, Field::Path, Cell::size(rank.path));
            call.set(&mut machine.heap, Field::Distance, Cell::size(rank.distance));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// Prolog alone.
    Plain,
    /// A constraint that the program uses to choose its way.
    Test,
    /// One that is a part of the model.
    Model,
    /// A labeling, by when the model is whole.
    Search,
}

/// Tells whether to go on as if the call had succeeded, for the time being.
pub(in crate::explain) fn failed(machine: &mut Machine, call: Call) -> Result<bool> {
    if inquiry(machine).is_none() {
        return Ok(false);
    }
    let heap = &machine.heap;
    let (rank, is_first) = (Rank::of(heap, call), call.number(heap, Field::Successes) == 0);
    let cause = match Role::of(heap, call) {
        Role::Rule if is_first => return rule_failed(machine, call),
        Role::Constraint if is_first && !is_test(machine, call) => Cause::Model,
        Role::Constraint => Cause::Test,
        Role::Labeling => Cause::Search,
        _ => Cause::Plain,
    };
    if cause != Cause::Plain && !machine.heap.is_ground(call.term(&machine.heap)) {
        note_refusal(machine);
    }
    Ok(react(machine, call, rank, cause))
}

/// Like [`failed`], where the solver does not let `call` bind `variable`.
pub(super) fn refused(
    machine: &mut Machine,
    call: Call,
    variable: Cell,
    value: Cell,
) -> Result<bool> {
    let has_choice = machine.choice_level() > call.number(&machine.heap, Field::Level) + 1;
    let [variable, value] = [variable, value].map(|term| machine.heap.deref(term));
    let is_match = machine.held_value(variable).is_some() && !value.is_var();
    let is_look = ahead::level(machine).is_some() && Role::of(&machine.heap, call) != Role::Own;
    let is_test = has_choice && (is_match || is_look) || is_in_condition(machine, call);
    note_refusal(machine);
    let rank = Rank::within(machine, Scope::present(machine), false);
    Ok(react(machine, call, rank, if is_test { Cause::Test } else { Cause::Model }))
}

/// The goal has succeeded, but not with all that was held.
pub(super) fn failed_at_last(machine: &mut Machine, _: &[Cell]) -> Result<Flow> {
    let rank = Rank::within(machine, Scope::present(machine), true);
    let newest = log::entries(machine).find_map(|entry| entry.call);
    if let Some(call) = newest {
        blame(machine, call, rank, Cause::Search);
    }
    Ok(Flow::Fail)
}

/// Learns of a binding that could not be held.
pub(in crate::explain) fn variable_was_bound(
    machine: &mut Machine,
    variable: Cell,
    is_allowed: bool,
) {
    let scope = Scope::present(machine);
    let is_the_programs = |&call: &Call| !Role::of(&machine.heap, call).is_the_solvers();
    let Some(call) = scope.call.filter(is_the_programs) else { return };
    if inquiry(machine).is_some() {
        log::add_binding(machine, variable, call);
        if !is_allowed {
            note_refusal(machine);
            blame(machine, call, Rank::within(machine, scope, false), Cause::Model);
        }
    }
}

fn note_refusal(machine: &mut Machine) {
    let now = machine.inferences();
    inquiry(machine).into_iter().for_each(|inquiry| inquiry.last_refusal = Some(now));
}

/// Whether an else branch waits for `call` to fail: in its own clause, or anywhere since the reading
/// began. One around the whole model does not count.
fn is_in_condition(machine: &mut Machine, call: Call) -> bool {
    let Some(level) = machine.note(Note::Condition).as_int() else { return false };
    let caller = call.caller(&machine.heap).call.map(|it| it.number(&machine.heap, Field::Level));
    let since = [caller.or(Some(0)), ahead::level(machine)].into_iter().flatten().min();
    since.is_some_and(|since| level as usize > since)
}

/// Whether a constraint that has failed is a condition, or a guard such as `N #> 0`.
fn is_test(machine: &mut Machine, call: Call) -> bool {
    if is_in_condition(machine, call) {
        return true;
    }
    let (heap, name) = (&machine.heap, role::system_name(machine, call));
    let scope = call.caller(heap);
    let Some(caller) = scope.call.filter(|&caller| Role::of(heap, caller) == Role::Own) else {
        return false;
    };
    let has_choice = machine.choice_level() > caller.number(heap, Field::Level) + 1;
    (name.starts_with('#') || name == "in" || name == "dif")
        && match heap.variables(call.term(heap))[..] {
            [] => true,
            [only] => scope.steps == 0 && has_choice && machine.held_value(only).is_some(),
            _ => false,
        }
}

fn react(machine: &mut Machine, call: Call, rank: Option<Rank>, cause: Cause) -> bool {
    match ahead::level(machine) {
        Some(_) => cause == Cause::Model && role::is_plain(&machine.heap, call),
        None => {
            blame(machine, call, rank, cause)
                && cause == Cause::Model
                && ahead::begin(machine, call)
        }
    }
}

/// A rule that fails whatever the solver's variables are is logged as one that cannot hold.
fn rule_failed(machine: &mut Machine, rule: Call) -> Result<bool> {
    let began = rule.number(&machine.heap, Field::Began) as u64;
    let is_reading = ahead::level(machine).is_some();
    let (is_plain, rank) = (role::is_plain(&machine.heap, rule), Rank::of(&machine.heap, rule));
    let is_tried = !is_plain || is_in_condition(machine, rule);
    if inquiry(machine).is_some_and(|it| it.last_refusal >= Some(began)) || is_tried {
        return if is_reading && !is_tried { Err(ahead::stop(machine, false)) } else { Ok(false) };
    }
    blame(machine, rule, rank, Cause::Plain);
    let falsehood = machine.atom("fail");
    log::add(machine, falsehood, Some(rule));
    if is_reading {
        return Ok(true);
    }
    if inquiry(machine).and_then(|it| it.furthest.as_ref()).is_none_or(|it| it.time < began) {
        return Ok(false);
    }
    let model = Some(Logged { log: log::snapshot(machine), is_whole: false });
    if let Some(furthest) = inquiry(machine).and_then(|inquiry| inquiry.furthest.as_mut()) {
        furthest.model = model;
    }
    Ok(ahead::begin(machine, rule))
}

/// Keeps the failure of `call` if it is the furthest yet, and tells whether it is.
fn blame(machine: &mut Machine, call: Call, rank: Option<Rank>, mut cause: Cause) -> bool {
    let (heap, began) = (&machine.heap, |it: Call| it.number(&machine.heap, Field::Began));
    let is_own = Role::of(heap, call) == Role::Own;
    let head = (is_own && cause == Cause::Model).then(|| began(call));
    let is_guard = !is_own && matches!(cause, Cause::Plain | Cause::Test);
    let guarded = call.caller(heap).call.filter(|_| is_guard).map(began);
    let is_aside = cause == Cause::Plain && role::rule(heap, call).is_none();
    let is_real = ahead::level(machine).is_none();
    let (Some(rank), Some(so_far), true) = (rank, inquiry(machine), is_real) else { return false };
    // A program asks about the model, whatever the goal does once that has failed.
    if is_aside && so_far.wanted.is_some() {
        return false;
    }
    // After a conflict in the head of a loop's last round, the next clause fails on its guard.
    if guarded.is_some() && so_far.furthest.as_ref().is_some_and(|it| it.head == guarded) {
        return false;
    }
    if let Some(furthest) = so_far.furthest.as_mut().filter(|furthest| furthest.rank >= rank) {
        furthest.dead_end.times += u64::from(furthest.rank == rank);
        return false;
    }
    if cause == Cause::Test && so_far.cells_for_tests > CELLS_FOR_TESTS {
        cause = Cause::Plain;
    }
    let dead_end = DeadEnd::at(machine, call, cause != Cause::Plain);
    let log = (cause != Cause::Plain).then(|| log::snapshot(machine));
    let time = machine.inferences();
    if let Some(inquiry) = inquiry(machine) {
        let for_test = log.as_ref().filter(|_| cause == Cause::Test);
        inquiry.cells_for_tests += for_test.map_or(0, |log| log.cells().len());
        let model = log.map(|log| Logged { log, is_whole: cause == Cause::Search });
        inquiry.furthest = Some(Furthest { rank, time, head, dead_end, model });
    }
    true
}

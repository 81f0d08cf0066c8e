//! What kind of goal a call is, to an inquiry.

use crate::builtins::clpfd::catalogue;
use crate::explain::call::{Call, Field, Kind};
use crate::machine::Machine;
use crate::term::{Cell, Heap};

/// The system's predicates that only call the goals that they are given.
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "maplist", "foldl", "foreach", ">>", "/", "apply", "phrase", "once", "ignore", "catch",
    "call_with_time_limit", "time", "call_cleanup", "setup_call_cleanup",
];
/// Those that move the parts of terms about, with no regard to which are integers.
#[rustfmt::skip]
const MOVERS: &[&str] = &[
    "=", "=..", "arg", "functor", "append", "flatten", "is_list", "last", "length", "member",
    "memberchk", "nextto", "nth0", "nth1", "prefix", "reverse", "same_length", "select",
    "selectchk", "transpose", "pairs_keys", "pairs_values", "pairs_keys_values", "list_to_assoc",
    "get_assoc", "put_assoc", "assoc_to_list", "assoc_to_values", "b_setval", "b_getval",
];
/// Those that try goals, and look at nothing else.
const TESTERS: &[&str] = &["\\+", "not", "forall", "include", "exclude", "partition", "convlist"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Other,
    Own,
    Loop,
    /// `named/2`.
    Rule,
    Mover,
    Tester,
    Constraint,
    Labeling,
}

impl Role {
    pub fn of(heap: &Heap, call: Call) -> Role {
        use Role::*;
        [Other, Own, Loop, Rule, Mover, Tester, Constraint, Labeling]
            [call.number(heap, Field::Role)]
    }

    fn find(machine: &Machine, call: Call) -> Role {
        let heap = &machine.heap;
        let is_integral = |&side: &Cell| {
            heap.deref(side).is_var() || heap.as_solver_int(heap.deref(side)).is_some()
        };
        match (call.kind(heap), machine.parts(call.term(heap))) {
            (Kind::Own(_), _) => Role::Own,
            (Kind::Opaque, _) | (_, None) => Role::Other,
            (_, Some(("named", [_, _]))) => Role::Rule,
            (_, Some(("dif", sides @ [_, _]))) if sides.iter().all(is_integral) => Role::Constraint,
            (_, Some((name, _))) if catalogue::is_constraint(name) => Role::Constraint,
            (_, Some((name, _))) if catalogue::is_labeling(name) => Role::Labeling,
            (_, Some((name, _))) if LOOPS.contains(&name) => Role::Loop,
            (_, Some((name, _))) if MOVERS.contains(&name) => Role::Mover,
            (_, Some((name, _))) if TESTERS.contains(&name) => Role::Tester,
            _ => Role::Other,
        }
    }

    pub fn is_the_solvers(self) -> bool {
        matches!(self, Role::Constraint | Role::Labeling)
    }
}

/// Fills in what an inquiry needs to know of a new call.
pub fn assign(machine: &mut Machine, call: Call) -> Role {
    let (role, began) = (Role::find(machine, call), machine.inferences());
    let heap = &mut machine.heap;
    let caller = call.caller(heap).call;
    let is_plain = caller.is_none_or(|caller| {
        is_plain(heap, caller)
            && matches!(Role::of(heap, caller), Role::Own | Role::Loop | Role::Rule)
    });
    let rule = if role == Role::Rule { Some(call) } else { caller.and_then(|it| rule(heap, it)) };
    call.set(heap, Field::Role, Cell::size(role as usize));
    call.set(heap, Field::IsPlain, Cell::int(is_plain.into()));
    call.set(heap, Field::Began, Cell::size(began as usize));
    // A call that pointed to itself would be a cyclic term.
    call.set(
        heap,
        Field::Rule,
        rule.filter(|_| role != Role::Rule).map_or(Cell::int(0), |it| it.0),
    );
    role
}

/// Whether what it posts becomes a part of the model, as no caller tests, copies or undoes it.
pub fn is_plain(heap: &Heap, call: Call) -> bool {
    call.number(heap, Field::IsPlain) > 0
}

/// The innermost call of `named/2` that `call` is or is in.
pub fn rule(heap: &Heap, call: Call) -> Option<Call> {
    let outer = Some(call.get(heap, Field::Rule)).filter(|it| it.is_compound()).map(Call);
    if Role::of(heap, call) == Role::Rule { Some(call) } else { outer }
}

/// All such calls, innermost first.
pub fn rules(heap: &Heap, call: Call) -> impl Iterator<Item = Call> {
    std::iter::successors(rule(heap, call), |inner| rule(heap, inner.caller(heap).call?))
}

/// The name of a goal of the system's.
pub fn system_name(machine: &Machine, call: Call) -> &str {
    let parts = machine.parts(call.term(&machine.heap));
    parts.filter(|_| Role::of(&machine.heap, call) != Role::Own).map_or("", |(name, _)| name)
}

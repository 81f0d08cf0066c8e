//! Reading on past a conflict, to log the constraints that would have come next.
//!
//! What to give up depends on the whole model. And a model may fail in a roundabout way before it
//! gets to the piece that is plainly broken: a sudoku with two fives in a box fails on its rows and
//! columns. So a constraint that fails is first taken to have succeeded, and so is each later one, up
//! to the labeling or a goal whose effect would last. Then all that is undone, and the failure is real.

use super::role::{self, Role};
use super::{inquiry, log};
use crate::builtins::io;
use crate::embedded::Export;
use crate::error::{Error, Result};
use crate::explain::Observers;
use crate::explain::call::Call;
use crate::machine::{Flow, Machine, Note, Outcome};
use crate::term::Cell;

/// How many calls may be read in all: for givens alone, and once the model has a rule.
const CALLS: [usize; 2] = [20_000, 2_000_000];

/// The system's predicates that only write, and are passed over.
#[rustfmt::skip]
const WRITERS: &[&str] = &[
    "write", "writeln", "writeq", "print", "write_canonical", "write_term", "format", "nl", "tab",
    "put_char", "flush_output", "print_message", "portray_clause", "listing", "ansi_format",
    "debug", "writef", "print_term",
];
/// Those that change the program or end it, beside all that work on streams and files.
#[rustfmt::skip]
const LASTING: &[&str] = &[
    "assert", "asserta", "assertz", "retract", "retractall", "abolish", "erase", "recorda",
    "recordz", "halt", "abort", ".", "consult", "ensure_loaded", "load_files", "use_module", "make",
    "set_prolog_flag", "op", "trace", "why", "conflict", "relaxation",
];
const LASTING_LIBRARIES: &[&str] =
    &["csv", "edinburgh", "filesex", "plunit", "pure_input", "readln", "readutil", "thread"];
/// What is read when only givens are at stake, beside constraints and what moves terms about.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "==", "\\==", "var", "nonvar", "integer", "is", "<", ">", "=<", ">=", "=:=", "=\\=", "numlist",
];

#[derive(Default)]
pub struct Ahead {
    /// While it reads, the level of the choice point at which the real failure waits.
    level: Option<usize>,
    /// Whether it is on its way back there.
    is_over: bool,
    calls: usize,
}

pub fn level(machine: &mut Machine) -> Option<usize> {
    inquiry(machine)?.ahead.level
}

/// Starts to read on from a call that has failed, if that is safe and may help.
pub(super) fn begin(machine: &mut Machine, failed: Call) -> bool {
    let (has_givens, level) = (machine.note(Note::Givens) != Cell::NIL, machine.choice_level());
    let is_plain = role::is_plain(&machine.heap, failed);
    let observers = Observers::of(machine);
    let is_alone = !observers.tracer.is_alert() && observers.tree.is_none();
    let Some(inquiry) = inquiry(machine).filter(|it| {
        let has_calls = it.ahead.calls < CALLS[usize::from(it.has_rules)];
        is_plain && is_alone && has_calls && (has_givens || it.has_rules)
    }) else {
        return false;
    };
    (inquiry.ahead.level, inquiry.ahead.is_over) = (Some(level), false);
    machine.push_barrier(fail_after_all, Cell::NIL);
    true
}

/// Tells whether to pass over `call`, or ends the reading by an exception.
pub(super) fn passes_over(machine: &mut Machine, call: Call, role: Role) -> Result<bool> {
    let Some(inquiry) = inquiry(machine).filter(|it| it.ahead.level.is_some()) else {
        return Ok(false);
    };
    inquiry.ahead.calls += 1;
    let has_rules = inquiry.has_rules;
    let is_spent = inquiry.ahead.is_over || inquiry.ahead.calls > CALLS[usize::from(has_rules)];
    let (name, args) = machine.parts(call.term(&machine.heap)).unwrap_or_default();
    let is_allowed = match role {
        _ if is_spent => false,
        Role::Labeling if role::is_plain(&machine.heap, call) => return Err(stop(machine, true)),
        Role::Own | Role::Loop | Role::Rule | Role::Mover | Role::Constraint => true,
        _ if !has_rules => HARMLESS.contains(&name),
        _ if name == "format" && args.len() == 3 && machine.heap.deref(args[0]).is_compound() => {
            true
        }
        _ if WRITERS.contains(&name) => return Ok(true),
        _ => !is_lasting(name, args.len()),
    };
    if is_allowed { Ok(false) } else { Err(stop(machine, false)) }
}

fn is_lasting(name: &str, arity: usize) -> bool {
    let tables = [
        io::characters::BUILTINS,
        io::files::BUILTINS,
        io::process::BUILTINS,
        io::read::BUILTINS,
        io::streams::BUILTINS,
    ];
    LASTING.contains(&name)
        || tables.into_iter().flatten().any(|it| (it.name, it.arity) == (name, arity))
        || Export::find(name, arity)
            .is_some_and(|it| LASTING_LIBRARIES.contains(&it.library().name()))
}

/// Keeps the longer log, and gives the exception that leads back to the real failure. If the program
/// catches that, its next call raises it again.
pub(super) fn stop(machine: &mut Machine, is_whole: bool) -> Error {
    if inquiry(machine).is_some_and(|it| !std::mem::replace(&mut it.ahead.is_over, true)) {
        let log = log::snapshot(machine);
        let furthest = inquiry(machine).and_then(|inquiry| inquiry.furthest.as_mut());
        if let Some(model) = furthest.and_then(|furthest| furthest.model.as_mut()) {
            *model = super::Logged { log, is_whole };
        }
    }
    Error::ball(machine.atom("$read"))
}

/// An error in what is read is no error of the goal's, but a limit is.
fn fail_after_all(machine: &mut Machine, _: Cell, outcome: Outcome) -> Result<Flow> {
    machine.lift_barrier();
    inquiry(machine).into_iter().for_each(|inquiry| inquiry.ahead.level = None);
    let Outcome::Raised(raised) = outcome else { return Ok(Flow::Fail) };
    let ball = raised.ball().map(|ball| ball.restore(&mut machine.heap).term);
    let is_limit = ball.is_none_or(|ball| {
        matches!(
            machine.parts(ball),
            Some(("time_limit_exceeded" | "inference_limit_exceeded", []))
        )
    });
    Ok(if is_limit { Flow::Rethrow(raised) } else { Flow::Fail })
}

//! A computation that met a limit, and the predicates that it was going round in.

use super::uncomputed;
use crate::compile::PredId;
use crate::diagnostics::{Report, listed, name_of};
use crate::machine::{Frame, Machine};
use crate::report::Code;
use indexmap::IndexSet;

const BASE_CASE: &str = "check that a base case comes first, and that each call gets closer to it";

/// The predicates that fill the backtrace.
fn looping(machine: &Machine, trace: &[Frame]) -> IndexSet<PredId> {
    let db = &machine.program.db;
    let repeats = |frame: &&Frame| trace.iter().filter(|other| other == frame).count() > 4;
    // One whose last goal goes on with the loop leaves no frame, and is seen only as a callee.
    let callee = |frame: &Frame| db.find(db[frame.pred].module, frame.site.goal);
    let is_own = |&pred: &PredId| db[pred].procedure().is_some();
    let preds = trace.iter().filter(repeats).flat_map(|frame| [Some(frame.pred), callee(frame)]);
    preds.flatten().filter(is_own).collect()
}

/// The predicate that was calling itself, which leaves no frames if that is its last goal.
fn calling_itself(machine: &Machine, trace: &[Frame]) -> Option<PredId> {
    let frame =
        trace.first().filter(|frame| machine.program.db[frame.pred].functor == frame.site.goal)?;
    Some(frame.pred)
}

fn with_remedies(machine: &mut Machine, report: Report, pred: PredId, trace: &[Frame]) -> Report {
    let name = name_of(machine, machine.program.db[pred].functor);
    let is_recursive = |frame: &&Frame| frame.site.goal == machine.program.db[pred].functor;
    let passed = trace.iter().find(is_recursive).and_then(|&it| uncomputed::passed_on(machine, it));
    let uncomputed = passed.or_else(|| uncomputed::unified_in(machine, pred, None));
    report.helps(uncomputed).help(BASE_CASE).help(format!(
        "for left recursion, or a search that goes in circles, declare `:- table {name}.`"
    ))
}

pub fn out_of_time(machine: &mut Machine, trace: &[Frame]) -> Report {
    let report = Report::error(Code::TimeLimit, "the time limit was reached");
    let Some(pred) = calling_itself(machine, trace) else { return report };
    let note =
        format!("`{}` was calling itself", name_of(machine, machine.program.db[pred].functor));
    with_remedies(machine, report.note(note), pred, trace)
}

pub fn out_of_memory(machine: &mut Machine, trace: &[Frame]) -> Report {
    let limit = humansize::format_size(machine.limits.stack_limit(), humansize::BINARY);
    let mut looping = looping(machine, trace);
    looping.extend(calling_itself(machine, trace));
    let Some(&first) = looping.first() else {
        return Report::error(Code::OutOfMemory, format!("out of memory: the limit is {limit}"))
            .help("look for a recursion or a list that never ends")
            .help_with_option("or raise `--memory-limit`");
    };
    let names = looping.iter().map(|&pred| name_of(machine, machine.program.db[pred].functor));
    let names = listed(names.collect::<IndexSet<_>>(), "and");
    let title = format!("runaway recursion in {names} used up the memory limit of {limit}");
    with_remedies(machine, Report::error(Code::OutOfMemory, title), first, trace)
}

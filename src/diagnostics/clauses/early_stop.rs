//! A full stop where a comma was meant, which makes clauses of a rule's last goals.

use super::{has_unfit_head, is_directive};
use crate::diagnostics::locate;
use crate::diagnostics::{Place, Report};
use crate::machine::Machine;
use crate::syntax::{Span, Variable};

/// How far back the head of a rule is sought, in lines.
const LONGEST_RULE: usize = 60;

pub fn early_stop(report: Report, stop: Place) -> Report {
    report
        .at(stop)
        .labelled("what follows is read as a new clause")
        .fix("write a comma here", stop.span.replaced_by(","))
}

/// The full stop before the clause at `place`, if the layout makes that clause look like more of
/// the rule above; and the variables of that rule.
pub fn rule_cut_short(machine: &mut Machine, place: Place) -> Option<(Place, Vec<Variable>)> {
    let text = machine.program.db.source(place.source).text.clone();
    let before = &text[..place.span.start];
    let (column, mut offset) = (before.rsplit('\n').next()?.len(), before.len() + 1);
    let mut lines = before.rsplit('\n').take(if column > 0 { LONGEST_RULE } else { 0 });
    lines.find(|line| {
        offset -= line.len() + 1;
        let code = line.trim_start();
        code.starts_with(char::is_lowercase) && line.len() - code.len() < column
    })?;
    let rule = machine.reread(place.source, offset)?;
    if locate::head_of(machine, &rule).term == rule.term {
        return None;
    }
    let mut end = rule.span.end;
    for _ in 0..LONGEST_RULE {
        let next = machine.reread(place.source, end)?;
        if next.span.start >= place.span.start {
            let is_goal =
                locate::head_of(machine, &next).term == next.term && !is_directive(machine, &next);
            let stop = Place { span: Span::new(end - 1, end), ..place };
            return (is_goal && next.span.start == place.span.start)
                .then_some((stop, rule.variables));
        }
        end = next.span.end;
    }
    None
}

/// The full stop that parts the fact at `place` from a rule whose variables it uses.
pub fn stop_before_goal(machine: &mut Machine, place: Place) -> Option<Place> {
    let (stop, outer) = rule_cut_short(machine, place)?;
    let read = machine.reread(place.source, place.span.start)?;
    let is_shared = |lone: &Variable| outer.iter().any(|other| other.name == lone.name);
    (read.singletons(&machine.program.atoms).any(is_shared) || has_unfit_head(machine, &read))
        .then_some(stop)
}

/// Whether the clause at `place` is reported as a goal that was cut off from its rule.
pub fn is_stranded_goal(machine: &mut Machine, place: Place) -> bool {
    stop_before_goal(machine, place).is_some()
}

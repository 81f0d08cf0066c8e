//! Variables that a clause uses only once.

use super::early_stop::{early_stop, is_stranded_goal, stop_before_goal};
use super::has_unfit_head;
use crate::diagnostics::locate;
use crate::diagnostics::{Place, Report, listed, suggest};
use crate::machine::Machine;
use crate::report::Code;
use crate::syntax::{ReadTerm, Variable};

/// Whether the clause, or the one after it, has a fault that accounts for its singletons.
pub fn singletons_are_echo(machine: &mut Machine, place: Place, clause: &ReadTerm) -> bool {
    let next = machine.reread(place.source, clause.span.end);
    has_unfit_head(machine, clause)
        || !is_stranded_goal(machine, place)
            && next
                .is_some_and(|next| is_stranded_goal(machine, Place { span: next.span, ..place }))
}

pub fn singletons(machine: &mut Machine, place: Place, clause: &ReadTerm) -> Report {
    if let Some(stop) = stop_before_goal(machine, place) {
        return early_stop(
            Report::warning(Code::EarlyStop, "this full stop seems to end the rule too early"),
            stop,
        );
    }
    let name = |variable: &Variable| machine.program.atoms.text(variable.name);
    let lone: Vec<_> = clause.singletons(&machine.program.atoms).collect();
    let names = listed(lone.iter().copied().map(name), "and");
    let title = match lone.len() {
        1 => format!("the variable {names} is used only once"),
        2..=8 => format!("the variables {names} are used only once"),
        many => format!("{many} variables are used only once"),
    };
    let mut report =
        Report::warning(Code::Singleton, title).at(Place { span: lone[0].span, ..place });
    report.also = lone[1..].iter().take(7).map(|variable| variable.span).collect();
    let misspelt = lone.iter().take(8).rev().find_map(|variable| {
        // `X1` beside `X2`, or `Item` beside `Items`, is no slip.
        let stem = |name: &'_ str| {
            name.trim_end_matches(|last: char| last.is_ascii_digit() || last == 's').to_owned()
        };
        let others =
            clause.variables.iter().map(name).filter(|other| stem(other) != stem(name(variable)));
        Some((variable, suggest::nearest(name(variable), others)?))
    });
    if let Some((variable, meant)) = misspelt {
        let text = format!("is `{}` meant to be `{meant}`?", name(variable));
        return report.fix(text, variable.span.replaced_by(meant));
    }
    let (first, head) = (name(lone[0]), locate::head_of(machine, clause));
    let is_plain = |&argument: &_| !machine.heap.deref(argument).is_compound();
    let could_be_name = head.term == clause.term
        && machine.heap.args(head.term).iter().all(is_plain)
        && lone.len() == clause.variables.len()
        && first.len() > 2;
    let as_atom = format!(
        "a capital letter makes a variable: for a name, write `{}` or `'{first}'`",
        first.to_lowercase()
    );
    report.helps(could_be_name.then_some(as_atom)).fix(
        format!("if its value does not matter, write `_` or `_{first}`"),
        lone[0].span.preceded_by("_").safe_if(!could_be_name),
    )
}

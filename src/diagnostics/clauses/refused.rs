//! A clause that cannot be added to any program.

use super::early_stop::{early_stop, rule_cut_short};
use super::has_unfit_head;
use crate::diagnostics::locate::{self, Written};
use crate::diagnostics::{Place, Report, name_of, show};
use crate::machine::Machine;
use crate::report::Code;
use crate::syntax::Span;
use crate::term::Term;

/// Why the clause at `place` could not be added, if its shape shows that.
pub fn refused(machine: &mut Machine, place: Place) -> Option<Report> {
    let read = machine.reread(place.source, place.span.start)?;
    let at = |span| Place { span, ..place };
    if !has_unfit_head(machine, &read) {
        let is_goal = |goal: &Written| {
            let is_text =
                goal.in_grammar && matches!(machine.heap.view(goal.term), Term::String(_));
            is_text || goal.term.is_var() || machine.heap.functor(goal.term).is_some()
        };
        let goal = locate::goals_of(machine, &read).into_iter().find(|goal| !is_goal(goal))?;
        let shown = show(machine, goal.term);
        let help = goal.in_grammar.then(|| format!("to match it, write `[{shown}]`"));
        return Some(
            Report::error(Code::BadClause, format!("`{shown}` is not a goal"))
                .at(at(goal.span))
                .helps(help),
        );
    }
    if let Some((stop, _)) = rule_cut_short(machine, place) {
        return Some(early_stop(
            Report::error(Code::EarlyStop, "this full stop ends the rule too early"),
            stop,
        ));
    }
    let head = locate::head_of(machine, &read);
    let text = &machine.program.db.source(place.source).text;
    let (written, is_fact) = (&text[head.span.range()], head.term == read.term);
    let operand = |position| read.subterm_spans.of_argument(&machine.heap, head.term, position);
    let operator = operand(0).zip(operand(1)).map_or(head.span, |(left, right)| {
        let gap = &text[left.end..right.start];
        let start = right.start - gap.trim_start().len();
        Span::new(start, start + gap.split_whitespace().next().map_or(0, str::len))
    });
    let is_infix = operand(0).is_some_and(|left| left.start == head.span.start);
    let (title, help) = match machine.parts(head.term) {
        None if head.term.is_var() => {
            let report = Report::error(
                Code::BadClause,
                format!("a clause cannot be for the variable `{written}`"),
            );
            return Some(report.at(at(head.span)).help("start the name with a lower-case letter"));
        }
        None => {
            let report = Report::error(
                Code::BadClause,
                format!("`{}` is not a clause", show(machine, head.term)),
            );
            return Some(report.at(at(head.span)).help("start a comment with `%`"));
        }
        _ if !is_infix => {
            return directive_as_fact(machine, head, is_fact).map(|r| r.at(at(head.span)));
        }
        Some((",", _)) if is_fact => (
            "a comma joins these, where a clause should be",
            "end each fact with a full stop, not a comma; in a rule, `:-` follows the head",
        ),
        Some((",", _)) => (
            "a comma joins these, but a rule has one head",
            "end the clause before with a full stop, or write a rule for each head",
        ),
        Some((";", &[_, right])) if !matches!(machine.parts(right), Some(("-", [_]))) => (
            "a semicolon joins these, where a clause should be",
            "end each clause with a full stop",
        ),
        Some((":" | ";", _)) => {
            ("a rule needs `:-` here", "write `Head :- Body.`, with no space in `:-`")
        }
        Some(("->", _)) => (
            "`->` does not make a rule",
            "write `Conclusion :- Conditions.`, or `-->` in a grammar rule",
        ),
        Some(("=" | "is", &[left, _])) if !machine.heap.deref(left).is_compound() => (
            "nothing can be set outside a clause",
            "state a value as a fact, such as `limit(10).`; if this is a pasted answer, remove it",
        ),
        Some(("=" | "is", _)) => (
            "Prolog defines predicates, not functions",
            "give the result an argument, as in `double(X, Y) :- Y is 2 * X.`",
        ),
        _ => return None,
    };
    Some(Report::error(Code::BadClause, title).at(at(operator)).help(help))
}

/// A goal such as `op(700, xfx, likes).`, which lacks the `:-` that would run it.
fn directive_as_fact(machine: &Machine, head: Written, is_fact: bool) -> Option<Report> {
    let name = name_of(machine, head.functor(machine));
    let goals = ["op/3", "set_prolog_flag/2", "write/1", "nl/0", "halt/0", "assertz/1"];
    (is_fact && goals.contains(&&*name)).then(|| {
        Report::error(
            Code::DirectiveAsFact,
            format!("this would define `{name}`, which is built in"),
        )
        .fix("to run it as the file is loaded, write `:-` before it", head.span.preceded_by(":- "))
    })
}

//! Warnings about clauses that are legal, and almost surely not what their writer meant.

use super::locate::{self, Written};
use super::{Place, Report, name_of};
use crate::compile::PredId;
use crate::database::Origin;
use crate::machine::{Frame, Machine};
use crate::report::Code;
use crate::syntax::Span;
use crate::term::{Atom, Cell, Term};

const DIRECTIVES: &[&str] = &[
    "dynamic/1",
    "discontiguous/1",
    "use_module/1",
    "use_module/2",
    "ensure_loaded/1",
    "initialization/1",
    "initialization/2",
];

/// Looks at the head of the first clause of `pred`, which was written at `origin`.
pub fn check_definition(machine: &mut Machine, pred: PredId, origin: Origin) {
    let functor = machine.program.db[pred].functor;
    let name = format!("{}/{}", machine.program.atoms.text(functor.name()), functor.arity());
    if !DIRECTIVES.contains(&&*name) && !["-/2", "../2"].contains(&&*name) {
        return;
    }
    let Some(read) = machine.reread(origin.source, origin.offset as usize) else { return };
    let head = locate::head_of(machine, &read);
    let operands = [0, 1].map(|at| read.subterm_spans.of_argument(&machine.heap, head.term, at));
    let gap = operands[0].zip(operands[1]).map(|(left, right)| Span::new(left.end, right.start));
    let text = &machine.program.db.source(origin.source).text;
    let between = gap.map_or("", |gap| &text[gap.range()]);
    let is_name = |term| machine.heap.deref(term).as_atom().is_some();
    // A fact such as `a-b.` is a fair way to write an edge.
    let is_pair = |right| head.term == read.term && !machine.heap.deref(right).is_compound();
    let (report, span) = match (machine.parts(head.term), gap) {
        (Some(("-", &[left, right])), Some(gap))
            if between == "-" && is_name(left) && !is_pair(right) =>
        {
            (
                Report::warning(
                    Code::HyphenInName,
                    "a name cannot hold a hyphen, so this defines `-/2`",
                )
                .fix("write `_`", gap.replaced_by("_")),
                gap,
            )
        }
        (Some(("..", _)), Some(gap)) if between.starts_with("..") && between.contains('\n') => (
            Report::warning(Code::DoubleStop, "two full stops join this clause to the next")
                .fix("remove one", Span::new(gap.start, gap.start + 1).replaced_by("")),
            Span::new(gap.start, gap.start + 2),
        ),
        _ if DIRECTIVES.contains(&&*name) && head.term == read.term => (
            Report::warning(
                Code::DirectiveAsFact,
                format!("this is a fact of `{name}`, and does nothing"),
            )
            .fix("to make it a directive, write `:-` before it", head.span.preceded_by(":- ")),
            head.span,
        ),
        _ => return,
    };
    machine.deliver(report.at(Place { source: origin.source, span }));
}

/// Looks at `goal`, which is the term that `call` runs.
pub fn check_goal(machine: &mut Machine, goal: Cell, call: Frame) {
    let Some([result, expression]) = machine.heap.args_of(goal, Atom::IS) else { return };
    let result = machine.heap.deref(result);
    let is_step = |step| machine.heap.deref(step).as_int().is_some_and(|step| step != 0);
    let report = match (machine.heap.view(result), machine.heap.view(expression)) {
        (Term::Var, Term::Compound(Atom::PLUS | Atom::MINUS, &[old, step]))
            if machine.heap.deref(old) == result && is_step(step) =>
        {
            Report::warning(
                Code::NeverTrue,
                "this can never be true, as a variable keeps its value",
            )
            .help("give the new value a new name, as in `Next is N + 1`")
        }
        (Term::Atom(_), _) => {
            Report::warning(Code::NeverTrue, "this can never be true, as an atom is not a number")
                .help("a variable starts with a capital letter")
        }
        _ => return,
    };
    if let Some(found) = locate::goal(machine, call, None) {
        machine.deliver(report.at(found.place));
    }
}

/// Looks at the last goal of a rule, which may be a fact that a comma has joined on.
pub fn check_last_goal(machine: &mut Machine, goal: Cell, call: Frame) {
    let pred = machine.program.db.find(machine.program.db[call.pred].module, call.site.goal);
    let has_facts = pred.is_some_and(|pred| {
        machine.program.db[pred].clauses.iter().take(1).any(|first| first.is_fact)
    });
    if !has_facts || !machine.heap.is_ground(goal) {
        return;
    }
    let Some(found) = locate::goal(machine, call, None) else { return };
    let Some((last, read)) = found.goal else { return };
    let text = &machine.program.db.source(found.place.source).text;
    let is_at_margin = |goal: &Written| text[..goal.span.start].ends_with('\n');
    let comma = text[..last.span.start].trim_end().strip_suffix(',').map(str::len);
    if let Some(comma) = comma
        && is_at_margin(&last)
        && !text[read.span.start..comma]
            .lines()
            .skip(1)
            .any(|line| line.starts_with(char::is_alphanumeric))
    {
        let name = name_of(machine, call.site.goal);
        let report = Report::warning(
            Code::JoinedFact,
            "this comma makes the next line a goal of the rule",
        )
        .at(Place { span: Span::new(comma, comma + 1), ..found.place })
        .fix(
            format!(
                "if that line is a fact of `{name}`, write a full stop here; if not, indent it"
            ),
            Span::new(comma, comma + 1).replaced_by("."),
        );
        machine.deliver(report);
    }
}

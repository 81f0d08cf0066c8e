//! What is wrong with a clause that can be read: one that cannot be added, or one that looks amiss.

use super::locate::{self, Written, reread};
use super::{Place, Report, listed, name_of, show, suggest};
use crate::builtins::declarations::is_reserved;
use crate::compile::PredId;
use crate::machine::Machine;
use crate::syntax::{ReadTerm, Span, Variable};
use crate::term::{Atom, Term};

/// How far back the head of a rule is sought, in lines.
const LONGEST_RULE: usize = 60;

pub fn is_directive(machine: &Machine, read: &ReadTerm) -> bool {
    matches!(machine.heap.view(read.term), Term::Compound(Atom::NECK | Atom::QUERY, [_]))
}

/// Whether no program may have a clause with this head.
fn has_unfit_head(machine: &Machine, read: &ReadTerm) -> bool {
    let head = locate::head_of(machine, read);
    let is_guarded = machine.heap.args_of::<2>(read.term, Atom::RULE_ARROW).is_some();
    let is_unfit = match machine.heap.view(head.term) {
        Term::Compound(Atom::COLON, &[module, _]) => machine.heap.deref(module).is_compound(),
        Term::Atom(_) | Term::Compound(..) => is_reserved(machine, head.functor(machine)),
        _ => true,
    };
    is_unfit && !is_guarded && !is_directive(machine, read) && !machine.db.has_expansions
}

/// Why the clause at `place` could not be added, if its shape shows that.
pub fn refused(machine: &mut Machine, place: Place) -> Option<Report> {
    let read = reread(machine, place.source, place.span.start)?;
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
            Report::error(format!("`{shown}` is not a goal")).at(at(goal.span)).helps(help),
        );
    }
    if let Some((stop, _)) = rule_cut_short(machine, place) {
        return Some(early_stop(Report::error("this full stop ends the rule too early"), stop));
    }
    let head = locate::head_of(machine, &read);
    let text = &machine.db.source(place.source).text;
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
            let report = Report::error(format!("a clause cannot be for the variable `{written}`"));
            return Some(report.at(at(head.span)).help("start the name with a lower-case letter"));
        }
        None => {
            let report = Report::error(format!("`{}` is not a clause", show(machine, head.term)));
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
    Some(Report::error(title).at(at(operator)).help(help))
}

/// A goal such as `op(700, xfx, likes).`, which lacks the `:-` that would run it.
fn directive_as_fact(machine: &Machine, head: Written, is_fact: bool) -> Option<Report> {
    let name = name_of(machine, head.functor(machine));
    let goals = ["op/3", "set_prolog_flag/2", "write/1", "nl/0", "halt/0", "assertz/1"];
    (is_fact && goals.contains(&&*name)).then(|| {
        Report::error(format!("this would define `{name}`, which is built in"))
            .help("to run it as the file is loaded, write `:-` before it")
    })
}

fn early_stop(report: Report, stop: Place) -> Report {
    report.at(stop).labelled("what follows is read as a new clause").help("write a comma here")
}

/// The full stop before the clause at `place`, if the layout makes that clause look like more of
/// the rule above; and the variables of that rule.
fn rule_cut_short(machine: &mut Machine, place: Place) -> Option<(Place, Vec<Variable>)> {
    let text = machine.db.source(place.source).text.clone();
    let before = &text[..place.span.start];
    let (column, mut offset) = (before.rsplit('\n').next()?.len(), before.len() + 1);
    let mut lines = before.rsplit('\n').take(if column > 0 { LONGEST_RULE } else { 0 });
    lines.find(|line| {
        offset -= line.len() + 1;
        let code = line.trim_start();
        code.starts_with(char::is_lowercase) && line.len() - code.len() < column
    })?;
    let rule = reread(machine, place.source, offset)?;
    if locate::head_of(machine, &rule).term == rule.term {
        return None;
    }
    let mut end = rule.span.end;
    for _ in 0..LONGEST_RULE {
        let next = reread(machine, place.source, end)?;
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
fn stop_before_goal(machine: &mut Machine, place: Place) -> Option<Place> {
    let (stop, outer) = rule_cut_short(machine, place)?;
    let read = reread(machine, place.source, place.span.start)?;
    let is_shared = |lone: &Variable| outer.iter().any(|other| other.name == lone.name);
    (read.singletons(&machine.atoms).any(is_shared) || has_unfit_head(machine, &read))
        .then_some(stop)
}

/// Whether the clause at `place` is reported as a goal that was cut off from its rule.
pub fn is_stranded_goal(machine: &mut Machine, place: Place) -> bool {
    stop_before_goal(machine, place).is_some()
}

pub fn singletons_are_echo(machine: &mut Machine, place: Place, clause: &ReadTerm) -> bool {
    let next = reread(machine, place.source, clause.span.end);
    has_unfit_head(machine, clause)
        || !is_stranded_goal(machine, place)
            && next
                .is_some_and(|next| is_stranded_goal(machine, Place { span: next.span, ..place }))
}

pub fn singletons(machine: &mut Machine, place: Place, clause: &ReadTerm) -> Report {
    if let Some(stop) = stop_before_goal(machine, place) {
        return early_stop(Report::warning("this full stop seems to end the rule too early"), stop);
    }
    let name = |variable: &Variable| machine.atoms.text(variable.name);
    let lone: Vec<_> = clause.singletons(&machine.atoms).collect();
    let names = listed(lone.iter().copied().map(name), "and");
    let title = match lone.len() {
        1 => format!("the variable {names} is used only once"),
        2..=8 => format!("the variables {names} are used only once"),
        many => format!("{many} variables are used only once"),
    };
    let mut report = Report::warning(title).at(Place { span: lone[0].span, ..place });
    report.also = lone[1..].iter().take(7).map(|variable| variable.span).collect();
    let misspelt = lone.iter().take(8).rev().find_map(|variable| {
        // `X1` beside `X2`, or `Item` beside `Items`, is no slip.
        let stem = |name: &'_ str| {
            name.trim_end_matches(|last: char| last.is_ascii_digit() || last == 's').to_owned()
        };
        let others =
            clause.variables.iter().map(name).filter(|other| stem(other) != stem(name(variable)));
        Some((name(variable), suggest::nearest(name(variable), others)?))
    });
    if let Some((written, meant)) = misspelt {
        return report.help(format!("is `{written}` meant to be `{meant}`?"));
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
    report
        .helps(could_be_name.then_some(as_atom))
        .help(format!("if its value does not matter, write `_` or `_{first}`"))
}

pub fn apart(machine: &mut Machine, place: Place, pred: PredId) -> Report {
    let (functor, name) = (machine.db[pred].functor, name_of(machine, machine.db[pred].functor));
    let report = Report::warning(format!("the clauses of `{name}` are not together"))
        .at(locate::head(machine, place))
        .labelled("it is loaded all the same");
    let holder = machine.db[pred].procedure().and_then(|found| found.tabled).unwrap_or(pred);
    let earlier = machine.db[holder].clauses.iter().rev().nth(1).and_then(|clause| clause.origin);
    let between = earlier.and_then(|origin| {
        let end = reread(machine, origin.source, origin.offset as usize)?.span.end;
        let next =
            reread(machine, origin.source, end).filter(|next| !is_directive(machine, next))?;
        let head = locate::head_of(machine, &next);
        Some((head.functor(machine), Place { source: origin.source, span: head.span }))
    });
    let declare = format!("move them together, or declare `:- discontiguous {name}.`");
    let Some((other, at)) = between else { return report.help(declare) };
    let (other_name, at) = (name_of(machine, other), at.file_and_line(&machine.db));
    let text = |functor: crate::term::Functor| machine.atoms.text(functor.name());
    let is_alike = suggest::nearest(text(other), [text(functor)].into_iter()).is_some();
    report
        .note(format!("`{other_name}` at {at} comes between them"))
        .helps(is_alike.then(|| format!("is that meant to be `{name}` too?")))
        .help(declare)
}

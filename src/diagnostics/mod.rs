//! Errors and warnings as text for people: the place, the cause, and what to do about it.

mod exception;
pub mod help;
mod locate;
pub mod messages;
mod report;
mod suggest;

pub use report::{Place, Report, Severity, harmless};
pub use suggest::known_predicates;

use crate::compile::PredId;
use crate::database::{Procedure, SourceId};
use crate::machine::{Extension, Frame, Machine, Raised};
use crate::syntax::{ReadTerm, SyntaxError, WriteOptions};
use crate::term::Functor;

/// Something to tell the user.
pub enum Problem<'a> {
    Syntax {
        source: SourceId,
        error: SyntaxError,
    },
    /// `place` is the clause or directive that was being loaded.
    Uncaught {
        raised: Raised,
        place: Option<Place>,
    },
    /// A call to a predicate that nothing defines.
    Undefined {
        call: Frame,
    },
    DirectiveFailed {
        place: Place,
    },
    Singletons {
        place: Place,
        clause: &'a ReadTerm,
    },
    ClausesApart {
        place: Place,
        pred: PredId,
    },
    Redefined {
        place: Place,
        pred: PredId,
        earlier: SourceId,
    },
}

/// Where reports go.
#[derive(Default)]
pub struct Messages {
    /// How many errors have been reported.
    pub errors: usize,
    pub color: bool,
    /// While there is a list here, reports are added to it and not printed.
    pub kept: Option<Vec<Report>>,
}

impl Extension for Messages {}

pub fn report(machine: &mut Machine, problem: Problem) {
    let report = describe(machine, problem);
    deliver(machine, report);
}

pub fn deliver(machine: &mut Machine, report: Report) {
    machine.state::<Messages>().errors += usize::from(report.severity == Severity::Error);
    print(machine, report);
}

/// Shows a report that has no bearing on the exit status.
fn print(machine: &mut Machine, report: Report) {
    let messages = machine.state::<Messages>();
    if let Some(kept) = &mut messages.kept {
        return kept.push(report);
    }
    let color = messages.color;
    let text = report.render(&machine.db, color);
    if machine
        .streams
        .get(crate::stream::StreamId::USER_OUTPUT)
        .is_some_and(|stream| stream.is_terminal)
    {
        _ = machine.streams.user_output().fresh_line();
    }
    // There is nowhere left to say that this failed.
    _ = machine.streams.user_error().write(&format!("{text}\n"));
}

pub fn describe(machine: &mut Machine, problem: Problem) -> Report {
    match problem {
        Problem::Syntax { source, error } => {
            let report = Report::error(format!("syntax error: {}", error.cause));
            report.at(Place { source, span: error.span }).helps(error.fix)
        }
        Problem::Uncaught { raised, place } => exception::describe(machine, &raised, place),
        Problem::Undefined { call } => {
            let report =
                Report::warning(format!("nothing defines `{}`", name_of(machine, call.site.goal)));
            let place = locate::goal(machine, call, None).map(|found| found.place);
            Report { place, ..report }
                .helps(suggest::for_unknown_predicate(machine, call.site.goal))
        }
        Problem::DirectiveFailed { place } => Report::warning("the directive failed").at(place),
        Problem::Singletons { place, clause } => singletons(machine, place, clause),
        Problem::ClausesApart { place, pred } => {
            let name = name_of(machine, machine.db[pred].functor);
            Report::warning(format!("the clauses of `{name}` are not together"))
                .at(locate::head(machine, place))
                .labelled("it is loaded all the same")
                .help(format!("check the name and the arguments of the clause before, or declare `:- discontiguous {name}.`"))
        }
        Problem::Redefined { place, pred, earlier } => {
            let (name, file) = (
                name_of(machine, machine.db[pred].functor),
                machine.db.source(earlier).name.clone(),
            );
            Report::warning(format!("this replaces the `{name}` of {file}"))
                .at(locate::head(machine, place))
                .help(format!("to keep the clauses of both, declare `:- multifile {name}.`"))
        }
    }
}

fn singletons(machine: &Machine, place: Place, clause: &ReadTerm) -> Report {
    let name = |variable: &crate::syntax::Variable| machine.atoms.text(variable.name);
    let lone: Vec<_> = clause.singletons(&machine.atoms).collect();
    let names: Vec<_> = lone.iter().map(|variable| format!("`{}`", name(variable))).collect();
    let title = match &names[..] {
        [only] => format!("the variable {only} is used only once"),
        [first @ .., last] if first.len() < 8 => {
            format!("the variables {} and {last} are used only once", first.join(", "))
        }
        many => format!("{} variables are used only once", many.len()),
    };
    let mut report = Report::warning(title).at(Place { span: lone[0].span, ..place });
    report.also = lone[1..].iter().take(7).map(|variable| variable.span).collect();
    let misspelt = lone.iter().take(8).rev().find_map(|variable| {
        let others = clause.variables.iter().map(name).filter(|other| *other != name(variable));
        Some((name(variable), suggest::nearest(name(variable), others)?))
    });
    report.help(match misspelt {
        Some((written, meant)) => format!("is `{written}` meant to be `{meant}`?"),
        None => format!("if its value does not matter, write `_` or `_{}`", name(lone[0])),
    })
}

/// The hook for a call to an unknown predicate when the flag `unknown` is `warning`.
pub fn warn_unknown(machine: &mut Machine, functor: Functor) {
    let report = Report::warning(format!("unknown predicate `{}`", name_of(machine, functor)));
    deliver(machine, report);
}

/// `name/arity`, as it would be written in a program.
pub fn name_of(machine: &Machine, functor: Functor) -> String {
    let name = match machine.atoms.text(functor.name()).strip_suffix(Procedure::TABLED_SUFFIX) {
        Some(tabled) => tabled.to_owned(),
        None => machine.writer(WriteOptions::WRITEQ).text(functor.name().into()),
    };
    format!("{name}/{}", functor.arity())
}

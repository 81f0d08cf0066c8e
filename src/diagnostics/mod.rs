//! Errors and warnings as text for people: the place, the cause, and what to do about it.

pub mod calls;
mod clauses;
mod exception;
pub mod goals;
pub mod help;
mod lacking;
pub mod lint;
pub mod locate;
pub mod manual;
pub mod messages;
mod suggest;
mod unknown;

pub use crate::report::{Place, Report, Severity, harmless};
pub use clauses::unreachable;
pub use suggest::{is_internal, is_surely_misspelt, known_predicates, own_predicates};

use crate::compile::PredId;
use crate::database::{Procedure, SourceId};
use crate::machine::{Frame, Machine, Raised};
use crate::report::Code;
use crate::syntax::{ReadTerm, SyntaxError, WriteOptions};
use crate::term::{Atom, Cell, Functor};

/// Something to tell the user.
pub enum Problem<'a> {
    Syntax {
        source: SourceId,
        error: SyntaxError,
    },
    /// `place` is the clause or directive that was being loaded, or the query that was asked.
    Uncaught {
        raised: Raised,
        place: Option<Place>,
    },
    /// A goal that calls `functor`, which nothing defines: itself, or as `maplist/3` does.
    Undefined {
        call: Frame,
        functor: Functor,
        is_advised: bool,
    },
    /// The module in `source` exports a predicate that nothing defines.
    UndefinedExport {
        source: SourceId,
        functor: Functor,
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

pub fn report(machine: &mut Machine, problem: Problem) {
    if !is_echo(machine, &problem) {
        let report = describe(machine, problem);
        machine.deliver(report);
    }
}

/// Whether a warning only follows from a mistake that has a message of its own.
pub fn is_echo(machine: &mut Machine, problem: &Problem) -> bool {
    match *problem {
        Problem::Singletons { place, clause } => {
            clauses::singletons_are_echo(machine, place, clause)
        }
        Problem::ClausesApart { place, .. } => clauses::is_stranded_goal(machine, place),
        Problem::Undefined { functor, is_advised: true, .. }
        | Problem::UndefinedExport { functor, .. } => {
            unknown::refused_clause(machine, functor).is_some()
        }
        _ => false,
    }
}

pub fn describe(machine: &mut Machine, problem: Problem) -> Report {
    match problem {
        Problem::Syntax { source, error } => {
            let report = Report::error(Code::Syntax, format!("syntax error: {}", error.cause));
            let report = report.at(Place { source, span: error.span });
            match error.fix {
                Some(fix) => report.fix(fix, error.edit),
                None => report,
            }
        }
        Problem::Uncaught { raised, place } => exception::describe(machine, &raised, place),
        Problem::Undefined { call, functor, is_advised } => {
            unknown::at_load(machine, call, functor, is_advised)
        }
        Problem::UndefinedExport { source, functor } => unknown::exported(machine, source, functor),
        Problem::DirectiveFailed { place } => {
            Report::warning(Code::GoalFailed, "the directive failed").at(place)
        }
        Problem::Singletons { place, clause } => clauses::singletons(machine, place, clause),
        Problem::ClausesApart { place, pred } => clauses::apart(machine, place, pred),
        Problem::Redefined { place, pred, earlier } => {
            let (name, file) = (
                name_of(machine, machine.program.db[pred].functor),
                machine.program.db.source(earlier).name.clone(),
            );
            Report::warning(Code::Redefined, format!("this replaces the `{name}` of {file}"))
                .at(locate::head(machine, place))
                .help(format!("to keep the clauses of both, declare `:- multifile {name}.`"))
        }
    }
}

/// The hook for a call to an unknown predicate when the flag `unknown` is `warning`.
pub fn warn_unknown(machine: &mut Machine, functor: Functor) {
    let report = Report::warning(
        Code::UnknownPredicate,
        format!("unknown predicate `{}`", name_of(machine, functor)),
    );
    machine.deliver(report);
}

/// `name/arity`, as it would be written in a program.
pub fn name_of(machine: &Machine, functor: Functor) -> String {
    let name =
        match machine.program.atoms.text(functor.name()).strip_suffix(Procedure::TABLED_SUFFIX) {
            Some(tabled) => tabled.to_owned(),
            None => atom_text(machine, functor.name()),
        };
    format!("{name}/{}", functor.arity())
}

pub fn atom_text(machine: &Machine, atom: Atom) -> String {
    machine.writer(WriteOptions { max_bytes: 160, ..WriteOptions::WRITEQ }).text(atom.into())
}

/// A term, short enough for a message.
fn show(machine: &Machine, term: Cell) -> String {
    let names = machine.heap.variables(term).into_iter().map(|var| (var, "_".to_owned())).collect();
    let options = WriteOptions {
        max_depth: 10,
        max_bytes: 160,
        variable_names: Some(&names),
        ..WriteOptions::SPACED
    };
    machine.writer(options).text(term)
}

/// Such as "`a`, `b` and `c`".
fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, joint: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("`{}`", item.as_ref())).collect();
    match items.split_last() {
        Some((last, first @ [_, ..])) => format!("{} {joint} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// For output that the program wrote, and that could not be passed on once it had finished.
pub fn unwritten_output(error: &std::io::Error) -> Report {
    Report::error(Code::InputOutput, format!("could not write the output: {error}"))
}

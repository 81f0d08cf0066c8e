//! Clauses of one predicate that are not together.

use super::is_directive;
use crate::compile::PredId;
use crate::diagnostics::locate;
use crate::diagnostics::{Place, Report, name_of, suggest};
use crate::machine::Machine;
use crate::report::Code;
use crate::syntax::Span;
use crate::term::Functor;

pub fn apart(machine: &mut Machine, place: Place, pred: PredId) -> Report {
    let (functor, name) =
        (machine.program.db[pred].functor, name_of(machine, machine.program.db[pred].functor));
    let report =
        Report::warning(Code::Discontiguous, format!("the clauses of `{name}` are not together"))
            .at(locate::head(machine, place))
            .labelled("it is loaded all the same");
    let holder =
        machine.program.db[pred].procedure().and_then(|found| found.tabled).unwrap_or(pred);
    let earlier =
        machine.program.db[holder].clauses.iter().rev().nth(1).and_then(|clause| clause.origin);
    let between = earlier.and_then(|origin| {
        let end = machine.reread(origin.source, origin.offset as usize)?.span.end;
        let next =
            machine.reread(origin.source, end).filter(|next| !is_directive(machine, next))?;
        let head = locate::head_of(machine, &next);
        Some((head.functor(machine), Place { source: origin.source, span: head.span }))
    });
    let declare = format!("move them together, or declare `:- discontiguous {name}.`");
    let first = machine.program.db[holder].clauses.iter().next().and_then(|clause| clause.origin);
    let start =
        first.filter(|first| first.source == place.source).map(|first| first.offset as usize);
    let is_local = machine.program.db[pred].module == machine.source_module();
    let edit = start.map(|start| {
        let start = above_comments(&machine.program.db.source(place.source).text, start);
        Span::new(start, start).replaced_by(format!(":- discontiguous {name}.\n")).safe_if(is_local)
    });
    let Some((other, at)) = between else { return report.fix(declare, edit) };
    let (other_name, at) = (name_of(machine, other), at.file_and_line(&machine.program.db));
    let text = |functor: Functor| machine.program.atoms.text(functor.name());
    let is_alike = suggest::nearest(text(other), [text(functor)].into_iter()).is_some();
    report
        .note(format!("`{other_name}` at {at} comes between them"))
        .helps(is_alike.then(|| format!("is that meant to be `{name}` too?")))
        .fix(declare, edit.map(|edit| edit.safe_if(is_local && !is_alike)))
}

/// Where the lines of comment start that stand straight above the clause at `start`.
fn above_comments(text: &str, start: usize) -> usize {
    let lines = text[..start].split_inclusive('\n').rev();
    let is_comment = |line: &&str| line.starts_with('%') && !line.contains("*/");
    start - lines.take_while(is_comment).map(str::len).sum::<usize>()
}

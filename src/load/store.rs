//! Putting the clauses of a file into the database, and taking them out when it is loaded again.

use crate::builtins::clauses::{self, Clause};
use crate::builtins::declarations::{check_not_reserved, declare};
use crate::compile::PredId;
use crate::database::{Definition, End, Origin, Procedure, SourceId};
use crate::error::Result;
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell, Record};

pub fn add_library_clause(machine: &mut Machine, clause: Goal) -> Result<()> {
    let clause = clauses::split(machine, clause)?;
    let record = clause.to_trusted_record(machine);
    append(machine, clause, record, None);
    Ok(())
}

/// Adds a clause to a predicate that no file owns.
pub fn add_plain_clause(machine: &mut Machine, clause: Goal, origin: Option<Origin>) -> Result<()> {
    let clause = clauses::split(machine, clause)?;
    let record = clause.to_record(machine)?;
    append(machine, clause, record, origin);
    Ok(())
}

/// Makes `clause` all that its predicate has, until a source defines that again.
pub fn define_alone(machine: &mut Machine, clause: Goal) -> Result<()> {
    let clause = clauses::split(machine, clause)?;
    let (pred, record) =
        (machine.predicate(clause.module, clause.functor), clause.to_record(machine)?);
    let source = Some(machine.program.db.add_source("Rust".into(), ""));
    machine.erase_all(pred, |_| true);
    declare(machine, pred, |procedure| *procedure = Procedure { source, ..Procedure::default() });
    append(machine, clause, record, None);
    Ok(())
}

fn append(machine: &mut Machine, clause: Clause, record: Record, origin: Option<Origin>) {
    let pred = machine.predicate(clause.module, clause.functor);
    if machine.program.db[pred].procedure().is_none() {
        declare(machine, pred, |_| ());
    }
    machine.program.db.add_clause(pred, record, origin, End::Back);
}

/// What adding a clause did to its predicate.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Began,
    Continued,
    /// It was another source's, whose clauses are gone.
    Replaced(SourceId),
}

/// Adds a clause of the program, or a `Head => Body` rule.
pub fn add_clause(machine: &mut Machine, clause: Goal, origin: Origin) -> Result<(PredId, Change)> {
    let rule = machine.heap.args_of(clause.term, Atom::RULE_ARROW);
    let clause = match rule {
        Some([head, body]) => single_sided(machine, Goal { term: head, ..clause }, body)?,
        None => clauses::split(machine, clause)?,
    };
    let pred = machine.predicate(clause.module, clause.functor);
    if machine.program.db[pred].procedure().is_none() {
        check_not_reserved(machine, clause.module, clause.functor)?;
    }
    let record = clause.to_record(machine)?;
    let change = claim(machine, pred, machine.program.db.source(origin.source).owner);
    let procedure = machine.program.db[pred].procedure().unwrap_or_default();
    let holder = procedure.tabled.unwrap_or(pred);
    let last = machine.program.db[holder]
        .clauses
        .iter()
        .next_back()
        .filter(|_| procedure.single_sided)
        .cloned();
    if let Some(last) = last {
        machine.erase(holder, &last);
    }
    machine.add_clause(holder, record, Some(origin), End::Back);
    if rule.is_some() || procedure.single_sided {
        declare(machine, pred, |procedure| procedure.single_sided = true);
        let record = no_rule_matches(machine, clause).to_record(machine)?;
        machine.add_clause(holder, record, Some(origin), End::Back);
    }
    Ok((pred, change))
}

/// Makes `owner` the source that defines `pred`.
fn claim(machine: &mut Machine, pred: PredId, owner: SourceId) -> Change {
    let procedure = machine.program.db[pred].procedure().unwrap_or_default();
    let change = match procedure.source {
        Some(source) if source == owner => return Change::Continued,
        Some(source) if !procedure.multifile && !procedure.dynamic => {
            machine.erase_all(procedure.tabled.unwrap_or(pred), |_| true);
            declare(machine, pred, |procedure| procedure.single_sided = false);
            Change::Replaced(source)
        }
        _ => Change::Began,
    };
    declare(machine, pred, |procedure| procedure.source = Some(owner));
    change
}

/// `Head, Guard => Body` as `Call :- subsumes_term(Head, Call), Head = Call, Guard, !, Body`.
fn single_sided(machine: &mut Machine, left: Goal, body: Cell) -> Result<Clause> {
    let [head, guard] =
        machine.heap.args_of(left.term, Atom::COMMA).unwrap_or([left.term, Atom::TRUE.into()]);
    let head = machine.strip_module(left.module, head)?;
    let clause = clauses::split(machine, head)?;
    // An argument that is a variable of its own matches anything, and needs no test.
    let args = machine.heap.args(clause.head).to_vec();
    let (mut call, mut patterns, mut given) = (Vec::new(), Vec::new(), Vec::new());
    for (position, &arg) in args.iter().enumerate() {
        let arg = machine.heap.deref(arg);
        let is_in = |(other, &term): (usize, &Cell)| {
            other != position && machine.heap.contains(term, |part| part == arg)
        };
        if arg.is_var() && !args.iter().enumerate().any(is_in) {
            call.push(arg);
        } else {
            call.push(machine.heap.new_var());
            patterns.push(arg);
            given.push(call[position]);
        }
    }
    let both = [machine.heap.list(patterns), machine.heap.list(given)];
    let tests = [
        machine.term("$subsumes", &both),
        machine.heap.compound(Atom::EQUAL, &both),
        guard,
        Atom::CUT.into(),
    ];
    let body = tests
        .into_iter()
        .rev()
        .fold(body, |rest, goal| machine.heap.compound(Atom::COMMA, &[goal, rest]));
    Ok(Clause { head: machine.heap.callable(clause.functor.name(), &call), body, ..clause })
}

fn no_rule_matches(machine: &mut Machine, rule: Clause) -> Clause {
    let head = machine.heap.most_general(rule.functor);
    Clause { head, body: machine.term("$no_matching_rule", &[head]), ..rule }
}

/// Removes what the source `old` defined.
pub fn unload(machine: &mut Machine, old: SourceId) {
    let parts: Vec<_> = machine
        .program
        .db
        .sources()
        .filter(|(_, source)| source.owner == old)
        .map(|(id, _)| id)
        .collect();
    parts.iter().for_each(|&part| machine.program.db.source_mut(part).is_superseded = true);
    for pred in machine.program.db.predicates().collect::<Vec<_>>() {
        let Some(procedure) =
            machine.program.db[pred].procedure().filter(|procedure| procedure.source.is_some())
        else {
            continue;
        };
        let holder = procedure.tabled.unwrap_or(pred);
        machine.erase_all(holder, |clause| {
            clause.origin.is_some_and(|origin| parts.contains(&origin.source))
        });
        if procedure.source == Some(old) && (procedure.dynamic || procedure.multifile) {
            declare(machine, pred, |procedure| procedure.source = None);
        } else if procedure.source == Some(old) {
            machine.erase_all(pred, |_| true);
            machine.program.db.define(pred, Definition::Unknown);
        }
    }
}

//! Adding, inspecting and removing clauses.

use super::arguments::{Argument, callable, indicator};
use super::declarations;
use crate::compile::{self, ModuleId, PredId};
use crate::database::{Definition, End, Procedure, StoredClause};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, Purpose};
use crate::term::{Atom, Cell, Functor, Record};
use std::sync::Arc;

builtins! {
    /// Adds `Clause` as the last of its predicate.
    fn assertz(machine, clause: Goal) {
        assert(machine, clause, End::Back).map(|_| true)
    }

    /// The same as `assertz/1`.
    fn assert(machine, clause: Goal) {
        assert(machine, clause, End::Back).map(|_| true)
    }

    /// Adds `Clause` as the first of its predicate.
    fn asserta(machine, clause: Goal) {
        assert(machine, clause, End::Front).map(|_| true)
    }

    /// Like `assertz/1`, and gives a `Reference` for `erase/1` and `clause/3`.
    fn assertz(machine, clause: Goal, reference: Cell) {
        assert_with_reference(machine, clause, End::Back, reference)
    }

    /// The same as `assertz/2`.
    fn assert(machine, clause: Goal, reference: Cell) {
        assert_with_reference(machine, clause, End::Back, reference)
    }

    /// Like `asserta/1`, and gives a `Reference` for `erase/1` and `clause/3`.
    fn asserta(machine, clause: Goal, reference: Cell) {
        assert_with_reference(machine, clause, End::Front, reference)
    }

    /// `Head :- Body` is a clause. The body of a fact is `true`.
    fn clause(machine, head: Goal, body: Cell) -> Flow {
        Ok(match inspectable(machine, head, body)? {
            Some(pred) => machine.search_clauses(pred, head.term, body, Purpose::Inspect),
            None => Flow::Fail,
        })
    }

    /// Like `clause/2`, for the clause with this `Reference`.
    fn clause(machine, head: Goal, body: Cell, reference: Cell) -> Flow {
        if !reference.is_var() {
            let Some((pred, clause)) = referenced(machine, reference)? else {
                return Ok(Flow::Fail);
            };
            let term = machine.heap.restore(&clause.term);
            let found = split(machine, Goal { module: machine.program.db[pred].module, term })?;
            return Ok(
                (machine.unify(head.term, found.head) && machine.unify(body, found.body)).into()
            );
        }
        let Some(pred) = inspectable(machine, head, body)? else { return Ok(Flow::Fail) };
        let ordinal = machine.heap.new_var();
        let made = reference_to(machine, pred, ordinal);
        machine.bind(reference, made);
        let wanted = machine.heap.cons(body, ordinal);
        Ok(machine.search_clauses(pred, head.term, wanted, Purpose::Refer))
    }

    /// Removes the first clause that unifies with `Clause`, and the next on backtracking.
    fn retract(machine, clause: Goal) -> Flow {
        let Clause { module, functor, head, body } = split(machine, clause)?;
        if machine.known_predicate(module, functor).is_none() {
            return declarations::check_not_reserved(machine, module, functor).map(|()| Flow::Fail);
        }
        Ok(match dynamic_predicate(machine, module, functor)? {
            (pred, true) => machine.search_clauses(pred, head, body, Purpose::Retract),
            (_, false) => Flow::Fail,
        })
    }

    /// Removes every clause whose head unifies with `Head`. An unknown predicate becomes dynamic.
    fn retractall(machine, head: Goal) {
        let pred = make_dynamic(machine, head.module, callable(machine, head.term)?)?;
        machine.erase_matching(pred, head.term);
        Ok(true)
    }

    /// Removes the clause with this `Reference`. It fails if that is gone already.
    fn erase(machine, reference: Cell) {
        let Some((pred, clause)) = referenced(machine, reference)? else { return Ok(false) };
        machine.erase(pred, &clause);
        Ok(true)
    }

    /// Removes the predicate `Name/Arity`.
    fn abolish(machine, predicate: Goal) {
        let functor = indicator(machine, predicate.term)?;
        abolish(machine, predicate.module, functor)
    }

    /// The same as `abolish(Name/Arity)`.
    fn abolish(machine, name: Goal, arity: Cell) {
        let predicate = machine.heap.compound(Atom::SLASH, &[name.term, arity]);
        let functor = indicator(machine, predicate)?;
        abolish(machine, name.module, functor)
    }
}

/// A clause taken apart. The body belongs to the same module as the head.
#[derive(Clone, Copy)]
pub struct Clause {
    pub module: ModuleId,
    pub functor: Functor,
    pub head: Cell,
    pub body: Cell,
}

#[inline]
pub fn split(machine: &mut Machine, clause: Goal) -> Result<Clause> {
    let Some([head, mut body]) = machine.heap.args_of(clause.term, Atom::NECK) else {
        let Goal { module, term: head } = clause;
        return Ok(Clause {
            module,
            functor: callable(machine, head)?,
            head,
            body: Atom::TRUE.into(),
        });
    };
    let Goal { module, term: head } = machine.strip_module(clause.module, head)?;
    body = machine.heap.deref(body);
    if module != clause.module && !body.is_var() && body != Atom::TRUE.into() {
        body = machine.qualified(Goal { module: clause.module, term: body });
    }
    Ok(Clause { module, functor: callable(machine, head)?, head, body })
}

impl Clause {
    /// The term to store, in which a variable that stands as a goal is `call/1` of it.
    #[inline]
    pub fn to_record(self, machine: &mut Machine) -> Result<Record> {
        if self.functor.arity() > compile::MAX_ARITY {
            return Err(Error::representation("max_procedure_arity"));
        }
        if self.body == Atom::TRUE.into() {
            return Ok(machine.record(self.head));
        }
        if machine.heap.is_cyclic(self.body) {
            return Err(Error::representation("acyclic_term"));
        }
        let has_variable =
            machine.check_body(self.body).map_err(|_| Error::type_("callable", self.body))?;
        let body = if has_variable { wrap_variables(machine, self.body)? } else { self.body };
        Ok(Clause { body, ..self }.to_trusted_record(machine))
    }

    /// The term to store, for a clause that is known to be well formed.
    pub fn to_trusted_record(self, machine: &mut Machine) -> Record {
        let is_fact = self.body == Atom::TRUE.into();
        let term = if is_fact {
            self.head
        } else {
            machine.heap.compound(Atom::NECK, &[self.head, self.body])
        };
        machine.record(term)
    }
}

fn wrap_variables(machine: &mut Machine, body: Cell) -> Result<Cell> {
    let root = machine.heap.compound(Atom::CALL, &[body]);
    let mut places: Vec<usize> = machine.heap.arg_range(root).collect();
    while let Some(place) = places.pop() {
        machine.ensure_cells(machine.heap.top() - root.index())?;
        let goal = machine.heap.deref(machine.heap.get(place));
        let copy = match machine.heap.functor(goal) {
            None => machine.heap.compound(Atom::CALL, &[goal]),
            Some(functor) if compile::is_control(functor) => {
                let operands = [machine.heap.args(goal)[0], machine.heap.args(goal)[1]];
                let copy = machine.heap.compound(functor.name(), &operands);
                places.extend(machine.heap.arg_range(copy));
                copy
            }
            Some(_) => goal,
        };
        machine.heap.set(place, copy);
    }
    Ok(machine.heap.args(root)[0])
}

/// The predicate that `module` changes under this name, and whether it is dynamic. If it is not,
/// it is free to become so.
#[inline]
fn dynamic_predicate(
    machine: &mut Machine,
    module: ModuleId,
    functor: Functor,
) -> Result<(PredId, bool)> {
    let own = machine.predicate(module, functor);
    if let Some(Procedure { dynamic: true, tabled, .. }) = machine.program.db[own].procedure() {
        return Ok((tabled.unwrap_or(own), true));
    }
    declarations::check_not_reserved(machine, module, functor)?;
    machine.resolve_at_hand(own);
    let target = machine.program.db.follow_imports(own);
    let is_the_programs =
        target == own || !machine.program.db[machine.program.db[target].module].is_library;
    match machine.program.db[target].procedure().filter(|_| is_the_programs) {
        Some(Procedure { dynamic: true, tabled, .. }) => Ok((tabled.unwrap_or(target), true)),
        Some(Procedure { tabled, .. })
            if machine.program.db[tabled.unwrap_or(target)].clauses.count() == 0 =>
        {
            Ok((target, false))
        }
        // What a module only inherits does not keep it from having its own.
        Some(_) if target != own && machine.program.db[target].module == ModuleId::USER => {
            Ok((own, false))
        }
        Some(_) => Err(Error::permission("modify", "static_procedure", functor)),
        None => Ok((own, false)),
    }
}

#[inline]
fn make_dynamic(machine: &mut Machine, module: ModuleId, functor: Functor) -> Result<PredId> {
    let (pred, is_dynamic) = dynamic_predicate(machine, module, functor)?;
    if !is_dynamic {
        declarations::declare(machine, pred, |procedure| procedure.dynamic = true);
        return Ok(machine.program.db[pred].procedure().and_then(|it| it.tabled).unwrap_or(pred));
    }
    Ok(pred)
}

fn assert(machine: &mut Machine, clause: Goal, end: End) -> Result<(PredId, i64)> {
    let clause = split(machine, clause)?;
    let record = clause.to_record(machine)?;
    let pred = make_dynamic(machine, clause.module, clause.functor)?;
    Ok((pred, machine.add_clause(pred, record, None, end)))
}

fn assert_with_reference(
    machine: &mut Machine,
    clause: Goal,
    end: End,
    reference: Cell,
) -> Result<bool> {
    if !reference.is_var() {
        return Err(Error::uninstantiation(reference));
    }
    let (pred, ordinal) = assert(machine, clause, end)?;
    let made = reference_to(machine, pred, Cell::int(ordinal));
    Ok(machine.unify(reference, made))
}

pub(super) fn reference_to(machine: &mut Machine, pred: PredId, ordinal: Cell) -> Cell {
    machine.term("$clause", &[Cell::int(pred.0.into()), ordinal])
}

type Referenced = Option<(PredId, Arc<StoredClause>)>;

/// The clause that `reference` names, unless it is erased.
pub fn referenced(machine: &mut Machine, reference: Cell) -> Result<Referenced> {
    let Some(("$clause", &[pred, ordinal])) = machine.parts(reference) else {
        return Err(Error::expected("db_reference", reference));
    };
    let (number, ordinal) = (i64::fetch(machine, pred)?, i64::fetch(machine, ordinal)?);
    let pred = machine
        .program
        .db
        .numbered(number)
        .ok_or_else(|| Error::type_("db_reference", reference))?;
    Ok(machine.program.db[pred].clauses.with_ordinal(ordinal).map(|clause| (pred, clause.clone())))
}

/// The predicate whose clauses `clause/2` may show for `head`.
#[inline(always)]
fn inspectable(machine: &mut Machine, head: Goal, body: Cell) -> Result<Option<PredId>> {
    let functor = callable(machine, head.term)?;
    if !body.is_var() {
        callable(machine, body)?;
    }
    let Some(pred) = machine.known_predicate(head.module, functor) else { return Ok(None) };
    let pred = machine.resolve(pred);
    let is_private = match machine.program.db[pred].definition {
        Definition::Clauses(Procedure { dynamic: true, tabled, .. }) => {
            return Ok(Some(tabled.unwrap_or(pred)));
        }
        Definition::Clauses(_)
            if machine.program.db[machine.program.db[pred].module].is_library =>
        {
            declarations::is_reserved(machine, functor)
        }
        Definition::Clauses(_) => machine.program.flags.iso,
        Definition::Unknown => return Ok(None),
        _ => true,
    };
    if is_private {
        return Err(Error::permission("access", "private_procedure", functor));
    }
    Ok(Some(
        machine.program.db[pred].procedure().and_then(|procedure| procedure.tabled).unwrap_or(pred),
    ))
}

fn abolish(machine: &mut Machine, module: ModuleId, functor: Functor) -> Result<bool> {
    declarations::check_not_reserved(machine, module, functor)?;
    let Some(pred) = machine.program.db.find(module, functor) else { return Ok(true) };
    let Some(procedure) = machine.program.db[pred].procedure() else { return Ok(true) };
    if machine.program.flags.iso && !procedure.dynamic {
        return Err(Error::permission("modify", "static_procedure", functor));
    }
    machine.erase_all(pred, |_| true);
    machine.program.db.define(pred, Definition::Unknown);
    Ok(true)
}

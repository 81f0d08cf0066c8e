//! Turns a predicate into a wrapper that calls its own clauses through a table, or coinductively.

use super::inspect::abolish;
use crate::builtins::arguments::callable;
use crate::builtins::declarations::{
    check_not_reserved, declare, items, items_with_traits, qualified_indicator,
};
use crate::compile::{ModuleId, PredId};
use crate::database::{End, Procedure, Tabling};
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell, Functor};

/// Stands in a table's goal for an argument with a mode.
const LEFT_OUT: Cell = Cell::atom(Atom::NO_VALUE);

builtins! {
    /// Makes the `Predicates` remember their answers, so that left recursion and cycles end. Each
    /// is `Name/Arity`, `Name//Arity`, or a head in which `min`, `max`, `first`, `last`, `sum`,
    /// `lattice(Name/3)` or `po(Name/2)` marks an argument to keep one value of. After `as` may
    /// come `incremental`, `dynamic` and `max_answers(Count)`.
    fn table(machine, predicates: Goal) {
        for (item, traits) in items_with_traits(machine, predicates, true)? {
            let (pred, modes) = declared(machine, item)?;
            // Loading a file again changes what the other tables rest on as well.
            if !machine.program.db[machine.program.db[pred].module].is_library {
                abolish(machine, machine.tables.current());
            }
            let inner = inner_of(machine, pred);
            let head = machine.heap.most_general(machine.program.db[pred].functor);
            let (body, has_modes) = tabled_body(machine, [pred, inner], head, &modes)?;
            wrap(machine, [pred, inner], head, body);
            declare(machine, pred, |procedure| {
                procedure.tabling = Some(Tabling { has_modes, max_answers: traits.max_answers });
                traits.give_to(procedure);
            });
        }
        Ok(true)
    }

    /// Makes the tabled `Predicates` plain again.
    fn untable(machine, predicates: Goal) {
        abolish(machine, machine.tables.current());
        for item in items(machine, predicates)? {
            let (pred, _) = declared(machine, item)?;
            if let Some(inner) = machine.program.db[pred].procedure().and_then(|it| it.tabled) {
                machine.erase_all(pred, |_| true);
                move_clauses(machine, inner, pred);
                declare(machine, pred, |it| (it.tabled, it.tabling) = (None, None));
            }
        }
        Ok(true)
    }

    /// Has the `Predicates` call `'$coinductive'/2`.
    fn "$declare_coinductive"(machine, predicates: Goal) {
        for item in items(machine, predicates)? {
            let (pred, _) = declared(machine, item)?;
            let inner = inner_of(machine, pred);
            let head = machine.heap.most_general(machine.program.db[pred].functor);
            let args = machine.heap.args(head).to_vec();
            let parts = [machine.atom(&format!("$coinductive {}", pred.0)), call_of(machine, inner, &args)];
            let body = machine.term("$coinductive", &parts);
            wrap(machine, [pred, inner], head, body);
            declare(machine, pred, |procedure| procedure.tabling = None);
        }
        Ok(true)
    }
}

/// The predicate that an item names, and its modes.
fn declared(machine: &mut Machine, item: Goal) -> Result<(PredId, Vec<Cell>)> {
    let ((module, functor), modes) = match machine.parts(item.term) {
        Some(("/" | "//", [_, _])) => (qualified_indicator(machine, item)?, Vec::new()),
        _ => ((item.module, callable(machine, item.term)?), machine.heap.args(item.term).to_vec()),
    };
    check_not_reserved(machine, module, functor)?;
    Ok((machine.predicate(module, functor), modes))
}

/// The predicate that holds the clauses of a wrapper.
fn inner_of(machine: &mut Machine, pred: PredId) -> PredId {
    let (module, functor) = (machine.program.db[pred].module, machine.program.db[pred].functor);
    let name = [machine.program.atoms.text(functor.name()), Procedure::TABLED_SUFFIX].concat();
    let name = machine.program.atoms.intern(&name);
    machine.predicate(module, Functor::new(name, functor.arity()))
}

/// Leaves `pred` the one clause `head :- body`, and gives `inner` those that it had.
fn wrap(machine: &mut Machine, [pred, inner]: [PredId; 2], head: Cell, body: Cell) {
    let was_plain = machine.program.db[pred].procedure().is_some_and(|it| it.tabled.is_none());
    declare(machine, pred, |procedure| procedure.tabled = Some(inner));
    if was_plain {
        move_clauses(machine, pred, inner);
    }
    machine.erase_all(pred, |_| true);
    let clause = machine.heap.compound(Atom::NECK, &[head, body]);
    let clause = machine.record(clause);
    machine.program.db.add_clause(pred, clause, None, End::Back);
}

fn move_clauses(machine: &mut Machine, from: PredId, to: PredId) {
    for clause in machine.program.db[from].clauses.iter().cloned().collect::<Vec<_>>() {
        machine.program.db.add_clause(to, clause.term.clone(), clause.origin, End::Back);
    }
    machine.erase_all(from, |_| true);
}

/// A qualified goal.
fn call_of(machine: &mut Machine, pred: PredId, args: &[Cell]) -> Cell {
    let (module, functor): (ModuleId, _) =
        (machine.program.db[pred].module, machine.program.db[pred].functor);
    let term = machine.heap.callable(functor.name(), args);
    machine.qualified(Goal { module, term })
}

/// What `'$tabled'/1` takes for a predicate without modes.
fn plain_call(machine: &mut Machine, [pred, inner]: [PredId; 2], head: Cell) -> Cell {
    let args = machine.heap.args(head).to_vec();
    let [variant, worker] = [pred, inner].map(|pred| call_of(machine, pred, &args));
    machine.term("table", &[Cell::int(pred.0.into()), variant, Cell::NIL, worker])
}

/// The same for any `goal`, if it has such a predicate.
pub(super) fn table_call(machine: &mut Machine, goal: Goal) -> Result<Option<Cell>> {
    let functor = callable(machine, goal.term)?;
    let Some(pred) = machine.known_predicate(goal.module, functor) else { return Ok(None) };
    let pred = machine.resolve(pred);
    Ok(match machine.program.db[pred].procedure() {
        Some(Procedure { tabled: Some(inner), tabling: Some(tabling), .. })
            if !tabling.has_modes =>
        {
            Some(plain_call(machine, [pred, inner], goal.term))
        }
        _ => None,
    })
}

/// The body of a wrapper, and whether any argument has a mode.
fn tabled_body(
    machine: &mut Machine,
    [pred, inner]: [PredId; 2],
    head: Cell,
    modes: &[Cell],
) -> Result<(Cell, bool)> {
    let mut key = machine.heap.args(head).to_vec();
    let mut inner_args = key.clone();
    let (mut kept_modes, mut found, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for (position, &mode) in modes.iter().enumerate() {
        match machine.parts(mode) {
            None | Some(("index" | "+", [])) => {}
            Some(
                ("min" | "max" | "first" | "last" | "sum" | "-", []) | ("lattice" | "po", [_]),
            ) => {
                kept_modes.push(mode);
                results.push(std::mem::replace(&mut key[position], LEFT_OUT));
                inner_args[position] = machine.heap.new_var();
                found.push(inner_args[position]);
            }
            Some(_) => return Err(Error::domain("tabled_mode", mode)),
        }
    }
    if kept_modes.is_empty() {
        let call = plain_call(machine, [pred, inner], head);
        return Ok((machine.term("$tabled", &[call]), false));
    }
    let (variant, worker) = (call_of(machine, pred, &key), call_of(machine, inner, &inner_args));
    let [modes, found, results] = [kept_modes, found, results].map(|it| machine.heap.list(it));
    let parts = [Cell::int(pred.0.into()), variant, worker, modes, found, results];
    Ok((machine.term("$tabled_with_modes", &parts), true))
}

/// A table's qualified goal as its program would write it, and the list of the new variables that
/// stand for the arguments with a mode.
pub(super) fn reopened(machine: &mut Machine, variant: Cell) -> (Cell, Cell) {
    let Some([module, term]) = machine.heap.args_of(variant, Atom::COLON) else {
        return (variant, Cell::NIL);
    };
    let (mut args, mut values) = (machine.heap.args(term).to_vec(), Vec::new());
    for arg in args.iter_mut().filter(|arg| **arg == LEFT_OUT) {
        *arg = machine.heap.new_var();
        values.push(*arg);
    }
    let term = machine.heap.functor(term).map_or(term, |functor| {
        let name = machine.program.atoms.text(functor.name());
        let name = name.trim_end_matches(Procedure::TABLED_SUFFIX).to_owned();
        machine.term(&name, &args)
    });
    (machine.heap.compound(Atom::COLON, &[module, term]), machine.heap.list(values))
}

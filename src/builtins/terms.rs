//! Taking terms apart, building them, and changing their arguments.

use super::arguments::{Argument, Compound, Natural, Out, OutList};
use crate::compile::TypeTest;
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell, Functor, Tag};

builtins! {
    /// `Term` has the name `Name` and `Arity` arguments. An unbound `Term` is built.
    fn functor(machine, term: Cell, name: Cell, arity: Cell) {
        if !term.is_var() {
            let (found, count) = machine
                .heap
                .functor(term)
                .map_or((term, 0), |functor| (functor.name().into(), functor.arity()));
            return Ok(machine.unify(name, found) && machine.unify_const(arity, Cell::size(count)));
        }
        if name.is_var() || arity.is_var() {
            return Err(Error::instantiation());
        }
        let Natural(arity) = Natural::fetch(machine, arity)?;
        let built = match name.as_atom() {
            _ if name.is_compound() => return Err(Error::type_("atomic", name)),
            _ if arity == 0 => name,
            Some(name) => new_functor(machine, name, arity)
                .map(|functor| machine.heap.most_general(functor))?,
            None => {
                return Err(Error::type_(
                    if machine.program.flags.iso { "atom" } else { "callable" },
                    name,
                ));
            }
        };
        Ok(machine.unify(term, built))
    }

    /// `Argument` is the argument of `Term` at `Position`, counted from 1.
    fn arg(machine, position: Cell, term: Compound, argument: Cell) -> Flow {
        if position.is_var() && !machine.program.flags.iso {
            return each_argument(machine, &[Cell::int(1), position, term.0, argument]);
        }
        unify_argument(machine, position, term, argument).map(Flow::from)
    }

    /// `arg/3` for an integer `Position`, which the compiler runs in line.
    fn "$arg"(machine, position: Cell, term: Compound, argument: Cell) {
        unify_argument(machine, position, term, argument)
    }

    /// `List` is the name of `Term`, followed by its arguments.
    fn "=.."(machine, term: Cell, list: Cell) {
        if !term.is_var() {
            OutList::fetch(machine, list)?;
            let name = machine.heap.functor(term).map_or(term, |functor| functor.name().into());
            let args = argument_list(machine, term);
            let parts = machine.heap.cons(name, args);
            return Ok(machine.unify(list, parts));
        }
        let built = match &Vec::<Cell>::fetch(machine, list)?[..] {
            [] => return Err(Error::domain("non_empty_list", list)),
            &[name] if name.is_var() || name.is_compound() => {
                return Err(Error::expected("atomic", name));
            }
            &[name] => name,
            [name, args @ ..] => {
                Atom::fetch(machine, *name).and_then(|name| build(machine, name, args))?
            }
        };
        Ok(machine.unify(term, built))
    }

    /// The compound `Term` has the name `Name` and the list of `Arguments`, which may be empty.
    fn compound_name_arguments(machine, term: Out<Compound>, name: Cell, arguments: Cell) {
        if let Some(functor) = machine.heap.functor(term.term) {
            let args = argument_list(machine, term.term);
            return Ok(machine.unify(name, functor.name().into()) && machine.unify(arguments, args));
        }
        let (name, args) = (Atom::fetch(machine, name)?, Vec::<Cell>::fetch(machine, arguments)?);
        let built = build(machine, name, &args)?;
        Ok(term.value.is_none() && machine.unify(term.term, built))
    }

    /// The compound `Term` has the name `Name` and `Arity` arguments, which may be none.
    fn compound_name_arity(machine, term: Out<Compound>, name: Cell, arity: Cell) {
        if let Some(functor) = machine.heap.functor(term.term) {
            return Ok(machine.unify(name, functor.name().into())
                && machine.unify(arity, Cell::size(functor.arity())));
        }
        let (name, Natural(arity)) = (Atom::fetch(machine, name)?, Natural::fetch(machine, arity)?);
        let functor = new_functor(machine, name, arity)?;
        let built = if arity == 0 {
            machine.heap.compound(name, &[])
        } else {
            machine.heap.most_general(functor)
        };
        Ok(machine.unify(term.term, built))
    }

    /// Replaces the argument of `Term` at `Position` with `Value`, until backtracking. If it is a
    /// plain variable, that is bound.
    fn setarg(machine, position: Cell, term: Compound, value: Cell) {
        let Some(index) = argument_index(machine, position, term)? else { return Ok(false) };
        let old = machine.heap.deref(machine.heap.get(index));
        if old.tag() == Tag::Ref {
            return Ok(machine.unify(old, value));
        }
        machine.assign(index, value);
        Ok(true)
    }

    /// Replaces the argument of `Term` at `Position` with a copy of `Value`, for good.
    fn nb_setarg(machine, position: Cell, term: Compound, value: Cell) {
        let index = argument_index(machine, position, term)?;
        Ok(index.map(|index| machine.assign_forever(index, value)).transpose()?.is_some())
    }

    /// Like `nb_setarg/3`, without the copy.
    fn nb_linkarg(machine, position: Cell, term: Compound, value: Cell) {
        let index = argument_index(machine, position, term)?;
        machine.keep_heap();
        Ok(index.map(|index| machine.heap.set(index, value)).is_some())
    }

    /// `Term` contains itself.
    fn cyclic_term(machine, term: Cell) {
        Ok(machine.heap.is_cyclic(term))
    }

    /// `Term` is finite.
    fn acyclic_term(machine, term: Cell) {
        Ok(!machine.heap.is_cyclic(term))
    }

    /// `Term` is an integer or a fraction, such as `1r3`.
    fn rational(machine, term: Cell) {
        Ok(TypeTest::Number.holds(&machine.heap, term) && machine.heap.as_float(term).is_none())
    }
}

fn new_functor(machine: &Machine, name: Atom, arity: usize) -> Result<Functor> {
    if machine.program.flags.iso && arity > Functor::MAX_ARITY {
        return Err(Error::representation("max_arity"));
    }
    machine.ensure_cells(arity)?;
    if arity > Functor::MAX_ARITY {
        Err(Error::out_of_memory())
    } else {
        Ok(Functor::new(name, arity))
    }
}

fn build(machine: &mut Machine, name: Atom, args: &[Cell]) -> Result<Cell> {
    new_functor(machine, name, args.len())?;
    Ok(machine.heap.compound(name, args))
}

fn argument_list(machine: &mut Machine, term: Cell) -> Cell {
    let args = machine.heap.arg_range(term);
    args.rev().fold(Cell::NIL, |rest, index| machine.heap.cons(machine.heap.get(index), rest))
}

/// The heap index of the argument at `position`, if there is one.
#[inline(always)]
fn argument_index(
    machine: &mut Machine,
    position: Cell,
    Compound(term): Compound,
) -> Result<Option<usize>> {
    let number = i64::fetch(machine, position)?;
    if number < 0 && machine.program.flags.iso {
        return Err(Error::domain("not_less_than_zero", position));
    }
    Ok(usize::try_from(number - 1).ok().and_then(|before| machine.heap.arg_range(term).nth(before)))
}

#[inline]
fn unify_argument(
    machine: &mut Machine,
    position: Cell,
    term: Compound,
    argument: Cell,
) -> Result<bool> {
    let index = argument_index(machine, position, term)?;
    Ok(index.is_some_and(|index| machine.unify(argument, machine.heap.get(index))))
}

fn each_argument(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[next, position, term, argument] = state else { unreachable!("the state has four cells") };
    let mut rest = machine.heap.arg_range(term).skip(next.int_value() as usize - 1);
    let Some(index) = rest.next() else { return Ok(Flow::Fail) };
    if rest.next().is_some() {
        machine.push_retry(
            each_argument,
            &[Cell::int(next.int_value() + 1), position, term, argument],
        );
    }
    Ok((machine.unify(position, next) && machine.unify(argument, machine.heap.get(index))).into())
}

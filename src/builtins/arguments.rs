//! The types of builtins' arguments. Fetching one raises the standard error if it does not fit.

use crate::compile::MAX_ARITY;
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell, Functor, Number, Term};
use dashu_int::IBig;

pub trait Argument: Sized {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Self>;
}

/// Any term, dereferenced.
impl Argument for Cell {
    #[inline(always)]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Cell> {
        Ok(machine.heap.deref(term))
    }
}

impl Argument for Atom {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Atom> {
        let term = machine.heap.deref(term);
        term.as_atom().ok_or_else(|| Error::expected("atom", term))
    }
}

impl Argument for IBig {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<IBig> {
        let integer = match machine.heap.view(term) {
            Term::Number(number) => number.to_integer(),
            _ => None,
        };
        integer.ok_or_else(|| Error::expected("integer", machine.heap.deref(term)))
    }
}

/// An integer that counts or indexes something. One too large for that becomes the nearest small
/// integer, which is past every limit too.
impl Argument for i64 {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<i64> {
        match machine.heap.deref(term).as_int() {
            Some(small) => Ok(small),
            None if IBig::fetch(machine, term)? < IBig::ZERO => Ok(Cell::MIN_INT),
            None => Ok(Cell::MAX_INT),
        }
    }
}

impl Argument for Number {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Number> {
        match machine.heap.view(term) {
            Term::Number(number) => Ok(number),
            _ => Err(Error::expected("number", machine.heap.deref(term))),
        }
    }
}

/// An integer that is not negative, which saturates as `i64` does.
#[derive(Clone, Copy)]
pub struct Natural(pub usize);

impl Argument for Natural {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Natural> {
        // Where a `usize` has 32 bits, a larger number is as good as endless.
        let value = usize::try_from(i64::fetch(machine, term)?.min(isize::MAX as i64));
        value.map(Natural).map_err(|_| Error::domain("not_less_than_zero", term))
    }
}

/// An argument that may be unbound, and is otherwise a `T`.
pub struct Out<T> {
    pub term: Cell,
    pub value: Option<T>,
}

impl<T: Argument> Argument for Out<T> {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Out<T>> {
        let term = machine.heap.deref(term);
        Ok(Out { term, value: if term.is_var() { None } else { Some(T::fetch(machine, term)?) } })
    }
}

/// A proper list of `T`.
impl<T: Argument> Argument for Vec<T> {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Vec<T>> {
        match machine.heap.list_items(term) {
            (items, Cell::NIL) => items.into_iter().map(|item| T::fetch(machine, item)).collect(),
            (_, end) if end.is_var() => Err(Error::instantiation()),
            _ => Err(Error::type_("list", term)),
        }
    }
}

/// A term that is to be unified with a list: a list or a partial list.
pub struct OutList(pub Cell);

impl Argument for OutList {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<OutList> {
        match machine.heap.skip_list(term).1 {
            end if end.is_var() || end == Cell::NIL => Ok(OutList(term)),
            _ => Err(Error::type_("list", term)),
        }
    }
}

/// A dereferenced compound term.
pub struct Compound(pub Cell);

impl Argument for Compound {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Compound> {
        let term = machine.heap.deref(term);
        if term.is_compound() { Ok(Compound(term)) } else { Err(Error::expected("compound", term)) }
    }
}

/// Any term, with the module that qualifies it, or else the caller's.
impl Argument for Goal {
    #[inline]
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Goal> {
        machine.strip_module(machine.context, term)
    }
}

/// The name and arity of a dereferenced term that must be callable.
#[inline]
pub fn callable(machine: &Machine, term: Cell) -> Result<Functor> {
    machine.heap.functor(term).ok_or_else(|| Error::expected("callable", term))
}

/// What `Name/Arity` or `Name//Arity` names.
pub fn indicator(machine: &mut Machine, term: Cell) -> Result<Functor> {
    let (name, arity, extra) = match machine.heap.view(term) {
        Term::Compound(Atom::SLASH, &[name, arity]) => (name, arity, 0),
        Term::Compound(Atom::DOUBLE_SLASH, &[name, arity]) => (name, arity, 2),
        _ => return Err(Error::expected("predicate_indicator", machine.heap.deref(term))),
    };
    if [name, arity].iter().any(|&part| machine.heap.deref(part).is_var()) {
        return Err(Error::instantiation());
    }
    let (name, Natural(arity)) = (Atom::fetch(machine, name)?, Natural::fetch(machine, arity)?);
    if arity + extra > MAX_ARITY {
        return Err(Error::representation("max_arity"));
    }
    Ok(Functor::new(name, arity + extra))
}

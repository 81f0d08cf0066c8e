//! Inspecting, building, comparing and copying terms.

use super::arguments::{Argument, Compound, Natural, Out, OutList};
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell, Functor, Term};
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

builtins! {
    /// `Term` has the name `Name` and `Arity` arguments. An unbound `Term` is built.
    fn functor(machine, term: Cell, name: Cell, arity: Cell) {
        if !term.is_var() {
            let (found, count) = machine.heap.functor(term).map_or((term, 0), |functor| (functor.name().into(), functor.arity()));
            return Ok(machine.unify(name, found) && machine.unify_const(arity, Cell::size(count)));
        }
        if name.is_var() || arity.is_var() {
            return Err(Error::instantiation());
        }
        let Natural(arity) = Natural::fetch(machine, arity)?;
        let built = match name.as_atom() {
            _ if name.is_compound() => return Err(Error::type_("atomic", name)),
            _ if arity == 0 => name,
            Some(name) => new_functor(machine, name, arity).map(|functor| machine.heap.most_general(functor))?,
            None => return Err(Error::type_(if machine.flags.iso { "atom" } else { "callable" }, name)),
        };
        Ok(machine.unify(term, built))
    }

    /// `Argument` is the argument of `Term` at `Position`, counted from 1.
    fn arg(machine, position: Cell, term: Compound, argument: Cell) -> Flow {
        if position.is_var() && !machine.flags.iso {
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
            &[name] if name.is_var() || name.is_compound() => return Err(Error::expected("atomic", name)),
            &[name] => name,
            [name, args @ ..] => Atom::fetch(machine, *name).and_then(|name| build(machine, name, args))?,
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
            return Ok(machine.unify(name, functor.name().into()) && machine.unify(arity, Cell::size(functor.arity())));
        }
        let (name, Natural(arity)) = (Atom::fetch(machine, name)?, Natural::fetch(machine, arity)?);
        let functor = new_functor(machine, name, arity)?;
        let built = if arity == 0 { machine.heap.compound(name, &[]) } else { machine.heap.most_general(functor) };
        Ok(machine.unify(term.term, built))
    }

    /// Replaces the argument of `Term` at `Position` with `Value`, until backtracking.
    fn setarg(machine, position: Cell, term: Compound, value: Cell) {
        let Some(index) = argument_index(machine, position, term)? else { return Ok(false) };
        // Other terms may point at an argument that is itself an unbound variable.
        if machine.heap.get(index) == Cell::pointer(crate::term::Tag::Ref, index) {
            return Ok(machine.unify(machine.heap.get(index), value));
        }
        machine.assign(index, value);
        Ok(true)
    }

    /// Replaces the argument of `Term` at `Position` with a copy of `Value`, for good.
    fn nb_setarg(machine, position: Cell, term: Compound, value: Cell) {
        let index = argument_index(machine, position, term)?;
        Ok(index.map(|index| machine.assign_forever(index, value)).is_some())
    }

    /// Like `nb_setarg/3`, without the copy.
    fn nb_linkarg(machine, position: Cell, term: Compound, value: Cell) {
        let index = argument_index(machine, position, term)?;
        machine.keep_heap();
        Ok(index.map(|index| machine.heap.set(index, value)).is_some())
    }

    /// `Copy` is `Term` with fresh variables, which have the same constraints.
    fn copy_term(machine, term: Cell, copy: Cell) {
        let made = machine.copy_term(term)?;
        Ok(machine.unify(copy, made))
    }

    /// Like `copy_term/2`, and no part of `Copy` is shared with `Term`.
    fn duplicate_term(machine, term: Cell, copy: Cell) {
        let made = machine.copy_term(term)?;
        Ok(machine.unify(copy, made))
    }

    /// `Copy` is `Term` with fresh variables that have no constraints.
    fn copy_term_nat(machine, term: Cell, copy: Cell) {
        let made = machine.copy_plain(term);
        Ok(machine.unify(copy, made))
    }

    /// `Order` is `<`, `=` or `>`, by the standard order of terms.
    fn compare(machine, order: Out<Atom>, left: Cell, right: Cell) {
        if order.value.is_some_and(|given| ![Atom::LESS, Atom::EQUAL, Atom::GREATER].contains(&given)) {
            return Err(Error::domain("order", order.term));
        }
        let found = match machine.order().compare(left, right) {
            Ordering::Less => Atom::LESS,
            Ordering::Equal => Atom::EQUAL,
            Ordering::Greater => Atom::GREATER,
        };
        Ok(machine.unify_const(order.term, found.into()))
    }

    /// The terms are the same but for the names of their variables.
    fn "=@="(machine, left: Cell, right: Cell) {
        Ok(machine.heap.are_variants(left, right))
    }

    /// The terms differ in more than the names of their variables.
    fn "\\=@="(machine, left: Cell, right: Cell) {
        Ok(!machine.heap.are_variants(left, right))
    }

    /// The terms are identical or cannot unify, so no binding can change how they compare.
    fn "?="(machine, left: Cell, right: Cell) {
        Ok(unifier(machine, left, right).is_none_or(|bindings| bindings.is_empty()))
    }

    /// `Unifier` is the list of `Variable = Value` that would unify the terms.
    fn unifiable(machine, left: Cell, right: Cell, unifier_list: Cell) {
        let Some(bindings) = unifier(machine, left, right) else { return Ok(false) };
        let equations: Vec<_> = bindings.iter().rev().map(|pair| machine.heap.compound(Atom::EQUAL, pair)).collect();
        let list = machine.heap.list(equations);
        Ok(machine.unify(unifier_list, list))
    }

    /// Unifies the terms, unless that would make a cyclic term.
    fn unify_with_occurs_check(machine, left: Cell, right: Cell) {
        Ok(machine.unify_with_occurs_check(left, right))
    }

    /// `Specific` is an instance of `General`. Nothing is bound.
    fn subsumes_term(machine, general: Cell, specific: Cell) {
        Ok(machine.subsumes(general, specific))
    }

    /// The terms are one and the same in memory.
    fn same_term(machine, left: Cell, right: Cell) {
        Ok(left == right || !left.is_compound() && machine.heap.same_root(left, right))
    }

    /// `Term` has no unbound variable.
    fn ground(machine, term: Cell) {
        Ok(machine.heap.is_ground(term))
    }

    /// `Variable` is the first unbound variable of `Term`.
    fn nonground(machine, term: Cell, variable: Cell) {
        let mut first = term;
        let found = machine.heap.contains(term, |part| {
            first = part;
            part.is_var()
        });
        Ok(found && machine.unify(variable, first))
    }

    /// `Term` contains itself.
    fn cyclic_term(machine, term: Cell) {
        Ok(machine.heap.is_cyclic(term))
    }

    /// `Term` is finite.
    fn acyclic_term(machine, term: Cell) {
        Ok(!machine.heap.is_cyclic(term))
    }

    /// `Term` is an integer: there are no other rationals.
    fn rational(machine, term: Cell) {
        Ok(crate::compile::TypeTest::Integer.holds(&machine.heap, term))
    }

    /// `Variables` are the distinct variables of `Term`, from left to right.
    fn term_variables(machine, term: Cell, variables: OutList) {
        let list = machine.heap.list(machine.heap.variables(term));
        Ok(machine.unify(variables.0, list))
    }

    /// Like `term_variables/2`, with a list that ends in `Tail`.
    fn term_variables(machine, term: Cell, variables: Cell, tail: Cell) {
        let list = machine.heap.list_with_tail(machine.heap.variables(term), tail);
        Ok(machine.unify(variables, list))
    }

    /// `Singletons` are the variables that occur once in `Term`.
    fn term_singletons(machine, term: Cell, singletons: Cell) {
        let mut counts = crate::term::OrderedMap::<Cell, usize>::default();
        let copy = machine.heap.cycle_entries(term);
        for root in std::iter::once(term).chain(copy) {
            machine.heap.contains(root, |part| {
                part.is_var().then(|| *counts.entry(part).or_default() += 1);
                false
            });
        }
        let list = machine.heap.list(counts.into_iter().filter(|(_, count)| *count == 1).map(|(var, _)| var));
        Ok(machine.unify(singletons, list))
    }

    /// Binds the variables of `Term` to `'$VAR'(Start)` and so on. `End` is the next number.
    fn numbervars(machine, term: Cell, start: i64, end: Cell) {
        let vars = machine.heap.variables(term);
        if vars.iter().any(|&var| machine.is_constrained(var)) {
            return Err(Error::type_("free_of_attvar", term));
        }
        for (&var, number) in vars.iter().zip(start..) {
            let number = machine.heap.integer(number);
            let name = machine.heap.compound(Atom::NUMBERED_VAR, &[number]);
            machine.bind(var, name);
        }
        let next = machine.heap.integer(start + vars.len() as i64);
        Ok(machine.unify(end, next))
    }

    /// `Hash` is an integer that is the same for equal terms. It stays unbound unless `Term` is
    /// ground.
    fn term_hash(machine, term: Cell, hash: Cell) {
        Ok(!machine.heap.is_ground(term) || machine.unify(hash, variant_hash(machine, term)))
    }

    /// `Hash` is an integer that is the same for terms that are variants.
    fn variant_hash(machine, term: Cell, hash: Cell) {
        Ok(machine.unify(hash, variant_hash(machine, term)))
    }
}

fn new_functor(machine: &Machine, name: Atom, arity: usize) -> Result<Functor> {
    if machine.flags.iso && arity > Functor::MAX_ARITY {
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
#[inline]
fn argument_index(
    machine: &mut Machine,
    position: Cell,
    Compound(term): Compound,
) -> Result<Option<usize>> {
    let number = i64::fetch(machine, position)?;
    if number < 0 && machine.flags.iso {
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

/// The variables that unifying would bind, with their values, if it would succeed.
fn unifier(machine: &mut Machine, left: Cell, right: Cell) -> Option<Vec<[Cell; 2]>> {
    machine.speculate(|machine, start| {
        let with_value = |machine: &Machine, var: Cell| [var, machine.heap.get(var.index())];
        machine.unify(left, right).then(|| {
            machine.bound_since(start).iter().map(|&var| with_value(machine, var)).collect()
        })
    })
}

/// The same in every run, as it goes by the text of atoms. It looks at the first parts only, so
/// that how a term is shared makes no difference.
fn variant_hash(machine: &Machine, term: Cell) -> Cell {
    const PARTS: usize = 1000;
    let (mut hasher, mut parts) = (foldhash::quality::FixedState::with_seed(0).build_hasher(), 0);
    machine.heap.contains(term, |part| {
        match machine.heap.view(part) {
            Term::Var => 0.hash(&mut hasher),
            Term::Atom(name) => machine.atoms.text(name).hash(&mut hasher),
            Term::Compound(name, args) => (machine.atoms.text(name), args.len()).hash(&mut hasher),
            _ if part.is_int() => part.hash(&mut hasher),
            _ => machine.heap.box_cells(part).hash(&mut hasher),
        }
        parts += 1;
        parts == PARTS
    });
    Cell::int((hasher.finish() >> 40) as i64)
}

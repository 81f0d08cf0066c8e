//! The predicates on dicts that are hot, or need to know how one is laid out.

use super::arguments::Argument;
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell, Dict, Pair, Term};

builtins! {
    /// `Term` is a dict, such as `point{x:1, y:2}`.
    fn is_dict(machine, term: Cell) {
        Ok(machine.heap.as_dict(term).is_some())
    }

    /// `Term` is a dict with this `Tag`.
    fn is_dict(machine, term: Cell, tag: Cell) {
        let own = machine.heap.as_dict(term).map(|dict| dict.tag);
        Ok(own.is_some_and(|own| machine.unify(tag, own)))
    }

    /// `Dict` has `Value` at `Key`. If `Key` is unbound, it is each key in turn.
    fn get_dict(machine, key: Cell, dict: Cell, value: Cell) -> Flow {
        let found = as_dict(machine, dict)?;
        if key.is_var() {
            return each_pair(machine, &[Cell::int(0), dict, key, value]);
        }
        let found = found.get(&machine.program.atoms, as_key(key)?);
        Ok(found.is_some_and(|found| machine.unify(value, found)).into())
    }

    /// What `Dict.Function` in a clause or a query stands for: `Value` is that of a key, or of
    /// `get(Path)`, `get(Path, Default)`, `put(New)` or `put(Path, Value)`, or of a method that the
    /// tag's module defines as `Dict.Method := Value :- Body`. A path is a key or `Path/Key`.
    fn "."(machine, dict: Cell, function: Cell, value: Cell) -> Flow {
        let Some(found) = machine.heap.as_dict(dict).filter(|_| function.is_key()) else {
            return Ok(Flow::Call(machine.library_goal("$dict_function", &[function, dict, value])));
        };
        match found.get(&machine.program.atoms, function) {
            Some(found) => Ok(machine.unify(value, found).into()),
            None => Err(missing_key(machine, function, dict)),
        }
    }

    /// `Result` is `Dict` with `Value` at `Key`.
    fn put_dict(machine, key: Cell, dict: Cell, value: Cell, result: Cell) {
        let (old, key) = (as_dict(machine, dict)?, as_key(key)?);
        let (tag, mut pairs) = (old.tag, old.pairs.to_vec());
        match old.search(&machine.program.atoms, key) {
            Ok(at) => pairs[at][1] = value,
            Err(at) => pairs.insert(at, [key, value]),
        }
        unify_dict(machine, result, tag, &pairs)
    }

    /// `Result` is `Dict` with the pairs of `New`, which is a dict or a list as for `dict_create/3`.
    fn put_dict(machine, new: Cell, dict: Cell, result: Cell) {
        let ((tag, old), (_, mut pairs)) = (contents(machine, dict)?, contents(machine, new)?);
        pairs.extend(old);
        machine.program.atoms.sort_pairs(&mut pairs);
        pairs.dedup_by_key(|pair| pair[0]);
        unify_dict(machine, result, tag, &pairs)
    }

    /// `Dict` has this `Tag`, and the `Pairs`, each `Key-Value`, `Key=Value`, `Key:Value` or
    /// `Key(Value)`.
    fn dict_create(machine, dict: Cell, tag: Cell, pairs: Cell) {
        let (_, pairs) = contents(machine, pairs)?;
        unify_dict(machine, dict, tag, &pairs)
    }

    /// `Dict` has this `Tag`, and the `Key-Value` `Pairs`, which it gives in order of their keys.
    fn dict_pairs(machine, dict: Cell, tag: Cell, pairs: Cell) {
        if dict.is_var() {
            let (_, pairs) = contents(machine, pairs)?;
            return unify_dict(machine, dict, tag, &pairs);
        }
        let (own, found) = as_dict(machine, dict).map(|dict| (dict.tag, dict.to_vec()))?;
        let found: Vec<_> = found.iter().map(|pair| machine.heap.compound(Atom::MINUS, pair)).collect();
        let found = machine.heap.list(found);
        Ok(machine.unify(tag, own) && machine.unify(pairs, found))
    }

    /// The tags unify, and each pair of `Part` unifies with one of `Whole`.
    fn ":<"(machine, part: Cell, whole: Cell) {
        unify_shared(machine, part, whole, false)
    }

    /// The tags unify, and so do the values at each key that both dicts have.
    fn ">:<"(machine, left: Cell, right: Cell) {
        unify_shared(machine, left, right, true)
    }

    /// `Part :< Whole`, and `Rest` has the other pairs of `Whole`.
    fn select_dict(machine, part: Cell, whole: Cell, rest: Cell) {
        if !unify_shared(machine, part, whole, false)? {
            return Ok(false);
        }
        let (part, mut pairs) = (as_dict(machine, part)?, as_dict(machine, whole)?.to_vec());
        pairs.retain(|pair| part.get(&machine.program.atoms, pair[0]).is_none());
        let tag = machine.heap.new_var();
        unify_dict(machine, rest, tag, &pairs)
    }

    fn "$dict_without"(machine, key: Cell, dict: Cell, rest: Cell) {
        let (tag, mut pairs) = as_dict(machine, dict).map(|dict| (dict.tag, dict.to_vec()))?;
        pairs.retain(|pair| pair[0] != key);
        unify_dict(machine, rest, tag, &pairs)
    }

    /// The value at `Key` is the argument of `Dict` at `Position`.
    fn "$dict_position"(machine, key: Cell, dict: Cell, position: Cell) {
        match as_dict(machine, dict)?.search(&machine.program.atoms, as_key(key)?) {
            Ok(at) => Ok(machine.unify(position, Cell::size(3 + 2 * at))),
            Err(_) => Err(missing_key(machine, key, dict)),
        }
    }

    /// `Term` is finite, and has a `Dict.Function` in it.
    fn "$has_fields"(machine, term: Cell) {
        let heap = &machine.heap;
        let is_field = |part| heap.args_of::<2>(part, Atom::FIELD).is_some();
        Ok(heap.contains(term, is_field) && !heap.is_cyclic(term))
    }
}

fn as_dict(machine: &Machine, term: Cell) -> Result<Dict<'_>> {
    machine.heap.as_dict(term).ok_or_else(|| Error::type_("dict", term))
}

fn as_key(term: Cell) -> Result<Cell> {
    if term.is_key() { Ok(term) } else { Err(Error::expected("dict-key", term)) }
}

fn missing_key(machine: &mut Machine, key: Cell, dict: Cell) -> Error {
    let kind = machine.atom("key");
    Error::formal(machine.term("existence_error", &[kind, key, dict]))
}

/// The value at `key`, which must be there.
pub fn value_at(machine: &mut Machine, dict: Cell, key: Cell) -> Result<Cell> {
    let found = as_dict(machine, dict)?.get(&machine.program.atoms, as_key(key)?);
    found.ok_or_else(|| missing_key(machine, key, dict))
}

/// Puts pairs in order. It is an error for two to have the same key.
pub fn sort_distinct(machine: &mut Machine, pairs: &mut [Pair]) -> Result<()> {
    match machine.program.atoms.sort_pairs(pairs) {
        Some(key) => Err(Error::formal(machine.term("duplicate_key", &[key]))),
        None => Ok(()),
    }
}

/// The tag and the ordered pairs of a dict, or of a list that stands for one.
fn contents(machine: &mut Machine, term: Cell) -> Result<(Cell, Vec<Pair>)> {
    if term != Cell::NIL && !term.is_var() && machine.heap.uncons(term).is_none() {
        return as_dict(machine, term).map(|dict| (dict.tag, dict.to_vec()));
    }
    let items = Vec::<Cell>::fetch(machine, term)?;
    let pair = |item| match machine.heap.view(item) {
        Term::Compound(Atom::MINUS | Atom::EQUAL | Atom::COLON, &[key, value]) => {
            Ok([as_key(machine.heap.deref(key))?, value])
        }
        Term::Compound(key, &[value]) => Ok([key.into(), value]),
        _ => Err(Error::expected("key-value", item)),
    };
    let mut pairs = items.into_iter().map(pair).collect::<Result<Vec<_>>>()?;
    sort_distinct(machine, &mut pairs)?;
    Ok((machine.heap.new_var(), pairs))
}

fn unify_dict(machine: &mut Machine, term: Cell, tag: Cell, pairs: &[Pair]) -> Result<bool> {
    let dict = machine.heap.dict(tag, pairs);
    Ok(machine.unify(term, dict))
}

fn each_pair(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[at, dict, key, value] = state else { unreachable!("the state has four cells") };
    let Some((&[own_key, own_value], rest)) =
        as_dict(machine, dict)?.pairs[at.int_value() as usize..].split_first()
    else {
        return Ok(Flow::Fail);
    };
    if !rest.is_empty() {
        machine.push_retry(each_pair, &[Cell::int(at.int_value() + 1), dict, key, value]);
    }
    Ok((machine.unify(key, own_key) && machine.unify(value, own_value)).into())
}

fn unify_shared(machine: &mut Machine, left: Cell, right: Cell, may_lack: bool) -> Result<bool> {
    let (tag, pairs) = contents(machine, left)?;
    let right = match machine.heap.as_dict(right) {
        Some(_) => right,
        None => contents(machine, right).map(|(tag, pairs)| machine.heap.dict(tag, &pairs))?,
    };
    for [key, value] in pairs {
        let found = as_dict(machine, right)?.get(&machine.program.atoms, key);
        if !found.map_or(may_lack, |found| machine.unify(value, found)) {
            return Ok(false);
        }
    }
    let other = as_dict(machine, right)?.tag;
    Ok(machine.unify(tag, other))
}

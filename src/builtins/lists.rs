//! The list predicates that are too hot for the library: length, membership and sorting.

use super::arguments::{Argument, Natural, Out, OutList};
use super::dicts::value_at;
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell, Tag};

builtins! {
    /// `List` has `Length` items. A partial list is filled with fresh variables, to each length in
    /// turn if `Length` is unbound.
    fn length(machine, list: Cell, length: Out<i64>) -> Flow {
        let (known, end) = machine.heap.skip_list(list);
        match length.value {
            Some(..0) if end.is_var() || machine.program.flags.iso => {
                Err(Error::domain("not_less_than_zero", length.term))
            }
            _ if end == Cell::NIL => Ok(machine.unify_const(length.term, Cell::size(known)).into()),
            _ if !end.is_var() => Err(Error::type_("list", list)),
            Some(wanted) => match usize::try_from(wanted).unwrap_or(usize::MAX).checked_sub(known) {
                Some(missing) => Ok(extend(machine, end, missing)?.into()),
                None => Ok(Flow::Fail),
            },
            None if end == length.term => {
                Err(Error::out_of_memory().because("a list cannot be its own length"))
            }
            None => each_length(machine, &[Cell::int(0), Cell::size(known), end, length.term]),
        }
    }

    /// `Term` is a proper list.
    fn is_list(machine, term: Cell) {
        Ok(machine.heap.skip_list(term).1 == Cell::NIL)
    }

    fn "$skip_list"(machine, length: Cell, list: Cell, end: Cell) {
        let (count, rest) = machine.heap.skip_list(list);
        Ok(machine.unify(length, Cell::size(count)) && machine.unify(end, rest))
    }

    /// Unifies `Item` with the first item of `List` that it can.
    fn memberchk(machine, item: Cell, list: Cell) -> Flow {
        let mut rest = list;
        // A longer walk than the heap is one around a cycle.
        for _ in 0..machine.heap.top() {
            let Some((candidate, tail)) = machine.heap.uncons(rest) else { break };
            let candidate = machine.heap.deref(candidate);
            if item == candidate {
                return Ok(Flow::Succeed);
            }
            if (item.is_var() || candidate.is_var() || item.is_pointer())
                && !clashes(machine, item, candidate)
            {
                match machine.unify_or_undo(item, candidate) {
                    Some(true) => return Ok(Flow::Succeed),
                    Some(false) => {}
                    // Only its constraints can tell whether a variable takes the value.
                    None => {
                        return Ok(Flow::Call(
                            machine.library_goal("$first_member", &[item, rest]),
                        ));
                    }
                }
            }
            rest = tail;
        }
        match machine.heap.deref(rest) {
            Cell::NIL => Ok(Flow::Fail),
            end if end.is_var() => {
                let tail = machine.heap.new_var();
                let list = machine.heap.cons(item, tail);
                Ok(machine.unify(end, list).into())
            }
            end => Err(Error::type_("list", end)),
        }
    }

    /// `Sorted` is `List` in standard order, without duplicates.
    fn sort(machine, list: Vec<Cell>, sorted: OutList) {
        Ok(sort(machine, own_keys(list), Order::RISING_SET, sorted.0))
    }

    /// `Sorted` is `List` in standard order, with duplicates kept.
    fn msort(machine, list: Vec<Cell>, sorted: Cell) {
        Ok(sort(machine, own_keys(list), Order::RISING, sorted))
    }

    /// `Sorted` is the `Key-Value` `Pairs` in order of their keys. Equal keys keep their order.
    fn keysort(machine, pairs: Vec<Cell>, sorted: OutList) {
        let keyed = |pair: Cell| match machine.heap.args_of(pair, Atom::MINUS) {
            Some([key, _]) => Ok((machine.heap.deref(key), pair)),
            None => Err(Error::expected("pair", pair)),
        };
        let given = machine.heap.list_items(sorted.0).0;
        for pair in given.into_iter().filter(|pair| !pair.is_var()) {
            keyed(pair)?;
        }
        let items = pairs.into_iter().map(keyed).collect::<Result<_>>()?;
        Ok(sort(machine, items, Order::RISING, sorted.0))
    }

    /// `Sorted` is `List` in order of the argument at position `Key`, or of whole items if that is
    /// 0. `Order` is `@<` or `@>` to drop items with equal keys, `@=<` or `@>=` to keep them. For
    /// dicts, `Key` is one of their keys. A list of keys leads to a part of a part.
    fn sort(machine, key: Cell, order: Atom, list: Vec<Cell>, sorted: Cell) {
        let order = match machine.program.atoms.text(order) {
            "@<" | "<" => Order::RISING_SET,
            "@=<" | "=<" => Order::RISING,
            "@>" | ">" => Order { falling: true, distinct: true },
            "@>=" | ">=" => Order { falling: true, distinct: false },
            _ => return Err(Error::domain("order", order)),
        };
        let path = if key.tag() == Tag::List { Vec::fetch(machine, key)? } else { vec![key] };
        for &step in path.iter().filter(|step| step.as_atom().is_none()) {
            Natural::fetch(machine, step)?;
        }
        let mut step = |term: Cell, &key: &Cell| match key.as_int() {
            Some(0) => Ok(term),
            _ if machine.heap.as_dict(term).is_some() => value_at(machine, term, key),
            _ if !term.is_compound() => Err(Error::expected("compound", term)),
            _ => {
                let Natural(position) = Natural::fetch(machine, key)?;
                let argument = machine.heap.args(term).get(position - 1);
                argument.map(|&it| machine.heap.deref(it)).ok_or_else(|| Error::existence("argument", key))
            }
        };
        let keyed = |item| Ok((path.iter().try_fold(item, &mut step)?, item));
        let items = list.into_iter().map(keyed).collect::<Result<_>>()?;
        Ok(sort(machine, items, order, sorted))
    }
}

/// Whether two dereferenced terms differ at their roots.
#[inline]
fn clashes(machine: &Machine, left: Cell, right: Cell) -> bool {
    !left.is_var() && !right.is_var() && !machine.heap.same_root(left, right)
}

/// Binds the end of a partial list to `count` fresh variables.
fn extend(machine: &mut Machine, end: Cell, count: usize) -> Result<bool> {
    machine.ensure_cells(count.saturating_mul(2))?;
    let start = machine.heap.top();
    let list =
        machine.heap.list((0..count).map(|position| Cell::pointer(Tag::Ref, start + 2 * position)));
    Ok(machine.unify(end, list))
}

fn each_length(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[missing, known, end, length] = state else { unreachable!("the state has four cells") };
    let (count, total) = (missing.int_value(), Cell::int(known.int_value() + missing.int_value()));
    machine.push_retry(each_length, &[Cell::int(count + 1), known, end, length]);
    Ok((extend(machine, end, count as usize)? && machine.unify(length, total)).into())
}

#[derive(Clone, Copy)]
struct Order {
    falling: bool,
    distinct: bool,
}

impl Order {
    const RISING: Order = Order { falling: false, distinct: false };
    const RISING_SET: Order = Order { falling: false, distinct: true };
}

fn own_keys(items: Vec<Cell>) -> Vec<(Cell, Cell)> {
    items.into_iter().map(|item| (item, item)).collect()
}

/// So many are quickest to sort by insertion.
const FEW_TO_SORT: usize = 12;

/// Sorts `(key, item)` pairs stably, and unifies `sorted` with the items.
fn sort(machine: &mut Machine, mut items: Vec<(Cell, Cell)>, order: Order, sorted: Cell) -> bool {
    let standard = machine.order();
    let compare = |left: &(Cell, Cell), right: &(Cell, Cell)| match order.falling {
        false => standard.compare(left.0, right.0),
        true => standard.compare(right.0, left.0),
    };
    if items.iter().all(|item| item.0.is_int()) {
        let flip = if order.falling { -1 } else { 0 };
        items.sort_by_key(|item| item.0.int_value() ^ flip);
    } else if items.len() <= FEW_TO_SORT {
        for end in 1..items.len() {
            let place = (0..end).rfind(|&at| compare(&items[at], &items[end]).is_le());
            (place.map_or(0, |at| at + 1)..end).rev().for_each(|at| items.swap(at, at + 1));
        }
    } else {
        // The order of cyclic terms is not total, and the standard library's sorts may then panic.
        glidesort::sort_by(&mut items, compare);
    }
    if order.distinct {
        items.dedup_by(|later, earlier| compare(earlier, later).is_eq());
    }
    let list = machine.heap.list(items.into_iter().map(|(_, item)| item));
    machine.unify(sorted, list)
}

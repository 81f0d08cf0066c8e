//! Giving variables domains and asking for them, as ranges (`1..3\/5`) and as FD sets.
//!
//! An FD set is `empty`, `from_to(Low, High)` with each bound `n(Integer)`, `inf` or `sup`, or
//! `split(Hole, Below, Above)`. Those made here are balanced, so equal sets are identical terms.

use super::Guard;
use crate::builtins::arguments::Argument;
use crate::error::{Error, Result};
use crate::fd::{Constraint, Int, IntSet};
use crate::machine::Machine;
use crate::term::Cell;

/// An integer, or the one infinity that is allowed at this end.
fn bound(machine: &Machine, term: Cell, (name, infinity): (&str, Int)) -> Option<Int> {
    let term = machine.heap.deref(term);
    let is_infinite =
        || term.as_atom().is_some_and(|atom| machine.program.atoms.text(atom) == name);
    machine.heap.as_solver_int(term).or_else(|| is_infinite().then_some(infinity))
}

fn interval(machine: &Machine, min: Cell, max: Cell) -> Option<(Int, Int)> {
    bound(machine, min, ("inf", Int::NegativeInfinity)).zip(bound(
        machine,
        max,
        ("sup", Int::Infinity),
    ))
}

enum Node {
    Interval(Int, Int),
    Union(Cell, Cell),
}

/// The union of the intervals in a tree whose parts `node` reads.
fn read_set(
    machine: &mut Machine,
    whole: Cell,
    kind: &'static str,
    node: fn(&Machine, Cell) -> Option<Node>,
) -> Result<IntSet> {
    let (mut intervals, mut unread, mut guard) = (Vec::new(), Vec::new(), Guard::new(whole));
    let mut next = Some(whole);
    while let Some(term) = next.take().or_else(|| unread.pop()) {
        guard.step(machine)?;
        match node(machine, machine.heap.deref(term)) {
            Some(Node::Interval(min, max)) => intervals.push((min, max)),
            Some(Node::Union(a, b)) => unread.extend([b, a]),
            None if machine.heap.is_ground(term) => return Err(Error::domain(kind, whole)),
            None => {
                return Err(
                    Error::instantiation().because("a domain must be known when it is given")
                );
            }
        }
    }
    Ok(IntSet::from_intervals(intervals))
}

pub fn read_domain(machine: &mut Machine, term: Cell) -> Result<IntSet> {
    read_set(machine, term, "clpfd_domain", |machine, term| match machine.parts(term) {
        Some(("..", &[min, max])) => {
            interval(machine, min, max).map(|(min, max)| Node::Interval(min, max))
        }
        Some(("\\/", &[a, b])) => Some(Node::Union(a, b)),
        _ => machine.heap.as_solver_int(term).map(|value| Node::Interval(value.clone(), value)),
    })
}

pub fn read_fdset(machine: &mut Machine, term: Cell) -> Result<IntSet> {
    read_set(machine, term, "fdset", |machine, term| {
        let unwrapped =
            |bound| if let Some(("n", &[value])) = machine.parts(bound) { value } else { bound };
        match machine.parts(term)? {
            ("empty", []) => Some(Node::Interval(Int::ONE, Int::ZERO)),
            ("from_to", &[min, max]) => interval(machine, unwrapped(min), unwrapped(max))
                .map(|(min, max)| Node::Interval(min, max)),
            ("split", &[_, below, above]) => Some(Node::Union(below, above)),
            _ => None,
        }
    })
}

/// Recurses to the logarithm of the number of intervals.
fn fdset_term(machine: &mut Machine, intervals: &[(Int, Int)]) -> Cell {
    match intervals {
        [] => machine.atom("empty"),
        [(min, max)] => {
            let bounds = [min, max].map(|bound| {
                let term = machine.solver_int_term(bound);
                if bound.is_finite() { machine.term("n", &[term]) } else { term }
            });
            machine.term("from_to", &bounds)
        }
        _ => {
            let (below, above) = intervals.split_at(intervals.len() / 2);
            let hole = machine.solver_int_term(&(below[below.len() - 1].1.clone() + 1));
            let parts = [hole, fdset_term(machine, below), fdset_term(machine, above)];
            machine.term("split", &parts)
        }
    }
}

fn unify_fdset(machine: &mut Machine, term: Cell, set: &IntSet) -> Result<bool> {
    let made = fdset_term(machine, set.intervals());
    Ok(machine.unify(term, made))
}

fn unify_int(machine: &mut Machine, term: Cell, value: &Int) -> Result<bool> {
    let value = machine.solver_int_term(value);
    Ok(machine.unify(term, value))
}

struct FdSet(IntSet);

impl Argument for FdSet {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<FdSet> {
        read_fdset(machine, term).map(FdSet)
    }
}

/// The values that a variable or an integer may have.
struct Values(IntSet);

impl Argument for Values {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Values> {
        let term = machine.heap.deref(term);
        machine.program.db.show_constraint_operators();
        Ok(Values(match machine.known_solver_var(term) {
            Some(x) => machine.solver.store.domain(x),
            None if term.is_var() => IntSet::default().complement(),
            None => IntSet::from_values([Int::fetch(machine, term)?]),
        }))
    }
}

fn restrict(machine: &mut Machine, terms: &[Cell], set: IntSet) -> Result<bool> {
    let mut vars = Vec::with_capacity(terms.len());
    for &term in terms {
        match machine.heap.as_solver_int(term) {
            Some(value) if set.contains(&value) => {}
            Some(_) => return Ok(false),
            None => vars.push(machine.solver_var(term)?),
        }
    }
    Ok(vars.is_empty() || machine.post_constraint(Constraint::In(vars, set))?)
}

builtins! {
    /// `Var` is an integer in `Domain`: an integer, `Low..High` (with `inf` and `sup` for no
    /// bound), or a union `Domain1\/Domain2`.
    fn "in"(machine, var: Cell, domain: Cell) {
        let set = read_domain(machine, domain)?;
        restrict(machine, &[var], set)
    }

    /// Each of `Vars` is in `Domain`.
    fn ins(machine, vars: Vec<Cell>, domain: Cell) {
        let set = read_domain(machine, domain)?;
        restrict(machine, &vars, set)
    }

    /// `Var` is in the FD set `Set`.
    fn in_set(machine, var: Cell, set: FdSet) {
        restrict(machine, &[var], set.0)
    }

    /// `Term` is a variable that the solver knows.
    fn fd_var(machine, term: Cell) {
        Ok(machine.known_solver_var(term).is_some())
    }

    /// `Min` is the least value that `Var` may have, or `inf`.
    fn fd_inf(machine, var: Values, min: Cell) {
        unify_int(machine, min, var.0.min())
    }

    /// `Max` is the greatest value that `Var` may have, or `sup`.
    fn fd_sup(machine, var: Values, max: Cell) {
        unify_int(machine, max, var.0.max())
    }

    /// `Size` is the number of values that `Var` may have, or `sup`.
    fn fd_size(machine, var: Values, size: Cell) {
        unify_int(machine, size, &var.0.size())
    }

    /// `Domain` is the present domain of `Var`, as `in/2` takes it.
    fn fd_dom(machine, var: Values, domain: Cell) {
        let term = match var.0.intervals() {
            [(min, max)] => machine.interval_term(min, max),
            _ => machine.domain_term(&var.0),
        };
        Ok(machine.unify(domain, term))
    }

    /// `Set` is the present domain of `Var`, as an FD set.
    fn fd_set(machine, var: Values, set: Cell) {
        unify_fdset(machine, set, &var.0)
    }

    /// `Degree` is the number of constraints that have been posted on `Var`.
    fn fd_degree(machine, var: Cell, degree: Cell) {
        Values::fetch(machine, var)?;
        let count = machine.known_solver_var(var).map_or(0, |x| machine.solver.store.degree(x));
        Ok(machine.unify(degree, Cell::size(count)))
    }

    /// `Set` is the FD set of the values in `Domain`.
    fn range_to_fdset(machine, domain: Cell, set: Cell) {
        let values = read_domain(machine, domain)?;
        unify_fdset(machine, set, &values)
    }

    /// `Domain` has the values of the FD set `Set`, as `in/2` takes it.
    fn fdset_to_range(machine, set: FdSet, domain: Cell) {
        let term = machine.domain_term(&set.0);
        Ok(machine.unify(domain, term))
    }

    /// `Set` is the FD set of the integers in `List`.
    fn list_to_fdset(machine, list: Vec<Int>, set: Cell) {
        unify_fdset(machine, set, &IntSet::from_values(list))
    }

    /// The FD set `Set` has `Size` members, or `sup`.
    fn fdset_size(machine, set: FdSet, size: Cell) {
        unify_int(machine, size, &set.0.size())
    }

    /// The FD set `Complement` has the integers that `Set` lacks.
    fn fdset_complement(machine, set: FdSet, complement: Cell) {
        unify_fdset(machine, complement, &set.0.complement())
    }

    /// The FD set `Both` has the integers that are in `A` and in `B`.
    fn fdset_intersection(machine, a: FdSet, b: FdSet, both: Cell) {
        unify_fdset(machine, both, &a.0.intersection(&b.0))
    }

    /// The FD set `Either` has the integers that are in `A` or in `B`.
    fn fdset_union(machine, a: FdSet, b: FdSet, either: Cell) {
        unify_fdset(machine, either, &a.0.union(&b.0))
    }
}

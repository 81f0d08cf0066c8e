//! The constraints over lists of variables.

use std::sync::Arc;

use super::arithmetic::make_one;
use crate::builtins::arguments::Argument;
use crate::error::{Error, Result};
use crate::fd::{Constraint, Int, Rows, Task, Var};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Map, Set};

impl Argument for Task {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Task> {
        let Some(("task", &[start, duration, end, usage, _])) = machine.parts(term) else {
            return Err(Error::expected("task", term)
                .because("a task is task(Start, Duration, End, Usage, Name)"));
        };
        let [start, duration, end, usage] =
            [start, duration, end, usage].map(|term| machine.solver_var(term));
        Ok(Task { start: start?, duration: duration?, end: end?, usage: usage? })
    }
}

/// `Key-Count`.
struct Count(Int, Var);

impl Argument for Count {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Count> {
        match machine.heap.args_of(term, Atom::MINUS) {
            Some([key, count]) => Ok(Count(Int::fetch(machine, key)?, machine.solver_var(count)?)),
            None => Err(Error::outside("gcc_pair", term)),
        }
    }
}

fn cardinality(
    machine: &mut Machine,
    vars: Vec<Var>,
    pairs: Cell,
    by_matching: bool,
) -> Result<bool> {
    let counts: Vec<(Int, Var)> =
        Vec::fetch(machine, pairs)?.into_iter().map(|Count(key, count)| (key, count)).collect();
    if counts.iter().map(|(key, _)| key).collect::<Set<_>>().len() < counts.len() {
        return Err(Error::domain("gcc_unique_key_pairs", pairs));
    }
    machine.post_constraint(Constraint::Cardinality { vars, counts, by_matching })
}

fn cumulative(machine: &mut Machine, tasks: Vec<Task>, limit: Int) -> Result<bool> {
    let limit = machine.solver_mut().store.constant(limit);
    machine.post_constraint(Constraint::Cumulative { tasks, limit })
}

builtins! {
    /// No two of `Vars` are equal. The value of each that is known is taken from the others.
    fn all_different(machine, vars: Vec<Var>) {
        machine.post_constraint(Constraint::AllDifferent(vars))
    }

    /// No two of `Vars` are equal. Every value that is in no such assignment is removed.
    fn all_distinct(machine, vars: Vec<Var>) {
        machine.post_constraint(Constraint::AllDistinct(vars))
    }

    /// `Value` is the item of `Items` at `Index`, counting from 1.
    fn element(machine, index: Cell, items: Vec<Cell>, value: Cell) {
        if let Some(position) = index.as_int() {
            let Some(&item) = usize::try_from(position - 1).ok().and_then(|at| items.get(at))
            else {
                return Ok(false);
            };
            if item.is_var() && value.is_var() {
                return make_one(machine, item, value);
            }
        }
        let items =
            items.into_iter().map(|item| machine.solver_var(item)).collect::<Result<_>>()?;
        let (index, value) = (machine.solver_var(index)?, machine.solver_var(value)?);
        machine.post_constraint(Constraint::Element { index, items, value })
    }

    /// Each list of variables in `Tuples` equals one of the lists of integers in `Rows`.
    fn tuples_in(machine, tuples: Vec<Vec<Var>>, rows: Vec<Vec<Int>>) {
        let mut by_arity = Map::default();
        for tuple in tuples {
            let rows = by_arity
                .entry(tuple.len())
                .or_insert_with(|| Arc::new(Rows::new(tuple.len(), &rows)));
            if !machine.post_constraint(Constraint::Table(tuple, rows.clone()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `Pairs` has a `Key-Count` for each value that `Vars` may take, and `Count` of them take it.
    fn global_cardinality(machine, vars: Vec<Var>, pairs: Cell) {
        cardinality(machine, vars, pairs, true)
    }

    /// Like `global_cardinality/2`, pruning only by counting.
    fn "$fd_cardinality_by_value"(machine, vars: Vec<Var>, pairs: Cell) {
        cardinality(machine, vars, pairs, false)
    }

    fn "$fd_watch"(machine, x: Var, flag: Var) {
        machine.post_constraint(Constraint::Watch { x, flag })
    }

    /// Going from each node to its item of `Successors`, counting from 1, visits all in one cycle.
    fn circuit(machine, successors: Vec<Var>) {
        machine.post_constraint(Constraint::Circuit(successors))
    }

    /// Each of `Lists`, which have one length, is at most the next in dictionary order.
    fn lex_chain(machine, lists: Vec<Vec<Var>>) {
        Ok(lists.windows(2).all(|pair| pair[0].len() == pair[1].len())
            && machine.post_constraint(Constraint::LexChain(lists))?)
    }

    /// The tasks that begin at `Starts` and last for the integers `Durations` do not overlap.
    fn serialized(machine, starts: Vec<Var>, durations: Vec<Int>) {
        let store = &mut machine.solver_mut().store;
        let durations: Vec<Var> =
            durations.into_iter().map(|duration| store.constant(duration)).collect();
        let is_paired = starts.len() == durations.len();
        Ok(is_paired
            && machine.post_constraint(Constraint::Serialized(
                starts.into_iter().zip(durations).collect(),
            ))?)
    }

    /// Like `cumulative/2`, with a limit of 1.
    fn cumulative(machine, tasks: Vec<Task>) {
        cumulative(machine, tasks, Int::ONE)
    }

    /// At no time do the running `Tasks`, each `task(Start, Duration, End, Usage, Name)`, use more
    /// than the limit. `Options` is `[limit(Integer)]`, or `[]` for 1.
    fn cumulative(machine, tasks: Vec<Task>, options: Cell) {
        let items = Vec::<Cell>::fetch(machine, options)?;
        let limit = match (items.len(), items.first().and_then(|&option| machine.parts(option))) {
            (0, _) => Int::ONE,
            (1, Some(("limit", &[limit]))) => Int::fetch(machine, limit)?,
            _ => return Err(Error::domain("cumulative_options_empty_or_limit", options)),
        };
        cumulative(machine, tasks, limit)
    }
}

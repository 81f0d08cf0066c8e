//! Looking into tables, and forgetting them. `library(tables)` and its kin build on these.

use super::{declare, free_retired_tables, template_of};
use crate::builtins::arguments::{Natural, callable};
use crate::machine::{Goal, Machine, TableId};
use crate::term::{Cell, Layout};

builtins! {
    /// Forgets every table that is complete.
    fn abolish_all_tables(machine) {
        abolish(machine, machine.tables.current());
        Ok(true)
    }

    /// Forgets the complete tables whose goals unify with `Goal`.
    fn abolish_table_subgoals(machine, goal: Goal) {
        callable(machine, goal.term)?;
        let doomed = matching(machine, goal);
        abolish(machine, doomed);
        Ok(true)
    }

    fn "$abolish_table"(machine, id: i64) {
        abolish(machine, vec![id]);
        Ok(true)
    }

    fn "$invalidate_table"(machine, id: i64) {
        machine.tables.invalidate(id);
        Ok(true)
    }

    /// `Ids` are the tables whose goals unify with `Goal`: all of them, if that is unbound.
    fn "$tables"(machine, goal: Goal, ids: Cell) {
        let found = matching(machine, goal);
        let found = machine.heap.list(found.into_iter().map(Cell::int));
        Ok(machine.unify(ids, found))
    }

    /// Table `Id` is for `Module:Goal`, and has `Count` answers, some of which may be false.
    /// `Template` has the variables that those bind, and `Values` the arguments with a mode.
    /// `State` is `plain`, or for an incremental table `valid` or `invalid`.
    fn "$table"(machine, id: i64, goal: Cell, template: Cell, values: Cell, count: Cell, state: Cell) {
        let Some((own, own_template, own_values)) = goal_of(machine, id) else { return Ok(false) };
        let answers = machine.tables.get(id).map_or(0, |table| table.answers.count());
        let word = machine.tables.is_fresh(id).map(|is_fresh| if is_fresh { "valid" } else { "invalid" });
        let found = [own, own_template, own_values, Cell::size(answers), machine.atom(word.unwrap_or("plain"))];
        let wanted = [goal, template, values, count, state];
        Ok(wanted.into_iter().zip(found).all(|(wanted, found)| machine.unify(wanted, found)))
    }

    /// The answer at `Position` of table `Id` holds if one of `Conditions`, each a list of delays,
    /// does.
    fn "$table_answer"(machine, id: i64, position: Natural, template: Cell, values: Cell, conditions: Cell) {
        if machine.take_answer((id, position.0), template, values).is_none() {
            return Ok(false);
        }
        let doubts = machine.tables.get(id).and_then(|table| table.answers.conditions(position.0));
        let mut lists = Vec::new();
        for delays in doubts.map_or(vec![Vec::new()], <[_]>::to_vec) {
            let delays: Vec<_> = delays.into_iter().map(|it| machine.delay_as_term(it)).collect();
            lists.push(machine.heap.list(delays));
        }
        let lists = machine.heap.list(lists);
        Ok(machine.unify(conditions, lists))
    }

    /// The incremental table `Id` has called the `Goals`.
    fn "$table_uses"(machine, id: i64, goals: Cell) {
        let used = machine.goals_used_by(id);
        let used: Vec<_> = used.into_iter().map(|it| declare::reopened(machine, it).0).collect();
        let used = machine.heap.list(used);
        Ok(machine.unify(goals, used))
    }
}

pub(super) fn abolish(machine: &mut Machine, ids: Vec<TableId>) {
    ids.into_iter().for_each(|id| machine.tables.abolish(id));
    free_retired_tables(machine);
}

/// A copy of a table's qualified goal, with its template and the list of its values.
fn goal_of(machine: &mut Machine, id: TableId) -> Option<(Cell, Cell, Cell)> {
    let variant = machine.heap.restore(&machine.tables.get(id)?.goal);
    machine.copy_bare(variant, Layout::Canonical);
    let template = template_of(machine);
    let (goal, values) = declare::reopened(machine, variant);
    Some((goal, template, values))
}

fn matching(machine: &mut Machine, goal: Goal) -> Vec<TableId> {
    let mut ids = machine.tables.current();
    if let Some(functor) = machine.heap.functor(goal.term) {
        let pred = machine.known_predicate(goal.module, functor).map(|it| machine.resolve(it));
        ids.retain(|&id| {
            let top = machine.heap.top();
            let matches = machine.tables.get(id).map(|table| table.pred) == pred
                && goal_of(machine, id)
                    .is_some_and(|it| machine.can_unify(machine.heap.args(it.0)[1], goal.term));
            machine.release_heap(top);
            matches
        });
    }
    ids
}

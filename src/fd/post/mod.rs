//! Posting: from a [`Constraint`] to the propagators that enforce it.

mod expression;
mod formula;
mod sum;

pub use sum::Sum;

use super::propagators::{
    AllDifferent, AllDistinct, Cardinality, Circuit, Comparison, Cumulative, Element, LexLessEqual,
    Serialized, Table, Watch,
};
use super::{Constraint, Int, IntSet, Outcome, Poll, Store, Task, Var};

impl Store {
    /// Adds a constraint and propagates it. After an error the newest level must be popped.
    pub fn post(&mut self, constraint: Constraint, poll: Poll) -> Outcome {
        let outcome = self.add(constraint, poll).and_then(|()| self.propagate(poll));
        if outcome.is_err() {
            self.abandon_propagation();
        }
        outcome
    }

    fn add(&mut self, constraint: Constraint, poll: Poll) -> Outcome {
        match constraint {
            Constraint::In(vars, set) => {
                vars.iter().try_for_each(|&x| self.domains.restrict(x, &set))?
            }
            Constraint::Fix(x, value) => self.domains.fix(x, value)?,
            Constraint::Alias { kept, dropped } => self.alias(kept, dropped)?,
            Constraint::Compare(left, relation, right) => {
                self.post_comparison(&left, relation, &right, poll)?
            }
            Constraint::Holds(formula) => self.post_formula(&formula, poll)?,
            Constraint::AllDifferent(vars) => self.install(AllDifferent(vars)),
            Constraint::AllDistinct(vars) => self.install(AllDistinct(AllDifferent(vars))),
            Constraint::Element { index, items, value } => {
                self.domains.clamp(index, 1, items.len() as i64)?;
                self.install(Element { index, items, value });
            }
            Constraint::Table(vars, rows) => Table::post(self, vars, rows)?,
            Constraint::Cardinality { vars, counts, by_matching } => {
                self.add_cardinality(Cardinality { vars, counts, by_matching })?;
            }
            Constraint::Circuit(successors) => self.add_circuit(successors)?,
            Constraint::LexChain(lists) => {
                for pair in lists.windows(2) {
                    self.install(LexLessEqual { xs: pair[0].clone(), ys: pair[1].clone() });
                }
            }
            Constraint::Serialized(tasks) => {
                tasks.iter().try_for_each(|&(_, duration)| self.domains.raise_min(duration, 0))?;
                self.install(Serialized::new(tasks));
            }
            Constraint::Cumulative { tasks, limit } => self.add_cumulative(tasks, limit)?,
            Constraint::Watch { x, flag } => {
                self.domains.clamp(flag, 0, 1)?;
                self.install(Watch { x, seen: self.domain(x), flag });
            }
        }
        Ok(())
    }

    fn add_cardinality(&mut self, cardinality: Cardinality) -> Outcome {
        let Cardinality { vars, counts, .. } = &cardinality;
        let keys = IntSet::from_values(counts.iter().map(|(key, _)| key.clone()));
        vars.iter().try_for_each(|&x| self.domains.restrict(x, &keys))?;
        let total = vars.len() as i64;
        counts.iter().try_for_each(|&(_, count)| self.domains.clamp(count, 0, total))?;
        self.post_linear(
            Sum::new(counts.iter().map(|&(_, count)| (1, count)), -total),
            Comparison::Equal,
        )?;
        self.install(cardinality);
        Ok(())
    }

    fn add_circuit(&mut self, successors: Vec<Var>) -> Outcome {
        let nodes = successors.len() as i64;
        for (&x, node) in successors.iter().zip(1..) {
            self.domains.clamp(x, 1, nodes)?;
            if nodes > 1 {
                self.domains.remove_small(x, node)?;
            }
        }
        self.install(Circuit(AllDistinct(AllDifferent(successors))));
        Ok(())
    }

    fn add_cumulative(&mut self, tasks: Vec<Task>, limit: Var) -> Outcome {
        let capacity: Int = self.domains.min(limit);
        for task in &tasks {
            self.domains.raise_min(task.duration, 1)?;
            self.domains.clamp(task.usage, Int::ZERO, capacity.clone())?;
            self.post_linear(
                Sum::new([(1, task.start), (1, task.duration), (-1, task.end)], 0),
                Comparison::Equal,
            )?;
        }
        // No two tasks that each need over half can overlap, which brings edge finding to bear.
        let is_heavy = |task: &&Task| {
            self.domains.is_fixed(task.duration)
                && self.domains.min::<Int>(task.usage) * 2 > capacity
        };
        let heavy: Vec<(Var, Var)> =
            tasks.iter().filter(is_heavy).map(|task| (task.start, task.duration)).collect();
        if heavy.len() > 1 {
            self.install(Serialized::new(heavy));
        }
        self.install(Cumulative { tasks, limit });
        Ok(())
    }
}

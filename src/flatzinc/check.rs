//! The meaning of each constraint on fixed values, written apart from how the learner says it.

use crate::sort::LeanSort;
use foldhash::HashSet;

use crate::fd::{Binary, Comparison, Condition, Global, Literal, Primitive, Task, Var};

/// A value for each variable.
#[derive(Clone, Copy)]
pub struct Values<'a>(pub &'a [i64]);

fn for_all_pairs<T>(items: &[T], holds: impl Fn(&T, &T) -> bool) -> bool {
    items.iter().enumerate().all(|(at, a)| items[..at].iter().all(|b| holds(a, b)))
}

impl Values<'_> {
    fn of(self, x: Var) -> i64 {
        self.0[x.index()]
    }

    fn all(self, vars: &[Var]) -> impl Iterator<Item = i64> {
        vars.iter().map(move |&x| self.of(x))
    }

    fn is_true(self, literal: Literal) -> bool {
        (self.of(literal.var) == 1) != literal.negated
    }

    fn sum(self, terms: &[(i64, Var)]) -> i128 {
        terms.iter().map(|&(weight, x)| i128::from(weight) * i128::from(self.of(x))).sum()
    }

    fn count(self, vars: &[Var], value: i64) -> i64 {
        self.all(vars).filter(|&own| own == value).count() as i64
    }

    fn are_distinct(self, vars: &[Var]) -> bool {
        self.all(vars).collect::<HashSet<_>>().len() == vars.len()
    }

    /// Whether the nodes that are not their own successors form one cycle.
    fn is_one_cycle(self, successors: &[Var]) -> bool {
        let next = |node: usize| self.of(successors[node]) as usize - 1;
        let mut moving = (0..successors.len()).filter(|&node| next(node) != node);
        let Some(first) = moving.next() else { return true };
        let others = std::iter::successors(Some(next(first)), |&node| Some(next(node)));
        self.are_distinct(successors)
            && others.take_while(|&node| node != first).count() == moving.count()
    }

    fn are_apart(self, a: &Task, b: &Task, is_strict: bool) -> bool {
        let is_before =
            |a: &Task, b: &Task| self.of(a.start) + self.of(a.duration) <= self.of(b.start);
        is_before(a, b)
            || is_before(b, a)
            || !is_strict && [a, b].iter().any(|it| self.of(it.duration) == 0)
    }

    pub fn meet(self, condition: &Condition) -> bool {
        match *condition {
            Condition::Linear { ref terms, comparison, constant } => match comparison {
                Comparison::Equal => self.sum(terms) == constant.into(),
                Comparison::NotEqual => self.sum(terms) != constant.into(),
                Comparison::AtMost => self.sum(terms) <= constant.into(),
            },
            Condition::Offset { x, mirrored, offset, y } => {
                self.of(y) + if mirrored { self.of(x) } else { -self.of(x) } == offset
            }
            Condition::In(x, ref set) => set.contains(&self.of(x).into()),
            Condition::Or(ref literals) => literals.iter().any(|&literal| self.is_true(literal)),
            Condition::Equivalent(a, b) => self.is_true(a) == self.is_true(b),
            _ => unreachable!("FlatZinc has no such condition"),
        }
    }

    /// The values lie in their domains.
    pub fn satisfy(self, constraint: &Primitive) -> bool {
        match constraint {
            Primitive::Holds(condition) => self.meet(condition),
            Primitive::Reified(condition, truth) => self.meet(condition) == self.is_true(*truth),
            &Primitive::Unary { x, z, .. } => self.of(x).abs() == self.of(z),
            &Primitive::Binary { operation, x, y, z } => {
                let result = match operation {
                    Binary::Multiply => self.of(x).checked_mul(self.of(y)),
                    Binary::Quotient => self.of(x).checked_div(self.of(y)),
                    Binary::Rem => self.of(x).checked_rem(self.of(y)),
                    _ => unreachable!("FlatZinc has no such operation"),
                };
                result == Some(self.of(z))
            }
            Primitive::AllDifferent(vars) => self.are_distinct(vars),
            Primitive::Element { index, items, value } => {
                self.of(items[self.of(*index) as usize - 1]) == self.of(*value)
            }
            Primitive::Table(vars, rows) => {
                rows.iter().any(|row| row.map(|cell| cell.to_i64()).eq(self.all(vars).map(Some)))
            }
            Primitive::Cardinality { vars, counts } => counts.iter().all(|(value, count)| {
                value.to_i64().map(|value| self.count(vars, value)) == Some(self.of(*count))
            }),
            Primitive::Circuit(successors) => self.is_one_cycle(successors),
            Primitive::Lex(xs, ys) => self.all(xs).le(self.all(ys)),
            Primitive::Global(global) => self.satisfy_global(global),
            _ => unreachable!("FlatZinc has no such constraint"),
        }
    }

    fn satisfy_global(self, global: &Global) -> bool {
        match global {
            Global::Implied(condition, guard) => !self.is_true(*guard) || self.meet(condition),
            Global::Supported { terms, constant } => self.sum(terms) == (*constant).into(),
            Global::Extremum { value, items, is_least } => {
                let best = if *is_least { self.all(items).min() } else { self.all(items).max() };
                best == Some(self.of(*value))
            }
            &Global::Power { x, y, z } => {
                let (base, exponent) = (self.of(x), self.of(y));
                // Past 64, only the parity of an exponent can matter.
                let power = base.checked_pow(exponent.abs().min(64 + (exponent & 1)) as u32);
                let inverse = || power.map_or(Some(0), |power| 1_i64.checked_div(power));
                Some(self.of(z)) == if exponent < 0 { inverse() } else { power }
            }
            Global::Inverse(xs, ys) => {
                self.all(xs).zip(1..).all(|(value, at)| self.of(ys[value as usize - 1]) == at)
            }
            Global::Subcircuit(successors) => self.is_one_cycle(successors),
            Global::Quotas(vars, quotas) => {
                quotas.iter().all(|it| (it.least..=it.most).contains(&self.count(vars, it.value)))
            }
            Global::Regular(word, automaton) => {
                let step =
                    |state, symbol| Some(automaton.moves(state).find(|it| it.0 == symbol)?.1);
                self.all(word)
                    .try_fold(automaton.start, step)
                    .is_some_and(|it| automaton.accepts_in(it))
            }
            Global::Disjunctive { tasks, is_strict } => {
                for_all_pairs(tasks, |a, b| self.are_apart(a, b, *is_strict))
            }
            Global::Resource { tasks, limit } => {
                let steps = tasks.iter().flat_map(|task| {
                    let (start, usage) = (self.of(task.start), self.of(task.usage));
                    [(start, usage), (start + self.of(task.duration), -usage)]
                });
                let (mut steps, mut load): (Vec<_>, _) = (steps.collect(), 0);
                steps.lean_sort();
                steps.into_iter().all(|(_, change)| {
                    load += change;
                    load <= self.of(*limit)
                })
            }
            Global::Rectangles { rectangles, is_strict } => for_all_pairs(rectangles, |a, b| {
                a.iter().zip(b).any(|(a, b)| self.are_apart(a, b, *is_strict))
            }),
        }
    }
}

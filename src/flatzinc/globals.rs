//! The constraints that `library/` leaves to the solver. It has shifted their positions to start
//! at 1.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::arguments::{Arguments, Read};
use super::model::{Value, range};
use crate::fd::{
    Automaton, Comparison, Condition, Global, Int, IntSet, Primitive, Quota, Rows, Task, Var,
};

/// The tables so far, by the address of their array and their width, as many constraints may name
/// one. The array is kept, so that its address is not used again.
pub type Shared<'a> = HashMap<(*const Value<'a>, usize), (Rc<[Value<'a>]>, Arc<Rows>)>;

impl<'a> Arguments<'_, 'a> {
    pub fn global(&mut self, shared: &mut Shared<'a>) -> Read<Option<Primitive>> {
        let name = self.call.name;
        Ok(Some(match (name, self.count()) {
            ("fzn_all_different_int", 1) => Primitive::AllDifferent(self.vars(0)?),
            ("minipl_table", 2) => self.table(shared)?,
            ("minipl_regular", 6) => self.regular()?,
            ("minipl_circuit", 1) => {
                let successors = self.permutation(0)?;
                for (&x, own) in successors.iter().zip(1..) {
                    self.model.restrict(x, &range(own, own).complement());
                }
                Primitive::Circuit(successors)
            }
            ("minipl_subcircuit", 1) => Primitive::Global(Global::Subcircuit(self.permutation(0)?)),
            ("minipl_inverse", 2) => {
                let (xs, ys) = (self.permutation(0)?, self.permutation(1)?);
                self.model.is_refuted |= xs.len() != ys.len();
                Primitive::Global(Global::Inverse(xs, ys))
            }
            ("minipl_global_cardinality", 3) => {
                let (vars, values, counts) = (self.vars(0)?, self.ints(1)?, self.vars(2)?);
                self.ensure_alike(&[values.len(), counts.len()])?;
                counts.iter().for_each(|&it| self.model.restrict(it, &range(0, vars.len() as i64)));
                let counts = values.into_iter().map(Int::from).zip(counts).collect();
                Primitive::Cardinality { vars, counts }
            }
            ("fzn_global_cardinality_low_up", 4) => {
                let (values, least, most) = (self.ints(1)?, self.ints(2)?, self.ints(3)?);
                self.ensure_alike(&[values.len(), least.len(), most.len()])?;
                let quota =
                    |at: usize| Quota { value: values[at], least: least[at], most: most[at] };
                Primitive::Global(Global::Quotas(
                    self.vars(0)?,
                    (0..values.len()).map(quota).collect(),
                ))
            }
            ("minipl_lex_lesseq", 2) => {
                let (xs, ys) = (self.vars(0)?, self.vars(1)?);
                self.ensure_alike(&[xs.len(), ys.len()])?;
                Primitive::Lex(xs, ys)
            }
            ("fzn_cumulative", 4) => {
                let (durations, usages, limit) = (self.sizes(1)?, self.sizes(2)?, self.var(3)?);
                if !usages.is_empty() {
                    self.model.restrict(limit, &naturals());
                }
                let tasks = self.tasks(0, &durations, &usages)?;
                Primitive::Global(Global::Resource { tasks, limit })
            }
            ("fzn_disjunctive" | "fzn_disjunctive_strict", 2) => {
                let durations = self.sizes(1)?;
                let usages = vec![self.model.constant(1); durations.len()];
                let tasks = self.tasks(0, &durations, &usages)?;
                Primitive::Global(Global::Disjunctive {
                    tasks,
                    is_strict: name != "fzn_disjunctive",
                })
            }
            ("fzn_diffn" | "fzn_diffn_nonstrict", 4) => {
                let (widths, heights) = (self.vars(2)?, self.vars(3)?);
                let (xs, ys) =
                    (self.tasks(0, &widths, &heights)?, self.tasks(1, &heights, &widths)?);
                let rectangles = xs.into_iter().zip(ys).map(Into::into).collect();
                Primitive::Global(Global::Rectangles { rectangles, is_strict: name == "fzn_diffn" })
            }
            _ => return Ok(None),
        }))
    }

    fn within(&mut self, at: usize, allowed: impl Fn(usize) -> IntSet) -> Read<Vec<Var>> {
        let vars = self.vars(at)?;
        let allowed = allowed(vars.len());
        vars.iter().for_each(|&x| self.model.restrict(x, &allowed));
        Ok(vars)
    }

    fn permutation(&mut self, at: usize) -> Read<Vec<Var>> {
        self.within(at, |count| range(1, count as i64))
    }

    fn sizes(&mut self, at: usize) -> Read<Vec<Var>> {
        self.within(at, |_| naturals())
    }

    /// The tasks whose starts are the argument `at`.
    fn tasks(&mut self, at: usize, durations: &[Var], usages: &[Var]) -> Read<Vec<Task>> {
        let starts = self.vars(at)?;
        self.ensure_alike(&[starts.len(), durations.len(), usages.len()])?;
        let task = |at: usize| {
            let (start, duration, end) = (starts[at], durations[at], self.model.unbounded());
            self.model.post(Primitive::Holds(match self.model.value(duration) {
                Some(offset) => Condition::Offset { x: start, mirrored: false, offset, y: end },
                None => {
                    let terms = vec![(1, start), (1, duration), (-1, end)];
                    Condition::Linear { terms, comparison: Comparison::Equal, constant: 0 }
                }
            }));
            Task { start, duration, end, usage: usages[at] }
        };
        Ok((0..starts.len()).map(task).collect())
    }

    fn table(&mut self, shared: &mut Shared<'a>) -> Read<Primitive> {
        let (vars, wanted) = (self.vars(0)?, "an array of whole rows");
        let array = self.one(1, wanted, |_, value| match value {
            Value::Array(cells) if cells.len().checked_rem(vars.len()) == Some(0) => {
                Some(cells.clone())
            }
            _ => None,
        })?;
        let key = (array.as_ptr(), vars.len());
        if let Entry::Vacant(entry) = shared.entry(key) {
            let cells = self.ints(1)?;
            let rows =
                cells.chunks(vars.len()).map(|row| row.iter().map(|&it| it.into()).collect());
            let rows = Rows::new(vars.len(), &rows.collect::<Vec<_>>());
            self.model.bytes += size_of_val(&array[..]);
            entry.insert((array, Arc::new(rows)));
        }
        Ok(Primitive::Table(vars, shared[&key].1.clone()))
    }

    /// The arguments are the word, the count of states, the symbols, the transitions, the first
    /// state and the accepting ones.
    fn regular(&mut self) -> Read<Primitive> {
        let (states, symbols, transitions) = (self.int(1)?, self.ints(2)?, self.ints(3)?);
        let (start, accepting) = (self.int(4)?, self.set(5)?);
        let is_sound = (1..=states).contains(&start)
            && symbols.is_sorted_by(|a, b| a < b)
            && states.checked_mul(symbols.len() as i64) == Some(transitions.len() as i64)
            && transitions.iter().all(|next| (0..=states).contains(next));
        if !is_sound {
            return Err(self.fault("needs rising symbols, and for each state the next after each"));
        }
        let word = self.within(0, |_| IntSet::from_values(symbols.iter().map(|&it| it.into())))?;
        let transitions = transitions.into_iter().map(|next| next as usize).collect();
        let automaton = Automaton { symbols, transitions, start: start as usize, accepting };
        Ok(Primitive::Global(Global::Regular(word, Arc::new(automaton))))
    }
}

fn naturals() -> IntSet {
    IntSet::range(Int::ZERO, Int::Infinity)
}

//! Assigning variables to values that each take a least and a greatest number of them.
//!
//! After one assignment is found, draw an arc from value `u` to value `v` if a variable on `u`
//! could move to `v`. Add a spare node, reached from each value with room and reaching each value
//! that can spare a variable. A move belongs to some assignment exactly if its arc lies on a cycle.

use super::graph::Graph;
use super::prelude::*;

const NONE: usize = usize::MAX;

/// Variables and values are numbered from 0.
#[derive(Default)]
pub struct Assignment {
    options: Graph,
    value_of: Vec<usize>,
    holders: Vec<Vec<usize>>,
}

pub struct Solved {
    assignment: Assignment,
    /// For each value, and last for the spare node.
    components: Vec<usize>,
}

impl Assignment {
    pub fn add_variable(&mut self, values: impl IntoIterator<Item = usize>) {
        self.options.add_node(values);
        self.value_of.push(NONE);
    }

    /// Takes the least and greatest load of each value.
    pub fn solve(mut self, loads: &[(usize, usize)]) -> Outcome<Solved> {
        self.holders = vec![Vec::new(); loads.len()];
        // A move never lowers a load, so the least loads can be met first.
        let required: usize = loads.iter().map(|load| load.0).sum();
        let vars = 0..self.value_of.len();
        let placed = vars
            .clone()
            .filter(|&var| required > 0 && self.place(var, |value| loads[value].0))
            .count();
        require(placed == required)?;
        for var in vars {
            require(self.value_of[var] != NONE || self.place(var, |value| loads[value].1))?;
        }
        let mut moves = Graph::default();
        for (holders, load) in self.holders.iter().zip(loads) {
            let onward = holders.iter().flat_map(|&var| self.options.successors(var)).copied();
            moves.add_node(onward.chain((holders.len() < load.1).then_some(loads.len())));
        }
        moves
            .add_node((0..loads.len()).filter(|&value| self.holders[value].len() > loads[value].0));
        Ok(Solved { components: moves.components(), assignment: self })
    }

    /// Gives `var` a value by the shortest chain of moves that ends on one with room.
    fn place(&mut self, var: usize, capacity: impl Fn(usize) -> usize) -> bool {
        let has_room = |value: usize| self.holders[value].len() < capacity(value);
        if let Some(&value) = self.options.successors(var).iter().find(|&&value| has_room(value)) {
            self.assign(var, value);
            return true;
        }
        let mut wanted_by = vec![NONE; self.holders.len()];
        let mut queue = std::collections::VecDeque::from([var]);
        while let Some(mover) = queue.pop_front() {
            for &value in self.options.successors(mover) {
                if wanted_by[value] != NONE {
                    continue;
                }
                wanted_by[value] = mover;
                if has_room(value) {
                    let mut vacant = value;
                    while vacant != NONE {
                        vacant = self.assign(wanted_by[vacant], vacant);
                    }
                    return true;
                }
                queue.extend(&self.holders[value]);
            }
        }
        false
    }

    /// Returns the value that `var` leaves.
    fn assign(&mut self, var: usize, value: usize) -> usize {
        let left = std::mem::replace(&mut self.value_of[var], value);
        if left != NONE {
            self.holders[left].retain(|&holder| holder != var);
        }
        self.holders[value].push(var);
        left
    }
}

impl Solved {
    /// The pairs of variable and value that are in no assignment.
    pub fn unsupported(&self) -> impl Iterator<Item = (usize, usize)> {
        self.assignment.value_of.iter().enumerate().flat_map(move |(var, &own)| {
            let options = self.assignment.options.successors(var).iter();
            options
                .filter(move |&&value| self.components[value] != self.components[own])
                .map(move |&value| (var, value))
        })
    }

    /// Whether a value whose load is 0 or 1 is taken in every assignment.
    pub fn is_always_full(&self, value: usize) -> bool {
        !self.assignment.holders[value].is_empty()
            && Some(&self.components[value]) != self.components.last()
    }
}

//! An automaton, as its layered graph: a literal for each state that a word can be in at each
//! position, and for each way from one to the next. That is domain consistent.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::super::engine::{Lit, View};
use super::{Encoder, Held};
use crate::fd::{Automaton, Var};

/// The ways out of a node: for each node of the next layer, the symbols that lead there.
type Node = BTreeMap<usize, Vec<i64>>;

impl Encoder<'_> {
    /// The nodes that lie on the path of some word. States with the same futures share one.
    fn layers(&mut self, word: &[View], automaton: &Automaton) -> Held<Option<Vec<Vec<Node>>>> {
        let (mut reached, mut steps) = (vec![BTreeSet::from([automaton.start])], 0);
        for (at, &x) in word.iter().enumerate() {
            let moves = reached[at].iter().flat_map(|&state| automaton.moves(state));
            let moves = moves.filter(|it| self.model.contains(x, it.0)).inspect(|_| steps += 1);
            let next = moves.map(|(_, next)| next).collect();
            self.engine().trail.ticks += (8 * reached[at].len() * automaton.symbols.len()) as u64;
            reached.push(next);
            self.engine().ensure_room(steps)?;
            self.poll()?;
        }
        let last = reached[word.len()].iter().filter(|&&state| automaton.accepts_in(state));
        let mut node_of: HashMap<usize, usize> = last.map(|&state| (state, 0)).collect();
        let mut layers = Vec::new();
        for (&x, states) in word.iter().zip(&reached).rev() {
            let (mut nodes, later) =
                (IndexSet::<Node, FixedState>::default(), std::mem::take(&mut node_of));
            for &state in states {
                let mut node = Node::new();
                for (symbol, next) in automaton.moves(state) {
                    if let Some(&next) = later.get(&next).filter(|_| self.model.contains(x, symbol))
                    {
                        node.entry(next).or_default().push(symbol);
                    }
                }
                if !node.is_empty() {
                    node_of.insert(state, nodes.insert_full(node).0);
                }
                self.poll()?;
            }
            layers.push(nodes.into_iter().collect());
        }
        layers.reverse();
        Ok((!node_of.is_empty()).then_some(layers))
    }

    pub(super) fn add_regular(&mut self, vars: &[Var], automaton: &Automaton) -> Held {
        let word = self.views(vars)?;
        let Some(layers) = self.layers(&word, automaton)? else {
            self.clause([]);
            return Ok(());
        };
        let mut visits = vec![Lit::TRUE];
        for (x, nodes) in word.into_iter().zip(layers) {
            let mut supports: BTreeMap<i64, Vec<Lit>> =
                self.model.values(x).into_iter().map(|value| (value, Vec::new())).collect();
            let mut arrivals: BTreeMap<usize, Vec<Lit>> = BTreeMap::new();
            for (node, is_visited) in nodes.iter().zip(visits) {
                let mut departures = vec![!is_visited];
                for (&next, symbols) in node {
                    let lits: Vec<Lit> =
                        symbols.iter().map(|&it| self.model.equal(x, it)).collect();
                    let is_taken = match lits[..] {
                        _ if node.len() == 1 => is_visited,
                        [only] if nodes.len() == 1 => only,
                        _ => self.engine().add_boolean(),
                    };
                    self.clause([!is_taken, is_visited]);
                    symbols.iter().for_each(|&it| supports.entry(it).or_default().push(is_taken));
                    if symbols.len() < supports.len() {
                        self.clause(lits.into_iter().chain([!is_taken]));
                    }
                    departures.push(is_taken);
                    arrivals.entry(next).or_default().push(is_taken);
                    self.poll()?;
                }
                self.clause(departures);
            }
            for (value, mut lits) in supports {
                lits.push(!self.model.equal(x, value));
                self.clause(lits);
            }
            visits = match arrivals.len() {
                1 => vec![Lit::TRUE],
                _ => arrivals.into_values().map(|ways| self.any(ways)).collect(),
            };
        }
        Ok(())
    }
}

//! The successors form one cycle through all nodes: they are all distinct, and it is a conflict
//! when the arcs that remain no longer lead from every node to every other. A graph that is too
//! large to hold is not looked at until it has shrunk.

use super::AllDistinct;
use super::all_distinct::MAX_EDGES;
use super::graph::Graph;
use super::prelude::*;
use crate::fd::agenda::{Agenda, Id};

/// Each successor lies between 1 and the number of nodes.
#[derive(Clone)]
pub struct Circuit(pub AllDistinct);

impl Circuit {
    fn successors(&self) -> &[Var] {
        &self.0.0.0
    }
}

impl Propagator for Circuit {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        self.0.visit(visitor);
    }

    fn inline(&mut self, id: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        self.0.inline(id, agenda, domains)
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.0.prune::<N>(domains, memo)?;
        let arcs: u64 = self.successors().iter().map(|&x| domains.size(x)).sum();
        domains.spend(self.successors().len());
        if arcs > MAX_EDGES.max(self.successors().len() as u64) {
            return Ok(Status::AtFixpoint);
        }
        let (mut graph, mut values) = (Graph::default(), Vec::new());
        for &x in self.successors() {
            domains.push_values(x, &mut values);
            domains.spend(6 * values.len() + 20);
            graph.add_node(values.drain(..).map(|node| node as usize - 1));
        }
        require(graph.components().windows(2).all(|pair| pair[0] == pair[1]))?;
        Ok(Status::AtFixpoint.unless_entailed(all_fixed(domains, self.successors())))
    }

    fn export(&self) -> Primitive {
        Primitive::Circuit(self.successors().to_vec())
    }
}

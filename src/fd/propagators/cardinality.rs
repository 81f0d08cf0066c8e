//! Each key occurs among the variables as often as its count says. The counts keep between the
//! variables that have the key and those that may. By matching, the variables are domain consistent
//! with the bounds of the counts.

use super::flow::Assignment;
use super::prelude::*;

/// The variables hold only keys, and the counts lie between 0 and the number of variables.
#[derive(Clone)]
pub struct Cardinality {
    pub vars: Vec<Var>,
    pub counts: Vec<(Int, Var)>,
    pub by_matching: bool,
}

impl Propagator for Cardinality {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        visit_all(&mut self.vars, Events::DOMAIN, visitor);
        self.counts.iter_mut().for_each(|(_, count)| visitor(count, Events::BOUNDS));
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        domains.spend((self.vars.len() + 20) * self.counts.len() * 3);
        let (mut certain, mut possible) = (vec![0; self.counts.len()], vec![0; self.counts.len()]);
        let (mut assignment, mut open) = (Assignment::default(), Vec::new());
        for &x in &self.vars {
            let keys =
                (0..self.counts.len()).filter(|&key| domains.contains(x, &self.counts[key].0));
            if domains.is_fixed(x) {
                keys.for_each(|key| certain[key] += 1);
            } else {
                assignment.add_variable(keys.inspect(|&key| possible[key] += 1));
                open.push(x);
            }
        }
        let mut loads = Vec::with_capacity(self.counts.len());
        for (key, &(_, count)) in self.counts.iter().enumerate() {
            domains.clamp::<i64>(count, certain[key], certain[key] + possible[key])?;
            let (min, max): (i64, i64) = domains.bounds(count);
            loads.push(((min - certain[key]) as usize, (max - certain[key]) as usize));
        }
        if self.by_matching {
            let solved = assignment.solve(&loads)?;
            solved
                .unsupported()
                .try_for_each(|(var, key)| domains.remove(open[var], self.counts[key].0.clone()))?;
        } else {
            for ((key, _), _) in self.counts.iter().zip(loads).filter(|(_, load)| load.1 == 0) {
                open.iter().try_for_each(|&x| domains.remove(x, key.clone()))?;
            }
        }
        Ok(Status::Active.unless_entailed(open.is_empty()))
    }

    fn export(&self) -> Primitive {
        Primitive::Cardinality { vars: self.vars.clone(), counts: self.counts.clone() }
    }
}

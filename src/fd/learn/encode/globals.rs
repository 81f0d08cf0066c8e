//! The way in for each [`Global`], and those that are said in the literals of values.

use super::super::engine::{Lit, Role, Side, View};
use super::super::propagators::Subcircuit;
use super::different::MANY_VALUES;
use super::{Encoder, Held};
use crate::fd::{Global, Quota, Var};
use crate::sort::LeanSort;

impl<'a> Encoder<'a> {
    pub(super) fn add_global(&mut self, global: &'a Global) -> Held {
        match global {
            Global::Implied(condition, guard) => self.imply(*guard, condition),
            Global::Supported { terms, constant } => self.add_supported(terms, *constant),
            Global::Extremum { value, items, is_least } => {
                let signed = |x: View| if *is_least { -x } else { x };
                let (value, items) = (self.view(*value)?, self.views(items)?);
                self.add_greatest(signed(value), items.into_iter().map(signed).collect())
            }
            &Global::Power { x, y, z } => self.add_rounded_power(x, y, z),
            Global::Inverse(xs, ys) => self.add_inverse(xs, ys),
            Global::Subcircuit(successors) => self.add_subcircuit(successors),
            Global::Quotas(vars, quotas) => self.add_quotas(vars, quotas),
            Global::Regular(vars, automaton) => self.add_regular(vars, automaton),
            Global::Disjunctive { tasks, is_strict } => self.add_disjunctive(tasks, *is_strict),
            Global::Resource { tasks, limit } => self.add_loose_cumulative(tasks, *limit),
            Global::Rectangles { rectangles, is_strict } => {
                self.add_rectangles(rectangles, *is_strict)
            }
        }
    }

    fn add_inverse(&mut self, xs: &[Var], ys: &[Var]) -> Held {
        let (xs, ys) = (self.views(xs)?, self.views(ys)?);
        for (from, to) in [(&xs, &ys), (&ys, &xs)] {
            for (&x, position) in from.iter().zip(1..) {
                for value in self.model.values(x) {
                    let back = self.model.equal(to[value as usize - 1], position);
                    let forth = self.model.equal(x, value);
                    self.clause([!forth, back]);
                    self.poll()?;
                }
            }
        }
        let (_, options) = self.options(&xs)?;
        self.add_matching(options, vec![View::constant(1); xs.len()]);
        Ok(())
    }

    fn add_subcircuit(&mut self, successors: &[Var]) -> Held {
        let views = self.views(successors)?;
        self.add_all_different(views.clone())?;
        let (takers, arcs) = self.options(&views)?;
        if takers.len() == views.len() {
            let sides = arcs.iter().flatten().flat_map(|(_, lit)| [lit.side(), -lit.side()]);
            let sides: Vec<Side> = sides.collect();
            self.propagator(Subcircuit::new(arcs), Role::Costly, sides);
        }
        Ok(())
    }

    fn add_quotas(&mut self, vars: &[Var], quotas: &[Quota]) -> Held {
        let (views, count) = (self.views(vars)?, vars.len() as i64);
        let mut quotas = quotas.to_vec();
        quotas.lean_sort_by_key(|quota| quota.value);
        quotas.dedup_by(|next, kept| {
            if next.value == kept.value {
                (kept.least, kept.most) = (kept.least.max(next.least), kept.most.min(next.most));
            }
            next.value == kept.value
        });
        for quota in &mut quotas {
            (quota.least, quota.most) =
                (quota.least.clamp(0, count + 1), quota.most.clamp(-1, count));
        }
        let has_all = |&x: &View| {
            let named = quotas.iter().filter(|quota| self.model.contains(x, quota.value));
            named.count() as i64 == self.model.size(x)
        };
        // What the other values must take, or cannot, narrows each quota.
        let spare = count - quotas.iter().map(|quota| quota.least).sum::<i64>();
        let slack = quotas.iter().map(|quota| quota.most).sum::<i64>() - count;
        let is_closed = views.iter().all(has_all);
        for quota in &mut quotas {
            let least = if is_closed { quota.least.max(quota.most - slack) } else { quota.least };
            (quota.least, quota.most) = (least, quota.most.min(quota.least + spare));
            let lits: Vec<Lit> = views.iter().map(|&x| self.model.equal(x, quota.value)).collect();
            let takers: Vec<View> = lits.into_iter().map(|lit| self.indicator(lit)).collect();
            for (sign, limit) in [(1, quota.most), (-1, -quota.least)] {
                let terms: Vec<_> = takers.iter().map(|&taker| (sign, taker)).collect();
                let inequality = self.inequality(&terms, limit)?;
                self.enforce(Lit::TRUE, &inequality);
            }
            self.poll()?;
        }
        let most_values = MANY_VALUES.max(2 * quotas.len() as i64);
        if views.iter().all(|&x| self.model.size(x) <= most_values) {
            let (takers, options) = self.options(&views)?;
            let capacity = |value: &i64| {
                let at = quotas.binary_search_by_key(value, |quota| quota.value);
                View::constant(at.map_or(count, |at| quotas[at].most.max(0)))
            };
            self.add_matching(options, takers.keys().map(capacity).collect());
        }
        Ok(())
    }
}

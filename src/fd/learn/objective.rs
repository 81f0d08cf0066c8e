//! The cost as the sum that defines it, with sums inside it written out.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::encode::Inequality;
use super::engine::{Side, Trail, View};

/// The greatest magnitude that the terms may reach together.
const LARGEST_SUM: i128 = 1 << 60;

/// The cost is `offset` plus the terms, which have positive weights.
#[derive(Clone)]
pub struct Objective {
    pub cost: View,
    pub terms: Vec<(i64, Side)>,
    pub offset: i64,
}

impl Objective {
    pub fn of(cost: View, equations: &[Inequality], trail: &Trail) -> Objective {
        let mut totals: HashMap<usize, Vec<&Inequality>> = HashMap::default();
        for equation in equations {
            let span =
                |&&(weight, side): &&(i64, Side)| weight * (trail.max(side) - trail.min(side));
            let own = equation.terms.iter().find(|it| it.1.variable() == cost.side.variable());
            let widest = equation.terms.iter().max_by_key(span).filter(|it| span(it) > 1);
            if let Some(&(1, total)) = own.or(widest) {
                totals.entry(total.variable()).or_default().push(equation);
            }
        }
        let (mut weights, mut offset) = (BTreeMap::<usize, i128>::new(), i128::from(cost.offset));
        let (mut pending, mut magnitude) = (vec![(1, cost.side)], 0);
        let plain = Objective { cost, terms: vec![(1, cost.side)], offset: cost.offset };
        while let Some((weight, side)) = pending.pop() {
            magnitude += weight * i128::from(trail.max(side).abs().max(trail.min(side).abs()) + 1);
            if magnitude > LARGEST_SUM {
                return plain;
            }
            let definitions = totals.remove(&side.variable()).into_iter().flatten();
            let Some(equation) = definitions.max_by_key(|it| it.terms.len()) else {
                *weights.entry(side.variable()).or_default() +=
                    if side.is_negative() { -weight } else { weight };
                continue;
            };
            let is_forward = equation.terms.contains(&(1, side));
            let half = if is_forward { equation.reversed() } else { equation.clone() };
            offset -= weight * i128::from(half.limit);
            let parts = half.terms.into_iter().filter(|term| term.1 != -side);
            pending.extend(parts.map(|(factor, part)| (weight * i128::from(factor), part)));
        }
        let terms = weights.into_iter().filter(|it| it.1 != 0).map(|(variable, weight)| {
            let side = Side::of(variable);
            (weight.abs() as i64, if weight < 0 { -side } else { side })
        });
        Objective { cost, terms: terms.collect(), offset: offset as i64 }
    }
}

//! From floating point back to certainty. The simplex only says how much of each row to add up.
//! The sum is then worked out in integers, so it holds however those shares were rounded.

use super::super::engine::{Lit, Side, Step, Trail};

/// `terms =< limit`.
#[derive(Default)]
pub struct Proof {
    /// By variable.
    weights: Vec<i128>,
    limit: i128,
}

impl Proof {
    pub fn new(variables: usize) -> Proof {
        Proof { weights: vec![0; variables], limit: 0 }
    }

    pub fn add(&mut self, share: i128, terms: &[(usize, i64)], limit: i128) {
        terms.iter().for_each(|&(at, weight)| self.weights[at] += share * i128::from(weight));
        self.limit += share * limit;
    }

    /// Prunes as any sum does. The bound of `cost` rises only at the root, where it is of use.
    pub fn apply(&self, cost: Option<Side>, trail: &mut Trail) -> Step {
        let used = self.weights.iter().enumerate().filter(|it| *it.1 != 0);
        let terms =
            used.map(|(at, &it)| (it.abs(), if it < 0 { -Side::of(at) } else { Side::of(at) }));
        let terms: Vec<(i128, Side)> = terms.collect();
        trail.ticks += (self.weights.len() / 2 + 6 * terms.len()) as u64;
        let least: i128 = terms.iter().map(|&(weight, x)| weight * i128::from(trail.min(x))).sum();
        let slack = self.limit - least;
        if slack < 0 {
            let causes = causes(&terms, -slack - 1, trail);
            return trail.infer(Lit::FALSE, causes);
        }
        let (mut pruned, mut spare) = (Vec::new(), i128::MAX);
        for &(weight, x) in terms.iter().filter(|it| trail.level() == 0 || Some(-it.1) != cost) {
            if weight * i128::from(trail.max(x) - trail.min(x)) > slack {
                pruned.push(x.at_most(trail.min(x) + (slack / weight) as i64));
                let is_raised = trail.min(x) > trail.root_min(x);
                spare = spare.min(if is_raised { 0 } else { weight - 1 - slack % weight });
            }
        }
        if pruned.is_empty() {
            return Ok(());
        }
        let causes = causes(&terms, spare, trail);
        let reason = trail.because(causes);
        pruned.into_iter().try_for_each(|lit| trail.set(lit, reason))
    }
}

/// The bounds that give the sum its least value, less those that it can `spare`.
fn causes(terms: &[(i128, Side)], mut spare: i128, trail: &Trail) -> Vec<Lit> {
    let rise =
        |&(weight, x): &(i128, Side)| (weight * i128::from(trail.min(x) - trail.root_min(x)), x);
    let mut rises: Vec<_> = terms.iter().map(rise).filter(|it| it.0 > 0).collect();
    rises.sort_unstable();
    let needed = rises.into_iter().skip_while(|it| {
        spare -= it.0;
        spare >= 0
    });
    needed.map(|(_, x)| trail.lower(x)).collect()
}

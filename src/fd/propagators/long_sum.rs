//! The bounds of a long linear sum, kept up to date from the changes to its variables. A run then
//! costs what has changed and what it prunes, and not the length of the sum.

use super::prelude::*;
use crate::fd::domains::Ranking;
use std::cmp::Reverse;

/// A shorter sum is quicker to add up again.
pub const LONG: usize = 256;

#[derive(Clone)]
pub struct LongSum {
    /// Each coefficient and variable, with the bounds of their product as last seen.
    terms: Vec<(i64, Var, (i64, i64))>,
    widths: Ranking<Reverse<i64>>,
    low: i64,
    high: i64,
    open: usize,
}

impl LongSum {
    pub fn new(terms: impl Iterator<Item = (i64, Var)>) -> LongSum {
        let terms: Vec<_> = terms.map(|(coefficient, x)| (coefficient, x, (0, 0))).collect();
        let widths = Ranking::new(terms.iter().map(|term| Some(term.1)), Reverse(0));
        LongSum { terms, widths, low: 0, high: 0, open: 0 }
    }

    /// Looks at the domains, which must be narrow, and tells how many terms are not fixed, unless
    /// adding up again is quicker for now.
    pub fn update(&mut self, domains: &mut Domains) -> Option<usize> {
        let is_fresh = self.widths.update(domains, self.terms.len(), |domains, position| {
            let (coefficient, x, known) = &mut self.terms[position];
            let ends = [domains.get(*x).min, domains.get(*x).max].map(|end| end * *coefficient);
            let (min, max) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            (self.low, self.high) = (self.low + min - known.0, self.high + max - known.1);
            self.open = self.open + usize::from(min < max) - usize::from(known.0 < known.1);
            *known = (min, max);
            Reverse(max - min)
        });
        is_fresh.then_some(self.open)
    }

    /// Keeps the sum at most `constant`, and if it `is_equation` also at least that.
    pub fn prune(
        &self,
        domains: &mut Domains,
        constant: i64,
        is_equation: bool,
    ) -> Outcome<Status> {
        let may_rise = constant - self.low;
        let may_fall = if is_equation { self.high - constant } else { i64::MAX };
        let slack = may_rise.min(may_fall);
        require(slack >= 0)?;
        if slack >= self.high - self.low {
            return Ok(Status::Entailed);
        }
        if self.widths.least().0 <= slack {
            return Ok(Status::AtFixpoint);
        }
        for position in self.widths.below(Reverse(slack)) {
            let (coefficient, x, _) = self.terms[position];
            let (min, max): (i64, i64) = domains.bounds(x);
            let (up, down) =
                if coefficient > 0 { (may_rise, may_fall) } else { (may_fall, may_rise) };
            let steps = |room: i64| (room / coefficient.abs()).min(max - min);
            domains.clamp(x, max - steps(down), min + steps(up))?;
        }
        Ok(if is_equation { Status::Active } else { Status::AtFixpoint })
    }
}

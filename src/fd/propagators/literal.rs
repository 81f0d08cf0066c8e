//! A truth value: a variable that is 0 or 1, or its negation.

use std::ops::Not;

use super::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    pub var: Var,
    pub negated: bool,
}

impl Literal {
    #[inline(always)]
    pub fn value(self, domains: &Domains) -> Option<bool> {
        domains.value::<i64>(self.var).map(|value| (value == 1) != self.negated)
    }

    #[inline(always)]
    pub fn set(self, domains: &mut Domains, truth: bool) -> Outcome {
        domains.fix_small(self.var, i64::from(truth != self.negated))
    }
}

impl From<Var> for Literal {
    fn from(var: Var) -> Literal {
        Literal { var, negated: false }
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal { var: self.var, negated: !self.negated }
    }
}

//! One list is at most another of the same length, in dictionary order. Only the first pair that is
//! not fixed and equal is pruned; `Memo::progress` is its position.

use super::prelude::*;

#[derive(Clone)]
pub struct LexLessEqual {
    pub xs: Vec<Var>,
    pub ys: Vec<Var>,
}

impl Propagator for LexLessEqual {
    fn visit(&mut self, visitor: Visitor) {
        visit_all(&mut self.xs, Events::BOUNDS, visitor);
        visit_all(&mut self.ys, Events::BOUNDS, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        for (&x, &y) in self.xs.iter().zip(&self.ys).skip(memo.progress as usize) {
            domains.raise_min(y, domains.min::<N>(x))?;
            domains.lower_max(x, domains.max::<N>(y))?;
            if domains.max::<N>(x) < domains.min(y) {
                break;
            }
            if !all_fixed(domains, &[x, y]) {
                return Ok(Status::AtFixpoint);
            }
            memo.progress += 1;
        }
        Ok(Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Lex(self.xs.clone(), self.ys.clone())
    }
}

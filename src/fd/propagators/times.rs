//! `x * y = z`, on bounds. Once a factor is fixed, holes carry over between the other and `z`.

use super::prelude::*;
use super::{Application, Comparison};
use crate::fd::Binary;
use crate::fd::post::Sum;

#[derive(Clone)]
pub struct Times(pub Application);

/// The least and greatest of `corner` over the corners of a box.
#[inline(always)]
pub fn hull<N: Number>(a: &(N, N), b: &(N, N), corner: impl Fn(&N, &N) -> N) -> (N, N) {
    let [p, q, r, s] =
        [corner(&a.0, &b.0), corner(&a.0, &b.1), corner(&a.1, &b.0), corner(&a.1, &b.1)];
    (p.clone().min(q.clone()).min(r.clone()).min(s.clone()), p.max(q).max(r).max(s))
}

/// The negative and the positive part of a range, as far as it has them.
#[inline(always)]
pub fn signed_parts<N: Number>((min, max): (N, N)) -> impl Iterator<Item = (N, N)> {
    [(min.clone(), max.clone().min((-1).into())), (min.max(1.into()), max)]
        .into_iter()
        .filter(|(min, max)| min <= max)
}

/// The integers that a number in `divisor`, which has one sign, multiplies into `product`.
#[inline(always)]
fn quotients<N: Number>(product: &(N, N), divisor: (N, N)) -> (N, N) {
    let zero = N::from(0);
    let ((low, high), (near, far)) = if divisor.0 > zero {
        (product.clone(), divisor)
    } else {
        ((-product.1.clone(), -product.0.clone()), (-divisor.1, -divisor.0))
    };
    (
        low.ceil_div(if low > zero { &far } else { &near }),
        high.floor_div(if high < zero { &far } else { &near }),
    )
}

/// Prunes the factor `x` from the other factor and the product.
#[inline(always)]
fn prune_factor<N: Number>(domains: &mut Domains, x: Var, other: Var, z: Var) -> Outcome {
    let zero = N::from(0);
    if domains.contains(z, &zero) && domains.contains(other, &zero) {
        return Ok(());
    }
    let (product, (low, high)) = (domains.bounds::<N>(z), domains.bounds::<N>(x));
    let parts = signed_parts(domains.bounds::<N>(other))
        .map(|part| quotients(&product, part))
        .filter(|(min, max)| min.max(&low) <= max.min(&high));
    let (min, max) = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).ok_or(Stop::Conflict)?;
    domains.clamp(x, min, max)
}

/// Enforces `factor * x = z` for a factor that is not 0, in one pass.
fn scale<N: Number>(domains: &mut Domains, factor: N, x: Var, z: Var) -> Outcome<Status> {
    let (min, max) = quotients(&domains.bounds(z), (factor.clone(), factor.clone()));
    domains.clamp(x, min, max)?;
    let exact: Int = factor.clone().into();
    if domains.has_holes(z) {
        let divisor = (exact.clone(), exact.clone());
        domains
            .restrict(x, &domains.set(z).map(|min, max| quotients(&(min, max), divisor.clone())))?;
    }
    if domains.has_holes(x) {
        domains.restrict(z, &domains.set(x).map(|min, max| products(min, max, &exact)))?;
    } else {
        let (min, max) = products(domains.min(x), domains.max(x), &factor);
        domains.clamp(z, min, max)?;
    }
    Ok(if x == z {
        Status::Active
    } else {
        Status::AtFixpoint.unless_entailed(domains.is_fixed(x))
    })
}

fn products<N: Number>(min: N, max: N, factor: &N) -> (N, N) {
    let (a, b) = (min * factor.clone(), max * factor.clone());
    if *factor > 0.into() { (a, b) } else { (b, a) }
}

impl Propagator for Times {
    fn visit(&mut self, visitor: Visitor) {
        self.0.visit_for(Events::DOMAIN, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Application { x, y, z, .. } = self.0;
        if self.0.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        let zero = N::from(0);
        for (factor, other) in [(x, y), (y, x)] {
            match domains.value::<N>(factor) {
                Some(factor) if factor == zero => {
                    return domains.fix(z, zero).map(|()| Status::Entailed);
                }
                Some(factor) => return scale(domains, factor, other, z),
                None => {}
            }
        }
        let (min, max) =
            hull::<N>(&domains.bounds(x), &domains.bounds(y), |a, b| a.clone() * b.clone());
        domains.clamp(z, min, max)?;
        if !domains.contains(z, &zero) {
            domains.remove(x, zero.clone())?;
            domains.remove(y, zero)?;
        }
        prune_factor::<N>(domains, x, y, z)?;
        prune_factor::<N>(domains, y, x, z)?;
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        self.0.export()
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        let Application { x, y, z, .. } = self.0;
        match (store.value(x).map(|factor| (factor, y)))
            .or(store.value(y).map(|factor| (factor, x)))
        {
            Some(term) => {
                store.post_linear(Sum::new([term, (Int::from(-1), z)], 0), Comparison::Equal)
            }
            None => store.post_binary(Binary::Multiply, x, y, z),
        }
    }
}

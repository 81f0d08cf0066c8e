//! `y = x + offset` or `y = offset - x`. Each run makes it domain consistent, but as in SWI-Prolog
//! a new hole waits for the next change to a bound, unless the two are plainly equal.

use super::Comparison;
use super::prelude::*;
use crate::fd::post::Sum;

/// Domains that span less than this are matched 64 values at a time, not as interval lists.
const WINDOWED_SPAN: i64 = 4096;

#[derive(Clone)]
pub struct Offset {
    pub x: Var,
    pub mirrored: bool,
    pub offset: i64,
    pub y: Var,
}

/// Makes the domain of `y` the image of that of `x`, and the reverse.
#[inline]
pub fn equate<N: Number>(
    domains: &mut Domains,
    x: Var,
    mirrored: bool,
    offset: N,
    y: Var,
) -> Outcome<Status> {
    restrict_to_image(domains, x, mirrored, offset.clone(), y)?;
    restrict_to_image(domains, y, mirrored, if mirrored { offset } else { -offset }, x)?;
    Ok(Status::AtFixpoint.unless_entailed(domains.is_fixed(x)))
}

#[inline]
fn restrict_to_image<N: Number>(
    domains: &mut Domains,
    x: Var,
    mirrored: bool,
    offset: N,
    y: Var,
) -> Outcome {
    let (min, max): (N, N) = domains.bounds(x);
    let (min, max) = if mirrored { (-max, -min) } else { (min, max) };
    domains.clamp(y, min + offset.clone(), max + offset.clone())?;
    if !domains.has_holes(x) {
        return Ok(());
    }
    let offset: Int = offset.into();
    let (min, max) = (domains.get(y).min, domains.get(y).max);
    if let (true, Some(offset)) = (N::NARROW && max - min < WINDOWED_SPAN, offset.to_i64()) {
        let mut start = min;
        while start <= max {
            let image = if mirrored {
                domains.window(x, offset - start - 63).reverse_bits()
            } else {
                domains.window(x, start - offset)
            };
            domains.remove_pattern(y, start, !image)?;
            start += 64;
        }
        return Ok(());
    }
    let source = if mirrored { domains.set(x).negated() } else { domains.set(x).into_owned() };
    domains.restrict(y, &source.map(|min, max| (min + &offset, max + &offset)))
}

impl Propagator for Offset {
    fn visit(&mut self, visitor: Visitor) {
        let events =
            if self.mirrored || self.offset != 0 { Events::BOUNDS } else { Events::DOMAIN };
        visitor(&mut self.x, events);
        visitor(&mut self.y, events);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        equate(domains, self.x, self.mirrored, N::from(self.offset), self.y)
    }

    fn export(&self) -> Primitive {
        let Offset { x, mirrored, offset, y } = *self;
        Primitive::Holds(Condition::Offset { x, mirrored, offset, y })
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        let sum = if self.mirrored {
            Sum::new([(1, self.x), (1, self.y)], -self.offset)
        } else {
            Sum::new([(1, self.x), (-1, self.y)], self.offset)
        };
        store.post_linear(sum, Comparison::Equal)
    }
}

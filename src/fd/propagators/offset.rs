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

/// Which of the 64 values from `start` on are in the image of the domain of `x`.
#[inline(always)]
fn image_at(domains: &Domains, x: Var, mirrored: bool, offset: i64, start: i64) -> u64 {
    match mirrored {
        true => domains.window(x, offset - start - 63).reverse_bits(),
        false => domains.window(x, start - offset),
    }
}

#[inline(always)]
fn restrict_to_image<N: Number>(
    domains: &mut Domains,
    x: Var,
    mirrored: bool,
    offset: N,
    y: Var,
) -> Outcome {
    let start = domains.get(y).min;
    if N::NARROW
        && domains.get(y).max - start < 64
        && let Int::Small(offset) = offset.clone().into()
    {
        return domains.remove_pattern(y, start, !image_at(domains, x, mirrored, offset, start));
    }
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
            domains.remove_pattern(y, start, !image_at(domains, x, mirrored, offset, start))?;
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

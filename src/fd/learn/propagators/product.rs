//! `z = x * y` with none negative, bounds consistent.

use super::prelude::*;

#[derive(Clone)]
pub struct Product {
    pub x: View,
    pub y: View,
    pub z: View,
}

impl Propagator for Product {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let Product { x, y, z } = *self;
        let least = trail.min(x).saturating_mul(trail.min(y));
        trail.infer(z.at_least(least), [trail.lower(x), trail.lower(y)])?;
        let most = trail.max(x).saturating_mul(trail.max(y));
        let causes = match (trail.max(x), trail.max(y)) {
            (0, _) => [trail.upper(x), Lit::TRUE],
            (_, 0) => [trail.upper(y), Lit::TRUE],
            _ => [trail.upper(x), trail.upper(y)],
        };
        trail.infer(z.at_most(most), causes)?;
        let (least, most) = (trail.min(z), trail.max(z));
        if x == y {
            trail.infer(x.at_most(most.isqrt()), [trail.upper(z)])?;
            let root = if least > 0 { (least - 1).isqrt() + 1 } else { 0 };
            return trail.infer(x.at_least(root), [trail.lower(z)]);
        }
        for (factor, other) in [(x, y), (y, x)] {
            if trail.min(other) > 0 {
                let causes = [trail.upper(z), trail.lower(other)];
                trail.infer(factor.at_most(most / trail.min(other)), causes)?;
            }
            if least > 0 && trail.max(other) > 0 {
                let causes = [trail.lower(z), trail.upper(other)];
                trail.infer(factor.at_least((least - 1) / trail.max(other) + 1), causes)?;
            }
        }
        Ok(())
    }
}

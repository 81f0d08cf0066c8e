//! `z = function(x, y)`, worked out once the arguments are fixed.

use super::prelude::*;

#[derive(Clone)]
pub struct Function<F> {
    /// It gives nothing where it is undefined, or far too large for `z`.
    pub function: F,
    pub x: View,
    pub y: View,
    pub z: View,
}

impl<F: Fn(i64, i64) -> Option<i64> + Send + Clone> Propagator for Function<F> {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let (Some(x), Some(y)) = (trail.value(self.x), trail.value(self.y)) else { return Ok(()) };
        let causes = [self.x, -self.x, self.y, -self.y].map(|side| trail.lower(side));
        let Some(value) = (self.function)(x, y) else { return trail.infer(Lit::FALSE, causes) };
        trail.infer(self.z.at_least(value), causes)?;
        trail.infer(self.z.at_most(value), causes)
    }
}

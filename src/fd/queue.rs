//! The propagators that are due, first come first.

use super::agenda::Id;

/// A ring with room for every propagator, so that adding one takes no test.
#[derive(Clone, Default)]
pub struct Queue {
    /// Its length is a power of two.
    ring: Vec<Id>,
    head: usize,
    tail: usize,
}

impl Queue {
    pub fn make_room(&mut self, propagators: usize) {
        if propagators >= self.ring.len() {
            let mut ring: Vec<_> = std::iter::from_fn(|| self.pop()).collect();
            (self.head, self.tail) = (0, ring.len());
            ring.resize((2 * propagators).next_power_of_two().max(64), 0);
            self.ring = ring;
        }
    }

    /// Adds each that comes with `true`. Which do cannot be predicted, so it does not branch on that.
    #[inline(always)]
    pub fn push_if(&mut self, candidates: impl Iterator<Item = (Id, bool)>) {
        let (ring, mut tail) = (&mut self.ring[..], self.tail);
        let Some(mask) = ring.len().checked_sub(1) else { return };
        for (id, is_due) in candidates {
            ring[tail & mask] = id;
            tail += usize::from(is_due);
        }
        self.tail = tail;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Id> {
        if self.head == self.tail {
            (self.head, self.tail) = (0, 0);
            return None;
        }
        self.head += 1;
        Some(self.ring[(self.head - 1) & (self.ring.len() - 1)])
    }
}

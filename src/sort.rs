//! Stable sorting for code that is seldom hot.
//!
//! Each use of the standard sorts is compiled afresh, to several kilobytes. These share one copy.

use std::cmp::Ordering;

pub trait LeanSort<T> {
    fn lean_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Works out each key once.
    fn lean_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn lean_sort(&mut self)
    where
        T: Ord,
    {
        self.lean_sort_by(T::cmp);
    }
}

impl<T> LeanSort<T> for [T] {
    fn lean_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = order_of(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        arrange(order, &mut |one, other| self.swap(one, other));
    }

    fn lean_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<_> = self.iter().map(key).collect();
        let order = order_of(keys.len(), &mut |left, right| keys[left].cmp(&keys[right]));
        arrange(order, &mut |one, other| self.swap(one, other));
    }
}

/// The positions below `count`, in order.
#[inline(never)]
fn order_of(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by(|&left, &right| compare(left, right));
    order
}

/// Brings the item at `order[n]` to position `n`, a cycle at a time.
#[inline(never)]
fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut position = start;
        while let source = std::mem::replace(&mut order[position], position)
            && source != start
            && source != position
        {
            swap(position, source);
            position = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..100 {
            let mut items: Vec<_> = (0..count).map(|number| (random.u8(..9), number)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.lean_sort_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}

//! Sets of integers of any size and shape: the general form of a domain.

use super::Int;

/// Closed intervals in rising order, with a gap between neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IntSet {
    intervals: Vec<(Int, Int)>,
}

impl IntSet {
    pub fn range(min: Int, max: Int) -> IntSet {
        IntSet::from_intervals(vec![(min, max)])
    }

    pub fn from_values(values: impl IntoIterator<Item = Int>) -> IntSet {
        IntSet::from_intervals(values.into_iter().map(|value| (value.clone(), value)).collect())
    }

    /// The union of intervals that may be empty, overlap, and come in any order.
    pub fn from_intervals(mut intervals: Vec<(Int, Int)>) -> IntSet {
        intervals.retain(|(min, max)| min < max || (min == max && min.is_finite()));
        intervals.sort_unstable();
        intervals.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.clone() + 1;
            if touches && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            touches
        });
        IntSet { intervals }
    }

    pub fn intervals(&self) -> &[(Int, Int)] {
        &self.intervals
    }

    pub fn is_empty(&self) -> bool {
        self.intervals.is_empty()
    }

    /// The least member of a set that is not empty.
    pub fn min(&self) -> &Int {
        &self.intervals[0].0
    }

    /// The greatest member of a set that is not empty.
    pub fn max(&self) -> &Int {
        &self.intervals[self.intervals.len() - 1].1
    }

    pub fn size(&self) -> Int {
        self.intervals.iter().fold(Int::ZERO, |size, (min, max)| size + (max.clone() - min + 1))
    }

    /// The member with `rank` smaller ones, in a finite set that has as many.
    pub fn nth(&self, mut rank: Int) -> Int {
        for (min, max) in &self.intervals {
            let value = min.clone() + &rank;
            if value <= *max {
                return value;
            }
            rank = value - max - 1;
        }
        self.max().clone()
    }

    pub fn contains(&self, value: &Int) -> bool {
        self.intervals_from(value).first().is_some_and(|(min, _)| min <= value)
    }

    /// The intervals that reach `value` or lie above it.
    pub fn intervals_from(&self, value: &Int) -> &[(Int, Int)] {
        &self.intervals[self.position(value)..]
    }

    fn position(&self, value: &Int) -> usize {
        self.intervals.partition_point(|(_, max)| max < value)
    }

    /// Takes out a member.
    pub fn remove(&mut self, value: &Int) {
        let at = self.position(value);
        let (min, max) = self.intervals[at].clone();
        let parts = [(min, value.clone() - 1), (value.clone() + 1, max)];
        self.intervals.splice(at..=at, parts.into_iter().filter(|(min, max)| min <= max));
    }

    /// Takes out all below `min`, which must leave a member.
    pub fn cut_below(&mut self, min: Int) {
        self.intervals.drain(..self.position(&min));
        if min > self.intervals[0].0 {
            self.intervals[0].0 = min;
        }
    }

    /// Takes out all above `max`, which must leave a member.
    pub fn cut_above(&mut self, max: Int) {
        let kept = self.intervals.partition_point(|(min, _)| *min <= max);
        self.intervals.truncate(kept);
        if max < self.intervals[kept - 1].1 {
            self.intervals[kept - 1].1 = max;
        }
    }

    pub fn intersection(&self, other: &IntSet) -> IntSet {
        let mut intervals = Vec::new();
        for (min, max) in &self.intervals {
            let overlapping = other.intervals_from(min).iter().take_while(|(low, _)| low <= max);
            intervals.extend(
                overlapping.map(|(low, high)| (low.max(min).clone(), high.min(max).clone())),
            );
        }
        IntSet { intervals }
    }

    pub fn union(&self, other: &IntSet) -> IntSet {
        IntSet::from_intervals([self.intervals(), other.intervals()].concat())
    }

    pub fn complement(&self) -> IntSet {
        let starts = [Int::NegativeInfinity]
            .into_iter()
            .chain(self.intervals.iter().map(|(_, max)| max.clone() + 1));
        let ends = self.intervals.iter().map(|(min, _)| min.clone() - 1).chain([Int::Infinity]);
        IntSet::from_intervals(starts.zip(ends).collect())
    }

    pub fn negated(&self) -> IntSet {
        self.map(|min, max| (-max, -min))
    }

    /// The union of the images of the intervals.
    pub fn map(&self, image: impl Fn(Int, Int) -> (Int, Int)) -> IntSet {
        IntSet::from_intervals(
            self.intervals.iter().cloned().map(|(min, max)| image(min, max)).collect(),
        )
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<IntSet>() + self.intervals.capacity() * size_of::<(Int, Int)>()
    }
}

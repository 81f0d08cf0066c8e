//! Decisions by a [`Plan`](super::super::Plan).

use fastrand::Rng;

use super::super::{Cut, Pick};
use super::brancher::Brancher;
use super::{Lit, Trail, View};

/// A variable, with the literals of its values in rising order if it has them all.
#[derive(Clone)]
pub struct Target {
    pub x: View,
    pub values: Vec<(i64, Lit)>,
}

impl Target {
    fn open(&self, trail: &Trail) -> impl DoubleEndedIterator<Item = (i64, Lit)> {
        self.values.iter().copied().filter(|it| !trail.is_false(it.1))
    }

    fn bounds(&self, trail: &Trail) -> (i64, i64) {
        match self.open(trail).next().zip(self.open(trail).next_back()) {
            Some((least, greatest)) => (least.0, greatest.0),
            None => (trail.min(self.x), trail.max(self.x)),
        }
    }

    fn size(&self, trail: &Trail) -> i64 {
        match self.values[..] {
            [] => trail.max(self.x) - trail.min(self.x) + 1,
            _ => self.open(trail).count() as i64,
        }
    }

    /// The less, the sooner it is picked.
    fn rank(&self, pick: Pick, trail: &Trail, brancher: &Brancher) -> f64 {
        match pick {
            Pick::InOrder => 0.0,
            Pick::SmallestDomain => self.size(trail) as f64,
            Pick::LargestDomain => -self.size(trail) as f64,
            Pick::LowestMin => self.bounds(trail).0 as f64,
            Pick::HighestMax => -self.bounds(trail).1 as f64,
            Pick::MostRegret => {
                self.open(trail).nth(1).map_or(-1, |it| self.bounds(trail).0 - it.0) as f64
            }
            Pick::MostActive => {
                let sides = self.values.iter().map(|it| it.1.side()).chain([self.x.side]);
                self.size(trail) as f64
                    / (1e-3 + sides.map(|it| brancher.activity(it)).sum::<f64>())
            }
        }
    }

    fn first_branch(&self, cut: Cut, trail: &Trail, random: &mut Rng) -> Lit {
        let (x, (min, max), size) = (self.x, self.bounds(trail), self.size(trail));
        let nth = |at: i64, bound: Lit| self.open(trail).nth(at as usize).map_or(bound, |it| it.1);
        let lower_half = x.at_most(min + (max - min) / 2);
        match cut {
            Cut::Least => nth(0, x.at_most(min)),
            Cut::Greatest => nth(size - 1, x.at_least(max)),
            Cut::Middle => nth((size - 1) / 2, lower_half),
            Cut::Random => nth(random.i64(0..size), lower_half.negated_if(random.bool())),
            Cut::LowerHalf => lower_half,
            Cut::UpperHalf => !lower_half,
            Cut::NotLeast => !nth(0, x.at_most(min)),
            Cut::NotGreatest => !nth(size - 1, x.at_least(max)),
        }
    }
}

/// How much a guide has to say.
#[derive(Clone, Copy, PartialEq)]
pub enum Authority {
    Guess,
    Hint,
    /// It makes every decision that it can.
    Strict,
}

#[derive(Clone)]
pub struct Guide {
    pub authority: Authority,
    targets: Vec<Target>,
    /// Each with the end of its targets.
    stages: Vec<(usize, Pick, Cut)>,
    /// Levels, each with how many of the first targets are fixed from there on.
    fixed: Vec<(u32, usize)>,
    random: Rng,
}

impl Default for Guide {
    fn default() -> Guide {
        Guide::new(Authority::Guess, 0)
    }
}

impl Guide {
    pub fn new(authority: Authority, seed: u64) -> Guide {
        let (targets, stages, fixed) = Default::default();
        Guide { authority, targets, stages, fixed, random: Rng::with_seed(seed) }
    }

    pub fn add_stage(&mut self, targets: impl Iterator<Item = Target>, pick: Pick, cut: Cut) {
        self.targets.extend(targets);
        self.stages.push((self.targets.len(), pick, cut));
    }

    pub(super) fn undo(&mut self, level: u32) {
        self.fixed.truncate(self.fixed.partition_point(|it| it.0 <= level));
    }

    /// A literal that is neither true nor false, unless all its variables are fixed.
    pub(super) fn decide(&mut self, trail: &mut Trail, brancher: &Brancher) -> Option<Lit> {
        let is_open = |target: &&Target| {
            let (min, max) = target.bounds(trail);
            min < max
        };
        let known = self.fixed.last().map_or(0, |it| it.1);
        let first = known + self.targets[known..].iter().take_while(|it| !is_open(it)).count();
        if first > known {
            self.fixed.push((trail.level(), first));
        }
        let &(end, pick, cut) = self.stages.get(self.stages.partition_point(|it| it.0 <= first))?;
        let end = if pick == Pick::InOrder { first + 1 } else { end };
        let candidates = self.targets[first..end].iter().filter(is_open);
        let ranked = candidates.map(|target| (target.rank(pick, trail, brancher), target));
        let (_, target) = ranked.min_by(|a, b| a.0.total_cmp(&b.0))?;
        trail.ticks += ((end - known) * (3 + target.values.len())) as u64;
        Some(target.first_branch(cut, trail, &mut self.random))
    }
}

//! Branching: which variable comes next, which value, and the two branches that they make.

use crate::fd::domains::{Domains, Ranking, SMALL};
use crate::fd::{Int, Outcome, Store, Var};

/// Which variable comes next. Ties go to the earliest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Leftmost,
    SmallestDomain,
    /// The smallest domain, and among those the most constraints.
    MostConstrained,
    LowestMin,
    HighestMax,
    /// Whichever is quickest: no order of answers is promised.
    Free,
}

impl Selection {
    pub const ALL: [Selection; 6] = {
        use Selection::*;
        [Leftmost, SmallestDomain, MostConstrained, LowestMin, HighestMax, Free]
    };
}

/// Which value comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Up,
    Down,
    Middle,
    Random,
}

impl Order {
    pub const ALL: [Order; 4] = [Order::Up, Order::Down, Order::Middle, Order::Random];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Branching {
    /// The value or not, and then any variable.
    #[default]
    Step,
    /// Each value of the one variable in turn.
    Enumerate,
    Bisect,
}

impl Branching {
    pub const ALL: [Branching; 3] = [Branching::Step, Branching::Enumerate, Branching::Bisect];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Strategy {
    pub selection: Selection,
    pub order: Order,
    pub branching: Branching,
    pub seed: u32,
    /// How many threads the learner may start.
    pub extra_threads: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    Equal,
    NotEqual,
    AtMost,
    Above,
}

/// One side of a choice.
#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    pub x: Var,
    pub restriction: Restriction,
    pub value: &'a Int,
}

impl Branch<'_> {
    #[inline(always)]
    pub(super) fn take(self, domains: &mut Domains) -> Outcome {
        let (x, value) = (self.x, self.value.clone());
        match self.restriction {
            Restriction::Equal => domains.fix(x, value),
            Restriction::NotEqual => domains.remove(x, value),
            Restriction::AtMost => domains.lower_max(x, value),
            Restriction::Above => domains.raise_min(x, value + 1),
        }
    }
}

impl Strategy {
    pub fn is_free(&self) -> bool {
        self.selection == Selection::Free
    }

    /// What the first and the second branch of a choice say of its variable and value.
    #[inline]
    pub(super) fn restrictions(&self) -> [Restriction; 2] {
        match (self.branching, self.order) {
            (Branching::Bisect, Order::Down) => [Restriction::Above, Restriction::AtMost],
            (Branching::Bisect, _) => [Restriction::AtMost, Restriction::Above],
            _ => [Restriction::Equal, Restriction::NotEqual],
        }
    }

    /// The `candidates` are the unfixed variables, with their positions.
    #[inline]
    pub(super) fn select(
        &self,
        store: &Store,
        mut candidates: impl Iterator<Item = (usize, Var)> + Clone,
    ) -> Option<(usize, Var)> {
        let domains = &store.domains;
        match self.selection {
            Selection::Leftmost => candidates.next(),
            Selection::SmallestDomain | Selection::Free => smallest_domain(domains, candidates),
            Selection::MostConstrained => {
                let size = domains.exact_size(smallest_domain(domains, candidates.clone())?.1);
                let tied = candidates.filter(|&(_, x)| domains.exact_size(x) == size);
                tied.min_by_key(|&(_, x)| std::cmp::Reverse(store.degree(x)))
            }
            Selection::LowestMin => candidates.min_by_key(|&(_, x)| domains.exact_min(x)),
            Selection::HighestMax => {
                candidates.min_by_key(|&(_, x)| std::cmp::Reverse(domains.exact_max(x)))
            }
        }
    }

    /// The value to try for `x`, which is at `position`, or the end of its lower half.
    #[inline]
    pub(super) fn value(&self, domains: &Domains, position: usize, x: Var) -> Int {
        match (self.branching, self.order) {
            (Branching::Bisect, _) => {
                let (min, max): (Int, Int) = domains.bounds(x);
                (min + &max).truncated_div(&2.into()).min(max - 1)
            }
            (_, Order::Up) => domains.min(x),
            (_, Order::Down) => domains.max(x),
            (_, Order::Middle) => {
                domains.set(x).nth((domains.exact_size(x) - 1).floor_div(&2.into()))
            }
            (_, Order::Random) => {
                // Drawn afresh, so that it is the same whatever was searched or skipped before.
                let seed = u64::from(self.seed) << 32 ^ position as u64;
                let (draw, set) = (fastrand::Rng::with_seed(seed).i64(0..), domains.set(x));
                set.nth(Int::from(draw).modulo(&set.size()))
            }
        }
    }
}

/// Does for a long list what [`Strategy::select`] does, in time that depends on what has changed.
pub(super) struct Ranked {
    ranking: Ranking<(i64, u32, u32)>,
    /// With each variable in its first place only.
    vars: Vec<Option<Var>>,
    degrees: Vec<u32>,
}

impl Ranked {
    /// A shorter list is quicker to go through.
    pub const LONG: usize = 512;
    const FIXED: (i64, u32, u32) = (i64::MAX, 0, 0);
    /// Comes first, for a domain that is too large to rank.
    const HUGE: (i64, u32, u32) = (i64::MIN, 0, 0);

    pub fn new(store: &Store, vars: &[Option<Var>]) -> Ranked {
        let degrees = vars.iter().map(|x| x.map_or(0, |x| store.degree(x) as u32)).collect();
        let mut seen = foldhash::HashSet::default();
        let vars: Vec<_> = vars.iter().map(|x| x.filter(|&x| seen.insert(x))).collect();
        Ranked { ranking: Ranking::new(vars.iter().copied(), Ranked::FIXED), vars, degrees }
    }

    /// The position of the next variable, unless that takes a look at all of them.
    pub fn select(&mut self, domains: &mut Domains, selection: Selection) -> Option<usize> {
        let vars = &self.vars;
        let is_fresh = self.ranking.update(domains, vars.len(), |domains, position| {
            let Some(x) = vars[position].filter(|&x| !domains.is_fixed(x)) else {
                return Ranked::FIXED;
            };
            let (first, second) = match selection {
                _ if !domains.get(x).is_within(SMALL / 2) => return Ranked::HUGE,
                Selection::LowestMin => (domains.get(x).min, 0),
                Selection::HighestMax => (-domains.get(x).max, 0),
                Selection::MostConstrained => (domains.size(x) as i64, !self.degrees[position]),
                _ => (domains.size(x) as i64, 0),
            };
            (first, second, position as u32)
        });
        let least = self.ranking.least();
        (is_fresh && least != Ranked::FIXED && least != Ranked::HUGE).then_some(least.2 as usize)
    }
}

#[inline]
fn smallest_domain(
    domains: &Domains,
    candidates: impl Iterator<Item = (usize, Var)> + Clone,
) -> Option<(usize, Var)> {
    let (mut best, mut least) = (None, u64::MAX);
    for candidate in candidates.clone() {
        let size = domains.size(candidate.1);
        if size < least {
            (best, least) = (Some(candidate), size);
            if size == 2 {
                break;
            }
        }
    }
    best.or_else(|| candidates.min_by_key(|&(_, x)| domains.exact_size(x)))
}

//! Labeling: depth-first search, in SWI-Prolog's order.
//!
//! A search keeps one level of the store for each choice whose second branch is still to try. When
//! it stops at a solution, the caller takes those choices over as its own choice points, and comes
//! back to one by starting a new search from it.

use std::hash::BuildHasher;

use super::domains::Domains;
use super::{Int, Outcome, Poll, Stop, Store, Var};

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
}

impl Selection {
    pub const ALL: [Selection; 5] = {
        use Selection::*;
        [Leftmost, SmallestDomain, MostConstrained, LowestMin, HighestMax]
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
}

/// A fork in the search.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The place of its variable in the list being labeled.
    pub position: usize,
    /// The value tried, or the end of the lower half.
    pub value: Int,
    /// How many of [`Store::newly_fixed`] were fixed before it.
    pub fixed_before: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Solved,
    /// The caller asked to see the variables fixed so far.
    Paused,
}

pub struct Search<'a> {
    /// Constants are left out, as `None`, so that positions hold when variables turn into them.
    vars: &'a [Option<Var>],
    strategy: Strategy,
    /// The choices with a branch left, oldest first. Each has a level of the store.
    pub open: Vec<Choice>,
    /// No variable before this position is unfixed.
    first_unfixed: usize,
    /// The position of the variable whose values are being enumerated.
    pub enumerating: Option<usize>,
}

impl<'a> Search<'a> {
    /// A search over variables with finite domains.
    pub fn new(vars: &'a [Option<Var>], strategy: Strategy) -> Search<'a> {
        Search { vars, strategy, open: Vec::new(), first_unfixed: 0, enumerating: None }
    }

    /// Searches to the next solution, from the second branch of `resume` if there is one. It pauses
    /// after a step whose newly fixed variables satisfy `pause`. An error leaves no level open.
    pub fn run(
        &mut self,
        store: &mut Store,
        resume: Option<Choice>,
        pause: &mut dyn FnMut(&[Var]) -> bool,
        poll: Poll,
    ) -> Outcome<Progress> {
        let mut seen = store.fixed.len();
        let mut outcome = resume.map_or(Ok(()), |choice| self.second_branch(store, &choice));
        loop {
            match outcome.and_then(|()| store.propagate(poll)) {
                Ok(()) if pause(&store.fixed[seen..]) => return Ok(Progress::Paused),
                Ok(()) => {
                    seen = store.fixed.len();
                    let Some(branch) = self.descend(store) else { return Ok(Progress::Solved) };
                    outcome = branch;
                }
                Err(Stop::Conflict) => {
                    outcome = self.backtrack(store).ok_or(Stop::Conflict)?;
                    seen = store.fixed.len();
                }
                Err(stop) => {
                    self.close(store);
                    return Err(stop);
                }
            }
        }
    }

    /// The position of the variable that the next choice is about, and the choice's value.
    pub fn next_choice(&mut self, store: &Store) -> Option<(usize, Int)> {
        let (position, x) = self.select(store)?;
        Some((position, self.choose_value(&store.domains, x)))
    }

    /// Opens a choice and takes its first branch, unless all variables are fixed.
    #[inline]
    pub(super) fn descend(&mut self, store: &mut Store) -> Option<Outcome> {
        let (position, x) = self.select(store)?;
        let value = self.choose_value(&store.domains, x);
        store.tally.nodes += 1;
        self.open.push(Choice { position, value: value.clone(), fixed_before: store.fixed.len() });
        store.push_level();
        Some(match self.strategy.branching {
            Branching::Bisect => self.take_half(&mut store.domains, x, value, true),
            _ => store.domains.fix(x, value),
        })
    }

    /// Takes the second branch of the newest choice, unless there is none.
    #[inline]
    pub(super) fn backtrack(&mut self, store: &mut Store) -> Option<Outcome> {
        let Some(choice) = self.open.pop() else {
            store.abandon_propagation();
            return None;
        };
        store.undo_level();
        store.truncate_fixed(choice.fixed_before);
        Some(self.second_branch(store, &choice))
    }

    /// Drops all open choices, with their levels.
    pub(super) fn close(&mut self, store: &mut Store) {
        while let Some(choice) = self.open.pop() {
            store.undo_level();
            store.truncate_fixed(choice.fixed_before);
        }
    }

    #[inline]
    fn second_branch(&mut self, store: &mut Store, choice: &Choice) -> Outcome {
        let x = self.vars[choice.position].ok_or(Stop::Conflict)?;
        self.first_unfixed =
            if self.strategy.selection == Selection::Leftmost { choice.position } else { 0 };
        self.enumerating =
            (self.strategy.branching == Branching::Enumerate).then_some(choice.position);
        match self.strategy.branching {
            Branching::Bisect => self.take_half(&mut store.domains, x, choice.value.clone(), false),
            _ => store.domains.remove(x, choice.value.clone()),
        }
    }

    fn take_half(&self, domains: &mut Domains, x: Var, middle: Int, first: bool) -> Outcome {
        if first == (self.strategy.order == Order::Down) {
            domains.raise_min(x, middle + 1)
        } else {
            domains.lower_max(x, middle)
        }
    }

    #[inline]
    fn select(&mut self, store: &Store) -> Option<(usize, Var)> {
        let domains = &store.domains;
        let vars = self.vars;
        let unfixed = |position: usize| {
            vars[position].filter(|&x| !domains.is_fixed(x)).map(|x| (position, x))
        };
        if let Some(same) = self.enumerating.take().and_then(unfixed) {
            return Some(same);
        }
        let first = (self.first_unfixed..vars.len()).find_map(unfixed)?;
        self.first_unfixed = first.0;
        let candidates = (first.0..vars.len()).filter_map(unfixed);
        match self.strategy.selection {
            Selection::Leftmost => Some(first),
            Selection::SmallestDomain => smallest_domain(domains, candidates),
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

    #[inline]
    fn choose_value(&self, domains: &Domains, x: Var) -> Int {
        match (self.strategy.branching, self.strategy.order) {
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
                // A hash of the state, since a search that is resumed remembers nothing else.
                let set = domains.set(x);
                let hash = foldhash::quality::FixedState::with_seed(self.strategy.seed.into())
                    .hash_one((x, set.intervals()));
                set.nth(Int::from((hash >> 1) as i64).modulo(&set.size()))
            }
        }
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

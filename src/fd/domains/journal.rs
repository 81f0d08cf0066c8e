//! Which variables have changed, for those who have too many to look at them all each time.

use super::{Domains, Events, Var};

/// The latest changes to the domains that a [`Ranking`] follows, and all that backtracking makes.
/// It is off until there is one.
#[derive(Clone, Default)]
pub(super) struct Journal {
    pub is_on: bool,
    entries: Vec<Var>,
    /// How many entries came before those.
    forgotten: usize,
}

impl Journal {
    #[cold]
    #[inline(never)]
    pub fn record(&mut self, x: Var, var_count: usize) {
        if self.entries.len() > var_count {
            self.forgotten += self.entries.len();
            self.entries.clear();
        }
        self.entries.push(x);
    }
}

impl Domains {
    #[cold]
    #[inline(never)]
    pub(super) fn record_undoing(&mut self) {
        for &(x, _) in &self.trail[self.floor.trail..] {
            self.journal.record(x, self.domains.len());
        }
    }
}

/// Keeps a key for each of a list of variables, and knows where the least ones are.
#[derive(Clone)]
pub struct Ranking<Key> {
    positions: foldhash::HashMap<Var, usize>,
    /// A tournament: the keys are the second half, and each node is the least of its two children.
    tree: Vec<Key>,
    /// How much of the journal it has seen.
    seen: Option<usize>,
    /// How many more updates it declines.
    rest: u32,
}

impl<Key: Copy + Ord> Ranking<Key> {
    /// Ranking afresh takes as long as several plain looks, so it comes once in this many at most.
    const REST: u32 = 32;

    /// No variable may be there twice. `last` is the key of the positions that have none.
    pub fn new(vars: impl ExactSizeIterator<Item = Option<Var>>, last: Key) -> Ranking<Key> {
        let tree = vec![last; 2 * vars.len().next_power_of_two()];
        let positions = vars.enumerate().filter_map(|(position, x)| Some((x?, position))).collect();
        Ranking { positions, tree, seen: None, rest: 0 }
    }

    /// Asks `key_of` again for each of the `count` positions whose variable may have changed.
    /// It declines while so much changes that a plain look at every variable is quicker.
    #[must_use]
    pub fn update(
        &mut self,
        domains: &mut Domains,
        count: usize,
        mut key_of: impl FnMut(&Domains, usize) -> Key,
    ) -> bool {
        if self.rest > 0 {
            self.rest -= 1;
            return false;
        }
        domains.journal.is_on = true;
        domains.changed.iter().for_each(|&x| domains.journal.record(x, domains.domains.len()));
        let (Journal { entries, forgotten, .. }, leaves) = (&domains.journal, self.tree.len() / 2);
        let seen = self.seen.replace(forgotten + entries.len());
        let news = seen.and_then(|seen| entries.get(seen.checked_sub(*forgotten)?..));
        let Some(news) = news.filter(|news| news.len() < count / 16) else {
            if seen.is_some() {
                (self.seen, self.rest) = (None, Self::REST);
                return false;
            }
            self.positions
                .keys()
                .for_each(|x| domains.domains[x.index()].watched |= Events::TOUCHED);
            (0..count)
                .for_each(|position| self.tree[leaves + position] = key_of(domains, position));
            (1..leaves).rev().for_each(|node| self.replay(node));
            domains.spend(2 * count);
            return true;
        };
        for &x in news {
            let Some(&position) = self.positions.get(&x) else { continue };
            // Backtracking may have brought back a domain from before it was followed.
            domains.domains[x.index()].watched |= Events::TOUCHED;
            self.tree[leaves + position] = key_of(domains, position);
            (1..=leaves.ilog2()).for_each(|up| self.replay((leaves + position) >> up));
        }
        domains.spend(8 * news.len());
        true
    }

    fn replay(&mut self, node: usize) {
        self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
    }

    pub fn least(&self) -> Key {
        self.tree[1]
    }

    /// The positions whose keys are below `limit`, rising.
    pub fn below(&self, limit: Key) -> impl Iterator<Item = usize> {
        let (mut nodes, leaves) = (vec![1], self.tree.len() / 2);
        std::iter::from_fn(move || {
            loop {
                match nodes.pop()? {
                    node if self.tree[node] >= limit => {}
                    node if node >= leaves => return Some(node - leaves),
                    node => nodes.extend([2 * node + 1, 2 * node]),
                }
            }
        })
    }
}

//! No two variables are equal, domain consistent.
//!
//! Match each variable to a value of its own. Another value can serve a variable only if its owner
//! can move on, and so on, until a move ends on a free value or on the one that was given up.
//! Fixed variables are left to [`AllDifferent`], which runs first.

use super::AllDifferent;
use super::flow::Assignment;
use super::prelude::*;
use crate::fd::agenda::{Agenda, Id};
use crate::fd::domains::{SMALL, ones};

/// A larger graph of variables and values is not matched until the domains have shrunk.
pub(super) const MAX_EDGES: u64 = 1 << 22;

#[derive(Clone)]
pub struct AllDistinct(pub AllDifferent);

/// A matching of up to 64 variables to 64 values, all in words.
struct WordMatching {
    domains: [u64; 64],
    value_of: [u8; 64],
    owner_of: [u8; 64],
    taken: u64,
}

impl WordMatching {
    /// Finds `var` a value, moving others aside. It recurses at most once a value.
    fn augment(&mut self, var: usize, visited: &mut u64) -> bool {
        let free = self.domains[var] & !self.taken;
        let value = if free == 0 {
            let candidates = self.domains[var] & !*visited;
            *visited |= candidates;
            ones(candidates).find(|&value| self.augment(self.owner_of[value].into(), visited))
        } else {
            Some(free.trailing_zeros() as usize)
        };
        let Some(value) = value else { return false };
        (self.value_of[var], self.owner_of[value]) = (value as u8, var as u8);
        self.taken |= 1 << value;
        true
    }
}

/// Prunes variables whose values are all among the 64 from `base` on.
fn prune_in_words(domains: &mut Domains, vars: &[Var], base: i64) -> Outcome {
    require(vars.len() <= 64)?;
    domains.spend(vars.len() * (vars.len() / 2 + 6));
    let mut matching =
        WordMatching { domains: [0; 64], value_of: [0; 64], owner_of: [0; 64], taken: 0 };
    for (var, &x) in vars.iter().enumerate() {
        matching.domains[var] = domains.window(x, base);
        require(matching.augment(var, &mut 0))?;
    }
    let mut reach = matching.domains;
    let reach = &mut reach[..vars.len()];
    for via in 0..reach.len() {
        let (value, onward) = (matching.value_of[via], reach[via]);
        reach.iter_mut().for_each(|values| *values |= onward * (*values >> value & 1));
    }
    for (var, &x) in vars.iter().enumerate() {
        let ends = !matching.taken | 1 << matching.value_of[var];
        let stuck = |&value: &usize| reach[usize::from(matching.owner_of[value])] & ends == 0;
        let doomed = ones(matching.domains[var] & matching.taken)
            .filter(stuck)
            .fold(0, |bits, value| bits | 1 << value);
        domains.remove_pattern(x, base, doomed)?;
    }
    Ok(())
}

fn prune_in_general(domains: &mut Domains, vars: &[Var]) -> Outcome {
    // A variable with a value for everyone is never short of one: it only loses those that others
    // need.
    let is_tight =
        |x: &Var| domains.get(*x).is_within(SMALL) && domains.size(*x) < vars.len() as u64;
    let (tight, loose): (Vec<Var>, Vec<Var>) = vars.iter().copied().partition(is_tight);
    let edges: u64 = tight.iter().map(|&x| domains.size(x)).sum();
    if edges > MAX_EDGES {
        return Ok(());
    }
    domains.spend(8 * edges as usize + 4 * vars.len());
    let mut assignment = Assignment::default();
    let (mut values, mut numbers, mut own) = (Vec::new(), foldhash::HashMap::default(), Vec::new());
    for &x in &tight {
        own.clear();
        domains.push_values(x, &mut own);
        assignment.add_variable(own.iter().map(|&value| {
            *numbers.entry(value).or_insert_with(|| {
                values.push(value);
                values.len() - 1
            })
        }));
    }
    let solved = assignment.solve(&vec![(0, 1); values.len()])?;
    solved
        .unsupported()
        .try_for_each(|(var, value)| domains.remove_small(tight[var], values[value]))?;
    for value in (0..values.len()).filter(|&value| solved.is_always_full(value)) {
        loose.iter().try_for_each(|&x| domains.remove_small(x, values[value]))?;
    }
    Ok(())
}

impl AllDistinct {
    pub fn prune<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let first_run = std::mem::replace(&mut memo.progress, 1) == 0;
        if first_run {
            self.0.propagate::<N>(domains, memo)?;
        }
        let open = self.0.open_vars(domains);
        let min = open.iter().map(|&x| domains.get(x).min).min().unwrap_or(0);
        let max = open.iter().map(|&x| domains.get(x).max).max().unwrap_or(0);
        if N::NARROW && max - min < 64 {
            prune_in_words(domains, &open, min)?;
        } else {
            prune_in_general(domains, &open)?;
        }
        Ok(Status::AtFixpoint)
    }
}

impl Propagator for AllDistinct {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        visit_all(&mut self.0.0, Events::DOMAIN, visitor);
    }

    fn inline(&mut self, id: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        self.0.inline(id, agenda, domains)
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.prune::<N>(domains, memo)
    }

    fn export(&self) -> Primitive {
        Primitive::AllDistinct(self.0.0.clone())
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        self.0.is_entailed(domains)
    }
}

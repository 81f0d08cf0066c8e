//! Giving memory back: merging the levels that cuts made redundant, and dropping dead constraints.

use super::agenda::Id;
use super::{Store, Var};

impl Store {
    /// Takes a flag a level, oldest first. A level that is not kept joins the one before it.
    pub fn merge_levels(&mut self, keep: &[bool]) {
        debug_assert_eq!(keep.len(), self.levels.len());
        if keep.iter().all(|&kept| kept) {
            return;
        }
        let (mut domains, mut agenda): (Vec<_>, Vec<_>) =
            self.levels.iter_mut().map(|level| (&mut level.domains, &mut level.agenda)).unzip();
        self.domains.merge_levels(&mut domains, keep);
        self.agenda.merge_levels(&mut agenda, keep);
        let mut flags = keep.iter();
        self.levels.retain(|_| flags.next() == Some(&true));
    }

    /// How many variables are older than the newest level. [`Store::compact`] keeps those.
    pub fn settled_vars(&self) -> usize {
        self.newest_level().domains.vars
    }

    /// For each variable, whether pending constraints lead to it from one of `roots`.
    fn connected(&mut self, mut roots: Vec<Var>) -> Vec<bool> {
        let (mut live, mut seen) =
            (vec![false; self.var_count()], vec![false; self.propagators.len()]);
        let settled = self.newest_level().agenda.propagators;
        roots.iter().for_each(|x| live[x.index()] = true);
        while let Some(x) = roots.pop() {
            for id in self.agenda.propagators_of(x) {
                let propagator = &mut self.propagators[id as usize];
                if id as usize >= settled
                    && !std::mem::replace(&mut seen[id as usize], true)
                    && !propagator.is_entailed(&self.domains)
                {
                    propagator.visit(&mut |&mut y, _| {
                        if !std::mem::replace(&mut live[y.index()], true) {
                            roots.push(y);
                        }
                    });
                }
            }
        }
        live
    }

    /// Keeps `roots`, which include the settled variables, and all that pending constraints link
    /// them to. Returns for each variable whether it was kept; those are renumbered in order.
    pub fn compact(&mut self, roots: Vec<Var>) -> Vec<bool> {
        let live = self.connected(roots);
        let level = self.newest_level();
        let renumbered: Vec<Var> = live
            .iter()
            .scan(0, |next, &live| {
                Some(Var::from_index(std::mem::replace(next, *next + usize::from(live))))
            })
            .collect();
        let mut survivors = Vec::new();
        let first = level.agenda.propagators;
        for (mut propagator, id) in self.propagators.drain(first..).zip(first as Id..) {
            let mut survives =
                !self.agenda.is_retired(id) && !propagator.is_entailed(&self.domains);
            propagator.visit(&mut |x, _| {
                survives &= live[x.index()];
                *x = renumbered[x.index()];
            });
            if survives {
                survivors.push((propagator, *self.agenda.slot(id)));
            }
        }
        self.domains.compact(&live);
        self.agenda.drop_newest_propagators(level.domains.vars);
        (level.domains.vars..self.domains.len()).for_each(|_| self.agenda.add_var());
        for (propagator, slot) in survivors {
            self.attach(propagator, slot);
        }
        live
    }
}

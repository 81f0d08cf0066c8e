//! A part of the store, copied out as plain values.

use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::store::poll_at;
use super::{IntSet, Outcome, Poll, Primitive, Store, Var};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Every variable of the constraints, constants too.
    pub domains: IndexMap<Var, IntSet, FixedState>,
    pub constraints: Vec<Primitive>,
}

impl Store {
    /// The `roots`, and all that live constraints link them to.
    #[cfg(test)]
    pub fn snapshot(&self, roots: &[Var]) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.extend_snapshot(&mut snapshot, roots, &mut |_| true).unwrap();
        snapshot
    }

    /// Adds the parts of `roots` that a snapshot of this store lacks.
    pub(super) fn extend_snapshot(
        &self,
        snapshot: &mut Snapshot,
        roots: &[Var],
        poll: Poll,
    ) -> Outcome {
        let (mut seen, mut next) = (HashSet::default(), 0);
        let mut reached = roots.to_vec();
        while let Some(&x) = reached.get(next) {
            next += 1;
            poll_at(next, self, poll)?;
            if snapshot.domains.contains_key(&x) {
                continue;
            }
            snapshot.domains.insert(x, self.domain(x));
            if self.domains.is_fixed(x) {
                continue;
            }
            for id in self.agenda.propagators_of(x) {
                let propagator = &self.propagators[id as usize];
                if seen.insert(id) && !propagator.is_entailed(&self.domains) {
                    let constraint = propagator.export();
                    reached.extend(constraint.vars());
                    snapshot.constraints.push(constraint);
                    poll_at(snapshot.constraints.len(), self, poll)?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fd::{Constraint, Stop};

    #[test]
    fn copying_a_large_model_can_be_interrupted() {
        let mut store = Store::default();
        let vars: Vec<Var> = (0..5000).map(|_| store.new_var()).collect();
        for three in vars.windows(3) {
            store.post(Constraint::AllDifferent(three.to_vec()), &mut |_| true).unwrap();
        }
        let mut snapshot = Snapshot::default();
        let stopped = store.extend_snapshot(&mut snapshot, &vars[..1], &mut |_| false);
        assert_eq!(stopped, Err(Stop::Interrupted));
        assert!(snapshot.constraints.len() < 2500);
        assert_eq!(store.copy_at(0, &mut |_| false).err(), Some(Stop::Interrupted));
    }
}

//! The Booleans that only carry the truth of a condition from one constraint to others. The learner
//! is not asked for those, so that it needs no variable for them. They are worked out afterwards.

use super::check::Values;
use crate::fd::{Condition, Literal, Primitive, Snapshot, Var};

pub struct Flags<'a> {
    /// Each comes after those that its condition reads.
    definitions: Vec<(Literal, &'a Condition)>,
    /// All other variables.
    pub kept: Vec<Var>,
}

impl<'a> Flags<'a> {
    pub fn new(snapshot: &'a Snapshot, needed: impl Iterator<Item = Var>) -> Flags<'a> {
        let mut definition_of = vec![None; snapshot.domains.len()];
        for constraint in &snapshot.constraints {
            if let Primitive::Reified(condition, truth) = constraint {
                let domain = &snapshot.domains[truth.var.index()];
                if domain.min() != domain.max() {
                    definition_of[truth.var.index()].get_or_insert((*truth, condition));
                }
            }
        }
        needed.for_each(|x| definition_of[x.index()] = None);
        // Depth first. A flag that is met again while it is open lies on a cycle, and so is kept.
        let (mut definitions, mut is_derived) = (Vec::new(), vec![false; definition_of.len()]);
        let mut is_open = is_derived.clone();
        let mut pending: Vec<(Var, bool)> = snapshot.domains.keys().map(|&x| (x, false)).collect();
        while let Some((x, is_leaving)) = pending.pop() {
            let Some(definition) = definition_of[x.index()] else { continue };
            if is_leaving || is_open[x.index()] {
                (definition_of[x.index()], is_derived[x.index()]) = (None, is_leaving);
                definitions.extend(is_leaving.then_some(definition));
            } else {
                is_open[x.index()] = true;
                pending.push((x, true));
                pending.extend(definition.1.vars().into_iter().map(|part| (part, false)));
            }
        }
        let kept = snapshot.domains.keys().copied().filter(|x| !is_derived[x.index()]).collect();
        Flags { definitions, kept }
    }

    /// Adds the flags to the `values` of the kept variables.
    pub fn fill_in(&self, values: &mut [i64]) {
        for &(truth, condition) in &self.definitions {
            values[truth.var.index()] = (Values(values).meet(condition) != truth.negated).into();
        }
    }
}

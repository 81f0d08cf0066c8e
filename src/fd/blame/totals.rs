//! Conflicts that show when sums are added up.
//!
//! Where each rule of a family bounds a sum, the family bounds the total of those sums. The linear
//! relaxation of the other rules bounds that same total from the other side.

use crate::sort::LeanSort;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::linear::Linear;
use super::model::{Model, Part};
use super::{Inquest, RuleId, Rules, SECOND, joined, unless_refuted, without};
use crate::fd::learn::Plan;
use crate::fd::post::Sum;
use crate::fd::{Comparison, Constraint, Int, Outcome, Var};

/// How many totals are tried, and the most work for each.
const MOST_TRIED: usize = 12;
const WORK: u64 = SECOND;

#[derive(Clone)]
pub struct Totals {
    /// The family whose sums were added up, and its bound on their total.
    pub summed: Rules,
    pub stated: i64,
    /// Whether the total must be at least that, or else at most.
    pub is_floor: bool,
    /// The other families, and the opposite bound that follows from them and the kept rules.
    pub opposed: Rules,
    pub implied: i64,
    group: Group,
}

impl Totals {
    pub fn rules(&self) -> Rules {
        joined(&self.summed, &self.opposed)
    }
}

/// What a part bounds.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Subject {
    Sum,
    /// How often any value is taken whose count is stated.
    Counts,
    Count(Int),
}

/// The bounds that one family states in one place, on one subject and from one side.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Group {
    family: usize,
    site: usize,
    subject: Subject,
    is_floor: bool,
}

#[derive(Default)]
struct Total {
    rules: Rules,
    terms: Vec<(i64, Var)>,
    bound: i128,
}

impl Model {
    /// The variables that stand for a sum or a count.
    fn tallies(&self) -> HashSet<Var> {
        let mut tallies = HashSet::default();
        for part in self.rules.iter().flat_map(|rule| &rule.parts) {
            if let Constraint::Cardinality { counts, .. } = &part.constraint {
                tallies.extend(counts.iter().map(|it| it.1).filter(|&x| self.datum(x).is_none()));
            } else if part.vars.len() > 2
                && let Some(Linear { terms, comparison: Comparison::Equal, .. }) =
                    Linear::of(&part.constraint, |x| self.datum(x))
                && let (left, right) = terms.into_iter().partition::<Vec<_>, _>(|it| it.0 > 0)
                && let ([(_, x)], _) | (_, [(_, x)]) = (&left[..], &right[..])
            {
                tallies.insert(*x);
            }
        }
        tallies
    }

    /// Those of `rules` that have a variable which stands for a sum or a count.
    pub fn on_tallies(&self, rules: &[RuleId]) -> Rules {
        let tallies = self.tallies();
        let has_one = |&rule: &RuleId| self.vars_of(&[rule]).iter().any(|x| tallies.contains(x));
        rules.iter().copied().filter(has_one).collect()
    }

    /// Shows each bound that `part` states: its subject, whether it is a floor, its terms and itself.
    fn bounds(
        &self,
        part: &Part,
        tallies: &HashSet<Var>,
        mut see: impl FnMut(Subject, bool, &[(i64, Var)], Option<i64>),
    ) {
        match &part.constraint {
            Constraint::In(vars, set) if !set.is_empty() => {
                for &x in vars.iter().filter(|x| tallies.contains(x)) {
                    see(Subject::Sum, true, &[(1, x)], set.min().to_i64());
                    see(Subject::Sum, false, &[(1, x)], set.max().to_i64());
                }
            }
            Constraint::Cardinality { counts, .. } => {
                for (key, count) in counts {
                    let bound = self.datum(*count).and_then(|it| it.to_i64());
                    for is_floor in [true, false] {
                        see(Subject::Count(key.clone()), is_floor, &[], bound);
                        see(Subject::Counts, is_floor, &[], bound);
                    }
                }
            }
            constraint => {
                let Some(Linear { mut terms, comparison, constant }) =
                    Linear::of(constraint, |x| self.datum(x))
                else {
                    return;
                };
                let sign = terms.first().map_or(1, |term| term.0.signum());
                terms.iter_mut().for_each(|term| term.0 *= sign);
                let is_sum = terms.len() > 1 || terms.iter().any(|it| tallies.contains(&it.1));
                let sides: &[bool] = match comparison {
                    _ if !is_sum || terms.iter().any(|term| term.0 < 0) => &[],
                    Comparison::Equal => &[true, false],
                    Comparison::AtMost => &[sign < 0],
                    Comparison::NotEqual => &[],
                };
                sides.iter().for_each(|&it| see(Subject::Sum, it, &terms, Some(sign * constant)));
            }
        }
    }

    fn totals(&self, rules: &[RuleId]) -> IndexMap<Group, Total, FixedState> {
        let (mut totals, tallies) = (IndexMap::<_, Total, _>::default(), self.tallies());
        for &rule in rules {
            let family = self.rules[rule].family;
            for part in &self.rules[rule].parts {
                self.bounds(part, &tallies, |subject, is_floor, terms, bound| {
                    let Some(bound) = bound else { return };
                    let group = Group { family, site: part.site, subject, is_floor };
                    let total = totals.entry(group).or_default();
                    total.rules.extend((total.rules.last() != Some(&rule)).then_some(rule));
                    total.terms.extend(terms);
                    total.bound += i128::from(bound);
                });
            }
        }
        totals
    }
}

impl Inquest<'_> {
    /// A conflict of totals among the `active` rules, if the `suspects` have most of a family.
    pub(super) fn totals(
        &mut self,
        kept: &[RuleId],
        active: &[RuleId],
        suspects: &[RuleId],
    ) -> Outcome<Option<Totals>> {
        let model = self.model;
        let family = |rule: &RuleId| model.rules[*rule].family;
        let mut totals: Vec<_> = model.totals(active).into_iter().collect();
        totals.retain(|(_, total)| {
            let count = total.rules.iter().filter(|it| suspects.binary_search(it).is_ok()).count();
            count > 1 && 2 * count >= total.rules.len()
        });
        totals.lean_sort_by_key(|(group, _)| (group.subject.clone(), !group.is_floor));
        let suspected: IndexSet<usize, FixedState> = suspects.iter().map(family).collect();
        let members = |families: &[usize]| -> Rules {
            let families: HashSet<_> = families.iter().collect();
            active.iter().copied().filter(|rule| families.contains(&family(rule))).collect()
        };
        for (group, total) in totals.into_iter().take(MOST_TRIED) {
            let Ok(stated) = i64::try_from(total.bound) else { continue };
            let summed = members(&[group.family]);
            let kept = joined(kept, &summed);
            let mut others: Vec<usize> =
                suspected.iter().copied().filter(|&it| it != group.family).collect();
            let opposite = |inquest: &mut Self, families: &[usize]| {
                let rules = joined(&kept, &members(families));
                let bound = unless_refuted(inquest.opposite_bound(&rules, &group, &total))?;
                Ok(bound.filter(|&it| if group.is_floor { it < stated } else { it > stated }))
            };
            let Some(mut implied) = opposite(self, &others)? else { continue };
            for spared in others.clone() {
                let fewer: Vec<usize> = others.iter().copied().filter(|&it| it != spared).collect();
                if self.work_left() > 0
                    && let Some(bound) = opposite(self, &fewer)?
                {
                    (others, implied) = (fewer, bound);
                }
            }
            let (opposed, is_floor) = (members(&others), group.is_floor);
            return Ok(Some(Totals { summed, stated, is_floor, opposed, implied, group }));
        }
        Ok(None)
    }

    /// Sets that should be just enough to make the totals fit, the smallest first. Each is from one
    /// family, and goes by how much one member of that is worth.
    pub(super) fn remedies(&mut self, kept: &[RuleId], totals: &Totals) -> Outcome<Vec<Rules>> {
        let (model, rules) = (self.model, totals.rules());
        let sign = if totals.is_floor { 1 } else { -1 };
        let lack = sign * (i128::from(totals.stated) - i128::from(totals.implied));
        let mut families = IndexMap::<usize, Rules, FixedState>::default();
        rules.iter().for_each(|&it| families.entry(model.rules[it].family).or_default().push(it));
        let mut remedies = Vec::new();
        for members in families.into_values() {
            let rest = without(&rules, &members[members.len() - 1..]);
            let Some(total) = model.totals(&rest).swap_remove(&totals.group) else { continue };
            let bound = self.opposite_bound(&joined(kept, &rest), &totals.group, &total);
            let Some(bound) = unless_refuted(bound)? else { continue };
            let gain = lack - sign * (total.bound - i128::from(bound));
            let count = (lack as u128).div_ceil(gain.max(1) as u128).min(members.len() as u128);
            let sets = members.rchunks_exact(count as usize).take(3).map(<[_]>::to_vec);
            remedies.extend(sets.enumerate());
        }
        remedies.lean_sort_by_key(|(turn, set)| (*turn, set.len()));
        Ok(remedies.into_iter().map(|it| it.1).collect())
    }

    /// How far the `rules` let a total go, without the bounds of its `group`.
    fn opposite_bound(&mut self, rules: &[RuleId], group: &Group, total: &Total) -> Outcome<i64> {
        let (model, mut store) = (self.model, self.model.empty_store());
        let (mut terms, tallies) = (total.terms.clone(), model.tallies());
        for &rule in rules {
            let is_member = total.rules.binary_search(&rule).is_ok();
            for part in &model.rules[rule].parts {
                let (mut constraint, mut is_summed) = (part.constraint.clone(), false);
                if is_member && part.site == group.site {
                    model.bounds(part, &tallies, |subject, is_floor, _, bound| {
                        is_summed |= bound.is_some()
                            && (&subject, is_floor) == (&group.subject, group.is_floor);
                    });
                }
                match &mut constraint {
                    _ if !is_summed => {}
                    Constraint::Cardinality { counts, .. } => {
                        for (key, count) in
                            counts.iter_mut().filter(|it| model.datum(it.1).is_some())
                        {
                            *count = store.new_var();
                            if [Subject::Counts, Subject::Count(key.clone())]
                                .contains(&group.subject)
                            {
                                terms.push((1, *count));
                            }
                        }
                    }
                    _ => continue,
                }
                self.post(&mut store, constraint)?;
            }
        }
        let mut roots = model.vars_of(rules);
        self.bound(&mut store, &roots)?;
        let (cost, sign) = (store.new_var(), if group.is_floor { -1 } else { 1 });
        let terms = terms.into_iter().map(|(weight, x)| (sign * weight, x)).chain([(-1, cost)]);
        store.post_linear(Sum::new(terms, 0), Comparison::Equal)?;
        store.propagate(&mut |_| (self.go_on)())?;
        roots.push(cost);
        let snapshot = self.snapshot(&store, &roots)?;
        let mut learner = self.learner(&snapshot, &[cost], Plan::None)?;
        let floor = self.ask(&mut learner, |it, go_on| it.fractional_floor(cost, WORK, go_on))?;
        Ok(floor.saturating_mul(sign))
    }
}

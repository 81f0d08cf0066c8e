//! The engine's names for the store's variables. Those that differ by a constant share a variable,
//! and a flag for a condition is that condition's literal.

use foldhash::HashMap;

use super::super::GoOn;
use super::super::engine::{LARGEST, Lit, View};
use super::{Encoder, Held, Trouble};
use crate::fd::{
    Condition, Int, IntSet, Literal, Outcome, Primitive, Snapshot, Stop, Var, require,
};

/// Variables that are all `offset + base` or `offset - base`.
struct Class {
    /// That of the base.
    intervals: Vec<(i64, i64)>,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Unmade,
    Integer(View),
    /// The base has two values, one apart, and this is true at the greater.
    Flag(Lit),
}

#[derive(Clone, Copy)]
struct Member {
    class: usize,
    is_mirrored: bool,
    offset: i64,
}

pub struct Variables {
    classes: Vec<Class>,
    /// Those that the engine can hold.
    members: HashMap<Var, Member>,
    /// How often each occurs in constraints. One that is kept counts as much used.
    uses: HashMap<Var, usize>,
}

pub fn small(value: &Int) -> Held<i64> {
    value.to_i64().filter(|value| (-LARGEST..=LARGEST).contains(value)).ok_or(Trouble::Unheld)
}

pub fn is_small(domain: &IntSet) -> bool {
    small(domain.min()).is_ok() && small(domain.max()).is_ok()
}

impl Variables {
    pub fn new(snapshot: &Snapshot, kept: &[Var], go_on: GoOn) -> Outcome<Variables> {
        let mut uses: HashMap<Var, usize> = kept.iter().map(|&x| (x, 3)).collect();
        let bounded = super::results::bound_results(snapshot, go_on)?;
        let domain_of = |x: Var| bounded.get(&x).unwrap_or(&snapshot.domains[&x]);
        let mut twins: HashMap<Var, Vec<(Var, bool, i64)>> = HashMap::default();
        let mut poll = |count: usize| match count % 1024 {
            0 if !go_on() => Err(Stop::Interrupted),
            _ => Ok(()),
        };
        for (constraint, count) in snapshot.constraints.iter().zip(1..) {
            poll(count)?;
            constraint.vars().into_iter().for_each(|x| *uses.entry(x).or_default() += 1);
            if let Primitive::Holds(Condition::Offset { x, mirrored, offset, y }) = *constraint {
                twins.entry(x).or_default().push((y, mirrored, offset));
                let back = if mirrored { offset } else { -offset };
                twins.entry(y).or_default().push((x, mirrored, back));
            }
        }
        let mut variables = Variables { classes: Vec::new(), members: HashMap::default(), uses };
        for (&base, count) in snapshot.domains.keys().zip(1..) {
            poll(count)?;
            if !is_small(domain_of(base)) || variables.members.contains_key(&base) {
                continue;
            }
            let (class, mut domain) = (variables.classes.len(), domain_of(base).clone());
            let mut pending = vec![(base, Member { class, is_mirrored: false, offset: 0 })];
            while let Some((x, member)) = pending.pop() {
                if !is_small(domain_of(x)) || variables.members.contains_key(&x) {
                    continue;
                }
                variables.members.insert(x, member);
                if x != base {
                    let shift = |min: Int, max: Int| (min - member.offset, max - member.offset);
                    let own = domain_of(x).map(shift);
                    domain =
                        domain.intersection(&if member.is_mirrored { own.negated() } else { own });
                }
                for &(y, mirrored, offset) in twins.get(&x).into_iter().flatten() {
                    let offset = offset + if mirrored { -member.offset } else { member.offset };
                    let is_mirrored = member.is_mirrored != mirrored;
                    pending.push((y, Member { class, is_mirrored, offset }));
                }
            }
            require(!domain.is_empty())?;
            let ends = domain.intervals().iter();
            let intervals = ends.filter_map(|(min, max)| min.to_i64().zip(max.to_i64())).collect();
            variables.classes.push(Class { intervals, form: Form::Unmade });
        }
        Ok(variables)
    }

    pub fn uses(&self, x: Var) -> usize {
        self.uses.get(&x).copied().unwrap_or(0)
    }

    pub fn holds(&self, x: Var) -> bool {
        self.members.contains_key(&x)
    }

    /// Whether the engine has a name for `x` by now.
    pub fn is_made(&self, x: Var) -> bool {
        self.member(x).is_ok_and(|it| !matches!(self.classes[it.class].form, Form::Unmade))
    }

    fn member(&self, x: Var) -> Held<Member> {
        self.members.get(&x).copied().ok_or(Trouble::Unheld)
    }

    /// Whether the names of `x` and `y` say that `y` is `offset` plus `x`, or minus if `mirrored`.
    pub fn are_twins(&self, x: Var, mirrored: bool, offset: i64, y: Var) -> bool {
        let (Ok(x), Ok(y)) = (self.member(x), self.member(y)) else { return false };
        let offset = offset + if mirrored { -x.offset } else { x.offset };
        (x.class, x.is_mirrored != mirrored, offset) == (y.class, y.is_mirrored, y.offset)
    }

    /// The value of a variable that has only one.
    pub fn constant(&self, x: Var) -> Option<i64> {
        let member = self.members.get(&x)?;
        let &[(min, max)] = &self.classes[member.class].intervals[..] else { return None };
        (min == max).then_some(member.offset + if member.is_mirrored { -min } else { min })
    }

    /// Whether `x` can be `value`, without giving it a variable.
    pub fn allows(&self, x: Var, value: i64) -> Held<bool> {
        let Member { class, is_mirrored, offset } = self.member(x)?;
        let (base, intervals) = (
            if is_mirrored { offset - value } else { value - offset },
            &self.classes[class].intervals,
        );
        let next = intervals.get(intervals.partition_point(|interval| interval.1 < base));
        Ok(next.is_some_and(|interval| interval.0 <= base))
    }
}

impl Encoder<'_> {
    pub(super) fn view(&mut self, x: Var) -> Held<View> {
        let Member { class, is_mirrored, offset } = self.variables.member(x)?;
        let Class { intervals, form } = &mut self.variables.classes[class];
        let base = match (*form, &intervals[..]) {
            (Form::Integer(view), _) => view,
            (_, &[(min, max)]) if min == max => View::constant(min),
            (Form::Flag(lit), &[(min, _), ..]) => self.indicator(lit) + min,
            _ => {
                let view = self.model.add_integer(intervals);
                *form = Form::Integer(view);
                view
            }
        };
        Ok(if is_mirrored { -base } else { base } + offset)
    }

    pub(super) fn views(&mut self, vars: &[Var]) -> Held<Vec<View>> {
        vars.iter().map(|&x| self.view(x)).collect()
    }

    pub(super) fn literal(&mut self, Literal { var, negated }: Literal) -> Held<Lit> {
        let member = self.variables.member(var)?;
        let lit = match self.variables.classes[member.class].form {
            Form::Flag(lit) => lit.negated_if(member.is_mirrored),
            _ => self.view(var)?.at_least(1),
        };
        Ok(lit.negated_if(negated))
    }

    /// Makes `truth` true exactly when `lit` is.
    pub(super) fn define(&mut self, truth: Literal, lit: Lit) -> Held {
        let member = self.variables.member(truth.var)?;
        let class = &mut self.variables.classes[member.class];
        if matches!((class.form, &class.intervals[..]), (Form::Unmade, &[(a, b)]) if a + 1 == b) {
            class.form = Form::Flag(lit.negated_if(truth.negated != member.is_mirrored));
        } else {
            let truth = self.literal(truth)?;
            self.clause([!truth, lit]);
            self.clause([truth, !lit]);
        }
        Ok(())
    }

    /// 1 where `lit` is true, and otherwise 0.
    pub(super) fn indicator(&mut self, lit: Lit) -> View {
        let (min, max) = self.model.bounds(lit.side());
        if lit.bound() <= min || lit.bound() > max {
            View::constant((lit.bound() <= min).into())
        } else if max - min == 1 {
            View::from(lit.side()) - min
        } else if lit.side().is_negative() {
            -self.indicator(!lit) + 1
        } else if let Some(&view) = self.indicators.get(&lit) {
            view
        } else {
            let flag = self.engine().add_boolean();
            self.clause([!flag, lit]);
            self.clause([flag, !lit]);
            *self.indicators.entry(lit).or_insert(flag.side().into())
        }
    }

    /// A variable of the engine's own, if it can hold one so large.
    pub(super) fn integer(&mut self, min: i64, max: i64) -> Held<View> {
        let bounds = (small(&min.into())?, small(&max.into())?);
        Ok(self.model.add_integer(&[bounds]))
    }
}

//! What a clause asks of a call, and what the tests of an index have found out about one.

use super::clause::{Clause, Expr, Goal, Pattern, Var};
use super::{Orders, TypeTest};
use crate::term::{Cell, Functor, Map, Tag};
use std::cmp::Ordering;

const MAX_PLACE_DEPTH: usize = 2;
const MAX_ARGUMENTS: usize = 6;

/// An argument's position, then the positions inside it.
pub type Place = Vec<usize>;

#[derive(Clone, PartialEq)]
pub enum Operand {
    Place(Place),
    Int(i32),
}

/// What a place is matched with.
#[derive(Clone, PartialEq)]
pub enum Other {
    Place(Place),
    Const(Cell),
}

/// A test at the start of a body, in terms of the call.
pub enum Guard {
    Compare(Orders, Place, Operand),
    Type(TypeTest, Place),
    /// `==`, or else `\==` or `\=`.
    Same(bool, Place, Other),
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Switch(Place),
    Compare(Place, Operand),
    /// But for `Free`, asked only of a place that is known to be bound.
    Type(TypeTest, Place),
    /// It holds of one and the same cell, and does not of terms that cannot unify.
    Match(Place, Other),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Unbound,
    /// An atom, a small integer or a functor.
    Key(Cell),
    /// Bound, to none of the switch's keys.
    OtherKey,
    Order(Ordering),
    /// A comparison has found no integers, or a match could not tell.
    Open,
    Holds(bool),
}

/// What a clause asks of a call.
pub struct Summary {
    pub keys: Vec<(Place, Cell)>,
    pub guards: Vec<Guard>,
    /// Whether keys and guards are all that stands between the call and a cut.
    pub then_cuts: bool,
    /// The places that a variable has in common.
    pub twins: Vec<(Place, Other)>,
    /// Whether the keys and the twins are all that the head asks.
    is_plain: bool,
    /// Whether no variable is met more than twice, so that any one argument can be bound to fit.
    is_simple: bool,
}

/// Where each variable is first met, and whether it is met again.
type Places = Map<Var, (Place, bool)>;

impl Summary {
    pub fn of(clause: &Clause) -> Summary {
        let (keys, guards, twins) = Default::default();
        let mut summary =
            Summary { keys, guards, twins, then_cuts: false, is_plain: true, is_simple: true };
        let mut places = Places::default();
        for (position, pattern) in clause.head.iter().enumerate() {
            summary.scan(pattern, vec![position], &mut places);
        }
        for goal in &clause.body {
            let place = |var: Option<Var>| Some(places.get(&var?)?.0.clone());
            let same = |holds, left: &Pattern, right: &Pattern| {
                let (left, right) =
                    if left.as_var().is_some() { (left, right) } else { (right, left) };
                let other = match right {
                    Pattern::Const(value) => Other::Const(*value),
                    _ => Other::Place(place(right.as_var())?),
                };
                Some(Guard::Same(holds, place(left.as_var())?, other))
            };
            let operand = |expr: &Expr| {
                expr.as_immediate().map(Operand::Int).or(place(expr.as_var()).map(Operand::Place))
            };
            let compare =
                |orders: Orders, left: &Expr, right: &Expr| match (operand(left)?, operand(right)?)
                {
                    (Operand::Place(left), right) => Some(Guard::Compare(orders, left, right)),
                    (left, Operand::Place(right)) => {
                        Some(Guard::Compare(orders.mirrored(), right, left))
                    }
                    _ => None,
                };
            let guard = match goal {
                Goal::Compare(orders, left, right, _) => compare(*orders, left, right),
                Goal::Test(test, term) => {
                    place(term.as_var()).map(|place| Guard::Type(*test, place))
                }
                Goal::Order(orders @ (Orders::EQUAL | Orders::UNEQUAL), left, right) => {
                    same(*orders == Orders::EQUAL, left, right)
                }
                Goal::If { condition, then, otherwise, .. } => {
                    match (&condition[..], &then[..], &otherwise[..]) {
                        ([Goal::Unify(left, right)], [Goal::Fail], []) => same(false, left, right),
                        _ => None,
                    }
                }
                // A grammar rule's terminal, and the like: as good as a pattern in the head.
                Goal::Unify(Pattern::Var(var), pattern) if summary.guards.is_empty() => {
                    let Some((place, is_met_again)) = places.get_mut(var) else { break };
                    summary.is_simple &= !std::mem::replace(is_met_again, true);
                    summary.scan(pattern, place.clone(), &mut places);
                    continue;
                }
                _ => None,
            };
            summary.then_cuts = matches!(goal, Goal::Cut);
            let Some(guard) = guard else { break };
            summary.guards.push(guard);
        }
        summary
    }

    fn scan(&mut self, pattern: &Pattern, place: Place, places: &mut Places) {
        match pattern {
            Pattern::Var(var) => match places.get_mut(var) {
                Some((first, is_met_again)) => {
                    self.is_simple &= !std::mem::replace(is_met_again, true);
                    self.twins.push((first.clone(), Other::Place(place)));
                }
                None => _ = places.insert(*var, (place, false)),
            },
            Pattern::Const(value) => self.keys.push((place, *value)),
            Pattern::Compound(functor, args) => {
                self.keys.push((place.clone(), functor.cell()));
                for (position, arg) in args.iter().enumerate() {
                    self.scan(arg, [&place[..], &[position]].concat(), places);
                }
            }
            Pattern::Stored(record) => {
                self.is_plain = false;
                match record.cells() {
                    [root, functor, ..] if root.tag() == Tag::Struct => {
                        self.keys.push((place, *functor))
                    }
                    [root, ..] if root.tag() == Tag::List => {
                        self.keys.push((place, Functor::LIST.cell()))
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn key(&self, place: &[usize]) -> Option<Cell> {
        self.keys.iter().find(|(at, _)| at == place).map(|(_, key)| *key)
    }

    /// Whether the clause has a key or a guard on a part of the term at `place`.
    pub fn looks_inside(&self, place: &Place) -> bool {
        let is_part =
            |inner: &Place| inner.len() == MAX_PLACE_DEPTH && inner[..inner.len() - 1] == place[..];
        let guard_looks = |guard: &Guard| match guard {
            Guard::Compare(_, left, right) => {
                is_part(left) || matches!(right, Operand::Place(right) if is_part(right))
            }
            Guard::Type(..) | Guard::Same(..) => false,
        };
        let mut leading = self.guards.iter().take_while(|guard| !matches!(guard, Guard::Same(..)));
        self.keys.iter().any(|(inner, _)| is_part(inner)) || leading.any(guard_looks)
    }

    /// Whether the clause is sure to fail (`Some(false)`), or to get past its guards.
    pub fn verdict(&self, facts: &Facts) -> Option<bool> {
        let (mut matches, mut binds) = (self.is_plain, false);
        let result = facts.free_argument().filter(|_| self.is_simple);
        for (place, other) in &self.twins {
            let is_result = Some(place[0]) == result
                || matches!(other, Other::Place(other) if Some(other[0]) == result);
            match facts.answer(&Question::Match(place.clone(), other.clone())) {
                Some(Answer::Holds(true)) => {}
                Some(Answer::Holds(false)) => return Some(false),
                _ if is_result => binds = true,
                _ => matches = false,
            }
        }
        for (place, key) in &self.keys {
            match facts.at(place) {
                _ if Some(place[0]) == result => binds = true,
                Some(Answer::Key(found)) if found == *key => {}
                // Only a clause's first key at a place is among the switch's keys.
                Some(Answer::OtherKey) if self.key(place) != Some(*key) => matches = false,
                Some(Answer::Key(_) | Answer::OtherKey) => return Some(false),
                _ => matches = false,
            }
        }
        for guard in &self.guards {
            // A guard that is not settled may raise an error, so later ones must wait for it.
            if !facts.settle(guard, matches && !binds)? {
                return Some(false);
            }
        }
        matches.then_some(true)
    }
}

/// What the tests on the way to a node have found.
#[derive(Clone, Default)]
pub struct Facts(pub Vec<(Question, Answer)>);

impl Facts {
    pub fn answer(&self, question: &Question) -> Option<Answer> {
        self.0.iter().find(|(asked, _)| asked == question).map(|(_, answer)| *answer)
    }

    pub fn at(&self, place: &[usize]) -> Option<Answer> {
        let is_about = |asked: &Question| matches!(asked, Question::Switch(at) if at == place);
        self.0.iter().find(|(asked, _)| is_about(asked)).map(|(_, answer)| *answer)
    }

    /// The argument that is known to be a plain variable.
    pub fn free_argument(&self) -> Option<usize> {
        self.0.iter().find_map(|fact| match fact {
            (Question::Type(TypeTest::Free, place), Answer::Holds(true)) => Some(place[0]),
            _ => None,
        })
    }

    pub fn with(&self, question: Question, answer: Answer) -> Facts {
        Facts([&self.0[..], &[(question, answer)]].concat())
    }

    /// The outermost term around `place` that is not known to be the one `clause` expects.
    pub fn first_unknown<'a>(&self, place: &'a Place, clause: &Summary) -> Option<&'a [usize]> {
        let is_known = |outer: &[usize]| {
            clause.key(outer).is_some_and(|key| self.at(outer) == Some(Answer::Key(key)))
        };
        (1..place.len()).map(|length| &place[..length]).find(|outer| !is_known(outer))
    }

    /// Whether the call is known to have a compound term around `place`, the one `clause` expects.
    pub fn reaches(&self, place: &Place, clause: &Summary) -> bool {
        place.len() <= MAX_PLACE_DEPTH
            && place[0] < MAX_ARGUMENTS
            && self.first_unknown(place, clause).is_none()
    }

    pub fn order(&self, left: &Place, right: &Operand) -> Option<Answer> {
        let mirrored = || {
            let Operand::Place(right) = right else { return None };
            match self.answer(&Question::Compare(right.clone(), Operand::Place(left.clone())))? {
                Answer::Order(order) => Some(Answer::Order(order.reverse())),
                other => Some(other),
            }
        };
        let of_key = || match (self.at(left)?, right) {
            (Answer::Key(key), Operand::Int(right)) if key.is_int() => {
                Some(Answer::Order(key.int_value().cmp(&(*right).into())))
            }
            (Answer::Key(_) | Answer::Unbound, Operand::Int(_)) => Some(Answer::Open),
            _ => None,
        };
        self.answer(&Question::Compare(left.clone(), right.clone()))
            .or_else(mirrored)
            .or_else(of_key)
    }

    /// Whether `guard` holds, if that is known. An unbound place stays so only if the head
    /// `binds_nothing`.
    pub fn settle(&self, guard: &Guard, binds_nothing: bool) -> Option<bool> {
        match guard {
            Guard::Compare(orders, left, right) => match self.order(left, right)? {
                Answer::Order(order) => Some(orders.contains(order)),
                _ => None,
            },
            Guard::Same(holds, place, other) => {
                match self.answer(&Question::Match(place.clone(), other.clone()))? {
                    Answer::Holds(are_same) => Some(are_same == *holds),
                    _ => None,
                }
            }
            Guard::Type(test, place) => match (self.at(place)?, test) {
                (Answer::Unbound, _) => binds_nothing.then(|| test.holds_for(Tag::Ref)),
                (Answer::Key(key), _) if key.tag() == Tag::Header => {
                    Some(test.holds_for(Tag::Struct))
                }
                (Answer::Key(key), _) => Some(test.holds_for(key.tag())),
                (_, TypeTest::Var | TypeTest::Nonvar) => Some(*test == TypeTest::Nonvar),
                _ => {
                    Some(self.answer(&Question::Type(*test, place.clone()))? == Answer::Holds(true))
                }
            },
        }
    }
}

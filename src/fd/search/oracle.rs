//! The learner as an oracle for an ordered search: is there a solution below this node?
//!
//! A search stops at its first solution, so all that it has left behind holds none. Hence the first
//! branches of the open choices say all there is to say about a node, and the second branches
//! follow from them.
//!
//! The *witness* is the last solution known. The oracle asks about the shallowest node on the path
//! that the witness does not lie under. "No" skips that node's subtree, and "yes" gives a witness
//! that follows the path further. Plain search gets as much work as each question took.

use super::learning::{self, FIRST_TURN, LONGEST_TURN};
use super::{Choice, Event, Observer, Order, Restriction, Search};
use crate::fd::learn::{Answer, Assumption, GoOn, Learner};
use crate::fd::{Int, Outcome, Stop, Store, Var};

/// What a turn costs before the learner does anything, in units of work.
const SETUP: usize = 64;

pub struct Oracle {
    learner: Learner,
    /// The choices whose first branches the learner takes for good: a solution lies under them, so
    /// the search will not come back.
    committed: Vec<Choice>,
    /// How much of the learner's work plain search has been given its share of.
    matched: u64,
    turn: u64,
}

impl Search<'_> {
    /// Has the search start from a known solution: the values of the variables that are not
    /// constants.
    pub fn aim_at(&mut self, values: &[Int]) {
        let mut values = values.iter().map(Int::to_i64);
        self.witness = Some(self.vars.iter().map(|x| x.and_then(|_| values.next()?)).collect());
    }

    /// Gives the learner a turn, when the newest choice's first branch has just failed. It may
    /// close choices, in which case the same goes for the newest that is left.
    #[cold]
    pub(super) fn consult(&mut self, store: &mut Store, observer: &mut impl Observer) -> Outcome {
        self.due = u64::MAX;
        let oracle = match self.oracle.take() {
            Some(oracle) => Ok(Some(oracle)),
            None => self.summon(store, observer),
        };
        let mut oracle = match oracle {
            Ok(Some(oracle)) => oracle,
            Ok(None) => return Ok(()),
            Err(Stop::Conflict) => {
                self.skip(store, 0, observer);
                return Ok(());
            }
            Err(stop) => return Err(stop),
        };
        let path = &self.open[..self.open.len() - 1];
        if !path.starts_with(&oracle.committed) {
            // The witness was an answer whose remaining constraints could not hold.
            (self.witness, self.due) = (None, store.work());
            return Ok(());
        }
        let overhead = (SETUP + path.len()) as u64;
        if let Some(depth) = self.question(&mut oracle, path) {
            let asked = &path[oracle.committed.len()..depth];
            let branches: Vec<_> = asked.iter().map(|choice| self.assumptions(choice)).collect();
            let assumed: Vec<_> = branches.iter().flatten().map(|&[first, _]| first).collect();
            let turn = oracle.turn;
            let learner = &mut oracle.learner;
            let solve = |it: &mut Learner, go_on: GoOn| it.solve(&assumed, turn, go_on);
            oracle.turn = FIRST_TURN;
            match learning::ask(learner, store, observer, solve)? {
                None => return Ok(()),
                Some(Answer::Undecided) => oracle.turn = (2 * turn).min(LONGEST_TURN),
                Some(Answer::Solution) => {
                    self.witness = Some(self.vars.iter().map(|&x| learner.value(x?)).collect());
                }
                Some(Answer::Refuted) => {
                    if let [Some([_, second])] = branches[..] {
                        learner.commit(second);
                    }
                    self.skip(store, depth, observer);
                }
            }
        }
        let work = oracle.learner.work();
        let owed = work - std::mem::replace(&mut oracle.matched, work);
        self.due = observer.pace().next_turn(store, owed + overhead);
        self.oracle = Some(oracle);
        Ok(())
    }

    fn summon(
        &self,
        store: &mut Store,
        observer: &mut impl Observer,
    ) -> Outcome<Option<Box<Oracle>>> {
        if learning::room(store, observer).is_none() {
            return Ok(None);
        }
        let kept: Vec<Var> = self.vars.iter().flatten().copied().collect();
        let mut root =
            store.copy_at(store.levels.len() - self.open.len(), &mut |it| observer.go_on(it))?;
        let learner =
            root.on_account_of(store, |root| learning::start(root, &kept, self.strategy, observer));
        let Some(mut learner) = learner? else { return Ok(None) };
        for (&x, &value) in self.vars.iter().zip(self.witness.iter().flatten()) {
            if let Some((x, value)) = x.zip(value) {
                learner.suggest(x, value);
            }
        }
        Ok(Some(Box::new(Oracle { learner, committed: Vec::new(), matched: 0, turn: FIRST_TURN })))
    }

    /// The depth of the node to ask about, unless the witness follows the whole path.
    fn question(&self, oracle: &mut Oracle, path: &[Choice]) -> Option<usize> {
        let Some(witness) = &self.witness else { return Some(0) };
        let follows = |choice: &&Choice| {
            let known = self.assumptions(choice).zip(witness[choice.position]);
            known.is_none_or(|([first, _], value)| allows(first, value))
        };
        let settled = oracle.committed.len();
        let followed = settled + path[settled..].iter().take_while(follows).count();
        if oracle.learner.is_exact() {
            for choice in &path[settled..followed] {
                self.assumptions(choice).inspect(|&[first, _]| oracle.learner.commit(first));
                oracle.committed.push(choice.clone());
            }
        }
        (followed < path.len()).then_some(followed + 1)
    }

    /// The two branches of a choice in the learner's terms, unless its value is too large.
    fn assumptions(&self, choice: &Choice) -> Option<[Assumption; 2]> {
        use Assumption::*;
        let (x, value) = (self.vars[choice.position]?, choice.value.to_i64()?);
        let (below, above) = (AtMost(x, value.checked_sub(1)?), AtLeast(x, value.checked_add(1)?));
        Some(match (self.strategy.restrictions()[0], self.strategy.order) {
            (Restriction::AtMost, _) => [AtMost(x, value), above],
            (Restriction::Above, _) => [above, AtMost(x, value)],
            // A bound is cheaper than a hole, and passes on what plain search has ruled out.
            (_, Order::Up) => [Equal(x, value), above],
            (_, Order::Down) => [Equal(x, value), below],
            _ => [Equal(x, value), NotEqual(x, value)],
        })
    }

    /// Leaves the node at `depth`, which has no solution under it.
    fn skip(&mut self, store: &mut Store, depth: usize, observer: &mut impl Observer) {
        if self.is_shown(observer) {
            observer.see(store, Event::Skipped { depth });
        }
        self.close(store, depth);
    }
}

fn allows(assumption: Assumption, value: i64) -> bool {
    match assumption {
        Assumption::Equal(_, other) => value == other,
        Assumption::NotEqual(_, other) => value != other,
        Assumption::AtMost(_, most) => value <= most,
        Assumption::AtLeast(_, least) => value >= least,
    }
}

//! The learner as an optimiser. It races branch and bound, and each gets the other's best cost.

use super::learning::{self, FIRST_TURN, LONGEST_TURN};
use super::optimise::{Finder, Optimum};
use super::{Choice, Observer};
use crate::fd::learn::{Answer, GoOn, Learner};
use crate::fd::{Int, Outcome, Stop, Store, Var};

/// After this much of the learner's work, about 0.75 s, it may earn a larger share.
const TRIAL: u64 = 30_000_000;
/// If it has found the best so far, it gets this many times the work of plain search.
const FAVOUR: u64 = 3;
/// The same if plain search is stuck, or if the learner has several threads.
const LIONS_SHARE: u64 = 16;
/// Plain search is stuck if it has not come back to any of so many choices for half its time. Each
/// has a second branch to come.
const DEEP: usize = 12;

pub struct Rival {
    learner: Learner,
    /// The store as it was before the search, where the learner's solutions are replayed.
    root: Store,
    /// How much of the work on these two plain search has been given its share of.
    matched: u64,
    turn: u64,
    rut: Rut,
}

/// The oldest open choices of plain search, and for how long they have been the same.
#[derive(Default)]
struct Rut {
    choices: Vec<Choice>,
    /// In units of plain search's work, since the race began.
    entered: u64,
    now: u64,
}

impl Rut {
    /// Plain search has come to this `path`, after `work` more.
    fn follow(&mut self, path: &[Choice], work: u64) {
        self.now += work;
        let oldest = &path[..path.len().min(DEEP)];
        let [new, old] =
            [oldest, &self.choices].map(|it| it.iter().map(|it| (it.position, &it.value)));
        if new.ne(old) {
            (self.choices, self.entered) = (oldest.to_vec(), self.now);
        }
    }

    fn is_deep(&self) -> bool {
        self.choices.len() == DEEP && self.entered < self.now / 2
    }
}

impl Optimum<'_> {
    /// Gives the learner a turn, and says when the next is due. `levels` is how many the store had
    /// before the search, and `path` has its open choices.
    #[cold]
    pub(super) fn race(
        &mut self,
        store: &mut Store,
        levels: usize,
        path: &[Choice],
        observer: &mut impl Observer,
    ) -> Outcome<u64> {
        if self.rival.is_none() && learning::room(store, observer).is_some() {
            let mut root = store.copy_at(levels, &mut |it| observer.go_on(it))?;
            let learner = root.on_account_of(store, |root| self.start_learner(root, observer))?;
            let (matched, turn, rut) = (root.work(), FIRST_TURN, Rut::default());
            self.rival =
                learner.map(|learner| Box::new(Rival { learner, root, matched, turn, rut }));
        }
        let Some(mut rival) = self.rival.take() else { return Ok(u64::MAX) };
        let Rival { learner, root, matched, turn, rut } = &mut *rival;
        if !root.on_account_of(store, |root| self.take_turn(learner, root, *turn, observer))? {
            return Ok(u64::MAX);
        }
        *turn = (2 * *turn).min(LONGEST_TURN);
        let work = learner.work() + root.work();
        let owed = work - std::mem::replace(matched, work);
        let is_tried = learner.work() > TRIAL;
        let is_trusted = self.strategy.extra_threads > 0 || is_tried && rut.is_deep();
        let share = match self.finder {
            _ if is_trusted && learner.is_exact() => owed / LIONS_SHARE,
            Finder::Learner if is_tried => owed / FAVOUR,
            _ => owed,
        };
        rut.follow(path, share);
        self.rival = Some(rival);
        Ok(observer.pace().next_turn(store, share))
    }

    /// Has the learner work alone, if and for as long as it can hold the whole model.
    pub(super) fn learn_alone(
        &mut self,
        store: &mut Store,
        observer: &mut impl Observer,
    ) -> Outcome {
        if let Some(mut learner) = self.start_learner(store, observer)?.filter(Learner::is_exact) {
            while !self.is_settled()
                && self.take_turn(&mut learner, store, LONGEST_TURN, observer)?
            {}
        }
        Ok(())
    }

    fn start_learner(
        &mut self,
        root: &mut Store,
        observer: &mut impl Observer,
    ) -> Outcome<Option<Learner>> {
        let kept: Vec<Var> = self.labeled.iter().copied().chain([self.objective.cost]).collect();
        match learning::start(root, &kept, self.strategy, observer) {
            Err(Stop::Conflict) => {
                self.raise_floor(root, Int::Infinity);
                Ok(None)
            }
            // A solution that lacks a value could be neither replayed nor ruled out.
            learner => Ok(learner?.filter(|it| kept.iter().all(|&x| it.holds(x)))),
        }
    }

    /// Returns whether the learner is fit for another.
    fn take_turn(
        &mut self,
        learner: &mut Learner,
        root: &mut Store,
        work: u64,
        observer: &mut impl Observer,
    ) -> Outcome<bool> {
        let cost = self.objective.cost;
        let Some(ceiling) = self.ceiling().to_i64() else { return Ok(false) };
        if let (Some(best), Finder::Plain) = (&self.best, self.finder) {
            let values = self.labeled.iter().zip(&best.values);
            for (&x, value) in values.filter_map(|(x, value)| Some((x, value.to_i64()?))) {
                learner.suggest(x, value);
            }
            self.finder = Finder::PlainAndShared;
        }
        let improve = |it: &mut Learner, go_on: GoOn| it.improve(cost, ceiling, work, go_on);
        let Some(answer) = learning::ask(learner, root, observer, improve)? else {
            return Ok(false);
        };
        let floor = if answer == Answer::Refuted { i64::MAX } else { learner.floor(cost) };
        self.raise_floor(root, Int::from(floor).min(Int::from(ceiling) + 1));
        if answer == Answer::Solution {
            let values = learning::solution(learner, &self.labeled);
            let replayed =
                root.replay(&self.labeled, &values, Some((cost, ceiling.into())), observer)?;
            if replayed != Some(learner.value(cost).map(Int::from)) {
                learner.exclude(&self.labeled);
            }
            if let Some(cost) = replayed {
                self.record(root, cost, values, Finder::Learner);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_is_stuck_while_many_old_choices_stay() {
        let choice = |position| Choice { position, value: Int::ZERO, fixed_before: 0 };
        let mut path: Vec<Choice> = (0..DEEP + 5).map(choice).collect();
        let mut rut = Rut::default();
        let mut is_stuck = |path: &[Choice], work| {
            rut.follow(path, work);
            rut.is_deep()
        };
        assert!(!is_stuck(&path, 100));
        assert!(is_stuck(&path[..DEEP], 200));
        path[3].value = 1.into();
        assert!(!is_stuck(&path, 100) && !is_stuck(&path, 100));
        assert!(!is_stuck(&path[..4], 100) && !is_stuck(&path[..4], 10_000));
    }
}

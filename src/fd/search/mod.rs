//! Labeling: depth-first search, in SWI-Prolog's order.
//!
//! A search keeps one level of the store for each choice whose second branch is still to try. When
//! it stops at a solution, the caller takes those choices over as its own choice points, and comes
//! back to one by starting a new search from it. A search that lasts calls in the learner.

mod free;
mod learning;
mod observer;
mod optimise;
mod oracle;
mod rival;
mod strategy;

pub use learning::Pace;
pub use observer::{Event, Observer, Operand, Waiting};
pub use optimise::{Objective, Optimum};
pub use strategy::{Branch, Branching, Order, Restriction, Selection, Strategy};

use self::oracle::Oracle;
use self::strategy::Ranked;
use super::{Int, Outcome, Stop, Store, Var, require};

/// A fork in the search.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The place of its variable in the list being labeled.
    pub position: usize,
    /// The value tried, or the end of the lower half.
    pub value: Int,
    /// How many of [`Store::newly_fixed`] were fixed before it.
    pub fixed_before: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Solved,
    /// The last step fixed a variable that a goal waits for.
    Paused,
}

/// Where [`Search::explore`] stops.
enum Halt {
    Reached(Progress),
    Exhausted,
    /// It is the learner's turn. The last step has failed, and a choice is open.
    Due,
    /// It is the learner's turn, in a hasty search that is about to open a choice.
    DueOnTheWayDown,
}

/// How much of what is [`Waiting`] a search takes notice of.
#[derive(Clone, Copy, PartialEq)]
enum Heed {
    /// It pauses for goals, and its steps are shown.
    All,
    Differences,
    /// Differences, unless a goal waits anywhere: that must get to run at each cost that the
    /// store alone allows.
    DifferencesIfAlone,
    Nothing,
}

pub struct Search<'a> {
    /// Constants are left out, as `None`, so that positions hold when variables turn into them.
    vars: &'a [Option<Var>],
    strategy: Strategy,
    heed: Heed,
    /// The choices with a branch left, oldest first. Each has a level of the store.
    pub open: Vec<Choice>,
    /// No variable before this position is unfixed.
    first_unfixed: usize,
    /// How many variables selecting has gone through, and what spares it that once they are many.
    scanned: usize,
    ranked: Option<Box<Ranked>>,
    /// The position of the last branch's variable, if that was a second branch.
    pub narrowed: Option<usize>,
    /// A cost, and the most that it may be after each backtrack.
    ceiling: Option<(Var, Int)>,
    /// The [`Store::work`] at which the learner's turn comes.
    due: u64,
    /// Whether that turn does not wait for a failure.
    is_hasty: bool,
    oracle: Option<Box<Oracle>>,
    /// The value at each position in the last solution known, where the learner holds one.
    witness: Option<Vec<Option<i64>>>,
}

impl<'a> Search<'a> {
    /// A search over variables with finite domains.
    pub fn new(vars: &'a [Option<Var>], strategy: Strategy) -> Search<'a> {
        Search {
            vars,
            strategy,
            heed: Heed::All,
            open: Vec::new(),
            first_unfixed: 0,
            scanned: 0,
            ranked: None,
            narrowed: None,
            ceiling: None,
            due: u64::MAX,
            is_hasty: false,
            oracle: None,
            witness: None,
        }
    }

    /// Searches to the next solution or pause, from the second branch of `resume` if there is
    /// one. An error leaves no level open.
    pub fn run(
        &mut self,
        store: &mut Store,
        resume: Option<Choice>,
        observer: &mut impl Observer,
    ) -> Outcome<Progress> {
        self.due = observer.pace().first_turn(store);
        let mut step = resume.map_or(Ok(()), |choice| self.second_branch(store, &choice, observer));
        let stop = loop {
            match self.explore(store, step, observer) {
                Ok(Halt::Reached(progress)) => return Ok(progress),
                Ok(Halt::Exhausted) => break Stop::Conflict,
                Ok(Halt::Due | Halt::DueOnTheWayDown) => {
                    step = self.consult(store, observer).and(Err(Stop::Conflict))
                }
                Err(stop) => break stop,
            }
        };
        self.close(store, 0);
        Err(stop)
    }

    /// Does `work`, and undoes all that it did to the store.
    fn tentatively<T>(
        &mut self,
        store: &mut Store,
        work: impl FnOnce(&mut Self, &mut Store) -> T,
    ) -> T {
        store.push_level();
        let result = work(self, store);
        self.close(store, 0);
        store.pop_level();
        result
    }

    /// The one loop of every search. `step` is how the last change to a domain went.
    fn explore(
        &mut self,
        store: &mut Store,
        mut step: Outcome,
        observer: &mut impl Observer,
    ) -> Outcome<Halt> {
        loop {
            match step.and_then(|()| self.settle(store, observer)) {
                Ok(true) => return Ok(Halt::Reached(Progress::Paused)),
                Ok(false) if self.is_hasty && store.work() >= self.due => {
                    return Ok(Halt::DueOnTheWayDown);
                }
                Ok(false) => match self.descend(store, observer) {
                    Some(branch) => step = branch,
                    None => return Ok(Halt::Reached(Progress::Solved)),
                },
                Err(Stop::Conflict) if store.work() >= self.due && !self.open.is_empty() => {
                    return Ok(Halt::Due);
                }
                Err(Stop::Conflict) => {
                    let Some(choice) = self.undo_choice(store) else {
                        store.abandon_propagation();
                        return Ok(Halt::Exhausted);
                    };
                    step = self.second_branch(store, &choice, observer);
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// Propagates, and tells whether to pause.
    #[inline(always)]
    fn settle(&mut self, store: &mut Store, observer: &mut impl Observer) -> Outcome<bool> {
        let seen = store.fixed.len();
        store.propagate(&mut |store| observer.go_on(store))?;
        if observer.is_watching() || store.fixed[seen..].iter().any(|&x| observer.is_awaited(x)) {
            return self.attend(store, seen, observer);
        }
        Ok(false)
    }

    /// Sees to what waits on the variables that were fixed since there were `seen`.
    #[cold]
    fn attend(
        &mut self,
        store: &Store,
        seen: usize,
        observer: &mut impl Observer,
    ) -> Outcome<bool> {
        let (mut has_goal, mut is_clash) = (false, false);
        for &x in &store.fixed[seen..] {
            if let Some(waiting) = observer.waiting(x) {
                let value = store.value(x);
                has_goal |= waiting.has_goal;
                is_clash |= waiting.differs_from.iter().any(|other| other.value(store) == value);
            }
        }
        let pauses = has_goal && self.heed == Heed::All;
        require(pauses || !is_clash || !self.heeds_differences(store, observer))?;
        if self.is_shown(observer)
            && let Some(position) = self.narrowed
            && self.vars[position].is_some_and(|x| store.fixed[seen..].contains(&x))
        {
            observer.see(store, Event::Settled { position });
        }
        Ok(pauses)
    }

    fn heeds_differences(&mut self, store: &Store, observer: &impl Observer) -> bool {
        if self.heed == Heed::DifferencesIfAlone {
            let mut all =
                (0..store.var_count()).filter_map(|x| observer.waiting(Var::from_index(x)));
            self.heed = if all.any(|it| it.has_goal) { Heed::Nothing } else { Heed::Differences };
        }
        self.heed != Heed::Nothing
    }

    #[inline(always)]
    fn is_shown(&self, observer: &impl Observer) -> bool {
        observer.is_watching() && self.heed == Heed::All
    }

    /// Opens a choice and takes its first branch, unless all variables are fixed.
    #[inline]
    fn descend(&mut self, store: &mut Store, observer: &mut impl Observer) -> Option<Outcome> {
        let narrowed = self.narrowed.take();
        let (position, x) = self.select(store, narrowed)?;
        let value = self.strategy.value(&store.domains, position, x);
        let branch = Branch { x, restriction: self.strategy.restrictions()[0], value: &value };
        if self.is_shown(observer) {
            let goes_on = narrowed == Some(position) && branch.restriction == Restriction::Equal;
            observer.see(store, Event::First { depth: self.open.len(), position, branch, goes_on });
        }
        store.tally.nodes += 1;
        store.push_level();
        let step = branch.take(&mut store.domains);
        // A clone reads the fields as they were written, where a move would stall the processor.
        self.open.push(Choice { position, value: value.clone(), fixed_before: store.fixed.len() });
        Some(step)
    }

    #[inline]
    fn select(&mut self, store: &mut Store, narrowed: Option<usize>) -> Option<(usize, Var)> {
        /// What a node takes besides propagation, in the steps of `Domains::spend`.
        const NODE: usize = 24;
        let (vars, is_leftmost) = (self.vars, self.strategy.selection == Selection::Leftmost);
        let is_same = self.strategy.branching == Branching::Enumerate && narrowed.is_some();
        if !is_leftmost
            && !is_same
            && vars.len() >= Ranked::LONG
            && let Some(position) = self.select_among_many(store)
        {
            store.domains.spend(NODE);
            return Some((position, vars[position]?));
        }
        store.domains.spend(NODE + if is_leftmost { 0 } else { vars.len() - self.first_unfixed });
        let unfixed = |position: usize| {
            vars[position].filter(|&x| !store.domains.is_fixed(x)).map(|x| (position, x))
        };
        if self.strategy.branching == Branching::Enumerate
            && let Some(same) = narrowed.and_then(unfixed)
        {
            return Some(same);
        }
        self.first_unfixed = (self.first_unfixed..vars.len()).find_map(unfixed)?.0;
        self.strategy.select(store, (self.first_unfixed..vars.len()).filter_map(unfixed))
    }

    #[inline(never)]
    fn select_among_many(&mut self, store: &mut Store) -> Option<usize> {
        self.scanned += self.vars.len() - self.first_unfixed;
        // A search that soon ends does not pay for a ranking.
        if self.scanned < 16 * self.vars.len() {
            return None;
        }
        let ranked = self.ranked.get_or_insert_with(|| Box::new(Ranked::new(store, self.vars)));
        ranked.select(&mut store.domains, self.strategy.selection)
    }

    #[inline]
    fn second_branch(
        &mut self,
        store: &mut Store,
        &Choice { position, ref value, .. }: &Choice,
        observer: &mut impl Observer,
    ) -> Outcome {
        let x = self.vars[position].ok_or(Stop::Conflict)?;
        self.first_unfixed =
            if self.strategy.selection == Selection::Leftmost { position } else { 0 };
        self.narrowed = Some(position);
        let branch = Branch { x, restriction: self.strategy.restrictions()[1], value };
        if self.is_shown(observer) {
            observer.see(store, Event::Second { depth: self.open.len(), position, branch });
        }
        branch.take(&mut store.domains)?;
        let Some((cost, ceiling)) = &self.ceiling else { return Ok(()) };
        store.domains.lower_max(*cost, ceiling.clone())
    }

    /// Drops the newest choice, with its level.
    #[inline(always)]
    fn undo_choice(&mut self, store: &mut Store) -> Option<Choice> {
        // Cloned and not popped, for the reason that `descend` gives.
        let choice = self.open.last()?.clone();
        self.open.truncate(self.open.len() - 1);
        store.undo_level();
        store.truncate_fixed(choice.fixed_before);
        Some(choice)
    }

    /// Drops all but the oldest `kept` choices.
    fn close(&mut self, store: &mut Store, kept: usize) {
        while self.open.len() > kept {
            self.undo_choice(store);
        }
    }

    /// The values of the labeled variables that are not constants, once all are fixed.
    fn values(&self, store: &Store) -> Vec<Int> {
        self.vars.iter().flatten().map(|&x| store.domains.min(x)).collect()
    }
}

impl Store {
    /// Tries `values` for `vars`, with a cost under a `ceiling`, and leaves the store as it was. If
    /// they are an answer, it gives that cost, unless they leave it open.
    fn replay(
        &mut self,
        vars: &[Var],
        values: &[Int],
        ceiling: Option<(Var, Int)>,
        observer: &mut impl Observer,
    ) -> Outcome<Option<Option<Int>>> {
        let mut search =
            Search { heed: Heed::Differences, ..Search::new(&[], Strategy::default()) };
        let replayed = search.tentatively(self, |search, store| {
            ceiling
                .iter()
                .try_for_each(|(cost, most)| store.domains.lower_max(*cost, most.clone()))?;
            vars.iter()
                .zip(values)
                .try_for_each(|(&x, value)| store.domains.fix(x, value.clone()))?;
            search.settle(store, observer)?;
            Ok(ceiling.and_then(|(cost, _)| store.value(cost)))
        });
        if replayed == Err(Stop::Conflict) { Ok(None) } else { replayed.map(Some) }
    }
}

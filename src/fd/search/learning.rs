//! Calling in the learner: when, on what model, and within which limits.

use super::{Observer, Operand, Strategy};
use crate::fd::learn::{Answer, GoOn, Learner, Plan, Settings};
use crate::fd::store::poll_at;
use crate::fd::{Condition, Int, IntSet, Outcome, Primitive, Snapshot, Stop, Store, Var, require};

/// The learner's turns grow from the first of these to the second, in units of [`Store::work`].
pub const FIRST_TURN: u64 = 1 << 12;
pub const LONGEST_TURN: u64 = 1 << 20;
/// How many runs of a propagator each of the learner's polls counts for.
const RUNS_A_POLL: u64 = 1024;
/// How much of a store can be handed to the learner in the time of one head start.
const BYTES_A_HEAD_START: usize = 16 << 20;

/// How plain search and the learner share the work, in units of [`Store::work`].
#[derive(Clone, Copy)]
pub struct Pace {
    /// What plain search does alone, so that an easy model never pays for the learner.
    pub head_start: u64,
    /// The same when the order is free.
    pub glance: u64,
    /// Whether plain search gets a share after that, or only goes on to its next failure.
    pub is_fair: bool,
}

impl Pace {
    /// About 100 ms and 2 ms.
    pub const USUAL: Pace = Pace { head_start: 4_000_000, glance: 80_000, is_fair: true };

    /// When the learner's first turn is due. A large model takes longer to hand over, so plain
    /// search gets longer to make that needless.
    pub(super) fn first_turn(self, store: &Store) -> u64 {
        let lengths = 1 + (store.memory_bytes() / BYTES_A_HEAD_START) as u64;
        store.work().saturating_add(self.head_start.saturating_mul(lengths))
    }

    /// When the learner's next turn is due, if plain search is `owed` so much.
    pub(super) fn next_turn(self, store: &Store, owed: u64) -> u64 {
        store.work() + 1 + if self.is_fair { owed } else { 0 }
    }
}

/// The bytes that a learner may take beside the store, a copy of it and a snapshot, if any.
pub fn room(store: &Store, observer: &impl Observer) -> Option<usize> {
    observer.room().checked_sub(3 * store.memory_bytes()).map(|spare| spare / 4 * 3)
}

/// A learner for all that bears on `kept` in `root`, unless it must not be used or does not fit.
pub fn start(
    root: &mut Store,
    kept: &[Var],
    strategy: Strategy,
    observer: &mut impl Observer,
) -> Outcome<Option<Learner>> {
    let Some(room) = room(root, observer) else { return Ok(None) };
    let Some(snapshot) = model(root, kept, strategy, observer)? else { return Ok(None) };
    let threads = 1 + usize::from(strategy.extra_threads);
    let settings = Settings { seed: strategy.seed.into(), room, threads, plan: Plan::None };
    fitting(Learner::new(&snapshot, kept, settings, &mut || poll(root, observer)))
}

/// Puts a question to the learner. There is no answer if it has outgrown its room.
pub fn ask(
    learner: &mut Learner,
    store: &mut Store,
    observer: &mut impl Observer,
    question: impl FnOnce(&mut Learner, GoOn) -> Outcome<Answer>,
) -> Outcome<Option<Answer>> {
    let decisions = learner.decisions();
    let answer = question(learner, &mut || poll(store, observer));
    store.tally.nodes += learner.decisions() - decisions;
    if matches!(answer, Err(Stop::Conflict)) { Ok(Some(Answer::Refuted)) } else { fitting(answer) }
}

/// The last solution's values of variables that the learner holds.
pub fn solution(learner: &Learner, vars: &[Var]) -> Vec<Int> {
    vars.iter().filter_map(|&x| learner.value(x)).map(Int::from).collect()
}

fn poll(store: &mut Store, observer: &mut impl Observer) -> bool {
    store.tally.runs += RUNS_A_POLL;
    observer.go_on(store)
}

fn fitting<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    if matches!(outcome, Err(Stop::TooLarge)) { Ok(None) } else { outcome.map(Some) }
}

/// The snapshot, with the differences that wait on it. An ordered labeling gets none if a goal
/// waits too, since skipping a branch would skip what that goal writes or throws.
fn model(
    root: &mut Store,
    kept: &[Var],
    strategy: Strategy,
    observer: &mut impl Observer,
) -> Outcome<Option<Snapshot>> {
    let (mut snapshot, mut differences, mut next) = (Snapshot::default(), Vec::new(), 0);
    root.extend_snapshot(&mut snapshot, kept, &mut |store| observer.go_on(store))?;
    while let Some((&x, _)) = snapshot.domains.get_index(next) {
        next += 1;
        poll_at(next, root, &mut |store| observer.go_on(store))?;
        let Some(waiting) = observer.waiting(x) else { continue };
        if waiting.has_goal && !strategy.is_free() {
            return Ok(None);
        }
        for other in waiting.differs_from {
            if let Operand::Var(y) = other {
                root.extend_snapshot(&mut snapshot, &[y], &mut |store| observer.go_on(store))?;
            }
            differences.push((x, other));
        }
    }
    let mut pairs = foldhash::HashSet::default();
    for (x, other) in differences {
        match other {
            Operand::Int(value) => {
                let domain = &mut snapshot.domains[&x];
                *domain = domain.intersection(&IntSet::from_values([value]).complement());
                require(!domain.is_empty())?;
            }
            // Each is seen from both sides.
            Operand::Var(y) if pairs.insert((x.min(y), x.max(y))) => {
                snapshot.constraints.push(Primitive::Holds(Condition::NotEqual { x, y, offset: 0 }))
            }
            Operand::Var(_) => {}
        }
    }
    Ok(Some(snapshot))
}

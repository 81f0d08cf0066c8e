//! What a search asks of the one who runs it, and what it tells them.

use super::{Branch, Pace};
use crate::fd::{Int, Store, Var};

/// What waits for a variable outside the store.
#[derive(Default)]
pub struct Waiting {
    /// What it must not come to equal. Unlike `#\=`, this prunes no domain.
    pub differs_from: Vec<Operand>,
    /// Whether a goal waits that may do anything.
    pub has_goal: bool,
}

#[derive(Clone)]
pub enum Operand {
    Int(Int),
    Var(Var),
}

impl Operand {
    pub fn value(&self, store: &Store) -> Option<Int> {
        match self {
            Operand::Int(value) => Some(value.clone()),
            Operand::Var(x) => store.value(*x),
        }
    }
}

/// A step of an ordered labeling. A `depth` is the number of open choices above a node.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A choice is opened. It `goes_on` if the last branch took a value from the same variable.
    First {
        depth: usize,
        position: usize,
        branch: Branch<'a>,
        goes_on: bool,
    },
    Second {
        depth: usize,
        position: usize,
        branch: Branch<'a>,
    },
    /// The second branch that was just taken has fixed its variable.
    Settled {
        position: usize,
    },
    /// The rest of the subtree at `depth` is left out, as the learner has shown it to hold no
    /// solution.
    Skipped {
        depth: usize,
    },
}

pub trait Observer {
    /// Asked now and then, during long work.
    fn go_on(&mut self, store: &Store) -> bool;

    fn waiting(&self, x: Var) -> Option<Waiting>;

    /// Whether [`Observer::waiting`] has anything to say.
    fn is_awaited(&self, x: Var) -> bool {
        self.waiting(x).is_some()
    }

    /// How many bytes are free for the store and the learner together.
    fn room(&self) -> usize;

    fn pace(&self) -> Pace;

    /// Whether it wants to [`see`](Observer::see) the steps.
    fn is_watching(&self) -> bool;

    fn see(&mut self, store: &Store, event: Event);
}

//! Running a goal from outside, an answer at a time. A builtin must never do this.

use super::{Goal, Machine, Raised, frames};
use crate::compile::Address;
use crate::term::Cell;

/// A goal that is being solved. It must be closed before an older one goes on.
pub struct Query {
    /// The level of its choice point, which holds the term that was to be kept.
    level: usize,
    /// Where the search goes on, unless it is over.
    next: Option<Address>,
}

impl Machine {
    /// Prepares to solve `goal`. Cells move as it runs; `kept` can be had back.
    pub fn open_query(&mut self, goal: Goal, kept: Cell) -> Query {
        let level = self.choices.len();
        self.limits.aborts = 0;
        self.push_guarded_choice(frames::NO_MORE_ANSWERS.address(), kept);
        self.continuation = frames::ANSWER.address();
        self.program_site = self.continuation;
        Query { level, next: Some(self.start_call(goal)) }
    }

    /// Finds the next answer, and tells whether there was one.
    pub fn next_answer(&mut self, query: &mut Query) -> Result<bool, Raised> {
        let Some(start) = query.next.take() else { return Ok(false) };
        self.pass_on_limits();
        if self.run(start) {
            query.next = Some(frames::BACKTRACK.address());
            return Ok(true);
        }
        self.unguard();
        // A forged cut can leave older ones, which must not end a later query.
        std::mem::take(&mut self.unwinding).pop().map_or(Ok(false), Err)
    }

    /// The term that `open_query` kept, as the last answer has bound it.
    pub fn kept_term(&self, query: &Query) -> Cell {
        debug_assert!(query.next.is_some());
        self.saved[self.choices[query.level].saved]
    }

    /// Whether the last answer left a choice point.
    pub fn may_have_more(&self, query: &Query) -> bool {
        query.next.is_some() && self.choices.len() > query.level + 1
    }

    /// Gives up the remaining answers, runs their cleanup goals, and undoes the bindings.
    pub fn close_query(&mut self, mut query: Query) -> Result<(), Raised> {
        self.registers[0] = Cell::size(query.level + 1);
        query.next = query.next.map(|_| Address::of(&frames::CUT_AND_FAIL));
        self.next_answer(&mut query).map(|_| ())
    }

    /// Runs `goal` for its first answer, and undoes the bindings.
    pub fn solve_once(&mut self, goal: Goal) -> Result<bool, Raised> {
        let mut query = self.open_query(goal, Cell::NIL);
        let succeeded = self.next_answer(&mut query)?;
        self.close_query(query).map(|()| succeeded)
    }
}

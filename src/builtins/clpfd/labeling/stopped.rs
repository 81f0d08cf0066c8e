//! What a labeling gives when an interrupt or a time limit stops it.

use crate::builtins::arguments::Argument;
use crate::error::{Abort, Error, Result};
use crate::fd::{Int, Objective, Strategy, Var};
use crate::machine::{Flow, Labeling, Machine, Raised};
use crate::term::Cell;

/// A search that had polled less, for about 10 ms, is not what took the time.
const LONG_SEARCH: u64 = 100;

/// What a labeling has to show when a search begins.
#[derive(Clone, Copy)]
pub enum Held {
    Nothing,
    /// It may have given answers already.
    Answered,
    /// A list with a value for each variable, which is optimal by the objectives so far.
    Solution(Cell),
}

/// `nothing`, `answered` or the list.
impl Argument for Held {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Held> {
        Ok(match machine.parts(term) {
            Some(("nothing", [])) => Held::Nothing,
            Some(("answered", [])) => Held::Answered,
            _ => Vec::<Int>::fetch(machine, term).map(|_| Held::Solution(term))?,
        })
    }
}

impl Held {
    /// The solution's values of the `vars` that are not constants.
    #[inline]
    pub fn values(self, machine: &Machine, vars: &[Option<Var>]) -> Option<Vec<Int>> {
        let Held::Solution(list) = self else { return None };
        let pairs = vars.iter().zip(machine.heap.list_items(list).0);
        pairs.filter(|(x, _)| x.is_some()).map(|(_, it)| machine.heap.as_solver_int(it)).collect()
    }
}

#[derive(Clone, Copy)]
enum Cause {
    Interrupt,
    TimeLimit,
}

impl Cause {
    fn of(machine: &Machine, error: &Error) -> Option<Cause> {
        match (error.as_abort(), error.as_ball().and_then(|ball| machine.parts(ball))) {
            (Some(Abort::Interrupt), _) => Some(Cause::Interrupt),
            (Some(Abort::TimeLimit), _) | (_, Some(("time_limit_exceeded", []))) => {
                Some(Cause::TimeLimit)
            }
            _ => None,
        }
    }
}

/// One search of a labeling.
pub struct Attempt {
    labeling: Labeling,
    pub held: Held,
    polls_before: u64,
}

impl Attempt {
    #[inline]
    pub fn begin(machine: &Machine, strategy: Strategy, held: Held) -> Attempt {
        let labeling = if strategy.is_free() { Labeling::Free } else { Labeling::Ordered };
        Attempt { labeling, held, polls_before: machine.solver.polls }
    }

    /// Makes the solution that is held the answer, with a warning that ends in the `verdict` on it.
    /// `'$fd_optimise'/3` catches the ball.
    #[cold]
    pub fn stopped(self, machine: &mut Machine, error: Error, verdict: &str) -> Result<Flow> {
        let cause = Cause::of(machine, &error).filter(|_| !machine.limits.is_insistent());
        let (Held::Solution(solution), Some(cause)) = (self.held, cause) else {
            return self.empty_handed(machine, error);
        };
        let (words, otherwise) = match cause {
            Cause::Interrupt => ("the search was interrupted", machine.atom("abort")),
            Cause::TimeLimit => {
                let ball = machine.atom("time_limit_exceeded");
                ("the time limit was reached", machine.term("throw", &[ball]))
            }
        };
        let warning = machine.heap.string(&format!("{words}: this solution {verdict}"));
        Err(Error::ball(machine.term("$fd_stopped", &[solution, warning, otherwise])))
    }

    /// Passes the error on, with the news that there is no solution yet if that is so.
    pub fn empty_handed(self, machine: &mut Machine, error: Error) -> Result<Flow> {
        let is_long = machine.solver.polls - self.polls_before >= LONG_SEARCH;
        if !matches!(self.held, Held::Nothing) || !is_long || Cause::of(machine, &error).is_none() {
            return Err(error);
        }
        let raised = machine.exception(error, None);
        Ok(Flow::Rethrow(Raised { fruitless: Some(self.labeling), ..raised }))
    }
}

/// How far a solution of this `cost` may be from the optimum.
pub fn gap(objective: Objective, cost: Int, floor: Int) -> String {
    let bound = objective.shown(floor.min(cost.clone()));
    let value = format!(" (its value is {}", objective.shown(cost).to_big());
    let side = if objective.is_negated { "most" } else { "least" };
    match bound.is_finite() {
        true => format!("{value}, and the optimum is at {side} {})", bound.to_big()),
        false => value + ")",
    }
}

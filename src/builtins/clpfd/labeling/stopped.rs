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
    strategy: Strategy,
    pub held: Held,
    polls_before: u64,
}

impl Attempt {
    #[inline]
    pub fn begin(machine: &Machine, strategy: Strategy, held: Held) -> Attempt {
        Attempt { strategy, held, polls_before: machine.solver.polls }
    }

    /// Makes the solution that is held the answer, with a warning that gives its `standing`.
    /// `prolog/library/clpfd_labeling.pl` catches the ball.
    #[cold]
    pub fn stopped(self, machine: &mut Machine, error: Error, standing: Standing) -> Result<Flow> {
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
        let warning =
            machine.heap.string(&format!("{words}: this solution {}", standing.verdict()));
        let standing = standing.term(machine);
        Err(Error::ball(machine.term("$fd_stopped", &[solution, standing, warning, otherwise])))
    }

    /// Passes the error on, with the news that there is no solution yet if that is so.
    pub fn empty_handed(self, machine: &mut Machine, error: Error) -> Result<Flow> {
        let is_long = machine.solver.polls - self.polls_before >= LONG_SEARCH;
        if !matches!(self.held, Held::Nothing) || !is_long || Cause::of(machine, &error).is_none() {
            return Err(error);
        }
        Ok(fruitless(machine, error, self.strategy))
    }
}

/// Raises `error` with the news that a labeling has found no solution.
pub fn fruitless(machine: &mut Machine, error: Error, strategy: Strategy) -> Flow {
    let labeling = if strategy.is_free() { Labeling::Free } else { Labeling::Ordered };
    Flow::Rethrow(Raised { fruitless: Some(labeling), ..machine.exception(error, None) })
}

/// What is known of the solution that a stopped search holds.
pub enum Standing {
    Proved,
    /// It is optimal by the earlier objectives, and nothing is known of this one.
    Unexamined,
    /// The `bound` is as the program sees it. The objective `is_first` among those of its labeling.
    Bounded {
        objective: Objective,
        cost: Int,
        bound: Int,
        is_first: bool,
    },
}

impl Standing {
    fn verdict(&self) -> String {
        match self {
            Standing::Proved => "is optimal, but may not be the first in order".into(),
            Standing::Unexamined => "is not proved optimal".into(),
            Standing::Bounded { objective, cost, bound, .. } => {
                let value = objective.shown(cost.clone()).to_big();
                let side = if objective.is_negated { "most" } else { "least" };
                let gap = match bound.is_finite() {
                    true => format!(", and the optimum is at {side} {}", bound.to_big()),
                    false => String::new(),
                };
                format!("is not proved optimal (its value is {value}{gap})")
            }
        }
    }

    /// As `'$fd_report'/5` knows it.
    fn term(&self, machine: &mut Machine) -> Cell {
        match self {
            Standing::Proved => machine.atom("proved"),
            Standing::Bounded { bound, is_first: true, .. } => {
                let bound = machine.solver_int_term(bound);
                machine.term("bound", &[bound])
            }
            _ => machine.atom("open"),
        }
    }
}

//! Labeling. The search runs in the solver; its open choices become choice points here.

mod options;
mod stopped;

use self::options::{Options, pack};
use self::stopped::{Attempt, Held, Standing};
use crate::builtins::arguments::Argument;
use crate::error::{Cause, Error, Result};
use crate::fd::{
    Choice, Int, Objective, Optimum, Order, Progress, Search, Selection, Strategy, Var,
};
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell};

/// A list of integers and of variables with finite domains.
#[derive(Clone, Copy)]
struct Finite(Cell);

impl Argument for Finite {
    fn fetch(machine: &mut Machine, list: Cell) -> Result<Finite> {
        for (item, position) in Vec::<Cell>::fetch(machine, list)?.into_iter().zip(1..) {
            if !item.is_var() {
                Int::fetch(machine, item)?;
            } else if !machine
                .known_solver_var(item)
                .is_some_and(|x| machine.solver.store.is_finite(x))
            {
                return Err(Error::instantiation().caused_by(Cause::UnboundedDomain).because(
                    format!(
                        "variable {position} of those to label has no finite domain: \
                    bound it with in/2 or ins/2"
                    ),
                ));
            }
        }
        Ok(Finite(list))
    }
}

fn solver_vars(machine: &Machine, list: Cell) -> Vec<Option<Var>> {
    let mut vars = Vec::with_capacity(64);
    machine.heap.walk_list(list, |item| vars.push(machine.known_solver_var(item)));
    vars
}

/// Where a search starts.
enum Start {
    Afresh(Held),
    /// After a pause for wake-ups, with the position of the variable that had just lost a value.
    Woken(Option<usize>),
    SecondBranch(Choice),
}

fn label(machine: &mut Machine, list: Finite, strategy: Strategy, start: Start) -> Result<Flow> {
    let spectator = machine.watcher().and_then(|watcher| (watcher.label)(machine, list.0));
    let vars = solver_vars(machine, list.0);
    let mut search = Search::new(&vars, strategy);
    let (mut resume, mut held) = (None, Held::Answered);
    match start {
        Start::Afresh(given) => held = given,
        Start::Woken(narrowed) => search.narrowed = narrowed,
        Start::SecondBranch(choice) => resume = Some(choice),
    }
    if let Some(values) = held.values(machine, &vars) {
        search.aim_at(&values);
    }
    let packed = pack(strategy);
    // From the left, all before a choice are fixed, and its retry need not look at them, unless
    // positions go into random values or into names.
    let drops_fixed = strategy.selection == Selection::Leftmost
        && strategy.order != Order::Random
        && spectator.is_none();
    let (mut rest, mut skipped) = (list.0, 0);
    let state = |machine: &mut Machine, choice: &Choice| {
        while drops_fixed && skipped < choice.position {
            (rest, skipped) = (machine.heap.args(rest)[1], skipped + 1);
        }
        [
            rest,
            packed,
            Cell::size(choice.position - skipped),
            machine.solver_int_term(&choice.value),
        ]
    };
    let attempt = Attempt::begin(machine, strategy, held);
    let progress = match machine.run_search(&mut search, resume, spectator, retry, state) {
        Ok(progress) => progress,
        Err(error) => {
            return attempt.stopped(machine, error, Standing::Proved);
        }
    };
    if progress == Some(Progress::Paused) {
        let state = machine
            .term("labeling", &[list.0, packed, search.narrowed.map_or(Cell::NIL, Cell::size)]);
        machine.then(go_on, state);
    }
    Ok(progress.is_some().into())
}

fn retry(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let choice = Choice {
        position: state[2].int_value() as usize,
        value: Int::fetch(machine, state[3])?,
        fixed_before: 0,
    };
    let strategy = Strategy::fetch(machine, state[1])?;
    label(machine, Finite(state[0]), strategy, Start::SecondBranch(choice))
}

fn go_on(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[list, strategy, narrowed] = machine.heap.args(state[0]) else {
        unreachable!("left by label")
    };
    let strategy = Strategy::fetch(machine, strategy)?;
    label(
        machine,
        Finite(list),
        strategy,
        Start::Woken(narrowed.as_int().map(|position| position as usize)),
    )
}

/// A copy of `list` with the `values` in place of its variables.
fn labeled_with(machine: &mut Machine, list: Finite, values: &[Int]) -> Cell {
    let mut items = machine.heap.list_items(list.0).0;
    for (item, value) in items.iter_mut().filter(|item| item.is_var()).zip(values) {
        *item = machine.solver_int_term(value);
    }
    machine.heap.list(items)
}

fn label_by(machine: &mut Machine, list: Finite, strategy: Strategy, held: Held) -> Result<Flow> {
    if !strategy.is_free() {
        return label(machine, list, strategy, Start::Afresh(held));
    }
    let solution = if let Held::Solution(solution) = held {
        solution
    } else {
        let (vars, attempt) =
            (solver_vars(machine, list.0), Attempt::begin(machine, strategy, held));
        match machine.run_solver(|store, host| store.any_solution(&vars, strategy, host)) {
            Ok(Some(values)) => labeled_with(machine, list, &values),
            Ok(None) => return Ok(Flow::Fail),
            Err(error) => return attempt.empty_handed(machine, error),
        }
    };
    Ok(Flow::Call(machine.library_goal("$fd_follow", &[list.0, solution, pack(strategy)])))
}

fn label_with(machine: &mut Machine, mut options: Options, vars: Finite) -> Result<Flow> {
    let warning = options.limit_threads(machine.limits.threads());
    let strategy = options.strategy();
    let is_reported = options.time_limit.is_some() || options.status.is_some();
    if options.objectives.is_empty() && !is_reported && warning.is_none() {
        return label_by(machine, vars, strategy, Held::Nothing);
    }
    let (objectives, packed) = (machine.heap.list(options.objectives), pack(strategy));
    let mut goal = if is_reported {
        let none = machine.atom("none");
        let [seconds, status] = [options.time_limit, options.status].map(|it| it.unwrap_or(none));
        machine.library_goal("$fd_report", &[objectives, packed, vars.0, seconds, status])
    } else {
        machine.library_goal("$fd_optimise", &[objectives, packed, vars.0])
    };
    if let Some(warning) = warning {
        let warning = machine.heap.string(&warning);
        goal = machine.library_goal("$fd_warn", &[warning, goal.term]);
    }
    Ok(Flow::Call(goal))
}

builtins! {
    /// Gives each of `Vars` a value, trying all that the constraints allow, leftmost and least
    /// first.
    fn label(machine, vars: Finite) -> Flow {
        label(machine, vars, Strategy::default(), Start::Afresh(Held::Nothing))
    }

    /// Gives `Var` each value that the constraints allow, least first.
    fn indomain(machine, var: Cell) -> Flow {
        let list = machine.heap.list([var]);
        let vars = Finite::fetch(machine, list)?;
        label(machine, vars, Strategy::default(), Start::Afresh(Held::Nothing))
    }

    /// Like `label/1`, with a list of `Options`. Of each kind, the first is the default.
    /// - Which variable: `leftmost` (`first`); `ff` (`first_fail`), the smallest domain; `ffc`
    ///   (`most_constrained`), then the most constraints; `min` (`smallest`), the lowest bound;
    ///   `max` (`largest`), the highest bound.
    /// - Which value: `up` (`indomain_min`); `down` (`indomain_max`); `indomain_middle`;
    ///   `indomain_random`, drawn from `seed(N)`; `random_value(N)`, those two together.
    /// - How to branch: `step`, a value or not; `enum`, each value; `bisect` (`indomain_split`), a half.
    /// - `free` leaves all three to the solver.
    /// - `min(Expression)` and `max(Expression)` give the best solutions first.
    /// - `time_limit(Seconds)` settles for the best solution in that time, and `status(S)` tells
    ///   whether it is `optimal`, `feasible(Bound)` or `unknown`.
    /// - `threads(N)` searches on several cores.
    /// - `upto_ground` asks for every solution, as is done anyway.
    fn labeling(machine, options: Options, vars: Finite) -> Flow {
        label_with(machine, options, vars)
    }

    /// Raises `time_limit_exceeded` for a labeling that has found no solution.
    fn "$fd_out_of_time"(machine, strategy: Strategy) -> Flow {
        let error = Error::ball(machine.atom("time_limit_exceeded"));
        Ok(stopped::fruitless(machine, error, strategy))
    }

    /// Labels by a strategy that `labeling/2` has packed.
    fn "$fd_label"(machine, strategy: Strategy, vars: Finite, held: Held) -> Flow {
        label_by(machine, vars, strategy, held)
    }

    /// `Least` is the least `Cost` that labeling reaches, and `Values` is such a labeling. `Sense`
    /// is `max` if `Cost` is minus the program's own expression, and `Rank` is `first` for the first
    /// objective.
    fn "$fd_minimum"(
        machine,
        strategy: Strategy,
        list: Finite,
        held: Held,
        rank: Atom,
        sense: Atom,
        cost: Var,
        least: Cell,
        values: Cell,
    ) -> Flow {
        let vars = solver_vars(machine, list.0);
        let objective = Objective { cost, is_negated: machine.program.atoms.text(sense) == "max" };
        let mut optimum = Optimum::new(&machine.solver.store, &vars, strategy, objective);
        let (mut attempt, known) = (Attempt::begin(machine, strategy, held), held.values(machine, &vars));
        let outcome = machine.run_solver(|store, host| optimum.find(store, known, host));
        let best = optimum.best.map(|best| (best.cost, labeled_with(machine, list, &best.values)));
        if let Err(error) = outcome {
            let mut standing = Standing::Unexamined;
            if let Some((Some(cost), solution)) = best {
                let bound = objective.shown(optimum.floor.min(cost.clone()));
                let is_first = machine.program.atoms.text(rank) == "first";
                standing = Standing::Bounded { objective, cost, bound, is_first };
                attempt.held = Held::Solution(solution);
            }
            return attempt.stopped(machine, error, standing);
        }
        let Some((cost, solution)) = best else { return Ok(Flow::Fail) };
        let why = "labeling these variables does not fix the value to optimise";
        let cost = machine.solver_int_term(&cost.ok_or_else(|| Error::instantiation().because(why))?);
        Ok((machine.unify(least, cost) && machine.unify(values, solution)).into())
    }
}

//! Labeling. The search runs in the solver; its open choices become choice points here.

use crate::builtins::arguments::Argument;
use crate::error::{Abort, Error, Result};
use crate::fd::{
    Branching, Choice, Int, Objective, Optimum, Order, Progress, Search, Selection, Strategy, Var,
};
use crate::machine::{Flow, Machine, Raised, Thrown};
use crate::term::{Atom, Cell};
use std::time::Instant;

/// A [`Strategy`] as a small integer, to be kept in a choice point.
fn pack(Strategy { selection, order, branching, seed }: Strategy) -> Cell {
    Cell::int(
        i64::from(seed) << 12 | (selection as i64) << 8 | (order as i64) << 4 | branching as i64,
    )
}

impl Argument for Strategy {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Strategy> {
        let packed = i64::fetch(machine, term)?;
        let field = |shift: u32| (packed >> shift & 15) as usize;
        let strategy = || {
            Some(Strategy {
                selection: *Selection::ALL.get(field(8))?,
                order: *Order::ALL.get(field(4))?,
                branching: *Branching::ALL.get(field(0))?,
                seed: (packed >> 12) as u32,
            })
        };
        strategy().ok_or_else(|| Error::domain("labeling_strategy", term))
    }
}

#[derive(Default)]
struct Options {
    selection: Option<Selection>,
    order: Option<Order>,
    branching: Option<Branching>,
    seed: Option<u32>,
    objectives: Vec<Cell>,
}

/// Makes a choice that the list of options `all` may make only once.
fn choose<T: PartialEq + Copy>(slot: &mut Option<T>, value: T, all: Cell) -> Result<()> {
    match slot.replace(value) {
        None => Ok(()),
        Some(earlier) if earlier == value => {
            Err(Error::domain("nonrepeating_labeling_options", all))
        }
        Some(_) => Err(Error::domain("consistent_labeling_options", all)),
    }
}

impl Argument for Options {
    fn fetch(machine: &mut Machine, all: Cell) -> Result<Options> {
        let mut options = Options::default();
        let Options { selection, order, branching, seed, objectives } = &mut options;
        for option in Vec::<Cell>::fetch(machine, all)? {
            match machine.parts(option) {
                Some(("leftmost" | "first", [])) => choose(selection, Selection::Leftmost, all)?,
                Some(("ff" | "first_fail", [])) => {
                    choose(selection, Selection::SmallestDomain, all)?
                }
                Some(("ffc" | "most_constrained", [])) => {
                    choose(selection, Selection::MostConstrained, all)?
                }
                Some(("min" | "smallest", [])) => choose(selection, Selection::LowestMin, all)?,
                Some(("max" | "largest", [])) => choose(selection, Selection::HighestMax, all)?,
                Some(("up" | "indomain_min", [])) => choose(order, Order::Up, all)?,
                Some(("down" | "indomain_max", [])) => choose(order, Order::Down, all)?,
                Some(("indomain_middle", [])) => choose(order, Order::Middle, all)?,
                Some(("indomain_random", [])) => choose(order, Order::Random, all)?,
                Some(("step", [])) => choose(branching, Branching::Step, all)?,
                Some(("enum", [])) => choose(branching, Branching::Enumerate, all)?,
                Some(("bisect" | "indomain_split", [])) => {
                    choose(branching, Branching::Bisect, all)?
                }
                Some(("upto_ground", [])) => {}
                Some(("min" | "max", [_])) => objectives.push(option),
                Some((name @ ("seed" | "random_value"), &[number])) => {
                    if name == "random_value" {
                        choose(order, Order::Random, all)?;
                    }
                    choose(seed, i64::fetch(machine, number)? as u32, all)?;
                }
                _ => return Err(Error::outside("labeling_option", option)),
            }
        }
        Ok(options)
    }
}

impl Options {
    fn strategy(&self) -> Strategy {
        Strategy {
            selection: self.selection.unwrap_or_default(),
            order: self.order.unwrap_or_default(),
            branching: self.branching.unwrap_or_default(),
            seed: self.seed.unwrap_or_default(),
        }
    }
}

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
                return Err(Error::instantiation().because(format!(
                    "variable {position} of those to label has no finite domain: \
                    bound it with in/2 or ins/2"
                )));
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
    Afresh,
    /// After a pause for wake-ups, with the position of the variable that had just lost a value.
    Woken(Option<usize>),
    SecondBranch(Choice),
}

fn label(machine: &mut Machine, list: Finite, strategy: Strategy, start: Start) -> Result<Flow> {
    let spectator = machine.watcher().and_then(|watcher| (watcher.label)(machine, list.0));
    let vars = solver_vars(machine, list.0);
    let mut search = Search::new(&vars, strategy);
    let mut resume = None;
    match start {
        Start::Afresh => {}
        Start::Woken(narrowed) => search.narrowed = narrowed,
        Start::SecondBranch(choice) => resume = Some(choice),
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
    let progress = machine.run_search(&mut search, resume, spectator, retry, state)?;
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

builtins! {
    /// Gives each of `Vars` a value, trying all that the constraints allow, leftmost and least
    /// first.
    fn label(machine, vars: Finite) -> Flow {
        label(machine, vars, Strategy::default(), Start::Afresh)
    }

    /// Gives `Var` each value that the constraints allow, least first.
    fn indomain(machine, var: Cell) -> Flow {
        let list = machine.heap.list([var]);
        let vars = Finite::fetch(machine, list)?;
        label(machine, vars, Strategy::default(), Start::Afresh)
    }

    /// Like `label/1`. `Options` may choose the variable (`leftmost`, `ff`, `ffc`, `min`, `max`),
    /// the value (`up`, `down`) and the branching (`step`, `enum`, `bisect`), and ask for solutions
    /// in the order of `min(Expression)` or `max(Expression)`.
    fn labeling(machine, options: Options, vars: Finite) -> Flow {
        if options.objectives.is_empty() {
            return label(machine, vars, options.strategy(), Start::Afresh);
        }
        let arguments = [
            machine.heap.list(options.objectives.iter().copied()),
            pack(options.strategy()),
            vars.0,
        ];
        Ok(Flow::Call(machine.library_goal("$fd_optimise", &arguments)))
    }

    /// Labels by a strategy that `labeling/2` has packed.
    fn "$fd_label"(machine, strategy: Strategy, vars: Finite) -> Flow {
        label(machine, vars, strategy, Start::Afresh)
    }

    /// `Result` is `least(Value)` for the least `Cost` that labeling reaches, or
    /// `unproved(Cause, Values)` for the best labeling before an interrupt or a time limit. `Sense`
    /// is `max` if `Cost` is minus the program's own expression.
    fn "$fd_minimum"(
        machine,
        strategy: Strategy,
        list: Finite,
        sense: Atom,
        cost: Var,
        result: Cell,
    ) -> Flow {
        let (vars, deadline) = (solver_vars(machine, list.0), machine.limits.nearest_deadline());
        let objective = Objective { cost, is_negated: machine.atoms.text(sense) == "max" };
        let mut optimum = Optimum::new(&vars, strategy, objective);
        let outcome = machine.run_solver(|store, host| optimum.find(store, host));
        let best = optimum.best;
        let outcome = outcome.map_err(|error| machine.exception(error, None));
        let cause = match &outcome {
            _ if machine.limits.is_insistent() => None,
            Err(Raised { thrown: Thrown::Abort(Abort::Interrupt), .. }) => {
                Some("the search was interrupted")
            }
            Err(_) if deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                Some("the time limit was reached")
            }
            _ => None,
        };
        let term = match (outcome, best, cause) {
            (_, Some(best), Some(cause)) => {
                let parts = [machine.atom(cause), labeled_with(machine, list, &best.values)];
                machine.term("unproved", &parts)
            }
            (Err(raised), ..) => return Ok(Flow::Rethrow(raised)),
            (Ok(_), None, _) => return Ok(Flow::Fail),
            (Ok(_), Some(best), None) => {
                let why = "labeling these variables does not fix the value to optimise";
                let cost = best.cost.ok_or_else(|| Error::instantiation().because(why))?;
                let least = machine.solver_int_term(&cost);
                machine.term("least", &[least])
            }
        };
        Ok(machine.unify(result, term).into())
    }
}

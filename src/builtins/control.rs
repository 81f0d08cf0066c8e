//! Exceptions, cleanup, limits on goals, and ways to stop.

use super::arguments::{Argument, Natural, OutList};
use crate::database::Unknown;
use crate::error::{Abort, Error, Result};
use crate::machine::{Alarm, Flow, Goal, Machine, Outcome};
use crate::term::{Atom, Cell, Functor, Number};
use std::time::Duration;

builtins! {
    /// Calls `Goal`. If it raises an exception that unifies with `Catcher`, undoes its bindings and
    /// calls `Recovery`.
    #[meta = "0 ? 0"]
    fn catch(machine, goal: Goal, catcher: Cell, recovery: Goal) -> Flow {
        Ok(machine.catch(goal, catcher, recovery))
    }

    /// The same as `catch/3`.
    #[meta = "0 ? 0"]
    fn catch_with_backtrace(machine, goal: Goal, catcher: Cell, recovery: Goal) -> Flow {
        Ok(machine.catch(goal, catcher, recovery))
    }

    /// Raises an exception with a copy of `Ball`.
    fn throw(_machine, ball: Cell) {
        Err(if ball.is_var() { Error::instantiation() } else { Error::ball(ball) })
    }

    /// Calls `Goal`, and then `Cleanup` once `Goal` is done with: it has no more solutions, has
    /// failed, has raised an exception or has been cut.
    #[meta = "0 0"]
    fn call_cleanup(machine, goal: Goal, cleanup: Goal) -> Flow {
        super::arguments::callable(machine, cleanup.term)?;
        Ok(machine.call_cleanup(goal, cleanup))
    }

    /// `Count` exceptions wait for cleanup goals to end, and the newest is `Ball`.
    fn "$unwinding"(machine, count: Cell, ball: Cell) {
        let waiting = machine.unwinding();
        let found = Cell::size(waiting.len());
        let newest = match waiting.last().and_then(|raised| raised.ball()).cloned() {
            Some(stored) => stored.restore(&mut machine.heap).term,
            None => machine.atom("$aborted"),
        };
        Ok(machine.unify(count, found) && machine.unify(ball, newest))
    }

    /// Succeeds again on each backtracking.
    fn repeat(machine) -> Flow {
        repeat(machine, &[])
    }

    /// `Choice` stands for the present choice points, for `prolog_cut_to/1`.
    fn prolog_current_choice(machine, choice: Cell) -> Flow {
        Ok(Flow::Call(machine.library_goal("$mark", &[choice])))
    }

    /// Cuts the choice points that were made since `prolog_current_choice/1` gave `Choice`.
    fn prolog_cut_to(machine, choice: Natural) -> Flow {
        Ok(Flow::Call(machine.library_goal("$cut", &[Cell::size(choice.0)])))
    }

    /// Calls `Goal` once. There is one thread, so `Mutex` is always free.
    #[meta = "+ 0"]
    fn with_mutex(machine, _mutex: Cell, goal: Goal) -> Flow {
        let goal = machine.qualified(goal);
        Ok(Flow::Call(machine.library_goal("once", &[goal])))
    }

    /// Ends the program with status 0.
    fn halt(_machine) {
        Err(Abort::Halt(0).into())
    }

    /// Ends the program with `Status`.
    fn halt(_machine, status: i64) {
        Err(Abort::Halt(status as i32).into())
    }

    /// Abandons the query.
    fn abort(_machine) {
        Err(Abort::Requested.into())
    }

    /// Calls `Goal` once, and raises `time_limit_exceeded` in it after `Seconds`.
    #[meta = "+ 0"]
    fn call_with_time_limit(machine, seconds: Number, goal: Goal) -> Flow {
        let wait = duration(&seconds);
        if wait.is_zero() {
            return Err(Error::ball(machine.atom("time_limit_exceeded")));
        }
        Ok(with_alarm(machine, Alarm::Time(machine.host.now() + wait), goal))
    }

    /// Raises `inference_limit_exceeded` after `Count` more inferences, and gives the alarm's
    /// place.
    fn "$set_inference_alarm"(machine, count: Natural, place: Cell) {
        machine.ensure_room(size_of_val(&*machine.limits.alarms))?;
        machine
            .limits
            .alarms
            .push(Alarm::Inferences(machine.inferences().saturating_add(count.0 as u64)));
        machine.request_safe_point();
        Ok(machine.unify(place, Cell::size(machine.limits.alarms.len() - 1)))
    }

    /// `Place` is where the next alarm will be.
    fn "$alarm_place"(machine, place: Cell) {
        Ok(machine.unify(place, Cell::size(machine.limits.alarms.len())))
    }

    /// Raises `time_limit_exceeded` after `Seconds`.
    fn "$set_time_alarm"(machine, seconds: Number) {
        machine.ensure_room(size_of_val(&*machine.limits.alarms))?;
        machine.limits.alarms.push(Alarm::Time(machine.host.now() + duration(&seconds)));
        machine.request_safe_point();
        Ok(true)
    }

    /// Clears the alarm at `Place`, if there is one. `Left` is its seconds, or `rung`.
    fn "$take_time_alarm"(machine, place: Natural, left: Cell) {
        let seconds = match machine.limits.alarms.get(place.0) {
            Some(Alarm::Time(due)) => {
                let wait = *due - machine.host.now();
                machine.heap.number(&Number::Float(wait.as_secs_f64()))
            }
            Some(Alarm::Rung) => machine.atom("rung"),
            _ => return Ok(false),
        };
        machine.limits.alarms.truncate(place.0);
        Ok(machine.unify(left, seconds))
    }

    fn "$clear_alarms"(machine, place: Natural) {
        machine.limits.alarms.truncate(place.0);
        Ok(true)
    }

    /// `Module` is what qualifies `Term`, or else the caller's module, and `Plain` is the rest.
    fn strip_module(machine, term: Goal, module: Cell, plain: Cell) {
        Ok(machine.unify(module, machine.program.db[term.module].name.into())
            && machine.unify(plain, term.term))
    }

    /// `Module` is the caller's module.
    fn context_module(machine, module: Cell) {
        Ok(machine.unify(module, machine.program.db[machine.context].name.into()))
    }

    /// Calls `Goal` as if from `Context`, which is the module of any goals that it is given.
    #[meta = "0 +"]
    fn "@"(machine, goal: Goal, context: Atom) -> Flow {
        let module = machine.program.db.module(&mut machine.program.atoms, context)?;
        machine.check_body(goal.term)?;
        if machine.heap.is_cyclic(goal.term) {
            return Err(Error::representation("acyclic_term"));
        }
        Ok(Flow::Call(Goal { module, term: machine.seen_from(module, goal) }))
    }

    /// Calls `Goal` with the list `Extra` added to its arguments.
    #[meta = ": +"]
    fn apply(machine, goal: Goal, extra: Vec<Cell>) -> Flow {
        let args = [&[goal.term], &extra[..]].concat();
        Ok(Flow::Call(Goal { term: machine.term("call", &args), ..goal }))
    }

    /// Calls `Goal` in `Module`.
    fn ":"(machine, module: Atom, goal: Cell) -> Flow {
        Ok(Flow::Call(Goal { module: machine.program.db.module(&mut machine.program.atoms, module)?, term: goal }))
    }

    /// Calls `Goal`. Only `bagof/3` and its kin heed `Variable`. The standard has no such
    /// predicate.
    #[meta = "? 0"]
    fn "^"(machine, _variable: Cell, goal: Goal) -> Flow {
        if !machine.program.flags.iso {
            return Ok(Flow::Call(goal));
        }
        let functor = Functor::new(Atom::CARET, 2);
        match machine.program.db.unknown(machine.context) {
            Unknown::Error => return Err(Error::existence("procedure", functor)),
            Unknown::Warning => (machine.program.hooks.warn_unknown)(machine, functor),
            Unknown::Fail => {}
        }
        Ok(Flow::Fail)
    }

    fn "$open_bag"(machine) {
        machine.open_bag();
        Ok(true)
    }

    fn "$add_to_bag"(machine, solution: Cell) {
        machine.add_to_bag(solution).map(|()| true)
    }

    fn "$close_bag"(machine, list: Cell, tail: Cell) {
        let solutions = machine.close_bag(tail)?;
        if machine.program.flags.iso && tail == Cell::NIL {
            OutList::fetch(machine, list)?;
        }
        Ok(machine.unify(list, solutions))
    }
}

fn repeat(machine: &mut Machine, _: &[Cell]) -> Result<Flow> {
    machine.push_retry(repeat, &[]);
    Ok(Flow::Succeed)
}

fn with_alarm(machine: &mut Machine, alarm: Alarm, goal: Goal) -> Flow {
    fn clear(machine: &mut Machine, place: Cell, outcome: Outcome) -> Result<Flow> {
        machine.limits.alarms.truncate(place.int_value() as usize);
        Ok(outcome.into())
    }
    machine.limits.alarms.push(alarm);
    machine.request_safe_point();
    machine.call_once(goal, clear, Cell::size(machine.limits.alarms.len() - 1))
}

fn duration(seconds: &Number) -> Duration {
    Duration::try_from_secs_f64(seconds.to_f64().clamp(0.0, 1e9)).unwrap_or_default()
}

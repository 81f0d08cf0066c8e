//! Engines and delimited continuations.

use super::arguments::{Argument, Out};
use super::io::options::settings;
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell};

/// The name of an engine, which may not exist.
struct Engine(Atom);

impl Argument for Engine {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Engine> {
        let term = machine.heap.deref(term);
        term.as_atom().map(Engine).ok_or_else(|| Error::expected("engine", term))
    }
}

builtins! {
    /// Calls `Goal`. If that calls `shift/1` with a term that unifies with `Ball`, `Continuation`
    /// is a goal for the rest of it. If it ends without, `Continuation` is 0.
    #[meta = "0 ? -"]
    fn reset(machine, goal: Goal, ball: Cell, continuation: Cell) -> Flow {
        Ok(machine.reset(goal, ball, continuation))
    }

    /// Returns from the nearest `reset/3` whose ball unifies with `Ball`.
    fn shift(machine, ball: Cell) -> Flow {
        machine.shift(ball)
    }

    /// The same as `shift/1`, whose continuations can all be copied.
    fn shift_for_copy(machine, ball: Cell) -> Flow {
        machine.shift(ball)
    }

    /// Runs the `Frames` that `reset/3` has captured.
    fn call_continuation(machine, frames: Cell) -> Flow {
        machine.call_continuation(frames)
    }

    /// `Engine` will solve a copy of `Goal`, and give `Template` for each solution. An atom that is
    /// given as `Engine` becomes its name.
    #[meta = "? 0 -"]
    fn engine_create(machine, template: Cell, goal: Goal, engine: Out<Engine>) {
        let name = machine.create_engine(engine.value.map(|it| it.0), template, goal)?;
        Ok(machine.unify(engine.term, name.into()))
    }

    /// Like `engine_create/3`, with the option `alias(Name)`.
    #[meta = "? 0 - +"]
    fn engine_create(machine, template: Cell, goal: Goal, engine: Out<Engine>, options: Cell) {
        let mut alias = engine.value.map(|it| it.0);
        for setting in settings(machine, options, "engine_option")? {
            match setting.name(machine) {
                "alias" => alias = Some(Atom::fetch(machine, setting.value)?),
                "stack_limit" => machine.warn_not_honoured("an engine's own `stack_limit/1`"),
                _ => {}
            }
        }
        let name = machine.create_engine(alias, template, goal)?;
        Ok(machine.unify(engine.term, name.into()))
    }

    /// `Term` is the next answer of `Engine`, or what it yields. Fails if there are no more.
    fn engine_next(machine, engine: Engine, term: Cell) -> Flow {
        machine.ask_engine(engine.0, term)
    }

    /// Leaves `Term` for `Engine` to fetch.
    fn engine_post(machine, engine: Engine, term: Cell) {
        machine.post_to_engine(engine.0, term).map(|()| true)
    }

    /// `engine_post/2`, and then `engine_next/2` for the `Reply`.
    fn engine_post(machine, engine: Engine, term: Cell, reply: Cell) -> Flow {
        machine.post_to_engine(engine.0, term)?;
        machine.ask_engine(engine.0, reply)
    }

    /// `Term` is what was posted to the running engine.
    fn engine_fetch(machine, term: Cell) {
        if let Some(posted) = machine.fetch_posted() {
            return Ok(machine.unify(term, posted));
        }
        let name = machine.running_engine().map_or_else(|| machine.atom("main"), Cell::atom);
        let parts = [machine.atom("term"), machine.atom("delivery"), name];
        Err(Error::formal(machine.term("existence_error", &parts))
            .because("nothing was posted with `engine_post/2`"))
    }

    /// Makes `Term` the running engine's next answer, and goes on when another is asked for.
    fn engine_yield(machine, term: Cell) -> Flow {
        machine.yield_from_engine(term)
    }

    /// `Engine` is the one that is running. Fails outside one.
    fn engine_self(machine, engine: Cell) {
        Ok(machine.running_engine().is_some_and(|name| machine.unify(engine, name.into())))
    }

    /// Frees `Engine`, and runs its cleanup goals. One that has none is also freed once nothing
    /// refers to it.
    fn engine_destroy(machine, engine: Engine) -> Flow {
        machine.destroy_engine(engine.0)
    }

    /// `Term` is an engine that has not been destroyed.
    fn is_engine(machine, term: Cell) {
        Ok(term.as_atom().is_some_and(|name| machine.is_engine(name)))
    }

    /// `Engine` is an engine that has not been destroyed.
    fn current_engine(machine, engine: Cell) -> Flow {
        if let Some(name) = engine.as_atom() {
            return Ok(machine.is_engine(name).into());
        }
        let names = machine.engine_names().map(Cell::atom).collect();
        Ok(machine.unify_each(engine, names))
    }
}

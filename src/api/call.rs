//! Predicates that are Rust closures.

use super::shielded::shielded;
use super::transfer::{FromHeap, ToHeap};
use super::{Engine, Error, ErrorKind, FromTerm, Term, convert};
use crate::builtins::{declarations, host};
use crate::compile::{MAX_ARITY, ModuleId};
use crate::error::{self, Abort};
use crate::machine::Goal;
use crate::term::{Atom, Cell, Functor};
use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

/// A call of a predicate that [`Machine::define`](super::Machine::define) made.
/// Its arguments count from 0.
pub struct Call<'machine> {
    engine: &'machine Engine,
    goal: Cell,
    copier: RefCell<FromHeap>,
    results: Vec<(usize, Term)>,
}

/// Why the running query is being aborted, if a closure's panic is the reason.
pub(super) type Panicked = Arc<Mutex<Option<Error>>>;

impl Call<'_> {
    /// The argument at `position`. Passed on with `?`, a wrong type raises the standard error.
    pub fn get<T: FromTerm>(&self, position: usize) -> Result<T, Error> {
        let argument = argument(self.engine, self.goal, position)?;
        let term = self.copier.borrow_mut().copy(self.engine, argument)?;
        convert::within(&term, self.engine.limits.memory())
    }

    /// Has the argument at `position` unified with `value`, once the closure has given `Ok(true)`.
    /// The call fails if they do not unify.
    pub fn unify(&mut self, position: usize, value: impl Into<Term>) {
        self.results.push((position, value.into()));
    }
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Call").finish_non_exhaustive()
    }
}

fn argument(engine: &Engine, goal: Cell, position: usize) -> Result<Cell, Error> {
    let missing = || {
        Error::new(ErrorKind::Usage, &format!("there is no argument {position}; they count from 0"))
    };
    engine.heap.args(goal).get(position).copied().ok_or_else(missing)
}

pub(super) fn define(
    engine: &mut Engine,
    name: &str,
    arity: usize,
    panicked: Panicked,
    mut closure: impl FnMut(&mut Call) -> Result<bool, Error> + Send + 'static,
) -> error::Result<()> {
    if arity > MAX_ARITY {
        return Err(error::Error::representation("max_procedure_arity"));
    }
    let (module, functor) =
        (ModuleId::USER, Functor::new(engine.program.atoms.intern(name), arity));
    declarations::check_not_reserved(engine, module, functor)?;
    let head = engine.heap.most_general(functor);
    let body = engine.term("$host", &[head]);
    let term = engine.heap.compound(Atom::NECK, &[head, body]);
    crate::load::define_alone(engine, Goal { module, term })?;
    let run = move |engine: &mut Engine, goal| {
        run(engine, goal, &mut closure).map_err(|error| raise(engine, functor, error, &panicked))
    };
    host::register(engine, functor, Box::new(run));
    Ok(())
}

fn run(
    engine: &mut Engine,
    goal: Cell,
    closure: &mut dyn FnMut(&mut Call) -> Result<bool, Error>,
) -> Result<bool, Error> {
    let mut call = Call { engine, goal, copier: FromHeap::new(engine).into(), results: Vec::new() };
    let panicked = |text| Error::new(ErrorKind::Panic, &format!("the closure panicked: {text}"));
    let succeeded = shielded(|| closure(&mut call)).map_err(panicked)?;
    let Call { copier, results, .. } = call;
    // The closure may have taken any time.
    engine.request_safe_point();
    if !succeeded? {
        return Ok(false);
    }
    let mut copier = copier.into_inner().reversed(engine);
    for (position, value) in &results {
        let (argument, value) = (argument(engine, goal, *position)?, copier.copy(engine, value)?);
        if !engine.unify(argument, value) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What the program sees of an error from the closure for `functor`.
fn raise(engine: &mut Engine, functor: Functor, error: Error, panicked: &Panicked) -> error::Error {
    if error.kind() == ErrorKind::Panic {
        let name = crate::diagnostics::name_of(engine, functor);
        *panicked.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(error.about(&format!("`{name}`")));
        return Abort::Requested.into();
    }
    let Some(ball) = error.term() else {
        return error::Error::formal(engine.atom("system_error")).because(error.to_string());
    };
    let Ok(ball) = ToHeap::new(engine).copy(engine, ball) else {
        return error::Error::out_of_memory();
    };
    match engine.heap.args_of(ball, Atom::ERROR) {
        Some([formal, context]) if engine.heap.deref(context).is_var() => {
            let parts = [engine.heap.indicator(functor), engine.heap.new_var()];
            let context = engine.term("context", &parts);
            error::Error::ball(engine.heap.compound(Atom::ERROR, &[formal, context]))
        }
        _ if ball.is_var() => error::Error::instantiation(),
        _ => error::Error::ball(ball),
    }
}

//! The predicates that switch the tracer, and choose where it stops.

use super::{Pace, Port, SpyPoint, Tracer, covers};
use crate::builtins::arguments::{Argument, indicator};
use crate::diagnostics::{self, Report};
use crate::error::{Error, Result};
use crate::explain::{Observers, change};
use crate::machine::{Goal, Machine};
use crate::report::Code;
use crate::term::{Atom, Cell, Term};

/// A set of ports, as a mask.
#[derive(Clone, Copy)]
pub(super) struct Ports(u8);

impl Default for Ports {
    fn default() -> Ports {
        Ports(0b1111)
    }
}

impl Ports {
    pub fn has(self, port: Port) -> bool {
        self.0 >> port as u8 & 1 == 1
    }

    /// After a change such as `+call`, `-all` or a list of those. A bare name replaces the set.
    fn changed(mut self, machine: &mut Machine, changes: Cell) -> Result<Ports> {
        let is_list = machine.heap.uncons(changes).is_some() || changes == Cell::NIL;
        for change in if is_list { Vec::fetch(machine, changes)? } else { vec![changes] } {
            let (sign, name) = match machine.heap.view(change) {
                Term::Compound(sign @ (Atom::PLUS | Atom::MINUS), &[name]) => (Some(sign), name),
                _ => (is_list.then_some(Atom::PLUS), change),
            };
            let name = Atom::fetch(machine, name)?;
            let named = match machine.program.atoms.text(name) {
                "call" => 0b0001,
                "exit" => 0b0010,
                "redo" => 0b0100,
                "fail" => 0b1000,
                "half" => 0b0101,
                "tight" => 0b1101,
                "all" | "full" => 0b1111,
                "none" | "unify" | "exception" => 0,
                _ => return Err(Error::domain("port", name)),
            };
            self.0 = match sign {
                Some(Atom::PLUS) => self.0 | named,
                Some(_) => self.0 & !named,
                None => named,
            };
        }
        Ok(self)
    }
}

/// `Name`, `Name/Arity` or a list of those.
fn spy_points(machine: &mut Machine, Goal { term, .. }: Goal) -> Result<Vec<SpyPoint>> {
    let is_list = machine.heap.uncons(term).is_some() || term == Cell::NIL;
    let items = if is_list { Vec::fetch(machine, term)? } else { vec![term] };
    let point = |item: Cell| match item.as_atom() {
        Some(name) => Ok((name, None)),
        None => indicator(machine, item).map(|functor| (functor.name(), Some(functor.arity()))),
    };
    items.into_iter().map(point).collect()
}

fn set(machine: &mut Machine, setting: impl FnOnce(&mut Tracer)) -> Result<bool> {
    change(machine, |observers| setting(&mut observers.tracer));
    Ok(true)
}

builtins! {
    /// Starts the tracer, which shows each goal as it is called, exits, is redone and fails. On a
    /// terminal it waits for a key at each: press `h` for the keys.
    fn trace(machine) {
        set(machine, |tracer| tracer.switch(true))
    }

    /// Stops tracing, until the next spy point.
    fn notrace(machine) {
        set(machine, |tracer| tracer.switch(false))
    }

    /// The tracer is showing each step.
    fn tracing(machine) {
        Ok(Observers::of(machine).tracer.pace != Pace::Leap)
    }

    /// Makes the tracer heed its spy points again, after `nodebug/0`.
    fn debug(machine) {
        set(machine, |tracer| tracer.is_dormant = false)
    }

    /// Stops tracing, also at spy points, so that the program runs at full speed.
    fn nodebug(machine) {
        set(machine, Tracer::sleep)
    }

    /// Starts the tracer whenever one of `Predicates` is reached: a `Name`, a `Name/Arity` or a
    /// list.
    fn spy(machine, predicates: Goal) {
        let points = spy_points(machine, predicates)?;
        let known = diagnostics::known_predicates(machine);
        for &(name, arity) in &points {
            machine.program.atoms.pin(name);
            if !known.iter().any(|&functor| covers((name, arity), functor)) {
                let arity = arity.map_or(String::new(), |arity| format!("/{arity}"));
                let title = format!("nothing defines `{}{arity}` yet", machine.program.atoms.text(name));
                machine.deliver(Report::warning(Code::UnknownPredicate, title));
            }
        }
        set(machine, |tracer| {
            tracer.spy_points.retain(|point| !points.contains(point));
            tracer.spy_points.extend(points);
            tracer.is_dormant = false;
        })
    }

    /// Removes the spy points on `Predicates`.
    fn nospy(machine, predicates: Goal) {
        let points = spy_points(machine, predicates)?;
        let is_meant =
            |point: &SpyPoint| points.contains(point) || points.contains(&(point.0, None));
        set(machine, |tracer| tracer.spy_points.retain(|point| !is_meant(point)))
    }

    /// Removes all spy points.
    fn nospyall(machine) {
        set(machine, |tracer| tracer.spy_points.clear())
    }

    /// Sets the `Ports` at which the tracer waits for a key, as in `leash(-all)` or
    /// `leash([-exit, +fail])`.
    fn leash(machine, ports: Cell) {
        let ports = { Observers::of(machine).tracer.leashed }.changed(machine, ports)?;
        set(machine, |tracer| tracer.leashed = ports)
    }

    /// Sets the `Ports` that the tracer shows, as for `leash/1`.
    fn visible(machine, ports: Cell) {
        let ports = { Observers::of(machine).tracer.visible }.changed(machine, ports)?;
        set(machine, |tracer| tracer.visible = ports)
    }
}

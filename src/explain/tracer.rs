//! The four-port tracer.

use super::call::{Call, Field, Kind};
use super::sketch::{Unnamed, sketch};
use super::{Observers, change};
use crate::builtins::arguments::{Argument, indicator};
use crate::builtins::io::{self, Content};
use crate::diagnostics::{self, Report};
use crate::error::{Abort, Error, Result};
use crate::machine::{Goal, Machine};
use crate::stream::{StreamId, key_by_key};
use crate::term::{Atom, Cell, Term};

const KEYS: &str = "\
    c, space or Enter  creep: go to the next port
    s                  skip: go to where this goal exits or fails
    l                  leap: go to the next spy point
    r                  retry: go back to where this goal was called
    f                  fail: make this goal fail
    g                  goals: show the calls that this one is in
    n                  nodebug: go on, and stop tracing
    a                  abort: give up the query, and stop tracing";
/// How many calls the key `g` shows.
const GOALS_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Port {
    Call,
    Exit,
    Redo,
    Fail,
}

/// What is to become of a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decision {
    Proceed,
    Retry,
    Fail,
}

/// Which port is shown next.
#[derive(Clone, Copy, PartialEq, Default)]
enum Pace {
    /// The next of a predicate that is spied on.
    #[default]
    Leap,
    Creep,
    /// The next that is no deeper than this.
    Skip(usize),
    /// None: the call at this level is on its way back to the start.
    Rewind(usize),
}

/// A set of ports, as a mask.
#[derive(Clone, Copy)]
struct Ports(u8);

impl Default for Ports {
    fn default() -> Ports {
        Ports(0b1111)
    }
}

impl Ports {
    fn has(self, port: Port) -> bool {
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
            let named = match machine.atoms.text(name) {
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

/// A name, and an arity unless any will do.
type SpyPoint = (Atom, Option<usize>);

#[derive(Default)]
pub(super) struct Tracer {
    /// Whether each query is traced from its start.
    is_on: bool,
    pace: Pace,
    spy_points: Vec<SpyPoint>,
    /// Whether `nodebug/0` has put the spy points to sleep.
    is_dormant: bool,
    visible: Ports,
    /// The ports at which it waits for a key.
    leashed: Ports,
}

impl Tracer {
    /// Whether it may have a port to show.
    pub fn is_alert(&self) -> bool {
        self.pace != Pace::Leap || !(self.is_dormant || self.spy_points.is_empty())
    }

    pub fn begin_query(&mut self) {
        self.switch(self.is_on);
    }

    fn switch(&mut self, on: bool) {
        (self.is_on, self.pace) = (on, if on { Pace::Creep } else { Pace::Leap });
        self.is_dormant &= !on;
    }

    fn sleep(&mut self) {
        self.switch(false);
        self.is_dormant = true;
    }
}

/// What the prompt says of the tracer.
pub fn mode(machine: &mut Machine) -> Option<&'static str> {
    let tracer = &mut machine.state::<Observers>().tracer;
    tracer.begin_query();
    tracer.is_alert().then_some(if tracer.is_on { "trace" } else { "debug" })
}

/// Shows a port if it is to be shown, and asks what to do there.
pub(super) fn pass(machine: &mut Machine, port: Port, call: Call) -> Result<Decision> {
    let (depth, functor) =
        (call.depth(&machine.heap), machine.heap.functor(call.term(&machine.heap)));
    let level = call.number(&machine.heap, Field::Level);
    let tracer = &mut machine.state::<Observers>().tracer;
    let is_spied = !tracer.is_dormant
        && functor.is_some_and(|functor| {
            [None, Some(functor.arity())]
                .iter()
                .any(|&arity| tracer.spy_points.contains(&(functor.name(), arity)))
        });
    match tracer.pace {
        Pace::Rewind(retried) if port == Port::Fail && level == retried => {
            tracer.pace = Pace::Creep;
            return Ok(Decision::Retry);
        }
        Pace::Rewind(_) => return Ok(Decision::Proceed),
        Pace::Leap if !is_spied => return Ok(Decision::Proceed),
        Pace::Skip(skipped) if depth > skipped => return Ok(Decision::Proceed),
        _ => tracer.pace = Pace::Creep,
    }
    let (is_visible, is_leashed) = (tracer.visible.has(port), tracer.leashed.has(port));
    let text = text_at(machine, port, call);
    let line = format!(" {} {port:?}: ({depth}) {text}", if is_spied { '*' } else { ' ' });
    let is_terminal = |id| machine.streams.get(id).is_some_and(|stream| stream.is_terminal);
    if is_visible
        && is_leashed
        && [StreamId::USER_INPUT, StreamId::USER_ERROR].into_iter().all(is_terminal)
    {
        return ask(machine, &line, port, call);
    }
    if is_visible {
        say(machine, &format!("{line}\n"))?;
    }
    Ok(Decision::Proceed)
}

fn text_at(machine: &mut Machine, port: Port, call: Call) -> String {
    // The system's predicates are redone from outside, with their last solution still in place.
    let is_the_systems = !matches!(call.kind(&machine.heap), Kind::Own(_));
    if let (Port::Redo, Term::String(text)) =
        (port, machine.heap.view(call.get(&machine.heap, Field::Text)))
    {
        return text.to_owned();
    }
    let text = sketch(machine, call.term(&machine.heap), Unnamed::Numbered);
    if port == Port::Call && is_the_systems {
        let kept = machine.heap.string(&text);
        call.set(&mut machine.heap, Field::Text, kept);
    }
    text
}

fn ask(machine: &mut Machine, line: &str, port: Port, call: Call) -> Result<Decision> {
    loop {
        say(machine, &format!("{line} ? "))?;
        let alias = machine.atom("user_input");
        let input = io::Port::input(machine, Some(alias), Content::Any)?;
        let key = input.reading(machine, |input| key_by_key(|| input.get()))?;
        let skip = Pace::Skip(call.depth(&machine.heap));
        let rewind = Pace::Rewind(call.number(&machine.heap, Field::Level));
        let (word, pace, decision) = match key {
            Some('c' | ' ' | '\n' | '\r') => ("creep", Pace::Creep, Decision::Proceed),
            Some('s') => ("skip", skip, Decision::Proceed),
            Some('l') => ("leap", Pace::Leap, Decision::Proceed),
            Some('r') if port == Port::Fail => ("retry", Pace::Creep, Decision::Retry),
            Some('r') => ("retry", rewind, Decision::Retry),
            Some('f') => ("fail", Pace::Creep, Decision::Fail),
            Some('n' | 'a' | '\x03' | '\x04') | None => {
                change(machine, |observers| observers.tracer.sleep());
                let goes_on = key == Some('n');
                say(machine, if goes_on { "nodebug\n" } else { "abort\n" })?;
                return if goes_on { Ok(Decision::Proceed) } else { Err(Abort::Requested.into()) };
            }
            Some('g') => {
                say(machine, "goals\n")?;
                for call in call.ancestry(&machine.heap).take(GOALS_SHOWN).collect::<Vec<_>>() {
                    let text = sketch(machine, call.term(&machine.heap), Unnamed::Numbered);
                    say(machine, &format!("    ({}) {text}\n", call.depth(&machine.heap)))?;
                }
                continue;
            }
            Some(_) => {
                say(machine, &format!("help\n    {KEYS}\n"))?;
                continue;
            }
        };
        change(machine, |observers| observers.tracer.pace = pace);
        return say(machine, &format!("{word}\n")).map(|()| decision);
    }
}

/// Writes to standard error, after all that the program has written.
fn say(machine: &mut Machine, text: &str) -> Result<()> {
    let [output, error] = ["user_output", "user_error"].map(|alias| machine.atom(alias));
    let output = io::Port::output(machine, Some(output), Content::Any)?;
    let shares_a_line = output.stream(machine).is_terminal;
    output.writing(machine, |output| {
        if shares_a_line {
            output.fresh_line().and_then(|()| output.flush())
        } else {
            output.flush()
        }
    })?;
    io::Port::output(machine, Some(error), Content::Any)?.write(machine, text).map(|_| ())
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
        Ok(machine.state::<Observers>().tracer.pace != Pace::Leap)
    }

    /// Makes the tracer heed its spy points again, after `nodebug/0`.
    fn debug(machine) {
        set(machine, |tracer| tracer.is_dormant = false)
    }

    /// Stops tracing, also at spy points, so that the program runs at full speed.
    fn nodebug(machine) {
        set(machine, Tracer::sleep)
    }

    /// Starts the tracer whenever one of `Predicates` is reached: a `Name`, a `Name/Arity` or a list.
    fn spy(machine, predicates: Goal) {
        let (points, known) = (spy_points(machine, predicates)?, diagnostics::known_predicates(machine));
        for &(name, arity) in &points {
            machine.atoms.pin(name);
            if !known.iter().any(|known| known.name() == name && arity.is_none_or(|arity| arity == known.arity())) {
                let arity = arity.map_or(String::new(), |arity| format!("/{arity}"));
                let title = format!("nothing defines `{}{arity}` yet", machine.atoms.text(name));
                diagnostics::deliver(machine, Report::warning(title));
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
        let is_meant = |point: &SpyPoint| points.contains(point) || points.contains(&(point.0, None));
        set(machine, |tracer| tracer.spy_points.retain(|point| !is_meant(point)))
    }

    /// Removes all spy points.
    fn nospyall(machine) {
        set(machine, |tracer| tracer.spy_points.clear())
    }

    /// Sets the `Ports` at which the tracer waits for a key, as in `leash(-all)` or
    /// `leash([-exit, +fail])`.
    fn leash(machine, ports: Cell) {
        let ports = { machine.state::<Observers>().tracer.leashed }.changed(machine, ports)?;
        set(machine, |tracer| tracer.leashed = ports)
    }

    /// Sets the `Ports` that the tracer shows, as for `leash/1`.
    fn visible(machine, ports: Cell) {
        let ports = { machine.state::<Observers>().tracer.visible }.changed(machine, ports)?;
        set(machine, |tracer| tracer.visible = ports)
    }
}

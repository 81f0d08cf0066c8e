//! The four-port tracer.

mod guide;
mod settings;

pub use guide::{Guide, Step, set_guide, start};
pub use settings::BUILTINS;

use super::call::{Call, Field, Kind};
use super::sketch::{Unnamed, sketch};
use super::{Observers, change};
use crate::builtins::io::{self, Content};
use crate::error::{Abort, Result};
use crate::host::key_by_key;
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::term::{Atom, Functor, Term};
use settings::Ports;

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
pub enum Port {
    Call,
    Exit,
    Redo,
    Fail,
}

/// What the user says at a port.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Order {
    Creep,
    Skip,
    Leap,
    Retry,
    Fail,
    NoDebug,
    Abort,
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

/// A name, and an arity unless any will do.
type SpyPoint = (Atom, Option<usize>);

fn covers((name, arity): SpyPoint, functor: Functor) -> bool {
    name == functor.name() && arity.is_none_or(|arity| arity == functor.arity())
}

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
    guide: Option<Guide>,
}

impl Tracer {
    /// Whether it may have a port to show.
    pub fn is_alert(&self) -> bool {
        self.pace != Pace::Leap || self.is_spying()
    }

    fn is_spying(&self) -> bool {
        !self.is_dormant && !self.spy_points.is_empty()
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
    let tracer = &Observers::of(machine).tracer;
    if tracer.is_on { Some("trace") } else { tracer.is_spying().then_some("debug") }
}

/// Shows a port if it is to be shown, and asks what to do there.
pub(super) fn pass(machine: &mut Machine, port: Port, call: Call) -> Result<Decision> {
    let (depth, functor) =
        (call.depth(&machine.heap), machine.heap.functor(call.term(&machine.heap)));
    let level = call.number(&machine.heap, Field::Level);
    let tracer = &mut Observers::of(machine).tracer;
    let is_spied = !tracer.is_dormant
        && tracer.spy_points.iter().any(|&point| functor.is_some_and(|it| covers(point, it)));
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
    let has_terminal = [StreamId::USER_INPUT, StreamId::USER_ERROR].into_iter().all(is_terminal);
    if is_visible && is_leashed {
        let mut order = guide::ask(machine, port, call, &text);
        if order.is_none() && has_terminal {
            order = Some(ask(machine, &line, call)?);
        }
        if let Some(order) = order {
            return obey(machine, order, port, call);
        }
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

fn ask(machine: &mut Machine, line: &str, call: Call) -> Result<Order> {
    loop {
        say(machine, &format!("{line} ? "))?;
        let alias = machine.atom("user_input");
        let input = io::Port::input(machine, Some(alias), Content::Any)?;
        let key = input.reading(machine, |input| key_by_key(|| input.get()))?;
        let order = match key {
            Some('c' | ' ' | '\n' | '\r') => Order::Creep,
            Some('s') => Order::Skip,
            Some('l') => Order::Leap,
            Some('r') => Order::Retry,
            Some('f') => Order::Fail,
            Some('n') => Order::NoDebug,
            Some('a' | '\x03' | '\x04') | None => Order::Abort,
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
        return say(machine, &format!("{order:?}\n").to_lowercase()).map(|()| order);
    }
}

fn obey(machine: &mut Machine, order: Order, port: Port, call: Call) -> Result<Decision> {
    let (pace, decision) = match order {
        Order::Creep => (Pace::Creep, Decision::Proceed),
        Order::Skip => (Pace::Skip(call.depth(&machine.heap)), Decision::Proceed),
        Order::Leap => (Pace::Leap, Decision::Proceed),
        Order::Retry if port == Port::Fail => (Pace::Creep, Decision::Retry),
        Order::Retry => (Pace::Rewind(call.number(&machine.heap, Field::Level)), Decision::Retry),
        Order::Fail => (Pace::Creep, Decision::Fail),
        Order::NoDebug | Order::Abort => {
            change(machine, |observers| observers.tracer.sleep());
            let goes_on = order == Order::NoDebug;
            return if goes_on { Ok(Decision::Proceed) } else { Err(Abort::Requested.into()) };
        }
    };
    change(machine, |observers| observers.tracer.pace = pace);
    Ok(decision)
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

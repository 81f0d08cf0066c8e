//! Output that goes into a term.

use super::{Content, Port};
use crate::builtins::text::{Unit, any_text, unify_text};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine, Outcome};
use crate::stream::{Output, StreamId};
use crate::syntax::TextAs;
use crate::term::Cell;

builtins! {
    /// Runs `Goal` once, with its output going to `atom(A)`, `string(S)`, `codes(Cs)` or
    /// `chars(Cs)`.
    #[meta = "+ 0"]
    fn with_output_to(machine, sink: Cell, goal: Goal) -> Flow {
        Sink::of(machine, sink).ok_or_else(|| Error::expected("output", sink))?;
        let capture = machine.streams.add(Output::to_memory());
        let previous = std::mem::replace(&mut machine.streams.current_output, capture);
        let state = machine.heap.list([sink, Cell::size(capture.0), Cell::size(previous.0)]);
        Ok(machine.call_once(goal, finish_capture, state))
    }

    /// Writes `Text` to a stream, or a sink as for with_output_to/2, with its ends trimmed and one
    /// space for each run of white space.
    fn normalize_space(machine, destination: Cell, text: Cell) {
        let destination = Destination::of(machine, Some(destination))?;
        let text = any_text(machine, text)?.split_whitespace().collect::<Vec<_>>().join(" ");
        destination.receive(machine, &text)
    }
}

fn finish_capture(machine: &mut Machine, state: Cell, outcome: Outcome) -> Result<Flow> {
    let state = machine.heap.list_items(state).0;
    let [capture, previous] = [state[1], state[2]].map(|id| StreamId(id.int_value() as usize));
    let text = machine.streams.output(capture).map(Output::take_text).unwrap_or_default();
    // A memory stream has nothing to flush.
    _ = machine.streams.close(capture);
    if machine.streams.get(previous).is_some() {
        machine.streams.current_output = previous;
    }
    match (outcome, Sink::of(machine, state[0])) {
        (Outcome::Succeeded, Some(sink)) => sink.receive(machine, &text).map(Flow::from),
        (outcome, _) => Ok(outcome.into()),
    }
}

/// A term that asks for text.
#[derive(Clone, Copy)]
pub enum Sink {
    Whole(TextAs, Cell),
    /// A list, and the tail that it ends in.
    Open(Unit, Cell, Cell),
}

impl Sink {
    fn of(machine: &Machine, term: Cell) -> Option<Sink> {
        match machine.parts(term)? {
            (name, &[result]) => Some(Sink::Whole(TextAs::from_name(name)?, result)),
            ("codes", &[list, tail]) => Some(Sink::Open(Unit::Code, list, tail)),
            ("chars", &[list, tail]) => Some(Sink::Open(Unit::Char, list, tail)),
            _ => None,
        }
    }

    fn receive(self, machine: &mut Machine, text: &str) -> Result<bool> {
        match self {
            Sink::Whole(form, result) => unify_text(machine, result, text, form),
            Sink::Open(unit, list, tail) => {
                machine.ensure_cells(2 * text.len())?;
                let items: Vec<_> = text.chars().map(|next| unit.term(machine, next)).collect();
                let built = machine.heap.list_with_tail(items, tail);
                Ok(machine.unify(list, built))
            }
        }
    }
}

/// Where a builtin that takes a stream or a sink sends its text.
#[derive(Clone, Copy)]
pub enum Destination {
    Stream(Port),
    Term(Sink),
}

impl Destination {
    pub fn of(machine: &mut Machine, name: Option<Cell>) -> Result<Destination> {
        match name.and_then(|name| Sink::of(machine, name)) {
            Some(sink) => Ok(Destination::Term(sink)),
            None => Port::output(machine, name, Content::Text).map(Destination::Stream),
        }
    }

    pub fn column(self, machine: &mut Machine) -> usize {
        match self {
            Destination::Stream(port) => port.stream(machine).position().column,
            Destination::Term(_) => 0,
        }
    }

    pub fn receive(self, machine: &mut Machine, text: &str) -> Result<bool> {
        match self {
            Destination::Stream(port) => port.write(machine, text),
            Destination::Term(sink) => sink.receive(machine, text),
        }
    }
}

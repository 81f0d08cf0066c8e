//! Conditional loading: `:- if`, `:- elif`, `:- else` and `:- endif`.

use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::report::Place;
use crate::term::{Atom, Cell};

/// One of the four directives, with its condition. `:- else` is `:- elif(true)`.
#[derive(Clone, Copy)]
pub enum Conditional {
    If(Cell),
    ElseIf(Cell),
    End,
}

impl Conditional {
    pub fn of(machine: &Machine, term: Cell) -> Option<Conditional> {
        let [directive] = machine.heap.args_of(term, Atom::NECK)?;
        Some(match machine.parts(directive)? {
            ("if", &[condition]) => Conditional::If(condition),
            ("elif", &[condition]) => Conditional::ElseIf(condition),
            ("else", []) => Conditional::ElseIf(Atom::TRUE.into()),
            ("endif", []) => Conditional::End,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// No condition has held yet.
    Sought,
    Passed,
}

/// The `:- if` blocks that are open, innermost last.
#[derive(Default)]
pub struct Blocks(Vec<(Branch, Place)>);

impl Blocks {
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|(branch, _)| *branch != Branch::Taken)
    }

    /// Goes past the `directive` at `place`, and gives the condition that must be tried, if any.
    pub fn pass(&mut self, directive: Conditional, place: Place) -> Result<Option<Cell>> {
        let no_if = || Error::syntax("no_if").because("there is no `:- if` for this to belong to");
        let (condition, is_sought) = match directive {
            Conditional::If(condition) => (condition, !self.is_skipping()),
            Conditional::ElseIf(condition) => {
                (condition, self.0.pop().ok_or_else(no_if)?.0 == Branch::Sought)
            }
            Conditional::End => return self.0.pop().map(|_| None).ok_or_else(no_if),
        };
        self.0.push((if is_sought { Branch::Sought } else { Branch::Passed }, place));
        Ok(is_sought.then_some(condition))
    }

    /// The condition that `pass` gave has held.
    pub fn take_branch(&mut self) {
        if let Some((branch, _)) = self.0.last_mut() {
            *branch = Branch::Taken;
        }
    }

    /// Closes every block, and gives the place of the innermost.
    pub fn close_all(&mut self) -> Option<Place> {
        std::mem::take(&mut self.0).pop().map(|(_, place)| place)
    }
}

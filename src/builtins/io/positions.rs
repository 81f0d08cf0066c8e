//! The option `subterm_positions`: where each part of a term that was read stands, in characters.

use super::request::Scene;
use crate::machine::Machine;
use crate::syntax::{ReadTerm, Shape, Span};
use crate::term::{Atom, Cell};

/// The byte offset of each character, and the count of characters before the first.
pub struct Positions(Vec<usize>, usize);

impl Positions {
    pub fn new(scene: Scene) -> Positions {
        Positions(scene.text.char_indices().map(|(at, _)| at).collect(), scene.start.characters)
    }

    fn ends(&self, span: Span) -> [Cell; 2] {
        let count = |offset| self.1 + self.0.partition_point(|&at| at < offset);
        [span.start, span.end].map(|offset| Cell::size(count(offset)))
    }

    pub fn of_clause(&self, machine: &mut Machine, read: Option<&ReadTerm>) -> Cell {
        let Some(read) = read else {
            let end = Cell::size(self.1 + self.0.len());
            return machine.heap.compound(Atom::MINUS, &[end, end]);
        };
        let mut done: Vec<Cell> = Vec::new();
        for &(shape, span) in &read.subterm_spans.shapes {
            let [from, to] = self.ends(span);
            let mut last = |count: usize| done.split_off(done.len() - count);
            let position = match shape {
                Shape::Leaf => machine.heap.compound(Atom::MINUS, &[from, to]),
                Shape::Text => machine.term("string_position", &[from, to]),
                Shape::Round => machine.term("parentheses_term_position", &[from, to, last(1)[0]]),
                Shape::Curly => machine.term("brace_term_position", &[from, to, last(1)[0]]),
                Shape::List { items, has_tail } => {
                    let tail = if has_tail { last(1)[0] } else { machine.atom("none") };
                    let items = machine.heap.list(last(items));
                    machine.term("list_position", &[from, to, items, tail])
                }
                Shape::Compound { name, arity } => {
                    let ([start, end], arguments) =
                        (self.ends(name), machine.heap.list(last(arity)));
                    machine.term("term_position", &[from, to, start, end, arguments])
                }
            };
            done.push(position);
        }
        done.pop().expect("a term has a shape")
    }
}

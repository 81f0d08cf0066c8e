//! Places in source text.

use crate::term::{Cell, Heap};
use std::ops::Range;

/// A stretch of text, in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether `offset` is within it, or at either end.
    pub fn touches(self, offset: usize) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    pub fn replaced_by(self, text: impl Into<String>) -> Edit {
        Edit { span: self, text: text.into(), is_safe: false }
    }

    pub fn preceded_by(self, text: impl Into<String>) -> Edit {
        Span::new(self.start, self.start).replaced_by(text)
    }

    pub fn followed_by(self, text: impl Into<String>) -> Edit {
        Span::new(self.end, self.end).replaced_by(text)
    }
}

/// The `text` that is to take the place of a `span`.
#[derive(Clone, PartialEq, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    /// It may be made unseen: it keeps what the program does, or the text can mean nothing else.
    pub is_safe: bool,
}

impl Edit {
    pub fn safe_if(self, is_safe: bool) -> Edit {
        Edit { is_safe, ..self }
    }
}

/// Where the parts of a term were written. They are found by heap index, so this holds until the
/// heap is next collected.
#[derive(Default, Debug)]
pub struct SubtermSpans {
    // Sorted, because the reader builds terms at the top of the heap.
    pub(super) arguments: Vec<(usize, Span)>,
    /// How each part was written. A term comes straight after its parts.
    pub shapes: Vec<(Shape, Span)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Leaf,
    /// In double or back quotes.
    Text,
    Round,
    Curly,
    List {
        items: usize,
        has_tail: bool,
    },
    Compound {
        name: Span,
        arity: usize,
    },
}

impl SubtermSpans {
    /// The span of an argument, counted from 0, of a dereferenced compound term.
    pub fn of_argument(&self, heap: &Heap, term: Cell, position: usize) -> Option<Span> {
        self.of_slot(heap.arg_range(term).nth(position)?)
    }

    /// The name of the atom or compound term that was written at `span`, in brackets or not.
    pub fn name_at(&self, span: Span) -> Option<Span> {
        let first = self.shapes.partition_point(|(_, other)| other.end < span.end);
        let at = first + self.shapes[first..].iter().position(|(_, other)| *other == span)?;
        match self.shapes[..=at].iter().rfind(|(shape, _)| !matches!(shape, Shape::Round))? {
            (Shape::Leaf, name) | (Shape::Compound { name, .. }, _) => Some(*name),
            _ => None,
        }
    }

    /// The span of the argument that is stored at a heap index.
    pub fn of_slot(&self, index: usize) -> Option<Span> {
        let found = self.arguments.binary_search_by_key(&index, |entry| entry.0).ok()?;
        Some(self.arguments[found].1)
    }
}

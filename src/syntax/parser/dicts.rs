//! `Tag{Key: Value}` and `Dict.Field`. Each is looked for only where the text could otherwise mean
//! nothing, so `-{a}`, and a `.` that a program has made an operator, read as the standard says.

use super::{Begun, Operand, Parser, Place, Separators};
use crate::sort::LeanSort;
use crate::syntax::lexer::{Bracket, Kind};
use crate::syntax::mistakes::Problem;
use crate::syntax::{Fixity, Shape, Span};
use crate::term::{Atom, Cell};

type Step = Result<Option<Operand>, Problem>;

impl Parser<'_> {
    /// Whether the next token makes `left` the tag of a dict, or takes a field of it.
    #[inline]
    pub(super) fn has_suffix(&self, left: Operand) -> bool {
        matches!(self.peek(0).kind, Kind::Open(Bracket::Curly) | Kind::Name(Atom::DOT))
            && self.suffix_fits(left.cell)
    }

    #[cold]
    fn suffix_fits(&self, left: Cell) -> bool {
        let (token, key) = (self.peek(0), self.peek(1));
        if self.options.iso || !self.tokens[self.next - 1].touches(token) {
            return false;
        }
        if token.kind == Kind::Open(Bracket::Curly) {
            return left.is_var() || left.as_atom().is_some();
        }
        // After any other term, a dot is far likelier a full stop that lacks its space.
        let may_be_dict = left.is_var()
            || self.heap.as_dict(left).is_some()
            || self.heap.args_of::<2>(left, Atom::FIELD).is_some();
        let is_key = match key.kind {
            Kind::Number(number) => number.is_int(),
            kind => kind == Kind::Variable || key.name().is_some(),
        };
        may_be_dict && is_key && self.operators.readable(Atom::DOT, Fixity::Infix).is_none()
    }

    #[cold]
    pub(super) fn suffix(&mut self, left: Operand) -> Step {
        let (start, first) = (left.span.start, self.stacks.operands.len());
        if self.accept(Kind::Open(Bracket::Curly)) {
            if self.accept(Kind::Close(Bracket::Curly)) {
                self.stacks.operands.push((left.cell, left.span));
                return self.dict(first, start);
            }
            self.begin(Begun::Pairs, start, self.between(Separators::Comma));
            self.stacks.operands.push((left.cell, left.span));
            return self.key();
        }
        let (dot, key) = (self.peek(0), self.peek(1));
        self.next += 1;
        self.has_fields = true;
        if key.name().is_some()
            && key.touches(self.peek(1))
            && self.peek(1).kind == Kind::Open(Bracket::Round)
        {
            self.begin(Begun::Operator(Atom::FIELD, 0), start, Place { priority: 0, ..self.place });
            self.stacks.operands.push((left.cell, left.span));
            return Ok(None);
        }
        self.next += 1;
        let cell = match key.kind {
            Kind::Name(name) | Kind::QuotedName(name) => name.into(),
            Kind::Number(number) => number,
            _ => self.variable(key.span),
        };
        self.finished(cell, Shape::Leaf, key.span.start, 0);
        self.stacks.operands.extend([(left.cell, left.span), (cell, key.span)]);
        Ok(self.compound(Atom::FIELD, Some(dot.span), first, start, 0))
    }

    /// Takes a key and its colon.
    pub(super) fn key(&mut self) -> Step {
        let (token, next) = (self.peek(0), self.peek(1));
        let (key, length) = match (token.kind, next.kind) {
            (Kind::Name(Atom::MINUS), Kind::Number(number)) if number.is_int() => {
                (Cell::int(-number.int_value()), 2)
            }
            (Kind::Open(Bracket::Square), Kind::Close(Bracket::Square)) => (Cell::NIL, 2),
            (Kind::Open(Bracket::Curly), Kind::Close(Bracket::Curly)) => (Atom::CURLY.into(), 2),
            (Kind::Name(name) | Kind::QuotedName(name), _) => (name.into(), 1),
            (Kind::Number(number), _) if number.is_int() => (number, 1),
            _ => return Err(Problem::KeyExpected),
        };
        self.next += length;
        let key = self.finished(key, Shape::Leaf, token.span.start, 0);
        self.stacks.operands.extend(key.map(|key| (key.cell, key.span)));
        if self.accept(Kind::Name(Atom::COLON)) { Ok(None) } else { Err(Problem::ColonExpected) }
    }

    /// Builds a dict of the tag at `first`, and the keys and values after it.
    pub(super) fn dict(&mut self, first: usize, start: usize) -> Step {
        let tag: Span = self.stacks.operands[first].1;
        let (pairs, _) = self.stacks.operands[first + 1..].as_chunks_mut::<2>();
        pairs.lean_sort_by(|left, right| self.atoms.compare_keys(left[0].0, right[0].0));
        if let Some(two) = pairs.windows(2).find(|two| two[0][0].0 == two[1][0].0) {
            self.next = self.tokens.partition_point(|token| token.span.start < two[1][0].1.start);
            return Err(Problem::DuplicateKey);
        }
        Ok(self.compound(Atom::DICT, Some(tag), first, start, 0))
    }
}

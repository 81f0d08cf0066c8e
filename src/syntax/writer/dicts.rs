//! `Tag{Key:Value}` and `Dict.Field`, for the terms that would read back so.

use super::{Place, Printer, Step};
use crate::syntax::{Fixity, chars};
use crate::term::{Atom, Cell};

impl Printer<'_> {
    fn is_written_as_variable(&self, term: Cell) -> bool {
        let is_numbered = self.writer.heap.args_of::<1>(term, Atom::NUMBERED_VAR).is_some();
        term.is_var() || self.writer.options.numbervars && is_numbered
    }

    pub(super) fn dict(&mut self, term: Cell, depth: usize) -> bool {
        let (heap, operators) = (self.writer.heap, self.writer.operators);
        let Some(dict) = heap.as_dict(term).filter(|dict| {
            (dict.tag.as_atom().is_some() || self.is_written_as_variable(dict.tag))
                && dict.pairs.iter().all(|pair| heap.deref(pair[0]).is_key())
        }) else {
            return false;
        };
        self.steps.push(Step::Close('}'));
        for (position, &[key, value]) in dict.pairs.iter().enumerate().rev() {
            let value = Step::Term(value, Place::argument(depth));
            self.steps.extend([value, Step::Key(heap.deref(key))]);
            self.steps.extend((position > 0).then_some(Step::Comma));
        }
        // A prefix operator would take the braces for its operand.
        let is_operand =
            dict.tag.as_atom().and_then(|tag| operators.readable(tag, Fixity::Prefix)).is_some();
        let tag = Step::Term(dict.tag, Place { is_operand, ..Place::argument(0) });
        self.steps.extend([Step::Close('{'), tag]);
        true
    }

    pub(super) fn key(&mut self, key: Cell) {
        self.value(key, Place::argument(0));
        self.token(":");
    }

    pub(super) fn field(&mut self, dict: Cell, field: Cell, depth: usize) -> bool {
        let heap = self.writer.heap;
        let (dict, field) = (heap.deref(dict), heap.deref(field));
        let may_be_dict = self.is_written_as_variable(dict)
            || heap.as_dict(dict).is_some()
            || heap.args_of::<2>(dict, Atom::FIELD).is_some();
        let is_word = heap.functor(field).is_some_and(|functor| {
            self.writer.atoms.text(functor.name()).starts_with(chars::is_alphanumeric)
                && self.principal_operator(field).is_none()
        });
        let is_plain = may_be_dict
            && (is_word
                || self.is_written_as_variable(field)
                || field.as_int().is_some_and(|key| key >= 0));
        if is_plain {
            let part = |term| Step::Term(term, Place::argument(depth));
            self.steps.extend([part(field), Step::Close('.'), part(dict)]);
        }
        is_plain
    }
}

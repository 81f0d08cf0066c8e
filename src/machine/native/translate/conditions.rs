//! The tests on terms, and the switches among clauses.

use super::Translator;
use super::arithmetic::condition_for;
use super::paths::{Kind, Place};
use super::words::{TAG_BITS, TAG_MASK, WORD};
use crate::compile::{Inspection, Instr, Loc, Offset, Orders, TypeTest};
use crate::machine::native::assist::{self, Assistant, NO};
use crate::term::{Atom, Cell, Functor, Heap, Tag};
use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;

/// With more cases than this, a switch halves them.
const FEW_CASES: usize = 4;

impl Translator<'_> {
    /// Goes on if `holds` is not zero, and else to `otherwise`.
    pub(super) fn decide(&mut self, holds: Value, otherwise: Offset) {
        self.when(holds, Self::go_on);
        self.jump(otherwise);
    }

    pub(super) fn by_reply(&mut self, reply: Value, otherwise: Offset) {
        let holds = self.differs(reply, NO as i64);
        self.decide(holds, otherwise);
    }

    /// Where `condition` is not zero, `then` gets what `assistant` says of `terms`.
    fn with_help_if(
        &mut self,
        condition: Value,
        assistant: Assistant,
        terms: [Value; 2],
        then: impl FnOnce(&mut Self, Value),
    ) {
        let hard = self.fork_rarely(condition);
        self.on(hard, |this| {
            let reply = this.assist(assistant, this.here, terms, this.live_before[this.here]);
            then(this, reply);
        });
    }

    fn are_not_ints(&mut self, [x, y]: [Value; 2]) -> Value {
        let both = self.and(x, y);
        self.lacks_tag(both, Tag::Int)
    }

    pub(super) fn order(&mut self, orders: Orders, locs: [Loc; 2], otherwise: Offset) {
        let terms @ [x, y] = locs.map(|loc| self.read_dereferenced(loc));
        let kinds = locs.map(|loc| self.kind(loc));
        let is_hard = if orders != Orders::EQUAL && orders != Orders::UNEQUAL {
            (!kinds.into_iter().all(Kind::is_int)).then(|| self.are_not_ints(terms))
        } else {
            let is_a_word = |kind| matches!(kind, Kind::Int | Kind::Const(_));
            (!kinds.into_iter().any(is_a_word)).then(|| self.are_alike(x, y))
        };
        if let Some(is_hard) = is_hard {
            self.with_help_if(is_hard, assist::compute, terms, |this, it| {
                this.by_reply(it, otherwise)
            });
        }
        let holds = self.is(x, condition_for(orders), y);
        self.decide(holds, otherwise);
    }

    pub(super) fn test(&mut self, test: TypeTest, src: Loc, otherwise: Offset) {
        let by_tag = |this: &mut Self, tag| match test.holds_for(tag) {
            true => this.go_on(),
            false => this.jump(otherwise),
        };
        let mut term = self.read(src);
        match self.kind(src) {
            Kind::Int => return by_tag(self, Tag::Int),
            Kind::Const(value) => return by_tag(self, value.tag()),
            Kind::Compound(_) => return by_tag(self, Tag::Struct),
            Kind::Any => {
                let unbound;
                (term, unbound) = self.bound(term);
                self.on(unbound, |this| {
                    this.learn(src, term, Kind::Any);
                    if test == TypeTest::Free {
                        let has_attributes = this.lacks_tag(term, Tag::Ref);
                        this.when(has_attributes, |this| this.jump(otherwise));
                    }
                    by_tag(this, Tag::Ref);
                });
                self.learn(src, term, Kind::Bound);
            }
            _ => {}
        }
        match test {
            TypeTest::Var | TypeTest::Free | TypeTest::Nonvar => by_tag(self, Tag::Atom),
            TypeTest::Number | TypeTest::Integer | TypeTest::Float => {
                let is_other = self.lacks_tag(term, Tag::Int);
                self.when(is_other, |this| {
                    let is_box = this.has_tag_that(term, |tag| tag == Tag::Boxed);
                    this.with_help_if(is_box, assist::compute, [term; 2], |this, it| {
                        this.by_reply(it, otherwise)
                    });
                    this.jump(otherwise);
                });
                self.learn(src, term, Kind::Int);
                by_tag(self, Tag::Int);
            }
            _ => {
                let holds = self.has_tag_that(term, |tag| test.holds_for(tag));
                self.decide(holds, otherwise);
            }
        }
    }

    /// Goes on where the terms are bound and are different cells. `same` ends the path on which they
    /// are one, and an unbound one leads to the next instruction.
    fn bound_and_apart(&mut self, locs: [Loc; 2], same: impl Fn(&mut Self)) -> [Value; 2] {
        let terms = locs.map(|loc| {
            let term = self.read(loc);
            if self.kind(loc) != Kind::Any {
                return term;
            }
            let term = self.bound_or(term, Kind::Any, |this, _| this.go_on());
            self.learn(loc, term, Kind::Bound);
            term
        });
        let are_same = self.equals(terms[0], terms[1]);
        self.when(are_same, same);
        terms
    }

    pub(super) fn may_unify(&mut self, locs: [Loc; 2], otherwise: Offset) {
        let [x, y] = self.bound_and_apart(locs, Self::go_on);
        let are_alike = self.are_alike(x, y);
        self.decide(are_alike, otherwise);
    }

    pub(super) fn match_(&mut self, locs: [Loc; 2], [same, apart]: [Offset; 2]) {
        let terms @ [x, y] = self.bound_and_apart(locs, |this| this.jump(same));
        let are_alike = self.are_alike(x, y);
        self.when(are_alike, |this| this.compare_parts(terms, apart));
        self.jump(apart);
    }

    /// Goes to `apart` if two pointers with one tag [clash](Heap::clash), and else on.
    fn compare_parts(&mut self, terms @ [x, _]: [Value; 2], apart: Offset) {
        let is_box = self.and(x, Tag::Boxed as i64 & !(Tag::Struct as i64 | Tag::List as i64));
        self.when(is_box, Self::go_on);
        // A functor is compared as an argument is. For a list, this arity is not used.
        let starts = terms.map(|term| self.and(term, !TAG_MASK));
        let first = self.part(starts[0], Tag::Ref, 0);
        let arity = self.arity_in(first);
        let (most, is_list) =
            (self.least(arity, Heap::CLASH_ARITY as i64), self.lacks_tag(x, Tag::Struct));
        let count = self.select(is_list, 1, most);
        let bytes = self.shift_left(count, TAG_BITS);
        let (last, distance) = (self.add(starts[0], bytes), self.subtract(starts[1], starts[0]));
        let (head, next) = (self.block_like_this(), self.block_like_this());
        self.branch(head, &[starts[0]]);
        self.enter(head);
        let own = self.param(head);
        let bound_part = |this: &mut Self, place| {
            let part = this.part(place, Tag::Ref, 0);
            this.bound_or(part, Kind::Any, |this, _| this.branch(next, &[]))
        };
        let x = bound_part(self, own);
        let theirs = self.add(own, distance);
        let y = bound_part(self, theirs);
        let differ = self.differs(x, y);
        self.when(differ, |this| {
            let are_alike = this.are_alike(x, y);
            this.when(are_alike, |this| this.branch(next, &[]));
            this.jump(apart);
        });
        self.branch(next, &[]);
        self.enter(next);
        let is_last = self.equals(own, last);
        self.when(is_last, Self::go_on);
        let following = self.add(own, WORD);
        self.branch(head, &[following]);
    }

    pub(super) fn inspect(
        &mut self,
        what: Inspection,
        dst: Loc,
        locs: [Loc; 2],
        otherwise: Offset,
    ) {
        let x = self.read_dereferenced(locs[0]);
        let y = if locs[0] == locs[1] { x } else { self.read_dereferenced(locs[1]) };
        let is_hard = match what {
            Inspection::Order => self.are_not_ints([x, y]),
            Inspection::Name | Inspection::Arity => self.lacks_tag(x, Tag::Struct),
            Inspection::Argument => {
                let (position, term) =
                    (self.lacks_tag(x, Tag::Int), self.lacks_tag(y, Tag::Struct));
                self.or(position, term)
            }
        };
        let kind = match what {
            Inspection::Argument => Kind::Any,
            Inspection::Arity => Kind::Int,
            Inspection::Name | Inspection::Order => Kind::Bound,
        };
        self.with_help_if(is_hard, assist::compute, [x, y], |this, reply| {
            let has_none = this.equals(reply, NO as i64);
            this.when(has_none, |this| this.jump(otherwise));
            this.write(dst, reply, kind);
            this.go_on();
        });
        let value = match what {
            Inspection::Order => {
                let is_less = self.is(x, IntCC::SignedLessThan, y);
                let unequal =
                    self.select(is_less, Cell::atom(Atom::LESS), Cell::atom(Atom::GREATER));
                let are_equal = self.equals(x, y);
                self.select(are_equal, Cell::atom(Atom::EQUAL), unequal)
            }
            Inspection::Name => {
                let functor = self.part(x, Tag::Struct, 0);
                let name = self.and(functor, !Functor::ARITY_BITS & !TAG_MASK);
                self.add(name, Tag::Atom as i64)
            }
            Inspection::Arity => {
                let arity = self.arity_of(x);
                self.tagged(arity)
            }
            Inspection::Argument => {
                let (arity, position) = (self.arity_of(y), self.shift_right(x, TAG_BITS));
                let before = self.add(position, -1);
                let is_outside = self.is(before, IntCC::UnsignedGreaterThanOrEqual, arity);
                self.when(is_outside, |this| this.jump(otherwise));
                let (base, pointer) = (self.fetch(Place::HeapBase), self.add(y, x));
                let address = self.add(base, pointer);
                const { assert!(WORD == 1 << TAG_BITS) };
                self.load(address, -(Tag::Struct as i64 + Tag::Int as i64))
            }
        };
        self.write(dst, value, kind);
        self.go_on();
    }

    fn arity_of(&mut self, structure: Value) -> Value {
        let functor = self.part(structure, Tag::Struct, 0);
        self.arity_in(functor)
    }

    fn arity_in(&mut self, functor: Value) -> Value {
        let bits = self.and(functor, Functor::ARITY_BITS);
        self.shift_right(bits, i64::from(Functor::ARITY_BITS.trailing_zeros()))
    }

    pub(super) fn switch(&mut self, src: Loc, var: Offset, list: Offset, count: u16) {
        let first = self.here + 1;
        let default = first + usize::from(count);
        let case = |position: usize| match self.instrs[position] {
            Instr::Case { key, target } => (key, position + target as usize),
            _ => unreachable!("a switch is followed by its cases"),
        };
        let (structures, constants): (Vec<_>, Vec<_>) =
            (first..default).map(case).partition(|(key, _)| key.tag() == Tag::Header);
        let mut term = self.read(src);
        match self.kind(src) {
            Kind::Compound(Functor::LIST) => return self.jump(list),
            Kind::Any => {
                let (other, unbound);
                (term, other, unbound) =
                    self.expect(term, |this, it| this.lacks_tag(it, Tag::List));
                self.on(unbound, |this| {
                    this.learn(src, term, Kind::Any);
                    this.jump(var);
                });
                self.learn(src, term, Kind::Compound(Functor::LIST));
                self.jump(list);
                self.resume(other);
            }
            _ => {
                let is_other = self.lacks_tag(term, Tag::List);
                let other = self.fork(is_other);
                self.learn(src, term, Kind::Compound(Functor::LIST));
                self.jump(list);
                self.resume(other);
            }
        }
        self.learn(src, term, Kind::Bound);
        if !structures.is_empty() {
            let is_other = self.lacks_tag(term, Tag::Struct);
            let other = self.fork(is_other);
            let functor = self.part(term, Tag::Struct, 0);
            self.find_case(src, [term, functor], &structures, default);
            self.resume(other);
        }
        self.find_case(src, [term, term], &constants, default);
    }

    fn find_case(
        &mut self,
        src: Loc,
        [term, key]: [Value; 2],
        cases: &[(Cell, usize)],
        default: usize,
    ) {
        if cases.len() > FEW_CASES {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            let is_lower = self.is(key, IntCC::UnsignedLessThan, upper[0].0);
            self.when(is_lower, |this| this.find_case(src, [term, key], lower, default));
            return self.find_case(src, [term, key], upper, default);
        }
        for &(wanted, target) in cases {
            let is_it = self.equals(key, wanted);
            self.when(is_it, |this| {
                let is_functor = wanted.tag() == Tag::Header;
                let kind = if is_functor {
                    Kind::Compound(Functor::from_cell(wanted))
                } else {
                    Kind::Const(wanted)
                };
                this.learn(src, term, kind);
                this.go_to(target);
            });
        }
        self.go_to(default);
    }
}

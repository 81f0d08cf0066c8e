//! Dereferencing, building, binding and unifying.

use super::Translator;
use super::paths::{Kind, Path, Place};
use super::words::{TAG_BITS, TAG_MASK, WORD};
use crate::compile::Loc;
use crate::machine::native::assist::{self, NO};
use crate::machine::native::layout::{HEAP_BOUNDARY, HEAP_LIMIT};
use crate::term::{Cell, Functor, Heap, Tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

/// Of the heap's slack, this much is kept for the floats that are still to be boxed.
pub const KEPT_FOR_FLOATS: usize = 32;

fn tag_of(functor: Functor) -> Tag {
    if functor == Functor::LIST { Tag::List } else { Tag::Struct }
}

/// How many cells come before the arguments.
fn header_of(functor: Functor) -> usize {
    usize::from(functor != Functor::LIST)
}

impl Translator<'_> {
    /// The cell so many places after the one that `pointer`, which has `tag`, points to.
    pub(super) fn part(&mut self, pointer: Value, tag: Tag, offset: usize) -> Value {
        let base = self.fetch(Place::HeapBase);
        let address = self.add(base, pointer);
        self.load(address, offset as i64 * WORD - tag as i64)
    }

    /// The same for a pointer with any tag.
    fn any_part(&mut self, pointer: Value, offset: usize) -> Value {
        let untagged = self.and(pointer, !TAG_MASK);
        self.part(untagged, Tag::Ref, offset)
    }

    /// Dereferences `term`, and goes on where `differs` is zero of it. Gives that, the path on which
    /// it is bound to something else, and the path on which it is unbound.
    pub(super) fn expect(
        &mut self,
        term: Value,
        differs: impl FnOnce(&mut Self, Value) -> Value,
    ) -> (Value, Path, Path) {
        let (head, term) = self.begin_dereference(term);
        let differs = differs(self, term);
        let unexpected = self.fork(differs);
        let own = self.path.clone();
        self.resume(unexpected);
        let is_nonvar = self.is_nonvar(term);
        let other = self.fork(is_nonvar);
        self.follow(head, term);
        let unbound = self.path.clone();
        self.resume(own);
        (term, other, unbound)
    }

    /// Dereferences `term`, and goes on where it is bound. Gives that, and the other path.
    pub(super) fn bound(&mut self, term: Value) -> (Value, Path) {
        let (head, term) = self.begin_dereference(term);
        let is_nonvar = self.is_nonvar(term);
        let bound = self.fork(is_nonvar);
        self.follow(head, term);
        let unbound = self.path.clone();
        self.resume(bound);
        (term, unbound)
    }

    /// The same for a term of the given kind, where `unbound` ends the other path.
    pub(super) fn bound_or(
        &mut self,
        term: Value,
        kind: Kind,
        unbound: impl FnOnce(&mut Self, Value),
    ) -> Value {
        if kind != Kind::Any {
            return term;
        }
        let (term, path) = self.bound(term);
        self.on(path, |this| unbound(this, term));
        term
    }

    fn begin_dereference(&mut self, term: Value) -> (Block, Value) {
        self.fetch(Place::HeapBase);
        let head = self.block_like_this();
        self.branch(head, &[term]);
        self.enter(head);
        (head, self.param(head))
    }

    /// Goes back to `head` with what `var` is bound to, or goes on if it is unbound.
    fn follow(&mut self, head: Block, var: Value) {
        let (next, unbound) = (self.any_part(var, 0), self.block_like_this());
        let is_bound = self.differs(next, var);
        self.cursor.ins().brif(is_bound, head, &[next.into()], unbound, &[]);
        self.enter(unbound);
    }

    /// A term of the given kind, dereferenced.
    pub(super) fn dereferenced(&mut self, term: Value, kind: Kind) -> Value {
        if kind != Kind::Any {
            return term;
        }
        let (term, unbound) = self.bound(term);
        let both = self.block_like_this();
        self.on(unbound, |this| this.branch(both, &[]));
        self.branch(both, &[]);
        self.enter(both);
        term
    }

    pub(super) fn read_dereferenced(&mut self, loc: Loc) -> Value {
        let term = self.read(loc);
        self.dereferenced(term, self.kind(loc))
    }

    /// Makes sure of room on the heap, which nothing else will count on.
    pub(super) fn reserve(&mut self, cells: usize) {
        const GRANTED: usize = Heap::SLACK - KEPT_FOR_FLOATS;
        if self.path.room < cells {
            let top = self.fetch(Place::HeapTop);
            let mut index = self.shift_right(top, TAG_BITS);
            if cells > GRANTED {
                index = self.add(index, (cells - GRANTED) as i64);
            }
            let limit = self.field(HEAP_LIMIT);
            let is_full = self.is(index, IntCC::UnsignedGreaterThan, limit);
            self.bail_if(is_full);
            self.path.room = cells.max(GRANTED);
        }
        self.path.room -= cells;
    }

    /// Takes reserved cells. Gives a variable's pointer to the first, and its address.
    pub(super) fn take_cells(&mut self, cells: usize) -> (Value, Value) {
        let (base, top) = (self.fetch(Place::HeapBase), self.fetch(Place::HeapTop));
        let after = self.add(top, cells as i64 * WORD);
        self.hold(Place::HeapTop, after, Kind::Any, true);
        (top, self.add(base, top))
    }

    pub(super) fn put_var(&mut self, dst: Loc, copy: Loc) {
        self.reserve(1);
        let (var, address) = self.take_cells(1);
        self.store(address, 0, var);
        self.write(dst, var, Kind::Any);
        if copy != dst {
            self.write(copy, var, Kind::Any);
        }
    }

    fn is_needed(&self, loc: Loc) -> bool {
        loc.is_slot() || self.live_after() >> loc.0 & 1 == 1
    }

    fn build(&mut self, functor: Functor, args: &[(Loc, bool)]) -> Value {
        let header = header_of(functor);
        self.reserve(header + args.len());
        // Reading may box a float, which must not land among the arguments.
        for &(loc, _) in args.iter().filter(|(_, is_new)| !is_new) {
            if self.kind(loc) == Kind::Unboxed {
                self.read(loc);
            }
        }
        let (first, address) = self.take_cells(header + args.len());
        if header > 0 {
            self.store(address, 0, functor.cell());
        }
        let mut made = Vec::new();
        for (position, &(loc, is_new)) in args.iter().enumerate() {
            let offset = (header + position) as i64 * WORD;
            let value = if is_new { self.add(first, offset) } else { self.read(loc) };
            self.store(address, offset, value);
            made.extend((is_new && self.is_needed(loc)).then_some((loc, value)));
        }
        made.into_iter().for_each(|(loc, var)| self.write(loc, var, Kind::Any));
        self.add(first, tag_of(functor) as i64)
    }

    pub(super) fn put(&mut self, dst: Loc, functor: Functor, args: &[(Loc, bool)]) {
        let term = self.build(functor, args);
        self.write(dst, term, Kind::Compound(functor));
    }

    /// Binds an unbound variable that has no attributes.
    fn bind(&mut self, var: Value, value: Value) {
        let base = self.fetch(Place::HeapBase);
        let (index, boundary) = (self.shift_right(var, TAG_BITS), self.field(HEAP_BOUNDARY));
        let is_old = self.is(index, IntCC::UnsignedLessThan, boundary);
        let (old, both) = (self.fork(is_old), self.block_like_this());
        self.on(old, |this| {
            let trail = this.vectors.trail;
            let (length, capacity) = (this.field(trail.length), this.field(trail.capacity));
            let is_full = this.equals(length, capacity);
            this.bail_if(is_full);
            let (entry, longer) = (this.item(trail.items, length), this.add(length, 1));
            this.store(entry, 0, var);
            this.set_field(trail.length, longer);
            this.branch(both, &[]);
        });
        self.branch(both, &[]);
        self.enter(both);
        let address = self.add(base, var);
        self.store(address, 0, value);
    }

    fn bail_if_attributed(&mut self, var: Value) {
        let has_attributes = self.and(var, Tag::Attributed as i64);
        self.bail_if(has_attributes);
    }

    pub(super) fn get_const(&mut self, src: Loc, value: Cell) {
        let term = self.read(src);
        match self.kind(src) {
            Kind::Const(known) if known == value => return self.go_on(),
            Kind::Any => {
                let (term, other, unbound) = self.expect(term, |this, it| this.differs(it, value));
                self.on(other, Self::fail);
                self.on(unbound, |this| {
                    this.bail_if_attributed(term);
                    let constant = this.cell(value);
                    this.bind(term, constant);
                    this.learn(src, term, Kind::Const(value));
                    this.go_on();
                });
            }
            _ => {
                let differs = self.differs(term, value);
                self.when(differs, Self::fail);
            }
        }
        self.learn(src, term, Kind::Const(value));
        self.go_on();
    }

    pub(super) fn get(&mut self, src: Loc, functor: Functor, args: &[(Loc, bool)]) {
        let (mut term, tag) = (self.read(src), tag_of(functor));
        let kind = self.kind(src);
        match kind {
            Kind::Compound(known) if known == functor => {}
            Kind::Any => {
                let (other, unbound);
                (term, other, unbound) = self.expect(term, |this, it| this.lacks_tag(it, tag));
                self.on(other, Self::fail);
                self.on(unbound, |this| {
                    this.bail_if_attributed(term);
                    let built = this.build(functor, args);
                    this.bind(term, built);
                    if !args.contains(&(src, true)) {
                        this.learn(src, built, Kind::Compound(functor));
                    }
                    this.go_on();
                });
            }
            Kind::Bound => {
                let differs = self.lacks_tag(term, tag);
                self.when(differs, Self::fail);
            }
            _ => return self.fail(),
        }
        if tag == Tag::Struct && kind != Kind::Compound(functor) {
            let found = self.part(term, tag, 0);
            let differs = self.differs(found, functor.cell());
            self.when(differs, Self::fail);
        }
        self.learn(src, term, Kind::Compound(functor));
        self.read_arguments(term, functor, args);
    }

    fn read_arguments(&mut self, term: Value, functor: Functor, args: &[(Loc, bool)]) {
        let part = |this: &mut Self, position| {
            this.part(term, tag_of(functor), header_of(functor) + position)
        };
        let mut olds = Vec::new();
        for (position, &(loc, _)) in args.iter().enumerate().filter(|(_, (_, is_new))| !is_new) {
            olds.push((position, (self.read(loc), self.kind(loc))));
        }
        let last = olds.pop();
        for (position, old) in olds {
            let (part, both) = (part(self, position), self.block_like_this());
            self.unify(
                old,
                (part, Kind::Any),
                |this| this.branch(both, &[]),
                |this, _| this.bail(),
            );
            self.enter(both);
        }
        for (position, &(loc, is_new)) in args.iter().enumerate() {
            if is_new && self.is_needed(loc) {
                let part = part(self, position);
                self.write(loc, part, Kind::Any);
            }
        }
        let Some((position, old)) = last else { return self.go_on() };
        let part = part(self, position);
        self.unify(old, (part, Kind::Any), Self::go_on, Self::unify_with_help);
    }

    pub(super) fn unify_locations(&mut self, left: Loc, right: Loc) {
        let [left, right] = [left, right].map(|loc| (self.read(loc), self.kind(loc)));
        let (left, right) = if left.1 == Kind::Any { (right, left) } else { (left, right) };
        self.unify(left, right, Self::go_on, Self::unify_with_help);
    }

    fn unify_with_help(&mut self, terms: [Value; 2]) {
        let reply = self.assist(assist::unify, self.next, terms, self.live_after());
        let has_failed = self.equals(reply, NO as i64);
        self.when(has_failed, Self::fail);
        self.go_on();
    }

    /// Ends the path. Those on which the terms have been unified end with `done`, and know no less
    /// than this one. `hard` is left two terms that are dereferenced.
    fn unify(
        &mut self,
        (left, left_kind): (Value, Kind),
        (right, right_kind): (Value, Kind),
        done: impl Fn(&mut Self),
        hard: impl FnOnce(&mut Self, [Value; 2]),
    ) {
        self.fetch(Place::HeapBase);
        if matches!(left_kind, Kind::Int | Kind::Const(_)) {
            let (right, other, unbound) = self.expect(right, |this, it| this.differs(it, left));
            self.on(other, Self::fail);
            self.on(unbound, |this| {
                this.bail_if_attributed(right);
                this.bind(right, left);
                done(this);
            });
            return done(self);
        }
        let (binding, help) = (self.block_like_this(), self.new_block(true));
        // `tags` has the tag of each variable among the two.
        let bind = |this: &mut Self, [var, value]: [Value; 2], tags: Value| {
            let has_attributes = this.and(tags, Tag::Attributed as i64);
            let attributed = this.fork_rarely(has_attributes);
            this.on(attributed, |this| this.branch(help, &[var, value]));
            this.branch(binding, &[var, value]);
        };
        let left = self.bound_or(left, left_kind, |this, left| {
            let right = this.bound_or(right, right_kind, |this, right| {
                let are_same = this.equals(left, right);
                this.when(are_same, &done);
                let younger_first = [this.greatest(left, right), this.least(left, right)];
                let both = this.or(left, right);
                bind(this, younger_first, both);
            });
            bind(this, [left, right], left);
        });
        let right =
            self.bound_or(right, right_kind, |this, right| bind(this, [right, left], right));
        let are_same = self.equals(left, right);
        self.when(are_same, &done);
        let are_alike = self.are_alike(left, right);
        self.when(are_alike, |this| this.branch(help, &[left, right]));
        self.fail();
        self.enter(binding);
        let [var, value] = [(); 2].map(|()| self.param(binding));
        self.bind(var, value);
        done(self);
        let terms = [(); 2].map(|()| self.param(help));
        self.on(self.cold_path(help), |this| hard(this, terms));
    }

    /// Not zero if two bound terms have one tag, and that of a pointer.
    pub(super) fn are_alike(&mut self, left: Value, right: Value) -> Value {
        let is_pointer =
            self.has_tag_that(left, |tag| matches!(tag, Tag::Struct | Tag::List | Tag::Boxed));
        let difference = self.xor(left, right);
        let tags_differ = self.and(difference, TAG_MASK);
        self.select(tags_differ, 0, is_pointer)
    }

    pub(super) fn load_part(&mut self, dst: Loc, src: Loc, offset: u16) {
        let term = self.read_dereferenced(src);
        let part = match self.kind(src) {
            Kind::Compound(functor) => self.part(term, tag_of(functor), offset.into()),
            _ => self.any_part(term, offset.into()),
        };
        self.write(dst, part, Kind::Any);
    }
}

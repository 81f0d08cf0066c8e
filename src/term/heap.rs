//! The heap, where every variable and compound term lives.
//!
//! Every cell of the vector is initialised, above the top too. `get`, `set` and `at` check no
//! bounds: they rest on the invariant that a pointer cell which can be reached holds an index below
//! the top. Backtracking unbinds what points past the top that it restores, and the collector moves
//! every live pointer.

use super::{Atom, BoxKind, Cell, Functor, Number, Ratio, Tag};
use dashu_int::{IBig, Sign, UBig, Word};

/// A dereferenced term, ready for `match`.
#[derive(Clone, PartialEq, Debug)]
pub enum Term<'heap> {
    Var,
    Atom(Atom),
    Number(Number),
    String(&'heap str),
    /// A name and its arguments, which are not dereferenced. A list is `'.'/2`.
    Compound(Atom, &'heap [Cell]),
}

/// A growing stack of cells, addressed by index.
#[derive(Default)]
pub struct Heap {
    cells: Vec<Cell>,
    top: usize,
    /// With the top no higher than this, there is room for [`Heap::SLACK`] more cells.
    limit: usize,
}

/// A string of this many bytes has the number of its characters after them, in eight more.
const LONG_STRING: usize = 64;

impl Heap {
    /// An attributed variable is three cells: itself, its attributes and its solver variable.
    pub const ATTRIBUTED_CELLS: usize = 3;

    /// So that native code can ask for room once, for several small terms.
    pub const SLACK: usize = 96;

    /// Where native code finds the vector, the top and the limit.
    #[cfg(native)]
    pub const FIELDS: [usize; 3] = {
        use std::mem::offset_of;
        [offset_of!(Heap, cells), offset_of!(Heap, top), offset_of!(Heap, limit)]
    };

    pub fn with_capacity(cells: usize) -> Heap {
        Heap { cells: Vec::with_capacity(cells), top: 0, limit: 0 }
    }

    /// The index that the next cell will get.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.top
    }

    /// Drops the cells from `top` on, which nothing that is still used may point to.
    #[inline(always)]
    pub fn truncate(&mut self, top: usize) {
        debug_assert!(top <= self.top());
        self.top = top;
    }

    /// Gives back the memory beyond room for `cells`.
    pub fn shrink_to(&mut self, cells: usize) {
        self.cells.truncate(cells.max(self.top));
        self.cells.shrink_to(cells);
        self.limit = self.cells.len().saturating_sub(Heap::SLACK);
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells[..self.top]
    }

    /// For the collector, which keeps the module's invariant itself.
    pub fn cells_mut(&mut self) -> &mut [Cell] {
        &mut self.cells[..self.top]
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        debug_assert!(index < self.top());
        // SAFETY: the module's invariant.
        unsafe { *self.cells.get_unchecked(index) }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: Cell) {
        debug_assert!(index < self.top());
        // SAFETY: the module's invariant.
        unsafe { *self.cells.get_unchecked_mut(index) = cell }
    }

    /// The cell `offset` places after the one that `pointer`, whose tag is `tag`, points to.
    /// Knowing the tag folds the decoding into the address.
    #[inline(always)]
    pub fn at(&self, pointer: Cell, tag: Tag, offset: usize) -> Cell {
        debug_assert!(pointer.tag() == tag && pointer.index() + offset < self.top());
        let bytes = pointer.bits() as usize - tag as usize;
        // SAFETY: the module's invariant.
        unsafe { *self.cells.as_ptr().byte_add(bytes).add(offset) }
    }

    /// Appends `count` cells, which hold stale values until the caller has `set` them.
    #[inline(always)]
    pub fn allocate(&mut self, count: usize) -> usize {
        let top = self.top();
        if top + count > self.limit {
            self.grow(count);
        }
        self.top = top + count;
        top
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, count: usize) {
        // Memory that is filled in is memory in use, so the length grows by small steps.
        self.limit = self.top + count + (self.top / 2).clamp(1 << 5, 1 << 12);
        let length = self.limit + Heap::SLACK;
        if length > self.cells.capacity() {
            let growth = (self.top / 2).max(self.top.min(1 << 15));
            self.cells.reserve_exact(growth.max(length - self.cells.len()));
        }
        self.cells.resize(length, Cell::from_bits(0));
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        let index = self.allocate(1);
        self.set(index, cell);
    }

    /// Follows bound variables to a value or an unbound variable.
    #[inline(always)]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let next = self.get(cell.index());
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    #[inline]
    pub fn view(&self, term: Cell) -> Term<'_> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Ref | Tag::Attributed => Term::Var,
            Tag::Int => Term::Number(Number::Int(term.int_value())),
            Tag::Atom => Term::Atom(Atom::from_index((term.bits() >> 32) as usize)),
            Tag::List => Term::Compound(Atom::DOT, self.args(term)),
            Tag::Struct => Term::Compound(self.struct_functor(term).name(), self.args(term)),
            Tag::Boxed => self.view_box(term),
            Tag::Header => unreachable!("a header is not a term"),
        }
    }

    #[inline]
    fn box_bytes(&self, boxed: Cell) -> &[u8] {
        let cells = self.box_cells(boxed);
        // SAFETY: the header's byte count lies within the words that follow it.
        unsafe { std::slice::from_raw_parts(cells[1..].as_ptr().cast(), cells[0].box_bytes()) }
    }

    fn view_box(&self, boxed: Cell) -> Term<'_> {
        let (cells, bytes) = (self.box_cells(boxed), self.box_bytes(boxed));
        let integer = |sign, bytes| IBig::from_parts(sign, UBig::from_le_bytes(bytes));
        match cells[0].box_kind() {
            BoxKind::Float => Term::Number(Number::Float(f64::from_bits(cells[1].bits()))),
            BoxKind::PositiveInteger => Term::Number(integer(Sign::Positive, bytes).into()),
            BoxKind::NegativeInteger => Term::Number(integer(Sign::Negative, bytes).into()),
            BoxKind::Ratio => {
                let length = cells[1].bits() as i64;
                let (top, bottom) = bytes[8..].split_at(length.unsigned_abs() as usize);
                let top = integer(Sign::from(length < 0), top);
                let value = Ratio::in_lowest_terms(top, integer(Sign::Positive, bottom));
                Term::Number(Number::Ratio(value.into()))
            }
            BoxKind::String => Term::String(self.as_string(boxed).unwrap_or_default()),
        }
    }

    /// A box's header and raw words. Equal values have equal cells.
    pub fn box_cells(&self, boxed: Cell) -> &[Cell] {
        &self.cells[boxed.index()..=boxed.index() + self.get(boxed.index()).raw_words()]
    }

    /// What kind of box a dereferenced term is, if it is one.
    #[inline]
    pub fn box_kind(&self, term: Cell) -> Option<BoxKind> {
        (term.tag() == Tag::Boxed).then(|| self.get(term.index()).box_kind())
    }

    /// The value of a dereferenced float.
    #[inline]
    pub fn as_float(&self, term: Cell) -> Option<f64> {
        let is_float = term.tag() == Tag::Boxed && self.get(term.index()) == Cell::FLOAT_HEADER;
        is_float.then(|| f64::from_bits(self.get(term.index() + 1).bits()))
    }

    /// The order of two dereferenced terms, if both are big integers.
    #[inline]
    pub fn compare_big_integers(&self, left: Cell, right: Cell) -> Option<std::cmp::Ordering> {
        use BoxKind::{NegativeInteger, PositiveInteger};
        let (lesser, greater) = match (self.box_kind(left)?, self.box_kind(right)?) {
            (PositiveInteger, PositiveInteger) => (left, right),
            (NegativeInteger, NegativeInteger) => (right, left),
            _ => return None,
        };
        let [own, theirs] = [lesser, greater].map(|boxed| {
            self.box_cells(boxed)[1..].iter().rev().map(|word| u64::from_le(word.bits()))
        });
        Some(own.len().cmp(&theirs.len()).then_with(|| own.cmp(theirs)))
    }

    #[inline(always)]
    pub fn struct_functor(&self, structure: Cell) -> Functor {
        Functor::from_cell(self.at(structure, Tag::Struct, 0))
    }

    /// The name and arity of an atom or a compound term.
    #[inline]
    pub fn functor(&self, term: Cell) -> Option<Functor> {
        let term = self.deref(term);
        // A `match` on the tag would become a jump through a table.
        if !term.is_compound() {
            return term.as_atom().map(|name| Functor::new(name, 0));
        }
        Some(if term.tag() == Tag::List { Functor::LIST } else { self.struct_functor(term) })
    }

    /// The heap indices of a dereferenced term's arguments: none, unless it is compound.
    #[inline(always)]
    pub fn arg_range(&self, term: Cell) -> std::ops::Range<usize> {
        let index = term.index();
        match term.tag() {
            Tag::Struct => index + 1..index + 1 + self.struct_functor(term).arity(),
            Tag::List => index..index + 2,
            _ => 0..0,
        }
    }

    /// A term's arguments: none, unless it is compound.
    #[inline]
    pub fn args(&self, term: Cell) -> &[Cell] {
        &self.cells[self.arg_range(self.deref(term))]
    }

    /// The arguments of `term`, if it is `name` with `N` of them.
    #[inline(always)]
    pub fn args_of<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        let (term, functor) = (self.deref(term), Functor::new(name, N));
        let (tag, first) = if functor == Functor::LIST { (Tag::List, 0) } else { (Tag::Struct, 1) };
        let matches = term.tag() == tag
            && (tag == Tag::List || self.struct_functor(term) == functor)
            || N == 0 && term == name.into();
        matches.then(|| std::array::from_fn(|index| self.at(term, tag, first + index)))
    }

    /// The two parts of a clause. The body of a fact is `true`.
    pub fn head_and_body(&self, clause: Cell) -> [Cell; 2] {
        self.args_of(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()])
    }

    #[inline(always)]
    pub fn new_var(&mut self) -> Cell {
        let var = Cell::pointer(Tag::Ref, self.top());
        self.push(var);
        var
    }

    /// A variable with room for attributes, and none yet.
    pub fn new_attributed_var(&mut self) -> Cell {
        let var = Cell::pointer(Tag::Attributed, self.top());
        self.extend(&[var, Cell::NIL, Cell::NIL]);
        var
    }

    #[inline]
    pub fn extend(&mut self, cells: &[Cell]) {
        let start = self.allocate(cells.len());
        self.cells[start..start + cells.len()].copy_from_slice(cells);
    }

    /// Starts a compound term, whose arguments must be pushed next.
    #[inline]
    pub fn begin_compound(&mut self, functor: Functor) -> Cell {
        if functor == Functor::LIST {
            return Cell::pointer(Tag::List, self.top());
        }
        self.push(functor.cell());
        Cell::pointer(Tag::Struct, self.top() - 1)
    }

    /// `name(args...)`, which is `name()` when there are none.
    #[inline]
    pub fn compound(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let term = self.begin_compound(Functor::new(name, args.len()));
        self.extend(args);
        term
    }

    /// `name(args...)`, which is the atom when there are none.
    pub fn callable(&mut self, name: Atom, args: &[Cell]) -> Cell {
        if args.is_empty() { Cell::atom(name) } else { self.compound(name, args) }
    }

    /// The most general term with this functor: an atom for arity 0.
    pub fn most_general(&mut self, functor: Functor) -> Cell {
        if functor.arity() == 0 {
            return Cell::atom(functor.name());
        }
        let term = self.begin_compound(functor);
        let first = self.allocate(functor.arity());
        (first..self.top()).for_each(|index| self.set(index, Cell::pointer(Tag::Ref, index)));
        term
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(Atom::SLASH, &[functor.name().into(), Cell::size(functor.arity())])
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.big_integer(&value.into()))
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let index = self.allocate(2);
        self.set(index, Cell::FLOAT_HEADER);
        self.set(index + 1, Cell::from_bits(value.to_bits()));
        Cell::pointer(Tag::Boxed, index)
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Big(value) => self.big_integer(value),
            Number::Float(value) => self.float(*value),
            Number::Ratio(value) => self.fraction(value),
        }
    }

    /// The numerator's length in bytes, with its sign, and then the two magnitudes.
    #[inline(never)]
    fn fraction(&mut self, value: &Ratio) -> Cell {
        let [top, bottom] = [value.numerator(), value.denominator()].map(|it| it.as_sign_words().1);
        let length = size_of_val(top) as i64;
        let mut bytes = Vec::with_capacity(8 + size_of_val(top) + size_of_val(bottom));
        bytes.extend(if value.is_negative() { -length } else { length }.to_ne_bytes());
        top.iter().chain(bottom).for_each(|word| bytes.extend(word.to_le_bytes()));
        self.boxed(BoxKind::Ratio, &bytes)
    }

    fn big_integer(&mut self, value: &IBig) -> Cell {
        let (sign, words) = value.as_sign_words();
        let kind = if sign == Sign::Positive {
            BoxKind::PositiveInteger
        } else {
            BoxKind::NegativeInteger
        };
        // A word is half a cell where addresses have 32 bits.
        let cells = words.chunks(size_of::<Cell>() / size_of::<Word>());
        let start = self.allocate(1 + cells.len());
        self.set(start, Cell::box_header(kind, size_of_val(words)));
        for (index, words) in (start + 1..).zip(cells) {
            let bits = words.iter().rfold(0, |bits, &word| bits << Word::BITS | u128::from(word));
            self.set(index, Cell::from_bits((bits as u64).to_le()));
        }
        Cell::pointer(Tag::Boxed, start)
    }

    pub fn string(&mut self, text: &str) -> Cell {
        if text.len() < LONG_STRING {
            return self.boxed(BoxKind::String, text.as_bytes());
        }
        self.boxed(
            BoxKind::String,
            &[text.as_bytes(), &(text.chars().count() as u64).to_ne_bytes()].concat(),
        )
    }

    /// The text of a dereferenced string.
    #[inline]
    pub fn as_string(&self, term: Cell) -> Option<&str> {
        let bytes = (self.box_kind(term)? == BoxKind::String).then(|| self.box_bytes(term))?;
        let bytes = &bytes[..bytes.len() - if bytes.len() < LONG_STRING { 0 } else { 8 }];
        debug_assert!(bytes.len() > 1 << 12 || std::str::from_utf8(bytes).is_ok());
        // SAFETY: `string` copied these bytes from a `str`.
        Some(unsafe { std::str::from_utf8_unchecked(bytes) })
    }

    /// How many characters a dereferenced term has, if it is a long string.
    #[inline]
    pub fn string_length(&self, term: Cell) -> Option<usize> {
        let bytes = (self.box_kind(term)? == BoxKind::String).then(|| self.box_bytes(term))?;
        let count = bytes.last_chunk().filter(|_| bytes.len() >= LONG_STRING)?;
        Some(u64::from_ne_bytes(*count) as usize)
    }

    fn boxed(&mut self, kind: BoxKind, bytes: &[u8]) -> Cell {
        let boxed = Cell::pointer(Tag::Boxed, self.top());
        self.push(Cell::box_header(kind, bytes.len()));
        let (words, rest) = bytes.as_chunks();
        let start = self.allocate(words.len());
        for (cell, word) in self.cells[start..].iter_mut().zip(words) {
            *cell = Cell::from_bits(u64::from_ne_bytes(*word));
        }
        if !rest.is_empty() {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            self.push(Cell::from_bits(u64::from_ne_bytes(padded)));
        }
        boxed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_give_back_their_values() {
        let mut heap = Heap::default();
        let fraction = Ratio::exactly(-1e-40).into();
        for number in [Number::Int(i64::MIN), i128::MAX.into(), Number::Float(-0.5), fraction] {
            let cell = heap.number(&number);
            assert_eq!(heap.view(cell), Term::Number(number));
        }
        for text in ["", "exactly8", "Malmö and more", &"x".repeat(63), &"é".repeat(32)] {
            let cell = heap.string(text);
            assert_eq!(heap.view(cell), Term::String(text));
        }
    }
}

//! The machine word: three bits of tag, and a heap index, an atom or a small integer.

use super::Atom;

/// What a [`Cell`] holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Tag {
    /// Points at a heap cell. An unbound variable points at itself.
    Ref = 0,
    /// Like `Ref`, for a variable whose attributes follow it on the heap.
    Attributed = 1,
    /// Points at a functor, which the arguments follow.
    Struct = 2,
    /// Points at a head and a tail. `'.'/2` is never a `Struct`.
    List = 3,
    Atom = 4,
    /// Points at the header of a float, a big integer, a fraction or a string.
    Boxed = 5,
    /// A functor or a box's header: part of the heap's layout, never a term.
    Header = 6,
    Int = 7,
}

/// What the raw words after a box's header hold.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum BoxKind {
    Float,
    PositiveInteger,
    NegativeInteger,
    String,
    /// Its header has the two bits of a float's, and is told apart by its length.
    Ratio,
}

/// One word of a term. Equal cells are identical terms; the converse holds for atoms, small
/// integers and dereferenced variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(transparent)]
pub struct Cell(u64);

const BOX_HEADER: u64 = 8 | Tag::Header as u64;

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const FLOAT_HEADER: Cell = Cell::box_header(BoxKind::Float, 8);
    pub const MIN_INT: i64 = i64::MIN >> 3;
    pub const MAX_INT: i64 = i64::MAX >> 3;

    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Cell {
        Cell(bits)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, index: usize) -> Cell {
        Cell((index as u64) << 3 | tag as u64)
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.index() as u64) << 32 | Tag::Atom as u64)
    }

    /// An integer that is known to fit; [`super::Heap::integer`] takes any.
    #[inline(always)]
    pub const fn int(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell((value << 3) as u64 | Tag::Int as u64)
    }

    /// A count or a position.
    #[inline(always)]
    pub const fn size(value: usize) -> Cell {
        Cell::int(value as i64)
    }

    #[inline(always)]
    pub const fn try_int(value: i64) -> Option<Cell> {
        if value << 3 >> 3 == value { Some(Cell::int(value)) } else { None }
    }

    pub(super) const fn box_header(kind: BoxKind, bytes: usize) -> Cell {
        Cell((bytes as u64) << 6 | (kind as u64 & 3) << 4 | BOX_HEADER)
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Ref,
            1 => Tag::Attributed,
            2 => Tag::Struct,
            3 => Tag::List,
            4 => Tag::Atom,
            5 => Tag::Boxed,
            6 => Tag::Header,
            _ => Tag::Int,
        }
    }

    /// The heap index that a pointer holds.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// Whether this is a variable, bound or not.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 6 == 0
    }

    #[inline(always)]
    pub const fn is_int(self) -> bool {
        self.0.wrapping_add(1) & 7 == 0
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 6 == 2
    }

    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        0b0010_1111 >> (self.0 & 7) & 1 == 1
    }

    /// The value of a cell that is known to be a small integer.
    #[inline(always)]
    pub const fn int_value(self) -> i64 {
        self.0 as i64 >> 3
    }

    #[inline(always)]
    pub const fn as_int(self) -> Option<i64> {
        if self.is_int() { Some(self.int_value()) } else { None }
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        match self.tag() {
            Tag::Atom => Some(Atom::from_index((self.0 >> 32) as usize)),
            _ => None,
        }
    }

    /// The atom that an atom cell or a functor names.
    pub const fn mentioned_atom(self) -> Option<Atom> {
        if self.0 & 15 == Tag::Header as u64 { Some(Functor(self).name()) } else { self.as_atom() }
    }

    /// The same kind of pointer, to another place.
    #[inline(always)]
    pub const fn with_index(self, index: usize) -> Cell {
        Cell::pointer(self.tag(), index)
    }

    /// How many raw words follow this cell: none, unless it is a box's header.
    #[inline(always)]
    pub const fn raw_words(self) -> usize {
        if self.0 & 15 == BOX_HEADER { self.box_bytes().div_ceil(8) } else { 0 }
    }

    pub(super) const fn box_bytes(self) -> usize {
        (self.0 >> 6) as usize
    }

    pub(super) const fn box_kind(self) -> BoxKind {
        match self.0 >> 4 & 3 {
            0 if self.box_bytes() == 8 => BoxKind::Float,
            0 => BoxKind::Ratio,
            1 => BoxKind::PositiveInteger,
            2 => BoxKind::NegativeInteger,
            _ => BoxKind::String,
        }
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

/// A name and an arity, laid out as the first cell of a structure.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Functor(Cell);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 28) - 1;
    #[cfg(native)]
    pub const ARITY_BITS: i64 = (Functor::MAX_ARITY as i64) << 4;
    pub const LIST: Functor = Functor::new(Atom::DOT, 2);
    pub const QUALIFIED: Functor = Functor::new(Atom::COLON, 2);

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor(Cell((name.index() as u64) << 32 | (arity as u64) << 4 | Tag::Header as u64))
    }

    #[inline(always)]
    pub const fn from_cell(cell: Cell) -> Functor {
        debug_assert!(cell.0 & 15 == Tag::Header as u64);
        Functor(cell)
    }

    #[inline(always)]
    pub const fn cell(self) -> Cell {
        self.0
    }

    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom::from_index((self.0.0 >> 32) as usize)
    }

    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0.0 as u32 >> 4) as usize
    }
}

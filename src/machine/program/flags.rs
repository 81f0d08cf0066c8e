//! The Prolog flags that the system itself acts on.

use crate::syntax::TextAs;
use crate::term::{Atom, OrderedMap, Record};

/// What a call to an unknown predicate does.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Unknown {
    #[default]
    Error,
    Warning,
    Fail,
}

#[derive(Default)]
pub struct Flags {
    pub iso: bool,
    pub(in crate::machine) checks_occurs: bool,
    pub unknown: Unknown,
    pub double_quotes: TextAs,
    /// The table of `char_conversion/2`.
    pub conversions: OrderedMap<char, char>,
    /// The flags that only programs read.
    pub others: OrderedMap<Atom, Record>,
}

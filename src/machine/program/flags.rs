//! The Prolog flags that the system itself acts on, but for those that each module has.

use crate::machine::OccursCheck;
use crate::term::{Atom, OrderedMap, Record};

#[derive(Default)]
pub struct Flags {
    pub iso: bool,
    pub(in crate::machine) occurs_check: OccursCheck,
    /// What `portray_text/1` has asked for.
    pub portray_text: Option<crate::syntax::CodesAsText>,
    /// The table of `char_conversion/2`.
    pub conversions: OrderedMap<char, char>,
    /// The flags that only programs read.
    pub others: OrderedMap<Atom, Record>,
}

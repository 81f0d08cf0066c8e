//! The matching behind `library(pcre)`.

#[cfg(feature = "regex")]
mod dialect;
#[cfg(feature = "regex")]
mod search;

use crate::term::Cell;

builtins! {
    /// `Request` is `find(Pattern, Flags, Text, Start, Most)`. `Names` has the name or the number
    /// of each group. Each of `Matches` is `Before-Groups`, with the text since the last match and a
    /// `group(Start, Length, String)` for each group up to the last that took part.
    fn "$re_matches"(machine, request: Cell, names: Cell, matches: Cell, rest: Cell) {
        let found = find(machine, request)?;
        Ok([names, matches, rest].into_iter().zip(found).all(|(term, value)| machine.unify(term, value)))
    }
}

#[cfg(feature = "regex")]
use search::find;

#[cfg(not(feature = "regex"))]
fn find(machine: &mut crate::machine::Machine, _: Cell) -> crate::error::Result<[Cell; 3]> {
    Err(super::missing_feature(machine, "regex"))
}

//! File names such as `library(lists)` or `data(people)`, which `file_search_path/2` explains.
//!
//! Only Prolog can ask that predicate, so a builtin that meets an alias hands back a goal which
//! finds the paths, and then calls the builtin again.

use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Term};

pub fn is_alias(machine: &Machine, spec: Cell) -> bool {
    machine.heap.args(spec).len() == 1
}

/// If the program can give `spec` a meaning: a goal for `system`, and the variable that it binds to
/// the list of paths.
pub fn goal_for_paths(machine: &mut Machine, spec: Cell) -> Option<(Cell, Cell)> {
    let has_meaning = is_alias(machine, spec)
        && (machine.has_hook("file_search_path", 2) || machine.has_hook("library_directory", 1));
    has_meaning.then(|| {
        let paths = machine.heap.new_var();
        (machine.term("$search_paths", &[spec, paths]), paths)
    })
}

/// The text of an atom or a string, or of several joined by `/`.
pub fn path_text(machine: &Machine, spec: Cell) -> Result<String> {
    let (mut parts, mut rest) = (Vec::new(), spec);
    loop {
        let [before, last] = machine.heap.args_of(rest, Atom::SLASH).unwrap_or([Cell::NIL, rest]);
        parts.push(match machine.heap.view(last) {
            Term::Atom(name) if parts.len() < 1000 => machine.program.atoms.text(name),
            Term::String(text) if parts.len() < 1000 => text,
            Term::Var => return Err(Error::instantiation()),
            _ => return Err(Error::domain("source_sink", spec)),
        });
        if last == rest {
            parts.reverse();
            return Ok(parts.join("/"));
        }
        rest = before;
    }
}

//! The embedded libraries. One is parsed when it is first used, with the standard operators and
//! flags, and with no goal run: so it can be loaded in the middle of anything.

use super::{modules, store};
use crate::builtins::grammar;
use crate::compile::{ModuleId, PredId};
use crate::embedded::{BUILT_IN_LIBRARIES, Embedded, Export, LIBRARIES};
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine, Run};
use crate::syntax::Reader;
use crate::term::{Atom, Cell, Functor, Term};

/// Loads the library that exports `functor`, if one does.
pub fn autoload(machine: &mut Machine, functor: Functor) -> Option<PredId> {
    let library = exporter(machine, functor)?;
    let module = load(machine, library);
    Some(machine.predicate(module, functor))
}

/// The library that exports `functor`, unless that still waits to be imported.
pub fn exporter(machine: &mut Machine, functor: Functor) -> Option<&'static Embedded> {
    let library =
        Export::find(machine.program.atoms.text(functor.name()), functor.arity())?.library();
    (!library.needs_import() || loaded(machine, library).is_some()).then_some(library)
}

fn loaded(machine: &mut Machine, library: &Embedded) -> Option<ModuleId> {
    machine.program.loader.libraries.get(library.path).copied()
}

/// The name of the file for `library(Name)`.
fn file_name(name: &str) -> String {
    name.trim_start_matches("clp/").trim_end_matches(".pl").replace('/', "_")
}

pub fn exists(name: &str) -> bool {
    let name = file_name(name);
    BUILT_IN_LIBRARIES.contains(&&*name) || LIBRARIES.iter().any(|library| library.name() == name)
}

/// What `library(Name)` stands for: a file, or nothing that needs loading.
pub fn find(machine: &mut Machine, name: &str) -> Option<&'static Embedded> {
    let name = file_name(name);
    if name == "clpfd" || name == "clpz" {
        machine.program.db.show_constraint_operators();
    }
    let library = LIBRARIES.iter().find(|library| library.name() == name)?;
    if library.needs_import() {
        load(machine, library);
    }
    Some(library)
}

pub fn load(machine: &mut Machine, library: &'static Embedded) -> ModuleId {
    if let Some(module) = loaded(machine, library) {
        return module;
    }
    // A program may have a module of its own with the library's name.
    let name = machine.program.atoms.intern(library.name());
    let is_taken = machine
        .program
        .db
        .find_module(name)
        .is_some_and(|module| machine.program.db[module].is_declared);
    let name = if is_taken { machine.program.atoms.intern(library.path) } else { name };
    let module =
        machine.program.db.module(&mut machine.program.atoms, name).unwrap_or(ModuleId::SYSTEM);
    machine.program.db[module].is_library = true;
    machine.program.loader.libraries.insert(library.path, module);
    let caller = std::mem::replace(&mut machine.context, module);
    machine.program.db[module].syntax = Default::default();
    read_each(machine, module, library.text, |machine, term| {
        match machine.heap.view(term) {
            Term::Compound(Atom::NECK, &[directive]) => run_directive(machine, module, directive)?,
            Term::Compound(Atom::GRAMMAR_ARROW, &[head, body]) => {
                let term = grammar::clause_to_load(machine, head, body)?;
                store::add_library_clause(machine, Goal { module, term })?;
            }
            _ => store::add_library_clause(machine, Goal { module, term })?,
        }
        Ok(())
    });
    machine.context = caller;
    module
}

/// Shows `visit` each term of a library's text, with the library's own operators in force.
fn read_each(
    machine: &mut Machine,
    module: ModuleId,
    text: &str,
    mut visit: impl FnMut(&mut Machine, Cell) -> Result<()>,
) {
    let (mut reader, mut offset) = (Reader::default(), 0);
    loop {
        let top = machine.heap.top();
        let read =
            machine.read(&mut reader, machine.program.db.dialect(module, false), text, offset);
        debug_assert!(
            read.is_ok(),
            "a library does not parse: {read:?} in {:.60}",
            &text[offset..]
        );
        let Ok(Some(read)) = read else { break };
        let outcome = visit(machine, read.term);
        debug_assert!(
            outcome.is_ok(),
            "a library does not load: {outcome:?} in {}",
            &text[read.span.range()]
        );
        offset = read.span.end;
        machine.release_heap(top);
    }
}

fn run_directive(machine: &mut Machine, module: ModuleId, directive: Cell) -> Result<()> {
    if let Some(("module", &[_, exports])) = machine.parts(directive) {
        return modules::declare_exports(machine, module, exports);
    }
    // A library that exports nothing is a part of another, which calls it by its module's name.
    if let Some(("use_module", &[file, Cell::NIL])) = machine.parts(directive)
        && let Some(("library", &[name])) = machine.parts(file)
        && let Some((name, [])) = machine.parts(name)
        && let Some(part) = LIBRARIES.iter().find(|library| library.name() == name)
    {
        load(machine, part);
        return Ok(());
    }
    run_builtin(machine, directive)
}

/// Runs a goal that is a call of a deterministic builtin.
fn run_builtin(machine: &mut Machine, goal: Cell) -> Result<()> {
    let builtin = machine.builtins().find(|&(_, name)| Some(name) == machine.heap.functor(goal));
    let Some(Run::Deterministic(run)) = builtin.map(|(builtin, _)| builtin.run) else {
        return Err(Error::domain("directive", goal));
    };
    let args = machine.heap.args(goal).to_vec();
    run(machine, &args).map(|_| ())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::embedded::EXPORTS;

    #[test]
    fn the_index_holds_what_each_library_exports_and_defines() {
        let (machine, mut count) = (&mut crate::toplevel::new_machine(), 0);
        for library in LIBRARIES {
            let module = load(machine, library);
            for functor in machine.program.db[module].exports.clone() {
                let name = crate::diagnostics::name_of(machine, functor);
                let indexed = exporter(machine, functor).map(|found| found.path);
                assert_eq!(indexed, Some(library.path), "{name}");
                let pred = machine.predicate(module, functor);
                assert!(machine.program.db[pred].procedure().is_some(), "{name} is not defined");
                let export =
                    Export::find(machine.program.atoms.text(functor.name()), functor.arity());
                let indexed = crate::compile::MetaSpec::parse(export.unwrap().meta());
                assert_eq!(indexed, machine.program.db[pred].meta, "{name}");
                count += 1;
            }
        }
        assert_eq!(count, EXPORTS.len());
    }
}

//! The embedded libraries. A part of one is parsed when it is first used, with the standard operators and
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
    let export = export(machine, functor)?;
    let module = load_sections(machine, export.library(), export.sections);
    Some(machine.predicate(module, functor))
}

/// The library that exports `functor`, unless that still waits to be imported.
pub fn exporter(machine: &mut Machine, functor: Functor) -> Option<&'static Embedded> {
    export(machine, functor).map(Export::library)
}

fn export(machine: &mut Machine, functor: Functor) -> Option<&'static Export> {
    let exports = Export::each(machine.program.atoms.text(functor.name()), functor.arity());
    exports
        .iter()
        .find(|it| !it.library().needs_import() || loaded(machine, it.library()).is_some())
}

fn loaded(machine: &mut Machine, library: &Embedded) -> Option<ModuleId> {
    machine.program.loader.libraries.get(library.path).map(|it| it.0)
}

/// The name of the file for `library(Name)`.
fn file_name(name: &str) -> String {
    let name = name.strip_prefix("http/").filter(|it| it.starts_with("json")).unwrap_or(name);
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
    load_sections(machine, library, u64::MAX)
}

/// Reads the rest of the library whose module this is, if there is one.
pub fn finish(machine: &mut Machine, module: ModuleId) {
    if !machine.program.db[module].is_library {
        return;
    }
    let begun = machine.program.loader.libraries.iter().find(|(_, it)| it.0 == module);
    if let Some(library) = begun.and_then(|(&path, _)| LIBRARIES.iter().find(|it| it.path == path))
    {
        load(machine, library);
    }
}

/// Reads the `wanted` sections that have not been read yet.
fn load_sections(machine: &mut Machine, library: &'static Embedded, wanted: u64) -> ModuleId {
    let known = machine.program.loader.libraries.get(library.path).copied();
    let (module, read) = known.unwrap_or_else(|| (new_module(machine, library), 0));
    machine.program.loader.libraries.insert(library.path, (module, read | wanted));
    let caller = std::mem::replace(&mut machine.context, module);
    for (_, text) in library.sections().enumerate().filter(|it| (wanted & !read) >> it.0 & 1 == 1) {
        read_each(machine, module, text, |machine, term| add(machine, module, term));
    }
    machine.context = caller;
    module
}

fn new_module(machine: &mut Machine, library: &Embedded) -> ModuleId {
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
    machine.program.db[module].syntax = Default::default();
    module
}

fn add(machine: &mut Machine, module: ModuleId, term: Cell) -> Result<()> {
    let term = match machine.heap.view(term) {
        Term::Compound(Atom::NECK, &[directive]) => {
            return run_directive(machine, module, directive);
        }
        Term::Compound(Atom::GRAMMAR_ARROW, &[head, body]) => {
            grammar::clause_to_load(machine, head, body)?
        }
        _ => term,
    };
    store::add_library_clause(machine, Goal { module, term }).map(|_| ())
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
    fn an_export_brings_all_of_its_library_that_it_calls() {
        let mut split = 0;
        for export in EXPORTS.iter().filter(|it| it.library().sections().count() > 1) {
            let (machine, library) = (&mut crate::toplevel::new_machine(), export.library());
            let module = load_sections(machine, library, export.sections);
            let (mut names, mut heads) =
                (vec![machine.program.atoms.intern(export.name())], Vec::new());
            for (at, text) in library.sections().enumerate().skip(1) {
                read_each(machine, module, text, |machine, term| {
                    if export.sections >> at & 1 == 0 {
                        let neck = machine.parts(term).filter(|it| [":-", "-->"].contains(&it.0));
                        heads.extend(
                            machine
                                .heap
                                .functor(neck.map_or(term, |it| it.1[0]))
                                .map(Functor::name),
                        );
                        return Ok(());
                    }
                    let mut pending = vec![term];
                    while let Some(part) = pending.pop() {
                        names.extend(machine.heap.functor(part).map(Functor::name));
                        pending.extend(machine.parts(part).map_or(&[][..], |it| it.1));
                    }
                    Ok(())
                });
            }
            assert!(!heads.iter().any(|head| names.contains(head)), "{}", export.name());
            split += usize::from(!heads.is_empty());
        }
        let append = Export::find("append", 3).unwrap();
        assert!(append.sections.count_ones() < 5 && append.library().sections().count() > 20);
        assert!(split > 100, "only {split} exports do without a part of their library");
    }

    #[test]
    fn the_index_holds_what_each_library_exports_and_defines() {
        let (machine, mut count) = (&mut crate::toplevel::new_machine(), 0);
        for library in LIBRARIES {
            let module = load(machine, library);
            for functor in machine.program.db[module].exports.clone() {
                let name = crate::diagnostics::name_of(machine, functor);
                let indexed =
                    Export::each(machine.program.atoms.text(functor.name()), functor.arity());
                let export =
                    indexed.iter().find(|it| it.library().path == library.path).expect(&name);
                assert!(indexed.len() == 1 || library.needs_import(), "{name} is exported twice");
                let pred = machine.predicate(module, functor);
                assert!(machine.program.db[pred].procedure().is_some(), "{name} is not defined");
                let indexed = crate::compile::MetaSpec::parse(export.meta());
                assert_eq!(indexed, machine.program.db[pred].meta, "{name}");
                count += 1;
            }
        }
        assert_eq!(count, EXPORTS.len());
    }
}

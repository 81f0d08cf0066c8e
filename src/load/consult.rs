//! The predicates that load files.

use super::files::{self, File};
use super::job;
use super::modules;
use super::{library, rehearsal, store};
use crate::builtins::arguments::Argument;
use crate::builtins::declarations;
use crate::builtins::io::permission::{Effect, permit, permit_waiting};
use crate::compile::ModuleId;
use crate::database::SourceId;
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Imports, Machine};
use crate::term::{Atom, Cell, OrderedMap, Tag};

builtins! {
    /// Loads a file, or a list of them, in place of what it defined before. `user` stands for
    /// standard input.
    fn consult(machine, files: Goal) -> Flow {
        load(machine, files, When::Always, Imports::default())
    }

    /// `[File, ...]` is `consult([File, ...])`.
    fn "."(machine, file: Cell, files: Cell) -> Flow {
        let term = machine.heap.cons(file, files);
        load(machine, Goal { module: machine.context, term }, When::Always, Imports::default())
    }

    /// The same as `consult/1`. The `Options` are ignored.
    fn load_files(machine, files: Goal, _options: Vec<Cell>) -> Flow {
        load(machine, files, When::Always, Imports::default())
    }

    /// Loads the `Files` that are not loaded yet.
    fn ensure_loaded(machine, files: Goal) -> Flow {
        load(machine, files, When::New, Imports::default())
    }

    /// Loads the `Files` that are not loaded yet, and imports what they export. The libraries need
    /// no importing.
    fn use_module(machine, files: Goal) -> Flow {
        load(machine, files, When::New, Imports::default())
    }

    /// Like `use_module/1`, for the `Imports` only: a list of `Name/Arity` and `Name/Arity as New`,
    /// or `except(List)`.
    fn use_module(machine, file: Goal, imports: Imports) -> Flow {
        load(machine, file, When::New, imports)
    }

    /// Like `use_module/1`, and exports in turn what it imports.
    fn reexport(machine, files: Goal) -> Flow {
        load(machine, files, When::New, Imports::default().reexported())
    }

    /// Like `use_module/2`, and exports in turn what it imports.
    fn reexport(machine, file: Goal, imports: Imports) -> Flow {
        load(machine, file, When::New, imports.reexported())
    }

    /// Adds the `Predicates` to what the module exports.
    fn export(machine, predicates: Goal) {
        for item in declarations::items(machine, predicates)? {
            let (module, functor) = declarations::qualified_indicator(machine, item)?;
            machine.program.atoms.pin(functor.name());
            if !machine.program.db[module].exports.contains(&functor) {
                machine.program.db[module].exports.push(functor);
            }
        }
        Ok(true)
    }

    /// Loads again each file that has changed.
    fn make(machine) -> Flow {
        let name = machine.atom("make");
        permit(machine, Effect::Look, name)?;
        let names = changed_files(machine);
        let term = machine.heap.list(names);
        load(machine, Goal { module: ModuleId::USER, term }, When::Always, Imports::default())
    }

    /// Runs `Goal` once the file is loaded.
    #[meta = "0"]
    fn initialization(machine, goal: Goal) -> Flow {
        Ok(after_load(machine, goal))
    }

    /// Runs `Goal` `now` or `after_load`; or, for `main`, as the program that `minipl run` runs.
    #[meta = "0 +"]
    fn initialization(machine, goal: Goal, when: Atom) -> Flow {
        match machine.program.atoms.text(when) {
            "now" => Ok(Flow::Call(goal)),
            "after_load" | "program" => Ok(after_load(machine, goal)),
            "main" => {
                if rehearsal::is_on(machine) {
                    rehearsal::keep_unrun(machine, goal);
                }
                let goal = machine.qualified(goal);
                machine.program.loader.main = Some(machine.record(goal));
                Ok(Flow::Succeed)
            }
            _ => Err(Error::domain("initialization_type", when)),
        }
    }

    /// Turns a warning on (`+singleton`, `+discontiguous`) or off (`-singleton`, `-discontiguous`).
    fn style_check(machine, change: Cell) {
        let Some((sign @ ("+" | "-" | "?"), &[style])) = machine.parts(change) else {
            return Err(Error::expected("style_check", change));
        };
        let (ignores, asks) = (sign == "-", sign == "?");
        let style = Atom::fetch(machine, style)?;
        let setting = match machine.program.atoms.text(style) {
            "singleton" => &mut machine.program.loader.ignores_singletons,
            "discontiguous" => &mut machine.program.loader.ignores_discontiguous,
            _ => return Ok(!asks),
        };
        if !asks {
            *setting = ignores;
        }
        Ok(!(asks && *setting))
    }

    /// Lets `Module` call the predicates of `Parent` as its own.
    fn "$inherit_from"(machine, module: Atom, parent: Atom) {
        let module = machine.program.db.module(&mut machine.program.atoms, module)?;
        machine.program.db[module].parent = machine.program.db.module(&mut machine.program.atoms, parent)?;
        Ok(true)
    }

    /// Makes the clauses that follow belong to `Module`, and gives the one that they did before.
    fn "$set_source_module"(machine, before: Cell, module: Atom) {
        let module = machine.program.db.module(&mut machine.program.atoms, module)?;
        let Some(job) = machine.program.loader.job() else { return Ok(false) };
        let previous = std::mem::replace(&mut job.module, module);
        Ok(machine.unify(before, machine.program.db[previous].name.into()))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    Always,
    New,
}

/// The names of the files that have changed since they were last loaded, or include one that has.
fn changed_files(machine: &mut Machine) -> Vec<Cell> {
    let mut latest = OrderedMap::default();
    for (_, source) in machine.program.db.sources() {
        let Some(path) = &source.path else { continue };
        let modified = path.metadata().and_then(|found| found.modified()).ok();
        let file = &machine.program.db.source(source.owner).path;
        let (load, has_changed) = latest.entry(file).or_insert((source.owner, false));
        *has_changed = modified != source.modified || *load == source.owner && *has_changed;
        *load = source.owner;
    }
    let changed = latest.into_values().filter(|(_, has_changed)| *has_changed);
    changed
        .map(|(load, _)| machine.program.atoms.intern(&machine.program.db.source(load).name).into())
        .collect()
}

fn after_load(machine: &mut Machine, goal: Goal) -> Flow {
    if rehearsal::is_on(machine) && !rehearsal::is_declaration(machine, goal) {
        rehearsal::keep_unrun(machine, goal);
        return Flow::Succeed;
    }
    let Some(place) = machine.program.loader.job().map(|job| job.place) else {
        return Flow::Call(goal);
    };
    let qualified = machine.qualified(goal);
    let record = machine.hold(qualified);
    job::job(machine).initializations.push_back((record, place));
    Flow::Succeed
}

fn load(
    machine: &mut Machine,
    Goal { module, term: spec }: Goal,
    when: When,
    imports: Imports,
) -> Result<Flow> {
    if spec == Cell::NIL || spec.tag() == Tag::List {
        let name = if imports.reexport {
            "reexport"
        } else if when == When::New {
            "ensure_loaded"
        } else {
            "consult"
        };
        let mut term = Atom::TRUE.into();
        for file in Vec::<Cell>::fetch(machine, spec)?.into_iter().rev() {
            let file = machine.qualified(Goal { module, term: file });
            let goals = [machine.term(name, &[file]), term];
            term = machine.heap.compound(Atom::COMMA, &goals);
        }
        return Ok(Flow::Call(Goal { module: ModuleId::SYSTEM, term }));
    }
    if let Some(("library", &[name])) = machine.parts(spec) {
        let library = library::find(machine, &files::path_text(machine, name)?, spec)?;
        // Otherwise its predicates are found when they are first called.
        let is_needed =
            |text: &str| imports.renames_any() || imports.reexport || text.contains("op(");
        if let Some(library) = library.filter(|library| is_needed(library.declaration())) {
            let from = library::load(machine, library);
            modules::import(machine, from, module, &imports);
        }
        return Ok(Flow::Succeed);
    }
    if spec == Atom::USER.into() {
        let text = read_standard_input(machine)?;
        let source = machine.program.db.add_source("user".into(), &text);
        return job::start(machine, source, module, imports);
    }
    let file = locate(machine, spec)?;
    let is_this_file = |id: &SourceId| {
        machine.program.db.source(*id).owner == *id
            && machine.program.db.source(*id).path.as_ref() == Some(&file.path)
    };
    let earlier = machine.program.db.sources().rev().map(|(id, _)| id).find(is_this_file);
    if let Some(earlier) = earlier.filter(|_| when == When::New || is_being_read(machine, &file)) {
        if let Some(from) = machine.program.db.source(earlier).module {
            modules::import(machine, from, module, &imports);
        }
        return Ok(Flow::Succeed);
    }
    let source = register(machine, &file, spec)?;
    earlier.into_iter().for_each(|earlier| store::unload(machine, earlier));
    job::start(machine, source, module, imports)
}

fn read_standard_input(machine: &mut Machine) -> Result<String> {
    permit_waiting(machine)?;
    let mut text = String::new();
    let failed = |error: std::io::Error| {
        Error::permission("input", "stream", Atom::USER).because(error.to_string())
    };
    while let Some(line) = machine.streams.user_input().read_line().map_err(failed)? {
        if line.trim() == "end_of_file." {
            break;
        }
        text.extend([&line, "\n"]);
        machine.ensure_room(text.len())?;
    }
    Ok(text)
}

pub(super) fn locate(machine: &mut Machine, spec: Cell) -> Result<File> {
    let (name, folder) = (files::path_text(machine, spec)?, job::current_folder(machine));
    files::find(&name, folder.as_deref(), machine.streams.access).map_or_else(
        || permit(machine, Effect::Look, spec).and(Err(Error::existence("source_sink", spec))),
        Ok,
    )
}

pub(super) fn is_being_read(machine: &Machine, file: &File) -> bool {
    let is_this_file = |source| machine.program.db.source(source).path.as_ref() == Some(&file.path);
    machine.program.loader.open_sources().any(is_this_file)
}

/// Reads `file` into a new source.
pub(super) fn register(machine: &mut Machine, file: &File, spec: Cell) -> Result<SourceId> {
    let text = file.read(machine, spec)?;
    let id = machine.program.db.add_source(file.name.to_string_lossy().into_owned(), &text);
    let source = machine.program.db.source_mut(id);
    (source.path, source.modified) = (Some(file.path.clone()), file.modified());
    Ok(id)
}

//! The predicates that load files.

use super::files::{self, File};
use super::job;
use super::modules;
use super::{library, rehearsal, store};
use crate::builtins::arguments::Argument;
use crate::builtins::declarations;
use crate::builtins::io::options::{settings, word_for};
use crate::builtins::io::permission::{Effect, permit, permit_waiting};
use crate::builtins::io::search;
use crate::compile::ModuleId;
use crate::database::{Origin, SourceId};
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Imports, Machine};
use crate::term::{Atom, Cell, OrderedMap, Tag};
use std::path::Path;

builtins! {
    /// Loads a file, or a list of them, in place of what it defined before. `user` stands for
    /// standard input.
    fn consult(machine, files: Goal) -> Flow {
        load(machine, files, When::Always, None)
    }

    /// `[File, ...]` is `consult([File, ...])`.
    fn "."(machine, file: Cell, files: Cell) -> Flow {
        let term = machine.heap.cons(file, files);
        load(machine, Goal { module: machine.context, term }, When::Always, None)
    }

    /// Like `consult/1`, with the options `if(true)`, `if(changed)`, `if(not_loaded)`,
    /// `if(exists)`, `imports(Imports)`, `reexport(true)` and `module(Module)`.
    fn load_files(machine, files: Goal, options: Cell) -> Flow {
        let (mut files, mut when, mut imports, mut reexports) = (files, When::Always, None, false);
        for setting in settings(machine, options, "load_option")? {
            match setting.name(machine) {
                "if" => when = setting.choice(machine, &WHEN[..4])?,
                "imports" => imports = Some(setting.value),
                "reexport" => reexports = setting.boolean(machine)?,
                "module" => files.module = setting.module(machine)?,
                _ => setting.unknown(machine, "dialect must_be_module sandboxed stream")?,
            }
        }
        load(machine, files, if reexports { When::Reexport } else { when }, imports)
    }

    /// Loads the `Files` that are not loaded yet.
    fn ensure_loaded(machine, files: Goal) -> Flow {
        load(machine, files, When::New, None)
    }

    /// Loads the `Files` that are not loaded yet, and imports what they export. The libraries need
    /// no importing.
    fn use_module(machine, files: Goal) -> Flow {
        load(machine, files, When::New, None)
    }

    /// Like `use_module/1`, for the `Imports` only: a list of `Name/Arity`, `Name/Arity as New` and
    /// `op(Priority, Type, Name)`, or `except(List)`.
    fn use_module(machine, file: Goal, imports: Cell) -> Flow {
        load(machine, file, When::New, Some(imports))
    }

    /// Like `use_module/1`, and exports in turn what it imports.
    fn reexport(machine, files: Goal) -> Flow {
        load(machine, files, When::Reexport, None)
    }

    /// Like `use_module/2`, and exports in turn what it imports.
    fn reexport(machine, file: Goal, imports: Cell) -> Flow {
        load(machine, file, When::Reexport, Some(imports))
    }

    /// Loads the first of `Paths` that exists, for a `File` that is an alias. With `[]` for `Paths`
    /// it is taken as it stands, and with `search` they are yet to be found.
    fn "$load"(machine, file: Goal, when: Atom, imports: Cell, paths: Cell) -> Flow {
        let found = WHEN.iter().find(|(word, _)| *word == machine.program.atoms.text(when));
        let &(_, when) = found.ok_or_else(|| Error::domain("load_option", when))?;
        if paths == machine.atom("search") {
            return load(machine, file, when, Some(imports));
        }
        let (imports, paths) = (Imports::fetch(machine, imports)?, Vec::fetch(machine, paths)?);
        load_file(machine, file, when, imports, &paths)
    }

    fn "$include"(machine, file: Cell, paths: Vec<Cell>) {
        include(machine, file, &paths).map(|()| true)
    }

    /// `consult/1` would find the `File` that has these `Paths`.
    fn "$exists_source"(machine, file: Cell, paths: Vec<Cell>) {
        let library = library_name(machine, file)?;
        Ok(find(machine, file, &paths)?.is_some() || library.is_some_and(|it| library::exists(&it)))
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

    /// Lets the caller's module call `Module:Name/Arity` with no `Module:`.
    fn import(machine, predicates: Goal) {
        let into = machine.context;
        for item in declarations::items(machine, predicates)? {
            let (from, functor) = declarations::qualified_indicator(machine, item)?;
            let local = machine.predicate(into, functor);
            if from != into && machine.program.db[local].procedure().is_some() {
                return Err(Error::permission("import_into", "procedure", functor)
                    .because("the module has a definition of its own"));
            }
            let listed = vec![(functor, functor.name())];
            modules::import(machine, from, into, &Imports { listed, only_listed: true, ..Imports::default() });
        }
        Ok(true)
    }

    /// Has the queries that are typed from now on read and run in `Module`.
    fn module(machine, module: Atom) {
        machine.program.loader.typed_in = Some(machine.program.db.module(&mut machine.program.atoms, module)?);
        Ok(true)
    }

    /// `Path` is the full name of the `File` that has these `Paths`.
    fn "$source_path"(machine, file: Cell, paths: Vec<Cell>, path: Cell) {
        let Some(found) = find(machine, file, &paths)? else { return Ok(false) };
        let found = machine.atom(&found.path.to_string_lossy());
        Ok(machine.unify(path, found))
    }

    /// Removes what the file with the full name `Path` has defined.
    fn "$unload"(machine, path: Atom) {
        let (db, name) = (&machine.program.db, Path::new(machine.program.atoms.text(path)));
        let is_named = |id: SourceId| db.source(id).path.as_deref() == Some(name);
        if machine.program.loader.open_sources().any(is_named) {
            return Err(Error::permission("unload", "file", path).because("it is being loaded"));
        }
        let loads: Vec<_> = db.sources().map(|it| it.0).filter(|&id| is_named(id) && db.source(id).owner == id).collect();
        for load in loads {
            store::unload(machine, load);
            machine.program.db.source_mut(load).path = None;
        }
        Ok(true)
    }

    /// Adds `Clause` as if the file that is being loaded had it.
    fn "$add_loaded_clause"(machine, clause: Goal) {
        let Some(place) = machine.program.loader.job().map(|job| job.place) else {
            return Err(Error::permission("compile", "clause", clause.term).because("nothing is being loaded"));
        };
        let origin = Origin { source: place.source, offset: place.span.start as u32 };
        store::add_clause(machine, clause, origin).map(|_| true)
    }

    /// `Module` calls the predicates of `Parent` as its own.
    fn "$parent_module"(machine, module: Atom, parent: Cell) {
        let module = machine.program.db.module(&mut machine.program.atoms, module)?;
        let name = machine.program.db[machine.program.db[module].parent].name;
        Ok(machine.unify(parent, name.into()))
    }

    /// Loads again each file that has changed, and says which on standard error.
    fn make(machine) -> Flow {
        let name = machine.atom("make");
        permit(machine, Effect::Look, name)?;
        let names = changed_files(machine);
        let term = machine.heap.list(names);
        Ok(Flow::Call(machine.library_goal("$reload", &[term])))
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
    Changed,
    New,
    /// Like `Changed`, and a missing file is no error.
    Exists,
    /// Like `New`, and the importer exports in turn.
    Reexport,
}

const WHEN: [(&str, When); 5] = [
    ("true", When::Always),
    ("changed", When::Changed),
    ("not_loaded", When::New),
    ("exists", When::Exists),
    ("reexport", When::Reexport),
];

/// The names of the files that have changed since they were last loaded, or include one that has.
fn changed_files(machine: &mut Machine) -> Vec<Cell> {
    let mut latest = OrderedMap::default();
    for (_, source) in machine.program.db.sources() {
        let Some(path) = &source.path else { continue };
        let modified = machine.host.files().modified(path);
        let file = &machine.program.db.source(source.owner).path;
        let (load, has_changed) = latest.entry(file).or_insert((source.owner, false));
        *has_changed = modified != source.modified || *load == source.owner && *has_changed;
        *load = source.owner;
    }
    let changed = latest.into_values().filter(|(_, has_changed)| *has_changed);
    let name = |(load, _)| {
        let source = machine.program.db.source(load);
        // The working folder may be another by now.
        let path = source.path.as_ref().filter(|path| {
            **path != files::full_path(machine.host.files(), Path::new(&source.name))
        });
        machine
            .program
            .atoms
            .intern(&path.map_or((&source.name).into(), |it| it.to_string_lossy()))
            .into()
    };
    changed.map(name).collect()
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

/// Loads a file or a list of them. `imports` is as for `use_module/2`.
fn load(machine: &mut Machine, files: Goal, when: When, imports: Option<Cell>) -> Result<Flow> {
    let imports = imports.unwrap_or_else(|| machine.atom("all"));
    let (checked, word) = (Imports::fetch(machine, imports)?, machine.atom(word_for(when, &WHEN)));
    let call = |machine: &mut Machine, term, paths| {
        let file = machine.qualified(Goal { term, ..files });
        machine.term("$load", &[file, word, imports, paths])
    };
    let mut goals = Vec::new();
    if files.term == Cell::NIL || files.term.tag() == Tag::List {
        let unsought = machine.atom("search");
        for file in Vec::<Cell>::fetch(machine, files.term)? {
            goals.push(call(machine, file, unsought));
        }
    } else if let Some((search, paths)) = search::goal_for_paths(machine, files.term) {
        goals.extend([search, call(machine, files.term, paths)]);
    } else {
        return load_file(machine, files, when, checked, &[]);
    }
    let conjoin = |rest, goal| machine.heap.compound(Atom::COMMA, &[goal, rest]);
    let term = goals.into_iter().rev().fold(Atom::TRUE.into(), conjoin);
    Ok(Flow::Call(Goal { module: ModuleId::SYSTEM, term }))
}

fn library_name(machine: &Machine, spec: Cell) -> Result<Option<String>> {
    let Some(("library", &[name])) = machine.parts(spec) else { return Ok(None) };
    search::path_text(machine, name).map(Some)
}

/// `paths` are what an alias stands for. A library of the program's own comes before an embedded
/// one of the same name.
fn load_file(
    machine: &mut Machine,
    Goal { module, term: spec }: Goal,
    when: When,
    imports: Imports,
    paths: &[Cell],
) -> Result<Flow> {
    let imports = Imports { reexport: when == When::Reexport, ..imports };
    if spec == Atom::USER.into() {
        let text = read_standard_input(machine)?;
        let source = machine.program.db.add_source("user".into(), &text);
        return job::start(machine, source, module, imports);
    }
    let file = find(machine, spec, paths)?;
    if let Some(name) =
        library_name(machine, spec)?.filter(|it| file.is_none() && library::exists(it))
    {
        let library = library::find(machine, &name);
        // Otherwise its predicates are found when they are first called. Two libraries have `{}/1`.
        let is_needed = |text: &str| {
            imports.renames_any()
                || imports.reexport
                || text.contains("op(")
                || text.contains("{}/1")
        };
        if let Some(library) = library.filter(|library| is_needed(library.declaration())) {
            let from = library::load(machine, library);
            modules::import(machine, from, module, &imports);
        }
        return Ok(Flow::Succeed);
    }
    let file = match file {
        None if when == When::Exists => return Ok(Flow::Succeed),
        file => file.ok_or_else(|| missing(machine, spec))?,
    };
    let is_this_file = |id: &SourceId| {
        machine.program.db.source(*id).owner == *id
            && machine.program.db.source(*id).path.as_ref() == Some(&file.path)
    };
    let earlier = machine.program.db.sources().rev().map(|(id, _)| id).find(is_this_file);
    let is_current = |&earlier: &SourceId| match when {
        When::Always => false,
        When::Changed | When::Exists => {
            machine.program.db.source(earlier).modified == file.modified(machine)
        }
        When::New | When::Reexport => true,
    };
    if let Some(earlier) = earlier.filter(|it| is_current(it) || is_being_read(machine, &file)) {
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

/// The file that `spec` names: for an alias, the first of its `paths` that exists.
fn find(machine: &mut Machine, spec: Cell, paths: &[Cell]) -> Result<Option<File>> {
    let folder = job::current_folder(machine);
    for &name in if search::is_alias(machine, spec) { paths } else { std::slice::from_ref(&spec) } {
        let name = search::path_text(machine, name)?;
        if let Some(file) = files::find(machine, &name, folder.as_deref()) {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

fn missing(machine: &Machine, spec: Cell) -> Error {
    let refusal =
        permit(machine, Effect::Look, spec).err().filter(|_| !search::is_alias(machine, spec));
    refusal.unwrap_or_else(|| Error::existence("source_sink", spec))
}

/// Has the file that is being loaded go on with the text of another.
pub(super) fn include(machine: &mut Machine, spec: Cell, paths: &[Cell]) -> Result<()> {
    let file = find(machine, spec, paths)?.ok_or_else(|| missing(machine, spec))?;
    let refused = |why| Error::permission("include", "source_sink", spec).because(why);
    if is_being_read(machine, &file) {
        return Err(refused("the file includes itself"));
    }
    let owner =
        machine.program.loader.job().ok_or_else(|| refused("nothing is being loaded"))?.source;
    let source = register(machine, &file, spec)?;
    machine.program.db.source_mut(source).owner = owner;
    job::job(machine).cursors.push((source, 0));
    Ok(())
}

fn is_being_read(machine: &Machine, file: &File) -> bool {
    let is_this_file = |source| machine.program.db.source(source).path.as_ref() == Some(&file.path);
    machine.program.loader.open_sources().any(is_this_file)
}

/// Reads `file` into a new source.
fn register(machine: &mut Machine, file: &File, spec: Cell) -> Result<SourceId> {
    let text = file.read(machine, spec)?;
    let id = machine.program.db.add_source(file.name.to_string_lossy().into_owned(), &text);
    let modified = file.modified(machine);
    let source = machine.program.db.source_mut(id);
    (source.path, source.modified) = (Some(file.path.clone()), modified);
    Ok(id)
}

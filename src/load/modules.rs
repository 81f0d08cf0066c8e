//! Declaring modules, and importing from them.

use super::library;
use crate::builtins::arguments::{Argument, indicator};
use crate::compile::ModuleId;
use crate::database::Definition;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor};

/// The module that a file of the program declares.
pub fn declare(machine: &mut Machine, name: Cell, exports: Cell) -> Result<ModuleId> {
    let name = Atom::fetch(machine, name)?;
    let mut module = machine.db.module(&mut machine.atoms, name)?;
    if module == ModuleId::SYSTEM {
        return Err(Error::permission("redefine", "module", name));
    }
    if machine.db[module].is_library {
        // The library stays, under a name that no program writes.
        let hidden = machine.atoms.intern(&format!("library({})", machine.atoms.text(name)));
        machine.db.rename_module(&mut machine.atoms, module, hidden);
        module = machine.db.module(&mut machine.atoms, name)?;
    }
    machine.db[module].is_declared = true;
    machine.db[module].exports.clear();
    machine.db[module].exported_operators.clear();
    declare_exports(machine, module, exports)?;
    Ok(module)
}

pub fn declare_exports(machine: &mut Machine, module: ModuleId, exports: Cell) -> Result<()> {
    for item in Vec::<Cell>::fetch(machine, exports)? {
        if let Some(("op", [_, _, _])) = machine.parts(item) {
            library::run_builtin(machine, item)?;
            let record = machine.record(item);
            machine.db[module].exported_operators.push(record);
        } else {
            let functor = indicator(machine, item)?;
            machine.db[module].exports.push(functor);
        }
    }
    Ok(())
}

/// Which exports to import, and under which names.
#[derive(Clone, Default)]
pub struct Imports {
    listed: Vec<(Functor, Atom)>,
    /// Whether it is only those listed, and not also all that are not listed.
    only_listed: bool,
    /// Whether the importer exports them in turn.
    pub reexport: bool,
}

impl Argument for Imports {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Imports> {
        let (list, only_listed) = match machine.parts(term) {
            Some(("all", [])) => (Cell::NIL, false),
            Some(("except", &[list])) => (list, false),
            _ => (term, true),
        };
        let mut listed = Vec::new();
        for item in Vec::<Cell>::fetch(machine, list)? {
            match machine.parts(item) {
                Some(("op", [_, _, _])) => {}
                Some(("as", &[item, name])) => {
                    listed.push((indicator(machine, item)?, Atom::fetch(machine, name)?))
                }
                _ => {
                    let functor = indicator(machine, item)?;
                    listed.push((functor, if only_listed { functor.name() } else { Atom::NIL }));
                }
            }
        }
        listed.iter().for_each(|(functor, name)| {
            [functor.name(), *name].into_iter().for_each(|atom| machine.atoms.pin(atom))
        });
        Ok(Imports { listed, only_listed, reexport: false })
    }
}

impl Imports {
    pub fn reexported(self) -> Imports {
        Imports { reexport: true, ..self }
    }

    pub fn renames_any(&self) -> bool {
        self.listed.iter().any(|(functor, name)| ![functor.name(), Atom::NIL].contains(name))
    }

    fn name_for(&self, export: Functor) -> Option<Functor> {
        match self.listed.iter().find(|(functor, _)| *functor == export) {
            Some((_, Atom::NIL)) => None,
            Some(&(_, name)) => Some(Functor::new(name, export.arity())),
            None => (!self.only_listed).then_some(export),
        }
    }
}

/// A predicate that the importer defines itself stays as it is.
pub fn import(
    machine: &mut Machine,
    from: ModuleId,
    into: ModuleId,
    imports: &Imports,
) -> Result<()> {
    let mut offered = machine.db[from].exports.clone();
    offered
        .extend(imports.listed.iter().map(|(functor, _)| *functor).filter(|_| imports.only_listed));
    for export in offered {
        let Some(name) = imports.name_for(export) else { continue };
        let (source, local) = (machine.predicate(from, export), machine.predicate(into, name));
        let target = machine.db.follow_imports(source);
        let is_missing = machine.db[from].is_library
            && machine.db[target].procedure().is_none()
            && name == export;
        if target != local && machine.db[local].procedure().is_none() && !is_missing {
            machine.db.define(local, Definition::Imported { target });
        }
        if imports.reexport && !machine.db[into].exports.contains(&name) {
            machine.db[into].exports.push(name);
        }
    }
    for declaration in machine.db[from].exported_operators.clone() {
        let goal = machine.heap.restore(&declaration);
        library::run_builtin(machine, goal)?;
        if imports.reexport && !machine.db[into].exported_operators.contains(&declaration) {
            machine.db[into].exported_operators.push(declaration);
        }
    }
    Ok(())
}

//! Declaring modules, and importing from them.

use crate::builtins::arguments::{Argument, Out, indicator};
use crate::builtins::io::operators;
use crate::compile::ModuleId;
use crate::database::Definition;
use crate::error::{Error, Result};
use crate::machine::{Imports, Machine, OperatorPattern};
use crate::term::{Atom, Cell};

/// The module that a file of the program declares.
pub fn declare(machine: &mut Machine, name: Cell, exports: Cell) -> Result<ModuleId> {
    let name = Atom::fetch(machine, name)?;
    let mut module = machine.program.db.module(&mut machine.program.atoms, name)?;
    if module == ModuleId::SYSTEM {
        return Err(Error::permission("redefine", "module", name));
    }
    if machine.program.db[module].is_library {
        // The library stays, under a name that no program writes.
        let hidden =
            machine.program.atoms.intern(&format!("library({})", machine.program.atoms.text(name)));
        machine.program.db.rename_module(&mut machine.program.atoms, module, hidden);
        module = machine.program.db.module(&mut machine.program.atoms, name)?;
    }
    machine.program.db[module].is_declared = true;
    machine.program.db[module].syntax = machine.program.db[ModuleId::SYSTEM].syntax;
    machine.program.db[module].exports.clear();
    machine.program.db[module].exported_operators.clear();
    declare_exports(machine, module, exports)?;
    Ok(module)
}

pub fn declare_exports(machine: &mut Machine, module: ModuleId, exports: Cell) -> Result<()> {
    for item in Vec::<Cell>::fetch(machine, exports)? {
        if let Some(("op", &[priority, type_, names])) = machine.parts(item) {
            let declared = operators::declare(machine, module, [priority, type_, names])?;
            machine.program.db[module].exported_operators.extend(declared);
        } else {
            let functor = indicator(machine, item)?;
            machine.program.db[module].exports.push(functor);
        }
    }
    Ok(())
}

impl Argument for Imports {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Imports> {
        let (list, only_listed) = match machine.parts(term) {
            Some(("all", [])) => (Cell::NIL, false),
            Some(("except", &[list])) => (list, false),
            _ => (term, true),
        };
        let (mut listed, mut patterns) = (Vec::new(), Vec::new());
        for item in Vec::<Cell>::fetch(machine, list)? {
            match machine.parts(item) {
                Some(("op", &[priority, type_, name])) => {
                    let given = |term| Some(machine.heap.deref(term)).filter(|term| !term.is_var());
                    let priority = given(priority).map(operators::priority_of).transpose()?;
                    let specifier =
                        given(type_).map(|it| operators::specifier_of(machine, it)).transpose()?;
                    let name = Out::<Atom>::fetch(machine, name)?.value;
                    name.inspect(|&name| machine.program.atoms.pin(name));
                    patterns.push(OperatorPattern(priority, specifier, name));
                }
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
            [functor.name(), *name].into_iter().for_each(|atom| machine.program.atoms.pin(atom))
        });
        Ok(Imports { listed, operators: patterns, only_listed, reexport: false })
    }
}

/// A predicate that the importer defines itself stays as it is.
pub fn import(machine: &mut Machine, from: ModuleId, into: ModuleId, imports: &Imports) {
    let mut offered = machine.program.db[from].exports.clone();
    offered
        .extend(imports.listed.iter().map(|(functor, _)| *functor).filter(|_| imports.only_listed));
    for export in offered {
        let Some(name) = imports.name_for(export) else { continue };
        let (source, local) = (machine.predicate(from, export), machine.predicate(into, name));
        let target = machine.program.db.follow_imports(source);
        let is_missing = machine.program.db[from].is_library
            && machine.program.db[target].procedure().is_none()
            && name == export;
        if target != local && machine.program.db[local].procedure().is_none() && !is_missing {
            machine.program.db.define(local, Definition::Imported { target });
        }
        if imports.reexport && !machine.program.db[into].exports.contains(&name) {
            machine.program.db[into].exports.push(name);
        }
    }
    let db = &mut machine.program.db;
    for operator in db[from].exported_operators.clone().into_iter().filter(|&it| imports.brings(it))
    {
        db.declare_operator(into, operator);
        if imports.reexport && !db[into].exported_operators.contains(&operator) {
            db[into].exported_operators.push(operator);
        }
    }
}

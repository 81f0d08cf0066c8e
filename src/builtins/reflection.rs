//! Asking which predicates, modules and atoms there are.

use super::arguments::{Argument, Out, callable};
use super::declarations::is_reserved;
use crate::compile::{MAX_ARITY, MetaSpec, Mode, ModuleId, PredId};
use crate::database::{Definition, Procedure};
use crate::embedded::Export;
use crate::error::{Error, Result};
use crate::machine::{Flow, Goal, Machine};
use crate::term::{Atom, Cell, Functor};

builtins! {
    /// `Indicator` is `Name/Arity` or `Name//Arity` of a predicate that the program defines, or,
    /// if it is given whole and the flag `iso` is off, of a builtin.
    fn current_predicate(machine, indicator: Goal) -> Flow {
        let (modules, term) = modules_of(machine, indicator)?;
        if term.is_var() {
            let any = machine.heap.most_general(Functor::new(Atom::SLASH, 2));
            machine.bind(term, any);
        }
        let malformed = || Error::type_("predicate_indicator", term);
        let (name, arity, extra) = match machine.parts(term) {
            Some(("/", &[name, arity])) => (name, arity, 0),
            Some(("//", &[name, arity])) if !machine.program.flags.iso => (name, arity, 2),
            _ => return Err(malformed()),
        };
        let (modules, name) = match machine.heap.deref(name).is_compound() {
            true => modules_of(machine, Goal { term: name, ..indicator })?,
            false => (modules, name),
        };
        let given_name = Out::<Atom>::fetch(machine, name).map_err(|_| malformed())?.value;
        let given_arity = Out::<i64>::fetch(machine, arity).map_err(|_| malformed())?.value;
        let given_arity = given_arity.map(|arity| usize::try_from(arity).unwrap_or(usize::MAX).saturating_add(extra));
        if let (Modules::One(_), Some(name), Some(arity @ 0..=MAX_ARITY)) = (modules, given_name, given_arity)
            && !machine.program.flags.iso
            && is_built_in(machine, Functor::new(name, arity))
        {
            return Ok(Flow::Succeed);
        }
        let mut rows = Vec::new();
        for (module, functor) in defined(machine, modules, given_name, given_arity) {
            if let Some(arity) = functor.arity().checked_sub(extra) {
                rows.push(machine.heap.list([module, functor.name().into(), Cell::size(arity)]));
            }
        }
        let wanted = machine.heap.list([modules.term(), name, arity]);
        Ok(machine.unify_each(wanted, rows))
    }

    /// `Head` is the most general goal of a predicate called `Name` that the program defines.
    fn current_predicate(machine, name: Cell, head: Goal) -> Flow {
        let (modules, term) = modules_of(machine, head)?;
        let functor = if term.is_var() { None } else { Some(callable(machine, term)?) };
        let found = defined(
            machine,
            modules,
            functor.map(Functor::name).or(name.as_atom()),
            functor.map(Functor::arity),
        );
        let row = |(module, functor): (Cell, Functor)| {
            let head = machine.heap.most_general(functor);
            machine.heap.list([module, functor.name().into(), head])
        };
        let rows = found.into_iter().map(row).collect();
        let wanted = machine.heap.list([modules.term(), name, term]);
        Ok(machine.unify_each(wanted, rows))
    }

    /// The predicate that `Head` calls has `Property`: `defined`, `dynamic`, `static`, `built_in`,
    /// `number_of_clauses(N)`, `imported_from(Module)`, `file(File)` and others.
    fn predicate_property(machine, head: Goal, property: Cell) -> Flow {
        let (modules, term) = modules_of(machine, head)?;
        let preds: Vec<_> = match (machine.heap.functor(term), modules) {
            (Some(functor), Modules::One(module)) => {
                machine.known_predicate(module, functor).into_iter().collect()
            }
            (None, _) if !term.is_var() => return Ok(Flow::Fail),
            (functor, _) => own_predicates(machine, modules)
                .filter(|&pred| functor.is_none_or(|functor| machine.program.db[pred].functor == functor))
                .collect(),
        };
        let mut rows = Vec::new();
        for pred in preds {
            let (module, head) = (
                modules.column(machine, pred),
                machine.heap.most_general(machine.program.db[pred].functor),
            );
            for property in properties(machine, pred) {
                rows.push(machine.heap.list([module, head, property]));
            }
        }
        let wanted = machine.heap.list([modules.term(), term, property]);
        Ok(machine.unify_each(wanted, rows))
    }

    /// `Atom` is an atom that is in use.
    fn current_atom(machine, atom: Cell) -> Flow {
        if !atom.is_var() {
            return Ok(atom.as_atom().is_some().into());
        }
        let atoms = machine.program.atoms.iter().map(Cell::atom).collect();
        Ok(machine.unify_each(atom, atoms))
    }

    /// `Module` is a module.
    fn current_module(machine, module: Cell) -> Flow {
        let names = machine.program.db.modules().map(|module| machine.program.db[module].name.into()).collect();
        Ok(machine.unify_each(module, names))
    }

    /// `Module` has `Property`: `exports(Indicators)`, `class(Class)` or `file(File)`.
    fn module_property(machine, module: Cell, property: Cell) -> Flow {
        let mut rows = Vec::new();
        for id in machine.program.db.modules() {
            let exports: Vec<_> = machine.program.db[id]
                .exports
                .clone()
                .into_iter()
                .map(|functor| machine.heap.indicator(functor))
                .collect();
            let exports = machine.heap.list(exports);
            let class = machine.atom(if machine.program.db[id].is_library { "library" } else { "user" });
            let mut found = vec![machine.term("exports", &[exports]), machine.term("class", &[class])];
            let source = machine.program.db.sources().rfind(|(_, it)| it.module == Some(id));
            if let Some(path) = source.and_then(|(_, source)| source.path.clone()) {
                let file = machine.atom(&path.to_string_lossy());
                found.push(machine.term("file", &[file]));
            }
            for property in found {
                rows.push(machine.heap.cons(machine.program.db[id].name.into(), property));
            }
        }
        let wanted = machine.heap.cons(module, property);
        Ok(machine.unify_each(wanted, rows))
    }
}

/// Where to look for predicates.
#[derive(Clone, Copy)]
enum Modules {
    One(ModuleId),
    /// The program's modules, each named by this variable in turn.
    Any(Cell),
}

impl Modules {
    fn term(self) -> Cell {
        if let Modules::Any(variable) = self { variable } else { Cell::NIL }
    }

    /// What [`Modules::term`] is to be for `pred`.
    fn column(self, machine: &Machine, pred: PredId) -> Cell {
        if let Modules::Any(_) = self {
            machine.program.db[machine.program.db[pred].module].name.into()
        } else {
            Cell::NIL
        }
    }
}

fn modules_of(machine: &mut Machine, goal: Goal) -> Result<(Modules, Cell)> {
    let Goal { module, term } = machine.strip_module(goal.module, goal.term)?;
    let parts = machine.heap.args_of(term, Atom::COLON);
    Ok(match parts.map(|parts| parts.map(|part| machine.heap.deref(part))) {
        Some([variable, inner]) if variable.is_var() => (Modules::Any(variable), inner),
        _ => {
            (machine.program.hooks.finish_library)(machine, module);
            (Modules::One(module), term)
        }
    })
}

/// Whether `pred` is defined in its module, or imported from another of the program's.
fn is_own(machine: &Machine, pred: PredId) -> bool {
    let target = &machine.program.db[machine.program.db.follow_imports(pred)];
    let is_local = target.module == machine.program.db[pred].module
        || !machine.program.db[target.module].is_library;
    let is_hidden =
        machine.program.atoms.text(target.functor.name()).ends_with(Procedure::TABLED_SUFFIX);
    is_local && !is_hidden && target.procedure().is_some_and(|it| it.copy_of.is_none())
}

fn own_predicates(machine: &Machine, modules: Modules) -> impl Iterator<Item = PredId> {
    let is_wanted = move |module: ModuleId| match modules {
        Modules::One(wanted) => module == wanted,
        Modules::Any(_) => !machine.program.db[module].is_library,
    };
    machine
        .program
        .db
        .predicates()
        .filter(move |&pred| is_wanted(machine.program.db[pred].module) && is_own(machine, pred))
}

/// The program's predicates with this name and arity, as far as those are given.
fn defined(
    machine: &Machine,
    modules: Modules,
    name: Option<Atom>,
    arity: Option<usize>,
) -> Vec<(Cell, Functor)> {
    let preds: Vec<_> = match (modules, name, arity) {
        (_, _, Some(arity)) if arity > Functor::MAX_ARITY => Vec::new(),
        (Modules::One(module), Some(name), Some(arity)) => {
            let own = |module| {
                machine
                    .program
                    .db
                    .find(module, Functor::new(name, arity))
                    .filter(|&pred| is_own(machine, pred))
            };
            own(module).or_else(|| own(ModuleId::USER)).into_iter().collect()
        }
        _ => own_predicates(machine, modules).collect(),
    };
    let rows = preds
        .into_iter()
        .map(|pred| (modules.column(machine, pred), machine.program.db[pred].functor));
    rows.filter(|(_, functor)| name.is_none_or(|name| name == functor.name())).collect()
}

/// The libraries of what SWI-Prolog has built in, which a meta-interpreter must call and not enter.
#[rustfmt::skip]
const STAND_INS: &[&str] = &[
    "attributes", "control", "directives", "edinburgh", "expansion", "freeze", "limits", "messages",
    "records", "determinism", "mutexes", "message_queues", "transactions", "reflection",
];

fn is_built_in(machine: &Machine, functor: Functor) -> bool {
    let export = || Export::find(machine.program.atoms.text(functor.name()), functor.arity());
    machine.primitive(functor).is_some()
        || export().is_some_and(|it| {
            STAND_INS.contains(&it.library().name()) || is_reserved(machine, functor)
        })
}

fn properties(machine: &mut Machine, called: PredId) -> Vec<Cell> {
    let pred = machine.resolve(called);
    let (module, functor) = (machine.program.db[pred].module, machine.program.db[pred].functor);
    if machine.program.db[pred].definition == Definition::Unknown {
        return Vec::new();
    }
    let procedure = machine.program.db[pred].procedure();
    let declared = procedure.unwrap_or_default();
    let is_stand_in = machine.program.db[module].is_library
        && STAND_INS.contains(&machine.program.atoms.text(machine.program.db[module].name));
    let is_system = procedure.is_none() || is_stand_in || is_reserved(machine, functor);
    let flags = [
        ("interpreted", procedure.is_some()),
        ("visible", true),
        ("built_in", is_system),
        ("foreign", procedure.is_none()),
        ("static", !declared.dynamic),
        ("dynamic", declared.dynamic),
        ("exported", machine.program.db[module].exports.contains(&functor)),
        ("multifile", declared.multifile),
        ("discontiguous", declared.discontiguous),
        ("tabled", declared.tabling.is_some()),
        ("incremental", declared.incremental),
        ("det", declared.det),
        ("transparent", declared.transparent),
        ("ssu", declared.single_sided),
        ("system", is_system),
        ("iso", is_reserved(machine, functor)),
        ("defined", true),
    ];
    let mut properties: Vec<_> =
        flags.iter().filter(|(_, holds)| *holds).map(|(name, _)| machine.atom(name)).collect();
    let mut values = Vec::new();
    if pred != called || is_system {
        values.push((
            "imported_from",
            if is_system { Atom::SYSTEM } else { machine.program.db[module].name }.into(),
        ));
    }
    if procedure.is_some() {
        let clauses = &machine.program.db[declared.tabled.unwrap_or(pred)].clauses;
        // `=>` rules end in one that the loader has added.
        let added = usize::from(declared.single_sided);
        let rules = clauses.iter().filter(|clause| !clause.is_fact).count();
        values.push(("number_of_clauses", Cell::size(clauses.count().saturating_sub(added))));
        values.push(("number_of_rules", Cell::size(rules.saturating_sub(added))));
    }
    if let Some(tabling) = declared.tabling {
        let words = [
            (true, "variant"),
            (declared.incremental, "incremental"),
            (declared.dynamic, "dynamic"),
        ];
        let words = words.into_iter().filter(|(holds, _)| *holds);
        values.extend(words.map(|(_, word)| ("tabled", machine.atom(word))));
        let most = tabling.max_answers.map(|most| Cell::int(most.into()));
        values.extend(most.map(|most| ("tabled", machine.term("max_answers", &[most]))));
    }
    if let Some(path) =
        declared.source.and_then(|source| machine.program.db.source(source).path.clone())
    {
        values.push(("file", machine.atom(&path.to_string_lossy())));
    }
    if let Some(MetaSpec(modes)) = machine.meta_spec(module, functor) {
        let mode = |mode: &Mode| mode.word().map_or_else(Cell::size, |word| machine.atom(word));
        let modes: Vec<_> = modes.iter().map(mode).collect();
        values.push(("meta_predicate", machine.heap.callable(functor.name(), &modes)));
    }
    properties.extend(values.into_iter().map(|(name, value)| machine.term(name, &[value])));
    properties
}

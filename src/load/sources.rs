//! Asking what is being loaded, and where things were written.

use crate::builtins::arguments::callable;
use crate::builtins::{clauses, globals};
use crate::database::{Procedure, SourceId};
use crate::machine::{Flow, Goal, Machine};
use crate::term::{Cell, Functor};

builtins! {
    /// While a file is loaded, `Value` is its `source`, `file`, `directory`, `module` or `dialect`;
    /// and for an expansion, the `term` that was read or its `variable_names`.
    fn prolog_load_context(machine, key: Cell, value: Cell) -> Flow {
        let Some(job) = machine.program.loader.job() else { return Ok(Flow::Fail) };
        let (module, source, file) = (job.module, job.source, job.place.source);
        let path = |source| machine.program.db.source(source).path.clone().unwrap_or_default();
        let paths = [
            ("source", path(source)),
            ("file", path(file)),
            ("directory", path(file).parent().unwrap_or(&path(file)).into()),
        ];
        let mut facts =
            paths.map(|(key, path)| (key, machine.atom(&path.to_string_lossy()))).to_vec();
        facts.push(("module", machine.program.db[module].name.into()));
        facts.push(("dialect", machine.atom("swi")));
        for key in ["term", "variable_names"] {
            let name = machine.program.atoms.intern(&format!("${key}"));
            facts.extend(globals::value_of(machine, name).map(|value| (key, value)));
        }
        let pairs = facts
            .into_iter()
            .map(|(key, value)| machine.heap.cons(machine.program.atoms.intern(key).into(), value))
            .collect();
        let wanted = machine.heap.cons(key, value);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// `File` is the full name of a file that is loaded.
    fn source_file(machine, file: Cell) -> Flow {
        let paths: indexmap::IndexSet<_> =
            machine.program.db.sources().filter_map(|(_, source)| source.path.clone()).collect();
        let names = paths.iter().map(|path| machine.atom(&path.to_string_lossy())).collect();
        Ok(machine.unify_each(file, names))
    }

    /// The predicate that `Head` calls was loaded from `File`.
    fn source_file(machine, head: Goal, file: Cell) -> Flow {
        let preds: Vec<_> = match head.term.is_var() {
            true => machine
                .program.db
                .predicates()
                .filter(|&pred| machine.program.db[pred].module == head.module)
                .collect(),
            false => {
                let pred = machine.known_predicate(head.module, callable(machine, head.term)?);
                pred.map(|pred| machine.resolve(pred)).into_iter().collect()
            }
        };
        let mut pairs = Vec::new();
        for pred in preds {
            let source = machine.program.db[pred].procedure().and_then(|procedure| procedure.source);
            if let Some(source) = source.filter(|&source| machine.program.db.source(source).path.is_some())
            {
                let (head, name) = (
                    machine.heap.most_general(machine.program.db[pred].functor),
                    full_name(machine, source),
                );
                pairs.push(machine.heap.cons(head, name));
            }
        }
        let wanted = machine.heap.cons(head.term, file);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// The term that is being loaded starts on this `Line` of `File`.
    fn source_location(machine, file: Cell, line: Cell) {
        let Some(job) = machine.program.loader.job() else { return Ok(false) };
        let (source, start) = (job.place.source, job.place.span.start);
        let (name, number) = (full_name(machine, source), line_at(machine, source, start));
        Ok(machine.unify(file, name) && machine.unify(line, number))
    }

    /// The clause with this `Reference` has `Property`: `line_count(Line)`, `file(File)`,
    /// `source(File)`, `fact`, `predicate(Indicator)`, `module(Module)`, or else `erased`.
    fn clause_property(machine, reference: Cell, property: Cell) -> Flow {
        let Some((pred, clause)) = clauses::referenced(machine, reference)? else {
            let erased = machine.atom("erased");
            return Ok(machine.unify(property, erased).into());
        };
        let mut values = Vec::new();
        if let Some(origin) = clause.origin {
            values.push(("line_count", line_at(machine, origin.source, origin.offset as usize)));
            values.push(("file", full_name(machine, origin.source)));
            values.push(("source", full_name(machine, machine.program.db.source(origin.source).owner)));
        }
        let (module, functor) = (machine.program.db[pred].module, machine.program.db[pred].functor);
        let name = machine.program.atoms.text(functor.name());
        let name = name.trim_end_matches(Procedure::TABLED_SUFFIX).to_owned();
        let term =
            machine.heap.indicator(Functor::new(machine.program.atoms.intern(&name), functor.arity()));
        values.push(("predicate", machine.qualified(Goal { module, term })));
        values.push(("module", machine.program.db[module].name.into()));
        let mut found: Vec<_> =
            values.into_iter().map(|(name, value)| machine.term(name, &[value])).collect();
        found.extend(clause.is_fact.then(|| machine.atom("fact")));
        Ok(machine.unify_each(property, found))
    }

    /// Where the clause with this `Reference` was written. `Offset` is in bytes.
    fn "$clause_place"(machine, reference: Cell, file: Cell, line: Cell, offset: Cell) {
        let origin = clauses::referenced(machine, reference)?.and_then(|(_, clause)| clause.origin);
        let Some(origin) = origin else { return Ok(false) };
        let start = origin.offset as usize;
        let name = machine.program.atoms.intern(&machine.program.db.source(origin.source).name);
        let number = line_at(machine, origin.source, start);
        Ok(machine.unify(file, name.into())
            && machine.unify(line, number)
            && machine.unify(offset, Cell::size(start)))
    }
}

/// The path of a source that is a file, and else its name.
pub(super) fn full_name(machine: &mut Machine, source: SourceId) -> Cell {
    let source = machine.program.db.source(source);
    let name = source.path.as_ref().map_or((&source.name).into(), |path| path.to_string_lossy());
    machine.program.atoms.intern(&name).into()
}

fn line_at(machine: &Machine, source: SourceId, offset: usize) -> Cell {
    Cell::size(machine.program.db.source(source).line_at(offset))
}

//! Asking what is being loaded, and where things were written.

use super::job::Loader;
use crate::builtins::clauses;
use crate::machine::Flow;
use crate::term::Cell;

builtins! {
    /// While a file is loaded, `Value` is its `source`, `file`, `directory` or `module`.
    fn prolog_load_context(machine, key: Cell, value: Cell) -> Flow {
        let Some(job) = machine.state::<Loader>().job() else { return Ok(Flow::Fail) };
        let (module, source, file) = (job.module, job.source, job.place.source);
        let path = |source| machine.db.source(source).path.clone().unwrap_or_default();
        let paths = [("source", path(source)), ("file", path(file)), ("directory", path(file).parent().unwrap_or(&path(file)).into())];
        let mut facts = paths.map(|(key, path)| (key, machine.atom(&path.to_string_lossy()))).to_vec();
        facts.push(("module", machine.db[module].name.into()));
        let pairs = facts.into_iter().map(|(key, value)| machine.heap.cons(machine.atoms.intern(key).into(), value)).collect();
        let wanted = machine.heap.cons(key, value);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// `File` is the full name of a file that is loaded.
    fn source_file(machine, file: Cell) -> Flow {
        let paths: indexmap::IndexSet<_> = machine.db.sources().filter_map(|(_, source)| source.path.clone()).collect();
        let names = paths.iter().map(|path| machine.atom(&path.to_string_lossy())).collect();
        Ok(machine.unify_each(file, names))
    }

    /// The term that is being loaded starts on this `Line` of `File`.
    fn source_location(machine, file: Cell, line: Cell) {
        let Some(place) = machine.state::<Loader>().job().map(|job| job.place) else { return Ok(false) };
        let source = machine.db.source(place.source);
        let number = Cell::size(source.line_at(place.span.start));
        let name = source.path.as_ref().map_or(source.name.clone(), |path| path.to_string_lossy().into_owned());
        let name = machine.atom(&name);
        Ok(machine.unify(file, name) && machine.unify(line, number))
    }

    /// Where the clause with this `Reference` was written. `Offset` is in bytes.
    fn "$clause_place"(machine, reference: Cell, file: Cell, line: Cell, offset: Cell) {
        let origin = clauses::referenced(machine, reference)?.and_then(|(_, clause)| clause.origin);
        let Some(origin) = origin else { return Ok(false) };
        let (source, start) = (machine.db.source(origin.source), origin.offset as usize);
        let (name, number) = (machine.atoms.intern(&source.name), Cell::size(source.line_at(start)));
        Ok(machine.unify(file, name.into()) && machine.unify(line, number) && machine.unify(offset, Cell::size(start)))
    }
}

//! Guesses at what was meant by a name that means nothing.

use super::name_of;
use crate::builtins::arguments::indicator;
use crate::embedded::{LIBRARIES, PROGRAMS};
use crate::machine::Machine;
use crate::syntax::{ReadOptions, Reader};
use crate::term::{Atom, Cell, Functor};

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let (wanted, most) = (plain(name), name.chars().count().min(8) / 4);
    let is_comparable = |candidate: &&str| name.len() < 100 && candidate.len() < 100;
    let scored = candidates
        .filter(is_comparable)
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate));
    scored
        .filter(|(distance, _)| *distance <= most)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Each term of an embedded text.
fn terms_of(machine: &mut Machine, text: &str) -> Vec<Cell> {
    let (mut reader, mut terms, mut offset) = (Reader::default(), Vec::new(), 0);
    let Machine { heap, atoms, operators, .. } = machine;
    while let Ok(Some(read)) =
        reader.read(heap, atoms, operators, ReadOptions::default(), text, offset)
    {
        offset = read.span.end;
        terms.push(read.term);
    }
    terms
}

/// Every predicate that can be called: the program's first, then the builtins and the libraries'.
pub fn known_predicates(machine: &mut Machine) -> Vec<Functor> {
    let is_defined = |&pred: &_| machine.db[machine.db.follow_imports(pred)].procedure().is_some();
    let own = machine
        .db
        .predicates()
        .filter(|&pred| !machine.db[machine.db[pred].module].is_library)
        .filter(is_defined);
    let mut known: Vec<_> = own.map(|pred| machine.db[pred].functor).collect();
    known.extend(machine.builtins().map(|(_, functor)| functor));
    let inline =
        (1..=4).flat_map(|arity| Atom::well_known().map(move |name| Functor::new(name, arity)));
    known.extend(inline.filter(|&functor| machine.primitive(functor).is_some()));
    for library in LIBRARIES {
        for directive in terms_of(machine, library.declaration()) {
            let exports = machine.heap.args(machine.heap.args(directive)[0])[1];
            known.extend(
                machine
                    .heap
                    .list_items(exports)
                    .0
                    .into_iter()
                    .filter_map(|item| indicator(machine, item).ok()),
            );
        }
    }
    let mut seen = crate::term::Set::default();
    known.retain(|&functor| {
        !machine.atoms.text(functor.name()).starts_with('$') && seen.insert(functor)
    });
    known
}

/// What may help with a call to the unknown predicate `functor`.
pub fn for_unknown_predicate(machine: &mut Machine, functor: Functor) -> Option<String> {
    if let Some(path) = bundled_program_defining(machine, functor) {
        return Some(format!("it is in a bundled program: load that with `consult('{path}').`"));
    }
    let known = known_predicates(machine);
    let listed = |name: Atom| {
        let names: Vec<_> = known
            .iter()
            .filter(|other| other.name() == name)
            .map(|&other| format!("`{}`", name_of(machine, other)))
            .collect();
        names.join(" and ")
    };
    if known.contains(&functor) {
        return Some("a module defines it, and it is not exported or not imported".into());
    }
    if known.iter().any(|other| other.name() == functor.name()) {
        return Some(format!("there is {}: check the number of arguments", listed(functor.name())));
    }
    let (name, text) =
        (machine.atoms.text(functor.name()), |other: &Functor| machine.atoms.text(other.name()));
    let same_arity = known.iter().filter(|other| other.arity() == functor.arity());
    let meant =
        nearest(name, same_arity.map(text)).or_else(|| nearest(name, known.iter().map(text)))?;
    Some(format!(
        "did you mean {}?",
        listed(known.iter().find(|other| text(other) == meant)?.name())
    ))
}

fn bundled_program_defining(machine: &mut Machine, functor: Functor) -> Option<&'static str> {
    let start = format!("%!  {}(", machine.atoms.text(functor.name()));
    let mut documenting = PROGRAMS.iter().filter(|program| program.text.contains(&start));
    let found = documenting.find(|program| {
        terms_of(machine, program.text).into_iter().any(|clause| {
            let [head, _] = machine.heap.args_of(clause, Atom::NECK).unwrap_or([clause; 2]);
            machine.heap.functor(head) == Some(functor)
        })
    });
    found.map(|program| program.path)
}

//! The names that mean something, and guesses at which of them was meant.

use crate::compile::PredId;
use crate::embedded::EXPORTS;
use crate::machine::Machine;
use crate::term::{Atom, Functor, Set};

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace('_', "");
    let wanted = plain(name);
    let length = wanted.chars().count();
    let letters = letters_of(name);
    // An edit brings one letter and takes away one at most, which rules out most names at once.
    let is_comparable = |candidate: &&str| {
        name.len() < 100
            && candidate.len() < 100
            && letters.zip(letters_of(candidate)).is_none_or(|(own, other)| {
                (own & !other).count_ones().max((other & !own).count_ones()) <= 2
            })
    };
    let scored = candidates.filter(is_comparable).filter_map(|candidate| {
        let other = plain(candidate);
        let distance = strsim::osa_distance(&wanted, &other);
        // A short name is too like too many others, unless it only lacks its last letter.
        let most = (length / 4).min(2).max(usize::from(length > 2 && other.starts_with(&wanted)));
        let starts_alike = wanted.chars().next() == other.chars().next();
        (distance <= most && (distance < 2 || starts_alike)).then_some((distance, candidate))
    });
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// A bit for each character that an ASCII name has, whatever its case.
fn letters_of(name: &str) -> Option<u128> {
    let bytes = name.bytes().filter(|&byte| byte != b'_');
    name.is_ascii().then(|| bytes.fold(0, |bits, byte| bits | 1 << byte.to_ascii_lowercase()))
}

/// Whether the name of `functor` is too like a known one to be a word of its own, as `rate` is
/// beside `date`, or `edge` beside `edges`.
pub fn is_surely_misspelt(machine: &mut Machine, functor: Functor) -> bool {
    let known = known_predicates(machine);
    let plain =
        |it: &Functor| machine.program.atoms.text(it.name()).to_lowercase().replace('_', "");
    let name = plain(&functor);
    let stem = |name: &str| {
        name.trim_end_matches(|last: char| last.is_ascii_digit() || last == 's').to_owned()
    };
    let is_slip = |other: String| {
        let length = name.len().max(other.len());
        let is_swap = || length >= 4 && strsim::levenshtein(&name, &other) == 2;
        name == other
            || length < 100
                && name.len().abs_diff(other.len()) <= 2
                && strsim::osa_distance(&name, &other) == 1
                && stem(&name) != stem(&other)
                && (is_swap() || length >= if name.len() == other.len() { 7 } else { 6 })
    };
    known
        .iter()
        .filter(|other| other.arity() == functor.arity() && **other != functor)
        .map(plain)
        .any(is_slip)
}

/// The predicates that the program defines or declares.
pub fn own_predicates(machine: &Machine) -> impl Iterator<Item = PredId> {
    let db = &machine.program.db;
    db.predicates()
        .filter(|&pred| !db[db[pred].module].is_library && db[pred].procedure().is_some())
}

/// Every predicate that can be called: the program's first, then the builtins and the libraries'.
pub fn known_predicates(machine: &mut Machine) -> Vec<Functor> {
    let mut known: Vec<_> =
        own_predicates(machine).map(|pred| machine.program.db[pred].functor).collect();
    known.extend(machine.builtins().map(|(_, functor)| functor));
    let inline =
        (0..=4).flat_map(|arity| Atom::well_known().map(move |name| Functor::new(name, arity)));
    known.extend(inline.filter(|&functor| machine.primitive(functor).is_some()));
    let atoms = &mut machine.program.atoms;
    let at_hand = EXPORTS.iter().filter(|export| !export.library().needs_import());
    known.extend(at_hand.map(|export| Functor::new(atoms.intern(export.name()), export.arity())));
    let mut seen = Set::default();
    known.retain(|&functor| {
        let name = atoms.text(functor.name());
        !is_internal(name) && !name.contains(' ') && seen.insert(functor)
    });
    known
}

/// The advice in the row of `table` that lists `name`. A row's names are parted by spaces.
pub fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.split(' ').any(|other| other == name)).map(|row| row.1)
}

/// Whether only the system and its libraries call a predicate of this name.
pub fn is_internal(name: &str) -> bool {
    name.starts_with('$') && name != "$"
}

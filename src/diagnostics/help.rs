//! `help/1` and `apropos/1`.

use super::manual::{self, Entry};
use super::suggest;
use crate::embedded::LIBRARIES;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::sort::LeanSort;
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell};

const WIDTH: usize = 79;

const OVERVIEW: &str = "\
member(X, [a, b]).   a query ends in a full stop; press ; for the next answer
consult(file).       loads file.pl
make.                loads again the files that have changed
edit(Name).          opens a predicate or a file in $EDITOR, and loads it again
ls.  cd(Dir).  pwd.  list, change and show the working folder
listing(Name).       shows the clauses of a predicate
help(Name).          describes a predicate, or a library such as lists
apropos(Word).       searches the descriptions
halt.                exits, as Ctrl-D does; Ctrl-C stops a query";

builtins! {
    /// Says how to use the prompt.
    fn help(machine) {
        print(machine, OVERVIEW)
    }

    /// Describes the predicates or the library called `Name`, which may also be `Name/Arity`.
    fn help(machine, name: Cell) {
        let (name, arity) = match machine.parts(name) {
            Some(("/", &[name, arity])) => (name, machine.heap.deref(arity).as_int()),
            Some(("//", &[name, _]) | ("library", &[name])) => (name, None),
            _ => (name, None),
        };
        let name = word(machine, name)?;
        let text = help_text(machine, &name, arity.and_then(|arity| arity.try_into().ok()));
        print(machine, &text)
    }

    /// `Shown` is `Name` on one line, with nothing in it that a terminal would obey.
    fn "$printable"(machine, name: Cell, shown: Cell) {
        let text = machine.atom(&super::harmless(&word(machine, name)?).replace('\n', "\u{fffd}"));
        Ok(machine.unify(shown, text))
    }

    /// Lists the predicates that have `Word` in their name, and then those that have it in their
    /// description.
    fn apropos(machine, word: Cell) {
        let sought = self::word(machine, word)?.to_lowercase();
        let mut found = manual::entries(machine);
        found.retain(|entry| {
            entry.name.contains(&sought) || entry.text.to_lowercase().contains(&sought)
        });
        found.lean_sort_by_key(|entry| !entry.name.contains(&sought));
        if found.is_empty() {
            return print(machine, &format!("No description mentions {sought}."));
        }
        print(machine, &summaries(found.iter()))
    }
}

/// The text of an atomic term, or the name of a compound one.
fn word(machine: &Machine, term: Cell) -> Result<String> {
    let term = machine.heap.deref(term);
    if term.is_var() {
        return Err(Error::instantiation());
    }
    let name = machine.heap.functor(term).map_or(term, |functor| Atom::into(functor.name()));
    Ok(machine.writer(WriteOptions::WRITE).text(name))
}

fn print(machine: &mut Machine, text: &str) -> Result<bool> {
    let term = machine.heap.string(&super::harmless(text.trim_end()));
    let goal = machine.term("writeln", &[term]);
    machine.schedule(goal);
    Ok(true)
}

fn help_text(machine: &mut Machine, name: &str, arity: Option<usize>) -> String {
    let mut entries = manual::entries(machine);
    let programs = machine.program.db.sources().rev().map(|(_, source)| source.text.clone());
    let programs: Vec<_> = programs.collect();
    let own = programs.iter().map(|text| manual::commented(text).collect::<Vec<_>>());
    let mut own = own.filter(|entries| entries.iter().any(|entry| entry.name == name));
    entries.splice(0..0, own.next().unwrap_or_default());
    let mut named: Vec<_> = entries.iter().filter(|entry| entry.name == name).collect();
    let has_arity = |entry: &&Entry| arity.is_some_and(|arity| entry.has_arity(arity));
    if named.iter().any(has_arity) {
        named.retain(has_arity);
    }
    named.lean_sort_by_key(|entry| (entry.import().is_some(), entry.arity()));
    if !named.is_empty() {
        return named
            .iter()
            .map(|entry| description(machine, entry))
            .collect::<Vec<_>>()
            .join("\n");
    }
    if let Some(library) = LIBRARIES.iter().find(|library| library.name() == name) {
        let is_inside = |entry: &&Entry| entry.library.is_some_and(|found| found.name() == name);
        let inside = summaries(entries.iter().filter(is_inside));
        return format!("{}\n{inside}", wrapped(&manual::purpose(library), String::new(), 0));
    }
    if machine
        .arithmetic
        .functors()
        .any(|function| machine.program.atoms.text(function.name()) == name)
    {
        return format!("{name} is an arithmetic function, for use in is/2 and comparisons.");
    }
    if suggest::own_predicates(machine)
        .any(|pred| machine.program.atoms.text(machine.program.db[pred].functor.name()) == name)
    {
        return format!("{name} has no %! comment. listing({name}) shows its clauses.");
    }
    match suggest::nearest(name, entries.iter().map(|entry| entry.name)) {
        Some(meant) => format!("Nothing is documented for {name}. Did you mean {meant}?"),
        None => format!("Nothing is documented for {name}. apropos/1 searches the descriptions."),
    }
}

fn description(machine: &mut Machine, entry: &Entry) -> String {
    let import = entry.import().map(|library| format!("from library({})", library.name()));
    let remarks: Vec<_> = entry.determinism.into_iter().chain(import.as_deref()).collect();
    let remarks =
        if remarks.is_empty() { String::new() } else { format!("  % {}", remarks.join(", ")) };
    let lines = entry.text.split('\n').map(|line| match line.strip_prefix("- ") {
        Some(item) => wrapped(item, "    -".into(), 6),
        None => wrapped(line, String::new(), 4),
    });
    format!("{}{remarks}\n{}", entry.usage(machine), lines.collect::<String>())
}

fn summaries<'a>(entries: impl Iterator<Item = &'a Entry<'a>>) -> String {
    entries.map(|entry| wrapped(entry.summary(), entry.indicator(), 24)).collect()
}

/// `text` in lines that start at the column `indent`, the first of them after `line`.
fn wrapped(text: &str, mut line: String, indent: usize) -> String {
    let mut lines = String::new();
    for word in text.replace('`', "").split(' ') {
        if line.len() + word.len() >= WIDTH {
            lines.extend([std::mem::take(&mut line), "\n".into()]);
        }
        let gap = indent.saturating_sub(line.len()).max(usize::from(!line.is_empty()));
        line.extend([&" ".repeat(gap), word]);
    }
    lines + &line + "\n"
}

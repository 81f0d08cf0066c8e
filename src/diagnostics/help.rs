//! `help/1` and `apropos/1`, from the doc comments of the builtins and the libraries.

use crate::embedded::LIBRARIES;
use crate::error::{Error, Result};
use crate::machine::{Builtin, Machine};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell};

builtins! {
    /// Describes the predicates called `Name`, which may also be `Name/Arity`.
    fn help(machine, name: Cell) {
        let [name, arity] = machine.heap.args_of(name, Atom::SLASH).unwrap_or([name, Cell::NIL]);
        let (name, arity) = (word(machine, name)?, machine.heap.deref(arity).as_int());
        let is_wanted = |entry: &Entry| entry.name == name && arity.is_none_or(|arity| arity == entry.arity as i64);
        let found: Vec<_> = entries(machine).filter(is_wanted).map(|entry| format!("{}\n    {}\n", entry.heading, entry.text)).collect();
        show(machine, &found, &name)
    }

    /// Lists the predicates that have `Word` in their name or their description.
    fn apropos(machine, word_sought: Cell) {
        let sought = word(machine, word_sought)?.to_lowercase();
        let mentions = |entry: &Entry| entry.name.contains(&sought) || entry.text.to_lowercase().contains(&sought);
        let line = |entry: Entry| format!("{:28} {}", format!("{}/{}", entry.name, entry.arity), entry.summary());
        let found: Vec<_> = entries(machine).filter(mentions).map(line).collect();
        show(machine, &found, &sought)
    }
}

fn word(machine: &Machine, term: Cell) -> Result<String> {
    let term = machine.heap.deref(term);
    if term.is_var() || term.is_compound() {
        return Err(Error::expected("atom", term));
    }
    Ok(machine.writer(WriteOptions::WRITE).text(term))
}

fn show(machine: &mut Machine, found: &[String], sought: &str) -> Result<bool> {
    let text = if found.is_empty() {
        format!("Nothing is documented for {sought}.")
    } else {
        found.join("\n")
    };
    let term = machine.heap.string(text.trim_end());
    let goal = machine.term("writeln", &[term]);
    machine.schedule(goal);
    Ok(true)
}

struct Entry {
    name: String,
    arity: usize,
    heading: String,
    text: String,
}

impl Entry {
    fn summary(&self) -> String {
        self.text
            .split_inclusive(". ")
            .next()
            .unwrap_or("")
            .replace("\n    ", " ")
            .trim_end()
            .into()
    }

    fn of_builtin(builtin: &Builtin) -> Entry {
        let capitalised = |word: &str| {
            word.get(..1).map_or(String::new(), |first| first.to_uppercase() + &word[1..])
        };
        let arguments: Vec<String> = builtin
            .arguments
            .split_whitespace()
            .map(|name| name.split('_').map(capitalised).collect())
            .collect();
        let brackets = if arguments.is_empty() {
            String::new()
        } else {
            format!("({})", arguments.join(", "))
        };
        let text = builtin.doc.trim().replace('`', "").replace('\n', "\n   ");
        Entry {
            name: builtin.name.into(),
            arity: builtin.arity,
            heading: format!("{}{brackets}", builtin.name),
            text,
        }
    }

    /// The entries of a comment that starts with `%!` lines.
    fn of_comment(comment: &str) -> impl Iterator<Item = Entry> {
        let text: Vec<_> = comment.lines().filter_map(|line| line.strip_prefix("%   ")).collect();
        comment.lines().filter_map(|line| line.strip_prefix("%!")).map(str::trim).map(
            move |heading| Entry {
                name: heading.split(['(', ' ', '/']).next().unwrap_or("").into(),
                arity: heading
                    .split_once('(')
                    .map_or(0, |(_, arguments)| arguments.matches(',').count() + 1),
                heading: heading.into(),
                text: text.join("\n    "),
            },
        )
    }
}

fn entries(machine: &Machine) -> impl Iterator<Item = Entry> {
    let builtins = machine
        .builtins()
        .map(|(builtin, _)| builtin)
        .filter(|builtin| !builtin.name.starts_with('$'));
    let comments = LIBRARIES.iter().flat_map(|library| library.text.split("\n\n"));
    builtins.map(Entry::of_builtin).chain(comments.flat_map(Entry::of_comment))
}

//! What each predicate does, from the doc comments of the builtins and the libraries.

use super::{atom_text, suggest};
use crate::compile::ModuleId;
use crate::embedded::{Embedded, Export, LIBRARIES};
use crate::machine::{Builtin, Machine};
use crate::sort::LeanSort;
use crate::syntax::Fixity;
use crate::term::Functor;

/// The comments of what the compiler translates itself.
const COMPILED: &str = include_str!("compiled.pl");
/// As a last argument, this stands for any number of further ones.
const MORE: &str = "...";

#[derive(Default)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub arguments: Vec<String>,
    pub is_grammar_rule: bool,
    /// Such as `semidet`.
    pub determinism: Option<&'a str>,
    /// On one line, and then a line for each item of a list.
    pub text: String,
    pub library: Option<&'static Embedded>,
    /// Where its `%!` is, if it has one.
    pub offset: usize,
}

impl<'a> Entry<'a> {
    /// The least, if there are several.
    pub fn arity(&self) -> usize {
        self.arguments.iter().filter(|name| *name != MORE).count()
            + 2 * usize::from(self.is_grammar_rule)
    }

    pub fn has_arity(&self, arity: usize) -> bool {
        arity == self.arity() || arity > self.arity() && self.arguments.iter().any(|a| a == MORE)
    }

    /// `name/2`, or `name//0`.
    pub fn indicator(&self) -> String {
        match self.is_grammar_rule {
            true => format!("{}//{}", self.name, self.arguments.len()),
            false => format!("{}/{}", self.name, self.arity()),
        }
    }

    /// A call, with names for its arguments.
    pub fn usage(&self, machine: &mut Machine) -> String {
        let name = machine.program.atoms.intern(self.name);
        let is_infix =
            machine.program.db.operators(ModuleId::USER).readable(name, Fixity::Infix).is_some();
        let call = match &self.arguments[..] {
            [] => atom_text(machine, name),
            [left, right] if is_infix => {
                // Beside an operator, the marks for modes would read as more operators.
                let [left, right] =
                    [left, right].map(|side| side.trim_start_matches(['+', '-', '?', ':', '@']));
                format!("{left} {} {right}", self.name).replace(" , ", ", ")
            }
            arguments => format!("{}({})", atom_text(machine, name), arguments.join(", ")),
        };
        call + if self.is_grammar_rule { "//" } else { "" }
    }

    /// The library that must be imported before it can be called.
    pub fn import(&self) -> Option<&'static Embedded> {
        self.library.filter(|library| library.needs_import())
    }

    /// The first sentence.
    pub fn summary(&self) -> &str {
        self.text
            .lines()
            .flat_map(|line| line.split_inclusive(". "))
            .next()
            .unwrap_or("")
            .trim_end()
    }

    fn of_builtin(builtin: &Builtin) -> Self {
        let capitalised = |word: &str| {
            word.get(..1).map_or(String::new(), |first| first.to_uppercase() + &word[1..])
        };
        let as_variable = |name: &str| name.split('_').map(capitalised).collect();
        Entry {
            name: builtin.name,
            arguments: builtin.arguments.split_whitespace().map(as_variable).collect(),
            text: on_one_line(builtin.doc.lines()),
            ..Entry::default()
        }
    }

    /// `heading` is such as `append(?Front, ?Back, ?List) is nondet.`
    fn of_heading(heading: &'a str) -> Self {
        let heading = heading.trim_end_matches('.');
        let (call, determinism) = heading.rsplit_once(" is ").unzip();
        let call = call.unwrap_or(heading).trim_end();
        let plain = call.trim_end_matches("//");
        let (name, arguments) = plain.split_once('(').unwrap_or((plain, ""));
        let mut depth = 0;
        let is_separator = |next| {
            depth += i32::from("([{".contains(next)) - i32::from(")]}".contains(next));
            next == ',' && depth == 0
        };
        let arguments =
            arguments.strip_suffix(')').unwrap_or(arguments).split_terminator(is_separator);
        Entry {
            name: name.trim_matches('\''),
            arguments: arguments.map(|argument| argument.trim().into()).collect(),
            is_grammar_rule: call.ends_with("//"),
            determinism,
            ..Entry::default()
        }
    }
}

fn on_one_line<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines.map(str::trim).filter(|line| !line.is_empty()) {
        let joint = if line.starts_with("- ") { "\n" } else { " " };
        text.extend([if text.is_empty() { "" } else { joint }, line]);
    }
    text
}

/// The entries of a Prolog text: each is a `%!` line, and the comment that follows.
pub fn commented(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let starts_line = |&(at, _): &(usize, &str)| {
        (at == 0 || text[..at].ends_with('\n')) && text[at + 2..].starts_with([' ', '\t'])
    };
    text.match_indices("%!").filter(starts_line).map(|(at, mark)| {
        let mut lines = text[at + mark.len()..].lines();
        let entry = Entry::of_heading(lines.next().unwrap_or("").trim());
        let lines = lines.skip_while(|line| line.starts_with("%!"));
        Entry {
            text: on_one_line(lines.map_while(|line| line.strip_prefix('%'))),
            offset: at,
            ..entry
        }
    })
}

/// What is built in comes first, and then each library.
pub fn entries(machine: &Machine) -> Vec<Entry<'static>> {
    let builtins = machine.builtins().map(|(builtin, _)| Entry::of_builtin(builtin));
    let mut entries: Vec<_> = commented(COMPILED).chain(builtins).collect();
    entries.lean_sort_by_key(|entry| (entry.name, entry.arity()));
    for library in LIBRARIES {
        entries
            .extend(commented(library.text).map(|entry| Entry { library: Some(library), ..entry }));
    }
    entries.retain(|entry| !suggest::is_internal(entry.name));
    entries
}

/// How to call `functor`, unless the program has a predicate of its own by that name.
pub fn usage(machine: &mut Machine, functor: Functor) -> Option<String> {
    if suggest::own_predicates(machine).any(|pred| machine.program.db[pred].functor == functor) {
        return None;
    }
    let name = machine.program.atoms.text(functor.name());
    let is_wanted = |entry: &Entry| entry.name == name && entry.has_arity(functor.arity());
    // Only the texts that can have it are read, as a program may print many messages.
    let builtin = machine.builtins().find(|&(_, named)| named == functor);
    let entry = builtin.map(|(builtin, _)| Entry::of_builtin(builtin)).or_else(|| {
        let library = Export::find(name, functor.arity()).map(Export::library);
        commented(library.map_or(COMPILED, |library| library.text)).find(is_wanted)
    });
    Some(entry.filter(|entry| !suggest::is_internal(entry.name))?.usage(machine))
}

/// What a library is for: the paragraph that opens its file.
pub fn purpose(library: &Embedded) -> String {
    on_one_line(library.text.lines().map_while(|line| line.strip_prefix("% ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::{known_predicates, name_of};
    use crate::embedded::EXPORTS;
    use crate::toplevel::new_machine;

    const INTRODUCTION: &str = "\
# Predicates

This page is made from the predicates' doc comments, which `help(Name)` shows at the prompt. None
needs `use_module` unless its section says so. [constraints.md](constraints.md) says more about the
constraints.

| mark | means |
|---|---|
| `+`, `-`, `?` | the argument is given, is a result, or may be either |
| `:`, `@` | it is a goal; it is only looked at |
| `...` | any number of further arguments |
| `//` | a grammar rule, for `phrase/2` |
| det, semidet, nondet, multi | it has one solution, at most one, any number, at least one |
";

    fn reference(machine: &mut Machine) -> String {
        let mut page = INTRODUCTION.to_owned();
        let section = |entry: &Entry| entry.library.map(|library| library.path);
        for entries in entries(machine).chunk_by(|one, next| section(one) == section(next)) {
            page += &match entries[0].library {
                Some(library) => format!("\n## {}\n\n{}\n\n", library.name(), purpose(library)),
                None => "\n## Built in\n\n".into(),
            };
            for entry in entries {
                let kind = entry.determinism.map_or(String::new(), |kind| format!(" ({kind})"));
                let text = entry.text.replace('\n', "\n  ");
                page += &format!("- `{}`{kind}: {text}\n", entry.usage(machine));
            }
        }
        page.replace("\n\n\n\n", "\n\n")
    }

    #[test]
    fn the_reference_page_is_up_to_date() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/predicates.md");
        let page = reference(&mut new_machine());
        if std::env::var_os("MINIPL_UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap().lines().eq(page.lines()),
            "docs/predicates.md is stale: run `MINIPL_UPDATE_DOCS=1 cargo test --lib manual`"
        );
    }

    #[test]
    fn every_public_predicate_is_described_and_nothing_else() {
        let machine = &mut new_machine();
        let (mut known, entries) = (known_predicates(machine), entries(machine));
        for export in EXPORTS.iter().filter(|export| export.library().needs_import()) {
            known.push(Functor::new(machine.program.atoms.intern(export.name()), export.arity()));
        }
        let describes = |entry: &Entry, functor: &Functor| {
            entry.name == machine.program.atoms.text(functor.name())
                && entry.has_arity(functor.arity())
                && !entry.text.is_empty()
        };
        let undescribed = known.iter().filter(|f| !entries.iter().any(|e| describes(e, f)));
        let undescribed: Vec<_> = undescribed.map(|&functor| name_of(machine, functor)).collect();
        assert!(undescribed.is_empty(), "these need a doc comment: {undescribed:?}");
        let unknown = entries.iter().filter(|e| !known.iter().any(|f| describes(e, f)));
        let unknown: Vec<_> = unknown.map(Entry::indicator).collect();
        assert!(unknown.is_empty(), "these have a `%!` comment and are not exported: {unknown:?}");
    }
}

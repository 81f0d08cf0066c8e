//! The edits that give a predicate or a variable another name, or why that would break the program.

use super::index::{Cursor, Page, Symbol};
use super::{Analysis, Location};
use crate::builtins::declarations::is_reserved;
use crate::diagnostics::{atom_text, manual, name_of};
use crate::syntax::{Lexeme, Span, chars};
use crate::term::{Atom, Functor};

/// Each place, with its new text.
pub type Renaming = Result<Vec<(Location, String)>, String>;

/// `places` are those of the variable at the `cursor`.
pub fn variable(cursor: &Cursor, places: Vec<Location>, new: &str) -> Renaming {
    if !chars::is_variable_name(new) || new == "_" && places.len() > 1 {
        return Err(format!(
            "`{new}` is no name for this variable: start it with a capital letter"
        ));
    }
    let is_new = |it: &(Lexeme, Span)| {
        it.0 == Lexeme::Variable && &cursor.page.file.text[it.1.range()] == new
    };
    if new != "_" && new != places[0].text() && cursor.lexemes.iter().any(is_new) {
        return Err(format!("this clause has a variable `{new}` already"));
    }
    Ok(places.into_iter().map(|place| (place, new.into())).collect())
}

impl Analysis {
    /// What a rename at the `cursor` would replace, or why there can be none.
    pub fn renamable(&self, cursor: &Cursor) -> Result<Location, String> {
        match (cursor.word(), cursor.occurrence()) {
            (_, Some(it))
                if self.is_provided(it.symbol) && it.written == it.symbol.functor.name() =>
            {
                Err(format!(
                    "`{}` is not the program's own",
                    self.indicator(it.symbol, it.in_grammar)
                ))
            }
            (Some((Lexeme::Variable, span)), _) | (Some((_, span)), Some(_)) => {
                Ok(cursor.page.location(span))
            }
            _ if cursor.passage().start.is_none() => Err("mend this clause's syntax first".into()),
            _ => Err("only a predicate or a variable can be renamed".into()),
        }
    }

    /// Renames `symbol` wherever it is called `old`. The `new` name may come with its quotes.
    pub(super) fn rename(&mut self, symbol: Symbol, old: &str, new: &str) -> Renaming {
        let quoted = new.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let is_plain =
            new.starts_with(chars::starts_name) && new.chars().all(chars::is_alphanumeric);
        if !is_plain && quoted.is_none_or(|inside| inside.contains(['\'', '\\', '\n'])) {
            return Err(format!(
                "`{new}` is no name for a predicate: start it with a lower-case letter, or put it in quotes"
            ));
        }
        let [old, atom] =
            [old, quoted.unwrap_or(new)].map(|name| self.machine.program.atoms.intern(name));
        let (index, functor) = (self.index(), Functor::new(atom, symbol.functor.arity()));
        let mut places = Vec::new();
        for (page, occurrence) in index.occurrences(symbol).filter(|(_, it)| it.written == old) {
            let (module, place) = (
                page.passage_at(occurrence.name.start).dialect.module,
                page.location(occurrence.name),
            );
            let other = Symbol::of(&mut self.machine, module, functor);
            let is_used = self.is_provided(other) && index.occurrences(other).next().is_some();
            if other != symbol
                && (other.module.is_some() || is_used || is_reserved(&self.machine, functor))
            {
                return Err(format!(
                    "`{}` means another predicate already",
                    name_of(&self.machine, functor)
                ));
            }
            if occurrence.is_operator && !self.database().operators(module).is_operator(atom) {
                return Err(format!(
                    "it is written as an operator at {}: declare `{new}` as one first",
                    shown(&place)
                ));
            }
            if page.file.path.is_relative() {
                return Err(format!("it is in a bundled program, at {}", shown(&place)));
            }
            places.push(place);
        }
        for page in &index.pages {
            if let Some(place) = self.unreadable_use(page, old) {
                return Err(format!(
                    "mend the syntax error first, in the clause at {}",
                    shown(&place)
                ));
            }
            if index.occurrences(symbol).any(|(other, _)| other.source == page.source) {
                places.extend(self.headings(page, Functor::new(old, functor.arity())));
            }
        }
        Ok(places.into_iter().map(|place| (place, new.into())).collect())
    }

    fn unreadable_use(&mut self, page: &Page, name: Atom) -> Option<Location> {
        let unreadable = page.passages.iter().filter(|passage| passage.start.is_none());
        let mut lexemes = unreadable.flat_map(|passage| self.lexemes(page, passage));
        lexemes.find(|it| it.0 == Lexeme::Name(name)).map(|(_, span)| page.location(span))
    }

    /// Its name in each `%!` line about it.
    fn headings(&self, page: &Page, functor: Functor) -> Vec<Location> {
        let (text, name) = (&*page.file.text, self.machine.program.atoms.text(functor.name()));
        let written = atom_text(&self.machine, functor.name());
        let entries =
            manual::commented(text).filter(|it| it.name == name && it.arity() == functor.arity());
        let place = |entry: manual::Entry| {
            let start = entry.offset + text[entry.offset..].lines().next()?.find(&written)?;
            Some(page.location(Span::new(start, start + written.len())))
        };
        entries.filter_map(place).collect()
    }
}

/// `file:line`.
fn shown(place: &Location) -> String {
    let name = place.file.path.file_name().unwrap_or_default().to_string_lossy();
    format!("{name}:{}", place.range()[0].line + 1)
}

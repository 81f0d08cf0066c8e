//! From a name to its definition and its uses, and the list of what a file defines.

use super::index::{Cursor, Role, Symbol};
use super::{Analysis, Location, mentions};
use crate::compile::{ModuleId, PredId};
use crate::database::Procedure;
use crate::diagnostics::{self, atom_text};
use crate::sort::LeanSort;
use crate::syntax::{Lexeme, Span};
use crate::term::{Atom, OrderedMap};
use std::path::Path;

pub struct Reference {
    pub location: Location,
    /// It is the head of a clause, or the first place of a variable.
    pub is_definition: bool,
}

/// A predicate that a file defines.
#[derive(Clone)]
pub struct Outline {
    /// `name/2`, or `name//0`.
    pub indicator: String,
    /// Unless it is `user`.
    pub module: Option<String>,
    /// Its first run of clauses, or else its declaration.
    pub location: Location,
}

impl Analysis {
    /// For a predicate, its first clause in each file that has any.
    pub fn definitions(&mut self, cursor: &Cursor) -> Vec<Location> {
        if let Some(mut places) = cursor.variable() {
            places.truncate(1);
            return places;
        }
        let symbols = match (cursor.occurrence(), cursor.word()) {
            (Some(occurrence), _) => vec![occurrence.symbol],
            (None, Some((Lexeme::Name(name), _))) => match self.loaded_file(cursor, name) {
                Some(file) => return vec![file],
                None => self.own_named(cursor.passage().dialect.module, name),
            },
            _ => Vec::new(),
        };
        symbols.into_iter().flat_map(|symbol| self.places_defining(symbol)).collect()
    }

    fn places_defining(&mut self, symbol: Symbol) -> Vec<Location> {
        let index = self.index();
        let best = index.occurrences(symbol).map(|(_, it)| it.role).min();
        if best != Some(Role::Head)
            && best != Some(Role::Declaration)
            && let Some(origin) = self.origin(symbol)
        {
            return vec![origin];
        }
        let best = best.filter(|&role| role != Role::Call && !self.is_provided(symbol));
        let mut places: Vec<_> =
            index.occurrences(symbol).filter(|it| Some(it.1.role) == best).collect();
        places.dedup_by_key(|(page, _)| page.source);
        places.into_iter().map(|(page, occurrence)| page.location(occurrence.name)).collect()
    }

    /// The term that an expansion made its first clause from.
    fn origin(&mut self, symbol: Symbol) -> Option<Location> {
        let (index, db) = (self.index(), self.database());
        let origin = db[db.find(symbol.module?, symbol.functor)?].clauses.iter().next()?.origin?;
        let page = index.pages.iter().find(|page| page.source == origin.source)?;
        Some(page.location(Span::new(origin.offset as usize, origin.offset as usize)))
    }

    /// The start of the file that a directive calls `name`.
    fn loaded_file(&mut self, cursor: &Cursor, name: Atom) -> Option<Location> {
        let first = cursor.lexemes.iter().find(|(lexeme, _)| *lexeme != Lexeme::Comment)?;
        let source = mentions::source_named(&self.machine, self.machine.program.atoms.text(name))?;
        let index = self.index();
        let page = index
            .pages
            .iter()
            .find(|page| page.source == source && source != cursor.page.source)?;
        (first.0 == Lexeme::Name(Atom::NECK)).then(|| page.location(Span::default()))
    }

    /// The program's predicates whose names are `wanted`, and that can be called from `module`.
    pub(super) fn own_symbols(
        &mut self,
        module: ModuleId,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Symbol> {
        let (machine, mut symbols) = (&mut self.machine, Vec::new());
        for pred in diagnostics::own_predicates(machine).collect::<Vec<PredId>>() {
            let (home, functor) =
                (machine.program.db[pred].module, machine.program.db[pred].functor);
            let (name, symbol) = (
                machine.program.atoms.text(functor.name()),
                Symbol { module: Some(home), functor },
            );
            let is_hidden =
                diagnostics::is_internal(name) || name.ends_with(Procedure::TABLED_SUFFIX);
            if wanted(name) && !is_hidden && Symbol::of(machine, module, functor) == symbol {
                symbols.push(symbol);
            }
        }
        symbols
    }

    pub(super) fn own_named(&mut self, module: ModuleId, name: Atom) -> Vec<Symbol> {
        let name = self.machine.program.atoms.text(name).to_owned();
        self.own_symbols(module, &|other| other == name)
    }

    /// The uses in this program of the predicate or the variable at the `cursor`.
    pub fn references_at(&mut self, cursor: &Cursor) -> Vec<Reference> {
        let Some(places) = cursor.variable() else {
            return cursor.occurrence().map(|it| self.references(it.symbol)).unwrap_or_default();
        };
        let places = places.into_iter().enumerate();
        places.map(|(at, location)| Reference { location, is_definition: at == 0 }).collect()
    }

    pub(super) fn references(&mut self, symbol: Symbol) -> Vec<Reference> {
        let index = self.index();
        let references = index.occurrences(symbol).map(|(page, occurrence)| Reference {
            location: page.location(occurrence.name),
            is_definition: occurrence.role == Role::Head,
        });
        references.collect()
    }

    pub(super) fn indicator(&self, symbol: Symbol, in_grammar: bool) -> String {
        let (name, arity) =
            (atom_text(&self.machine, symbol.functor.name()), symbol.functor.arity());
        if in_grammar { format!("{name}//{}", arity - 2) } else { format!("{name}/{arity}") }
    }

    pub fn outline(&mut self, path: &Path) -> Vec<Outline> {
        let index = self.index();
        let Some(page) = index.page(path) else { return Vec::new() };
        let mut runs = OrderedMap::<Symbol, (Role, bool, Span)>::default();
        for it in page.occurrences.iter().filter(|it| it.role <= Role::Declaration) {
            let passage = page.passage_at(it.name.start);
            let span = Span::new(passage.start.unwrap_or(it.name.start), passage.span.end);
            let run = (it.role, it.in_grammar, if it.role == Role::Head { span } else { it.name });
            match runs.entry(it.symbol).or_insert(run) {
                first if first.0 > it.role => *first = run,
                (Role::Head, _, first)
                    if it.role == Role::Head && first.end == passage.span.start =>
                {
                    first.end = span.end
                }
                _ => {}
            }
        }
        let outline = |(symbol, (_, in_grammar, span)): (Symbol, (Role, bool, Span))| {
            let module = Some(symbol.module?).filter(|&module| module != ModuleId::USER);
            let module =
                module.map(|module| atom_text(&self.machine, self.database()[module].name));
            Some(Outline {
                indicator: self.indicator(symbol, in_grammar),
                module,
                location: page.location(span),
            })
        };
        let mut outlines: Vec<_> = runs.into_iter().filter_map(outline).collect();
        outlines.lean_sort_by_key(|outline| outline.location.span.start);
        outlines
    }
}

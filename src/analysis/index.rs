//! Where each clause is, and each name of a predicate. It is made when it is first needed, by
//! reading the texts again as they were loaded.

use super::{Analysis, File, Location, Position, mentions};
use crate::compile::ModuleId;
use crate::database::{Dialect, SourceId};
use crate::embedded::Export;
use crate::machine::Machine;
use crate::syntax::{self, Lexeme, Reader, Span};
use crate::term::{Atom, Functor, OrderedMap};
use std::path::Path;
use std::rc::Rc;

/// A predicate, whatever it is called where it is imported.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// There is none unless the program defines or declares it.
    pub module: Option<ModuleId>,
    pub functor: Functor,
}

impl Symbol {
    /// What `functor` means in `module`.
    pub fn of(machine: &mut Machine, module: ModuleId, functor: Functor) -> Symbol {
        let pred = machine.predicate(module, functor);
        machine.resolve_at_hand(pred);
        let db = &machine.program.db;
        let target = &db[db.follow_imports(pred)];
        let is_own = target.procedure().is_some() && !db[target.module].is_library;
        Symbol { module: is_own.then_some(target.module), functor: target.functor }
    }
}

/// In the order in which they serve as a definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Head,
    /// As by `dynamic/1`.
    Declaration,
    /// As by `assertz/1`, or in a list of exports.
    Mention,
    Call,
}

#[derive(Clone, Copy)]
pub struct Occurrence {
    pub symbol: Symbol,
    pub role: Role,
    /// With its quotes.
    pub name: Span,
    /// An import may give it another name than its own.
    pub written: Atom,
    /// It is written with two arguments fewer.
    pub in_grammar: bool,
    pub is_operator: bool,
}

/// A clause, a directive, or what stands in the place of one.
pub struct Passage {
    /// From the end of the one before.
    pub span: Span,
    /// Where its first token is, if it can be read.
    pub start: Option<usize>,
    pub dialect: Dialect,
}

/// What is known of one file. Its lists are in the order of the text.
pub struct Page {
    pub source: SourceId,
    pub file: Rc<File>,
    /// There is at least one.
    pub passages: Vec<Passage>,
    pub occurrences: Vec<Occurrence>,
}

#[derive(Default)]
pub struct Index {
    pub pages: Vec<Rc<Page>>,
    /// The page and the position there of each occurrence.
    by_symbol: OrderedMap<Symbol, Vec<[u32; 2]>>,
}

impl Index {
    pub fn page(&self, path: &Path) -> Option<&Rc<Page>> {
        self.pages.iter().find(|page| page.file.path == path)
    }

    pub fn occurrences(&self, symbol: Symbol) -> impl Iterator<Item = (&Page, &Occurrence)> {
        self.by_symbol.get(&symbol).into_iter().flatten().map(|&[page, at]| {
            let page = &*self.pages[page as usize];
            (page, &page.occurrences[at as usize])
        })
    }
}

impl Page {
    fn read(machine: &mut Machine, source: SourceId, file: File) -> Page {
        let (mut passages, mut occurrences) = (Vec::new(), Vec::new());
        let (mut reader, mut offset, text) = (Reader::default(), 0, &*file.text);
        while offset < text.len() || passages.is_empty() {
            let (top, known) =
                (machine.heap.top(), machine.program.db.source(source).dialect_at(offset));
            let mut dialect = known.unwrap_or_else(|| machine.dialect());
            dialect.options.subterm_spans = true;
            let (start, end) = match machine.read(&mut reader, dialect, text, offset) {
                Ok(Some(read)) if read.term == Atom::END_OF_FILE.into() => {
                    offset = text.len();
                    passages.push(Passage {
                        span: read.span,
                        start: Some(read.span.start),
                        dialect,
                    });
                    continue;
                }
                Ok(Some(read)) => {
                    occurrences.extend(mentions::of(machine, dialect.module, text, &read));
                    (Some(read.span.start), read.span.end)
                }
                Ok(None) => (None, text.len()),
                Err(error) => (None, error.resume),
            };
            passages.push(Passage { span: Span::new(offset, end), start, dialect });
            machine.release_heap(top);
            offset = end;
        }
        Page { source, file: Rc::new(file), passages, occurrences }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { file: self.file.clone(), span }
    }

    pub fn passage_at(&self, offset: usize) -> &Passage {
        let at = self.passages.partition_point(|passage| passage.span.end <= offset);
        &self.passages[at.min(self.passages.len() - 1)]
    }

    pub fn occurrence_at(&self, name: Span) -> Option<&Occurrence> {
        let at = self.occurrences.binary_search_by_key(&name.start, |it| it.name.start).ok()?;
        Some(&self.occurrences[at])
    }
}

/// A place that something is asked about.
pub struct Cursor {
    pub page: Rc<Page>,
    pub offset: usize,
    /// Those of its passage.
    pub lexemes: Vec<(Lexeme, Span)>,
    /// The text of the name that it is on, which means the same in any program.
    pub name: Option<String>,
}

impl Cursor {
    pub fn passage(&self) -> &Passage {
        self.page.passage_at(self.offset)
    }

    /// The name or the variable that it is in, or else just after.
    pub fn word(&self) -> Option<(Lexeme, Span)> {
        let is_word = |it: &(Lexeme, Span)| matches!(it.0, Lexeme::Name(_) | Lexeme::Variable);
        self.lexemes.iter().copied().filter(is_word).rfind(|(_, span)| span.touches(self.offset))
    }

    pub fn occurrence(&self) -> Option<Occurrence> {
        self.page.occurrence_at(self.word()?.1).copied()
    }

    /// Each place of the variable that it is on, if it is on one.
    pub fn variable(&self) -> Option<Vec<Location>> {
        let (Lexeme::Variable, own) = self.word()? else { return None };
        let text = |span: Span| &self.page.file.text[span.range()];
        let is_same = |span: Span| span == own || text(span) == text(own) && text(own) != "_";
        let same = self.lexemes.iter().filter(|it| it.0 == Lexeme::Variable && is_same(it.1));
        Some(same.map(|&(_, span)| self.page.location(span)).collect())
    }
}

impl Analysis {
    pub(super) fn files(&self) -> impl Iterator<Item = (SourceId, File)> {
        let text = |source| self.database().source(source).text.clone();
        self.sources
            .iter()
            .map(move |(path, &source)| (source, File::new(path.clone(), text(source))))
    }

    pub(super) fn index(&mut self) -> Rc<Index> {
        if let Some(index) = &self.index {
            return index.clone();
        }
        for (pred, spec) in self.likely_callers.drain(..) {
            self.machine.program.db[pred].meta = Some(spec);
        }
        let mut index = Index::default();
        for ((source, file), number) in self.files().collect::<Vec<_>>().into_iter().zip(0..) {
            let page = Page::read(&mut self.machine, source, file);
            for (occurrence, at) in page.occurrences.iter().zip(0..) {
                index.by_symbol.entry(occurrence.symbol).or_default().push([number, at]);
            }
            index.pages.push(Rc::new(page));
        }
        self.index.insert(Rc::new(index)).clone()
    }

    /// There is none if the file is no part of the program.
    pub fn cursor(&mut self, path: &Path, position: Position) -> Option<Cursor> {
        let page = self.index().page(path)?.clone();
        let offset = page.file.offset(position);
        let lexemes = self.lexemes(&page, page.passage_at(offset));
        let mut cursor = Cursor { page, offset, lexemes, name: None };
        if let Some((Lexeme::Name(name), _)) = cursor.word() {
            cursor.name = Some(self.machine.program.atoms.text(name).into());
        }
        Some(cursor)
    }

    pub(super) fn lexemes(&mut self, page: &Page, passage: &Passage) -> Vec<(Lexeme, Span)> {
        let Machine { heap, program, .. } = &mut self.machine;
        syntax::lexemes(
            heap,
            &mut program.atoms,
            passage.dialect.options,
            &page.file.text,
            passage.span,
        )
    }

    /// Whether it is a builtin, or a library's.
    pub(super) fn is_provided(&self, Symbol { module, functor }: Symbol) -> bool {
        let export =
            || Export::find(self.machine.program.atoms.text(functor.name()), functor.arity());
        module.is_none() && (self.machine.primitive(functor).is_some() || export().is_some())
    }
}

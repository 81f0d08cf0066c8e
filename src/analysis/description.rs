//! What a name means, from the program's comments or from the manual.

use super::index::{Cursor, Index, Page, Role, Symbol};
use super::{Analysis, Location};
use crate::compile::{self, ModuleId};
use crate::database::SourceId;
use crate::diagnostics::manual::{self, Entry};
use crate::diagnostics::{atom_text, locate};
use crate::sort::LeanSort;
use crate::syntax::{Fixity, Lexeme, Span};
use crate::term::{Atom, Functor, Map};

/// How many clauses are searched for a name for each argument.
const CLAUSES_READ: usize = 8;
/// An argument that is longer than this is no help as an example.
const LONGEST_EXAMPLE: usize = 24;

#[derive(Clone, PartialEq)]
pub enum Home {
    /// The name of its file, unless no file has a clause for it.
    Program(Option<String>),
    Library(&'static str),
    BuiltIn,
}

#[derive(Clone)]
pub struct Description {
    /// As a program writes it.
    pub name: String,
    /// `name/2`, or `name//0`.
    pub indicator: String,
    pub arguments: Vec<String>,
    /// A call with those arguments, and its determinism.
    pub usage: String,
    /// The manual's is Markdown. The program's is whatever its writer typed.
    pub text: String,
    pub home: Home,
}

/// The `%!` comments of the files that have been looked into.
type Comments<'a> = Map<SourceId, Vec<Entry<'a>>>;

impl Analysis {
    /// The name at the `cursor`, and what it stands for.
    pub fn describe(&mut self, cursor: &Cursor) -> Option<(Location, Vec<Description>)> {
        let (Lexeme::Name(name), span) = cursor.word()? else { return None };
        let (passage, text) = (cursor.passage(), self.machine.program.atoms.text(name).to_owned());
        let found = match cursor.occurrence().map(|occurrence| occurrence.symbol) {
            Some(symbol @ Symbol { module: Some(_), .. }) => self.describe_own(&[symbol]),
            Some(Symbol { functor, .. }) => {
                let name = self.machine.program.atoms.text(functor.name()).to_owned();
                self.describe_provided(&|entry| {
                    entry.name == name && entry.has_arity(functor.arity())
                })
            }
            None if passage.start.is_none() => {
                self.descriptions(passage.dialect.module, &|it| it == text, usize::MAX)
            }
            None => self.describe_data(cursor, name),
        };
        (!found.is_empty()).then(|| (cursor.page.location(span), found))
    }

    /// The first `most` predicates that can be called from `module`, of those whose names are
    /// `wanted`. The program's own come first.
    pub(super) fn descriptions(
        &mut self,
        module: ModuleId,
        wanted: &dyn Fn(&str) -> bool,
        most: usize,
    ) -> Vec<Description> {
        let own = self.own_symbols(module, wanted);
        let mut found = self.describe_own(&own[..own.len().min(most)]);
        let text =
            |symbol: &Symbol| self.machine.program.atoms.text(symbol.functor.name()).to_owned();
        let taken: Vec<_> =
            own.iter().take(most).map(|symbol| (text(symbol), symbol.functor.arity())).collect();
        let is_hidden =
            |entry: &Entry| taken.iter().any(|it| it.0 == entry.name && it.1 == entry.arity());
        found.extend(self.describe_provided(&|entry| wanted(entry.name) && !is_hidden(entry)));
        found.truncate(most);
        found
    }

    fn describe_provided(&mut self, wanted: &dyn Fn(&Entry) -> bool) -> Vec<Description> {
        let (mut entries, loaded) =
            (manual::entries(&self.machine), &self.machine.program.loader.libraries);
        entries.retain(|it| {
            wanted(it) && it.import().is_none_or(|library| loaded.contains_key(library.path))
        });
        entries.lean_sort_by_key(|entry| (entry.name, entry.arity()));
        let home = |entry: &Entry| {
            entry.library.map_or(Home::BuiltIn, |library| Home::Library(library.name()))
        };
        entries.iter().map(|entry| self.description(entry, home(entry))).collect()
    }

    fn description(&mut self, entry: &Entry, home: Home) -> Description {
        let name = self.machine.program.atoms.intern(entry.name);
        let determinism = entry.determinism.map_or(String::new(), |kind| format!(" is {kind}"));
        Description {
            name: atom_text(&self.machine, name),
            indicator: entry.indicator(),
            arguments: entry.arguments.clone(),
            usage: entry.usage(&mut self.machine) + &determinism,
            text: entry.text.clone(),
            home,
        }
    }

    fn describe_own(&mut self, symbols: &[Symbol]) -> Vec<Description> {
        let (index, mut comments) = (self.index(), Comments::default());
        symbols.iter().map(|&symbol| self.describe_one(&index, &mut comments, symbol)).collect()
    }

    fn describe_one<'a>(
        &mut self,
        index: &'a Index,
        comments: &mut Comments<'a>,
        symbol: Symbol,
    ) -> Description {
        let (name, arity) = (
            self.machine.program.atoms.text(symbol.functor.name()).to_owned(),
            symbol.functor.arity(),
        );
        let first = index
            .occurrences(symbol)
            .filter(|it| it.1.role != Role::Call)
            .min_by_key(|it| it.1.role);
        let file =
            first.and_then(|(page, _)| Some(page.file.path.file_name()?.to_string_lossy().into()));
        let mut entry = Entry { name: &name, ..Entry::default() };
        if let Some((page, first)) = first {
            let entries = comments
                .entry(page.source)
                .or_insert_with(|| manual::commented(&page.file.text).collect());
            let mut modes = entries.iter().filter(|it| it.name == name && it.has_arity(arity));
            if let Some(found) = modes.next() {
                let mut description = self.description(found, Home::Program(file));
                for other in modes {
                    description.usage +=
                        &format!("\n{}", self.description(other, Home::BuiltIn).usage);
                }
                return description;
            }
            entry.is_grammar_rule = first.in_grammar;
            entry.text = comment_above(page, first.name.start);
        }
        entry.arguments =
            self.argument_names(index, symbol, arity - 2 * usize::from(entry.is_grammar_rule));
        self.description(&entry, Home::Program(file))
    }

    /// For each argument, the first variable that a head has there, or else the first term.
    fn argument_names(&mut self, index: &Index, symbol: Symbol, count: usize) -> Vec<String> {
        let (mut names, top) = (vec![(0, "_"); count], self.machine.heap.top());
        for (page, head) in
            index.occurrences(symbol).filter(|it| it.1.role == Role::Head).take(CLAUSES_READ)
        {
            let start = page.passage_at(head.name.start).start;
            let Some(read) = start.and_then(|start| self.machine.reread(page.source, start)) else {
                continue;
            };
            let head = locate::head_of(&self.machine, &read).term;
            if self.machine.heap.functor(head) != Some(Functor::new(symbol.functor.name(), count)) {
                continue;
            }
            for (position, name) in names.iter_mut().enumerate() {
                let span = read.subterm_spans.of_argument(&self.machine.heap, head, position);
                let text = span.map_or("_", |span| &page.file.text[span.range()]);
                let merit = match self.machine.heap.deref(self.machine.heap.args(head)[position]) {
                    _ if text == "_" || text.len() > LONGEST_EXAMPLE || text.contains('\n') => 0,
                    term if term.is_var() => 3,
                    term => 1 + u8::from(!self.machine.heap.is_ground(term)),
                };
                if merit > name.0 {
                    *name = (merit, text);
                }
            }
        }
        self.machine.release_heap(top);
        names.into_iter().map(|(_, name)| name.into()).collect()
    }

    /// A name that is no goal: a control construct, a function or an operator.
    fn describe_data(&mut self, cursor: &Cursor, name: Atom) -> Vec<Description> {
        let (written, operators) = (
            atom_text(&self.machine, name),
            self.database().operators_of(cursor.passage().dialect),
        );
        let fixities = [Fixity::Prefix, Fixity::Infix, Fixity::Postfix].into_iter();
        let declared = fixities.filter_map(|fixity| operators.readable(name, fixity));
        let declared: Vec<_> = declared
            .map(|it| format!("op({}, {}, {written})", it.priority, it.specifier.name()))
            .collect();
        if compile::is_control(Functor::new(name, 2)) {
            let text = self.machine.program.atoms.text(name).to_owned();
            return self.describe_provided(&|entry| entry.name == text);
        }
        let is_compound = |span: Span| cursor.page.file.text[span.end..].starts_with('(');
        let has_arguments =
            !declared.is_empty() || cursor.word().is_some_and(|it| is_compound(it.1));
        let mut functions = self.functions(&|it| it == written);
        functions.retain(|function| function.arguments.is_empty() != has_arguments);
        if !declared.is_empty() {
            let (usage, text) = (declared.join("\n"), "An operator.".into());
            functions.push(Description {
                indicator: written.clone(),
                name: written,
                arguments: Vec::new(),
                usage,
                text,
                home: Home::Program(None),
            });
        }
        functions
    }

    pub(super) fn functions(&mut self, wanted: &dyn Fn(&str) -> bool) -> Vec<Description> {
        let text = |functor: Functor| self.machine.program.atoms.text(functor.name());
        let functions = self.machine.arithmetic.functors().filter(|&it| wanted(text(it)));
        let mut functions: Vec<_> = functions.map(|it| (text(it).to_owned(), it.arity())).collect();
        functions.lean_sort();
        let describe = |(name, arity): (String, usize)| {
            let arguments = ["X", "Y", "Z"].into_iter().take(arity).map(String::from).collect();
            let text = "An arithmetic function, for `is/2` and comparisons.".into();
            self.description(
                &Entry { name: &name, arguments, text, ..Entry::default() },
                Home::BuiltIn,
            )
        };
        functions.into_iter().map(describe).collect()
    }
}

/// The lines of comment that stand straight above the clause at `offset`.
fn comment_above(page: &Page, offset: usize) -> String {
    let passage = page.passage_at(offset);
    let mut layout = &page.file.text[passage.span.start..passage.start.unwrap_or(offset)];
    if passage.span.start > 0 {
        // The first line's is about the clause before.
        layout = layout.split_once('\n').map_or("", |(_, rest)| rest);
    }
    let block =
        layout.trim_end_matches(' ').strip_suffix("*/\n").and_then(|it| it.rsplit_once("/*"));
    let mut lines: Vec<_> = match block {
        Some((_, inside)) => {
            inside.lines().rev().map(|line| line.trim().trim_start_matches('*')).collect()
        }
        None => layout
            .trim_end_matches(' ')
            .lines()
            .rev()
            .map_while(|line| line.trim_start().strip_prefix('%'))
            .collect(),
    };
    lines.reverse();
    let lines: Vec<_> = lines.iter().map(|line| line.trim_start_matches('%').trim()).collect();
    lines.join("\n").trim().into()
}

//! Reading a clause: the lexer, then the parser, and where to go on after an error.

use super::error::Parsed;
use super::lexer::{Lexer, Token, skip_layout};
use super::parser::{Parser, Stacks};
use super::{Operators, Span, SubtermSpans, SyntaxError, chars, mistakes};
use crate::term::{Atom, Atoms, Cell, Heap};

/// The terms that can stand for a piece of text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextAs {
    Atom,
    Chars,
    Codes,
    String,
}

impl TextAs {
    /// The form that a value of the `double_quotes` flag names.
    pub fn from_name(name: &str) -> Option<TextAs> {
        let forms = [TextAs::Atom, TextAs::Chars, TextAs::Codes, TextAs::String];
        forms.into_iter().find(|form| form.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["atom", "chars", "codes", "string"][self as usize]
    }

    pub fn build(self, heap: &mut Heap, atoms: &mut Atoms, text: &str) -> Cell {
        match self {
            TextAs::Atom => atoms.intern(text).into(),
            TextAs::Chars => heap.list(text.chars().map(|next| atoms.character(next).into())),
            TextAs::Codes => heap.list(text.chars().map(|next| Cell::int(next as i64))),
            TextAs::String => heap.string(text),
        }
    }
}

/// The flags that say how a module's text is read.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct SyntaxFlags {
    pub double_quotes: TextAs,
    pub back_quotes: TextAs,
    /// Only a name that starts with `_` is a variable.
    pub var_prefix: bool,
    /// A backslash in quotes starts an escape.
    pub character_escapes: bool,
}

impl Default for SyntaxFlags {
    fn default() -> SyntaxFlags {
        let (double_quotes, back_quotes) = (TextAs::String, TextAs::Codes);
        SyntaxFlags { double_quotes, back_quotes, var_prefix: false, character_escapes: true }
    }
}

#[derive(Clone, Copy, PartialEq, Default, Debug)]
pub struct ReadOptions {
    /// Take only the standard's syntax.
    pub iso: bool,
    pub flags: SyntaxFlags,
    /// The end of the text serves as a full stop.
    pub stop_optional: bool,
    /// Fill in [`ReadTerm::subterm_spans`].
    pub subterm_spans: bool,
}

/// A named variable of a term that was read. Each `_` is a variable of its own and is not listed.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Atom,
    pub cell: Cell,
    /// Its first occurrence.
    pub span: Span,
    pub occurrences: usize,
}

#[derive(Debug)]
pub struct ReadTerm {
    pub term: Cell,
    /// In order of first occurrence.
    pub variables: Vec<Variable>,
    /// From the first token to the full stop. The next clause is read from its end.
    pub span: Span,
    /// The same without the full stop.
    pub term_span: Span,
    /// Empty unless the options asked for them.
    pub subterm_spans: SubtermSpans,
    /// It has a `Dict.Function`, which is yet to become a goal.
    pub has_fields: bool,
    /// For each quasi-quotation: its syntax, its text, and the variable that stands in its place.
    pub quotations: Vec<[Cell; 3]>,
}

impl ReadTerm {
    /// The variables that occur once, without a leading `_` to say that this is meant.
    pub fn singletons(&self, atoms: &Atoms) -> impl Iterator<Item = &Variable> {
        let is_meant = |variable: &Variable| atoms.text(variable.name).starts_with('_');
        self.variables.iter().filter(move |found| found.occurrences == 1 && !is_meant(found))
    }
}

/// Reads terms onto the heap. Keeping one from clause to clause saves allocating its buffers.
#[derive(Default)]
pub struct Reader {
    tokens: Vec<Token>,
    stacks: Stacks,
}

impl Reader {
    /// Reads the clause that starts at `offset`, or gives `None` if only layout is left.
    pub fn read(
        &mut self,
        heap: &mut Heap,
        atoms: &mut Atoms,
        operators: Operators,
        options: ReadOptions,
        text: &str,
        offset: usize,
    ) -> Parsed<Option<ReadTerm>> {
        let rest = match offset {
            0 if text.starts_with("#!") => text.trim_start_matches(|next| next != '\n'),
            _ => &text[offset..],
        };
        let top = heap.top();
        self.tokens.clear();
        let mut lexer = Lexer::new(heap, atoms, options, Some(operators), text, rest);
        let lexed = lexer.clause(&mut self.tokens);
        let (end, long_quote) = (lexer.offset(), lexer.long_quote);
        let tokens = &self.tokens[..];
        let read = lexed.and_then(|()| {
            if tokens.is_empty() {
                return Ok(None);
            }
            let stacks = &mut self.stacks;
            Parser::new(heap, atoms, operators, options, text, tokens, stacks).clause().map(Some)
        });
        read.map_err(|mut error| {
            heap.truncate(top);
            error.resume = end;
            // An odd quote swallows the clauses after it, and those deserve to be read.
            if let Some(quote) = long_quote
                && let Some(resume) = likely_clause_end(&text[..end], quote)
            {
                if error.span.start >= quote && !mistakes::blames_its_own_token(&error) {
                    let incomplete = error.incomplete;
                    error = mistakes::unclosed_quote(text, quote);
                    error.incomplete = incomplete;
                }
                if error.span.start <= quote {
                    error.resume = resume;
                }
            }
            let start = text.len() - skip_layout(rest).len();
            match mistakes::foreign_line(text, start).filter(|_| !options.iso) {
                Some(line) => Box::new(SyntaxError { incomplete: error.incomplete, ..*line }),
                None => error,
            }
        })
    }
}

/// The end of the first line, from `start` on, that finishes with a full stop.
fn likely_clause_end(text: &str, start: usize) -> Option<usize> {
    let mut end = start;
    text[start..].split_inclusive('\n').find_map(|line| {
        end += line.len();
        let code = line.rsplit_once(" %").map_or(line, |(code, _)| code);
        [line, code]
            .iter()
            .any(|part| part.trim_end_matches(chars::is_layout).ends_with('.'))
            .then_some(end)
    })
}

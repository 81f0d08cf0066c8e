//! Text to tokens, a clause at a time.

use super::error::Parsed;
use super::{Operators, ReadOptions, Span, SyntaxError, chars, mistakes, number, quoted};
use crate::term::{Atom, Atoms, Cell, Heap};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_until, take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::recognize;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Kind {
    Name(Atom),
    QuotedName(Atom),
    Variable,
    Number(Cell),
    /// Text in double or back quotes, as the term that the flags make of it.
    Text(Cell),
    Open(Bracket),
    Close(Bracket),
    Comma,
    Bar,
    /// The full stop, or the end of a text that needs none.
    End,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

impl Token {
    pub fn name(self) -> Option<Atom> {
        match self.kind {
            Kind::Name(name) | Kind::QuotedName(name) => Some(name),
            _ => None,
        }
    }

    /// Whether `next` follows with no layout between.
    pub fn touches(self, next: Token) -> bool {
        self.span.end == next.span.start
    }
}

/// Skips white space and comments, up to a comment that is never closed.
#[inline(always)]
pub(super) fn skip_layout(text: &str) -> &str {
    let text = text.strip_prefix(' ').unwrap_or(text);
    if starts_with_token(text) { text } else { skip_long_layout(text) }
}

/// A quick test, which says no when in doubt.
#[inline(always)]
fn starts_with_token(text: &str) -> bool {
    text.bytes().next().is_some_and(|next| next.is_ascii_graphic() && next != b'%' && next != b'/')
}

fn skip_long_layout(mut text: &str) -> &str {
    loop {
        if starts_with_token(text) {
            return text;
        }
        let line_comment = recognize((char('%'), take_till(|next| next == '\n')));
        let block_comment = recognize((tag("/*"), take_until("*/"), tag("*/")));
        let space = take_while1::<_, _, ()>(chars::is_layout);
        match alt((space, line_comment, block_comment)).parse(text) {
            Ok((rest, _)) => text = rest,
            Err(_) => return text,
        }
    }
}

pub(super) struct Lexer<'a> {
    pub heap: &'a mut Heap,
    pub atoms: &'a mut Atoms,
    pub options: ReadOptions,
    /// Those in force, if the tokens are to be parsed.
    pub operators: Option<Operators<'a>>,
    pub text: &'a str,
    pub rest: &'a str,
    /// Where the first quoted text that holds a line break opens: the suspect, if anything fails.
    pub long_quote: Option<usize>,
    /// The `||Text|}` of the quasi-quotation that has been opened.
    pub quotation: Option<Span>,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn new(
        heap: &'a mut Heap,
        atoms: &'a mut Atoms,
        options: ReadOptions,
        operators: Option<Operators<'a>>,
        text: &'a str,
        rest: &'a str,
    ) -> Self {
        Lexer { heap, atoms, options, operators, text, rest, long_quote: None, quotation: None }
    }

    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Appends the tokens of the next clause, which finish with `End`, or none if the text is over.
    /// The first fault is reported only once the whole clause has been passed.
    pub fn clause(&mut self, tokens: &mut Vec<Token>) -> Parsed<()> {
        let mut first_fault = None;
        loop {
            self.rest = skip_layout(self.rest);
            let start = self.offset();
            let kind = match self.rest.chars().next() {
                Some(first) => self.token(first),
                None if tokens.is_empty() && first_fault.is_none() => return Ok(()),
                None if self.options.stop_optional => Ok(Kind::End),
                None => {
                    let fault = first_fault.unwrap_or_else(|| mistakes::no_stop(self.text, tokens));
                    return Err(fault.cut_short());
                }
            };
            match kind {
                Ok(kind) => tokens.push(Token { kind, span: Span::new(start, self.offset()) }),
                Err(fault) if fault.incomplete => {
                    return Err(first_fault.unwrap_or(fault).cut_short());
                }
                Err(fault) => _ = first_fault.get_or_insert(fault),
            }
            if tokens.last().is_some_and(|token| token.kind == Kind::End) {
                return first_fault.map_or(Ok(()), Err);
            }
        }
    }

    #[inline(always)]
    pub fn token(&mut self, first: char) -> Parsed<Kind> {
        let single = match first {
            '(' => Kind::Open(Bracket::Round),
            ')' => Kind::Close(Bracket::Round),
            '[' => Kind::Open(Bracket::Square),
            ']' => Kind::Close(Bracket::Square),
            '{' if self.rest.starts_with("{|") && !self.options.iso => {
                return self.open_quotation();
            }
            '{' => Kind::Open(Bracket::Curly),
            '}' => Kind::Close(Bracket::Curly),
            ',' => Kind::Comma,
            '|' if self.quotation.is_some_and(|it| it.start == self.offset()) => {
                return Ok(self.quotation_text());
            }
            '|' => Kind::Bar,
            '!' => Kind::Name(Atom::CUT),
            ';' => Kind::Name(Atom::SEMICOLON),
            '.' if self.is_at_stop() => Kind::End,
            '0'..='9' => return self.number(),
            '\'' | '"' | '`' => return self.quoted(first),
            '/' if self.rest.starts_with("/*") => return Err(self.unclosed_comment()),
            _ if chars::starts_name(first) => return Ok(self.name(chars::is_alphanumeric)),
            _ if self.options.flags.var_prefix && first != '_' && chars::starts_variable(first) => {
                return Ok(self.name(chars::is_alphanumeric));
            }
            _ if chars::starts_variable(first) => {
                self.take(chars::is_alphanumeric);
                return Ok(Kind::Variable);
            }
            _ if chars::is_symbol(first) => return Ok(self.name(chars::is_symbol)),
            _ => {
                let span = self.advance(first.len_utf8());
                return Err(mistakes::stray_character(first, span, self.rest));
            }
        };
        self.advance(1);
        Ok(single)
    }

    fn is_at_stop(&self) -> bool {
        self.rest[1..].chars().next().is_none_or(|next| chars::is_layout(next) || next == '%')
    }

    fn advance(&mut self, bytes: usize) -> Span {
        let start = self.offset();
        self.rest = &self.rest[bytes..];
        Span::new(start, start + bytes)
    }

    #[inline]
    fn take(&mut self, class: impl Fn(char) -> bool) -> &'a str {
        let taken = take_while::<_, _, ()>(class).parse(self.rest);
        let (rest, taken) = taken.expect("taking nothing is allowed");
        self.rest = rest;
        taken
    }

    #[inline]
    fn name(&mut self, class: impl Fn(char) -> bool) -> Kind {
        let name = self.take(class);
        Kind::Name(self.atoms.intern(name))
    }

    fn number(&mut self) -> Parsed<Kind> {
        let start = self.offset();
        let Ok((rest, number)) = number::unsigned_number(self.rest, self.options.iso) else {
            self.take(|next| next.is_ascii_digit() || next == '.');
            self.advance(self.rest.find(|next| !"eE+".contains(next)).unwrap_or(0));
            self.take(|next| next.is_ascii_digit());
            let span = Span::new(start, self.offset());
            return Err(SyntaxError::new("float_overflow", span, "this is too large for a float"));
        };
        if let Some(at) = self.operator_within(&self.rest[..self.rest.len() - rest.len()])
            && let Some(before) = number::parse_number(&self.rest[..at], false)
        {
            self.advance(at);
            return Ok(Kind::Number(self.heap.number(&before)));
        }
        self.rest = rest;
        Ok(Kind::Number(self.heap.number(&number)))
    }

    /// Where a fraction such as `1r3` is a number and an operator of the program's own.
    #[inline]
    fn operator_within(&mut self, number: &str) -> Option<usize> {
        let at = number.bytes().position(|byte| byte == b'r').filter(|_| !number.contains('\''))?;
        self.operators?.is_operator(self.atoms.intern(&number[at..])).then_some(at)
    }

    fn quoted(&mut self, quote: char) -> Parsed<Kind> {
        let start = self.advance(1).start;
        let Some(quoted) = quoted::quoted(self.rest, quote, self.options) else {
            self.long_quote.get_or_insert(start);
            self.rest = "";
            return Err(mistakes::unclosed_quote(self.text, start).cut_short());
        };
        self.rest = quoted.rest;
        if quoted.spans_lines {
            self.long_quote.get_or_insert(start);
            if self.options.iso {
                return Err(mistakes::unclosed_quote(self.text, start));
            }
        }
        if let Some(escape) = quoted.bad_escape {
            return Err(mistakes::bad_escape(escape, self.text.len() - escape.len()));
        }
        let form = match quote {
            '\'' => return Ok(Kind::QuotedName(self.atoms.intern(&quoted.content))),
            '"' => self.options.flags.double_quotes,
            _ => self.options.flags.back_quotes,
        };
        Ok(Kind::Text(form.build(self.heap, self.atoms, &quoted.content)))
    }

    /// Takes the brace of `{|Syntax||Text|}`, and finds the text.
    #[cold]
    fn open_quotation(&mut self) -> Parsed<Kind> {
        let brace = self.advance(1);
        if let Some(bars) = self.rest.find("||") {
            let Some(length) = self.rest[bars + 2..].find("|}") else {
                self.rest = "";
                let cause = "this quasi-quotation is never closed";
                return Err(SyntaxError::new("end_of_file_in_quasi_quotation", brace, cause)
                    .with_fix("end it with `|}`")
                    .cut_short());
            };
            self.quotation = Some(Span::new(brace.end + bars, brace.end + bars + length + 4));
        }
        Ok(Kind::Open(Bracket::Curly))
    }

    #[cold]
    fn quotation_text(&mut self) -> Kind {
        let Span { start, end } = self.quotation.take().expect("one is open");
        self.advance(end - start);
        Kind::Text(self.heap.string(&self.text[start + 2..end - 2]))
    }

    fn unclosed_comment(&mut self) -> Box<SyntaxError> {
        let span = self.advance(2);
        self.rest = "";
        SyntaxError::new("end_of_file_in_block_comment", span, "this comment is never closed")
            .with_fix("end it with `*/`")
            .cut_short()
    }
}

/// Shows `visit` the layout before each token of a clause, and tells whether
/// the full stop was reached. It leaves nothing on the heap.
fn scan(
    heap: &mut Heap,
    atoms: &mut Atoms,
    options: ReadOptions,
    text: &str,
    mut visit: impl FnMut(Span),
) -> bool {
    let top = heap.top();
    let mut lexer = Lexer::new(heap, atoms, options, None, text, text);
    let is_whole = loop {
        let start = lexer.offset();
        lexer.rest = skip_layout(lexer.rest);
        visit(Span::new(start, lexer.offset()));
        match lexer.rest.chars().next().map(|first| lexer.token(first)) {
            Some(Ok(Kind::End)) => break true,
            Some(Err(fault)) if fault.incomplete => break false,
            Some(_) => {}
            None => break false,
        }
    };
    heap.truncate(top);
    is_whole
}

/// Looks for a full stop in `text`, which starts between two tokens. If there is none, gives the
/// offset from which to look once more has been added.
pub fn seek_stop(
    heap: &mut Heap,
    atoms: &mut Atoms,
    options: ReadOptions,
    text: &str,
) -> Result<(), usize> {
    let mut passed = 0;
    if scan(heap, atoms, options, text, |layout| passed = layout.end) {
        Ok(())
    } else {
        Err(passed)
    }
}

/// The comments before and within the clause that `text` starts with. Lines that each start with
/// `%` count as one.
pub fn comments(heap: &mut Heap, atoms: &mut Atoms, options: ReadOptions, text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    scan(heap, atoms, options, text, |Span { mut start, end }| {
        while let Some(skipped) = text[start..end].find(['%', '/']) {
            let rest = &text[start + skipped..end];
            let is_line = rest.starts_with('%');
            let length =
                if is_line { rest.find('\n') } else { rest[2..].find("*/").map(|at| at + 4) };
            let span = Span::new(start + skipped, start + skipped + length.unwrap_or(rest.len()));
            match found.last_mut() {
                Some(last)
                    if is_line
                        && text[last.range()].starts_with('%')
                        && &text[last.end..span.start] == "\n" =>
                {
                    last.end = span.end
                }
                _ => found.push(span),
            }
            start = span.end;
        }
    });
    found
}

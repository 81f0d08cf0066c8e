//! JSON text to a term. What is open waits on an explicit stack, so any depth will do.
//! Comments, and a comma after the last item, are allowed.

use crate::builtins::dicts::sort_distinct;
use crate::builtins::text::text_term;
use crate::error::Error;
use crate::machine::Machine;
use crate::syntax::{TextAs, parse_number};
use crate::term::{Atom, Cell, Pair, Term};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub enum Objects {
    /// `json([Key=Value, ...])`, with the atom `json`.
    Terms(Atom),
    Dicts {
        tag_key: Option<Cell>,
        default_tag: Option<Cell>,
    },
}

#[derive(Clone, Copy)]
pub struct Style {
    pub objects: Objects,
    pub null: Cell,
    pub truth: Cell,
    pub falsehood: Cell,
    pub strings: TextAs,
}

pub enum Fault {
    Syntax { at: usize, name: &'static str, expected: &'static str },
    Raised(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Raised(error)
    }
}

type Parsed<T> = Result<T, Fault>;

pub struct Parser<'a> {
    machine: &'a mut Machine,
    text: &'a str,
    rest: &'a str,
    style: Style,
    /// The items, or the keys and values, of all that is open.
    parts: Vec<Cell>,
    /// The bracket that will close each, and where its parts start.
    open: Vec<(char, usize)>,
}

impl<'a> Parser<'a> {
    pub fn new(machine: &'a mut Machine, text: &'a str, style: Style) -> Parser<'a> {
        Parser { machine, text, rest: text, style, parts: Vec::new(), open: Vec::new() }
    }

    pub fn is_over(&mut self) -> bool {
        self.skip_layout();
        self.rest.is_empty()
    }

    /// The one value that the text holds.
    pub fn whole(&mut self) -> Parsed<Cell> {
        let mut follows_value = false;
        for step in 1_usize.. {
            if step.is_multiple_of(4096) {
                self.machine.check_interrupts()?;
                self.machine.ensure_cells(4 * (self.parts.len() + self.open.len()))?;
            }
            match self.open.last().copied() {
                None if follows_value => break,
                Some((closing, first)) if self.accept(closing) => self.close(closing, first)?,
                Some(_) if follows_value && self.accept(',') => {
                    follows_value = false;
                    continue;
                }
                Some((']', _)) if follows_value => {
                    return self.fault("illegal_array", "`,` or `]`");
                }
                Some(_) if follows_value => return self.fault("illegal_object", "`,` or `}`"),
                innermost => {
                    if matches!(innermost, Some(('}', _))) {
                        self.key()?;
                    }
                    if let Some([_, closing]) =
                        [['[', ']'], ['{', '}']].into_iter().find(|pair| self.accept(pair[0]))
                    {
                        self.open.push((closing, self.parts.len()));
                        continue;
                    }
                    let value = self.scalar()?;
                    self.parts.push(value);
                }
            }
            follows_value = true;
        }
        if self.is_over() { Ok(self.parts[0]) } else { self.fault("illegal_json", "to end") }
    }

    fn fault<T>(&self, name: &'static str, expected: &'static str) -> Parsed<T> {
        let name = if self.rest.is_empty() { "unexpected_end_of_file" } else { name };
        Err(Fault::Syntax { at: self.text.len() - self.rest.len(), name, expected })
    }

    #[inline]
    fn skip_layout(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while let Some(comment) = self.rest.strip_prefix('/') {
            let after = match comment.strip_prefix('*') {
                Some(block) => block.split_once("*/"),
                None if comment.starts_with('/') => comment.split_once('\n').or(Some(("", ""))),
                None => None,
            };
            let Some((_, after)) = after else { return };
            self.rest = after.trim_ascii_start();
        }
    }

    #[inline]
    fn accept(&mut self, mark: char) -> bool {
        self.skip_layout();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn key(&mut self) -> Parsed<()> {
        if !self.accept('"') {
            return self.fault("illegal_json", "a key in double quotes");
        }
        let name = self.string()?;
        self.parts.push(self.machine.atom(&name));
        if self.accept(':') { Ok(()) } else { self.fault("illegal_json", "`:` after a key") }
    }

    fn scalar(&mut self) -> Parsed<Cell> {
        if self.accept('"') {
            let text = self.string()?;
            return Ok(text_term(self.machine, &text, self.style.strings)?);
        }
        let is_part = |next: char| next.is_ascii_alphanumeric() || matches!(next, '+' | '-' | '.');
        let (word, rest) =
            self.rest.split_at(self.rest.find(|next| !is_part(next)).unwrap_or(self.rest.len()));
        let value = match word {
            "null" => self.style.null,
            "true" => self.style.truth,
            "false" => self.style.falsehood,
            _ if word.starts_with(|first: char| first == '-' || first.is_ascii_digit()) => {
                let Some(number) = self.number(word) else {
                    return self.fault("illegal_number", "a number that it can hold");
                };
                number
            }
            _ => return self.fault("illegal_json", "a value"),
        };
        self.rest = rest;
        Ok(value)
    }

    fn number(&mut self, word: &str) -> Option<Cell> {
        let heap = &mut self.machine.heap;
        if let Ok(small) = word.parse() {
            return Some(heap.integer(small));
        }
        if word.bytes().skip(1).all(|byte| byte.is_ascii_digit()) {
            return parse_number(word, false).map(|number| heap.number(&number));
        }
        word.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| heap.float(value))
    }

    /// What follows an opening quote.
    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let mut text = String::new();
        loop {
            let Some(end) = self.rest.bytes().position(|byte| matches!(byte, b'"' | b'\\')) else {
                self.rest = "";
                return self.fault("illegal_json", "a `\"` to close the string");
            };
            let (plain, rest) = self.rest.split_at(end);
            self.rest = rest;
            if let Some(after) = rest.strip_prefix('"') {
                self.rest = after;
                return Ok(if text.is_empty() { plain.into() } else { (text + plain).into() });
            }
            let Some((character, length)) = escape(rest) else {
                let expected = "an escape such as `\\n`, `\\u00e9` or a whole surrogate pair";
                return self.fault("illegal_string_escape", expected);
            };
            text.push_str(plain);
            text.push(character);
            self.rest = &rest[length..];
        }
    }

    fn close(&mut self, closing: char, first: usize) -> Parsed<()> {
        let (machine, parts) = (&mut *self.machine, &mut self.parts[first..]);
        let value = match self.style.objects {
            _ if closing == ']' => machine.heap.list(parts.iter().copied()),
            Objects::Terms(json) => {
                let pairs = parts.chunks(2).map(|pair| machine.heap.compound(Atom::EQUAL, pair));
                let pairs: Vec<_> = pairs.collect();
                let pairs = machine.heap.list(pairs);
                machine.heap.compound(json, &[pairs])
            }
            Objects::Dicts { tag_key, default_tag } => {
                let mut pairs = parts.as_chunks_mut().0;
                sort_distinct(machine, pairs)?;
                let at = pairs.iter().position(|pair: &Pair| Some(pair[0]) == tag_key);
                let own = at.and_then(|at| Some((at, name_in(machine, pairs[at][1])?)));
                if let Some((at, _)) = own {
                    pairs[..=at].rotate_right(1);
                    pairs = &mut pairs[1..];
                }
                let tag = own.map(|(_, tag)| tag).or(default_tag);
                let tag = tag.unwrap_or_else(|| machine.heap.new_var());
                machine.heap.dict(tag, pairs)
            }
        };
        self.open.pop();
        self.parts.truncate(first);
        self.parts.push(value);
        Ok(())
    }
}

fn name_in(machine: &mut Machine, value: Cell) -> Option<Cell> {
    match machine.heap.view(value) {
        Term::Atom(_) => Some(value),
        Term::String(text) => Some(machine.program.atoms.intern(text).into()),
        _ => None,
    }
}

/// The character that `text` starts by spelling with a backslash, and the length of that.
fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|it| !it.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let character = match text.as_bytes().get(1)? {
        &plain @ (b'"' | b'\\' | b'/') => plain.into(),
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let character = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()?;
            return Some((character, 6 * character.len_utf16()));
        }
    };
    Some((character, 2))
}

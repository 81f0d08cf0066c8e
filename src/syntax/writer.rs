//! Terms to text.
//!
//! What is still to be written waits on an explicit stack. Tokens go out with no space between them
//! unless they would otherwise read as one.

mod dicts;
mod text;

pub use text::CodesAsText;

use super::{Fixity, Operator, Operators, chars, quoted, write_number};
use crate::term::{Atom, Atoms, Cell, Heap, Map, Number, Set, Term};
use std::cell::RefCell;

const ARGUMENT_PRIORITY: u16 = 999;

/// The options of `write_term/2`. The default is what it does when given none.
#[derive(Clone, Copy, Debug)]
pub struct WriteOptions<'a> {
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write `'$VAR'(N)` as a variable's name.
    pub numbervars: bool,
    /// A space after each comma: `spacing(next_argument)`.
    pub space_after_comma: bool,
    /// Write lists as `'.'/2` terms.
    pub dotlists: bool,
    /// Write `{X}` even when operators are ignored.
    pub brace_terms: bool,
    /// Write for a reader of only the standard's syntax.
    pub iso: bool,
    /// Write lists of character codes in back quotes.
    pub codes_as_text: Option<CodesAsText>,
    /// Deeper parts become `...`; 0 sets no limit.
    pub max_depth: usize,
    /// The priority of the place where the term stands: an operator above it gets brackets.
    pub priority: u16,
    /// The text for dereferenced variables, and for the subterms at which cycles are cut.
    pub variable_names: Option<&'a Map<Cell, String>>,
    /// Writing stops once the text is longer, since a small term with sharing can spell a huge one.
    pub max_bytes: usize,
}

impl WriteOptions<'_> {
    pub const PLAIN: Self = WriteOptions {
        quoted: false,
        ignore_ops: false,
        numbervars: false,
        space_after_comma: false,
        dotlists: false,
        brace_terms: false,
        iso: false,
        codes_as_text: None,
        max_depth: 0,
        priority: 1200,
        variable_names: None,
        max_bytes: 1 << 28,
    };
    pub const WRITE: Self = WriteOptions { numbervars: true, ..Self::PLAIN };
    pub const WRITEQ: Self = WriteOptions { quoted: true, ..Self::WRITE };
    /// For answers and listings.
    pub const SPACED: Self = WriteOptions { space_after_comma: true, ..Self::WRITEQ };
}

/// What writing a term needs to know.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub heap: &'a Heap,
    pub atoms: &'a Atoms,
    pub operators: Operators<'a>,
    pub options: WriteOptions<'a>,
    /// Gets the number of each variable that is written as `_123`.
    pub numbered: Option<&'a RefCell<Set<usize>>>,
}

impl Writer<'_> {
    fn name_of(&self, term: Cell) -> Option<&String> {
        self.options.variable_names?.get(&term)
    }

    /// The text of `term`, which ends in `...` if it is longer than the options allow.
    pub fn text(&self, term: Cell) -> String {
        let mut text = String::new();
        if !self.append(&mut text, term) {
            text.push_str("...");
        }
        text
    }

    /// Appends the text of `term`, and tells whether it is whole. A cyclic term is written as
    /// `@(Template, [S_1 = Value, ...])`.
    #[must_use]
    pub fn append(&self, out: &mut String, term: Cell) -> bool {
        let start = out.len();
        let (steps, cycles) = Default::default();
        let mut printer = Printer { writer: self, out, start, steps, cycles, after: After::Other };
        let term = self.heap.deref(term);
        let place = Place { priority: self.options.priority, depth: 1, is_operand: false };
        let may_cycle = term.is_compound() && self.options.max_depth == 0;
        match if may_cycle { self.heap.cycle_entries(term) } else { Vec::new() } {
            entries if entries.is_empty() => printer
                .term(term, Place { is_operand: place.priority < ARGUMENT_PRIORITY, ..place }),
            entries if entries.iter().all(|entry| self.name_of(*entry).is_some()) => {
                printer.cycles = entries.into_iter().zip(1..).collect();
                printer.value(term, place);
            }
            entries => printer.plan_cyclic(term, &entries),
        }
        printer.finish()
    }
}

/// The name that `'$VAR'(number)` stands for: `A` to `Z`, then `A1` and so on.
pub fn numbered_variable_name(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

#[derive(Clone, Copy)]
struct Place {
    priority: u16,
    depth: usize,
    /// An operator's name needs brackets here.
    is_operand: bool,
}

impl Place {
    fn argument(depth: usize) -> Place {
        Place { priority: ARGUMENT_PRIORITY, depth, is_operand: false }
    }

    fn operand(self, priority: u16) -> Place {
        Place { priority, depth: self.depth + 1, is_operand: true }
    }
}

enum Step {
    Term(Cell, Place),
    /// A term at which a cycle is cut, as the equation that defines its name.
    Cycle(Cell),
    /// The arguments between two heap indices, each after a comma.
    Arguments(std::ops::Range<usize>, usize),
    /// What follows an item of a list.
    Tail(Cell, usize),
    /// The key of a dict, and its colon.
    Key(Cell),
    Infix(Atom),
    Postfix(Atom),
    Comma,
    Close(char),
}

/// What was written last, where that changes the need for a space.
#[derive(Clone, Copy, PartialEq)]
enum After {
    Minus,
    PrefixOperator,
    Other,
}

struct Printer<'a> {
    writer: &'a Writer<'a>,
    out: &'a mut String,
    start: usize,
    steps: Vec<Step>,
    cycles: Map<Cell, usize>,
    after: After,
}

impl Printer<'_> {
    fn finish(mut self) -> bool {
        let heap = self.writer.heap;
        while let Some(step) = self.steps.pop() {
            if self.out.len() - self.start > self.writer.options.max_bytes {
                return false;
            }
            match step {
                Step::Term(term, place) => self.term(heap.deref(term), place),
                Step::Cycle(term) => {
                    self.token(&format!("{}=", self.cycle_name(term)));
                    self.value(term, Place::argument(0).operand(699));
                }
                Step::Arguments(mut rest, depth) => {
                    if let Some(index) = rest.next() {
                        self.comma();
                        self.steps.push(Step::Arguments(rest, depth));
                        self.term(heap.deref(heap.get(index)), Place::argument(depth));
                    }
                }
                Step::Tail(tail, depth) => self.tail(heap.deref(tail), depth),
                Step::Key(key) => self.key(key),
                Step::Infix(name) => self.infix(name),
                Step::Postfix(name) => _ = self.name(name),
                Step::Comma => self.comma(),
                Step::Close(bracket) => self.out.push(bracket),
            }
        }
        true
    }

    fn cycle_name(&self, entry: Cell) -> String {
        self.writer.name_of(entry).cloned().unwrap_or_else(|| format!("S_{}", self.cycles[&entry]))
    }

    fn plan_cyclic(&mut self, term: Cell, entries: &[Cell]) {
        self.cycles = entries.iter().copied().zip(1..).collect();
        self.out.push_str("@(");
        self.steps.extend([Step::Close(')'), Step::Close(']')]);
        for &entry in entries.iter().rev() {
            self.steps.extend([Step::Cycle(entry), Step::Comma]);
        }
        self.steps.pop();
        self.steps.extend([Step::Close('['), Step::Comma, Step::Term(term, Place::argument(1))]);
    }

    /// Makes way for a token that starts with `first`, and tells whether that took a space.
    fn separate(&mut self, first: char) -> bool {
        let after = std::mem::replace(&mut self.after, After::Other);
        let Some(last) = self.out[self.start..].chars().next_back() else { return false };
        let needs_space = match first {
            '(' => after != After::Other,
            '0'..='9' if after == After::Minus => true,
            '\'' => last == '\'' || last.is_ascii_digit(),
            _ if chars::is_alphanumeric(first) => chars::is_alphanumeric(last),
            _ => chars::is_symbol(first) && chars::is_symbol(last),
        };
        if needs_space {
            self.out.push(' ');
        }
        needs_space
    }

    fn token(&mut self, text: &str) -> bool {
        let spaced = text.chars().next().is_some_and(|first| self.separate(first));
        self.out.push_str(text);
        spaced
    }

    fn name(&mut self, name: Atom) -> bool {
        let text = self.writer.atoms.text(name);
        if !(self.writer.options.quoted && quoted::needs_quotes(text)) {
            return self.token(text);
        }
        let spaced = self.separate('\'');
        quoted::write_quoted(self.out, text, '\'');
        spaced
    }

    fn comma(&mut self) {
        self.out.push_str(if self.writer.options.space_after_comma { ", " } else { "," });
    }

    fn infix(&mut self, name: Atom) {
        match name {
            Atom::COMMA => self.comma(),
            Atom::BAR => self.out.push('|'),
            _ if self.name(name) => self.out.push(' '),
            _ => {}
        }
    }

    fn bracket_if(&mut self, needed: bool) {
        if needed {
            self.token("(");
            self.steps.push(Step::Close(')'));
        }
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        (1..depth).contains(&self.writer.options.max_depth)
    }

    /// Writes the start of a dereferenced term, and plans the rest.
    fn term(&mut self, term: Cell, place: Place) {
        if self.is_too_deep(place.depth) {
            self.token("...");
        } else if self.cycles.contains_key(&term) {
            self.token(&self.cycle_name(term));
        } else {
            self.value(term, place);
        }
    }

    fn value(&mut self, term: Cell, place: Place) {
        let Writer { heap, operators, options, .. } = self.writer;
        match heap.view(term) {
            Term::Var => match options.variable_names.and_then(|names| names.get(&term)) {
                Some(name) => _ = self.token(name),
                None => {
                    self.writer
                        .numbered
                        .inspect(|numbers| _ = numbers.borrow_mut().insert(term.index()));
                    self.token(&format!("_{}", term.index()));
                }
            },
            Term::Atom(name) => {
                let is_prefix = || operators.readable(name, Fixity::Prefix).is_some();
                self.bracket_if(place.is_operand && (operators.is_operator(name) || is_prefix()));
                self.name(name);
            }
            Term::Number(number) => {
                self.separate(if is_negative(&number) { '-' } else { '0' });
                write_number(self.out, &number);
            }
            Term::String(text) if options.quoted => {
                self.separate('"');
                quoted::write_quoted(self.out, text, '"');
            }
            Term::String(text) => _ = self.token(text),
            Term::Compound(name, args) => self.compound(term, name, args, place),
        }
    }

    fn compound(&mut self, term: Cell, name: Atom, args: &[Cell], place: Place) {
        let options = &self.writer.options;
        let depth = place.depth + 1;
        match (name, args) {
            (Atom::DOT, [_, _]) if options.codes_as_text.is_some_and(|it| self.codes(term, it)) => {
            }
            (Atom::DOT, &[head, tail]) if !options.dotlists => {
                self.token("[");
                self.steps.push(Step::Tail(tail, depth));
                self.steps.push(Step::Term(head, Place::argument(depth)));
            }
            (Atom::CURLY, &[inner]) if options.brace_terms || !options.ignore_ops => {
                self.token("{");
                let inside = Place { priority: 1200, ..Place::argument(depth) };
                self.steps.extend([Step::Close('}'), Step::Term(inner, inside)]);
            }
            (Atom::NUMBERED_VAR, &[label]) if options.numbervars && self.numbered(label) => {}
            (Atom::DICT, _) if !options.iso && self.dict(term, depth) => {}
            (Atom::FIELD, &[dict, field])
                if !options.iso && !options.ignore_ops && self.field(dict, field, depth) => {}
            _ if !options.ignore_ops && self.operation(name, args, place) => {}
            _ => {
                self.name(name);
                self.out.push('(');
                self.steps.push(Step::Close(')'));
                let mut rest = self.writer.heap.arg_range(term);
                if rest.next().is_some() {
                    self.steps.extend((!rest.is_empty()).then_some(Step::Arguments(rest, depth)));
                    self.steps.push(Step::Term(args[0], Place::argument(depth)));
                }
            }
        }
    }

    /// Writes `'$VAR'(label)` as a variable, if the label names one.
    fn numbered(&mut self, label: Cell) -> bool {
        let Writer { heap, atoms, options, .. } = self.writer;
        match heap.view(label) {
            Term::Number(Number::Int(number @ 0..)) => {
                self.token(&numbered_variable_name(number as u64))
            }
            Term::Atom(name) if !options.iso && chars::is_variable_name(atoms.text(name)) => {
                self.token(atoms.text(name))
            }
            _ => return false,
        };
        true
    }

    /// Writes a compound term in operator notation, if its name is such an operator.
    fn operation(&mut self, name: Atom, args: &[Cell], place: Place) -> bool {
        let Some(operator) = self.operator_for(name, args.len()) else { return false };
        self.bracket_if(operator.priority > place.priority);
        let mut left = place.operand(operator.left_priority());
        // An operand that is open to its right would take this operator into itself.
        let is_open = |inner: Operator| {
            inner.specifier.fixity() != Fixity::Postfix
                && inner.right_priority() >= operator.priority
        };
        if left.priority == operator.priority
            && self.principal_operator(args[0]).is_some_and(is_open)
        {
            left.priority -= 1;
        }
        let left = Step::Term(args[0], left);
        let right = Step::Term(args[args.len() - 1], place.operand(operator.right_priority()));
        match operator.specifier.fixity() {
            Fixity::Infix => self.steps.extend([right, Step::Infix(name), left]),
            Fixity::Postfix => self.steps.extend([Step::Postfix(name), left]),
            Fixity::Prefix => {
                self.name(name);
                self.after = if name == Atom::MINUS { After::Minus } else { After::PrefixOperator };
                if name == Atom::MINUS
                    && self.writer.options.iso
                    && self.may_start_with_digit(args[0])
                {
                    self.bracket_if(true);
                    self.steps.push(Step::Term(
                        args[0],
                        Place { is_operand: false, ..place.operand(1200) },
                    ));
                } else {
                    self.steps.push(right);
                }
            }
        }
        true
    }

    /// The operator that a term with this name and arity is written with.
    fn operator_for(&self, name: Atom, arity: usize) -> Option<Operator> {
        let get = |fixity| self.writer.operators.get(name, fixity);
        match arity {
            1 => get(Fixity::Prefix).or_else(|| get(Fixity::Postfix)),
            2 => get(Fixity::Infix),
            _ => None,
        }
    }

    fn principal_operator(&self, term: Cell) -> Option<Operator> {
        let functor = self.writer.heap.functor(term)?;
        self.operator_for(functor.name(), functor.arity())
    }

    /// The standard reads `- 1` as a number, so such an operand of `-` gets brackets.
    fn may_start_with_digit(&self, operand: Cell) -> bool {
        match self.writer.heap.view(operand) {
            Term::Number(number) => !is_negative(&number),
            _ => self
                .principal_operator(operand)
                .is_some_and(|inner| inner.specifier.fixity() != Fixity::Prefix),
        }
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        if tail == Cell::NIL {
            return self.out.push(']');
        }
        if self.is_too_deep(depth + 1) {
            return self.out.push_str("|...]");
        }
        match self.writer.heap.uncons(tail).filter(|_| !self.cycles.contains_key(&tail)) {
            Some((head, tail)) => {
                self.comma();
                self.steps.push(Step::Tail(tail, depth + 1));
                self.term(self.writer.heap.deref(head), Place::argument(depth + 1));
            }
            None => {
                self.out.push('|');
                self.steps.push(Step::Close(']'));
                self.term(tail, Place::argument(depth));
            }
        }
    }
}

fn is_negative(number: &Number) -> bool {
    let value = number.to_f64();
    value.is_sign_negative() && !value.is_nan()
}

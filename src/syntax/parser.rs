//! Tokens to a term, by operator precedence.
//!
//! The parser alternates between wanting an operand and having one. Whatever is begun and waits for
//! an operand is a frame on an explicit stack, so nesting is limited only by memory.

mod dicts;

use super::error::Parsed;
use super::lexer::{Bracket, Kind, Token};
use super::mistakes::{self, Problem};
use super::operators::Origin;
use super::{
    Fixity, Operator, Operators, ReadOptions, ReadTerm, Shape, Span, SubtermSpans, Variable,
};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Map, Tag, Term};

const CLAUSE_PRIORITY: u16 = 1200;
const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy)]
struct Operand {
    cell: Cell,
    span: Span,
    priority: u16,
}

/// Which punctuation ends an operand, where it would otherwise be an operator.
#[derive(Clone, Copy, PartialEq)]
enum Separators {
    None,
    Comma,
    CommaAndBar,
}

/// What the place of an operand allows.
#[derive(Clone, Copy)]
struct Place {
    priority: u16,
    separators: Separators,
}

impl Place {
    const ENCLOSED: Place = Place { priority: CLAUSE_PRIORITY, separators: Separators::None };
}

#[derive(Clone, Copy)]
enum Begun {
    /// A prefix or infix operator, with its priority.
    Operator(Atom, u16),
    Arguments(Atom),
    Items,
    Tail,
    Round,
    Curly,
    /// Those of a dict, whose tag is the first operand.
    Pairs,
    /// The syntax of a quasi-quotation.
    Quotation,
}

struct Frame {
    begun: Begun,
    start: usize,
    /// The index of the token after its name or its opening bracket.
    opened: usize,
    /// Where its finished operands start on the operand stack.
    first_operand: usize,
    outer: Place,
}

#[derive(Default)]
pub(super) struct Stacks {
    frames: Vec<Frame>,
    operands: Vec<(Cell, Span)>,
    variable_positions: Map<Atom, usize>,
}

pub(super) struct Parser<'a> {
    heap: &'a mut Heap,
    atoms: &'a mut Atoms,
    operators: Operators<'a>,
    options: ReadOptions,
    text: &'a str,
    tokens: &'a [Token],
    stacks: &'a mut Stacks,
    next: usize,
    place: Place,
    variables: Vec<Variable>,
    spans: SubtermSpans,
    has_fields: bool,
    quotations: Vec<[Cell; 3]>,
}

impl<'a> Parser<'a> {
    pub fn new(
        heap: &'a mut Heap,
        atoms: &'a mut Atoms,
        operators: Operators<'a>,
        options: ReadOptions,
        text: &'a str,
        tokens: &'a [Token],
        stacks: &'a mut Stacks,
    ) -> Parser<'a> {
        stacks.frames.clear();
        stacks.operands.clear();
        stacks.variable_positions.clear();
        let (next, place, variables, spans) = (0, Place::ENCLOSED, vec![], Default::default());
        Parser {
            heap,
            atoms,
            operators,
            options,
            text,
            tokens,
            stacks,
            next,
            place,
            variables,
            spans,
            has_fields: false,
            quotations: Vec::new(),
        }
    }

    pub fn clause(mut self) -> Parsed<ReadTerm> {
        match self.term() {
            Ok(term) => {
                let span = self.tokens[0].span.to(self.peek(0).span);
                let term_span = span.to(self.tokens[self.next - 1].span);
                let (variables, subterm_spans) = (self.variables, self.spans);
                let (has_fields, quotations) = (self.has_fields, self.quotations);
                Ok(ReadTerm {
                    term,
                    variables,
                    span,
                    term_span,
                    subterm_spans,
                    has_fields,
                    quotations,
                })
            }
            Err(problem) => Err(mistakes::explain(problem, self.text, self.tokens, self.next)),
        }
    }

    fn term(&mut self) -> Result<Cell, Problem> {
        let mut operand = None;
        loop {
            operand = match operand {
                None => self.start_operand()?,
                Some(left) => match self.operator_after(left) {
                    Some((name, operator)) => self.apply(left, name, operator),
                    None if self.has_suffix(left) => self.suffix(left)?,
                    None => match self.stacks.frames.pop() {
                        Some(frame) => self.resume(frame, left)?,
                        None if self.peek(0).kind == Kind::End => return Ok(left.cell),
                        None => return Err(self.unexpected()),
                    },
                },
            };
        }
    }

    /// The token `ahead` places on. `End` repeats for ever.
    #[inline]
    fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    #[inline]
    fn accept(&mut self, kind: Kind) -> bool {
        let found = self.peek(0).kind == kind;
        self.next += usize::from(found);
        found
    }

    /// A finished operand that ends with the last token taken.
    #[inline]
    fn finished(
        &mut self,
        cell: Cell,
        shape: Shape,
        start: usize,
        priority: u16,
    ) -> Option<Operand> {
        let span = Span::new(start, self.tokens[self.next - 1].span.end);
        if self.options.subterm_spans {
            self.spans.shapes.push((shape, span));
        }
        Some(Operand { cell, span, priority })
    }

    #[inline]
    fn begin(&mut self, begun: Begun, start: usize, inner: Place) -> Option<Operand> {
        let outer = std::mem::replace(&mut self.place, inner);
        let first_operand = self.stacks.operands.len();
        self.stacks.frames.push(Frame { begun, start, opened: self.next, first_operand, outer });
        None
    }

    fn between(&self, separators: Separators) -> Place {
        let priority = if self.options.iso { ARGUMENT_PRIORITY } else { CLAUSE_PRIORITY };
        Place { priority, separators }
    }

    /// Takes a whole simple operand, or begins one that has parts.
    #[inline]
    fn start_operand(&mut self) -> Result<Option<Operand>, Problem> {
        let token = self.peek(0);
        let start = token.span.start;
        self.next += 1;
        Ok(match token.kind {
            Kind::Number(cell) => self.finished(cell, Shape::Leaf, start, 0),
            Kind::Text(cell) => self.finished(cell, Shape::Text, start, 0),
            Kind::Variable => {
                let variable = self.variable(token.span);
                self.finished(variable, Shape::Leaf, start, 0)
            }
            Kind::Name(name) | Kind::QuotedName(name) => return self.after_name(name, token),
            Kind::Open(Bracket::Round) => self.begin(Begun::Round, start, Place::ENCLOSED),
            Kind::Open(bracket) if self.accept(Kind::Close(bracket)) => {
                let name = if bracket == Bracket::Square { Atom::NIL } else { Atom::CURLY };
                let span = token.span.to(self.tokens[self.next - 1].span);
                return self.after_name(name, Token { kind: Kind::Name(name), span });
            }
            Kind::Open(Bracket::Square) => {
                self.begin(Begun::Items, start, self.between(Separators::CommaAndBar))
            }
            Kind::Open(Bracket::Curly)
                if self.peek(0).kind == Kind::Bar && self.has_quotation() =>
            {
                self.next += 1;
                self.begin(Begun::Quotation, start, self.between(Separators::CommaAndBar))
            }
            Kind::Open(Bracket::Curly) => self.begin(Begun::Curly, start, Place::ENCLOSED),
            Kind::Close(_) | Kind::Comma | Kind::Bar | Kind::End => {
                self.next -= 1;
                return Err(Problem::TermExpected);
            }
        })
    }

    fn is_quotation(&self, token: &Token) -> bool {
        matches!(token.kind, Kind::Text(_)) && self.text[token.span.range()].starts_with('|')
    }

    #[cold]
    fn has_quotation(&self) -> bool {
        self.tokens[self.next..].iter().any(|token| self.is_quotation(token))
    }

    /// Takes the text of a quasi-quotation. A variable stands for what that will become.
    #[cold]
    fn quotation(&mut self, syntax: Cell, start: usize) -> Result<Option<Operand>, Problem> {
        let token = self.peek(0);
        let (Kind::Text(text), true) = (token.kind, self.is_quotation(&token)) else {
            return Err(self.unexpected());
        };
        self.next += 1;
        let result = self.heap.new_var();
        self.quotations.push([syntax, text, result]);
        // Its one part is the syntax, as if in brackets.
        Ok(self.finished(result, Shape::Round, start, 0))
    }

    fn variable(&mut self, span: Span) -> Cell {
        let name = &self.text[span.range()];
        if name == "_" {
            return self.heap.new_var();
        }
        let name = self.atoms.intern(name);
        let position = *self.stacks.variable_positions.entry(name).or_insert_with(|| {
            self.variables.push(Variable { name, cell: self.heap.new_var(), span, occurrences: 0 });
            self.variables.len() - 1
        });
        self.variables[position].occurrences += 1;
        self.variables[position].cell
    }

    /// Goes on after a name where an operand starts.
    #[inline]
    fn after_name(&mut self, name: Atom, token: Token) -> Result<Option<Operand>, Problem> {
        let (start, next, iso) = (token.span.start, self.peek(0), self.options.iso);
        if token.touches(next) && self.accept(Kind::Open(Bracket::Round)) {
            if !iso && self.accept(Kind::Close(Bracket::Round)) {
                let term = self.heap.compound(name, &[]);
                return Ok(self.finished(
                    term,
                    Shape::Compound { name: token.span, arity: 0 },
                    start,
                    0,
                ));
            }
            return Ok(self.begin(Begun::Arguments(name), start, self.between(Separators::Comma)));
        }
        if name == Atom::MINUS
            && let Kind::Number(cell) = next.kind
            && (iso || token.kind == Kind::Name(name) && token.touches(next))
            && let Term::Number(number) = self.heap.view(cell)
        {
            self.next += 1;
            let negative = self.heap.number(&super::number::negated(number));
            return Ok(self.finished(negative, Shape::Leaf, start, 0));
        }
        if self.starts_term(0)
            && let Some(operator) = self.operators.readable(name, Fixity::Prefix)
            && self.takes_operand(token, operator)
        {
            if iso && operator.priority > self.place.priority {
                self.next -= 1;
                return Err(Problem::PriorityClash);
            }
            let priority = operator.right_priority().min(self.place.priority);
            let begun = Begun::Operator(name, operator.priority.min(self.place.priority));
            return Ok(self.begin(begun, start, Place { priority, ..self.place }));
        }
        if iso && self.is_operator_as_operand(name) {
            self.next -= 1;
            return Err(Problem::BareOperator);
        }
        Ok(self.finished(name.into(), Shape::Leaf, start, 0))
    }

    fn starts_term(&self, ahead: usize) -> bool {
        !matches!(self.peek(ahead).kind, Kind::Close(_) | Kind::Comma | Kind::Bar | Kind::End)
    }

    fn operator_at(&self, ahead: usize, fixity: Fixity) -> Option<Operator> {
        self.operators.readable(self.peek(ahead).name()?, fixity)
    }

    /// Whether the token must have a left operand to be an operator, and has a right one.
    fn looks_infix(&self, ahead: usize) -> bool {
        let (token, next) = (self.peek(ahead), self.peek(ahead + 1));
        self.operator_at(ahead, Fixity::Infix).is_some_and(|op| op.origin != Origin::Constraint)
            && self.operator_at(ahead, Fixity::Prefix).is_none()
            && !(token.touches(next) && next.kind == Kind::Open(Bracket::Round))
            && self.starts_term(ahead + 1)
    }

    /// Whether the prefix operator just taken applies to what follows, as in `dynamic mod/2`,
    /// rather than being a left operand, as in `dynamic = yes`.
    fn takes_operand(&self, token: Token, operator: Operator) -> bool {
        let is_quoted = matches!(token.kind, Kind::QuotedName(_)) && !self.options.iso;
        if is_quoted || operator.priority > self.place.priority {
            return self.operator_at(0, Fixity::Infix).is_none();
        }
        !self.looks_infix(0) || self.looks_infix(1)
    }

    /// The standard lets an operator be an argument, but not an operand, without brackets.
    fn is_operator_as_operand(&self, name: Atom) -> bool {
        let innermost = self.stacks.frames.last().map(|frame| frame.begun);
        let is_operand = matches!(innermost, Some(Begun::Operator(..)))
            || self.operator_at(0, Fixity::Infix).is_some();
        is_operand && self.operators.of_name(name).any(|op| op.origin == Origin::Declared)
    }

    /// The name that the next token has as an infix or postfix operator.
    #[inline]
    fn operator_name(&self) -> Option<Atom> {
        match self.peek(0).kind {
            Kind::QuotedName(Atom::COMMA | Atom::BAR) => None,
            Kind::Name(name) | Kind::QuotedName(name) => Some(name),
            Kind::Comma if self.place.separators == Separators::None => Some(Atom::COMMA),
            Kind::Bar if self.place.separators != Separators::CommaAndBar => Some(Atom::BAR),
            _ => None,
        }
    }

    /// The next token, if it is an operator that can have `left` as its operand here.
    #[inline]
    fn operator_after(&self, left: Operand) -> Option<(Atom, Operator)> {
        let name = self.operator_name()?;
        let fitting = |fixity| {
            self.operators.readable(name, fixity).filter(|operator| {
                operator.priority <= self.place.priority
                    && left.priority <= operator.left_priority()
            })
        };
        let operator = match (fitting(Fixity::Infix), fitting(Fixity::Postfix)) {
            (Some(infix), Some(_)) if self.starts_term(1) && !self.looks_infix(1) => infix,
            (infix, postfix) => postfix.or(infix)?,
        };
        Some((name, operator))
    }

    fn apply(&mut self, left: Operand, name: Atom, operator: Operator) -> Option<Operand> {
        self.next += 1;
        let (start, first_operand) = (left.span.start, self.stacks.operands.len());
        if operator.specifier.fixity() == Fixity::Postfix {
            self.stacks.operands.push((left.cell, left.span));
            let span = self.tokens[self.next - 1].span;
            return self.compound(name, Some(span), first_operand, start, operator.priority);
        }
        let inner = Place { priority: operator.right_priority(), ..self.place };
        self.begin(Begun::Operator(name, operator.priority), start, inner);
        self.stacks.operands.push((left.cell, left.span));
        None
    }

    /// Gives the innermost frame its next operand.
    #[inline]
    fn resume(&mut self, mut frame: Frame, last: Operand) -> Result<Option<Operand>, Problem> {
        let Frame { begun, start, opened, first_operand, outer } = frame;
        let name_span = |parser: &Self| parser.tokens[opened - 1].span;
        self.stacks.operands.push((last.cell, last.span));
        let closing = match begun {
            Begun::Operator(name, priority) => {
                self.place = outer;
                return Ok(self.compound(
                    name,
                    Some(name_span(self)),
                    first_operand,
                    start,
                    priority,
                ));
            }
            Begun::Quotation => {
                self.place = outer;
                self.stacks.operands.pop();
                return self.quotation(last.cell, start);
            }
            Begun::Arguments(_) | Begun::Items if self.accept(Kind::Comma) => None,
            Begun::Pairs if self.accept(Kind::Comma) => self.key().map(|_| None)?,
            Begun::Items if self.accept(Kind::Bar) => {
                frame.begun = Begun::Tail;
                None
            }
            Begun::Tail if matches!(self.peek(0).kind, Kind::Comma | Kind::Bar) => {
                return Err(Problem::MoreAfterTail);
            }
            Begun::Arguments(_) | Begun::Round => Some(Bracket::Round),
            Begun::Items | Begun::Tail => Some(Bracket::Square),
            Begun::Curly | Begun::Pairs => Some(Bracket::Curly),
        };
        let Some(closing) = closing else {
            self.stacks.frames.push(frame);
            return Ok(None);
        };
        if !self.accept(Kind::Close(closing)) {
            return Err(self.unexpected());
        }
        self.place = outer;
        Ok(match begun {
            Begun::Arguments(name) => {
                let span = Span::new(start, name_span(self).start);
                self.compound(name, Some(span), first_operand, start, 0)
            }
            Begun::Curly => self.compound(Atom::CURLY, None, first_operand, start, 0),
            Begun::Pairs => self.dict(first_operand, start)?,
            Begun::Items => self.list(first_operand, start, None),
            Begun::Tail => {
                self.stacks.operands.pop();
                self.list(first_operand, start, Some(last.cell))
            }
            Begun::Round | Begun::Operator(..) | Begun::Quotation => {
                self.stacks.operands.pop();
                self.finished(last.cell, Shape::Round, start, 0)
            }
        })
    }

    /// What is wrong with the token that follows a finished operand.
    fn unexpected(&self) -> Problem {
        let is_operator = |name| {
            let fixities = [Fixity::Infix, Fixity::Postfix];
            fixities.iter().any(|&fixity| self.operators.readable(name, fixity).is_some())
        };
        match self.operator_name() {
            Some(name) if is_operator(name) => Problem::PriorityClash,
            _ => Problem::OperatorExpected,
        }
    }

    /// Builds a compound term of the operands from `first` on. Only `{}` has no span for its name.
    #[inline]
    fn compound(
        &mut self,
        name: Atom,
        name_span: Option<Span>,
        first: usize,
        start: usize,
        priority: u16,
    ) -> Option<Operand> {
        let arity = self.stacks.operands.len() - first;
        let shape = name_span.map_or(Shape::Curly, |name| Shape::Compound { name, arity });
        let term = self.heap.begin_compound(Functor::new(name, arity));
        for (cell, span) in self.stacks.operands.drain(first..) {
            if self.options.subterm_spans {
                self.spans.arguments.push((self.heap.top(), span));
            }
            self.heap.push(cell);
        }
        self.finished(term, shape, start, priority)
    }

    /// Builds a list of the operands from `first` on.
    fn list(&mut self, first: usize, start: usize, tail: Option<Cell>) -> Option<Operand> {
        let items = &self.stacks.operands[first..];
        let list =
            self.heap.list_with_tail(items.iter().map(|item| item.0), tail.unwrap_or(Cell::NIL));
        let shape = Shape::List { items: items.len(), has_tail: tail.is_some() };
        debug_assert_eq!(list.tag(), Tag::List);
        if self.options.subterm_spans {
            let slots = (list.index()..).step_by(2);
            self.spans.arguments.extend(slots.zip(items.iter().map(|item| item.1)));
        }
        self.stacks.operands.truncate(first);
        self.finished(list, shape, start, 0)
    }
}

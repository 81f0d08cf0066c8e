//! Working out what the writer of a faulty clause meant, and how to say so.
//!
//! The parser only knows where it got stuck. The tokens around that place usually show one of the
//! mistakes that people make, each of which has its own cause and fix here.

mod brackets;
mod characters;
mod foreign;

pub(super) use characters::{bad_escape, blames_its_own_token, stray_character, unclosed_quote};
pub(super) use foreign::foreign_line;

use super::lexer::{Bracket, Kind, Token};
use super::{Span, SyntaxError, chars};
use brackets::{open_brackets, unbalanced_bracket};

/// Why the parser stopped at a token.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Problem {
    TermExpected,
    OperatorExpected,
    PriorityClash,
    BareOperator,
    MoreAfterTail,
}

type Mistake = Box<SyntaxError>;

/// A clause that the parser gave up on at `tokens[at]`.
struct Scene<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
}

pub(super) fn explain(problem: Problem, text: &str, tokens: &[Token], at: usize) -> Mistake {
    let scene = Scene { text, tokens, at };
    let (span, shown) = (tokens[at].span, scene.show(at));
    let recognised = scene.look_alike().or_else(|| scene.foreign());
    recognised.or_else(|| unbalanced_bracket(text, tokens)).unwrap_or_else(|| match problem {
        Problem::TermExpected => scene.missing_term(),
        Problem::OperatorExpected => scene.missing_operator(),
        Problem::PriorityClash => scene.clash(),
        Problem::BareOperator => {
            SyntaxError::new("operator_clash", span, format!("the operator {shown} is an operand"))
                .with_fix("put it in brackets")
        }
        Problem::MoreAfterTail => {
            SyntaxError::new("list_rest", span, "only the tail of the list may follow `|`")
                .with_fix("put the items first, as in `[A, B|Tail]`")
        }
    })
}

impl Scene<'_> {
    fn source(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    /// A token as a message quotes it.
    fn show(&self, index: usize) -> String {
        let source = self.source(index);
        if self.tokens[index].kind == Kind::End {
            return "the end of the clause".into();
        }
        let shown: String =
            source.chars().take(30).take_while(|c| !chars::is_invisible(*c)).collect();
        format!("`{shown}{}`", if shown.len() < source.len() { "..." } else { "" })
    }

    fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.gap_before(index).contains('\n')
    }

    fn gap_before(&self, index: usize) -> &str {
        &self.text[self.tokens[index - 1].span.end..self.tokens[index].span.start]
    }

    /// Whether a token starts an unindented line, as clauses do.
    fn is_at_margin(&self, index: usize) -> bool {
        index > 0 && self.gap_before(index).ends_with('\n')
    }

    fn look_alike(&self) -> Option<Mistake> {
        let mut read = self.tokens.iter().take(self.at + 1);
        read.find_map(|token| characters::look_alike(self.text, token.span))
    }

    /// A `.` that is neither a full stop nor a decimal point.
    fn stray_dot(&self) -> Option<Mistake> {
        let dot = (self.at - 1..=self.at).find(|&index| self.source(index).starts_with('.'))?;
        let (span, after) = (self.tokens[dot].span, self.source(dot + 1));
        let (cause, fix) = if after.starts_with(|first: char| first.is_ascii_digit()) {
            ("a decimal point needs a digit on each side", "write a `0` before it")
        } else if self.source(dot).starts_with("..") {
            ("there is more than one full stop here", "write one")
        } else if open_brackets(&self.tokens[..dot]) != Ok(vec![]) {
            (
                "a `.` cannot stand inside a name",
                "put the whole name in quotes, as in `'family.pl'`",
            )
        } else {
            ("a full stop ends a clause only before white space", "put a space after it")
        };
        Some(SyntaxError::new("operator_expected", span, cause).with_fix(fix))
    }

    /// The goal or head that ends with the token before `index`, if it is short enough to quote.
    fn term_before(&self, index: usize) -> String {
        let last = self.tokens[index - 1];
        let open = open_brackets(&self.tokens[..index - 1]).unwrap_or_default();
        let name = open.last().and_then(|opening| opening.checked_sub(1));
        let name = name.filter(|&name| {
            matches!(last.kind, Kind::Close(_)) && self.tokens[name].name().is_some()
        });
        let written = name.map(|name| &self.text[self.tokens[name].span.to(last.span).range()]);
        match written.filter(|text| text.len() <= 40 && !text.contains(chars::is_invisible)) {
            Some(text) => format!("`{text}`"),
            None => self.show(index - 1),
        }
    }

    fn missing_term(&self) -> Mistake {
        let (token, shown) = (self.tokens[self.at], self.show(self.at));
        let name = match token.kind {
            Kind::End => "end_of_clause",
            Kind::Comma | Kind::Bar => "quoted_punctuation",
            _ => "cannot_start_term",
        };
        let Some(before) = self.at.checked_sub(1) else {
            let error = SyntaxError::new(name, token.span, "no clause comes before this");
            return error.with_fix("remove it, or the full stop that ends the clause above");
        };
        let previous = self.tokens[before];
        match previous.kind {
            Kind::Comma => {
                let cause = format!("nothing stands between this comma and {shown}");
                SyntaxError::new(name, previous.span, cause).with_fix("remove the comma")
            }
            Kind::Name(_) | Kind::Bar => {
                let cause = format!("{} has nothing on its right", self.show(before));
                SyntaxError::new("operator_balance", previous.span, cause)
                    .with_fix("add what is missing, or remove it")
            }
            _ => SyntaxError::new(name, token.span, format!("a term is missing before {shown}")),
        }
    }

    fn missing_operator(&self) -> Mistake {
        let (at, before) = (self.at, self.at - 1);
        let (token, previous) = (self.tokens[at], self.tokens[before]);
        let (shown, shown_before) = (self.show(at), self.term_before(at));
        let error = |span, cause: &str| SyntaxError::new("operator_expected", span, cause);
        let opens = token.kind == Kind::Open(Bracket::Round);
        let is_enclosed = open_brackets(&self.tokens[..at]) != Ok(vec![]);
        let is_in_head = !is_enclosed
            && !(0..at).any(|index| matches!(self.source(index), ":-" | "-->" | "=>" | "?-"));
        if let Some(dot) = self.stray_dot() {
            return dot;
        }
        if matches!(self.source(before), ";" | "->")
            && before > 0
            && self.tokens[before - 1].kind == Kind::Comma
        {
            let cause = format!("nothing stands between this comma and {shown_before}");
            return error(self.tokens[before - 1].span, &cause).with_fix("remove the comma");
        }
        if opens && previous.kind == Kind::Variable && previous.touches(token) {
            let call =
                format!(", or write `call({}, ...)` if it holds a goal", self.source(before));
            let is_bound = (0..before).any(|index| self.source(index) == self.source(before));
            return error(previous.span, &format!("{shown_before} is a variable, not a name"))
                .with_fix(format!(
                    "start a name with a lower-case letter{}",
                    if is_bound { &call } else { "" }
                ));
        }
        if self.is_at_margin(at) && !is_enclosed {
            return error(previous.span, &format!("no full stop or comma follows {shown_before}"))
                .with_fix("end the clause with a full stop, or go on after a comma");
        }
        if is_in_head
            && previous.kind == Kind::Close(Bracket::Round)
            && !self.source(at).starts_with(chars::is_symbol)
        {
            return error(previous.span, &format!("no `:-` or full stop follows {shown_before}"))
                .with_fix(
                    "write `:-` between a rule's head and its body, or end a fact with a full stop",
                );
        }
        if self.starts_line(at) {
            return error(previous.span, &format!("no comma or full stop follows {shown_before}"))
                .with_fix("put a comma at the end of this line");
        }
        if opens && previous.name().is_some() {
            let gap = Span::new(previous.span.end, token.span.start);
            return error(gap, &format!("a space parts {shown_before} from its arguments"))
                .with_fix("remove the space before `(`");
        }
        let fix = match (previous.kind, token.kind) {
            (Kind::Number(_), Kind::Name(_) | Kind::Variable) if previous.touches(token) => {
                "a name cannot start with a digit, and a product needs `*`"
            }
            (Kind::QuotedName(_), _) if previous.touches(token) => {
                r"a quote inside quotes is written `\'`"
            }
            (Kind::Name(_), Kind::Open(Bracket::Square)) if previous.touches(token) => {
                "arguments go in round brackets, as in `name([A, B])`"
            }
            (Kind::Variable, Kind::Open(Bracket::Square)) if previous.touches(token) => {
                "write `nth0(Index, List, Item)` for an item of a list"
            }
            (_, Kind::Name(_)) if self.source(at).starts_with(chars::is_symbol) => {
                let fix = match self
                    .source(at)
                    .strip_suffix('-')
                    .or(self.source(at).strip_suffix("\\+"))
                {
                    Some(first) if !first.is_empty() => {
                        format!(
                            "put a space between the two: `{first} {}`",
                            &self.source(at)[first.len()..]
                        )
                    }
                    _ => "put a space between operators that touch, or declare a new one with op/3"
                        .into(),
                };
                return error(token.span, &format!("{shown} is not an operator")).with_fix(fix);
            }
            (Kind::Name(_), Kind::Name(_))
                if is_in_head && self.tokens[at + 1].kind != Kind::End =>
            {
                "a fact is written as `likes(john, mary).`, unless op/3 declares an operator for it"
            }
            (Kind::Name(_) | Kind::Variable, Kind::Name(_)) => {
                "add a comma or an operator, or put text of several words in quotes"
            }
            _ => "add a comma or an operator between them",
        };
        error(token.span, &format!("nothing joins {shown} to {shown_before}")).with_fix(fix)
    }

    fn clash(&self) -> Mistake {
        let span = self.tokens[self.at].span;
        if matches!(self.source(self.at), ":-" | "-->") {
            let head = (1..=self.at).rev().find(|&index| self.is_at_margin(index));
            let span = head.map_or(span, |head| self.tokens[head - 1].span);
            return SyntaxError::new("operator_clash", span, "one clause runs into the next")
                .with_fix("end each clause with a full stop");
        }
        let cause = format!("{} cannot be chained with the operator before it", self.show(self.at));
        SyntaxError::new("operator_clash", span, cause)
            .with_fix("add brackets, or write a goal for each comparison, as in `1 < X, X < 9`")
    }
}

/// The text is over, and `tokens` has no full stop.
pub(super) fn no_stop(text: &str, tokens: &[Token]) -> Mistake {
    let scene = Scene { text, tokens, at: tokens.len() };
    let recognised = scene.look_alike().or_else(|| scene.percent_for_remainder());
    let mut error = recognised.or_else(|| unbalanced_bracket(text, tokens)).unwrap_or_else(|| {
        let span = tokens.last().map_or(Span::new(text.len(), text.len()), |last| last.span);
        let fix = match &text[span.range()] {
            last @ (";" | ",") => format!("end each clause with a full stop, not `{last}`"),
            _ => "end the clause with a full stop".into(),
        };
        SyntaxError::new("end_of_file", span, "the text ends in the middle of a clause")
            .with_fix(fix)
    });
    error.name = "end_of_file";
    error
}

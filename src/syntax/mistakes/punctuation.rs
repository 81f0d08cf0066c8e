//! A comma, a full stop or an operator that is missing, or is one too many.

use super::brackets::open_brackets;
use super::{Mistake, Scene};
use crate::syntax::lexer::{Bracket, Kind};
use crate::syntax::{Span, SyntaxError, chars};

impl Scene<'_> {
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

    pub(super) fn missing_term(&self) -> Mistake {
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
                SyntaxError::new(name, previous.span, cause)
                    .with_fix("remove the comma")
                    .replaced_by("")
                    .safe_if(token.kind == Kind::End)
            }
            Kind::Name(_) | Kind::Bar => {
                let cause = format!("{} has nothing on its right", self.show(before));
                SyntaxError::new("operator_balance", previous.span, cause)
                    .with_fix("add what is missing, or remove it")
            }
            _ => SyntaxError::new(name, token.span, format!("a term is missing before {shown}")),
        }
    }

    pub(super) fn missing_operator(&self) -> Mistake {
        let (at, before) = (self.at, self.at - 1);
        let (token, previous) = (self.tokens[at], self.tokens[before]);
        let (shown, shown_before) = (self.show(at), self.term_before(at));
        let error = |span, cause: &str| SyntaxError::new("operator_expected", span, cause);
        let opens = token.kind == Kind::Open(Bracket::Round);
        let is_enclosed = open_brackets(&self.tokens[..at]) != Ok(vec![]);
        let is_in_head = !is_enclosed && !self.is_in_body(at);
        if let Some(dot) = self.stray_dot() {
            return dot;
        }
        if matches!(self.source(before), ";" | "->")
            && before > 0
            && self.tokens[before - 1].kind == Kind::Comma
        {
            let cause = format!("nothing stands between this comma and {shown_before}");
            return error(self.tokens[before - 1].span, &cause)
                .with_fix("remove the comma")
                .replaced_by("")
                .safe_if(true);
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
                .with_fix("end the clause with a full stop, or go on after a comma")
                .followed_by(".")
                .safe_if(is_in_head && previous.kind == Kind::Close(Bracket::Round));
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
                .with_fix("put a comma at the end of this line")
                .followed_by(",");
        }
        if opens && previous.name().is_some() {
            let gap = Span::new(previous.span.end, token.span.start);
            return error(gap, &format!("a space parts {shown_before} from its arguments"))
                .with_fix("remove the space before `(`")
                .replaced_by("")
                .safe_if(
                    self.gap_before(at).trim().is_empty()
                        && !["if", "while", "for", "then", "else"].contains(&self.source(before)),
                );
        }
        let fix = match (previous.kind, token.kind) {
            (Kind::Number(_), Kind::Name(_))
                if previous.touches(token)
                    && let Some(Ok(under)) =
                        self.source(at).strip_prefix('r').map(str::parse::<u64>) =>
            {
                match under {
                    0 => "a fraction cannot have 0 under it",
                    _ => "a fraction such as `1r3` is two decimal integers, and `--iso` has none",
                }
            }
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
                return self.unknown_operator();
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

    fn unknown_operator(&self) -> Mistake {
        let written = self.source(self.at);
        let fix = match written.strip_suffix('-').or(written.strip_suffix("\\+")) {
            Some(first) if !first.is_empty() => {
                format!("put a space between the two: `{first} {}`", &written[first.len()..])
            }
            _ => "put a space between operators that touch, or declare a new one with op/3".into(),
        };
        let cause = format!("{} is not an operator", self.show(self.at));
        SyntaxError::new("operator_expected", self.tokens[self.at].span, cause).with_fix(fix)
    }

    pub(super) fn clash(&self) -> Mistake {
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

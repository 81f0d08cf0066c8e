//! Working out what the writer of a faulty clause meant, and how to say so.
//!
//! The parser only knows where it got stuck. The tokens around that place usually show one of the
//! mistakes that people make, each of which has its own cause and fix here.

use super::lexer::{Bracket, Kind, Token};
use super::{Span, SyntaxError, chars};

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

/// Operators of other languages, with the way to say them in Prolog.
const FOREIGN_OPERATORS: &[(&[&str], &str)] = &[
    (&["<=", "≤"], "write `=<` for \"less than or equal\""),
    (&["=>", "≥"], "write `>=` for \"greater than or equal\""),
    (&["!=", "!==", "<>", "/=", "=/=", "~=", "≠"], r"write `\=` for terms, or `=\=` for numbers"),
    (&["===", "equals"], "write `==` for terms, or `=:=` for numbers"),
    (&["#<="], "write `#=<`"),
    (&["#=>"], "write `#>=` to compare, or `#==>` for \"implies\""),
    (&["#!=", "#/=", "#<>", r"#=\="], r"write `#\=`"),
    (&["#<=>"], "write `#<==>`"),
    (&["&&", "&", "and", "∧"], "write `,` for \"and\""),
    (&["||", "or", "∨"], "write `;` for \"or\""),
    (&["<-", "←", "if", ":--", "-:", "::-"], "write `:-` between a rule's head and its body"),
    (&["then", "else"], "write `( If -> Then ; Else )`"),
    (&["+=", "-=", "*=", "++", "--"], "a variable never changes: write `Next is N + 1`"),
    (&["×"], "write `*`"),
    (&["÷"], "write `/`"),
];

/// A clause that the parser gave up on at `tokens[at]`.
struct Scene<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
}

pub(super) fn explain(problem: Problem, text: &str, tokens: &[Token], at: usize) -> Mistake {
    let scene = Scene { text, tokens, at };
    let (span, shown) = (tokens[at].span, scene.show(at));
    let recognised = scene.foreign_comment().or_else(|| scene.foreign_operator());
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

    fn foreign_comment(&self) -> Option<Mistake> {
        let marker = (self.at.saturating_sub(2)..=self.at).find(|&index| {
            let source = self.source(index);
            let is_marker = source.starts_with("//") || ["#", "##", "--"].contains(&source);
            let follows_goal = || self.tokens[index - 1].kind == Kind::Comma;
            is_marker && (self.starts_line(index) || follows_goal())
        })?;
        let cause = format!("{} does not start a comment in Prolog", self.show(marker));
        let error = SyntaxError::new("operator_expected", self.tokens[marker].span, cause);
        Some(error.with_fix("start it with `%`, or put it between `/*` and `*/`"))
    }

    fn foreign_operator(&self) -> Option<Mistake> {
        // Some, such as `!=` and `||`, are two tokens.
        let (at, before) = (self.at, self.at.saturating_sub(1));
        [(at, at + 1), (before, at), (at, at)].into_iter().find_map(|(first, last)| {
            let span = self.tokens[first].span.to(self.tokens.get(last)?.span);
            let written = &self.text[span.range()];
            let (_, fix) = FOREIGN_OPERATORS.iter().find(|row| row.0.contains(&written))?;
            let cause = format!("`{written}` is not an operator that can stand here");
            Some(SyntaxError::new("operator_expected", span, cause).with_fix(*fix))
        })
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
            }
            _ => SyntaxError::new(name, token.span, format!("a term is missing before {shown}")),
        }
    }

    fn missing_operator(&self) -> Mistake {
        let (at, before) = (self.at, self.at - 1);
        let (token, previous) = (self.tokens[at], self.tokens[before]);
        let (shown, shown_before) = (self.show(at), self.show(before));
        let error = |span, cause: &str| SyntaxError::new("operator_expected", span, cause);
        let opens = token.kind == Kind::Open(Bracket::Round);
        if self.source(at).starts_with('.') {
            return error(token.span, "a full stop ends a clause only before white space")
                .with_fix("put a space after it, or digits on both sides of a decimal point");
        }
        if opens && previous.kind == Kind::Variable && previous.touches(token) {
            return error(previous.span, &format!("{shown_before} is a variable, not a name"))
                .with_fix("start a name with a lower-case letter, or use call/N on a variable");
        }
        if self.source(before) == "not" && !opens {
            return error(previous.span, "`not` is not an operator").with_fix(r"write `\+ Goal`");
        }
        if self.source(before) == "if" {
            return error(previous.span, "Prolog has no `if`")
                .with_fix("write `( If -> Then ; Else )`");
        }
        if self.is_at_margin(at) && open_brackets(&self.tokens[..at]) == Ok(vec![]) {
            return error(previous.span, &format!("no full stop or comma follows {shown_before}"))
                .with_fix("end the clause with a full stop, or go on after a comma");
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
            (_, Kind::Open(Bracket::Square)) if previous.touches(token) => {
                "use nth0/3 or nth1/3 for an item of a list, and round brackets for arguments"
            }
            (_, Kind::Name(_)) if self.source(at).starts_with(chars::is_symbol) => {
                return error(token.span, &format!("{shown} is not an operator")).with_fix(
                    "put a space between operators that touch, or declare a new one with op/3",
                );
            }
            _ => "add a comma or an operator, or put text of several words in quotes",
        };
        error(token.span, &format!("nothing joins {shown} to {shown_before}")).with_fix(fix)
    }

    fn clash(&self) -> Mistake {
        let span = self.tokens[self.at].span;
        if matches!(self.source(self.at), ":-" | "-->") {
            let head = (1..self.at).rev().find(|&index| self.is_at_margin(index));
            let span = head.map_or(span, |head| self.tokens[head - 1].span);
            return SyntaxError::new("operator_clash", span, "one clause runs into the next")
                .with_fix("end each clause with a full stop");
        }
        let cause = format!("{} cannot be chained with the operator before it", self.show(self.at));
        SyntaxError::new("operator_clash", span, cause)
            .with_fix("add brackets, or write a goal for each comparison, as in `1 < X, X < 9`")
    }
}

/// The positions of the brackets that stay open, or else those of the first closing bracket that
/// does not match and of what is open there.
fn open_brackets(tokens: &[Token]) -> Result<Vec<usize>, (usize, Option<usize>)> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open(_) => open.push(index),
            Kind::Close(bracket) => match open.pop() {
                Some(opening) if tokens[opening].kind == Kind::Open(bracket) => {}
                opening => return Err((index, opening)),
            },
            _ => {}
        }
    }
    Ok(open)
}

fn unbalanced_bracket(text: &str, tokens: &[Token]) -> Option<Mistake> {
    let source = |index: usize| &text[tokens[index].span.range()];
    let (opening, limit) = match open_brackets(tokens) {
        Ok(open) => (*open.last()?, "the end of the clause".to_string()),
        Err((closing, Some(opening))) => (opening, format!("`{}`", source(closing))),
        Err((closing, None)) => {
            let cause = format!("this `{}` closes nothing", source(closing));
            let error = SyntaxError::new("cannot_start_term", tokens[closing].span, cause);
            return Some(error.with_fix("remove it, or add the bracket that opens it"));
        }
    };
    let closing = match tokens[opening].kind {
        Kind::Open(Bracket::Square) => ']',
        Kind::Open(Bracket::Curly) => '}',
        _ => ')',
    };
    let cause = format!("this `{}` is not closed before {limit}", source(opening));
    let error = SyntaxError::new("operator_expected", tokens[opening].span, cause);
    Some(error.with_fix(format!("close it with `{closing}`")))
}

/// The text is over, and `tokens` has no full stop.
pub(super) fn no_stop(text: &str, tokens: &[Token]) -> Mistake {
    let mut error = unbalanced_bracket(text, tokens).unwrap_or_else(|| {
        let span = tokens.last().map_or(Span::new(text.len(), text.len()), |last| last.span);
        SyntaxError::new("end_of_file", span, "the text ends in the middle of a clause")
            .with_fix("end the clause with a full stop")
    });
    error.name = "end_of_file";
    error
}

pub(super) fn stray_character(character: char, span: Span) -> Mistake {
    let (cause, fix) = if chars::is_curly_quote(character) {
        (format!("`{character}` is a curly quote"), "write a straight one: `'` or `\"`")
    } else if chars::is_dash(character) {
        (format!("`{character}` is a typographic dash"), "write a plain minus sign: `-`")
    } else {
        (format!("the character U+{:04X} cannot stand here", character as u32), "remove it")
    };
    SyntaxError::new("illegal_character", span, cause).with_fix(fix)
}

pub(super) fn unclosed_quote(text: &str, start: usize) -> Mistake {
    let span = Span::new(start, start + 1);
    let quote = &text[span.range()];
    SyntaxError::new("end_of_file_in_quoted", span, "this quote is not closed on its line")
        .with_fix(format!("close it with `{quote}`; inside quotes, write one as `\\{quote}`"))
}

/// `escape` is the text from a backslash on, which stands at `start`.
pub(super) fn bad_escape(escape: &str, start: usize) -> Mistake {
    let length: usize = escape.chars().take(2).map(char::len_utf8).sum();
    let span = Span::new(start, start + length);
    SyntaxError::new("undefined_char_escape", span, "this backslash starts no valid escape")
        .with_fix(r"write `\\` for a backslash")
}

/// Whether an error stands by itself, and is no echo of an unclosed quote before it.
pub(super) fn blames_its_own_token(error: &SyntaxError) -> bool {
    matches!(error.name, "undefined_char_escape" | "float_overflow")
}

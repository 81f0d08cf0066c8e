//! Text that is not Prolog: habits from other languages, and what comes along with a paste.

use super::{Mistake, Scene};
use crate::syntax::lexer::Kind;
use crate::syntax::{Span, SyntaxError, chars};

/// Operators of other languages, parted by spaces; what takes their place, if only one thing can;
/// and the rest of the advice.
const FOREIGN_OPERATORS: &[(&str, Option<&str>, &str)] = &[
    ("<= ≤", Some("=<"), " for \"less than or equal\""),
    ("=> ≥", Some(">="), " for \"greater than or equal\""),
    ("!= !== <> /= =/= ~= ≠", None, r"write `\=` for terms, or `=\=` for numbers"),
    ("=== equals", None, "write `==` for terms, or `=:=` for numbers"),
    ("&& & and ∧", Some(","), " for \"and\""),
    ("|| or ∨", Some(";"), " for \"or\""),
    ("<- ← if :-- -: ::-", Some(":-"), " between a rule's head and its body"),
    ("then else", None, "write `( If -> Then ; Else )`"),
    ("+= -= *= ++ --", None, "a variable never changes: write `Next is N + 1`"),
    ("→ ⟶ ::=", None, "write `-->` in a grammar rule, or `->` for \"then\""),
    ("×", Some("*"), ""),
    ("÷", Some("/"), ""),
    ("#== #=== #=:= #=# =# #is #eq", Some("#="), ""),
    (r"#!= #!== !#= #/= #<> #=\= #\== #=/= #~= #≠ #\=# \=# #ne", Some(r"#\="), ""),
    ("#<= #≤ #=<# =<# <=# #le", Some("#=<"), ""),
    ("#≥ #>=# >=# #ge", Some("#>="), ""),
    ("#<# <# #lt", Some("#<"), ""),
    ("#># ># #gt", Some("#>"), ""),
    ("#=>", None, "write `#>=` to compare, or `#==>` for \"implies\""),
    ("#-> #--> #→", Some("#==>"), ""),
    ("#<- #<-- #←", Some("#<=="), ""),
    ("#<=> #<-> #↔", Some("#<==>"), ""),
    ("#&& #& #and #∧", Some(r"#/\"), ""),
    ("#|| #| #or #∨", Some(r"#\/"), ""),
    (r"#xor #^ ## #! #~ #not #\+ #¬", Some(r"#\"), ""),
];

const ENTITIES: [(&str, char); 5] =
    [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"'), ("&nbsp;", ' ')];
const SECTIONS: [&str; 4] = ["domains", "predicates", "clauses", "database"];
const COMMENT_FIX: &str = "start it with `%`, or put it between `/*` and `*/`";

fn mistake(span: Span, cause: impl Into<String>, fix: impl Into<String>) -> Mistake {
    SyntaxError::new("operator_expected", span, cause).with_fix(fix)
}

/// The first line of a faulty clause, which is at `start`, if that line is no Prolog at all.
/// Reading goes on below it.
pub fn foreign_line(text: &str, start: usize) -> Option<Mistake> {
    let line = text[start..].lines().next()?;
    let first = line.split_whitespace().next()?;
    let marked = |length| Span::new(start, start + length);
    let is_word =
        |word: &str| word.trim_end_matches(['.', ',', ':']).chars().all(char::is_lowercase);
    let hashes = line.len() - line.trim_start_matches('#').len();
    let marker = match first.get(..2) {
        Some("//" | "--") if first != "-->" => 2,
        _ if line[hashes..].starts_with(chars::is_symbol) => 0,
        _ => hashes,
    };
    let mut error = if marker > 0 {
        let cause = format!("`{}` does not start a comment in Prolog", &line[..marker]);
        let is_comment = first.len() == marker
            || line.starts_with("//") && line[2..].starts_with(char::is_alphabetic);
        mistake(marked(marker), cause, COMMENT_FIX).replaced_by("%").safe_if(is_comment)
    } else if line.starts_with("```") {
        mistake(
            marked(first.len()),
            "this is Markdown, which came along with the program",
            "remove the line",
        )
    } else if SECTIONS.contains(&&*line.trim().to_lowercase()) {
        let cause = format!("`{first}` opens a section of Turbo or Visual Prolog");
        mistake(
            marked(first.len()),
            cause,
            "keep only the clauses: standard Prolog has no sections or types",
        )
    } else if line.starts_with(char::is_uppercase)
        && first.chars().all(char::is_alphabetic)
        && line.split_whitespace().skip(1).take(3).filter(|word| is_word(word)).count() == 3
        && !line.contains(['(', '=', '-', '+', '*'])
    {
        mistake(
            marked(line.trim_end().len()),
            "this looks like prose",
            "to make it a comment, start it with `%`",
        )
    } else {
        return None;
    };
    error.resume = start + line.len();
    Some(error)
}

impl Scene<'_> {
    pub(super) fn foreign(&self) -> Option<Mistake> {
        let habits = [
            Self::constraint_operator,
            Self::comment,
            Self::percent_for_remainder,
            Self::entity,
            Self::line_number,
            Self::library_operator,
            Self::negation,
            Self::operator,
            Self::keyword,
        ];
        habits.iter().find_map(|habit| habit(self))
    }

    /// These come first, as their `#` could pass for a comment and their `!` for a negation.
    fn constraint_operator(&self) -> Option<Mistake> {
        self.operator().filter(|found| {
            let written = &self.text[found.span.range()];
            written.contains('#') && written != "##"
        })
    }

    fn comment(&self) -> Option<Mistake> {
        let marker = (self.at.saturating_sub(2)..=self.at).find(|&index| {
            let source = self.source(index);
            let is_marker = source.starts_with("//") || ["#", "##", "--"].contains(&source);
            let follows_goal =
                || self.tokens[index - 1].kind == Kind::Comma || self.source(index - 1) == ":-";
            is_marker && (self.starts_line(index) || follows_goal())
        });
        if let Some(marker) = marker {
            let cause = format!("{} does not start a comment in Prolog", self.show(marker));
            let error = mistake(self.tokens[marker].span, cause, COMMENT_FIX).replaced_by("%");
            let is_prose = self.source(marker + 1).starts_with(char::is_alphabetic)
                && self.gap_before(marker + 1) == " ";
            return Some(error.safe_if(self.source(marker) == "//" && is_prose));
        }
        let end =
            (self.at.saturating_sub(1)..=self.at).find(|&index| self.source(index) == "*/")?;
        let fix = "comments do not nest: the first `*/` ends them all";
        Some(mistake(self.tokens[end].span, "this `*/` ends no comment", fix))
    }

    /// `X % 2`, of which the reader sees only `X`.
    pub(super) fn percent_for_remainder(&self) -> Option<Mistake> {
        let operand = self.tokens[self.at.checked_sub(1)?];
        let comment = self.text[operand.span.end..].trim_start_matches(' ');
        let rest = comment.strip_prefix('%')?.lines().next()?.trim();
        let is_divisor = |first: char| first.is_ascii_digit() || first.is_uppercase();
        let after = rest.trim_start_matches(chars::is_alphanumeric).trim_start();
        let goes_on = after.starts_with(['=', ')', '>', '<']) || [".", ","].contains(&after);
        let start = self.text.len() - comment.len();
        (operand.kind == Kind::Variable && rest.starts_with(is_divisor) && goes_on).then(|| {
            let cause = "`%` makes the rest of the line a comment";
            mistake(Span::new(start, start + 1), cause, "write `mod` for a remainder")
                .replaced_by(" mod ")
        })
    }

    fn entity(&self) -> Option<Mistake> {
        let token = self.tokens[self.at].span;
        let start = token.start + self.source(self.at).find('&')?;
        let (entity, plain) = ENTITIES.iter().find(|row| self.text[start..].starts_with(row.0))?;
        let cause = format!("`{entity}` is how a web page spells `{plain}`");
        Some(
            mistake(Span::new(start, start + entity.len()), cause, format!("write `{plain}`"))
                .replaced_by(*plain)
                .safe_if(*plain != '"'),
        )
    }

    fn line_number(&self) -> Option<Mistake> {
        let first = self.tokens[0];
        let is_number = self.at == 1 && matches!(first.kind, Kind::Number(_));
        (is_number && !first.touches(self.tokens[1]) && self.tokens[1].name().is_some()).then(
            || {
                mistake(
                    first.span,
                    "a number stands before the clause",
                    "if it is a line number, remove it",
                )
            },
        )
    }

    /// An operator that is missing because its library has not been imported.
    fn library_operator(&self) -> Option<Mistake> {
        let is_formula = || (0..self.at).any(|index| matches!(self.source(index), "sat" | "taut"));
        (self.at.saturating_sub(1)..=self.at).find_map(|index| {
            let library = match self.source(index) {
                "~" | "#" if is_formula() => "clpb",
                "chr_constraint" => "chr",
                "record" if index == 1 && self.source(0) == ":-" => "record",
                _ => return None,
            };
            let cause = format!("{} is an operator of `library({library})`", self.show(index));
            let fix = format!("write `:- use_module(library({library})).` above this");
            Some(mistake(self.tokens[index].span, cause, fix))
        })
    }

    fn negation(&self) -> Option<Mistake> {
        let before = self.at.checked_sub(1)?;
        let (sign, goal) = (self.tokens[before], self.tokens[self.at]);
        let is_negation = match self.source(before) {
            "!" => sign.touches(goal) && !self.source(self.at).starts_with(chars::is_symbol),
            written => ["not", "/+", "+\\", "~", "¬"].contains(&written),
        };
        let cause = format!("{} cannot negate a goal", self.show(before));
        (is_negation && goal.kind != Kind::End)
            .then(|| mistake(sign.span, cause, r"write `\+ Goal`"))
    }

    fn operator(&self) -> Option<Mistake> {
        // Some, such as `!=` and `#!=`, are several tokens. The longest counts.
        let runs = [2, 1, 0].into_iter().flat_map(|more| (0..=more).map(move |back| (back, more)));
        runs.into_iter().find_map(|(back, more)| {
            let first = self.at.checked_sub(back)?;
            let span = self.tokens[first].span.to(self.tokens.get(first + more)?.span);
            let written = &self.text[span.range()];
            let mut rows = FOREIGN_OPERATORS.iter();
            let &(_, meant, advice) = rows.find(|row| row.0.split(' ').any(|it| it == written))?;
            let cause = format!("`{written}` is not an operator that can stand here");
            Some(match meant {
                Some(meant) => {
                    // Programs declare many of these as operators of their own.
                    let is_safe = self.is_in_body(first)
                        && meant != ":-"
                        && !["and", "or", "&", "∧", "∨", "##"].contains(&written);
                    mistake(span, cause, format!("write `{meant}`{advice}"))
                        .replaced_by(meant)
                        .safe_if(is_safe)
                }
                None => mistake(span, cause, advice),
            })
        })
    }

    fn keyword(&self) -> Option<Mistake> {
        let before = self.at.checked_sub(1)?;
        let fix = match self.source(before) {
            "if" => "write `( If -> Then ; Else )`",
            "return" => "give the predicate one more argument, and bind that to the result",
            "for" | "while" => "write a recursion, or `forall(between(1, N, I), Goal)`",
            "import" => "write `:- use_module(File).`",
            _ => return None,
        };
        Some(mistake(self.tokens[before].span, format!("Prolog has no {}", self.show(before)), fix))
    }
}

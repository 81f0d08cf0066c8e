//! A goal that was given the wrong thing, or nothing.

use super::Circumstances;
use crate::diagnostics::{Place, Report, listed, locate, manual, suggest};
use crate::error::Cause;
use crate::report::Code;
use crate::syntax::{Span, Variable};
use crate::term::{Atom, Cell, Number, Set, Term};

/// The types and domains whose names do not speak for themselves.
const WANTED: &[(&str, &str)] = &[
    ("not_less_than_zero nonneg", "an integer that is not negative"),
    ("not_less_than_one positive_integer", "a positive integer"),
    ("callable", "a goal"),
    ("text", "text"),
    ("atomic", "an atom, a number or a string"),
    ("compound", "a compound term"),
    ("pair", "a `Key-Value` pair"),
    ("predicate_indicator", "`Name/Arity`"),
    ("clpfd_expression", "an integer expression"),
    ("clpfd_domain", "a domain such as `1..9`"),
    ("clpb_expr", "a formula over 0 and 1"),
    ("clpb_variable", "0 or 1"),
    ("clpq_expression clpr_expression", "an expression of numbers and variables"),
    ("clpq_constraint clpr_constraint", "a comparison such as `X + Y =< 10`"),
    ("rational", "an integer or a fraction"),
    ("real", "a number"),
    ("linear_constraint", "a constraint such as `[2*x, y] =< 10`"),
    ("scalar_product_relation", "a constraint such as `#=`"),
    ("consistent_labeling_options", "options that do not contradict each other"),
    ("nonrepeating_labeling_options", "each option only once"),
    ("labeling_option", "an option such as `ff`, `down` or `min(Cost)`"),
    ("time_limit", "a number of seconds that is not negative"),
    ("thread_count", "a number of threads"),
    ("aggregate_template", "`count`, `sum(X)`, `max(X)`, `min(X)`, `bag(X)` or `set(X)`"),
    ("source_sink", "the name of a file"),
    ("io_mode", "the mode `read`, `write` or `append`"),
    ("operator_priority", "a priority from 0 to 1200"),
    ("operator_specifier", "one of `xfx`, `xfy`, `yfx`, `fy`, `fx`, `xf` and `yf`"),
];

/// The types and domains of which every value is a number.
const NUMERIC: [&str; 7] = [
    "integer",
    "number",
    "nonneg",
    "positive_integer",
    "not_less_than_zero",
    "not_less_than_one",
    "time_limit",
];

impl Circumstances<'_> {
    /// The variables to blame in `terms`, which are parts of the goal: the only one, or else those
    /// that occur nowhere before.
    pub(super) fn unbound_variables(&self, terms: &[Cell]) -> Vec<(String, Span)> {
        let Some((goal, clause)) = self.located.and_then(|found| found.goal.as_ref()) else {
            return Vec::new();
        };
        // A `_` in the last place is a result that is not wanted.
        let is_named = |cell| clause.variables.iter().any(|found| found.cell == cell);
        let is_unwanted = |last: Cell| last.is_var() && !is_named(last);
        let terms = match terms {
            [given @ .., last] if is_unwanted(self.machine.heap.deref(*last)) => given,
            all => all,
        };
        let cells: Set<_> =
            terms.iter().flat_map(|&term| self.machine.heap.variables(term)).collect();
        let is_fresh = |found: &Variable| found.span.start >= goal.span.start;
        let suspects = clause.variables.iter().filter(|found| cells.contains(&found.cell));
        let placed = suspects.filter(|found| cells.len() == 1 || is_fresh(found)).map(|found| {
            let span = locate::span_within(self.machine, clause, goal.term, found.cell);
            (self.machine.program.atoms.text(found.name).to_owned(), span.unwrap_or(goal.span))
        });
        placed.take(4).collect()
    }

    /// How the goal is called, if it has several arguments that could have been mixed up.
    fn usage(&mut self) -> Option<String> {
        let is_word = self.goal_name().starts_with(char::is_alphabetic);
        let goal = self.goal.filter(|goal| goal.arity() > 1 && is_word)?;
        Some(format!("it is called as `{}`", manual::usage(self.machine, goal)?))
    }

    pub(super) fn unbound(&mut self) -> Report {
        if let Some(constraint) = self.as_constraint() {
            return self.unbound_operand(&constraint);
        }
        let (subject, name) = (self.subject(), self.goal_name());
        if self.cause == Some(Cause::UnboundedDomain) {
            return Report::error(
                Code::UnboundedDomain,
                format!("{subject} needs a finite domain for each variable"),
            );
        }
        if self.written().is_some_and(|goal| goal.term.is_var())
            || name.is_empty() && self.located.is_some()
        {
            return Report::error(
                Code::Unbound,
                "an unbound variable stands where a goal is needed",
            );
        }
        let fresh = self.unbound_variables(self.written_arguments());
        let mut report = Report::error(
            Code::Unbound,
            format!("{subject} got an unbound variable where it needs a value"),
        );
        if let (Some(located), [(_, first), others @ ..]) = (self.located, &fresh[..]) {
            let names = listed(fresh.iter().map(|(name, _)| name), "and");
            let verb = if others.is_empty() { "lacks a value" } else { "are unbound" };
            report = report
                .at(Place { span: *first, ..located.place })
                .labelled(format!("{names} {verb} here"));
            report.also = others.iter().map(|(_, span)| *span).collect();
        }
        let help = match name {
            "ins" if self.message.is_none() => {
                "`ins` needs a list of known length, as from `length/2`; for one variable, write `in`"
            }
            "label" | "all_different" | "all_distinct" => {
                "it needs a list of known length, as in `[X, Y]`"
            }
            "consult" => "put a file's name in quotes if it starts with a capital letter",
            _ => return report.helps(self.usage()),
        };
        report.help(help)
    }

    pub(super) fn already_bound(&mut self, culprit: Cell) -> Report {
        let title = format!(
            "{} needs an unbound variable, and got `{}`",
            self.subject(),
            self.show(culprit)
        );
        Report::error(Code::AlreadyBound, title).helps(
            match self.goal_name().starts_with("assert") {
                true => Some("put a rule in brackets of its own: `assertz((Head :- A, B))`".into()),
                false => self.usage(),
            },
        )
    }

    pub(super) fn wrong_value(&mut self, kind: Cell, culprit: Cell) -> Report {
        let wanted = match (self.machine.parts(kind), &*self.words(kind)) {
            (Some(("row_arity", &[count])), _) => {
                let title = format!(
                    "each row needs {} fields, and one has {}",
                    self.show(count),
                    self.show(culprit)
                );
                return Report::error(Code::WrongValue, title)
                    .help("the option `match_arity(false)` allows rows of any length");
            }
            (_, "stream or alias") => return self.no_stream(culprit),
            (Some(("oneof", &[list])), _) => format!("one of `{}`", self.show(list)),
            (Some(("between", &[low, high])), _) => {
                format!("a number from {} to {}", self.show(low), self.show(high))
            }
            (_, words) => match suggest::look_up(WANTED, &self.text(kind)) {
                Some(wanted) => wanted.into(),
                None if words.starts_with(['a', 'e', 'i', 'o']) => format!("an {words}"),
                None => format!("a {words}"),
            },
        };
        let shown = match self.machine.heap.args_of::<2>(culprit, Atom::COMMA) {
            Some(_) => format!("({})", self.show(culprit)),
            None => self.show(culprit),
        };
        let title = format!("{} needs {wanted}, and got `{shown}`", self.subject());
        let report =
            Report { place: self.place_of(culprit), ..Report::error(Code::WrongValue, title) };
        let is_range = matches!(self.machine.parts(culprit), Some(("..", _)));
        let wants_number = is_range || NUMERIC.contains(&&*self.text(kind));
        if wants_number && let Some(advice) = self.uncomputed(culprit) {
            return report.help(advice);
        }
        let advice = self.advice(&self.text(kind), culprit).map(String::from);
        report.helps(advice.or_else(|| self.usage().filter(|_| self.message.is_none())))
    }

    pub(super) fn not_an_integer(&mut self, culprit: Cell) -> Report {
        let shown = self.show(culprit);
        let title = format!("a constrained variable can only be an integer, and not `{shown}`");
        let help = match self.machine.heap.view(culprit) {
            Term::Number(_) => Some("constraints are over integers: scale the numbers up"),
            Term::Atom(_) | Term::String(_) => {
                Some("number the choices, as in `Red = 1, Blue = 2`")
            }
            _ => self.uncomputed(culprit).and(Some("`=` computes nothing: write `#=`")),
        };
        Report { place: self.place_of(culprit), ..Report::error(Code::WrongValue, title) }
            .helps(help.map(String::from))
    }

    /// Where the goal has the `culprit` written out, if just one argument is that.
    fn place_of(&self, culprit: Cell) -> Option<Place> {
        let (heap, located) = (&self.machine.heap, self.located?);
        let (goal, clause) = located.goal.as_ref()?;
        let arguments = heap.args(goal.term).iter();
        let same: Vec<_> =
            arguments.filter(|&&argument| heap.identical(argument, culprit)).collect();
        let [&argument] = same[..] else { return None };
        let span = locate::span_within(self.machine, clause, goal.term, heap.deref(argument))?;
        Some(Place { span, ..located.place })
    }

    fn advice(&self, kind: &str, culprit: Cell) -> Option<&'static str> {
        let shape = match (self.machine.heap.view(culprit), self.machine.parts(culprit)) {
            (Term::String(_), _) => "string",
            (Term::Number(Number::Ratio(_)), _) if kind == "integer" => "fraction",
            (Term::Number(_), _) => "number",
            (_, Some((name, [_, ..]))) => name,
            _ => "atom",
        };
        Some(match (self.goal_name(), kind, shape) {
            ("in" | "ins", "clpfd_domain", ".") => {
                "join single values with `\\/`, as in `1\\/3\\/5`"
            }
            ("in" | "ins", "clpfd_domain", _) => "write a range as `Low..High`",
            ("in", _, ".") => "for a list of variables, write `ins`",
            ("ins", "list", _) => "for one variable, write `in`",
            ("ins" | "label" | "labeling" | "all_different" | "all_distinct", "integer", ".") => {
                "join a list of lists into one first, with `append(Rows, Vars)`"
            }
            (_, "clpfd_expression", "number") => {
                "constraints are over integers: scale the numbers up"
            }
            (_, "clpfd_expression", "atom") => "a variable starts with a capital letter",
            (_, "clpfd_expression", "sum") => "write `sum(Vars, #=, Total)`",
            ("phrase", "list", "string") => {
                "`string_codes/2` turns text into a list, and so do back quotes"
            }
            ("length", "list", "string") => "`string_length/2` gives the length of text",
            (_, "list", ",") => "a list is written in square brackets",
            (_, "list", ".") => "what follows `|` in a list must itself be a list",
            ("mod" | "rem" | "//" | "div", "integer", "number") => {
                "`/` can give a float: divide with `//`, or round with `truncate/1`"
            }
            (_, "integer", "fraction") => "round it first, with `truncate/1` or `round/1`",
            (_, "rational", "number") => "`rationalize/1` turns a float into a fraction",
            ("consult" | ".", "source_sink", _)
                if self
                    .written()
                    .is_some_and(|goal| goal.functor(self.machine).name() == Atom::DOT) =>
            {
                "a list in the place of a goal loads files: group goals with round brackets"
            }
            (_, "predicate_indicator", _) => "give the number of arguments, as in `counter/1`",
            _ => return None,
        })
    }
}

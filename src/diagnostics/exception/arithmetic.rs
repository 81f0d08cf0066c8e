//! An expression that cannot be computed.

use super::{Circumstances, functor_named};
use crate::diagnostics::{Place, Report, atom_text, listed, locate, name_of, suggest};
use crate::report::Code;
use crate::term::{Cell, Functor, Term};

/// Functions of other languages, with the way to say them here.
const FOREIGN_FUNCTIONS: &[(&str, &str)] = &[
    ("pow/2 power/2", "write `X ** Y`"),
    ("ln/1", "`log/1` is the natural logarithm"),
    ("int/1", "`truncate/1` and `round/1` give integers"),
    ("len/1 size/1", "call `length(List, N)` first, and compute with `N`"),
    ("sum/1", "call `sum_list(List, Sum)` first, and compute with `Sum`"),
    ("max/1 min/1", "for a list, call `max_list/2` or `min_list/2` first"),
];

const FOR_LISTS: &str =
    "`is` computes numbers only: write `=` to build a list, or `sum_list/2` to add one up";

impl Circumstances<'_> {
    /// The constraint that says what the goal does, if the goal is arithmetic.
    pub(super) fn as_constraint(&self) -> Option<String> {
        match self.goal_name() {
            "is" | "=:=" => Some("#=".into()),
            "=\\=" => Some("#\\=".into()),
            comparison @ ("<" | ">" | "=<" | ">=") => Some(format!("#{comparison}")),
            _ => None,
        }
    }

    fn operand(&self) -> Option<&str> {
        Some(&self.located?.variable.as_ref()?.0)
    }

    pub(super) fn unbound_operand(&self, constraint: &str) -> Report {
        let subject = self.subject();
        let either_way = format!("for integers, `{constraint}` works in every direction");
        let operands =
            self.written_arguments().get(usize::from(self.goal_name() == "is")..).unwrap_or(&[]);
        let known = self.located.and_then(|found| found.variable.clone());
        let suspect = known.or_else(|| self.unbound_variables(operands).into_iter().next());
        let (Some(located), Some((name, span))) = (self.located, suspect) else {
            return Report::error(
                Code::Unbound,
                format!("{subject} cannot compute with an unbound variable"),
            )
            .help(format!("bind it before this goal; or, {either_way}"));
        };
        Report::error(Code::Unbound, format!("`{name}` has no value for {subject} to compute with"))
            .at(Place { span, ..located.place })
            .labelled("unbound here")
            .help(self.way_to_bind(&name).unwrap_or("bind it before this goal".into()))
            .help(either_way)
    }

    /// Where the variable called `name` could have got a value.
    fn way_to_bind(&self, name: &str) -> Option<String> {
        let (machine, located) = (&*self.machine, self.located?);
        let (goal, clause) = located.goal.as_ref()?;
        let variable =
            clause.variables.iter().find(|found| machine.program.atoms.text(found.name) == name)?;
        let has_it = |term| machine.heap.contains(term, |part| part == variable.cell);
        let head = locate::head_of(machine, clause);
        if head.term != clause.term && has_it(head.term) {
            let position =
                machine.heap.args(head.term).iter().position(|&argument| has_it(argument))?;
            let pred = name_of(machine, head.functor(machine));
            return Some(format!(
                "it comes from argument {} of `{pred}`, so the caller must give that a value",
                position + 1
            ));
        }
        let mut goals = locate::goals_of(machine, clause).into_iter();
        let later = goals.find(|other| {
            other.span.start > goal.span.end
                && has_it(other.term)
                && crate::compile::goal_arguments(other.functor(machine)).is_empty()
        })?;
        let text = &machine.program.db.source(located.place.source).text[later.span.range()];
        (variable.span.start >= goal.span.start && text.len() < 60 && !text.contains('\n'))
            .then(|| format!("goals run from left to right: if `{text}` binds it, put that first"))
    }

    /// What to write when the terms were never meant as numbers.
    fn for_terms(&self) -> Option<String> {
        let operator = match self.written().and_then(|goal| self.machine.parts(goal.term))?.0 {
            "=:=" => "==".into(),
            "=\\=" => "\\==".into(),
            comparison @ ("<" | ">" | "=<" | ">=") => format!("@{comparison}"),
            _ => return None,
        };
        Some(format!("to compare terms that are not numbers, write `{operator}`"))
    }

    fn not_a_number(&self, shown: &str) -> Report {
        let report = Report::error(Code::NotANumber, format!("`{shown}` is not a number"));
        Report { label: self.operand().map(|name| format!("`{name}` holds it")), ..report }
    }

    /// A list or a string, which has a value only if it is one character long.
    pub(super) fn not_one_character(&mut self, culprit: Cell) -> Report {
        self.message = None;
        let help = match self.machine.heap.view(culprit) {
            Term::String(text) if text.trim().parse::<f64>().is_ok() => {
                "`number_string/2` turns text into a number"
            }
            Term::String(_) => "`is` computes numbers only: `string_concat/3` joins texts",
            _ => FOR_LISTS,
        };
        self.not_a_number(&self.show(culprit)).help(self.for_terms().unwrap_or(help.into()))
    }

    pub(super) fn not_evaluable(&mut self, culprit: Cell) -> Report {
        let Some(functor) = functor_named(self.machine, culprit) else {
            return self.not_a_number(&self.show(culprit));
        };
        let report = self.not_a_number(&atom_text(self.machine, functor.name()));
        if functor.arity() == 0 {
            return report.helps(self.advice_on_atom(functor));
        }
        let title = format!("`{}` is not an arithmetic function", name_of(self.machine, functor));
        Report { title, ..report }.helps(self.advice_on_function(functor))
    }

    fn advice_on_atom(&self, atom: Functor) -> Option<String> {
        let heap = &self.machine.heap;
        let is_in =
            |&argument: &Cell| heap.contains(argument, |part| heap.functor(part) == Some(atom));
        let is_written =
            self.as_constraint().is_some() && self.written_arguments().iter().any(is_in);
        let capital = || Some("a variable starts with a capital letter".into());
        match self.machine.program.atoms.text(atom.name()) {
            text if text.parse::<f64>().is_ok() => {
                Some("`atom_number/2` turns an atom into a number".into())
            }
            "[]" => self.for_terms().or(Some(FOR_LISTS.into())),
            _ if is_written => self.near_function(atom).or(self.for_terms()).or_else(capital),
            _ => self.for_terms(),
        }
    }

    fn advice_on_function(&mut self, functor: Functor) -> Option<String> {
        if let Some(advice) = suggest::look_up(FOREIGN_FUNCTIONS, &name_of(self.machine, functor)) {
            return Some(advice.into());
        }
        let predicate = Functor::new(functor.name(), functor.arity() + 1);
        if suggest::known_predicates(self.machine).contains(&predicate) {
            let name = name_of(self.machine, predicate);
            let fix = format!("call `{name}` first, with a variable for its result");
            return Some(format!("a predicate gives no value: {fix}"));
        }
        self.near_function(functor).or(self.for_terms())
    }

    /// The functions that differ from `functor` only in their arity, or in a slip of the pen.
    fn near_function(&self, functor: Functor) -> Option<String> {
        let (machine, functions) = (&*self.machine, || self.machine.arithmetic.functors());
        let named = functions().filter(|other| other.name() == functor.name());
        let named = listed(named.map(|other| name_of(machine, other)), "and");
        if !named.is_empty() {
            return Some(format!("there is {named}: check the number of arguments"));
        }
        let text = |function: Functor| machine.program.atoms.text(function.name());
        let alike = functions().filter(|other| other.arity() == functor.arity());
        Some(format!("did you mean `{}`?", suggest::nearest(text(functor), alike.map(text))?))
    }
}

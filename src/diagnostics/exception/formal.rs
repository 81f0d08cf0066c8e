//! The kinds of standard error, each to its own words.

use super::{Circumstances, functor_named, runaway};
use crate::builtins::declarations::is_reserved;
use crate::diagnostics::{Report, name_of, unknown};
use crate::report::Code;
use crate::term::{Atom, Cell, Functor};

impl Circumstances<'_> {
    pub(super) fn describe_formal(&mut self, formal: Cell) -> Report {
        let subject = self.subject();
        let code = match self.machine.parts(formal).map_or("", |(name, _)| name) {
            "evaluation_error" => Code::Arithmetic,
            "resource_error" => Code::Resource,
            "representation_error" => Code::Representation,
            "syntax_error" => Code::Syntax,
            "io_error" => Code::InputOutput,
            "assertion_error" | "assertion_failed" => Code::Assertion,
            _ => Code::Uncaught,
        };
        Report::error(
            code,
            match self.machine.parts(formal) {
                Some(("instantiation_error", [])) => return self.unbound(),
                Some(("uninstantiation_error", &[culprit])) => return self.already_bound(culprit),
                Some(("type_error", &[kind, culprit])) if self.words(kind) == "evaluable" => {
                    return self.not_evaluable(culprit);
                }
                Some(("type_error", &[Cell::NIL, culprit])) => {
                    return self.not_one_character(culprit);
                }
                Some(("type_error" | "domain_error", &[kind, culprit])) => {
                    return self.wrong_value(kind, culprit);
                }
                Some(("existence_error", &[kind, culprit] | &[kind, culprit, _])) => {
                    let is_predicate = self.words(kind) == "procedure";
                    let Some(functor) =
                        functor_named(self.machine, culprit).filter(|_| is_predicate)
                    else {
                        return self.absent(kind, culprit);
                    };
                    let goal = self.written();
                    return unknown::at_run(self.machine, functor, goal, self.directive);
                }
                Some(("permission_error", &[action, kind, culprit])) => {
                    return self.forbidden(action, kind, culprit);
                }
                Some(("evaluation_error", &[what])) => match &*self.words(what) {
                    "zero divisor" => "division by zero".into(),
                    "undefined" => format!("{subject} has no value for these numbers"),
                    "float overflow" => "the result is too large for a float".into(),
                    other => format!("arithmetic went wrong: {other}"),
                },
                Some(("resource_error", &[what])) => match &*self.words(what) {
                    "memory" => return runaway::out_of_memory(self.machine, self.trace),
                    other => format!("there are not enough {other}"),
                },
                Some(("representation_error", &[what])) => {
                    format!("{subject} cannot represent this: {}", self.words(what))
                }
                Some(("syntax_error", &[what])) => match &*self.words(what) {
                    "illegal number" => format!("{subject} got text that is not a number"),
                    _ if self.message.is_some() && self.goal.is_some() => {
                        format!("syntax error in the text that {subject} read")
                    }
                    other => format!("syntax error: {other}"),
                },
                Some(("format", &[what])) => return self.bad_format(what),
                Some(("format_argument_type", &[letter, culprit])) => {
                    let letter = self.text(letter);
                    let wanted = match &*letter {
                        "d" | "D" | "r" | "R" | "c" => "an integer",
                        "e" | "f" | "g" => "a number",
                        _ => "text",
                    };
                    let title =
                        format!("`~{letter}` needs {wanted}, and got `{}`", self.show(culprit));
                    return Report::error(Code::Format, title).help("`~w` writes any term");
                }
                Some(("determinism_error", &[culprit, _, found, _])) => {
                    let did =
                        if self.text(found) == "fail" { "failed" } else { "left a choice point" };
                    format!("`{}` is meant to succeed exactly once, and {did}", self.show(culprit))
                }
                Some(("process_error", &[program, status])) => {
                    format!(
                        "the process `{}` ended with `{}`",
                        self.text(program),
                        self.show(status)
                    )
                }
                Some(("io_error", &[action, _])) => {
                    format!("could not {} the stream", self.words(action))
                }
                Some(("assertion_error", &[_, goal]) | ("assertion_failed", &[goal])) => {
                    let plain = self
                        .machine
                        .heap
                        .args_of(goal, Atom::COLON)
                        .map_or(goal, |[_, plain]| plain);
                    format!("the assertion `{}` failed", self.show(plain))
                }
                _ => format!("nothing caught the error `{}`", self.show(formal)),
            },
        )
    }

    fn bad_format(&self, what: Cell) -> Report {
        let template = self.written_arguments().iter().rev().nth(1).map(|&text| self.text(text));
        let is_like_c = ["%d", "%s", "%f", "%i", "{}"]
            .iter()
            .any(|mark| template.as_ref().is_some_and(|text| text.contains(mark)));
        match &*self.text(what) {
            "too many arguments" => Report::error(
                Code::Format,
                "the format has fewer directives than arguments",
            )
            .help(match is_like_c {
                true => "a directive starts with `~`: `~w` writes any term, and `~n` ends the line",
                false => {
                    "give each argument a `~w`; to write a list as one, put it in a list: `[List]`"
                }
            }),
            "not enough arguments" => {
                Report::error(Code::Format, "the format has more directives than arguments")
                    .help("put a value for each in one list, as in `format(\"~w ~w\", [X, Y])`")
            }
            other => Report::error(Code::Format, format!("`format` went wrong: {other}")),
        }
    }

    fn forbidden(&mut self, action: Cell, kind: Cell, culprit: Cell) -> Report {
        let (action, kind) = (self.words(action), self.words(kind));
        if let Some(functor) =
            functor_named(self.machine, culprit).filter(|_| kind.ends_with("procedure"))
        {
            return self.protected(&action, functor);
        }
        let (subject, shown) = (self.subject(), self.show(culprit));
        Report::error(
            Code::NotAllowed,
            match (&*action, &*kind) {
                ("output", "stream") => {
                    format!("{subject} cannot write to a stream that is open for reading")
                }
                ("input", "stream") => {
                    format!("{subject} cannot read from a stream that is open for writing")
                }
                ("input", "past end of stream") => {
                    format!("{subject} has read past the end of the stream")
                }
                ("input" | "output", _) => format!("{subject} does not work on a {kind}"),
                (_, "source sink") => format!("it is not allowed to {action} the file `{shown}`"),
                _ => format!("it is not allowed to {action} the {kind} `{shown}`"),
            },
        )
    }

    fn protected(&self, action: &str, functor: Functor) -> Report {
        let name = name_of(self.machine, functor);
        if functor == Functor::new(Atom::COMMA, 2) {
            return Report::error(
                Code::NotAllowed,
                "a comma joins these, where one clause should be",
            )
            .help("add the facts one at a time");
        }
        if is_reserved(self.machine, functor) || self.machine.primitive(functor).is_some() {
            let help = (action == "modify").then(|| "give your predicate another name".into());
            return Report::error(
                Code::NotAllowed,
                format!("`{name}` is built in, so a program cannot {action} it"),
            )
            .helps(help);
        }
        Report::error(
            Code::NotAllowed,
            format!("`{name}` is static, so it cannot be changed while the program runs"),
        )
        .help(format!("write `:- dynamic {name}.` above its clauses"))
    }
}

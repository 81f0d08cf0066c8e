//! An exception in plain words.

use super::locate::{self, Located};
use super::{Place, Report, name_of, suggest};
use crate::builtins::arguments::indicator;
use crate::error::Abort;
use crate::machine::{Frame, Machine, Raised, Thrown};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Functor, OrderedMap};

/// How many callers a message names.
const CALLERS_SHOWN: usize = 4;

/// `loading` is the clause or directive that was being loaded, if one was.
pub fn describe(machine: &mut Machine, raised: &Raised, loading: Option<Place>) -> Report {
    let located =
        raised.trace.first().and_then(|&frame| locate::goal(machine, frame, raised.operand));
    let mut report = match &raised.thrown {
        Thrown::Abort(abort) => describe_abort(*abort),
        Thrown::Ball(ball) => {
            let ball = machine.heap.restore(ball);
            describe_ball(machine, ball, &raised.trace, located.as_ref())
        }
    };
    let callers = &raised.trace[usize::from(located.is_some())..];
    if let Some(Located { place, variable }) = located {
        report.place = Some(Place { span: variable.map_or(place.span, |(_, span)| span), ..place });
    }
    let mut counts = OrderedMap::<String, usize>::default();
    for &frame in callers {
        let place = locate::goal(machine, frame, None)
            .map(|found| format!(" at {}", found.place.file_and_line(&machine.db)));
        let name = name_of(machine, machine.db[frame.pred].functor);
        *counts.entry(format!("called from `{name}`{}", place.unwrap_or_default())).or_default() +=
            1;
    }
    let with_count =
        |(note, count)| if count > 1 { format!("{note}, again and again") } else { note };
    report.notes.extend(counts.into_iter().take(CALLERS_SHOWN).map(with_count));
    match (loading, report.place) {
        (Some(directive), Some(_)) => {
            report.note(format!("run by the directive at {}", directive.file_and_line(&machine.db)))
        }
        (Some(clause), None) => report.at(locate::head(machine, clause)),
        (None, _) => report,
    }
}

fn describe_abort(abort: Abort) -> Report {
    Report::error(match abort {
        Abort::Interrupt => "interrupted",
        Abort::TimeLimit => "the time limit was reached",
        Abort::InferenceLimit => "the limit on inferences was reached",
        Abort::Requested => "the query was aborted",
        Abort::Halt(_) => "the program halted",
        Abort::ClosedPipe => "standard output was closed",
    })
}

/// A term, short enough for a message.
pub fn show(machine: &Machine, term: Cell) -> String {
    let names = machine.heap.variables(term).into_iter().map(|var| (var, "_".to_owned())).collect();
    let options = WriteOptions {
        max_depth: 10,
        max_bytes: 160,
        variable_names: Some(&names),
        ..WriteOptions::SPACED
    };
    machine.writer(options).text(term)
}

/// An atom such as `not_less_than_zero`, as words.
fn words(machine: &Machine, term: Cell) -> String {
    machine
        .heap
        .deref(term)
        .as_atom()
        .map_or_else(|| show(machine, term), |name| machine.atoms.text(name).replace('_', " "))
}

pub fn describe_ball(
    machine: &mut Machine,
    ball: Cell,
    trace: &[Frame],
    located: Option<&Located>,
) -> Report {
    let Some([formal, context]) = machine.heap.args_of(ball, Atom::ERROR) else {
        return match machine.parts(ball) {
            Some(("time_limit_exceeded", [])) => Report::error("the goal ran past its time limit"),
            _ => Report::error(format!("nothing caught the exception `{}`", show(machine, ball))),
        };
    };
    let (mut culprit, mut message) = (None, None);
    if let Some(("context", &[predicate, text])) = machine.parts(context) {
        let predicate =
            machine.heap.args_of(predicate, Atom::COLON).map_or(predicate, |[_, plain]| plain);
        culprit = indicator(machine, predicate)
            .ok()
            .filter(|functor| !machine.atoms.text(functor.name()).starts_with('$'));
        message = match machine.heap.view(text) {
            crate::term::Term::Var => None,
            _ => Some(
                machine.writer(WriteOptions { max_bytes: 400, ..WriteOptions::WRITE }).text(text),
            ),
        };
    }
    let goal = culprit
        .or(trace.first().map(|frame| frame.site.goal))
        .filter(|goal| goal.name() != Atom::CALL);
    let variable = located.and_then(|found| found.variable.as_ref()).map(|(name, _)| name.as_str());
    let mut report = Circumstances { machine, goal, variable, trace }.describe(formal);
    report.notes.splice(0..0, message);
    report
}

/// What is known about an error beside its formal term.
struct Circumstances<'a> {
    machine: &'a mut Machine,
    /// The predicate or function that raised it.
    goal: Option<Functor>,
    /// The variable that could not be evaluated.
    variable: Option<&'a str>,
    trace: &'a [Frame],
}

impl Circumstances<'_> {
    fn goal_name(&self) -> &str {
        self.goal.map_or("", |goal| self.machine.atoms.text(goal.name()))
    }

    /// The goal, as the subject of a sentence.
    fn subject(&self) -> String {
        self.goal.map_or("the goal".into(), |goal| format!("`{}`", name_of(self.machine, goal)))
    }

    fn describe(mut self, formal: Cell) -> Report {
        let machine = &*self.machine;
        let (shown, said) = (|term| show(machine, term), |term| words(machine, term));
        match machine.parts(formal) {
            Some(("instantiation_error", [])) => self.unbound(),
            Some(("uninstantiation_error", &[culprit])) => Report::error(format!(
                "{} needs an unbound variable, and got `{}`",
                self.subject(),
                shown(culprit)
            )),
            Some(("type_error", &[kind, culprit])) if said(kind) == "evaluable" => {
                self.not_evaluable(culprit)
            }
            Some(("type_error" | "domain_error", &[kind, culprit])) => {
                self.wrong_value(kind, culprit)
            }
            Some(("existence_error", &[kind, culprit])) => match &*said(kind) {
                "procedure" => self.unknown_predicate(culprit),
                "source sink" if matches!(machine.parts(culprit), Some(("library", [_]))) => {
                    Report::error(format!("there is no `{}`", shown(culprit)))
                }
                "source sink" => Report::error(format!("there is no file `{}`", shown(culprit))),
                "matching rule" => {
                    Report::error(format!("no `=>` rule matches `{}`", shown(culprit)))
                }
                kind => Report::error(format!("there is no {kind} `{}`", shown(culprit))),
            },
            Some(("permission_error", &[action, kind, culprit])) => {
                self.forbidden(action, kind, culprit)
            }
            Some(("evaluation_error", &[what])) => Report::error(match &*said(what) {
                "zero divisor" => "division by zero".into(),
                "undefined" => format!("{} has no value for these numbers", self.subject()),
                "float overflow" => "the result is too large for a float".into(),
                other => format!("arithmetic went wrong: {other}"),
            }),
            Some(("resource_error", &[what])) if said(what) == "memory" => self.out_of_memory(),
            Some(("resource_error", &[what])) => {
                Report::error(format!("there are not enough {}", said(what)))
            }
            Some(("representation_error", &[what])) => {
                Report::error(format!("{} cannot represent this: {}", self.subject(), said(what)))
            }
            Some(("syntax_error", &[what])) => {
                Report::error(format!("syntax error: {}", said(what)))
            }
            Some(("format", &[what])) => Report::error(format!(
                "`format` went wrong: {}",
                machine.writer(WriteOptions { max_bytes: 400, ..WriteOptions::WRITE }).text(what)
            )),
            Some(("io_error", &[action, stream])) => {
                Report::error(format!("could not {} `{}`", said(action), shown(stream)))
            }
            Some(("assertion_failed", &[goal])) => {
                Report::error(format!("the assertion `{}` failed", shown(goal)))
            }
            _ => Report::error(format!("nothing caught the error `{}`", shown(formal))),
        }
    }

    fn unbound(&self) -> Report {
        let constraint = match self.goal_name() {
            "is" | "=:=" => "#=",
            "=\\=" => "#\\=",
            comparison @ ("<" | ">" | "=<" | ">=") => &format!("#{comparison}"),
            "label" | "labeling" | "indomain" => {
                return Report::error(format!(
                    "{} needs a finite domain for each variable",
                    self.subject()
                ));
            }
            _ if self.goal.is_none() => {
                return Report::error(
                    "an unbound variable stands where a goal or a value is needed",
                );
            }
            _ => {
                return Report::error(format!(
                    "{} got an unbound variable where it needs a value",
                    self.subject()
                ));
            }
        };
        let report = match self.variable {
            Some(name) => Report::error(format!(
                "`{name}` has no value for {} to compute with",
                self.subject()
            ))
            .labelled("unbound here"),
            None => {
                Report::error(format!("{} cannot compute with an unbound variable", self.subject()))
            }
        };
        report.help(format!("bind it before this goal; or, for integers, write `{constraint}`, which works in every direction"))
    }

    fn not_evaluable(&mut self, culprit: Cell) -> Report {
        let Ok(functor) = indicator(self.machine, culprit) else {
            return Report::error(format!("`{}` is not a number", show(self.machine, culprit)));
        };
        let (machine, name) = (&*self.machine, show(self.machine, functor.name().into()));
        let functions: Vec<_> = machine
            .arithmetic
            .functors()
            .filter(|other| other.arity() == functor.arity())
            .collect();
        let meant =
            suggest::nearest(&name, functions.iter().map(|other| machine.atoms.text(other.name())));
        let report = match functor.arity() {
            0 => Report::error(format!("`{name}` is not a number")),
            _ => Report::error(format!(
                "`{}` is not an arithmetic function",
                name_of(machine, functor)
            )),
        };
        let is_predicate = machine.db.find(
            crate::compile::ModuleId::USER,
            Functor::new(functor.name(), functor.arity() + 1),
        );
        match (self.variable, meant) {
            (Some(variable), _) => report.labelled(format!("`{variable}` holds it")),
            _ if is_predicate.is_some() => report.help(format!(
                "a predicate gives no value: call `{name}` first, with a variable for its result"
            )),
            (_, Some(meant)) => report.help(format!("did you mean `{meant}`?")),
            _ if functor.arity() == 0
                && self.trace.first().map(|frame| frame.site.goal) == self.goal =>
            {
                report.help("a variable starts with a capital letter")
            }
            _ => report,
        }
    }

    fn wrong_value(&self, kind: Cell, culprit: Cell) -> Report {
        let wanted = match &*words(self.machine, kind) {
            "not less than zero" | "nonneg" => "an integer that is not negative".into(),
            "not less than one" | "positive integer" => "a positive integer".into(),
            "callable" => "a goal".into(),
            "atomic" => "an atom, a number or a string".into(),
            "compound" => "a compound term".into(),
            "pair" => "a `Key-Value` pair".into(),
            "clpfd expression" => "an integer expression".into(),
            "clpfd domain" => "a domain such as `1..9`".into(),
            "[]" => "one character".into(),
            other if other.starts_with(['a', 'e', 'i', 'o']) => format!("an {other}"),
            other => format!("a {other}"),
        };
        let report = Report::error(format!(
            "{} needs {wanted}, and got `{}`",
            self.subject(),
            show(self.machine, culprit)
        ));
        match self.goal_name() {
            "in" if self.machine.heap.uncons(culprit).is_some() => {
                report.help("for a list of variables, write `ins`")
            }
            "ins" if wanted == "a list" => report.help("for one variable, write `in`"),
            _ => report,
        }
    }

    fn unknown_predicate(&mut self, culprit: Cell) -> Report {
        let plain =
            self.machine.heap.args_of(culprit, Atom::COLON).map_or(culprit, |[_, plain]| plain);
        let Ok(functor) = indicator(self.machine, plain) else {
            return Report::error(format!("unknown predicate `{}`", show(self.machine, culprit)));
        };
        let report =
            Report::error(format!("unknown predicate `{}`", name_of(self.machine, functor)));
        report.helps(suggest::for_unknown_predicate(self.machine, functor))
    }

    fn forbidden(&mut self, action: Cell, kind: Cell, culprit: Cell) -> Report {
        let (action, kind) = (words(self.machine, action), words(self.machine, kind));
        let Some(functor) =
            indicator(self.machine, culprit).ok().filter(|_| kind.ends_with("procedure"))
        else {
            let kind = kind.replace("source sink", "file");
            return Report::error(format!(
                "it is not allowed to {action} the {kind} `{}`",
                show(self.machine, culprit)
            ));
        };
        let name = name_of(self.machine, functor);
        if functor == Functor::new(Atom::COMMA, 2) {
            return Report::error("a comma joins these, where a clause should be").help(
                "end each fact with a full stop, not a comma; in a rule, `:-` follows the head",
            );
        }
        if crate::builtins::declarations::is_reserved(self.machine, functor)
            || self.machine.primitive(functor).is_some()
        {
            let report =
                Report::error(format!("`{name}` is built in, so a program cannot {action} it"));
            return if action == "modify" {
                report.help("give your predicate another name")
            } else {
                report
            };
        }
        Report::error(format!("`{name}` is static, so it cannot be changed while the program runs"))
            .help(format!("write `:- dynamic {name}.` above its clauses"))
    }

    fn out_of_memory(&self) -> Report {
        let limit = self.machine.limits.memory();
        let limit = if limit >= 1 << 30 {
            format!("{} GiB", limit as f64 / f64::from(1 << 30))
        } else {
            format!("{} MiB", limit >> 20)
        };
        let repeats =
            |frame: &&Frame| self.trace.iter().filter(|other| other.pred == frame.pred).count() > 4;
        let looping: indexmap::IndexSet<_> = self
            .trace
            .iter()
            .filter(repeats)
            .map(|frame| name_of(self.machine, self.machine.db[frame.pred].functor))
            .collect();
        let Some(first) = looping.first() else {
            return Report::error(format!("out of memory: the limit is {limit}"))
                .help("look for a recursion or a list that never ends, or raise `--memory-limit`");
        };
        let names: Vec<_> = looping.iter().map(|name| format!("`{name}`")).collect();
        Report::error(format!(
            "runaway recursion in {} used up the memory limit of {limit}",
            names.join(" and ")
        ))
        .help("check that a base case comes first, and that each call gets closer to it")
        .help(format!(
            "for left recursion, or a search that goes in circles, declare `:- table {first}.`"
        ))
    }
}

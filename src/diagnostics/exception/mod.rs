//! An exception in plain words.

mod absent;
mod arguments;
mod arithmetic;
mod formal;
mod runaway;
mod uncomputed;

use super::locate::{self, Located, Written};
use super::{Place, Report, clauses, name_of, show};
use crate::builtins::arguments::indicator;
use crate::error::{Abort, Cause};
use crate::machine::{Frame, Labeling, Machine, Raised, Thrown};
use crate::report::Code;
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Functor, OrderedMap, Term};

/// How many callers a message names.
const CALLERS_SHOWN: usize = 4;

/// `outer` is the clause or directive that was being loaded, or the query that was asked.
pub fn describe(machine: &mut Machine, raised: &Raised, outer: Option<Place>) -> Report {
    let ball = raised.ball().map(|ball| ball.restore(&mut machine.heap).term);
    let read = outer.and_then(|place| machine.reread(place.source, place.span.start));
    let is_directive = read.is_some_and(|read| clauses::is_directive(machine, &read));
    let is_query = outer.is_some_and(|place| machine.program.db.source(place.source).is_query);
    let is_clause = !is_directive && !is_query && raised.trace.is_empty() && ball.is_some();
    if let Some(report) = outer.filter(|_| is_clause).and_then(|at| clauses::refused(machine, at)) {
        return report;
    }
    let blamed = ball.and_then(|ball| blamed(machine, ball, raised.cause));
    let in_outer =
        outer.filter(|_| !is_clause).and_then(|at| locate::blamed_goal(machine, at, blamed));
    // A lone frame is the last call that the program made, which may have returned long ago.
    let written = in_outer.as_ref().and_then(|found| Some(found.goal.as_ref()?.0.functor(machine)));
    let trace = match &raised.trace[..] {
        [last] if blamed.is_some() && written == blamed && Some(last.site.goal) != blamed => &[],
        trace => trace,
    };
    let in_program = trace.first().and_then(|&frame| locate::goal(machine, frame, raised.operand));
    let is_in_program = in_program.is_some();
    let located = if trace.is_empty() { in_outer } else { in_program };
    let mut report = match (&raised.thrown, ball) {
        (Thrown::Abort(abort), _) => describe_abort(machine, *abort, trace),
        (_, ball) => {
            let (located, directive) = (located.as_ref(), outer.filter(|_| is_directive));
            Circumstances {
                machine,
                goal: None,
                trace,
                located,
                directive,
                cause: raised.cause,
                message: raised.aside.as_deref().map(String::from),
            }
            .describe(ball.unwrap_or(Cell::NIL))
        }
    };
    if let Some(labeling) = raised.fruitless {
        let advice = "if the order of answers does not matter, give `labeling/2` the option `free`";
        report = report
            .note("the search had found no solution")
            .helps((labeling == Labeling::Ordered).then(|| advice.into()));
    }
    report.place = report.place.or(located.map(|Located { place, variable, .. }| Place {
        span: variable.map_or(place.span, |(_, span)| span),
        ..place
    }));
    report.notes.extend(callers(machine, &trace[usize::from(is_in_program)..]));
    match outer {
        Some(directive) if is_in_program && !is_query => report.note(format!(
            "run by the directive at {}",
            directive.file_and_line(&machine.program.db)
        )),
        Some(clause) if report.place.is_none() && !is_query => {
            report.at(locate::head(machine, clause))
        }
        _ => report,
    }
}

/// An exception that has no place.
pub fn describe_ball(machine: &mut Machine, ball: Cell) -> Report {
    Circumstances {
        machine,
        goal: None,
        trace: &[],
        located: None,
        directive: None,
        cause: None,
        message: None,
    }
    .describe(ball)
}

fn callers(machine: &mut Machine, trace: &[Frame]) -> Vec<String> {
    let mut counts = OrderedMap::<String, usize>::default();
    for &frame in trace {
        let place = locate::goal(machine, frame, None)
            .map(|found| format!(" at {}", found.place.file_and_line(&machine.program.db)));
        let name = name_of(machine, machine.program.db[frame.pred].functor);
        *counts.entry(format!("called from `{name}`{}", place.unwrap_or_default())).or_default() +=
            1;
    }
    let with_count =
        |(note, count)| if count > 1 { format!("{note}, again and again") } else { note };
    counts.into_iter().take(CALLERS_SHOWN).map(with_count).collect()
}

fn describe_abort(machine: &mut Machine, abort: Abort, trace: &[Frame]) -> Report {
    match abort {
        Abort::Interrupt => Report::error(Code::Interrupted, "interrupted"),
        Abort::TimeLimit => runaway::out_of_time(machine, trace),
        Abort::InferenceLimit => {
            Report::error(Code::InferenceLimit, "the limit on inferences was reached")
        }
        Abort::Requested => Report::error(Code::Interrupted, "the query was aborted"),
        Abort::Halt(_) => Report::error(Code::Interrupted, "the program halted"),
        Abort::ClosedPipe => Report::error(Code::InputOutput, "standard output was closed"),
    }
}

/// The predicate or function that an error is about: the unknown one, or the one that raised it.
fn blamed(machine: &mut Machine, ball: Cell, cause: Option<Cause>) -> Option<Functor> {
    let [formal, context] = machine.heap.args_of(ball, Atom::ERROR)?;
    if cause == Some(Cause::Constrained) {
        return Some(Functor::new(machine.program.atoms.intern("="), 2));
    }
    let named = match (machine.parts(formal), machine.parts(context)) {
        (Some(("existence_error" | "type_error", &[kind, culprit])), _)
            if matches!(machine.parts(kind), Some(("procedure" | "evaluable", []))) =>
        {
            culprit
        }
        (_, Some(("context", &[predicate, _]))) => predicate,
        _ => return None,
    };
    functor_named(machine, named)
}

/// What `Name/Arity` stands for, in whatever module.
fn functor_named(machine: &mut Machine, term: Cell) -> Option<Functor> {
    let plain = machine.heap.args_of(term, Atom::COLON).map_or(term, |[_, plain]| plain);
    indicator(machine, plain).ok()
}

/// What is known about an error beside its formal term.
struct Circumstances<'a> {
    machine: &'a mut Machine,
    /// The predicate or function that raised it.
    goal: Option<Functor>,
    trace: &'a [Frame],
    located: Option<&'a Located>,
    directive: Option<Place>,
    cause: Option<Cause>,
    /// What the error's context says. It becomes a note, unless something better takes it.
    message: Option<String>,
}

impl Circumstances<'_> {
    fn describe(mut self, ball: Cell) -> Report {
        let Some([formal, context]) = self.machine.heap.args_of(ball, Atom::ERROR) else {
            return match self.machine.parts(ball) {
                Some(("time_limit_exceeded", [])) => {
                    Report::error(Code::TimeLimit, "the goal ran past its time limit")
                }
                _ => Report::error(
                    Code::Uncaught,
                    format!("nothing caught the exception `{}`", self.show(ball)),
                ),
            };
        };
        if let (Some(Cause::Constrained), &[_, culprit]) =
            (self.cause, self.machine.heap.args(formal))
        {
            return self.not_an_integer(culprit);
        }
        if let Some(("context", &[predicate, text])) = self.machine.parts(context) {
            self.goal = functor_named(self.machine, predicate);
            self.message =
                (!matches!(self.machine.heap.view(text), Term::Var)).then(|| self.text(text));
        }
        if let (None, Some(("stream", &[_, line, column, _]))) =
            (&self.message, self.machine.parts(context))
        {
            let column = self.machine.heap.deref(column).as_int().unwrap_or(0) + 1;
            self.message = Some(format!("line {}, column {column}", self.text(line)));
        }
        if self.goal.is_none() || self.goal_name().starts_with('$') {
            let written = self.written().map(|goal| goal.functor(self.machine));
            self.goal = self.trace.first().map(|frame| frame.site.goal).or(written);
        }
        // These complain on behalf of the predicate that calls them.
        if matches!(self.goal_name(), "must_be" | "throw") || self.goal_name().ends_with("_error") {
            self.goal = self.trace.first().map(|frame| self.machine.program.db[frame.pred].functor);
        }
        self.goal = self.goal.filter(|goal| goal.name() != Atom::CALL);
        let mut report = self.describe_formal(formal);
        report.notes.splice(0..0, self.message);
        report
    }

    fn written(&self) -> Option<Written> {
        Some(self.located?.goal.as_ref()?.0)
    }

    /// The arguments of the goal as it was written, if that is the one which raised the error.
    fn written_arguments(&self) -> &[Cell] {
        let goal = self.written().filter(|goal| Some(goal.functor(self.machine)) == self.goal);
        goal.map_or(&[], |goal| self.machine.heap.args(goal.term))
    }

    fn goal_name(&self) -> &str {
        self.goal.map_or("", |goal| self.machine.program.atoms.text(goal.name()))
    }

    /// The goal, as the subject of a sentence.
    fn subject(&self) -> String {
        match self.goal {
            None => "the goal".into(),
            Some(goal) if goal == Functor::new(Atom::DOT, 2) => "`consult/1`".into(),
            Some(goal) => format!("`{}`", name_of(self.machine, goal)),
        }
    }

    fn show(&self, term: Cell) -> String {
        show(self.machine, term)
    }

    /// A term with no quotes.
    fn text(&self, term: Cell) -> String {
        self.machine.writer(WriteOptions { max_bytes: 400, ..WriteOptions::WRITE }).text(term)
    }

    /// An atom such as `not_less_than_zero`, as words.
    fn words(&self, term: Cell) -> String {
        match self.machine.heap.view(term) {
            Term::Atom(_) => self.text(term).replace('_', " "),
            _ => self.show(term),
        }
    }
}

//! Loads the program, asks one query, and tells the page all that happens.

use super::browser::Browser;
use super::{PROGRAM, page, shown};
use crate::compile::ModuleId;
use crate::database::SourceId;
use crate::diagnostics::{self, Place, Problem, Severity};
use crate::error::Abort;
use crate::explain::tracer::{self, Order};
use crate::explain::tree;
use crate::host::Host;
use crate::load;
use crate::machine::{Goal, Machine, Raised, Status, Thrown};
use crate::syntax::Span;
use crate::toplevel::{self, Question};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;

/// How long the machine works before the worker may look for a stop.
const STINT: Duration = Duration::from_millis(40);
/// After answers with this many parts to draw, the visitor is asked before there are more.
const PARTS_AT_ONCE: usize = 200_000;

#[derive(Deserialize)]
pub struct Query {
    query: String,
    mode: Mode,
    count: u32,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Answers,
    Why,
    Tree,
    Trace,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    False,
    Complete,
    Stopped,
    Halted(i32),
    Error,
}

struct Run {
    browser: Arc<Browser>,
    machine: Machine,
    query: Query,
}

pub fn run(browser: Arc<Browser>, query: Query) {
    let machine = watched_machine(&browser);
    let mut run = Run { browser, machine, query };
    let outcome = match toplevel::consult(&mut run.machine, PROGRAM) {
        Ok(()) => run.ask().unwrap_or_else(|raised| run.ended_by(raised, true)),
        Err(raised) => run.ended_by(raised, false),
    };
    while let Some(goal) = load::next_halt_goal(&mut run.machine)
        && outcome != Outcome::Stopped
    {
        _ = run.machine.solve_once(goal).map_err(|raised| run.ended_by(raised, false));
    }
    run.bring_up_to_date(matches!(outcome, Outcome::False | Outcome::Complete));
    let (outcome, status) = match outcome {
        Outcome::False => ("false", None),
        Outcome::Complete => ("complete", None),
        Outcome::Stopped => ("stopped", None),
        Outcome::Halted(status) => ("halted", Some(status)),
        Outcome::Error => ("error", None),
    };
    page::tell(&json!({"type": "end", "outcome": outcome, "status": status}));
    // Each run has a module's instance to itself, which the page drops whole.
    std::mem::forget(run);
}

/// One whose progress and steps go to the page.
fn watched_machine(browser: &Arc<Browser>) -> Machine {
    #[derive(Deserialize)]
    struct Step {
        action: String,
    }
    let mut machine = browser.clone().new_machine();
    let (host, mut due) = (browser.clone(), browser.now() + STINT);
    machine.limits.onlooker = Some(Box::new(move |status| {
        if host.now() >= due {
            tell_progress(&host, &status);
            host.visitor.pause(Duration::ZERO);
            due = host.now() + STINT;
        }
    }));
    let visitor = browser.visitor.clone();
    let guide: tracer::Guide = Box::new(move |db, step| {
        page::tell(&json!({"type": "step", "step": shown::step(db, step)}));
        match visitor.wait_for::<Step>("step").as_ref().map(|step| &*step.action) {
            None => Order::Abort,
            Some("skip") => Order::Skip,
            Some("retry") => Order::Retry,
            Some("nodebug") => Order::NoDebug,
            Some(_) => Order::Creep,
        }
    });
    tracer::set_guide(&mut machine, guide);
    machine
}

fn tell_progress(browser: &Browser, status: &Status) {
    let progress = shown::progress(browser.processor_time(), status);
    page::tell(&json!({"type": "progress", "progress": progress}));
}

impl Run {
    fn ask(&mut self) -> Result<Outcome, Raised> {
        let machine = &mut self.machine;
        load::warn_of_undefined(machine, SourceId(0));
        if self.query.query.trim().is_empty() {
            let Some(main) = machine.program.loader.main.take() else {
                return Ok(Outcome::Complete);
            };
            let main = Goal { module: ModuleId::USER, term: machine.heap.restore(&main) };
            return Ok(if machine.solve_once(main)? { Outcome::Complete } else { Outcome::False });
        }
        let mut parsed = match Question::parse(machine, "query", &self.query.query) {
            Ok(parsed) => parsed,
            Err(report) => {
                machine.deliver(*report);
                return Ok(Outcome::Error);
            }
        };
        match self.query.mode {
            Mode::Answers => {}
            Mode::Why => parsed.goal = machine.term("why", &[parsed.goal]),
            Mode::Tree => tree::begin(machine),
            Mode::Trace => tracer::start(machine),
        }
        let mut question = Question::open(machine, parsed);
        let outcome = self.tell_answers(&mut question)?;
        question.close(&mut self.machine).map(|()| outcome)
    }

    fn tell_answers(&mut self, question: &mut Question) -> Result<Outcome, Raised> {
        #[derive(Deserialize)]
        struct More {
            count: u32,
        }
        let (mut wanted, mut parts) = (self.query.count, 0);
        while let Some(answer) = question.next(&mut self.machine)? {
            tree::add_solution(&mut self.machine);
            self.machine.streams.user_output().flush_unasked();
            if self.query.mode != Mode::Why {
                let answer = shown::answer(&self.machine, &answer, &mut parts);
                page::tell(&json!({"type": "answer", "answer": answer}));
            }
            if self.browser.visitor.has_stopped() {
                return Ok(Outcome::Stopped);
            } else if !answer.may_have_more || self.query.mode == Mode::Why {
                return Ok(Outcome::Complete);
            }
            wanted = wanted.saturating_sub(1);
            if wanted == 0 || parts > PARTS_AT_ONCE {
                self.bring_up_to_date(false);
                let Some(More { count }) = self.browser.visitor.wait_for("more") else {
                    return Ok(Outcome::Stopped);
                };
                (wanted, parts) = (count, 0);
            }
        }
        Ok(Outcome::False)
    }

    /// Reports an exception that nothing caught.
    fn ended_by(&mut self, raised: Raised, is_in_query: bool) -> Outcome {
        let outcome = match raised.thrown {
            Thrown::Abort(Abort::Halt(status)) => return Outcome::Halted(status),
            Thrown::Abort(Abort::Requested) => return Outcome::Stopped,
            Thrown::Abort(Abort::Interrupt) => Outcome::Stopped,
            _ => Outcome::Error,
        };
        let (machine, text) = (&mut self.machine, &self.query.query);
        let place = is_in_query.then(|| Place {
            source: machine.program.db.add_query("query", text),
            span: Span::new(0, text.len()),
        });
        let mut report = diagnostics::describe(machine, Problem::Uncaught { raised, place });
        if outcome == Outcome::Stopped {
            report.severity = Severity::Warning;
        }
        machine.deliver(report);
        outcome
    }

    /// Tells what there is to see before a wait or the end. The search `is_whole` if it is over.
    fn bring_up_to_date(&mut self, is_whole: bool) {
        let machine = &mut self.machine;
        if let Err(error) = machine.streams.flush_all() {
            machine.deliver(diagnostics::unwritten_output(&error));
        }
        self.browser.folder.take_news(|name, bytes| {
            page::tell_with(&json!({"type": "file", "name": name}), bytes);
        });
        if let Some(tree) = tree::so_far(machine, is_whole) {
            let (svg, summary) = (tree.svg(&self.query.query, is_whole), tree.summary(is_whole));
            page::tell(&json!({"type": "tree", "svg": svg, "summary": summary}));
        }
        let status =
            Status { inferences: machine.inferences(), search: &machine.solver.store.tally };
        tell_progress(&self.browser, &status);
    }
}

//! A machine as its host holds it: loading, streams and limits.

use super::call::{self, Panicked};
use super::shielded::Shielded;
use super::{Call, Engine, Error, ErrorKind, Message, Query};
use crate::diagnostics::{Report, Severity};
use crate::machine::Raised;
use crate::stream::{self, Access, Buffering, Input, Output};
use crate::toplevel::{self, Question};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// How many messages wait for a host that never takes them, and how many one error holds.
const MAX_MESSAGES: usize = 1000;

/// One Prolog system, with every library at hand. It is `Send`, and shares nothing with another.
pub struct Machine {
    engine: Box<Engine>,
    /// The query under way. It is kept here so that it gets closed even if its iterator is leaked.
    pub(super) question: Option<Question>,
    messages: Vec<Message>,
    time_limit: Option<Duration>,
    inference_limit: Option<u64>,
    /// What the query or load under way has left of the time limit.
    time_left: Option<Duration>,
    /// Stays set if a panic unwinds through the engine, which must then never run again.
    is_running: bool,
    panicked: Panicked,
}

/// Stops a machine's work from any thread. [`Machine::interrupter`] makes one.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

impl Interrupter {
    /// Ends the query or the load that is under way with [`ErrorKind::Interrupted`], which the
    /// program cannot catch. It has no effect on one that is made later. If a query's first
    /// interrupt meets an optimisation that has a solution, that is given and the query goes on.
    pub fn interrupt(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Machine {
    /// A machine whose program may use files, the shell, the environment, and the process's working
    /// folder and standard streams. Its `at_halt/1` goals are never run.
    pub fn new() -> Machine {
        let mut engine = Box::new(toplevel::new_machine());
        engine.program.messages.kept = Some(Vec::new());
        let (question, messages, time_limit, inference_limit, time_left) = Default::default();
        let (is_running, panicked) = Default::default();
        Machine {
            engine,
            question,
            messages,
            time_limit,
            inference_limit,
            time_left,
            is_running,
            panicked,
        }
    }

    /// A machine for a program that is not trusted. Files, folders, the shell and the environment
    /// are a permission error, its input is empty, and its output is captured. The libraries and
    /// the bundled programs are still there. A search keeps to the calling thread. Set a time limit
    /// too.
    pub fn sandboxed() -> Machine {
        let mut machine = Machine::new();
        machine.engine.streams.access = Access::Sandbox;
        machine.set_thread_limit(1);
        machine.set_input(std::io::empty());
        machine.capture_output();
        machine
    }

    /// Loads program text. As with a file, the predicates that it defines replace earlier ones of
    /// the same name and arity. A clause or a directive with an error is left out, and the rest is
    /// loaded before that is told.
    pub fn consult_text(&mut self, text: &str) -> Result<(), Error> {
        self.load(|engine| {
            engine.ensure_room(text.len()).map_err(|error| engine.exception(error, None))?;
            let source =
                engine.program.db.add_source("text".into(), &stream::decode(text.as_bytes()));
            toplevel::consult_text(engine, source)
        })
    }

    /// Loads a file as `consult/1` does, or a bundled program such as `prolog/sudoku.pl`. Errors
    /// are as for [`consult_text`](Machine::consult_text).
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.load(|engine| toplevel::consult(engine, &path.as_ref().to_string_lossy()))
    }

    /// Prepares a query, which needs no full stop.
    pub fn query(&mut self, text: &str) -> Query<'_> {
        self.begin();
        Query { machine: self, text: text.into(), values: Vec::new() }
    }

    /// Makes `closure` the predicate `name/arity`, in place of any that the program has. A call
    /// succeeds once if it gives `Ok(true)`, fails for `Ok(false)`, and raises the error's term for
    /// `Err`. A panic ends the query with [`ErrorKind::Panic`].
    ///
    /// It is an error to define a predicate of the ISO standard.
    pub fn define(
        &mut self,
        name: &str,
        arity: usize,
        closure: impl FnMut(&mut Call) -> Result<bool, Error> + Send + 'static,
    ) -> Result<(), Error> {
        self.begin();
        let panicked = self.panicked.clone();
        self.run(|engine| {
            call::define(engine, name, arity, panicked, closure).map_err(|error| {
                let raised = engine.exception(error, None);
                Error::raised(engine, raised)
            })
        })
    }

    /// The warnings since this was last called, and what the program gave `print_message/2` as a
    /// warning or an error. None is printed, and only the first 1,000 are kept.
    pub fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }

    /// Keeps what the program writes to `user_output` and `user_error`, until it is taken. It
    /// counts towards the memory limit.
    pub fn capture_output(&mut self) {
        self.engine.streams.replace_user_output(Output::to_memory());
        self.engine.streams.replace_user_error(Output::to_memory());
    }

    /// What has been captured of `user_output` since this was last called.
    pub fn take_output(&mut self) -> String {
        self.engine.streams.user_output().take_text()
    }

    /// What has been captured of `user_error` since this was last called.
    pub fn take_error_output(&mut self) -> String {
        self.engine.streams.user_error().take_text()
    }

    /// Sends `user_output` to `writer`: at the end of each line, and whenever the machine stops.
    pub fn set_output(&mut self, writer: impl Write + Send + 'static) {
        let output = Output::to_writer(Shielded(writer), Buffering::Line);
        self.engine.streams.replace_user_output(output);
    }

    /// Sends `user_error` to `writer`.
    pub fn set_error_output(&mut self, writer: impl Write + Send + 'static) {
        let output = Output::to_writer(Shielded(writer), Buffering::None);
        self.engine.streams.replace_user_error(output);
    }

    /// Takes `user_input` from `reader`. No limit or interrupt can end a read that blocks.
    pub fn set_input(&mut self, reader: impl Read + Send + 'static) {
        self.engine.streams.replace_user_input(Input::from_reader(Shielded(reader)));
    }

    /// The most that the program's clauses, terms and stacks may take together; 2 GiB at first.
    /// Passing it raises `resource_error(memory)`, which the program may catch.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        // The machine adds to the limit, which must not overflow.
        self.engine.set_memory_limit(bytes.min(usize::MAX / 4));
    }

    /// The most time that each query or load may run, not counting the time between answers. The
    /// program cannot catch the error, but its cleanup goals get a moment.
    pub fn set_time_limit(&mut self, limit: impl Into<Option<Duration>>) {
        self.time_limit = limit.into();
    }

    /// Like the time limit, in calls of predicates: so the same on every run.
    pub fn set_inference_limit(&mut self, limit: impl Into<Option<u64>>) {
        self.inference_limit = limit.into();
    }

    /// The most threads that `labeling/2` may search on, the calling one included. It warns of a
    /// `threads(N)` that asks for more. At first there is no limit, but a sandbox has one of 1.
    pub fn set_thread_limit(&mut self, count: usize) {
        self.engine.limits.most_threads = std::num::NonZeroUsize::new(count.max(1));
    }

    /// A handle that stops this machine from another thread.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.engine.limits.interrupt.clone())
    }

    fn begin(&mut self) {
        _ = self.close_question();
        self.renew_allowance();
    }

    fn renew_allowance(&mut self) {
        let now = self.engine.inferences();
        self.engine.limits.last_inference =
            self.inference_limit.map(|most| now.saturating_add(most));
        self.engine.limits.interrupt.store(false, Relaxed);
        self.time_left = self.time_limit;
    }

    pub(super) fn close_question(&mut self) -> Result<(), Error> {
        let Some(question) = self.question.take() else { return Ok(()) };
        // Cleanup goals run even if the last answer used up the allowance.
        self.renew_allowance();
        self.run(|engine| question.close(engine).map_err(|raised| Error::raised(engine, raised)))
    }

    fn load(&mut self, load: impl FnOnce(&mut Engine) -> Result<(), Raised>) -> Result<(), Error> {
        self.begin();
        self.run(|engine| {
            let (first, errors) = (engine.program.db.next_source(), engine.program.messages.errors);
            load(engine).map_err(|raised| Error::raised(engine, raised))?;
            crate::load::warn_of_undefined(engine, first);
            if engine.program.messages.errors == errors {
                return Ok(());
            }
            let kept = engine.program.messages.kept.get_or_insert_default();
            let is_error = |report: &mut Report| report.severity == Severity::Error;
            let errors: Vec<_> = kept.extract_if(.., is_error).collect();
            let errors =
                errors.iter().take(MAX_MESSAGES).map(|report| Message::new(engine, report));
            Err(Error::reported(ErrorKind::Load, None, errors.collect()))
        })
    }

    /// Lets the engine do some `work` on the clock, and then passes on its output and messages.
    pub(super) fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if std::mem::replace(&mut self.is_running, true) {
            return Err(Error::new(ErrorKind::Usage, "the machine broke in an earlier panic"));
        }
        let engine = &mut *self.engine;
        engine.set_time_limit(self.time_left);
        let deadline = engine.limits.deadline;
        engine.request_safe_point();
        let result = work(engine);
        self.is_running = false;
        self.time_left = deadline.map(|deadline| deadline - engine.host.now());

        let reports = engine.program.messages.kept.replace(Vec::new()).unwrap_or_default();
        let kept = reports.iter().take(MAX_MESSAGES - self.messages.len());
        self.messages.extend(kept.map(|report| Message::new(engine, report)));
        let flushed = engine.streams.flush_all().map_err(|error| {
            Error::new(ErrorKind::Output, &format!("could not write the output: {error}"))
        });
        let panic = self.panicked.lock().ok().and_then(|mut panic| panic.take());
        panic.map_or(result, Err).and_then(|done| flushed.and(Ok(done)))
    }
}

impl Default for Machine {
    fn default() -> Machine {
        Machine::new()
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Machine").finish_non_exhaustive()
    }
}

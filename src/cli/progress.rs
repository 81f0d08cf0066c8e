//! The line on a terminal's standard error that says how a long query is going.

use crate::explain::with_commas;
use crate::machine::{Machine, Status};
use crate::stream::{Buffering, Output, StreamId};
use console::Term;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const FIRST_AFTER: Duration = Duration::from_secs(1);
const THEN_EVERY: Duration = Duration::from_millis(100);
/// A machine that is not heard from for this long was waiting for input, and starts afresh.
const SILENCE: Duration = Duration::from_millis(500);
/// Back to the start of the line, and erase it.
const ERASE: &str = "\r\x1b[K";

/// A stretch of work.
#[derive(Clone, Copy)]
struct Spell {
    start: Instant,
    inferences_before: u64,
    nodes_before: u64,
    last_heard: Instant,
    next_shown: Instant,
}

#[derive(Default)]
struct Screen {
    spell: Option<Spell>,
    is_shown: bool,
    /// Whether the program has left the cursor in a line, which must not be written over.
    is_mid_line: bool,
}

#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Screen>>);

impl Progress {
    /// It shows nothing unless standard error is a terminal.
    pub fn of(machine: &mut Machine) -> Progress {
        let progress = Progress::default();
        if !io::stderr().is_terminal()
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb")
        {
            return progress;
        }
        let mut divert = |id, output: Output| {
            if let Some(old) = machine.streams.output(id) {
                *old = output;
            }
        };
        divert(
            StreamId::USER_ERROR,
            Output::to_writer(Erasing(progress.clone(), io::stderr()), Buffering::None),
        );
        if io::stdout().is_terminal() {
            divert(
                StreamId::USER_OUTPUT,
                Output::to_writer(Erasing(progress.clone(), io::stdout()), Buffering::Line),
            );
        }
        let shown = progress.clone();
        machine.limits.onlooker = Some(Box::new(move |status| shown.update(&status)));
        progress
    }

    fn screen(&self) -> MutexGuard<'_, Screen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the line away, and starts the clock again.
    pub fn reset(&self) {
        let mut screen = self.screen();
        screen.erase();
        screen.spell = None;
    }

    fn update(&self, status: &Status) {
        let (mut screen, now) = (self.screen(), Instant::now());
        let mut spell =
            screen.spell.filter(|spell| now - spell.last_heard < SILENCE).unwrap_or(Spell {
                start: now,
                inferences_before: status.inferences,
                nodes_before: status.search.nodes,
                last_heard: now,
                next_shown: now + FIRST_AFTER,
            });
        spell.last_heard = now;
        if now >= spell.next_shown && !screen.is_mid_line {
            spell.next_shown = now + THEN_EVERY;
            let width = usize::from(Term::stderr().size().1).saturating_sub(1);
            // The cursor waits at the start, where `^C` or a typed line will not make it wrap.
            _ = write!(io::stderr(), "{ERASE}{:.width$}\r", line(&spell, status));
            screen.is_shown = true;
        }
        screen.spell = Some(spell);
    }
}

impl Screen {
    fn erase(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            _ = io::stderr().write_all(ERASE.as_bytes());
        }
    }
}

fn line(spell: &Spell, status: &Status) -> String {
    let seconds = (spell.last_heard - spell.start).as_secs_f64();
    let inferences = with_commas(status.inferences - spell.inferences_before);
    let mut line = format!("% {seconds:.1} s, {inferences} inferences");
    if status.search.nodes > spell.nodes_before {
        line +=
            &format!(", {} search nodes", with_commas(status.search.nodes - spell.nodes_before));
    }
    for (name, value) in [("best so far", &status.search.best), ("bound", &status.search.bound)] {
        if let Some(value) = value {
            line += &format!(", {name} {}", value.to_big());
        }
    }
    line
}

/// A stream to the terminal, which erases the line before it writes.
struct Erasing<W>(Progress, W);

impl<W: Write> Write for Erasing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut screen = self.0.screen();
        screen.erase();
        let written = self.1.write(bytes)?;
        screen.is_mid_line =
            bytes[..written].last().map_or(screen.is_mid_line, |&last| last != b'\n');
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

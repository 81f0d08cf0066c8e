//! A web worker as a host. It has one thread, and its standard streams are the page.

use super::folder::Folder;
use super::{page, shown};
use crate::host::{Files, Host, Moment, StandardStreams, Zone};
use crate::machine::Machine;
use crate::toplevel;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Stacks double as they grow, and the whole of a module's memory is at most 4 GB.
const MEMORY_LIMIT: usize = 512 << 20;

pub struct Browser {
    pub folder: Folder,
    pub visitor: Arc<Visitor>,
    started: Duration,
    next_seed: AtomicU64,
}

/// Whoever is at the page, for whom a program may wait.
#[derive(Default)]
pub struct Visitor {
    interrupt: Arc<AtomicBool>,
    has_stopped: AtomicBool,
    idle_microseconds: AtomicU64,
}

impl Visitor {
    /// Gives nothing if the visitor stops the query instead.
    pub fn wait_for<T: DeserializeOwned>(&self, kind: &str) -> Option<T> {
        page::tell(&json!({"type": "wait", "for": kind}));
        let reply: Option<T> = self.idling(page::hear);
        self.has_stopped.fetch_or(reply.is_none(), Relaxed);
        reply
    }

    /// Interrupts the machine if the visitor has asked for that by the end of `time`.
    pub fn pause(&self, time: Duration) {
        if self.idling(|| page::pause(time)) {
            self.has_stopped.store(true, Relaxed);
            self.interrupt.store(true, Relaxed);
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    fn idling<T>(&self, wait: impl FnOnce() -> T) -> T {
        let (start, result) = (page::date(), wait());
        let waited = page::date().saturating_sub(start);
        self.idle_microseconds.fetch_add(waited.as_micros() as u64, Relaxed);
        result
    }
}

impl Browser {
    pub fn new(seed: u64) -> Browser {
        let (folder, visitor) = Default::default();
        Browser { folder, visitor, started: page::date(), next_seed: seed.into() }
    }

    pub fn new_machine(self: Arc<Browser>) -> Machine {
        let interrupt = self.visitor.interrupt.clone();
        let mut machine = toplevel::machine_on(self, |machine, report| {
            machine.streams.user_output().flush_unasked();
            let report = shown::report(&machine.program.db, report);
            page::tell(&json!({"type": "report", "report": report}));
        });
        machine.set_memory_limit(MEMORY_LIMIT);
        machine.limits.interrupt = interrupt;
        machine.limits.most_threads = Some(NonZeroUsize::MIN);
        machine
    }
}

impl Host for Browser {
    fn now(&self) -> Moment {
        Moment(page::date().saturating_sub(self.started))
    }

    fn date(&self) -> Duration {
        page::date()
    }

    fn zone(&self, name: Option<&str>, seconds: i64, is_local: bool) -> Option<Zone> {
        page::tell(&json!({"type": "zone", "name": name, "seconds": seconds, "isLocal": is_local}));
        let (east, abbreviation, is_summer) = page::hear::<Option<_>>()?;
        Some(Zone { east, abbreviation, is_summer })
    }

    fn processor_time(&self) -> Duration {
        let idle = Duration::from_micros(self.visitor.idle_microseconds.load(Relaxed));
        self.now().0.saturating_sub(idle)
    }

    fn sleep(&self, time: Duration) {
        self.visitor.pause(time);
    }

    fn seed(&self) -> u64 {
        fastrand::Rng::with_seed(self.next_seed.fetch_add(1, Relaxed)).u64(..)
    }

    fn cores(&self) -> usize {
        1
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        work();
        Ok(())
    }

    fn standard_streams(&self) -> StandardStreams {
        StandardStreams {
            input: Box::new(Typed { visitor: self.visitor.clone(), unread: VecDeque::new() }),
            output: Box::new(Shown("output")),
            error: Box::new(Shown("error")),
            is_terminal: [false; 3],
        }
    }

    fn files(&self) -> &dyn Files {
        &self.folder
    }

    fn has_system(&self) -> bool {
        false
    }
}

/// An output stream, by the page's name for it.
struct Shown(&'static str);

impl Write for Shown {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        page::tell_with(&json!({"type": "bytes", "stream": self.0}), bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The lines that the visitor types.
struct Typed {
    visitor: Arc<Visitor>,
    unread: VecDeque<u8>,
}

impl Read for Typed {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[derive(Deserialize)]
        struct Input {
            line: Option<String>,
        }
        if self.unread.is_empty() {
            let Some(Input { line }) = self.visitor.wait_for("input") else {
                self.visitor.interrupt.store(true, Relaxed);
                return Err(ErrorKind::WouldBlock.into());
            };
            self.unread.extend(line.into_iter().flat_map(|line| (line + "\n").into_bytes()));
        }
        self.unread.read(bytes)
    }
}

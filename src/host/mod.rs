//! What a machine needs from where it runs: the clock, threads, the standard streams and files.
//!
//! [`System`] is the operating system, for the command and for programs that embed the library.
//! `web/` has the other host.

mod keys;
mod moment;
mod replace;
mod standard_input;
mod system;
mod zones;

pub use keys::{key_by_key, stop_waiting_for_keys};
pub use moment::Moment;
pub use replace::replace_file;
pub use system::System;

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

pub trait Host: Send + Sync {
    fn now(&self) -> Moment;

    /// The time since the start of 1970.
    fn date(&self) -> Duration;

    /// The zone called `name`, or else the user's own, at so many `seconds` since 1970. They are
    /// counted on that zone's clock if `is_local`.
    fn zone(&self, name: Option<&str>, seconds: i64, is_local: bool) -> Option<Zone>;

    /// How long the calling thread has worked.
    fn processor_time(&self) -> Duration;

    fn sleep(&self, time: Duration);

    /// Another random number each time.
    fn seed(&self) -> u64;

    /// How many threads can run at once.
    fn cores(&self) -> usize;

    /// Has `work` done on another thread or, where there is none, at once.
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()>;

    fn standard_streams(&self) -> StandardStreams;

    fn files(&self) -> &dyn Files;

    /// Whether there is an operating system to ask for the rest: processes, links and permissions.
    fn has_system(&self) -> bool;
}

pub struct Zone {
    /// Seconds east of Greenwich.
    pub east: i32,
    pub abbreviation: String,
    pub is_summer: bool,
}

pub struct StandardStreams {
    /// A read may fail with `WouldBlock`, so that the wait can be given up.
    pub input: Box<dyn Read + Send>,
    pub output: Box<dyn Write + Send>,
    pub error: Box<dyn Write + Send>,
    /// For each, in that order.
    pub is_terminal: [bool; 3],
}

/// A relative path starts at the working folder.
pub trait Files {
    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>>;

    fn facts(&self, path: &Path) -> io::Result<Facts>;

    fn allows(&self, path: &Path, wanted: Use) -> bool;

    /// The names of the first `most` entries of a folder.
    fn entries(&self, folder: &Path, most: usize) -> io::Result<Vec<OsString>>;

    /// Makes `bytes` all that a file holds. A failure leaves the old file whole.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()>;

    fn remove_file(&self, path: &Path) -> io::Result<()>;

    fn make_folder(&self, path: &Path) -> io::Result<()>;

    /// It must be empty.
    fn remove_folder(&self, path: &Path) -> io::Result<()>;

    /// The full name of what need not exist.
    fn absolute(&self, path: &Path) -> io::Result<PathBuf>;

    /// The full name of what exists, with no link or `..` in it.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    fn temporary_folder(&self) -> PathBuf;

    fn is(&self, kind: Kind, path: &Path) -> bool {
        self.facts(path).is_ok_and(|facts| facts.kind == kind)
    }

    fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.facts(path).ok().map(|facts| facts.modified)
    }
}

pub trait File: Read + Write + Seek + Send {
    fn set_len(&mut self, bytes: u64) -> io::Result<()>;

    /// The same file, for another process.
    fn share(&self) -> io::Result<Stdio>;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    Read,
    Write,
    Append,
    /// Writes from the start, over what is there.
    Update,
}

pub struct Facts {
    pub kind: Kind,
    pub bytes: u64,
    pub modified: SystemTime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe or a terminal, say.
    Device,
}

#[derive(Clone, Copy)]
pub enum Use {
    Read,
    Write,
    Execute,
}

/// `path` with no `.`, and with no `..` that follows a name.
pub fn without_dots(path: &Path) -> PathBuf {
    use std::path::Component::{CurDir, ParentDir};
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            CurDir => {}
            ParentDir if plain.file_name().is_some() || plain.has_root() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

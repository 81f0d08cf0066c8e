//! The operating system as a host.

use super::standard_input::StandardInput;
use super::{Facts, File, Files, Host, Kind, Mode, Moment, StandardStreams, Use, Zone};
use super::{replace_file, zones};
use std::ffi::OsString;
use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

pub struct System {
    started: Instant,
}

impl Default for System {
    fn default() -> System {
        System { started: Instant::now() }
    }
}

impl Host for System {
    fn now(&self) -> Moment {
        Moment(self.started.elapsed())
    }

    fn date(&self) -> Duration {
        UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn zone(&self, name: Option<&str>, seconds: i64, is_local: bool) -> Option<Zone> {
        zones::look_up(name, seconds, is_local)
    }

    fn processor_time(&self) -> Duration {
        #[cfg(any(unix, windows))]
        if let Ok(used) = cpu_time::ThreadTime::try_now() {
            return used.as_duration();
        }
        self.started.elapsed()
    }

    fn sleep(&self, time: Duration) {
        thread::sleep(time);
    }

    fn seed(&self) -> u64 {
        use std::hash::{BuildHasher, RandomState};
        RandomState::new().hash_one(())
    }

    fn cores(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }

    fn spawn(&self, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        thread::Builder::new().spawn(work).map(drop)
    }

    fn standard_streams(&self) -> StandardStreams {
        let (output, error) = (io::stdout(), io::stderr());
        StandardStreams {
            is_terminal: [io::stdin().is_terminal(), output.is_terminal(), error.is_terminal()],
            input: Box::new(StandardInput),
            output: Box::new(output),
            error: Box::new(error),
        }
    }

    fn files(&self) -> &dyn Files {
        self
    }

    fn has_system(&self) -> bool {
        true
    }
}

impl Files for System {
    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        let file = OpenOptions::new()
            .read(mode == Mode::Read)
            .write(mode != Mode::Read)
            .create(mode != Mode::Read)
            .append(mode == Mode::Append)
            .truncate(mode == Mode::Write)
            .open(path)?;
        Ok(Box::new(file))
    }

    fn facts(&self, path: &Path) -> io::Result<Facts> {
        let found = path.metadata()?;
        let kind = match found.file_type() {
            kind if kind.is_file() => Kind::File,
            kind if kind.is_dir() => Kind::Folder,
            _ => Kind::Device,
        };
        Ok(Facts { kind, bytes: found.len(), modified: found.modified()? })
    }

    #[cfg(unix)]
    fn allows(&self, path: &Path, wanted: Use) -> bool {
        use rustix::fs::{Access, access};
        let mode = match wanted {
            Use::Read => Access::READ_OK,
            Use::Write => Access::WRITE_OK,
            Use::Execute => Access::EXEC_OK,
        };
        access(path, mode).is_ok()
    }

    #[cfg(not(unix))]
    fn allows(&self, path: &Path, wanted: Use) -> bool {
        let is_writing = matches!(wanted, Use::Write);
        path.metadata().is_ok_and(|found| !(is_writing && found.permissions().readonly()))
    }

    fn entries(&self, folder: &Path, most: usize) -> io::Result<Vec<OsString>> {
        folder.read_dir()?.take(most).map(|entry| Ok(entry?.file_name())).collect()
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.open(path, Mode::Append)?;
        replace_file(path, |new| fs::write(new, bytes))
    }

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        fs::rename(old, new)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir(path)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn temporary_folder(&self) -> PathBuf {
        std::env::temp_dir()
    }
}

impl File for fs::File {
    fn set_len(&mut self, bytes: u64) -> io::Result<()> {
        fs::File::set_len(self, bytes)
    }

    fn share(&self) -> io::Result<Stdio> {
        self.try_clone().map(Stdio::from)
    }
}

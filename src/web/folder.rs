//! The files of a run, in memory. The root is the working folder.

use super::page;
use crate::host::{Facts, File, Files, Kind, Mode, Use, without_dots};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

const TEMPORARY: &str = "/tmp";
/// How much a run may add to the files, and what it is charged for each new one.
const QUOTA: usize = 64 << 20;
const ENTRY_BYTES: usize = 4096;

type Entries = BTreeMap<PathBuf, Entry>;

pub struct Folder {
    entries: Mutex<Entries>,
    used: Arc<AtomicUsize>,
}

#[derive(Clone)]
enum Entry {
    Folder,
    File(Arc<Mutex<Contents>>),
}

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    modified: Duration,
    /// Whether the page has yet to hear of a change.
    is_news: bool,
    /// Its share of the quota, which it gives back when it goes.
    charged: usize,
    used: Arc<AtomicUsize>,
}

impl Contents {
    fn resize(&mut self, length: u64) -> io::Result<()> {
        let others = self.used.load(Relaxed) - self.charged;
        if length.saturating_add((others + ENTRY_BYTES) as u64) > QUOTA as u64 {
            let cause = format!("the playground has room for {} MB of files", QUOTA >> 20);
            return Err(io::Error::new(ErrorKind::StorageFull, cause));
        }
        self.bytes.resize(length as usize, 0);
        self.charged = self.bytes.len() + ENTRY_BYTES;
        self.used.store(others + self.charged, Relaxed);
        (self.modified, self.is_news) = (page::date(), true);
        Ok(())
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.used.fetch_sub(self.charged, Relaxed);
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn full(path: &Path) -> PathBuf {
    without_dots(&Path::new("/").join(path))
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "No such file or directory")
}

impl Default for Folder {
    fn default() -> Folder {
        let folders = ["/", TEMPORARY].map(|name| (name.into(), Entry::Folder));
        Folder { entries: Mutex::new(folders.into()), used: Arc::default() }
    }
}

impl Folder {
    /// Adds one of the visitor's files, and the folders that it is in.
    pub fn add(&self, name: &Path, bytes: Vec<u8>) {
        let (path, mut entries, file) = (full(name), locked(&self.entries), self.new_file());
        entries.extend(path.ancestors().map(|folder| (folder.into(), Entry::Folder)));
        locked(&file).bytes = bytes;
        entries.insert(path, Entry::File(file));
    }

    /// Shows each file that has been written since the last call, other than temporary ones.
    pub fn take_news(&self, mut show: impl FnMut(&str, &[u8])) {
        for (path, entry) in locked(&self.entries).iter() {
            if let Entry::File(file) = entry
                && let mut contents = locked(file)
                && std::mem::take(&mut contents.is_news)
                && !path.starts_with(TEMPORARY)
            {
                show(&path.to_string_lossy()[1..], &contents.bytes);
            }
        }
    }

    fn new_file(&self) -> Arc<Mutex<Contents>> {
        let mut contents = Contents::default();
        contents.used = self.used.clone();
        Arc::new(Mutex::new(contents))
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let found = locked(&self.entries).get(&full(path)).cloned();
        found.filter(|_| path != Path::new("")).ok_or_else(missing)
    }

    fn put(&self, path: &Path, entry: Entry) -> io::Result<()> {
        let path = full(path);
        let Entry::Folder = self.entry(path.parent().unwrap_or(&path))? else {
            return Err(ErrorKind::NotADirectory.into());
        };
        let mut entries = locked(&self.entries);
        if entries.len() > QUOTA / ENTRY_BYTES {
            return Err(ErrorKind::StorageFull.into());
        }
        entries.insert(path, entry);
        Ok(())
    }
}

impl Files for Folder {
    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        let file = match self.entry(path) {
            Ok(Entry::File(file)) => file,
            Ok(Entry::Folder) => return Err(ErrorKind::IsADirectory.into()),
            Err(error) if mode == Mode::Read => return Err(error),
            Err(_) => {
                let file = self.new_file();
                locked(&file).resize(0)?;
                self.put(path, Entry::File(file.clone())).map(|()| file)?
            }
        };
        if mode == Mode::Write {
            locked(&file).resize(0)?;
        }
        Ok(Box::new(Opened { file, position: 0, appends: mode == Mode::Append }))
    }

    fn facts(&self, path: &Path) -> io::Result<Facts> {
        let Entry::File(file) = self.entry(path)? else {
            return Ok(Facts { kind: Kind::Folder, bytes: 0, modified: UNIX_EPOCH });
        };
        let Contents { bytes, modified, .. } = &*locked(&file);
        Ok(Facts { kind: Kind::File, bytes: bytes.len() as u64, modified: UNIX_EPOCH + *modified })
    }

    fn allows(&self, path: &Path, wanted: Use) -> bool {
        self.entry(path).is_ok_and(|it| !matches!((it, wanted), (Entry::File(_), Use::Execute)))
    }

    fn entries(&self, folder: &Path, most: usize) -> io::Result<Vec<OsString>> {
        let Entry::Folder = self.entry(folder)? else {
            return Err(ErrorKind::NotADirectory.into());
        };
        let (folder, entries) = (full(folder), locked(&self.entries));
        let within = entries.keys().filter(|path| path.parent() == Some(&folder));
        Ok(within.filter_map(|path| Some(path.file_name()?.into())).take(most).collect())
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let file = self.new_file();
        locked(&file).resize(bytes.len() as u64)?;
        locked(&file).bytes.copy_from_slice(bytes);
        self.open(path, Mode::Append)?;
        self.put(path, Entry::File(file))
    }

    fn rename(&self, old: &Path, new: &Path) -> io::Result<()> {
        let (entry, old, new) = (self.entry(old)?, full(old), full(new));
        if old == new {
            return Ok(());
        } else if new.starts_with(&old) || self.is(Kind::Folder, &new) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.put(&new, entry)?;
        let mut entries = locked(&self.entries);
        let moved: Vec<_> = entries.extract_if(.., |path, _| path.starts_with(&old)).collect();
        for (path, entry) in moved {
            if let Entry::File(file) = &entry {
                locked(file).is_news = true;
            }
            entries.insert(new.iter().chain(path.iter().skip(old.iter().count())).collect(), entry);
        }
        Ok(())
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.open(path, Mode::Read)?;
        locked(&self.entries).remove(&full(path));
        Ok(())
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        match self.entry(path) {
            Ok(_) => Err(ErrorKind::AlreadyExists.into()),
            Err(_) => self.put(path, Entry::Folder),
        }
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        if !self.entries(path, 1)?.is_empty() {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        locked(&self.entries).remove(&full(path));
        Ok(())
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(full(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.entry(path).map(|_| full(path))
    }

    fn temporary_folder(&self) -> PathBuf {
        TEMPORARY.into()
    }
}

struct Opened {
    file: Arc<Mutex<Contents>>,
    position: u64,
    appends: bool,
}

impl Opened {
    fn with_cursor<T>(&mut self, act: impl FnOnce(&mut Cursor<&mut [u8]>) -> T) -> T {
        let mut contents = locked(&self.file);
        let mut cursor = Cursor::new(&mut contents.bytes[..]);
        cursor.set_position(self.position);
        let result = act(&mut cursor);
        self.position = cursor.position();
        result
    }
}

impl Read for Opened {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.with_cursor(|cursor| cursor.read(bytes))
    }
}

impl Write for Opened {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = locked(&self.file).bytes.len() as u64;
        if self.appends {
            self.position = length;
        }
        self.set_len(length.max(self.position.saturating_add(bytes.len() as u64)))?;
        self.with_cursor(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Opened {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.with_cursor(|cursor| cursor.seek(target))
    }
}

impl File for Opened {
    fn set_len(&mut self, bytes: u64) -> io::Result<()> {
        locked(&self.file).resize(bytes)
    }

    fn share(&self) -> io::Result<Stdio> {
        Err(ErrorKind::Unsupported.into())
    }
}

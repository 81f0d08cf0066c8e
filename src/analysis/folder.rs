//! Which files of a folder are Prolog, and which of them make a program.

use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The files at or under `path`, down to `depth`, in order. Hidden ones are left out, and so are
/// pipes, which could wait for ever. A link to a folder is followed only if it is `path` itself.
pub fn files_under(path: &Path, depth: usize) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    // A broken link is left for the reading to report.
    let is_file = |it: &DirEntry| match it.path().metadata() {
        Ok(found) => found.is_file() || it.depth() == 0 && !found.is_dir(),
        Err(_) => true,
    };
    let entries = WalkDir::new(path).max_depth(depth).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).filter_map(move |entry| match entry {
        Ok(entry) => is_file(&entry).then(|| Ok(entry.into_path())),
        Err(error) if error.depth() == 0 => error.into_io_error().map(Err),
        Err(error) => Some(Err(error.into())),
    })
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_source(path: &Path) -> bool {
    ["pl", "plt", "pro", "prolog"].iter().any(|extension| has_extension(path, extension))
}

/// What to load for the program that starts at `path`. A `.plt` file tests the `.pl` beside it.
pub fn program_at(path: &Path) -> Vec<String> {
    let subject = Some(path.with_extension("pl"));
    let subject = subject.filter(|subject| has_extension(path, "plt") && subject.is_file());
    let files = subject.iter().map(PathBuf::as_path).chain([path]);
    files.map(|file| file.to_string_lossy().into_owned()).collect()
}

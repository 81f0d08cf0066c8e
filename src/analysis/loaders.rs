//! Which files load which. A file that another loads is analysed only through that one, as it may
//! need its operators and its predicates.
//!
//! Only a rehearsal can tell what a file loads. So as not to rehearse a whole tree, one is tried
//! only if it has the other's name in a clause that looks as if it loads something.

use super::workspace::{Cancelled, Workspace};
use super::{Analysis, Outline, folder};
use crate::host::{Files, System};
use crate::load::full_path;
use crate::stream;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const LOADING_WORDS: [&str; 10] = [
    "consult",
    "ensure_loaded",
    "use_module",
    "include",
    "load_files",
    "reexport",
    "autoload",
    ":- [",
    ":-[",
    "([",
];
/// An editor may be opened on a home folder, or on one with huge tables.
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 4 << 20;

/// What is remembered of a file until it changes.
#[derive(Default)]
pub struct Known {
    modified: Option<SystemTime>,
    /// Its clauses that may load a file.
    loading: String,
    glance: Option<Glance>,
}

pub struct Glance {
    loads: Vec<PathBuf>,
    pub outline: Option<Vec<Outline>>,
}

impl Known {
    pub fn of(path: &Path, text: &str) -> Known {
        let clauses = text.split(".\n").filter(|it| it.contains(":-") || it.contains("?-"));
        let mut loading: String =
            clauses.filter(|it| LOADING_WORDS.iter().any(|word| it.contains(word))).collect();
        if folder::has_extension(path, "plt") {
            loading += &stem(path);
        }
        Known { loading, ..Known::default() }
    }

    fn may_load(&self, stem: &str) -> bool {
        let is_in_name = |next: char| next.is_alphanumeric() || next == '_';
        self.loading.match_indices(stem).any(|(at, _)| {
            !self.loading[..at].ends_with(is_in_name)
                && !self.loading[at + stem.len()..]
                    .starts_with(|next| is_in_name(next) || next == '(')
        })
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Workspace {
    /// Finds the files in the folders, and those beside the open ones.
    pub(super) fn survey(&mut self) {
        let beside = self.overlays.keys().filter_map(|path| Some((path.parent()?, 1)));
        let places = self.folders.iter().map(|folder| (&**folder, usize::MAX)).chain(beside);
        let files =
            places.flat_map(|(place, depth)| folder::files_under(place, depth).take(MOST_FILES));
        let mut earlier = std::mem::take(&mut self.known);
        for path in self.overlays.keys() {
            self.known.extend(earlier.remove_entry(path));
        }
        for path in files
            .flatten()
            .filter(|path| folder::is_source(path))
            .map(|path| full_path(&System::default(), &path))
        {
            if self.known.contains_key(&path)
                || !path.metadata().is_ok_and(|it| it.len() <= MOST_BYTES)
            {
                continue;
            }
            let modified = System::default().modified(&path);
            let known = earlier
                .remove(&path)
                .filter(|known| known.modified == modified)
                .unwrap_or_else(|| {
                    let text = stream::decode(&std::fs::read(&path).unwrap_or_default());
                    Known { modified, ..Known::of(&path, &text) }
                });
            self.known.insert(path, known);
        }
    }

    /// What the file at `path` loads, and if `with_outline`, what it defines.
    pub(super) fn glance(&mut self, path: &Path, with_outline: bool) -> Result<&Glance, Cancelled> {
        let known = self.known.get(path).and_then(|known| known.glance.as_ref());
        if known.is_none_or(|glance| with_outline && glance.outline.is_none()) {
            let mut analysis = self.analyse(path, Analysis::glance)?;
            let outline = with_outline.then(|| analysis.outline(path));
            let glance = Glance { loads: analysis.paths().cloned().collect(), outline };
            self.known.entry(path.into()).or_default().glance = Some(glance);
        }
        Ok(self.known[path].glance.as_ref().expect("it has just been made"))
    }

    fn loads(&mut self, loader: &Path, path: &Path) -> Result<bool, Cancelled> {
        Ok(self.glance(loader, false)?.loads.iter().any(|loaded| loaded == path))
    }

    /// The first files of the programs that have the file at `path`. There is at least one.
    pub(super) fn roots(&mut self, path: &Path) -> Result<Vec<PathBuf>, Cancelled> {
        let (mut files, mut roots, mut next) = (vec![path.to_owned()], Vec::new(), 0);
        while let Some(file) = files.get(next).cloned() {
            let (stem, mut is_root) = (stem(&file), true);
            let others =
                self.known.iter().filter(|(other, known)| **other != file && known.may_load(&stem));
            for other in others.map(|(other, _)| other.clone()).collect::<Vec<_>>() {
                if self.loads(&other, &file)? {
                    // Of files that load each other, the first is the root.
                    is_root &= file < other && self.loads(&file, &other)?;
                    files.extend((!files.contains(&other)).then_some(other));
                }
            }
            roots.extend(is_root.then_some(file));
            next += 1;
        }
        Ok(if roots.is_empty() { vec![path.into()] } else { roots })
    }
}

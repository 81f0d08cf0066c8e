//! Many programs, some of whose files are being edited. Paths here are full ones.

use super::index::{Cursor, Symbol};
use super::loaders::Known;
use super::rename::{self, Renaming};
use super::{Analysis, File, Finding, Outline, Position, Reference, folder};
use crate::error::Abort;
use crate::machine::Machine;
use crate::term::{Map, Set};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The host has interrupted the machine.
pub struct Cancelled;

pub struct Workspace {
    new_machine: Box<dyn Fn() -> Machine>,
    pub(super) folders: Vec<PathBuf>,
    /// The texts of the open files.
    pub(super) overlays: BTreeMap<PathBuf, Arc<str>>,
    pub(super) known: BTreeMap<PathBuf, Known>,
    /// Whether `known` has the files that are on the disk.
    is_surveyed: bool,
    /// By their first files.
    programs: Map<PathBuf, Analysis>,
}

impl Workspace {
    /// Each analysis takes a machine from `new_machine`, and can be stopped by interrupting that.
    pub fn new(new_machine: Box<dyn Fn() -> Machine>) -> Workspace {
        let (folders, overlays, known, programs) = Default::default();
        Workspace { new_machine, folders, overlays, known, is_surveyed: false, programs }
    }

    /// Says whether the files under `folder` are among those that may load an open one.
    pub fn set_folder(&mut self, folder: PathBuf, is_included: bool) {
        self.folders.retain(|other| *other != folder);
        self.folders.extend(is_included.then_some(folder));
        self.forget_disk();
    }

    /// Files may have been made, changed or removed.
    pub fn forget_disk(&mut self) {
        self.is_surveyed = false;
        self.programs.clear();
    }

    /// Puts `text` in the place of a `range` of an open file, or opens the file with that text.
    pub fn edit(&mut self, path: &Path, range: Option<[Position; 2]>, text: &str) {
        // Neither change moves any position.
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.starts_with('\u{feff}') {
            text.replace_range(..'\u{feff}'.len_utf8(), " ");
        }
        match (self.overlays.get(path), range) {
            (Some(old), Some(range)) => {
                let file = File::new(path.into(), old.clone());
                let [start, end] = range.map(|position| file.offset(position));
                text = [&old[..start], &text, &old[end.max(start)..]].concat();
            }
            (Some(_), None) => {}
            (None, Some(_)) => return,
            (None, None) => self.forget_disk(),
        }
        let text = text.strip_suffix('\x1a').unwrap_or(&text);
        self.known.insert(path.into(), Known::of(path, text));
        self.overlays.insert(path.into(), text.into());
        self.programs.retain(|_, program| !program.has(path));
    }

    pub fn close(&mut self, path: &Path) {
        self.overlays.remove(path);
        self.known.remove(path);
        self.forget_disk();
    }

    pub(super) fn analyse(
        &self,
        root: &Path,
        how: fn(Machine, &[String]) -> Analysis,
    ) -> Result<Analysis, Cancelled> {
        let mut machine = (self.new_machine)();
        machine.program.loader.overlays = self.overlays.clone().into_iter().collect();
        // A host may name anything, and a pipe could wait for ever.
        let is_text = self.overlays.contains_key(root) || root.is_file();
        let analysis = how(machine, &if is_text { folder::program_at(root) } else { Vec::new() });
        if analysis.stop == Some(Abort::Interrupt) { Err(Cancelled) } else { Ok(analysis) }
    }

    fn program(&mut self, root: &Path) -> Result<&mut Analysis, Cancelled> {
        if !self.programs.get(root).is_some_and(Analysis::is_current) {
            self.programs.remove(root);
            let analysis = self.analyse(root, Analysis::of)?;
            self.programs.insert(root.into(), analysis);
        }
        Ok(self.programs.get_mut(root).expect("it has just been made"))
    }

    fn ensure_surveyed(&mut self) {
        if !std::mem::replace(&mut self.is_surveyed, true) {
            self.survey();
        }
    }

    /// The first file of the program that a file is shown as a part of: an open one, if possible.
    fn home(&mut self, path: &Path) -> Result<PathBuf, Cancelled> {
        self.ensure_surveyed();
        let mut roots = self.roots(path)?;
        let root = roots
            .swap_remove(roots.iter().position(|it| self.overlays.contains_key(it)).unwrap_or(0));
        Ok(if self.program(&root)?.has(path) { root } else { path.into() })
    }

    /// The program that has the file at `path`.
    pub fn analysis(&mut self, path: &Path) -> Result<&mut Analysis, Cancelled> {
        let root = self.home(path)?;
        self.program(&root)
    }

    /// What is wrong in the open files and in the rest of their programs. Each of those files has
    /// an entry. Other programs are forgotten.
    pub fn findings(&mut self) -> Result<BTreeMap<PathBuf, Vec<Finding>>, Cancelled> {
        let mut homes = BTreeMap::new();
        for path in self.overlays.keys().cloned().collect::<Vec<_>>() {
            homes.insert(path.clone(), self.home(&path)?);
        }
        self.programs.retain(|root, _| homes.values().any(|home| home == root));
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for root in homes.values().collect::<BTreeSet<_>>() {
            let program = self.program(root)?;
            let is_shown = |path: &&PathBuf| {
                homes
                    .get(*path)
                    .map_or(path.is_absolute() && !found.contains_key(*path), |home| home == root)
            };
            let mut files: BTreeMap<_, _> =
                program.paths().filter(is_shown).map(|path| (path.clone(), Vec::new())).collect();
            for finding in program.findings() {
                if let Some(list) = files.get_mut(&finding.location.file.path) {
                    list.push(finding);
                }
            }
            found.append(&mut files);
        }
        Ok(found)
    }

    /// The predicates of every file whose indicators have the characters of `query`, in its order.
    pub fn symbols(&mut self, query: &str) -> Result<Vec<Outline>, Cancelled> {
        self.ensure_surveyed();
        let (query, mut found) = (query.to_lowercase(), Vec::new());
        let fits = |outline: &&Outline| {
            let mut rest = outline.indicator.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| rest.any(|next| next == wanted))
        };
        for path in self.known.keys().cloned().collect::<Vec<_>>() {
            match self.programs.values_mut().find(|program| program.has(&path)) {
                Some(program) => found.extend(program.outline(&path).iter().filter(fits).cloned()),
                None => found.extend(
                    self.glance(&path, true)?.outline.iter().flatten().filter(fits).cloned(),
                ),
            }
        }
        Ok(found)
    }

    /// The predicate at the `cursor`, in each program that shares a file which names it.
    fn meanings(&mut self, cursor: &Cursor) -> Result<Vec<(PathBuf, Symbol)>, Cancelled> {
        let (mut meanings, mut seen) = (Vec::<(PathBuf, Symbol)>::new(), Set::default());
        let mut places: Vec<_> =
            cursor.occurrence().map(|it| cursor.page.location(it.name)).into_iter().collect();
        while let Some(place) = places.pop() {
            let path = &place.file.path;
            if path.is_relative() || !seen.insert(path.clone()) {
                continue;
            }
            for root in [self.home(path)?].into_iter().chain(self.roots(path)?) {
                if meanings.iter().any(|(other, _)| *other == root) {
                    continue;
                }
                let program = self.program(&root)?;
                if let Some(found) =
                    program.cursor(path, place.range()[0]).and_then(|it| it.occurrence())
                {
                    places
                        .extend(program.references(found.symbol).into_iter().map(|it| it.location));
                    meanings.push((root, found.symbol));
                }
            }
        }
        Ok(meanings)
    }

    /// The uses of the predicate or the variable at the `cursor`, by file and in order.
    pub fn references(&mut self, cursor: &Cursor) -> Result<Vec<Reference>, Cancelled> {
        if cursor.variable().is_some() {
            return Ok(self.analysis(&cursor.page.file.path)?.references_at(cursor));
        }
        let mut found = BTreeMap::new();
        for (root, symbol) in self.meanings(cursor)? {
            let references = self.program(&root)?.references(symbol).into_iter();
            found.extend(
                references.map(|it| ((it.location.file.path.clone(), it.location.span.start), it)),
            );
        }
        Ok(found.into_values().collect())
    }

    /// For a `cursor` that is [`Analysis::renamable`].
    pub fn rename(&mut self, cursor: &Cursor, new: &str) -> Result<Renaming, Cancelled> {
        if let Some(places) = cursor.variable() {
            return Ok(rename::variable(cursor, places, new));
        }
        let Some(old) = cursor.name.as_deref() else { return Ok(Ok(Vec::new())) };
        let mut edits = BTreeMap::new();
        for (root, symbol) in self.meanings(cursor)? {
            match self.program(&root)?.rename(symbol, old, new) {
                Ok(more) => edits.extend(
                    more.into_iter().map(|it| ((it.0.file.path.clone(), it.0.span.start), it)),
                ),
                refusal => return Ok(refusal),
            }
        }
        Ok(Ok(edits.into_values().collect()))
    }
}

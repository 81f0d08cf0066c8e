//! Finding and reading the file that a program names.

use crate::builtins::io::permission::{Effect, permit};
use crate::embedded::PROGRAMS;
use crate::error::{Error, Result};
use crate::host::{Files, Kind, Mode, without_dots};
use crate::machine::Machine;
use crate::stream::{self, Access};
use crate::term::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// A source file on disk, or a bundled program in its stead.
pub struct File {
    /// As the user would write it.
    pub name: PathBuf,
    /// The same for every way of naming the file.
    pub path: PathBuf,
    /// The text of one that is bundled, or has an overlay.
    held: Option<Arc<str>>,
}

/// Looks for `name`, with `.pl` first, in `folder`, in the working folder, and among the bundled
/// programs. A sandbox has only the last.
pub fn find(machine: &Machine, name: &str, folder: Option<&Path>) -> Option<File> {
    let has_disk = machine.streams.access != Access::Sandbox;
    let name = match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) if has_disk => home.join(rest).to_string_lossy().into_owned(),
        _ => name.to_owned(),
    };
    let spellings =
        [format!("{name}.pl"), name.clone(), format!("{name}.prolog"), format!("{name}.pro")];
    let folders = folder.into_iter().chain([Path::new("")]);
    let candidates: Vec<_> =
        folders.flat_map(|folder| spellings.iter().map(|spelling| folder.join(spelling))).collect();
    let on_disk = |name: &PathBuf| {
        let overlays = &machine.program.loader.overlays;
        let is_there =
            machine.host.files().facts(name).is_ok_and(|found| found.kind != Kind::Folder);
        let path =
            (is_there || !overlays.is_empty()).then(|| full_path(machine.host.files(), name))?;
        let held = overlays.get(&path).cloned();
        (is_there || held.is_some()).then(|| File { name: name.clone(), path, held })
    };
    let bundled = |name: &PathBuf| {
        let program =
            PROGRAMS.iter().find(|program| Path::new(program.path) == without_dots(name))?;
        Some(File {
            name: program.path.into(),
            path: program.path.into(),
            held: Some(program.text.into()),
        })
    };
    candidates
        .iter()
        .filter(|_| has_disk)
        .find_map(on_disk)
        .or_else(|| candidates.iter().find_map(bundled))
}

/// The same for every way of naming a file, even one that is yet to be saved.
pub fn full_path(files: &dyn Files, name: &Path) -> PathBuf {
    let unsaved = || {
        let name = Path::new(".").join(name);
        Some(files.real_path(name.parent()?).ok()?.join(name.file_name()?))
    };
    files.real_path(name).ok().or_else(unsaved).unwrap_or_else(|| without_dots(name))
}

impl File {
    pub fn modified(&self, machine: &Machine) -> Option<SystemTime> {
        self.held.is_none().then(|| machine.host.files().modified(&self.path))?
    }

    /// The decoded text. `spec` is how the program named the file.
    pub fn read(&self, machine: &Machine, spec: Cell) -> Result<String> {
        if let Some(text) = &self.held {
            return Ok(text.to_string());
        }
        permit(machine, Effect::Read(&self.path), spec)?;
        let refused = |error: std::io::Error| {
            Error::permission("open", "source_sink", spec).because(error.to_string())
        };
        // A device can go on for ever.
        let most = (machine.limits.memory() / 4).min(u32::MAX as usize / 4);
        let (file, mut bytes) =
            (machine.host.files().open(&self.path, Mode::Read).map_err(refused)?, Vec::new());
        std::io::Read::read_to_end(&mut std::io::Read::take(file, most as u64), &mut bytes)
            .map_err(refused)?;
        if bytes.len() == most {
            return Err(Error::out_of_memory().because("the file is too large"));
        }
        Ok(stream::decode(&bytes))
    }
}

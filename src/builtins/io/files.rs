//! Files and folders.

use super::absolute;
use super::permission::{Effect, permit, permit_system};
use super::port::describe;
use crate::builtins::text::{any_text, unify_text};
use crate::error::{Cause, Error, Result};
use crate::host::{Files, Kind, Use};
use crate::machine::Machine;
use crate::sort::LeanSort;
use crate::syntax::TextAs;
use crate::term::{Atom, Cell};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

builtins! {
    /// `File` exists, and is not a folder.
    fn exists_file(machine, file: Cell) {
        Ok(machine.host.files().is(Kind::File, &reach(machine, Effect::Look, file)?))
    }

    /// `Folder` exists, and is a folder.
    fn exists_directory(machine, folder: Cell) {
        Ok(machine.host.files().is(Kind::Folder, &reach(machine, Effect::Look, folder)?))
    }

    /// `File` may be used in this `Mode`: `exist`, `read`, `write`, `append`, `execute` or `none`.
    fn access_file(machine, file: Cell, mode: Atom) {
        let path = reach(machine, Effect::Look, file)?;
        may_use(machine.host.files(), &path, machine.program.atoms.text(mode)).ok_or_else(|| Error::domain("io_mode", mode))
    }

    /// `File` was last changed at `Time`, as `get_time/1` counts it.
    fn time_file(machine, file: Cell, time: Cell) {
        let moment = on_path(machine, Effect::Look, file, "time", "file", |files, path| files.facts(path))?.modified;
        let seconds = match moment.duration_since(UNIX_EPOCH) {
            Ok(since) => since.as_secs_f64(),
            Err(before) => -before.duration().as_secs_f64(),
        };
        let seconds = machine.heap.float(seconds);
        Ok(machine.unify(time, seconds))
    }

    /// `Old` is the process's working folder, with a `/` at its end, and `New` becomes it.
    /// `working_directory(Folder, Folder)` only asks.
    fn working_directory(machine, old: Cell, new: Cell) {
        permit(machine, Effect::Look, new)?;
        let present = machine.host.files().absolute(Path::new("."));
        let present = present.map_err(|error| file_error(&error, "read", "directory", old))?;
        if !unify_path(machine, old, &present.join(""))? {
            return Ok(false);
        }
        let new = machine.heap.deref(new);
        if present.join(path_of(machine, new)?) != present {
            permit_system(machine, new, "other working folder")?;
            on_path(machine, Effect::Change, new, "chdir", "directory", |_, new| std::env::set_current_dir(new))?;
        }
        Ok(true)
    }

    /// The path `File` does not depend on the working folder.
    fn is_absolute_file_name(machine, file: Cell) {
        Ok(path_of(machine, file).is_ok_and(|path| path.has_root()))
    }

    /// Removes `File`.
    fn delete_file(machine, file: Cell) {
        on_path(machine, Effect::Change, file, "delete", "file", |files, path| files.remove_file(path)).map(|()| true)
    }

    /// Gives the file `Old` the name `New`.
    fn rename_file(machine, old: Cell, new: Cell) {
        let new = path_of(machine, new)?;
        on_path(machine, Effect::Change, old, "rename", "file", |files, old| files.rename(old, &new))
            .map(|()| true)
    }

    /// `File` holds `Size` bytes.
    fn size_file(machine, file: Cell, size: Cell) {
        let bytes = on_path(machine, Effect::Look, file, "size", "file", |files, path| files.facts(path))?.bytes;
        Ok(machine.unify(size, Cell::int(bytes as i64)))
    }

    /// Makes `Folder`.
    fn make_directory(machine, folder: Cell) {
        on_path(machine, Effect::Change, folder, "create", "directory", |files, path| files.make_folder(path))
            .map(|()| true)
    }

    /// Removes `Folder`, which must be empty.
    fn delete_directory(machine, folder: Cell) {
        on_path(machine, Effect::Change, folder, "delete", "directory", |files, path| files.remove_folder(path))
            .map(|()| true)
    }

    /// `Names` are the entries of `Folder`, in order, with `.` and `..`.
    fn directory_files(machine, folder: Cell, names: Cell) {
        let mut found = on_path(machine, Effect::Look, folder, "read", "directory", |files, path| files.entries(path, usize::MAX))?;
        found.extend([".".into(), "..".into()]);
        found.lean_sort();
        let found: Vec<_> =
            found.iter().map(|name| machine.atom(&name.to_string_lossy())).collect();
        let found = machine.heap.list(found);
        Ok(machine.unify(names, found))
    }

    /// `File` is an unused name, with `Base` in it, in the folder for temporary files.
    fn tmp_file(machine, base: Cell, file: Cell) {
        permit(machine, Effect::Look, base)?;
        let unguessable = machine.host.seed();
        let name = format!("minipl_{}_{unguessable:016x}", any_text(machine, base)?);
        unify_path(machine, file, &machine.host.files().temporary_folder().join(name))
    }

    /// `Absolute` is the full name of `File`, without `.` and `..`.
    fn absolute_file_name(machine, file: Cell, absolute: Cell) -> Flow {
        absolute::resolve(machine, file, absolute, Cell::NIL)
    }

    /// Like absolute_file_name/2, with the options `extensions`, `relative_to`, `file_type`,
    /// `access`, `solutions` and `file_errors`.
    fn absolute_file_name(machine, file: Cell, absolute: Cell, options: Cell) -> Flow {
        absolute::resolve(machine, file, absolute, options)
    }

    /// `Name` is the last part of the path `File`.
    fn file_base_name(machine, file: Cell, name: Cell) {
        let path = path_of(machine, file)?;
        unify_path(machine, name, path.file_name().map_or(&path, Path::new))
    }

    /// `Folder` is the path `File` without its last part.
    fn file_directory_name(machine, file: Cell, folder: Cell) {
        let path = path_of(machine, file)?;
        let parent = path.parent().unwrap_or(&path);
        unify_path(machine, folder, if parent == Path::new("") { Path::new(".") } else { parent })
    }

    /// `File` is `Base`, a dot and `Extension`.
    fn file_name_extension(machine, base: Cell, extension: Cell, file: Cell) {
        if file.is_var() {
            let whole = with_extension(path_of(machine, base)?, &any_text(machine, extension)?);
            return unify_path(machine, file, &whole);
        }
        let path = path_of(machine, file)?;
        if !extension.is_var() {
            let (name, ending) = (path.to_string_lossy(), any_text(machine, extension)?);
            let stem = match ending.trim_start_matches('.') {
                "" => Some(&*name).filter(|_| path.extension().is_none()),
                ending => name.strip_suffix(ending).and_then(|rest| rest.strip_suffix('.')),
            };
            return stem.map_or(Ok(false), |stem| unify_path(machine, base, Path::new(stem)));
        }
        Ok(unify_path(machine, extension, Path::new(path.extension().unwrap_or_default()))?
            && unify_path(machine, base, &path.with_extension(""))?)
    }
}

pub(super) fn path_of(machine: &Machine, name: Cell) -> Result<PathBuf> {
    match any_text(machine, name) {
        Ok(text) => Ok(text.into_owned().into()),
        Err(_) if machine.program.flags.iso && !name.is_var() => {
            Err(Error::domain("source_sink", name))
        }
        Err(error) => Err(error),
    }
}

/// The error for a failed `action` on the file or folder called `name`.
pub(super) fn file_error(
    error: &io::Error,
    action: &'static str,
    kind: &'static str,
    name: Cell,
) -> Error {
    let refusal = match error.kind() {
        ErrorKind::NotFound => Error::existence(kind, name).caused_by(Cause::NoSuchFile),
        ErrorKind::NotADirectory => Error::existence(kind, name),
        _ => Error::permission(action, kind, name),
    };
    refusal.because(describe(error))
}

/// The path called `name`, if the program may have this `effect` on it.
fn reach(machine: &Machine, effect: Effect, name: Cell) -> Result<PathBuf> {
    let path = path_of(machine, name)?;
    permit(machine, effect, name).map(|()| path)
}

pub(super) fn on_path<T>(
    machine: &Machine,
    effect: Effect,
    name: Cell,
    action: &'static str,
    kind: &'static str,
    act: impl FnOnce(&dyn Files, &Path) -> io::Result<T>,
) -> Result<T> {
    act(machine.host.files(), &reach(machine, effect, name)?)
        .map_err(|error| file_error(&error, action, kind, name))
}

pub(super) fn unify_path(machine: &mut Machine, term: Cell, path: &Path) -> Result<bool> {
    unify_text(machine, term, &path.to_string_lossy(), TextAs::Atom)
}

pub(super) fn with_extension(path: PathBuf, extension: &str) -> PathBuf {
    let extension = extension.trim_start_matches('.');
    if extension.is_empty() || path.extension().is_some_and(|present| present == extension) {
        return path;
    }
    format!("{}.{extension}", path.display()).into()
}

/// Whether the file may be used in the way that `mode` names, if that names one.
pub(super) fn may_use(files: &dyn Files, path: &Path, mode: &str) -> Option<bool> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    Some(match mode {
        "none" => true,
        "exist" => files.facts(path).is_ok(),
        "read" => files.allows(path, Use::Read),
        "execute" | "search" => files.allows(path, Use::Execute),
        "write" | "append" if files.facts(path).is_ok() => files.allows(path, Use::Write),
        "write" | "append" => files.is(Kind::Folder, folder) && files.allows(folder, Use::Write),
        _ => return None,
    })
}

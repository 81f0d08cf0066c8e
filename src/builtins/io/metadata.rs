//! What `library(filesex)` needs: links, permissions and times.

use super::files::{on_path, path_of, unify_path};
use super::permission::{Effect, permit_system};
use crate::builtins::text::any_text;
use crate::error::Error;
use crate::term::{Atom, Cell, Number};
use std::fs::{self, File, FileTimes};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

builtins! {
    /// `File` is a symbolic link that says `Target`.
    fn "$link_target"(machine, file: Cell, target: Cell) {
        let found = on_path(machine, Effect::Look, file, "read", "file", |_, path| Ok(path.read_link().ok()))?;
        found.map_or(Ok(false), |found| unify_path(machine, target, &found))
    }

    /// `File` exists, and `Real` is its full name with no link in it.
    fn "$real_path"(machine, file: Cell, real: Cell) {
        let found = on_path(machine, Effect::Look, file, "read", "file", |files, path| Ok(files.real_path(path).ok()))?;
        found.map_or(Ok(false), |found| unify_path(machine, real, &found))
    }

    /// Makes `New` a link to `Old`, of the `Kind` `hard` or `symbolic`.
    fn link_file(machine, old: Cell, new: Cell, kind: Atom) {
        let link: fn(PathBuf, PathBuf) -> io::Result<()> = match machine.program.atoms.text(kind) {
            "hard" => fs::hard_link,
            #[cfg(unix)]
            "symbolic" => std::os::unix::fs::symlink,
            _ => return Err(Error::domain("link_type", kind)),
        };
        let old = path_of(machine, old)?;
        permit_system(machine, new, "links")?;
        on_path(machine, Effect::Change, new, "create", "file", |_, new| link(old, new.into())).map(|()| true)
    }

    /// Of the bits of `File`'s mode, keeps those in `Kept`, and sets those in `Added`.
    fn "$change_mode"(machine, file: Cell, kept: i64, added: i64) {
        permit_system(machine, file, "permissions")?;
        on_path(machine, Effect::Change, file, "chmod", "file", |_, path| change_mode(path, kept as u32, added as u32)).map(|()| true)
    }

    /// `Time` is when `File` was last read.
    fn "$access_time"(machine, file: Cell, time: Cell) {
        permit_system(machine, file, "times of access")?;
        let found = on_path(machine, Effect::Look, file, "time", "file", |_, path| path.metadata())?;
        let seconds = found.accessed().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        let seconds = machine.heap.float(seconds.as_secs_f64());
        Ok(machine.unify(time, seconds))
    }

    /// Sets when `File` was last read, for the `Kind` `access`, or else written.
    fn "$set_file_time"(machine, file: Cell, kind: Atom, time: Number) {
        let since = Duration::try_from_secs_f64(time.to_f64()).ok();
        let moment = since.and_then(|it| UNIX_EPOCH.checked_add(it)).ok_or_else(|| Error::domain("time", &time))?;
        let times = match machine.program.atoms.text(kind) {
            "access" => FileTimes::new().set_accessed(moment),
            _ => FileTimes::new().set_modified(moment),
        };
        permit_system(machine, file, "way to date a file")?;
        on_path(machine, Effect::Change, file, "set_time", "file", |_, path| File::open(path)?.set_times(times)).map(|()| true)
    }

    /// Makes `Text` all that `File` holds. A failure leaves the old file whole.
    fn "$replace_file"(machine, file: Cell, text: Cell) {
        let text = any_text(machine, text)?;
        on_path(machine, Effect::Change, file, "open", "source_sink", |files, path| files.replace(path, text.as_bytes())).map(|()| true)
    }
}

#[cfg(unix)]
fn change_mode(path: &Path, kept: u32, added: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode() & kept | added;
    fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o7777))
}

#[cfg(not(unix))]
fn change_mode(path: &Path, kept: u32, added: u32) -> io::Result<()> {
    const OWNER_WRITES: u32 = 0o200;
    let mut permissions = path.metadata()?.permissions();
    let old = if permissions.readonly() { 0 } else { OWNER_WRITES };
    permissions.set_readonly((old & kept | added) & OWNER_WRITES == 0);
    fs::set_permissions(path, permissions)
}

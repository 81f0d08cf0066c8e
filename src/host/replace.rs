//! Changing a file all at once.

use std::io;
use std::path::Path;

/// Has `write` fill a new file, which then takes the place of the one at `path`. So a failure
/// leaves the old one whole.
pub fn replace_file(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let path = path.canonicalize()?;
    let new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    write(new.path())?;
    new.as_file().set_permissions(path.metadata()?.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path).map(|_| ()).map_err(|failure| failure.error)
}

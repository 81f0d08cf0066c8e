//! Reading a terminal a key at a time.

use std::io;

/// Runs `read` while the terminal on standard input passes on each key at once, with no echo.
#[cfg(unix)]
pub fn key_by_key<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
    let usual = tcgetattr(io::stdin())?;
    let mut raw = usual.clone();
    raw.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG);
    raw.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    let outcome = read();
    tcsetattr(io::stdin(), OptionalActions::Now, &usual)?;
    outcome
}

/// Here the terminal passes on a key only with its whole line.
#[cfg(not(unix))]
pub fn key_by_key<T>(read: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    read()
}

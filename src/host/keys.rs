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

/// Has a read of the terminal, which passes on each key at once, give nothing if no key is waiting.
/// It tells whether that could be done. Whoever set the terminal so is to restore it.
#[cfg(unix)]
pub fn stop_waiting_for_keys() -> bool {
    use rustix::termios::{OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};
    tcgetattr(io::stdin()).is_ok_and(|mut modes| {
        modes.special_codes[SpecialCodeIndex::VMIN] = 0;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &modes).is_ok()
    })
}

#[cfg(not(unix))]
pub fn stop_waiting_for_keys() -> bool {
    false
}

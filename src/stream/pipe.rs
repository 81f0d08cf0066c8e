//! An end of a pipe to another process, used so that a wait can be given up.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};

/// A read or a write that gets nowhere for a moment fails with `WouldBlock`, and may be tried again.
pub struct Pipe<End>(pub End);

/// A pipe that has any room takes this much with no wait.
const SURE_BYTES: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

/// Whether a read, or else a write, can start within `milliseconds`.
#[cfg(unix)]
fn is_ready(end: &impl std::os::fd::AsFd, is_reading: bool, milliseconds: u16) -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    let wanted = if is_reading { PollFlags::POLLIN } else { PollFlags::POLLOUT };
    poll(&mut [PollFd::new(end.as_fd(), wanted)], milliseconds).is_ok_and(|ready| ready > 0)
}

#[cfg(not(unix))]
fn is_ready<End>(_: &End, _: bool, _: u16) -> bool {
    true
}

impl Pipe<PipeWriter> {
    /// Writes `bytes`, and leaves in them what there is no room for yet.
    pub(super) fn send(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut sent = 0;
        for piece in bytes.chunks(SURE_BYTES) {
            if !is_ready(&self.0, false, 20) {
                bytes.drain(..sent);
                return Err(ErrorKind::WouldBlock.into());
            }
            if let Err(error) = self.0.write_all(piece) {
                bytes.clear();
                return Err(error);
            }
            sent += piece.len();
        }
        bytes.clear();
        Ok(())
    }
}

impl Read for Pipe<PipeReader> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match is_ready(&self.0, true, 50) {
            true => self.0.read(bytes),
            false => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

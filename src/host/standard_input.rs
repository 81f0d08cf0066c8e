//! The process's standard input, read so that a wait can be given up.

use std::io::{self, Read};

/// A read that finds nothing for a moment fails with `WouldBlock`, and may be tried again.
pub struct StandardInput;

impl Read for StandardInput {
    #[cfg(unix)]
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        use nix::sys::select::{FdSet, select};
        use nix::sys::time::TimeVal;
        use std::os::fd::AsFd;
        // Not `poll`, which macOS lacks for terminals.
        let (input, mut readable) = (io::stdin(), FdSet::new());
        readable.insert(input.as_fd());
        if select(None, &mut readable, None, None, &mut TimeVal::new(0, 50_000))? == 0 {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        // Past the standard library's buffer, which `select` cannot see into.
        Ok(rustix::io::read(io::stdin(), bytes)?)
    }

    #[cfg(not(unix))]
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(bytes)
    }
}

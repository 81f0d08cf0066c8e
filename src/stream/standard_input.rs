//! The process's standard input, read so that a wait can be given up.

use std::io::{self, Read};

/// A read that finds nothing for a moment fails with `WouldBlock`, and may be tried again.
pub struct StandardInput;

impl Read for StandardInput {
    #[cfg(unix)]
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        const MOMENT: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        if poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&MOMENT))? == 0 {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        // Past the standard library's buffer, which `poll` cannot see into.
        Ok(rustix::io::read(io::stdin(), bytes)?)
    }

    #[cfg(not(unix))]
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(bytes)
    }
}

//! Running the host's code inside the machine, which a panic must not unwind through.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What `work` gives, or else the text of its panic.
pub fn shielded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("with no message").to_owned()
    })
}

/// A reader or a writer whose panics become errors.
pub struct Shielded<T>(pub T);

fn attempt<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    shielded(work).map_err(|text| io::Error::other(format!("the stream panicked: {text}")))?
}

impl<T: Read> Read for Shielded<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        attempt(|| self.0.read(bytes))
    }
}

impl<T: Write> Write for Shielded<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        attempt(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        attempt(|| self.0.flush())
    }
}

//! The last resort of `--time-limit`, for work that cannot look at the clock, such as writing
//! one huge integer.

use std::io::Write;
use std::time::Duration;

/// Time for the machine to stop by itself, run cleanup goals and flush its streams.
const GRACE: Duration = Duration::from_secs(2);

/// Ends the process with `status` if it is still running a little after `limit`.
pub fn end_process_after(limit: Duration, status: u8) {
    // Without a thread, the machine's own checks still apply.
    _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(limit.saturating_add(GRACE));
        _ = writeln!(std::io::stderr(), "error: the time limit was reached");
        std::process::exit(status.into());
    });
}

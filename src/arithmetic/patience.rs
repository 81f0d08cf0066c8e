//! Steps on huge integers. One can take minutes and cannot look up from its work, so it runs on a
//! thread of its own, which is left to finish alone if the machine is told to stop.

use crate::error::{Abort, Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// A step on integers of fewer bits is over too soon to be worth a thread.
const LONG_STEP: usize = 1 << 20;
const GLANCE: Duration = Duration::from_millis(20);

/// When to give up waiting.
#[derive(Default)]
pub struct Patience {
    pub interrupt: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
}

impl Patience {
    /// Does `step`, which is about as long as multiplying two integers of `bits`. If that is given
    /// up, the error is an interrupt, and the machine must look for the real reason.
    pub fn wait_for<T: Send + 'static>(
        &self,
        bits: usize,
        step: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        if bits < LONG_STEP {
            return Ok(step());
        }
        let (sender, receiver) = channel();
        let spawned = std::thread::Builder::new().spawn(move || sender.send(step()).is_ok());
        spawned.map_err(|_| Error::resource("threads"))?;
        loop {
            match receiver.recv_timeout(GLANCE) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::out_of_memory()),
                Err(RecvTimeoutError::Timeout) if self.is_over() => {
                    return Err(Abort::Interrupt.into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn is_over(&self) -> bool {
        self.interrupt.load(Relaxed) || self.deadline.is_some_and(|due| Instant::now() >= due)
    }
}

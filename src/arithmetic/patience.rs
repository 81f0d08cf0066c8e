//! Steps on huge integers. One can take minutes and cannot look up from its work, so it runs on a
//! thread of its own, which is left to finish alone if the machine is told to stop.

use crate::error::{Abort, Error, Result};
use crate::host::{Host, Moment};
use dashu_int::IBig;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// A step on integers of fewer bits is over too soon to be worth a thread.
const LONG_STEP: usize = 1 << 20;
/// How many steps that were given up may still be running when another starts.
const MAX_ABANDONED: usize = 2;
const GLANCE: Duration = Duration::from_millis(20);

/// When to give up waiting.
pub struct Patience {
    pub host: Arc<dyn Host>,
    pub interrupt: Arc<AtomicBool>,
    pub deadline: Option<Moment>,
    /// Each running step holds a clone.
    steps: Arc<()>,
}

impl Patience {
    pub fn new(host: Arc<dyn Host>) -> Patience {
        Patience { host, interrupt: Arc::default(), deadline: None, steps: Arc::default() }
    }

    /// Like [`Patience::wait_for`], and copies the operands only for a long step.
    #[inline]
    pub fn apply<T: Send + 'static>(
        &self,
        bits: usize,
        [x, y]: [&IBig; 2],
        step: fn(&IBig, &IBig) -> T,
    ) -> Result<T> {
        if bits < LONG_STEP {
            return Ok(step(x, y));
        }
        let (x, y) = (x.clone(), y.clone());
        self.wait_for(bits, move || step(&x, &y))
    }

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
        while Arc::strong_count(&self.steps) > 1 + MAX_ABANDONED {
            self.check()?;
            self.host.sleep(GLANCE);
        }
        let ((sender, receiver), running) = (channel(), self.steps.clone());
        let spawned = self.host.spawn(Box::new(move || {
            _ = sender.send(step());
            drop(running);
        }));
        spawned.map_err(|_| Error::resource("threads"))?;
        loop {
            // A host with no threads has done it already, and could not wait.
            match receiver.try_recv().or_else(|_| receiver.recv_timeout(GLANCE)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => return Err(Error::out_of_memory()),
                Err(RecvTimeoutError::Timeout) => self.check()?,
            }
        }
    }

    fn check(&self) -> Result<()> {
        let is_due = self.deadline.is_some_and(|due| self.host.now() >= due);
        if is_due || self.interrupt.load(Relaxed) { Err(Abort::Interrupt.into()) } else { Ok(()) }
    }
}

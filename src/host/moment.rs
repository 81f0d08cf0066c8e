//! A reading of a host's clock. Only an operating system can make an `Instant`.

use std::ops::{Add, Sub};
use std::time::Duration;

/// The time since the host was made. It never goes back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub struct Moment(pub Duration);

impl Add<Duration> for Moment {
    type Output = Moment;

    fn add(self, wait: Duration) -> Moment {
        Moment(self.0.saturating_add(wait))
    }
}

impl Sub for Moment {
    type Output = Duration;

    /// It is zero if the other is later.
    fn sub(self, earlier: Moment) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

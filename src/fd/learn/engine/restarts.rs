//! When to start again from the top, keeping what was learned.

/// The fewest conflicts between two restarts, when restless and otherwise.
const RESTLESS_RUN: u64 = 20;
const STEADY_RUN: u64 = 100;

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Style {
    /// Restarts often, which is best for a proof.
    #[default]
    Restless,
    /// Restarts seldom, and heads back to the farthest point that it has reached.
    Steady,
    /// Lets the guide decide.
    Planned,
}

#[derive(Clone)]
pub struct Restarts {
    /// Running means of how many levels learned clauses span, over few conflicts and over many.
    recent: f64,
    usual: f64,
    since_last: u64,
    count: u64,
    /// The Luby sequence, by Knuth's reluctant doubling.
    luby: (u64, u64),
}

impl Default for Restarts {
    fn default() -> Restarts {
        Restarts { recent: 0.0, usual: 0.0, since_last: 0, count: 0, luby: (1, 1) }
    }
}

impl Restarts {
    pub fn after_conflict(&mut self, level_count: usize) {
        self.since_last += 1;
        self.count += 1;
        self.recent += (level_count as f64 - self.recent) / self.count.min(32) as f64;
        self.usual += (level_count as f64 - self.usual) / self.count.min(8192) as f64;
    }

    /// Whether it is time for one, which is then taken as done.
    pub fn take(&mut self, style: Style) -> bool {
        let (run, length) = self.luby;
        let is_due = match style {
            Style::Restless => self.since_last >= RESTLESS_RUN && self.recent > 1.1 * self.usual,
            _ => self.since_last >= length * STEADY_RUN,
        };
        if is_due {
            self.since_last = 0;
        }
        if is_due && style != Style::Restless {
            self.luby =
                if run & run.wrapping_neg() == length { (run + 1, 1) } else { (run, 2 * length) };
        }
        is_due
    }
}

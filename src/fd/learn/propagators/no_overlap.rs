//! What a whole machine implies beyond its pairs of tasks, whose orders are literals with edges of
//! their own. It finds overloads and edges, and starts a task after all that come before it.

use super::prelude::*;

#[derive(Clone, Copy)]
struct Window {
    task: usize,
    release: i64,
    duration: i64,
    deadline: i64,
}

/// It raises earliest starts. Another, with time running backwards, lowers latest ends.
#[derive(Clone)]
pub struct NoOverlap {
    starts: Vec<View>,
    /// For each task, whether each comes before it. None comes before itself.
    before: Vec<Vec<Lit>>,
    /// The latest release first.
    windows: Vec<Window>,
    causes: Vec<Lit>,
}

impl NoOverlap {
    /// Tasks are starts with positive durations.
    pub fn new(tasks: &[(View, i64)], before: Vec<Vec<Lit>>) -> NoOverlap {
        let window = |(task, &(_, duration))| Window { task, release: 0, duration, deadline: 0 };
        let (starts, windows) = (tasks.iter().map(|task| task.0), tasks.iter().enumerate());
        NoOverlap {
            starts: starts.collect(),
            before,
            windows: windows.map(window).collect(),
            causes: Vec::new(),
        }
    }

    fn start_after_predecessors(&mut self, own: Window, trail: &mut Trail) -> Step {
        let before = &self.before[own.task];
        let (mut load, mut earliest, mut cause) = (0, own.release, None);
        for (at, window) in self.windows.iter().enumerate() {
            if trail.is_true(before[window.task]) {
                load += window.duration;
                if window.release + load > earliest {
                    (earliest, cause) = (window.release + load, Some(at));
                }
            }
        }
        let Some(last) = cause else { return Ok(()) };
        let start = self.starts[own.task];
        let excess = (earliest - trail.max(start) - 1).max(0);
        let release = self.windows[last].release - excess;
        self.causes.clear();
        for window in self.windows[..=last].iter().filter(|it| trail.is_true(before[it.task])) {
            self.causes.extend([before[window.task], self.starts[window.task].at_least(release)]);
        }
        trail.infer(start.at_least(earliest - excess), self.causes.iter().copied())
    }

    /// The tasks that must end by `deadline` have to fit. Another that does not fit in among them
    /// comes after them all.
    fn find_edges(&mut self, deadline: i64, trail: &mut Trail) -> Step {
        // Of the sets of those that are released from some time on, the one that ends last.
        let (mut load, mut tightest) = (0, (i64::MIN, 0));
        for (at, window) in self.windows.iter().enumerate() {
            if window.deadline <= deadline {
                load += window.duration;
                tightest = tightest.max((window.release + load, at));
                if window.release + load > deadline {
                    self.explain_window(at, window.release, deadline, window.release + load - 1);
                    return trail.infer(Lit::FALSE, self.causes.iter().copied());
                }
            }
        }
        if self
            .windows
            .iter()
            .all(|it| it.deadline <= deadline || tightest.0 + it.duration <= deadline)
        {
            return Ok(());
        }
        tightest = (i64::MIN, 0);
        for at in (0..self.windows.len()).rev() {
            let own = self.windows[at];
            tightest = tightest.max((own.release + load, at));
            if own.deadline <= deadline {
                load -= own.duration;
            } else if tightest.0 + own.duration > deadline {
                self.put_last(own, tightest, deadline, trail)?;
            }
        }
        Ok(())
    }

    /// Puts `own` after the tasks up to `last` that end by `deadline`. Alone they reach `end`.
    fn put_last(
        &mut self,
        own: Window,
        (end, last): (i64, usize),
        deadline: i64,
        trail: &mut Trail,
    ) -> Step {
        let mut reason = None;
        trail.ticks += last as u64;
        for at in 0..=last {
            let lit = self.before[own.task][self.windows[at].task];
            if self.windows[at].deadline <= deadline && !trail.is_true(lit) {
                let reason = *reason.get_or_insert_with(|| {
                    let release = self.windows[last].release;
                    self.explain_window(last, release, deadline, end + own.duration - 1);
                    self.causes.push(self.starts[own.task].at_least(release));
                    trail.because(self.causes.iter().copied())
                });
                trail.set(lit, reason)?;
            }
        }
        Ok(())
    }

    /// Says that the tasks up to `last` that end by `deadline` lie from `release` to `end`.
    fn explain_window(&mut self, last: usize, release: i64, deadline: i64, end: i64) {
        self.causes.clear();
        for window in self.windows[..=last].iter().filter(|window| window.deadline <= deadline) {
            let start = self.starts[window.task];
            self.causes.extend([start.at_least(release), start.at_most(end - window.duration)]);
        }
    }
}

impl Propagator for NoOverlap {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let count = self.windows.len();
        trail.ticks += (count * (8 + 2 * count)) as u64;
        for window in &mut self.windows {
            let start = self.starts[window.task];
            window.release = trail.min(start);
            window.deadline = trail.max(start) + window.duration;
        }
        self.windows.sort_by_key(|window| -window.release);
        (0..count).try_for_each(|at| self.find_edges(self.windows[at].deadline, trail))?;
        (0..count).try_for_each(|at| self.start_after_predecessors(self.windows[at], trail))
    }
}

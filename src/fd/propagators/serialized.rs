//! Tasks of fixed duration do not overlap. Three quadratic rules prune the bounds of the starts:
//!
//! - Precedences: a task that cannot end before another's latest start comes after it, and so after
//!   all such tasks together.
//! - Edge finding: if a task and a set cannot all be done by the set's deadline, the task is last.
//! - Not last: if a set cannot be done by a task's latest start, the task comes before one of it.
//!
//! Each is written for one direction of time, and run again on the mirror image. With very many
//! tasks, a run applies the rules to some of them only, so that the limits are checked in between.

use super::prelude::*;

/// The most pairs of tasks that one run looks at.
const PAIRS_A_RUN: usize = 1 << 20;

/// Each task is a start and a fixed duration that is not negative.
#[derive(Clone)]
pub struct Serialized {
    tasks: Vec<(Var, Var)>,
    /// A digest of the bounds when the present round of runs began.
    digest: u64,
}

impl Serialized {
    pub fn new(tasks: Vec<(Var, Var)>) -> Serialized {
        Serialized { tasks, digest: 0 }
    }

    fn digest(&self, domains: &Domains) -> u64 {
        let domains = self.tasks.iter().map(|&(start, _)| domains.get(start));
        domains.fold(0, |sum, domain| sum.wrapping_add(domain.max.abs_diff(domain.min)))
    }
}

#[derive(Clone)]
struct Window<N> {
    /// Whether this run applies the rules to it.
    is_due: bool,
    start: Var,
    release: N,
    duration: N,
    deadline: N,
}

impl<N: Number> Window<N> {
    fn earliest_end(&self) -> N {
        self.release.clone() + self.duration.clone()
    }

    fn latest_start(&self) -> N {
        self.deadline.clone() - self.duration.clone()
    }
}

/// The earliest time by which tasks, in order of release, can all be done.
fn earliest_completion<'a, N: Number>(tasks: impl Iterator<Item = &'a Window<N>>) -> N {
    tasks.fold(N::LOWEST, |end, task| end.max(task.release.clone()) + task.duration.clone())
}

/// Tightens `pruned`, a copy of `tasks`, by precedences and by "not last".
fn order_pairs<N: Number>(tasks: &[Window<N>], pruned: &mut [Window<N>]) {
    for (at, task) in tasks.iter().enumerate().filter(|(_, task)| task.is_due) {
        let starting_before = |time: N| {
            tasks[..at]
                .iter()
                .chain(&tasks[at + 1..])
                .filter(move |other| other.latest_start() < time)
        };
        pruned[at].release =
            earliest_completion(starting_before(task.earliest_end())).max(task.release.clone());
        let rivals = starting_before(task.deadline.clone());
        if earliest_completion(rivals.clone()) > task.latest_start()
            && let Some(deadline) = rivals.map(Window::latest_start).max()
        {
            pruned[at].deadline = deadline;
        }
    }
}

fn find_edges<N: Number>(tasks: &[Window<N>], pruned: &mut [Window<N>]) -> Outcome {
    // For each task, the completion of those in the set that are released no earlier.
    let mut completions = vec![N::LOWEST; tasks.len()];
    for deadline in tasks
        .iter()
        .filter(|task| task.is_due)
        .map(|task| &task.deadline)
        .filter(|deadline| deadline.is_finite())
    {
        let (mut work, mut completion) = (N::from(0), N::LOWEST);
        for (at, task) in tasks.iter().enumerate().rev() {
            if task.deadline <= *deadline {
                work = work + task.duration.clone();
                completion = completion.max(task.release.clone() + work.clone());
            }
            completions[at] = completion.clone();
        }
        require(completion <= *deadline)?;
        let mut earlier_completion = N::LOWEST;
        for (at, task) in tasks.iter().enumerate() {
            let release = &mut pruned[at].release;
            if task.deadline <= *deadline {
                earlier_completion = earlier_completion.max(task.release.clone() + work.clone());
                work = work - task.duration.clone();
            } else if earlier_completion.clone() + task.duration.clone() > *deadline {
                *release = completion.clone().max(release.clone());
            } else if task.earliest_end() + work.clone() > *deadline {
                *release = completions[at].clone().max(release.clone());
            }
        }
    }
    Ok(())
}

impl Propagator for Serialized {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        for (start, duration) in &mut self.tasks {
            visitor(start, Events::BOUNDS);
            visitor(duration, Events::FIXED);
        }
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let (count, first) = (self.tasks.len(), memo.progress as usize);
        let due = first..count.min(first + (PAIRS_A_RUN / count.max(1)).max(1));
        if first == 0 && due.end < count {
            self.digest = self.digest(domains);
        }
        domains.spend(count * (3 * due.len() + 20));
        let placed = self.tasks.iter().all(|&(start, _)| domains.is_fixed(start));
        for mirrored in [false, true] {
            let window = |(at, &(start, duration)): (usize, &(Var, Var))| {
                let duration: N = domains.min(duration);
                let (release, deadline) =
                    (domains.min::<N>(start), domains.max::<N>(start) + duration.clone());
                let (release, deadline) =
                    if mirrored { (-deadline, -release) } else { (release, deadline) };
                Window { is_due: due.contains(&at), start, release, duration, deadline }
            };
            let mut tasks: Vec<Window<N>> = self.tasks.iter().enumerate().map(window).collect();
            N::sort_by(&mut tasks, |a, b| a.release.cmp(&b.release));
            let mut pruned = tasks.clone();
            order_pairs(&tasks, &mut pruned);
            find_edges(&tasks, &mut pruned)?;
            for task in pruned {
                if mirrored {
                    domains.clamp(task.start, -task.deadline.clone(), -task.earliest_end())?;
                } else {
                    domains.clamp(task.start, task.release.clone(), task.latest_start())?;
                }
            }
        }
        memo.progress = if due.end < count { due.end as u32 } else { 0 };
        if due.end < count || first > 0 && self.digest != self.digest(domains) {
            return Ok(Status::Unfinished);
        }
        Ok(Status::Active.unless_entailed(placed))
    }

    fn export(&self) -> Primitive {
        Primitive::Serialized(self.tasks.clone())
    }
}

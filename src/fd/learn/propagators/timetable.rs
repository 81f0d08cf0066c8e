//! A cumulative resource, by time-tabling: a task certainly runs from its latest start to its
//! earliest end, and no task may overlap a stretch where those parts leave it no room. A push is
//! explained at one moment, by as few tasks as fill the resource then.

use super::Activity;
use super::prelude::*;

/// A task that is pushed further than this many of its durations goes in one step.
const MOST_STEPS: i64 = 4;

/// A level usage from one time up to, but not at, another.
#[derive(Clone, Copy)]
struct Stretch {
    from: i64,
    to: i64,
    usage: i64,
}

impl Stretch {
    fn covers(&self, from: i64, to: i64) -> bool {
        self.from <= from && to <= self.to
    }

    fn mirror(&mut self) {
        (self.from, self.to) = (-self.to, -self.from);
    }
}

#[derive(Clone)]
pub struct Timetable {
    /// The greediest first.
    tasks: Vec<Activity>,
    capacity: View,
    /// What each task certainly takes.
    parts: Vec<Stretch>,
    profile: Vec<Stretch>,
    steps: Vec<(i64, i64)>,
    causes: Vec<Lit>,
}

impl Timetable {
    /// No duration or usage is negative.
    pub fn new(mut tasks: Vec<Activity>, capacity: View, trail: &Trail) -> Timetable {
        tasks.sort_by_key(|task| -trail.max(task.usage));
        let (parts, profile, steps, causes) = Default::default();
        Timetable { tasks, capacity, parts, profile, steps, causes }
    }

    fn survey(&mut self, trail: &Trail) {
        self.parts.clear();
        self.steps.clear();
        self.profile.clear();
        for task in &self.tasks {
            let (from, to, usage) =
                (trail.max(task.start), trail.min(task.end), trail.min(task.usage));
            self.parts.push(Stretch { from, to, usage });
            if from < to && usage > 0 {
                self.steps.extend([(from, usage), (to, -usage)]);
            }
        }
        self.steps.sort_unstable_by_key(|step| step.0);
        let mut usage = 0;
        for pair in self.steps.windows(2) {
            usage += pair[0].1;
            if pair[0].0 < pair[1].0 && usage > 0 {
                self.profile.push(Stretch { from: pair[0].0, to: pair[1].0, usage });
            }
        }
    }

    /// Says that tasks other than `own` use at least `needed` all through `from..to`.
    fn explain_load(&mut self, from: i64, to: i64, mut needed: i64, own: Option<usize>) {
        self.causes.clear();
        for (at, (task, part)) in self.tasks.iter().zip(&self.parts).enumerate() {
            if needed > 0 && part.covers(from, to) && part.usage > 0 && Some(at) != own {
                needed -= part.usage;
                let usage = task.usage.at_least(part.usage);
                self.causes.extend([task.start.at_most(from), task.end.at_least(to), usage]);
            }
        }
    }

    fn raise_capacity(&mut self, peak: Stretch, trail: &mut Trail) -> Step {
        if peak.usage <= trail.min(self.capacity) {
            return Ok(());
        }
        let needed = peak.usage.min(trail.max(self.capacity) + 1);
        let middle = peak.from.midpoint(peak.to - 1);
        self.explain_load(middle, middle + 1, needed, None);
        trail.infer(self.capacity.at_least(needed), self.causes.iter().copied())
    }

    fn push(&mut self, at: usize, trail: &mut Trail) -> Step {
        let (task, own) = (self.tasks[at], self.parts[at]);
        let room = trail.max(self.capacity) - own.usage;
        let first = self.profile.partition_point(|stretch| stretch.to <= trail.min(task.start));
        for index in first..self.profile.len() {
            let stretch = self.profile[index];
            trail.ticks += 1;
            if stretch.from >= trail.min(task.end) {
                break;
            }
            if stretch.usage <= room || own.covers(stretch.from, stretch.to) {
                continue;
            }
            loop {
                let (start, duration) = (trail.min(task.start), trail.min(task.duration));
                let moment = trail.min(task.end).min(stretch.to) - 1;
                if moment < start {
                    break;
                }
                let is_far = duration > 0 && stretch.to - start > MOST_STEPS * duration;
                let to = if is_far { stretch.to } else { moment + 1 };
                self.explain_load(moment, to, room + 1, Some(at));
                self.causes.extend([
                    task.end.at_least(moment + 1),
                    task.usage.at_least(own.usage),
                    task.duration.at_least(is_far.into()),
                    trail.upper(self.capacity),
                ]);
                trail.ticks += self.tasks.len() as u64;
                trail.infer(task.start.at_least(to), self.causes.iter().copied())?;
            }
        }
        Ok(())
    }
}

impl Propagator for Timetable {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        self.survey(trail);
        trail.ticks += (6 * self.tasks.len() + 6 * self.steps.len()) as u64;
        let Some(&peak) = self.profile.iter().max_by_key(|it| it.usage) else { return Ok(()) };
        self.raise_capacity(peak, trail)?;
        let mut step = Ok(());
        for _direction in 0..2 {
            for at in 0..self.tasks.len() {
                if step.is_ok()
                    && peak.usage + self.parts[at].usage > trail.max(self.capacity)
                    && trail.min(self.tasks[at].start) < self.parts[at].from
                {
                    step = self.push(at, trail);
                }
            }
            self.tasks.iter_mut().for_each(|task| *task = task.mirrored());
            self.parts.iter_mut().chain(&mut self.profile).for_each(Stretch::mirror);
            self.profile.reverse();
        }
        step
    }
}

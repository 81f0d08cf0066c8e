//! A window of time has room for only so much work: that of the tasks that lie inside it, and the
//! certain parts of the others. A task that would overfill one by starting early starts later.
//! With tasks of size one, these are the Hall intervals of an all-different.

use super::Activity;
use super::prelude::*;

/// A task at its least duration and usage.
#[derive(Clone, Copy)]
struct Shape {
    task: Activity,
    earliest: i64,
    latest: i64,
    duration: i64,
    usage: i64,
    /// The work of all certain parts before its earliest start, and before its latest end.
    certain_before: (i64, i64),
}

impl Shape {
    fn overlap_if_at(&self, start: i64, from: i64, to: i64) -> i64 {
        ((start + self.duration).min(to) - start.max(from)).max(0)
    }

    fn least_overlap(&self, from: i64, to: i64) -> i64 {
        self.overlap_if_at(self.earliest, from, to).min(self.overlap_if_at(self.latest, from, to))
    }

    fn certain_overlap(&self, from: i64, to: i64) -> i64 {
        ((self.earliest + self.duration).min(to) - self.latest.max(from)).max(0)
    }

    fn size(&self) -> [Lit; 2] {
        [self.task.duration.at_least(self.duration), self.task.usage.at_least(self.usage)]
    }
}

/// It raises earliest starts. Another, with time running backwards, lowers latest ends.
#[derive(Clone)]
pub struct Energy {
    capacity: View,
    /// The latest earliest start first.
    shapes: Vec<Shape>,
    causes: Vec<Lit>,
}

impl Energy {
    /// No sum of the work of tasks or of the room in a window overflows.
    pub fn new(tasks: impl Iterator<Item = Activity>, capacity: View) -> Energy {
        let (earliest, latest, duration, usage, certain_before) = Default::default();
        let shape = |task| Shape { task, earliest, latest, duration, usage, certain_before };
        Energy { capacity, shapes: tasks.map(shape).collect(), causes: Vec::new() }
    }

    fn survey(&mut self, trail: &Trail) {
        for shape in &mut self.shapes {
            let task = shape.task;
            (shape.earliest, shape.latest) = (trail.min(task.start), trail.max(task.start));
            (shape.duration, shape.usage) = (trail.min(task.duration), trail.min(task.usage));
            shape.certain_before = (0, 0);
        }
        self.shapes.sort_by_key(|shape| -shape.earliest);
        for at in 0..self.shapes.len() {
            let part = self.shapes[at];
            if part.latest < part.earliest + part.duration {
                let work_before = |time: i64| part.usage * part.certain_overlap(part.latest, time);
                for shape in &mut self.shapes {
                    shape.certain_before.0 += work_before(shape.earliest);
                    shape.certain_before.1 += work_before(shape.latest + shape.duration);
                }
            }
        }
    }

    /// Says that tasks other than `own` do at least `needed` work in `from..to`.
    fn explain_work(&mut self, from: i64, to: i64, needed: i64, own: Option<usize>) {
        let others = self.shapes.iter().enumerate().filter(|&(at, _)| Some(at) != own);
        let others = others.map(|(_, shape)| shape).filter(|shape| shape.usage > 0);
        let work: i64 = others.clone().map(|it| it.usage * it.least_overlap(from, to)).sum();
        let mut spare = work - needed;
        self.causes.clear();
        for shape in others {
            let overlap = shape.least_overlap(from, to);
            let eased = overlap.min(spare / shape.usage);
            spare -= eased * shape.usage;
            if eased < overlap {
                let (start, overlap) = (shape.task.start, overlap - eased);
                let earliest = start.at_least(from + overlap - shape.duration);
                self.causes.extend([earliest, start.at_most(to - overlap)]);
                self.causes.extend(shape.size());
            }
        }
    }

    /// Looks at the windows that end where the task at `last` must.
    fn sweep(&mut self, last: usize, trail: &mut Trail) -> Step {
        let (capacity, last) = (trail.max(self.capacity), self.shapes[last]);
        let to = last.latest + last.duration;
        // The work in the window that is not in a certain part, and the task that could add most.
        let (mut loose, mut neediest) = (0, (0, 0));
        for at in 0..self.shapes.len() {
            let shape = &self.shapes[at];
            let from = shape.earliest;
            if from >= to {
                continue;
            }
            let overlap = shape.overlap_if_at(shape.latest, from, to);
            loose += shape.usage * (overlap - shape.certain_overlap(from, to));
            let more = shape.usage * (shape.overlap_if_at(from, from, to) - overlap);
            neediest = neediest.max((more, at));
            let work = loose + last.certain_before.1 - shape.certain_before.0;
            let room = capacity * (to - from);
            if work > trail.min(self.capacity) * (to - from) {
                let needed = ((work - 1) / (to - from) + 1).min(capacity + 1);
                self.explain_work(from, to, (needed - 1) * (to - from) + 1, None);
                trail.infer(self.capacity.at_least(needed), self.causes.iter().copied())?;
            }
            if work + neediest.0 > room {
                let own = self.shapes[neediest.1];
                let counted = own.overlap_if_at(own.latest, from, to);
                let allowed = counted + (room - work) / own.usage;
                let later = own.task.start.at_least(to - allowed);
                if !trail.is_true(later) {
                    let needed = room + 1 - (allowed + 1) * own.usage;
                    self.explain_work(from, to, needed, Some(neediest.1));
                    let earliest = own.task.start.at_least(from + allowed + 1 - own.duration);
                    self.causes.extend([earliest, trail.upper(self.capacity)]);
                    self.causes.extend(own.size());
                    trail.ticks += 4 * self.shapes.len() as u64;
                    trail.infer(later, self.causes.iter().copied())?;
                }
            }
        }
        Ok(())
    }
}

impl Propagator for Energy {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let count = self.shapes.len();
        trail.ticks += (count * (8 + 4 * count)) as u64;
        self.survey(trail);
        (0..count).try_for_each(|last| self.sweep(last, trail))
    }
}

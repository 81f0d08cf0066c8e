//! Machines, resources and rectangles whose tasks may vary in size, down to nothing.

use super::super::engine::{Lit, View};
use super::super::propagators::Activity;
use super::logic::Alternative;
use super::schedule::MOST_ORDERED;
use super::{Encoder, Held};
use crate::fd::{Task, Var};

/// Each two of `items`.
fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items.iter().enumerate().flat_map(|(at, &b)| items[..at].iter().map(move |&a| (a, b)))
}

impl Encoder<'_> {
    fn activity(&mut self, task: &Task) -> Held<Activity> {
        let [start, duration, end, usage] = task.vars().map(|x| self.view(x));
        Ok(Activity { start: start?, duration: duration?, end: end?, usage: usage? })
    }

    pub(super) fn activities(&mut self, tasks: &[Task]) -> Held<Vec<Activity>> {
        tasks.iter().map(|task| self.activity(task)).collect()
    }

    /// In one of the `pairs` a task ends before the other starts, unless one of `excuses` is true.
    fn keep_apart(&mut self, pairs: &[(Activity, Activity)], excuses: &[Lit]) -> Held {
        let mut alternatives: Vec<_> = excuses.iter().map(|&lit| Alternative::Lit(lit)).collect();
        for (first, second) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            alternatives.push(Alternative::Inequality(self.no_greater(first.end, second.start)?));
        }
        self.drop_false(&mut alternatives);
        let lasts = |task: Activity| self.model.bounds(task.duration).0 > 0;
        match (pairs, &alternatives[..]) {
            (&[(a, b)], [Alternative::Inequality(first), Alternative::Inequality(second)])
                if lasts(a) || lasts(b) =>
            {
                self.order(first, second);
            }
            _ => self.require_one(alternatives),
        }
        self.poll()
    }

    pub(super) fn add_disjunctive(&mut self, tasks: &[Task], is_strict: bool) -> Held {
        let mut tasks = self.activities(tasks)?;
        tasks.retain(|task| is_strict || self.model.bounds(task.duration).1 > 0);
        let rigid = |task: &Activity| {
            let duration = self.model.engine.trail.value(task.duration);
            Some((task.start, duration.filter(|&duration| duration > 0)?))
        };
        if let Some(tasks) = tasks.iter().map(rigid).collect() {
            return self.add_machine(tasks);
        }
        for (a, b) in pairs(&tasks) {
            let instants = [a, b].map(|task| task.duration.at_most(0));
            let lasts = instants.iter().all(|&lit| self.model.engine.trail.is_false(lit));
            if tasks.len() <= MOST_ORDERED || is_strict && !lasts {
                self.keep_apart(&[(a, b)], if is_strict { &[] } else { &instants })?;
            }
        }
        self.add_resource(tasks, View::constant(1));
        Ok(())
    }

    /// Two tasks that clash if both are there at all get literals for their order.
    pub(super) fn add_loose_cumulative(&mut self, tasks: &[Task], limit: Var) -> Held {
        self.add_cumulative(tasks, limit)?;
        let (mut tasks, capacity) = (self.activities(tasks)?, self.view(limit)?);
        let absences = |task: Activity| [task.usage.at_most(0), task.duration.at_most(0)];
        tasks.retain(|&task| !absences(task).iter().any(|&it| self.model.engine.trail.is_true(it)));
        for task in &tasks {
            self.enforce_order(task.duration.at_least(1), task.usage, capacity)?;
        }
        for (a, b) in pairs(if tasks.len() <= MOST_ORDERED { &tasks } else { &[] }) {
            let least = |task: Activity| self.model.bounds(task.usage).0.max(1);
            let is_rigid = |task: Activity| {
                let (shortest, longest) = self.model.bounds(task.duration);
                shortest == longest && self.model.bounds(task.usage).0 > 0
            };
            if least(a) + least(b) > self.model.bounds(capacity).1 && !(is_rigid(a) && is_rigid(b))
            {
                self.keep_apart(&[(a, b)], &[absences(a), absences(b)].concat())?;
            }
        }
        Ok(())
    }

    pub(super) fn add_rectangles(&mut self, rectangles: &[[Task; 2]], is_strict: bool) -> Held {
        let sides = |[x, y]: &[Task; 2]| Ok([self.activity(x)?, self.activity(y)?]);
        let mut rectangles: Vec<_> = rectangles.iter().map(sides).collect::<Held<_>>()?;
        for (a, b) in pairs(&rectangles) {
            let sizes = a.iter().chain(&b).filter(|_| !is_strict);
            let excuses: Vec<Lit> = sizes.map(|it| self.model.equal(it.duration, 0)).collect();
            self.keep_apart(&[(a[0], b[0]), (a[1], b[1])], &excuses)?;
        }
        rectangles.retain(|sides| sides.iter().all(|it| self.model.bounds(it.duration).0 >= 0));
        let edges = self.unguarded_edges();
        for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| rectangles.len() > 2) {
            let extents: Vec<Activity> = rectangles.iter().map(|sides| sides[across]).collect();
            let breadth = self.breadth(&extents, &edges);
            self.add_resource(rectangles.iter().map(|sides| sides[along]).collect(), breadth);
        }
        Ok(())
    }
}

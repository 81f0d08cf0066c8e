//! Tasks never use more than a limit together, by time-tabling: a task certainly runs from its
//! latest start to its earliest end, and no task may overlap a stretch where those parts leave it
//! no room. It is also a conflict when the tasks inside a window need more energy than the window
//! has.

use super::prelude::*;
use crate::fd::Task;

/// Durations are positive, usages lie between 0 and the limit, and each end is start plus duration.
#[derive(Clone)]
pub struct Cumulative {
    pub tasks: Vec<Task>,
    pub limit: Var,
}

/// A stretch of time over which the certain usage is level and positive.
struct Stretch<N> {
    from: N,
    to: N,
    usage: N,
}

/// What a task certainly takes. It is empty unless `from < to`.
fn certain_part<N: Number>(domains: &Domains, task: &Task) -> Stretch<N> {
    Stretch {
        from: domains.max(task.start),
        to: domains.min(task.end),
        usage: domains.min(task.usage),
    }
}

fn profile<N: Number>(parts: &[Stretch<N>]) -> Vec<Stretch<N>> {
    let mut steps: Vec<(N, N)> = (parts.iter().filter(|part| part.from < part.to))
        .flat_map(|part| {
            [(part.from.clone(), part.usage.clone()), (part.to.clone(), -part.usage.clone())]
        })
        .collect();
    N::sort_by(&mut steps, Ord::cmp);
    let mut usage = N::from(0);
    let stretches = steps.windows(2).filter_map(|pair| {
        usage = usage.clone() + pair[0].1.clone();
        let (from, to) = (pair[0].0.clone(), pair[1].0.clone());
        (from < to && usage > 0.into()).then(|| Stretch { from, to, usage: usage.clone() })
    });
    stretches.collect()
}

impl Cumulative {
    fn check_energy<N: Number>(&self, domains: &Domains, limit: &N) -> Outcome {
        let energy = |task: &Task| domains.min::<N>(task.duration) * domains.min::<N>(task.usage);
        let mut tasks: Vec<(N, N, N)> = self
            .tasks
            .iter()
            .map(|task| (domains.max(task.end), domains.min(task.start), energy(task)))
            .collect();
        N::sort_by(&mut tasks, Ord::cmp);
        for (_, from, _) in &tasks {
            let mut needed = N::from(0);
            for (to, _, energy) in tasks.iter().filter(|(_, release, _)| release >= from) {
                needed = needed + energy.clone();
                require(needed <= (to.clone() - from.clone()) * limit.clone())?;
            }
        }
        Ok(())
    }
}

impl Propagator for Cumulative {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        for task in &mut self.tasks {
            for x in [&mut task.start, &mut task.duration, &mut task.end, &mut task.usage] {
                visitor(x, Events::BOUNDS);
            }
        }
        visitor(&mut self.limit, Events::FIXED);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        domains.spend(self.tasks.len() * (self.tasks.len() / 2 + 20));
        let limit: N = domains.min(self.limit);
        let placed =
            self.tasks.iter().all(|task| all_fixed(domains, &[task.start, task.end, task.usage]));
        let parts: Vec<Stretch<N>> =
            self.tasks.iter().map(|task| certain_part(domains, task)).collect();
        let profile = profile(&parts);
        require(profile.iter().all(|stretch| stretch.usage <= limit))?;
        self.check_energy(domains, &limit)?;
        for (task, own) in self.tasks.iter().zip(&parts) {
            if all_fixed(domains, &[task.start, task.end, task.usage]) {
                continue;
            }
            let is_own = |stretch: &Stretch<N>| own.from <= stretch.from && stretch.to <= own.to;
            for stretch in profile.iter().filter(|stretch| is_own(stretch)) {
                domains.lower_max(
                    task.usage,
                    limit.clone() - stretch.usage.clone() + own.usage.clone(),
                )?;
            }
            let full = profile.iter().filter(|stretch| {
                !is_own(stretch) && stretch.usage.clone() + own.usage.clone() > limit
            });
            let duration: N = domains.min(task.duration);
            for stretch in full.clone() {
                if domains.min::<N>(task.start) + duration.clone() > stretch.from {
                    domains.raise_min(task.start, stretch.to.clone())?;
                }
            }
            for stretch in full.rev() {
                if domains.max::<N>(task.end) - duration.clone() < stretch.to {
                    domains.lower_max(task.end, stretch.from.clone())?;
                }
            }
        }
        Ok(Status::Active.unless_entailed(placed))
    }

    fn export(&self) -> Primitive {
        Primitive::Cumulative { tasks: self.tasks.clone(), limit: self.limit }
    }
}

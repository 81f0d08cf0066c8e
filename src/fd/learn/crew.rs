//! Workers on threads of their own. All take a turn at once, until the first has done its work or
//! any has an answer. Then they pass each other what they have found, so nothing is locked.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::engine::{Lit, Side};
use super::worker::Worker;
use super::{Answer, GoOn};
use crate::fd::{Outcome, Stop};

/// How many ticks a worker goes on before it looks whether the turn is over.
const SLICE: u64 = 1 << 16;
/// Each worker has room for at least this many times the model.
const ROOM_TO_LEARN: usize = 3;

pub struct Crew {
    /// The first runs on the calling thread.
    pub workers: Vec<Worker>,
    /// How many variables they had at the start, and so have in common.
    common: usize,
}

impl Crew {
    /// With as many copies of `lead` as fit in its room, up to `threads` in all.
    pub fn new(mut lead: Worker, threads: usize, go_on: GoOn) -> Outcome<Crew> {
        let engine = &mut lead.model.engine;
        let count = threads.min(engine.room / (ROOM_TO_LEARN * engine.memory_bytes())).max(1);
        engine.room /= count;
        let (common, mut workers) = (engine.trail.variables(), vec![lead]);
        for rank in 1..count {
            workers.push(workers[0].copy(rank, go_on)?);
        }
        workers.iter_mut().for_each(|it| it.model.engine.outbox = (count > 1).then(Vec::new));
        Ok(Crew { workers, common })
    }

    /// Has all do `task`, each until its own ticks reach the bound that it is given. After a
    /// solution, every worker has it.
    pub fn take_turn(
        &mut self,
        ticks: u64,
        task: impl Fn(&mut Worker, u64, GoOn) -> Outcome<Answer> + Sync,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        if let [only] = &mut self.workers[..] {
            return task(only, only.ticks().saturating_add(ticks), go_on);
        }
        let (is_over, is_stopped) = (AtomicBool::new(false), AtomicBool::new(false));
        let run = |worker: &mut Worker, end: u64, go_on: GoOn| loop {
            let answer = task(worker, worker.ticks() + SLICE, go_on);
            if answer != Ok(Answer::Undecided) || is_over.load(Relaxed) || worker.ticks() >= end {
                is_over.store(true, Relaxed);
                return answer;
            }
        };
        let answers: Vec<Outcome<Answer>> = thread::scope(|scope| {
            let (lead, others) = self.workers.split_at_mut(1);
            let spawn = |worker| {
                let work = || run(worker, u64::MAX, &mut || !is_stopped.load(Relaxed));
                thread::Builder::new().spawn_scoped(scope, work)
            };
            let threads: Vec<_> = others.iter_mut().map(spawn).collect();
            let end = lead[0].ticks().saturating_add(ticks);
            let own = run(&mut lead[0], end, go_on);
            is_stopped.store(own.is_err(), Relaxed);
            // The others may be in the middle of something long. A "no" is given only once.
            while threads.iter().flatten().any(|it| !it.is_finished()) {
                is_stopped.store(is_stopped.load(Relaxed) || !go_on(), Relaxed);
                thread::yield_now();
            }
            let join = |it: thread::ScopedJoinHandle<_>| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            let answers = threads.into_iter().map(|it| it.map_or(Ok(Answer::Undecided), join));
            [own].into_iter().chain(answers).collect()
        });
        answers[0]?;
        if is_stopped.into_inner() {
            return Err(Stop::Interrupted);
        }
        let mut is_fit = answers.iter().map(Result::is_ok);
        self.workers.retain(|_| is_fit.next() == Some(true));
        Ok(self.confer(&answers.into_iter().flatten().collect::<Vec<_>>()))
    }

    fn confer(&mut self, answers: &[Answer]) -> Answer {
        let is_common = |lit: &Lit| lit.side().variable() < self.common;
        for from in 0..self.workers.len() {
            let mut clauses = self.workers[from].model.engine.outbox.replace(Vec::new());
            clauses.iter_mut().for_each(|all| all.retain(|it| it.iter().all(is_common)));
            let (trail, sides) = (&self.workers[from].model.engine.trail, 0..self.common);
            let sides = sides.map(Side::of).flat_map(|side| [side, -side]);
            let facts: Vec<Lit> = sides.map(|side| side.at_least(trail.root_min(side))).collect();
            for (_, to) in self.workers.iter_mut().enumerate().filter(|it| it.0 != from) {
                let engine = &mut to.model.engine;
                let news = facts.iter().filter(|&&fact| !engine.trail.is_fact(fact));
                engine.inbox.extend(news.map(|&fact| vec![fact]));
                engine.inbox.extend(clauses.iter().flatten().cloned());
            }
        }
        let finders = self.workers.iter().zip(answers).filter(|it| *it.1 == Answer::Solution);
        let Some((finder, _)) = finders.min_by_key(|it| it.0.cost()) else {
            let is_refuted = answers.contains(&Answer::Refuted);
            return if is_refuted { Answer::Refuted } else { Answer::Undecided };
        };
        let solution = finder.model.engine.solution[..self.common].to_vec();
        self.workers.iter_mut().for_each(|worker| worker.adopt(solution.clone()));
        Answer::Solution
    }
}

#[cfg(test)]
mod tests {
    use super::super::integers::Model;
    use super::*;

    #[test]
    fn once_told_to_stop_it_does_not_ask_again() {
        let lead = Worker::new(Model::new(1 << 30), 0, 0);
        let (mut crew, home) = (Crew::new(lead, 2, &mut || true).unwrap(), thread::current().id());
        let task = |_: &mut Worker, _, go_on: GoOn| {
            if thread::current().id() != home {
                while go_on() {}
                thread::sleep(std::time::Duration::from_millis(20));
            }
            Ok(Answer::Refuted)
        };
        let mut questions = 0;
        let outcome = crew.take_turn(1, task, &mut || {
            questions += 1;
            false
        });
        assert_eq!((outcome, questions), (Err(Stop::Interrupted), 1));
    }
}

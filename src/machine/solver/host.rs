//! The machine as the solver sees it while it works: its limits, and what waits on variables.

use crate::error::{Error, Result};
use crate::fd::{
    Choice, Event, Observer, Outcome, Pace, Progress, Search, Stop, Store, Var, Waiting,
};
use crate::machine::Machine;
use crate::machine::builtin::Step;
use crate::term::Cell;

/// Follows one search of a labeling, step by step.
pub trait Spectator {
    /// The store is out of the machine, whose variables are as they were before the search.
    fn see(&mut self, machine: &mut Machine, store: &Store, event: Event);

    /// Prolog is to go on from the node at `depth`: now, or on backtracking.
    fn hand_over(&mut self, machine: &mut Machine, depth: usize);
}

pub struct Host<'a> {
    machine: &'a mut Machine,
    spectator: Option<Box<dyn Spectator>>,
    /// Why the solver was told to stop.
    reason: Option<Error>,
}

impl Observer for Host<'_> {
    fn go_on(&mut self, store: &Store) -> bool {
        let machine = &mut *self.machine;
        let counted = std::mem::replace(&mut machine.solver.counted_runs, store.tally.runs);
        machine.count_inferences(store.tally.runs - counted);
        machine.solver.polls += 1;
        machine.solver.store.tally.clone_from(&store.tally);
        let checked = machine.check_interrupts();
        self.reason = checked.and_then(|()| machine.ensure_room(store.memory_bytes())).err();
        self.reason.is_none()
    }

    #[inline]
    fn waiting(&self, x: Var) -> Option<Waiting> {
        let machine = &*self.machine;
        let cell = machine.solver.unbound_cell(&machine.heap, x)?;
        (machine.attributes(cell) != Cell::NIL).then(|| machine.waiting_for(cell))
    }

    #[inline(always)]
    fn is_awaited(&self, x: Var) -> bool {
        let cell = self.machine.solver.unbound_cell(&self.machine.heap, x);
        cell.is_some_and(|cell| self.machine.attributes(cell) != Cell::NIL)
    }

    fn room(&self) -> usize {
        self.machine.limits.memory().saturating_sub(self.machine.memory_in_use())
    }

    #[inline]
    fn pace(&self) -> Pace {
        Pace::USUAL
    }

    #[inline]
    fn is_watching(&self) -> bool {
        self.spectator.is_some()
    }

    fn see(&mut self, store: &Store, event: Event) {
        if let Some(spectator) = &mut self.spectator {
            spectator.see(self.machine, store, event);
        }
    }
}

impl Machine {
    /// Runs `work` within the machine's limits, and gives nothing for a conflict.
    #[inline]
    pub fn run_solver<T>(
        &mut self,
        work: impl FnOnce(&mut Store, &mut Host) -> Outcome<T>,
    ) -> Result<Option<T>> {
        let stand_in = self.solver_mut().stand_in.take().unwrap_or_default();
        let mut store = std::mem::replace(&mut self.solver.store, stand_in);
        let mut host = Host { machine: self, spectator: None, reason: None };
        let (outcome, reason) = (work(&mut store, &mut host), host.reason);
        self.solver.stand_in = Some(std::mem::replace(&mut self.solver.store, store));
        match outcome {
            Ok(result) => Ok(Some(result)),
            Err(Stop::Conflict) => Ok(None),
            Err(Stop::Interrupted | Stop::TooLarge) => Err(reason.unwrap_or_else(|| {
                Error::out_of_memory().because("an integer in a constraint is too large")
            })),
        }
    }

    /// Searches on to a solution or a wake-up. Each choice that is left open becomes a choice
    /// point, at which `retry` runs with the arguments that `state` makes.
    pub fn run_search<const N: usize>(
        &mut self,
        search: &mut Search,
        resume: Option<Choice>,
        mut spectator: Option<Box<dyn Spectator>>,
        retry: Step,
        mut state: impl FnMut(&mut Machine, &Choice) -> [Cell; N],
    ) -> Result<Option<Progress>> {
        let progress = self.run_solver(|store, host| {
            host.spectator = spectator.take();
            let progress = search.run(store, resume, host);
            spectator = host.spectator.take();
            progress
        })?;
        if let Some(progress) = progress {
            let mut hand_over = |machine: &mut Machine, depth| {
                spectator.iter_mut().for_each(|it| it.hand_over(machine, depth));
            };
            let mut bound = 0;
            for (depth, choice) in search.open.iter().enumerate() {
                self.bind_fixed(bound..choice.fixed_before, Machine::bind_different);
                bound = choice.fixed_before;
                hand_over(self, depth);
                let state = state(self, choice);
                self.push_retry(retry, &state);
                self.mark_solver_level();
            }
            hand_over(self, search.open.len());
            let bind = match progress {
                Progress::Solved => Machine::bind_different,
                Progress::Paused => Machine::bind,
            };
            self.bind_fixed(bound..self.solver.store.newly_fixed().len(), bind);
        }
        self.solver.store.forget_fixed();
        Ok(progress)
    }
}

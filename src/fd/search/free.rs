//! One solution, in whatever order is quickest.

use super::learning::{self, LONGEST_TURN};
use super::{Halt, Heed, Observer, Search, Strategy};
use crate::fd::learn::{Answer, GoOn, Learner};
use crate::fd::{Int, Outcome, Stop, Store, Var};

impl Store {
    /// The values of the `vars` that are not constants, in some solution. Goals that wait for them
    /// do not run, and the store is left as it was.
    pub fn any_solution(
        &mut self,
        vars: &[Option<Var>],
        strategy: Strategy,
        observer: &mut impl Observer,
    ) -> Outcome<Vec<Int>> {
        let search = || Search { heed: Heed::Differences, ..Search::new(vars, strategy) };
        let due = self.work().saturating_add(observer.pace().glance);
        let glance =
            Search { due, is_hasty: true, ..search() }.tentatively(self, |search, store| {
                match search.explore(store, Ok(()), observer)? {
                    Halt::Reached(_) => Ok(Some(search.values(store))),
                    Halt::Exhausted => Err(Stop::Conflict),
                    Halt::Due | Halt::DueOnTheWayDown => Ok(None),
                }
            });
        if let Some(values) = glance? {
            return Ok(values);
        }
        if let Some(values) = self.learn_solution(vars, strategy, observer)? {
            return Ok(values);
        }
        search().tentatively(self, |search, store| {
            search.run(store, None, observer).map(|_| search.values(store))
        })
    }

    /// Gives nothing if the learner cannot hold the whole model.
    fn learn_solution(
        &mut self,
        vars: &[Option<Var>],
        strategy: Strategy,
        observer: &mut impl Observer,
    ) -> Outcome<Option<Vec<Int>>> {
        let kept: Vec<Var> = vars.iter().flatten().copied().collect();
        let learner = learning::start(self, &kept, strategy, observer)?;
        let holds_all = |it: &Learner| it.is_exact() && kept.iter().all(|&x| it.holds(x));
        let Some(mut learner) = learner.filter(holds_all) else { return Ok(None) };
        loop {
            let solve = |it: &mut Learner, go_on: GoOn| it.solve(&[], LONGEST_TURN, go_on);
            match learning::ask(&mut learner, self, observer, solve)? {
                None => return Ok(None),
                Some(Answer::Undecided) => {}
                Some(Answer::Refuted) => return Err(Stop::Conflict),
                Some(Answer::Solution) => {
                    let values = learning::solution(&learner, &kept);
                    if self.replay(&kept, &values, None, observer)?.is_some() {
                        return Ok(Some(values));
                    }
                    learner.exclude(&kept);
                }
            }
        }
    }
}

//! From the text of a file to its solutions.

use super::bounds::Assumed;
use super::check::Values;
use super::flags::Flags;
use super::model::Model;
use super::{Fault, reader};
use crate::fd::learn::{Answer, Learner, Plan, Settings};
use crate::fd::{Stop, Var};

/// How much work is done between two reports of the effort.
const TURN: u64 = 1 << 20;

pub struct Options {
    /// Whether search annotations are only a hint.
    pub is_free: bool,
    /// Whether to go on after the first solution, where there is nothing to optimise.
    pub wants_more: bool,
    pub threads: usize,
    pub seed: u64,
    /// How many bytes it may use.
    pub room: usize,
}

pub enum Event {
    Warning(Fault),
    /// The file has been read.
    Read {
        variables: usize,
        constraints: usize,
    },
    Effort(Effort),
    /// Its lines, and its objective if there is one. That is better than the last.
    Solution(String, Option<i64>),
}

#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub decisions: u64,
    pub conflicts: u64,
    /// No objective is better than this.
    pub bound: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// There is no other solution, or no better one.
    Complete,
    Open,
}

/// Tells `tell` what happens, for as long as that returns true. Nothing else stops it.
pub fn solve(
    text: &str,
    options: &Options,
    tell: &mut dyn FnMut(Event) -> bool,
) -> Result<Verdict, Fault> {
    let mut model = reader::read(text, options.room)?;
    let assumed = model.bound_all()?;
    for warning in std::mem::take(&mut model.unfollowed).into_iter().filter(|_| !options.is_free) {
        tell(Event::Warning(warning));
    }
    let (variables, constraints) = (model.variable_spans.len(), model.constraint_spans.len());
    tell(Event::Read { variables, constraints });
    let mut search = Search { model: &model, assumed, tell, last: None, is_hemmed_in: false };
    let verdict = match search.run(options) {
        Ok(verdict) => verdict,
        Err(Halt::Stop(Stop::Conflict)) => Verdict::Complete,
        Err(Halt::Stop(Stop::Interrupted)) => Verdict::Open,
        Err(Halt::Stop(Stop::TooLarge)) => return Err(Fault::out_of_memory()),
        Err(Halt::Fault(fault)) => return Err(fault),
    };
    Ok(if verdict == Verdict::Complete { search.qualify(text) } else { verdict })
}

enum Halt {
    Stop(Stop),
    Fault(Fault),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

struct Search<'a> {
    model: &'a Model<'a>,
    assumed: Vec<Assumed>,
    tell: &'a mut dyn FnMut(Event) -> bool,
    /// The values of the last solution.
    last: Option<Vec<i64>>,
    /// Whether a solution that counts shows a variable at an assumed bound.
    is_hemmed_in: bool,
}

impl Search<'_> {
    fn tell(&mut self, event: Event) -> Result<(), Stop> {
        if (self.tell)(event) { Ok(()) } else { Err(Stop::Interrupted) }
    }

    fn run(&mut self, options: &Options) -> Result<Verdict, Halt> {
        let model = self.model;
        if model.is_refuted {
            return Ok(Verdict::Complete);
        }
        let shown: Vec<Var> = model.outputs.iter().flat_map(|output| output.vars()).collect();
        let searched = model.stages.iter().flat_map(|stage| stage.vars.iter().copied());
        let needed = shown.iter().copied().chain(searched).chain(model.objective.map(|it| it.cost));
        let flags = Flags::new(&model.snapshot, needed);
        let mut learner = self.learner(&flags.kept, options)?;
        let mut values = vec![0; model.variable_spans.len()];
        loop {
            let answer = match model.objective {
                Some(it) => learner.improve(it.cost, self.best(it.cost) - 1, TURN, &mut || true)?,
                None => learner.solve(&[], TURN, &mut || true)?,
            };
            self.tell(Event::Effort(self.effort(&learner)))?;
            match answer {
                Answer::Refuted => return Ok(Verdict::Complete),
                Answer::Undecided => continue,
                Answer::Solution => {}
            }
            flags.kept.iter().for_each(|&x| values[x.index()] = learner.value(x).unwrap_or(0));
            flags.fill_in(&mut values);
            match self.check(&values) {
                Ok(()) => self.accept(&values, &shown)?,
                Err(fault) if learner.is_exact() => return Err(Halt::Fault(fault)),
                Err(_) => {
                    learner.exclude(&flags.kept);
                    continue;
                }
            }
            match model.objective {
                Some(_) => {}
                None if options.wants_more => learner.exclude(&shown),
                None => return Ok(Verdict::Open),
            }
        }
    }

    fn learner(&mut self, kept: &[Var], options: &Options) -> Result<Learner, Stop> {
        let Model { snapshot, stages, suggestions, bytes, .. } = self.model;
        let plan = match stages.clone() {
            stages if stages.is_empty() => Plan::None,
            stages if options.is_free => Plan::Hint(stages),
            stages => Plan::Strict(stages),
        };
        let Options { seed, threads, room, .. } = *options;
        let settings = Settings { seed, threads, plan, room: room.saturating_sub(*bytes) };
        let mut learner = Learner::new(snapshot, kept, settings, &mut || true)?;
        if !learner.is_exact() {
            let message = "some constraints have numbers so large that they are only checked \
                on each solution, which may be very slow";
            self.tell(Event::Warning(Fault::general(message)))?;
        }
        self.assumed.iter().filter(|it| !it.is_upper).for_each(|it| learner.suggest(it.x, 0));
        suggestions.iter().for_each(|&(x, value)| learner.suggest(x, value));
        Ok(learner)
    }

    fn best(&self, cost: Var) -> i64 {
        self.last.as_ref().map_or(i64::MAX, |last| last[cost.index()])
    }

    fn effort(&self, learner: &Learner) -> Effort {
        let bound = self.model.objective.map(|it| {
            let floor = learner.floor(it.cost).min(self.best(it.cost));
            if it.cost == it.stated { floor } else { floor.saturating_neg() }
        });
        Effort { decisions: learner.decisions(), conflicts: learner.conflicts(), bound }
    }

    fn check(&self, values: &[i64]) -> Result<(), Fault> {
        let Model { snapshot, variable_spans, constraint_spans, .. } = self.model;
        let mut domains = snapshot.domains.values().zip(values);
        let stray = domains.position(|(domain, &value)| !domain.contains(&value.into()));
        let broken = || snapshot.constraints.iter().position(|it| !Values(values).satisfy(it));
        let span =
            stray.map(|at| &variable_spans[at]).or_else(|| Some(&constraint_spans[broken()?]));
        span.map_or(Ok(()), |span| {
            Err(Fault::at(span, "a bug in minipl: its solution breaks this"))
        })
    }

    fn accept(&mut self, values: &[i64], shown: &[Var]) -> Result<(), Stop> {
        let (mut text, objective) = (String::new(), self.model.objective);
        self.model.outputs.iter().for_each(|output| _ = output.write(values, &mut text));
        let mut reached = self.assumed.iter().filter(|it| values[it.x.index()] == it.bound);
        self.is_hemmed_in = match objective {
            Some(_) => reached.next().is_some(),
            None => self.is_hemmed_in || reached.any(|it| shown.contains(&it.x)),
        };
        self.last = Some(values.to_vec());
        self.tell(Event::Solution(text, objective.map(|it| values[it.stated.index()])))
    }

    /// What is left of a finished search, given that it kept within the assumed bounds.
    fn qualify(&mut self, text: &str) -> Verdict {
        // What lies beyond the objective's worse end cannot beat a solution.
        let is_harmless = |it: &&Assumed| {
            self.last.is_some()
                && self.model.objective.is_some_and(|objective| match it.is_upper {
                    true => it.x == objective.cost,
                    false => it.x == objective.stated && it.x != objective.cost,
                })
        };
        let Some(Assumed { x, bound, is_upper }) = self.assumed.iter().find(|it| !is_harmless(it))
        else {
            return Verdict::Complete;
        };
        let (span, side) =
            (&self.model.variable_spans[x.index()], if *is_upper { "above" } else { "below" });
        let outcome = match self.is_hemmed_in {
            true => "A solution reaches such a limit, so the search is not complete",
            false => "The result holds only within such limits",
        };
        let message = format!(
            "`{}` is unbounded, and no value {side} {bound} was tried. {outcome}",
            &text[span.clone()]
        );
        _ = self.tell(Event::Warning(Fault::at(span, message)));
        if self.is_hemmed_in { Verdict::Open } else { Verdict::Complete }
    }
}

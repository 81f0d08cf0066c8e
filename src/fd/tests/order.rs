//! The learner changes no order of answers: random models, labeled with it and without it.

use fastrand::Rng;

use super::models::{self, Kind, Model};
use super::random_strategy;
use crate::fd::*;

/// How many answers of a model are compared.
const ANSWERS: usize = 120;

const NEVER: Pace = Pace { head_start: u64::MAX, glance: u64::MAX, is_fair: true };
const AT_ONCE: Pace = Pace { head_start: 0, glance: 0, is_fair: false };

type Answers = Vec<Vec<Int>>;

/// Stands for a machine in which `dif/2` waits on some variables.
struct Host {
    pace: Pace,
    room: usize,
    differences: Vec<(Var, Operand)>,
    skips: usize,
}

impl Observer for Host {
    fn go_on(&mut self, _: &Store) -> bool {
        true
    }

    fn waiting(&self, x: Var) -> Option<Waiting> {
        let other = |(a, b): &(Var, Operand)| match b {
            _ if *a == x => Some(b.clone()),
            Operand::Var(b) if *b == x => Some(Operand::Var(*a)),
            _ => None,
        };
        let differs_from = self.differences.iter().filter_map(other).collect();
        Some(Waiting { differs_from, has_goal: false })
    }

    fn room(&self) -> usize {
        self.room
    }

    fn pace(&self) -> Pace {
        self.pace
    }

    fn is_watching(&self) -> bool {
        true
    }

    fn see(&mut self, _: &Store, event: Event) {
        self.skips += usize::from(matches!(event, Event::Skipped { .. }));
    }
}

/// Moves a constraint from the first variables of the store to those of `scope`.
fn rename(constraint: &mut Constraint, scope: &[Var]) {
    let one = |x: &mut Var| *x = scope.get(x.index()).copied().unwrap_or(*x);
    let all = |vars: &mut Vec<Var>| vars.iter_mut().for_each(one);
    match constraint {
        Constraint::Holds(formula) => {
            for proposition in formula {
                match proposition {
                    Proposition::Boolean(x) | Proposition::In(x, _) => one(x),
                    Proposition::Compare(left, _, right) => {
                        for token in left.iter_mut().chain(right) {
                            if let Token::Var(x) = token {
                                one(x);
                            }
                        }
                    }
                    Proposition::Not(_) | Proposition::Connect(..) => {}
                }
            }
        }
        Constraint::AllDifferent(vars)
        | Constraint::AllDistinct(vars)
        | Constraint::Table(vars, _)
        | Constraint::Circuit(vars) => all(vars),
        Constraint::Element { index, items, value } => {
            items.iter_mut().chain([index, value]).for_each(one)
        }
        Constraint::Cardinality { vars, counts, .. } => {
            vars.iter_mut().chain(counts.iter_mut().map(|(_, count)| count)).for_each(one)
        }
        Constraint::LexChain(lists) => lists.iter_mut().for_each(all),
        Constraint::Serialized(tasks) => tasks.iter_mut().for_each(|(start, _)| one(start)),
        Constraint::Cumulative { tasks, .. } => tasks
            .iter_mut()
            .flat_map(|it| [&mut it.start, &mut it.duration, &mut it.usage])
            .for_each(one),
        _ => unreachable!("no kind of model makes it"),
    }
}

/// A model, and a call of `labeling/2` on it.
struct Case {
    store: Store,
    host: Host,
    vars: Vec<Var>,
    /// The first few of `vars`.
    labeled: Vec<Option<Var>>,
    strategy: Strategy,
    costs: Vec<Var>,
}

impl Case {
    /// The same for one seed, whatever the pace. There is none if posting alone refutes it.
    fn new(seed: u64, pace: Pace) -> Option<Case> {
        let (rng, mut store) = (&mut Rng::with_seed(seed), Store::default());
        let mut vars: Vec<Var> =
            (0..models::VARS + rng.usize(5..=8)).map(|_| store.new_var()).collect();
        vars.drain(..models::VARS);
        let post = |store: &mut Store, constraint| store.post(constraint, &mut |_| true).ok();
        // Most constraints are chosen to allow these values, or few models would have a solution.
        let planted: Vec<Int> = vars.iter().map(|_| rng.i64(-1..=3).into()).collect();
        let offset = if rng.u8(..20) == 0 { Int::from(1 << 62) * 4 } else { Int::ZERO };
        for (&x, value) in vars.iter().zip(&planted) {
            let others = (0..rng.usize(2..=7)).map(|_| Int::from(rng.i64(-2..=4)));
            post(
                &mut store,
                Constraint::In(vec![x], IntSet::from_values(others.chain([value.clone()]))),
            )?;
        }
        let mut wanted = rng.usize(3..=9);
        while wanted > 0 {
            let kind = Kind::ALL[rng.usize(..Kind::ALL.len())];
            let centre = if kind == Kind::Linear { &offset } else { &Int::ZERO };
            let Model { mut constraint, holds } = kind.generate(rng, &mut store, centre);
            let mut places: Vec<usize> = (0..vars.len()).collect();
            rng.shuffle(&mut places);
            let (scope, values): (Vec<Var>, Vec<Int>) =
                places[..models::VARS].iter().map(|&at| (vars[at], planted[at].clone())).unzip();
            if holds(&values) || rng.u8(..25) == 0 {
                rename(&mut constraint, &scope);
                post(&mut store, constraint)?;
                wanted -= 1;
            }
        }
        let mut open: Vec<Var> =
            vars.iter().copied().filter(|&x| store.value(x).is_none()).collect();
        let mut differences = Vec::new();
        while open.len() >= 2 && rng.u8(..3) == 0 {
            rng.shuffle(&mut open);
            let other =
                if rng.bool() { Operand::Var(open[1]) } else { Operand::Int(rng.i64(0..3).into()) };
            differences.push((open[0], other));
        }
        let count = if rng.u8(..4) == 0 { rng.usize(2..vars.len()) } else { vars.len() };
        let mut costs = Vec::new();
        for _ in 0..[0, 0, 1, 1, 2][rng.usize(..5)] {
            let [x, y] = [(); 2].map(|()| Token::Var(vars[rng.usize(..count)]));
            let operation = [Binary::Add, Binary::Subtract, Binary::Multiply][rng.usize(..3)];
            let cost = store.new_var();
            let value = vec![x, y, Token::Binary(operation)];
            post(&mut store, Constraint::Compare(vec![Token::Var(cost)], Relation::Equal, value))?;
            costs.push(cost);
        }
        store.forget_fixed();
        // Now and then the learner does not fit, from the start or later on.
        let room = if rng.u8(..10) == 0 { rng.usize(..200_000) } else { 1 << 30 };
        let (host, strategy) = (Host { pace, room, differences, skips: 0 }, random_strategy(rng));
        let labeled = vars[..count].iter().copied().map(Some).collect();
        Some(Case { store, host, vars, labeled, strategy, costs })
    }

    /// Adds the answers under a `constraint`, unless it fails.
    fn under(&mut self, constraint: Constraint, search: impl FnOnce(&mut Case)) {
        self.store.push_level();
        let posted = self.store.post(constraint, &mut |_| true);
        let clashes = |(x, other): &(Var, Operand)| {
            self.store.value(*x).is_some_and(|value| Some(value) == other.value(&self.store))
        };
        if posted.is_ok() && !self.host.differences.iter().any(clashes) {
            self.store.forget_fixed();
            search(self);
        }
        self.store.pop_level();
    }

    fn compared(x: Var, relation: Relation, value: &Int) -> Constraint {
        Constraint::Compare(vec![Token::Var(x)], relation, vec![Token::Int(value.clone())])
    }

    /// Does as `prolog/library/clpfd.pl` does, from the objective at `next` on.
    fn best_first(&mut self, next: usize, known: Option<Vec<Int>>, found: &mut Answers) {
        if found.len() >= ANSWERS {
            return;
        }
        let Some(&cost) = self.costs.get(next) else {
            return if self.strategy.is_free() {
                self.follow(known, found)
            } else {
                self.enumerate(known, found)
            };
        };
        let objective = Objective { cost, is_negated: false };
        let mut optimum = Optimum::new(&self.store, &self.labeled, self.strategy, objective);
        optimum.find(&mut self.store, known, &mut self.host).unwrap();
        let Some(best) = optimum.best else { return };
        let least = best.cost.unwrap();
        self.under(Case::compared(cost, Relation::Equal, &least), |case| {
            case.best_first(next + 1, Some(best.values), found)
        });
        self.under(Case::compared(cost, Relation::Greater, &least), |case| {
            case.best_first(next, None, found)
        });
    }

    fn enumerate(&mut self, mut known: Option<Vec<Int>>, found: &mut Answers) {
        let (mut choices, mut resume) = (Vec::new(), None);
        loop {
            let mut search = Search::new(&self.labeled, self.strategy);
            known.take().inspect(|values| search.aim_at(values));
            match search.run(&mut self.store, resume, &mut self.host) {
                Ok(_) => found.push(
                    self.labeled.iter().map(|&x| self.store.value(x.unwrap()).unwrap()).collect(),
                ),
                Err(stop) => assert_eq!(stop, Stop::Conflict),
            }
            choices.append(&mut search.open);
            resume = choices.pop();
            if resume.is_none() || found.len() >= ANSWERS {
                return (0..choices.len() + resume.iter().len())
                    .for_each(|_| self.store.pop_level());
            }
            self.store.pop_level();
        }
    }

    fn follow(&mut self, known: Option<Vec<Int>>, found: &mut Answers) {
        let solution = known.map_or_else(
            || self.store.any_solution(&self.labeled, self.strategy, &mut self.host),
            Ok,
        );
        match solution {
            Ok(values) => self.follow_from(0, &values, found),
            Err(stop) => assert_eq!(stop, Stop::Conflict),
        }
    }

    fn follow_from(&mut self, at: usize, values: &[Int], found: &mut Answers) {
        let Some(&Some(x)) = self.labeled.get(at) else { return found.push(values.to_vec()) };
        self.under(Case::compared(x, Relation::Equal, &values[at]), |case| {
            case.follow_from(at + 1, values, found)
        });
        if found.len() < ANSWERS {
            self.under(Case::compared(x, Relation::NotEqual, &values[at]), |case| {
                case.follow(None, found)
            });
        }
    }

    fn answers(&mut self) -> Answers {
        let mut found = Vec::new();
        self.store.push_level();
        self.best_first(0, None, &mut found);
        self.store.pop_level();
        found
    }

    /// Those of the `answers` that the other variables can be added to.
    fn holding(&mut self, answers: &Answers) -> Answers {
        let all: Vec<_> = self.vars.iter().copied().map(Some).collect();
        let mut holds = |answer: &&Vec<Int>| {
            self.store.push_level();
            let mut pairs = self.vars.iter().zip(*answer);
            let fixed = pairs.try_for_each(|(&x, value)| self.store.domains.fix(x, value.clone()));
            let found = fixed
                .and_then(|()| self.store.any_solution(&all, Strategy::default(), &mut self.host));
            self.store.pop_level();
            found.is_ok()
        };
        answers.iter().filter(|answer| holds(answer)).cloned().collect()
    }
}

/// Returns whether the learner skipped a subtree.
fn check(seed: u64) -> Option<bool> {
    let mut plain = Case::new(seed, NEVER)?;
    let mut learning = Case::new(seed, Pace { is_fair: seed.is_multiple_of(8), ..AT_ONCE })?;
    let (expected, found) = (plain.answers(), learning.answers());
    let is_whole = expected.len() < ANSWERS;
    if plain.labeled.len() == plain.vars.len() {
        assert_eq!(found, expected, "seed {seed}");
    } else {
        let mut rest = expected.iter();
        let matched = found.iter().take_while(|&answer| rest.any(|other| other == answer)).count();
        assert!(matched == found.len() || !is_whole, "seed {seed}: {found:?} in {expected:?}");
        assert!(plain.holding(&found).starts_with(&plain.holding(&expected)), "seed {seed}");
    }
    if is_whole {
        learning.strategy =
            Strategy { selection: Selection::Free, seed: seed as u32, ..Strategy::default() };
        let mut free = learning.answers();
        free.sort();
        assert!(free.is_sorted_by(|a, b| a < b), "seed {seed}: an answer comes twice in {free:?}");
        let mut expected = plain.holding(&expected);
        expected.sort();
        assert!(free.len() >= ANSWERS || plain.holding(&free) == expected, "seed {seed}: {free:?}");
    }
    Some(learning.host.skips > 0)
}

/// `FD_ORDERS` asks for a longer run.
#[test]
fn the_learner_keeps_the_order_of_answers() {
    let count = std::env::var("FD_ORDERS").map_or(1000, |count| count.parse().unwrap());
    let skipping = (0..).filter_map(check).take(count).filter(|&skipped| skipped).count();
    println!("the learner skipped a subtree in {skipping} of {count} models");
    assert!(skipping > count / 50, "{skipping} of {count} models tested skipping");
}

//! Models large enough for presolve to find their shape and for the global propagators to prune.
//! Plain search gives their solutions.

use std::sync::Arc;

use fastrand::Rng;

use super::learner::{self, Fate};
use super::{model_count, solutions};
use crate::fd::*;

struct Builder {
    store: Store,
    rng: Rng,
    vars: Vec<Var>,
    outcome: Outcome,
}

/// `terms + constant`.
fn sum(terms: &[(i64, Var)], constant: i64) -> Expression {
    let term = |&(weight, x): &(i64, Var)| {
        let [times, plus] = [Binary::Multiply, Binary::Add].map(Token::Binary);
        [Token::Int(weight.into()), Token::Var(x), times, plus]
    };
    [Token::Int(constant.into())].into_iter().chain(terms.iter().flat_map(term)).collect()
}

fn precedes((x, gap): (Var, i64), y: Var) -> Proposition {
    Proposition::Compare(sum(&[(1, x)], gap), Relation::LessEqual, sum(&[(1, y)], 0))
}

impl Builder {
    fn post(&mut self, constraint: Constraint) {
        self.outcome = self.outcome.and_then(|()| self.store.post(constraint, &mut |_| true));
    }

    fn var(&mut self, min: i64, max: i64) -> Var {
        let x = self.store.new_var();
        self.post(Constraint::In(vec![x], IntSet::range(min.into(), max.into())));
        self.vars.push(x);
        x
    }

    /// Each has a random part of `0..=last`, of at most `widest` values.
    fn windows(&mut self, count: usize, last: i64, widest: i64) -> Vec<Var> {
        let mut window = || {
            let min = self.rng.i64(-widest / 2..=last - widest / 2);
            self.var(min.max(0), (min + widest - 1).min(last))
        };
        (0..count).map(|_| window()).collect()
    }

    fn list(&mut self, count: usize, min: i64, max: i64) -> Vec<Var> {
        (0..count).map(|_| self.var(min, max)).collect()
    }

    fn tasks(&mut self, count: usize, last: i64, widest: i64, longest: i64) -> Vec<(Var, i64)> {
        let starts = self.windows(count, last, widest).into_iter();
        starts.map(|start| (start, self.rng.i64(1..=longest))).collect()
    }

    fn compare(&mut self, terms: &[(i64, Var)], relation: Relation, constant: i64) {
        self.post(Constraint::Compare(sum(terms, 0), relation, sum(&[], constant)));
    }

    fn any(&mut self, alternatives: Vec<Proposition>) {
        let (mut formula, last) = (Vec::new(), alternatives.len() - 1);
        for (at, alternative) in alternatives.into_iter().enumerate() {
            let place = formula.len();
            formula.extend((at < last).then_some(Proposition::Connect(
                place + 1,
                Connective::Or,
                place + 2,
            )));
            formula.push(alternative);
        }
        self.post(Constraint::Holds(formula));
    }

    fn pairs(&mut self, count: usize, chance: f64) -> Vec<(usize, usize)> {
        let all = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
        all.filter(|_| self.rng.f64() < chance).collect()
    }

    /// A last variable, for a weighted sum of the others.
    fn total(&mut self) {
        let vars = self.vars.clone().into_iter();
        let mut terms: Vec<_> = vars.map(|x| (self.rng.i64(-1..=4), x)).collect();
        terms.push((-1, self.var(-2000, 2000)));
        self.compare(&terms, Relation::Equal, 0);
    }
}

fn machine(it: &mut Builder) {
    let tasks = it.tasks(5, 15, 10, 5);
    let fixed = tasks.iter().map(|&(start, length)| (start, it.store.constant(length.into())));
    let constraint = Constraint::Serialized(fixed.collect());
    it.post(constraint);
}

fn disjunctions(it: &mut Builder) {
    let tasks = it.tasks(5, 15, 9, 4);
    for (a, b) in it.pairs(5, 0.9) {
        let setup = i64::from(it.rng.u8(..8) == 0);
        it.any(vec![
            precedes((tasks[a].0, tasks[a].1 + setup), tasks[b].0),
            precedes(tasks[b], tasks[a].0),
        ]);
    }
}

fn resource(it: &mut Builder) {
    let (limit, tasks) = (it.store.constant(it.rng.i64(3..=5).into()), it.tasks(6, 8, 5, 4));
    let task = |(start, duration): (Var, i64)| {
        let (usage, open) = (it.rng.i64(1..=3), it.rng.u8(..12));
        let duration = it.var(duration, duration + i64::from(open == 0));
        Task {
            start,
            duration,
            usage: it.var(usage - i64::from(open == 1), usage),
            end: it.store.new_var(),
        }
    };
    let tasks = tasks.into_iter().map(task).collect();
    it.post(Constraint::Cumulative { tasks, limit });
}

fn boxes(it: &mut Builder) {
    let (xs, ys, top) = (it.tasks(4, 3, 4, 3), it.tasks(4, 3, 3, 2), it.var(0, 5));
    ys.iter().for_each(|&y| it.any(vec![precedes(y, top)]));
    for (a, b) in it.pairs(4, 0.97) {
        let ways = [(xs[a], xs[b]), (xs[b], xs[a]), (ys[a], ys[b]), (ys[b], ys[a])];
        it.any(ways.map(|(first, second)| precedes(first, second.0)).into());
    }
}

fn cliques(it: &mut Builder) {
    let vars = it.windows(6, 6, 5);
    let offsets: Vec<i64> = vars.iter().map(|_| it.rng.i64(0..2)).collect();
    for (a, b) in it.pairs(6, 0.95) {
        it.compare(&[(1, vars[a]), (-1, vars[b])], Relation::NotEqual, offsets[b] - offsets[a]);
    }
}

fn cardinality(it: &mut Builder) {
    let vars = it.windows(6, 3, 3);
    let counts = (0..4).map(|key| (key.into(), it.var(key % 2, 2))).collect();
    it.post(Constraint::Cardinality { vars, counts, by_matching: false });
}

fn circuit(it: &mut Builder) {
    let successors = it.list(7, 1, 7);
    for _ in 0..14 {
        let (x, value) = (successors[it.rng.usize(..7)], it.rng.i64(1..=7));
        it.compare(&[(1, x)], Relation::NotEqual, value);
    }
    it.post(Constraint::Circuit(successors));
}

fn parities(it: &mut Builder) {
    let switches = it.list(10, 0, 1);
    for _ in 0..it.rng.usize(4..=10) {
        let wired = it.rng.choose_multiple(&switches, 4).into_iter().map(|&x| (1, x));
        let terms: Vec<_> = wired.chain([(-2, it.var(0, 2))]).collect();
        let lit = it.rng.i64(0..2);
        it.compare(&terms, Relation::Equal, lit);
    }
}

fn clauses(it: &mut Builder) {
    let vars = [it.list(8, 0, 1), it.list(3, 0, 3)].concat();
    for _ in 0..22 {
        let mut literal = || {
            let (x, rng) = (vars[it.rng.usize(..vars.len())], &mut it.rng);
            Proposition::Compare(
                sum(&[(1, x)], 0),
                Relation::ALL[rng.usize(..2)],
                sum(&[], rng.i64(0..2)),
            )
        };
        let alternatives = vec![literal(), literal(), literal()];
        it.any(alternatives);
    }
}

fn automaton(it: &mut Builder) {
    let mut arc = |number: i64| [it.rng.i64(0..4), it.rng.i64(0..3), it.rng.i64(0..4), number];
    let arcs: Vec<Vec<Int>> = (0..8).map(|number| arc(number).map(Int::from).into()).collect();
    let (rows, mut from) = (Arc::new(Rows::new(4, &arcs)), it.var(0, 1));
    for _ in 0..5 {
        let step = vec![from, it.var(0, 2), it.var(0, 3), it.store.new_var()];
        from = step[2];
        it.post(Constraint::Table(step, rows.clone()));
    }
}

/// An automaton that only moves forward, with states that are not asked for.
fn staircase(it: &mut Builder) {
    let (mut arcs, mut first, mut last) = (Vec::<Vec<Int>>::new(), 0, 0);
    for state in 0..6 {
        first = first.max(state + it.rng.i64(0..2));
        last = last.max(first + it.rng.i64(0..3));
        for next in (first..=last).chain([first, last]) {
            arcs.push([state, it.rng.i64(0..3), next, arcs.len() as i64].map(Int::from).into());
        }
    }
    let (rows, mut from) = (Arc::new(Rows::new(4, &arcs)), it.store.constant(Int::ZERO));
    for _ in 0..6 {
        let step = vec![from, it.var(0, 2), it.store.new_var(), it.store.new_var()];
        from = step[2];
        it.post(Constraint::Table(step, rows.clone()));
    }
    let least = it.rng.i64(0..7);
    it.compare(&[(-1, from)], Relation::LessEqual, -least);
}

/// Operations on domains too wide for a table.
fn wide_operation(it: &mut Builder) {
    let (low, other) = (it.rng.i64(-30..10), it.rng.i64(-12..4));
    let width = [0, 1, 14, 14][it.rng.usize(..4)];
    let (x, y) =
        (it.var(low, low + if width < 2 { 300 } else { 35 }), it.var(other, other + width));
    let (y, z) = (if it.rng.u8(..8) == 0 { x } else { y }, it.var(-400, 400));
    let term = vec![Token::Var(x), Token::Var(y), Token::Binary(Binary::ALL[it.rng.usize(2..15)])];
    it.post(Constraint::Compare(term, Relation::Equal, vec![Token::Var(z)]));
}

fn check_many(name: &str, build: fn(&mut Builder)) {
    let check = |seed: u64| {
        let (store, rng) = (Store::default(), Rng::with_seed(seed));
        let mut it = Builder { store, rng, vars: Vec::new(), outcome: Ok(()) };
        build(&mut it);
        it.total();
        if it.outcome.is_err() {
            return Fate::Unposted;
        }
        it.store.push_level();
        let expected = solutions(&mut it.store, &it.vars, Strategy::default());
        it.store.pop_level();
        learner::check(&it.store, &it.vars, &expected, &mut it.rng, &format!("seed {seed}"))
    };
    learner::count(name, &(0..model_count() / 20).map(check).collect::<Vec<_>>());
}

macro_rules! agree_with_plain_search {
    ($($name:ident),*) => {mod learner_agrees {$(
        #[test]
        fn $name() {
            super::check_many(stringify!($name), super::$name);
        }
    )*}};
}

agree_with_plain_search!(
    machine,
    disjunctions,
    resource,
    boxes,
    cliques,
    cardinality,
    circuit,
    parities,
    clauses,
    automaton,
    staircase,
    wide_operation
);

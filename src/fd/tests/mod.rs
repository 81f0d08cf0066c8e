//! Every propagator against brute force, on small random models with a fixed seed.

mod learner;
mod models;
mod order;
mod shapes;

use fastrand::Rng;

use self::learner::Fate;
use self::models::{Kind, Model};
use super::*;

/// Where the values lie: around zero, and at the edges of each way to hold and to compute with
/// them.
fn centres() -> [Int; 6] {
    let power = |bits: i64| Binary::ShiftLeft.apply(Int::ONE, bits.into()).unwrap();
    [Int::ZERO, power(30), power(61), -power(62), power(63), power(70)]
}

fn random_domain(rng: &mut Rng, centre: &Int, spread: i64) -> Vec<Int> {
    let low = rng.i64(-4..=2);
    let mut values: Vec<i64> = (low..=low + rng.i64(0..6)).filter(|_| rng.u8(..5) > 0).collect();
    values.push(rng.i64(-1..=4) * spread);
    values.sort_unstable();
    values.dedup();
    values.into_iter().map(|value| centre.clone() + value).collect()
}

fn brute_force(domains: &[Vec<Int>], holds: impl Fn(&[Int]) -> bool) -> Vec<Vec<Int>> {
    let extend = |rows: Vec<Vec<Int>>, domain: &Vec<Int>| {
        rows.iter()
            .flat_map(|row| {
                domain.iter().map(|value| [&row[..], std::slice::from_ref(value)].concat())
            })
            .collect()
    };
    domains.iter().fold(vec![vec![]], extend).into_iter().filter(|row| holds(row)).collect()
}

struct Unwatched;

impl Observer for Unwatched {
    fn go_on(&mut self, _: &Store) -> bool {
        true
    }

    fn waiting(&self, _: Var) -> Option<Waiting> {
        None
    }

    fn room(&self) -> usize {
        usize::MAX
    }

    fn pace(&self) -> Pace {
        Pace { head_start: u64::MAX, ..Pace::USUAL }
    }

    fn is_watching(&self) -> bool {
        false
    }

    fn see(&mut self, _: &Store, _: Event) {}
}

/// Enumerates as the machine does: each solution's open choices are resumed by new searches.
fn solutions(store: &mut Store, vars: &[Var], strategy: Strategy) -> Vec<Vec<Int>> {
    let labeled: Vec<Option<Var>> = vars.iter().copied().map(Some).collect();
    let (mut found, mut choices, mut resume) = (Vec::new(), Vec::new(), None);
    loop {
        let mut search = Search::new(&labeled, strategy);
        match search.run(store, resume, &mut Unwatched) {
            Ok(_) => found.push(vars.iter().map(|&x| store.value(x).unwrap()).collect()),
            Err(stop) => assert_eq!(stop, Stop::Conflict),
        }
        choices.append(&mut search.open);
        resume = choices.pop();
        if resume.is_none() {
            return found;
        }
        store.pop_level();
    }
}

fn random_strategy(rng: &mut Rng) -> Strategy {
    Strategy {
        selection: Selection::ALL[rng.usize(..5)],
        order: Order::ALL[rng.usize(..4)],
        branching: Branching::ALL[rng.usize(..3)],
        seed: rng.u32(..),
        extra_threads: 0,
    }
}

/// Drops all that `vars` do not need, as a garbage collection does, and returns their new names.
fn collect(store: &mut Store, vars: &[Var]) -> Vec<Var> {
    store.forget_fixed();
    store.merge_levels(&vec![false; store.levels.len()]);
    let live = store.compact(vars.to_vec());
    vars.iter()
        .map(|x| Var::from_index(live[..x.index()].iter().filter(|&&live| live).count()))
        .collect()
}

/// Posts the domains, the constraint and perhaps an aliasing, in any order, and labels.
fn check(kind: Kind, seed: u64) -> Fate {
    let rng = &mut Rng::with_seed(seed);
    let centres = centres();
    let centre = &centres[if kind.takes_large_values() && rng.u8(..3) == 0 {
        rng.usize(..centres.len())
    } else {
        0
    }];
    let spread = if kind.takes_large_values() { [1, 1, 40, 3000][rng.usize(..4)] } else { 1 };
    let domains: Vec<Vec<Int>> =
        (0..models::VARS).map(|_| random_domain(rng, centre, spread)).collect();
    let mut store = Store::default();
    let mut vars: Vec<Var> = domains.iter().map(|_| store.new_var()).collect();
    let Model { constraint, holds } = kind.generate(rng, &mut store, centre);
    let aliased = rng.u8(..4) == 0;
    let expected =
        brute_force(&domains, |values| holds(values) && (!aliased || values[0] == values[1]));

    let mut steps: Vec<Option<usize>> =
        (0..vars.len() + usize::from(aliased)).map(Some).chain([None]).collect();
    rng.shuffle(&mut steps);
    let description = format!("seed {seed}: {constraint:?} over {domains:?}, aliased: {aliased}");
    let mut renamed = None;
    let posted = steps.into_iter().try_for_each(|step| {
        store.push_level();
        let next = match (step, renamed) {
            (None, None) => constraint.clone(),
            (None, Some(dropped)) => {
                // The constraint names the variable that is gone, so that one is merged again.
                store.post(constraint.clone(), &mut |_| false)?;
                Constraint::Alias { kept: vars[0], dropped }
            }
            (Some(at), _) if at < vars.len() => {
                Constraint::In(vec![vars[at]], IntSet::from_values(domains[at].clone()))
            }
            _ => {
                let dropped = *renamed.insert(vars[1]);
                vars[1] = vars[0];
                Constraint::Alias { kept: vars[0], dropped }
            }
        };
        store.post(next, &mut |_| false)
    });
    // Between wide bounds, the likes of `X mod Y #> X` close in a value at a time.
    if posted == Err(Stop::Interrupted) {
        return Fate::Unposted;
    }
    if let Err(stop) = posted {
        assert_eq!((stop, &expected), (Stop::Conflict, &vec![]), "{description}");
        return Fate::Unposted;
    }
    if rng.bool() {
        vars = collect(&mut store, &vars);
    }
    let fate = learner::check(&store, &vars, &expected, rng, &description);
    check_minimum(&mut store, &vars, random_strategy(rng), &expected, &description);
    store.push_level();
    assert_eq!(solutions(&mut store, &vars, Strategy::default()), expected, "{description}");
    store.pop_level();
    let mut found = solutions(&mut store, &vars, random_strategy(rng));
    found.sort();
    assert_eq!(found, expected, "{description}");
    fate
}

fn check_minimum(
    store: &mut Store,
    vars: &[Var],
    strategy: Strategy,
    expected: &[Vec<Int>],
    description: &str,
) {
    assert_eq!(
        least_cost(store, vars, strategy, vars[2]),
        expected.iter().map(|row| row[2].clone()).min(),
        "{description}"
    );
}

/// `FD_MODELS` asks for a longer run.
fn model_count() -> u64 {
    std::env::var("FD_MODELS").map_or(400, |count| count.parse().unwrap())
}

fn check_many(name: &str, kind: Kind) {
    learner::count(name, &(0..model_count()).map(|seed| check(kind, seed)).collect::<Vec<_>>());
}

macro_rules! agree_with_brute_force {
    ($($name:ident: $kind:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            check_many(stringify!($name), Kind::$kind);
        }
    )*};
}

agree_with_brute_force! {
    linear: Linear,
    one_operation: Operation,
    powers_and_shifts: Exponential,
    nested_expressions: Nested,
    reified_comparisons: Reified,
    formulas: Formula,
    all_different: AllDifferent,
    all_distinct: AllDistinct,
    element: Element,
    table: Table,
    cardinality: Cardinality,
    circuit: Circuit,
    lex: Lex,
    serialized: Serialized,
    cumulative: Cumulative,
}

fn less(x: Var, y: Var) -> Constraint {
    Constraint::Compare(vec![Token::Var(x)], Relation::Less, vec![Token::Var(y)])
}

fn climbing_pair(max: Int, poll: Poll) -> Outcome {
    let mut store = Store::default();
    let (x, y) = (store.new_var(), store.new_var());
    [less(x, y), less(y, x), Constraint::In(vec![x], IntSet::range(Int::ZERO, max))]
        .into_iter()
        .try_for_each(|constraint| store.post(constraint, poll))
}

#[test]
fn an_endless_climb_is_left_pending() {
    assert_eq!(climbing_pair(Int::Infinity, &mut |_| true), Ok(()));
}

#[test]
fn a_long_climb_can_be_interrupted() {
    assert_eq!(climbing_pair(i64::MAX.into(), &mut |_| false), Err(Stop::Interrupted));
}

#[test]
fn a_power_too_large_to_hold_is_not_a_conflict() {
    assert_eq!(Binary::Power.apply(2.into(), i64::MAX.into()), Err(Stop::TooLarge));
}

#[test]
fn maximising_from_below_halves_the_gap() {
    let mut store = Store::default();
    let x = store.new_var();
    store
        .post(Constraint::In(vec![x], IntSet::range(Int::ZERO, (1 << 50).into())), &mut |_| true)
        .unwrap();
    let downwards = Strategy { order: Order::Down, ..Strategy::default() };
    assert_eq!(least_cost(&mut store, &[x], downwards, x), Some(Int::ZERO));
}

fn least_cost(store: &mut Store, vars: &[Var], strategy: Strategy, cost: Var) -> Option<Int> {
    let labeled: Vec<Option<Var>> = vars.iter().copied().map(Some).collect();
    let mut optimum =
        Optimum::new(store, &labeled, strategy, Objective { cost, is_negated: false });
    optimum.find(store, None, &mut Unwatched).unwrap();
    optimum.best?.cost
}

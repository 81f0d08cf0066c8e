//! The learner against known solutions, with every explanation checked.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::fd::learn::{Answer, Assumption, Cut, Learner, Pick, Plan, Settings, Stage};
use crate::fd::{Int, Stop, Store, Var};

/// How many solutions the explanations are checked against, and how many questions are asked.
const SAMPLE: usize = 40;
const QUESTIONS: usize = 12;

/// What became of a model.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// Posting it failed or did not end.
    Unposted,
    /// The learner could not hold it all, so only its refutations were checked.
    Skipped,
    Checked,
}

fn allows(assumption: Assumption, vars: &[Var], row: &[i64]) -> bool {
    let value = |x: Var| row[vars.iter().position(|&y| y == x).unwrap()];
    match assumption {
        Assumption::Equal(x, other) => value(x) == other,
        Assumption::NotEqual(x, other) => value(x) != other,
        Assumption::AtMost(x, most) => value(x) <= most,
        Assumption::AtLeast(x, least) => value(x) >= least,
    }
}

fn solve(learner: &mut Learner, assumptions: &[Assumption], rng: &mut Rng) -> Answer {
    loop {
        match learner.solve(assumptions, rng.u64(1..200), &mut || true).unwrap() {
            Answer::Undecided => {}
            answer => return answer,
        }
    }
}

fn values(learner: &Learner, vars: &[Var]) -> Vec<i64> {
    vars.iter().map(|&x| learner.value(x).unwrap()).collect()
}

fn settings(vars: &[Var], rng: &mut Rng) -> Settings {
    use {Cut::*, Pick::*};
    let picks =
        [InOrder, SmallestDomain, LargestDomain, LowestMin, HighestMax, MostRegret, MostActive];
    let cuts = [Least, Greatest, Middle, Random, LowerHalf, UpperHalf, NotLeast, NotGreatest];
    let stage = |vars: &[Var]| {
        let (pick, cut) = (rng.choice(picks).unwrap(), rng.choice(cuts).unwrap());
        Stage { vars: vars.to_vec(), pick, cut }
    };
    let stages = vars.chunks(3).map(stage).collect();
    let plan = match rng.u8(..8) {
        0 => Plan::Hint(stages),
        1 => Plan::Strict(stages),
        _ => Plan::None,
    };
    Settings {
        seed: rng.u64(..3),
        room: 1 << 30,
        threads: 1 + usize::from(rng.u8(..50) == 0),
        plan,
    }
}

/// `expected` are all the solutions for `vars`. The last of those is also minimised.
pub fn check(
    store: &Store,
    vars: &[Var],
    expected: &[Vec<Int>],
    rng: &mut Rng,
    about: &str,
) -> Fate {
    let (snapshot, settings) = (store.snapshot(vars), settings(vars, rng));
    let fresh = || Learner::new(&snapshot, vars, settings.clone(), &mut || true);
    let mut learner = match fresh() {
        Ok(learner) => learner,
        Err(stop) => {
            assert_eq!((stop, expected), (Stop::Conflict, &[][..]), "{about}");
            return Fate::Checked;
        }
    };
    let mut known = Vec::new();
    for row in rng.choose_multiple(expected, SAMPLE) {
        let fixed =
            vars.iter().zip(row).filter_map(|(&x, it)| Some(Assumption::Equal(x, it.to_i64()?)));
        let answer = solve(&mut learner, &fixed.collect::<Vec<_>>(), rng);
        assert_eq!(answer, Answer::Solution, "{row:?} of {about}");
        known.push(learner.whole_solution());
    }
    if !learner.is_exact() {
        return Fate::Skipped;
    }
    let small = |row: &Vec<Int>| row.iter().map(|value| value.to_i64().unwrap()).collect();
    let expected: BTreeSet<Vec<i64>> = expected.iter().map(small).collect();
    let mut learner = fresh().unwrap();
    learner.check_against(known);
    learner.hurry();
    for _ in 0..QUESTIONS {
        check_question(&mut learner, store, vars, &expected, rng, about);
    }
    check_minimum(fresh().unwrap(), vars, &expected, rng, about);
    let (mut learner, mut found) = (fresh().unwrap(), BTreeSet::new());
    while found.len() < 4 * SAMPLE && solve(&mut learner, &[], rng) == Answer::Solution {
        let row = values(&learner, vars);
        assert!(expected.contains(&row) && found.insert(row.clone()), "{row:?} of {about}");
        learner.exclude(vars);
    }
    assert_eq!(found.len(), expected.len().min(4 * SAMPLE), "{about}");
    Fate::Checked
}

fn check_question(
    learner: &mut Learner,
    store: &Store,
    vars: &[Var],
    expected: &BTreeSet<Vec<i64>>,
    rng: &mut Rng,
    about: &str,
) {
    use Assumption::*;
    let assumption = |rng: &mut Rng| {
        let x = vars[rng.usize(..vars.len())];
        let domain = store.domain(x);
        let value = domain.nth(rng.i64(0..domain.size().to_i64().unwrap()).into());
        [Equal, NotEqual, AtMost, AtMost, AtLeast, AtLeast][rng.usize(..6)](
            x,
            value.to_i64().unwrap(),
        )
    };
    let assumed: Vec<_> = (0..rng.usize(..=2 * vars.len())).map(|_| assumption(rng)).collect();
    let fits = |row: &Vec<i64>| assumed.iter().all(|&it| allows(it, vars, row));
    if solve(learner, &assumed, rng) == Answer::Solution {
        let row = values(learner, vars);
        assert!(expected.contains(&row) && fits(&row), "{row:?} under {assumed:?} in {about}");
    } else {
        assert_eq!(expected.iter().find(|row| fits(row)), None, "under {assumed:?} in {about}");
    }
}

fn check_minimum(
    mut learner: Learner,
    vars: &[Var],
    expected: &BTreeSet<Vec<i64>>,
    rng: &mut Rng,
    about: &str,
) {
    let (cost, mut best) = (vars[vars.len() - 1], None);
    let least = expected.iter().map(|row| row[row.len() - 1]).min();
    learner.hurry();
    loop {
        let ceiling = best.map_or(i64::MAX, |best| best - 1);
        match learner.improve(cost, ceiling, rng.u64(1..200), &mut || true).unwrap() {
            Answer::Refuted => return assert_eq!(best, least, "{about}"),
            Answer::Undecided => {}
            Answer::Solution => {
                assert!(expected.contains(&values(&learner, vars)), "{about}");
                best = learner.value(cost).filter(|&cost| cost <= ceiling);
                assert!(best.is_some(), "{about}");
            }
        }
        assert!(best == least || least.is_none_or(|it| learner.floor(cost) <= it), "{about}");
    }
}

/// Says how many models were skipped, and holds their share to what the large values explain.
pub fn count(name: &str, fates: &[Fate]) {
    let count = |fate: Fate| fates.iter().filter(|&&other| other == fate).count();
    let (checked, skipped) = (count(Fate::Checked), count(Fate::Skipped));
    println!("{name}: the learner checked {checked} models, and skipped {skipped}");
    assert!(checked > skipped, "{name}: {checked} checked, {skipped} skipped");
}

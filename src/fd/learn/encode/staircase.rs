//! The step of an automaton that only moves forward, as that of a nonogram's line does. "It has
//! got at least this far" is then the thing to learn about, so its states are said by their bounds.

use std::collections::{BTreeMap, BTreeSet};

use super::super::engine::{Lit, View};
use super::variables::small;
use super::{Encoder, Held};
use crate::fd::{Int, Rows, Var};

/// For each state, the symbols that lead to each next one. Those lie side by side, and never
/// before those of an earlier state.
struct Staircase(BTreeMap<i64, Moves>);

type Moves = BTreeMap<i64, BTreeSet<i64>>;

/// A table with more rows is not looked at.
const MOST_ROWS: usize = 1000;

fn reach(moves: &Moves) -> Option<(i64, i64)> {
    Some((*moves.first_key_value()?.0, *moves.last_key_value()?.0))
}

impl Staircase {
    /// Each row begins with a state, a symbol and the next state.
    fn of(rows: &Rows) -> Option<Staircase> {
        let mut states = BTreeMap::<i64, Moves>::new();
        for (count, mut row) in rows.iter().enumerate() {
            let mut entry = || small(row.next().filter(|_| count < MOST_ROWS)?).ok();
            let (state, symbol, next) = (entry()?, entry()?, entry()?);
            states.entry(state).or_default().entry(next).or_default().insert(symbol);
        }
        let mut before = (i64::MIN, i64::MIN);
        for (&state, moves) in &states {
            let (first, last) = reach(moves)?;
            if first < before.0.max(state) || last < before.1 || last - first >= moves.len() as i64
            {
                return None;
            }
            before = (first, last);
        }
        Some(Staircase(states))
    }
}

impl Encoder<'_> {
    /// Returns whether the table is such a step, between states that nothing else reads.
    pub(super) fn add_step(&mut self, vars: &[Var], rows: &Rows) -> Held<bool> {
        let (&[state, symbol, next, ref notes @ ..], variables) = (vars, &self.variables) else {
            return Ok(false);
        };
        let is_hidden = |x: Var, uses| variables.uses(x) <= uses || variables.constant(x).is_some();
        let is_step =
            is_hidden(state, 2) && is_hidden(next, 2) && notes.iter().all(|&x| is_hidden(x, 1));
        let Some(steps) = is_step.then(|| Staircase::of(rows)).flatten() else { return Ok(false) };
        let fits = |(value, &x): (&Int, &Var)| {
            small(value).and_then(|it| variables.allows(x, it)).unwrap_or(false)
        };
        let mut rows = rows.iter().map(|row| row.zip(vars));
        if rows.any(|row| row.clone().take(3).all(fits) && !row.skip(3).all(fits)) {
            return Ok(false);
        }
        let views = [self.view(state)?, self.view(symbol)?, self.view(next)?];
        self.add_stairs(&steps, views).map(|()| true)
    }

    fn add_stairs(&mut self, steps: &Staircase, [state, symbol, next]: [View; 3]) -> Held {
        let outside = |x: View, min: i64, max: i64| [x.at_most(min - 1), x.at_least(max + 1)];
        // For each next state, the states that lead there and by which symbols.
        let mut ways = BTreeMap::<i64, Vec<(i64, &BTreeSet<i64>)>>::new();
        for value in self.model.values(state) {
            let Some((moves, (first, last))) =
                steps.0.get(&value).and_then(|it| Some((it, reach(it)?)))
            else {
                self.clause(outside(state, value, value));
                continue;
            };
            self.clause([state.at_most(value - 1), next.at_least(first)]);
            self.clause([state.at_least(value + 1), next.at_most(last)]);
            moves
                .iter()
                .for_each(|(&to, symbols)| ways.entry(to).or_default().push((value, symbols)));
        }
        let ways: Vec<_> = ways.into_iter().collect();
        let common = |ways: &[(i64, &BTreeSet<i64>)]| ways.iter().all(|it| it.1 == ways[0].1);
        for run in ways.chunk_by(|a, b| common(&a.1) && common(&b.1) && a.1[0].1 == b.1[0].1) {
            let ((first, ways), last) = (&run[0], run[run.len() - 1].0);
            for &(from, symbols) in if common(ways) { &ways[..1] } else { ways } {
                let mut lits: Vec<Lit> =
                    symbols.iter().map(|&it| self.model.equal(symbol, it)).collect();
                lits.extend(outside(next, *first, last));
                lits.extend(outside(state, from, from).into_iter().filter(|_| !common(ways)));
                self.clause(lits);
            }
        }
        self.engine().trail.ticks += 64 * steps.0.len() as u64;
        self.poll()
    }
}

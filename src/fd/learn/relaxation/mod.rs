//! The linear relaxation: the model with fractions allowed. It sees what only a sum of many
//! constraints shows, bounds the cost, and says where to branch.
//!
//! Most rows never matter, so they wait in a pool until a fractional solution breaks them.

mod inverse;
mod proof;
mod rows;
mod simplex;
mod subtours;

use self::proof::Proof;
use self::rows::Row;
use self::simplex::{Simplex, Status, TOLERANCE};
use super::engine::{Advice, Adviser, Brancher, Clash, Lit, Side, Trail};
use super::integers::Model;
use super::objective::Objective;
use super::propagators::Options;
use crate::sort::LeanSort;

/// With more rows at work, or more entries in all, it takes longer than it can be worth.
const MOST_ROWS: usize = 10_000;
const MOST_ENTRIES: usize = 2_000_000;
/// In bytes. Setting up for a larger one would keep an interrupt waiting.
const LARGEST_MODEL: usize = 60 << 20;
/// A row goes back to the pool once this many solutions running have had room in it.
const PATIENCE: u32 = 60;
/// The greatest share of a row in a proof.
const PRECISION: f64 = (1_u64 << 36) as f64;
/// A value that is nearer to an integer counts as one.
const WHOLE: f64 = 1e-4;

/// A row that the simplex has, divided by its greatest weight.
struct Active {
    row: usize,
    scale: f64,
    idle: u32,
}

pub struct Relaxation {
    pool: Vec<Row>,
    is_active: Vec<bool>,
    active: Vec<Active>,
    circuits: Vec<Options>,
    simplex: Simplex,
    /// The cost, and the row that says that it is at least its terms, if there is one.
    cost: Option<(Side, Row)>,
    /// What the simplex's costs have been divided by.
    unit: f64,
    /// For each variable: what a branch down and up has added to the cost, and in how many steps.
    gains: Vec<[(f64, f64); 2]>,
    /// The last branch: its literal, the level above it, the step that it made, and the cost.
    branch: Option<(Lit, u32, f64, f64)>,
    /// The tick from which it is worth looking through the pool again.
    next_look: u64,
    /// At what share of recent nodes it has found a clash or a branch.
    pub say: f64,
}

impl Relaxation {
    /// At the settled root.
    pub fn new(model: &mut Model, objective: Option<&Objective>) -> Option<Relaxation> {
        let bytes = model.engine.memory_bytes();
        if bytes > LARGEST_MODEL.min(model.engine.room / 12) {
            return None;
        }
        // Rows take about as much as the constraints that they come from, and factors more.
        model.engine.room -= 4 * bytes;
        let (mut pool, trail) = (rows::gather(model), &model.engine.trail);
        let mut costs = vec![0.0; trail.variables()];
        let cost = objective.map(|Objective { cost, terms, offset }| {
            let signed = |&(weight, x): &(i64, Side)| {
                (x.variable(), if x.is_negative() { -weight } else { weight })
            };
            let mut terms: Vec<_> = terms.iter().map(signed).collect();
            terms.iter().for_each(|&(at, weight)| costs[at] += weight as f64);
            // A floor from elsewhere would hide what each term costs.
            if costs[cost.side.variable()] == 0.0 {
                pool.retain(|row| row.terms.iter().all(|it| it.0 != cost.side.variable()));
            }
            terms.push(signed(&(-1, cost.side)));
            let max = i128::from(cost.offset) - i128::from(*offset);
            (cost.side, Row { terms, min: max, max })
        });
        let unit = costs.iter().fold(1.0, |most: f64, cost| most.max(cost.abs()));
        // Ties would have the simplex go round in circles.
        let mut random = fastrand::Rng::with_seed(0);
        let noise = if cost.is_some() { 1e-2 / (unit * (100 + costs.len()) as f64) } else { 1.0 };
        let costs = costs.iter().enumerate().map(|(at, cost)| {
            let range = trail.root_max(Side::of(at)) - trail.root_min(Side::of(at));
            cost / unit + noise * (0.5 + random.f64()) / range.max(1) as f64
        });
        let (simplex, gains) = (Simplex::new(costs), vec![[(0.0, 0.0); 2]; trail.variables()]);
        model.engine.trail.ticks += 40 * entries(&pool) as u64;
        let (is_active, circuits) = (vec![false; pool.len()], model.circuits.clone());
        let (active, branch) = (Vec::new(), None);
        Some(Relaxation {
            pool,
            is_active,
            active,
            circuits,
            simplex,
            cost,
            unit,
            gains,
            branch,
            next_look: 0,
            say: 1.0,
        })
    }

    /// The value of a variable in the last fractional solution.
    pub fn value(&self, x: Side) -> f64 {
        let value = self.simplex.value(x.variable());
        if x.is_negative() { -value } else { value }
    }

    /// The simplex's cost at which that of the model is just too great.
    fn cutoff(&self, trail: &Trail) -> f64 {
        let Some((cost, row)) = &self.cost else { return f64::MAX };
        ((i128::from(trail.max(*cost)) + row.max) as f64 + 0.25) / self.unit
    }

    fn prove(&self, status: Status, trail: &mut Trail) -> Result<(), Clash> {
        let cost = self.cost.as_ref().filter(|_| status != Status::Infeasible);
        let shares = self
            .active
            .iter()
            .enumerate()
            .map(|(at, it)| (self.simplex.share(at, status) * it.scale, it.row));
        let shares = shares
            .filter(|it| it.0 != 0.0 && it.0.is_finite())
            .map(|(share, row)| (share, &self.pool[row]));
        let shares: Vec<_> = shares.chain(cost.map(|it| (1.0 / self.unit, &it.1))).collect();
        let most = shares.iter().fold(f64::MIN_POSITIVE, |most, it| most.max(it.0.abs()));
        let mut proof = Proof::new(self.gains.len());
        for (share, row) in shares {
            let share = (share / most * PRECISION).round() as i64;
            proof.add(share.into(), &row.terms, if share > 0 { row.max } else { row.min });
            trail.ticks += 4 + row.terms.len() as u64;
        }
        proof.apply(cost.map(|it| it.0), trail)
    }

    /// The waiting rows from `first` on that the solution breaks, each with its distance.
    fn broken(&self, first: usize, trail: &mut Trail) -> Vec<(f64, usize)> {
        let distance = |(at, row): (usize, &Row)| {
            trail.ticks += 2 + row.terms.len() as u64;
            let sum: f64 = row.terms.iter().map(|it| it.1 as f64 * self.simplex.value(it.0)).sum();
            let excess =
                Some((sum - row.max as f64).max(row.min as f64 - sum)).filter(|&it| it > 0.0)?;
            let length: f64 = row.terms.iter().map(|it| (it.1 as f64).powi(2)).sum();
            Some((excess / length.sqrt(), at)).filter(|it| it.0 > 10.0 * TOLERANCE)
        };
        let waiting = self.pool.iter().enumerate().skip(first).filter(|it| !self.is_active[it.0]);
        waiting.filter_map(distance).collect()
    }

    /// Brings in the rows that the solution breaks most. Returns whether there were any.
    fn tighten(&mut self, trail: &mut Trail) -> bool {
        let start = trail.ticks;
        let mut broken = self.broken(0, trail);
        if broken.is_empty() && !self.circuits.is_empty() && entries(&self.pool) < MOST_ENTRIES {
            let truth =
                |lit: Lit| (self.value(lit.side()) - (lit.bound() - 1) as f64).clamp(0.0, 1.0);
            let found = self.circuits.iter().flat_map(|arcs| subtours::broken(arcs, truth, trail));
            let (first, found): (_, Vec<Row>) = (self.pool.len(), found.collect());
            trail.ticks += self.circuits.iter().map(|it| 12 * it.len().pow(2) as u64).sum::<u64>();
            self.pool.extend(found);
            self.is_active.resize(self.pool.len(), false);
            broken = self.broken(first, trail);
        }
        self.next_look = trail.ticks + 2 * (trail.ticks - start);
        broken.lean_sort_by(|a, b| b.0.total_cmp(&a.0));
        self.retire_idle_rows();
        broken.truncate((self.active.len() / 2).max(100).min(MOST_ROWS - self.active.len()));
        for &(_, at) in &broken {
            let Row { terms, min, max } = &self.pool[at];
            let scale = 1.0 / terms.iter().map(|it| it.1.abs()).max().unwrap_or(1) as f64;
            let entries = terms.iter().map(|&(column, weight)| (column, weight as f64 * scale));
            self.simplex.add_row(entries.collect(), *min as f64 * scale, *max as f64 * scale);
            self.active.push(Active { row: at, scale, idle: 0 });
            self.is_active[at] = true;
        }
        !broken.is_empty()
    }

    fn retire_idle_rows(&mut self) {
        for (at, active) in self.active.iter_mut().enumerate() {
            active.idle = if self.simplex.is_tight(at) { 0 } else { active.idle + 1 };
        }
        let is_kept: Vec<bool> = self.active.iter().map(|it| it.idle < PATIENCE).collect();
        if is_kept.iter().filter(|&&it| !it).count() > self.active.len() / 4 {
            self.simplex.retain_rows(&is_kept);
            for gone in self.active.extract_if(.., |it| it.idle >= PATIENCE) {
                self.is_active[gone.row] = false;
            }
        }
    }

    /// Notes what the last branch has added to the cost, if this is the node under it.
    fn note_gain(&mut self, cost: f64, trail: &Trail) {
        if let Some((lit, level, step, before)) = self.branch.take()
            && trail.level() == level + 1
            && trail.is_true(lit)
        {
            let direction = usize::from(!lit.side().is_negative());
            // The variable that is always zero keeps the total.
            for at in [lit.side().variable(), 0] {
                let (gain, count) = &mut self.gains[at][direction];
                (*gain, *count) = (*gain + (cost - before).max(0.0) / step, *count + 1.0);
            }
        }
    }

    /// Cuts off the fraction whose two branches promise to raise the cost most.
    fn branch(&mut self, trail: &mut Trail, brancher: &mut Brancher) -> Option<Lit> {
        let (mut best, mut most) = (None, f64::MIN);
        trail.ticks += 2 * self.gains.len() as u64;
        for (at, gains) in self.gains.iter().enumerate() {
            let (x, value) = (Side::of(at), self.simplex.value(at));
            let (below, min, max) = (value.floor(), trail.min(x), trail.max(x));
            if min == max {
                continue;
            }
            let steps = [value - below, below + 1.0 - value];
            if steps[0].min(steps[1]) < WHOLE || !(min..max).contains(&(below as i64)) {
                brancher.lean(x, value.round() as i64);
                continue;
            }
            let promise = |up: usize| {
                let usual = self.gains[0][up].0 / (1.0 + self.gains[0][up].1) + 1e-9;
                steps[up] * (gains[up].0 + 0.3 * usual) / (gains[up].1 + 0.3)
            };
            let score = if self.cost.is_none() { steps[0] } else { promise(0) * promise(1) };
            if score > most {
                let is_up = steps[0] > 0.4 || self.cost.is_none();
                let lit = x.at_most(below as i64).negated_if(is_up);
                (best, most) = (Some((lit, steps[usize::from(is_up)])), score);
            }
        }
        self.branch = best.map(|(lit, step)| (lit, trail.level(), step, self.simplex.cost()));
        best.map(|it| it.0)
    }
}

impl Adviser for Relaxation {
    fn advise(
        &mut self,
        trail: &mut Trail,
        brancher: &mut Brancher,
        until: u64,
    ) -> Result<Advice, Clash> {
        let advice = self.examine(trail, brancher, until);
        if !matches!(advice, Ok(Advice::Wait)) {
            self.say += (f64::from(!matches!(advice, Ok(Advice::Pass))) - self.say) / 256.0;
        }
        advice
    }
}

impl Relaxation {
    fn examine(
        &mut self,
        trail: &mut Trail,
        brancher: &mut Brancher,
        until: u64,
    ) -> Result<Advice, Clash> {
        for x in (0..self.gains.len()).map(Side::of) {
            self.simplex.set_bounds(x.variable(), trail.min(x) as f64, trail.max(x) as f64);
        }
        trail.ticks += self.gains.len() as u64;
        let (mut cutoff, changes) = (self.cutoff(trail), trail.changes());
        let status = loop {
            let status = self.simplex.solve(cutoff, &mut trail.ticks, until);
            match status {
                Status::Unfinished => return Ok(Advice::Wait),
                Status::Optimal if self.cost.is_none() => break status,
                _ => self.note_gain(self.simplex.cost(), trail),
            }
            self.prove(status, trail)?;
            if status != Status::CutOff {
                break status;
            }
            cutoff = f64::MAX;
        };
        let is_solved = status == Status::Optimal;
        if trail.changes() > changes {
            return Ok(Advice::Wait);
        }
        let is_due = trail.level() == 0 || trail.ticks >= self.next_look;
        if is_solved && is_due && self.tighten(trail) {
            return Ok(Advice::Wait);
        }
        Ok(match is_solved.then(|| self.branch(trail, brancher)).flatten() {
            Some(lit) => Advice::Decide(lit),
            None if is_solved && !is_due && self.tighten(trail) => Advice::Wait,
            None => Advice::Pass,
        })
    }
}

fn entries(rows: &[Row]) -> usize {
    rows.iter().map(|row| 4 + row.terms.len()).sum()
}

//! What a worker does next. No way to search is best on every model, so they take turns.

use super::engine::{Authority, Engine, Style};
use super::rota::Rota;

/// The shortest turn, in ticks.
pub const SHORTEST_TURN: u64 = 1 << 20;
/// How many of those go by before the relaxation is worth setting up.
const TURNS_WITHOUT_RELAXATION: u64 = 8;
/// At a lower [`Effort::pace`] a proof is seldom in reach, and time is better spent on solutions.
const HOPEFUL_PACE: f64 = -25.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tactic {
    Search(Style),
    /// Searches with the linear relaxation at every node.
    Relax,
    /// Raises the floor of the cost.
    Climb,
    /// Searches around the best solution.
    Mend,
}

impl Tactic {
    const ALL: [Tactic; 6] = {
        use {Style::*, Tactic::*};
        [Search(Planned), Search(Steady), Search(Restless), Climb, Mend, Relax]
    };
}

/// What the engine has done.
#[derive(Clone, Copy, Default)]
struct Effort {
    ticks: f64,
    conflicts: f64,
    levels: f64,
}

impl Effort {
    fn of(engine: &Engine) -> Effort {
        let [ticks, conflicts, levels] =
            [engine.trail.ticks, engine.conflicts, engine.levels_learned].map(|it| it as f64);
        Effort { ticks, conflicts, levels }
    }

    /// Adds what was done from `start` to `end`. Older work counts for less.
    fn add(&mut self, start: Effort, end: Effort) {
        self.ticks = 0.8 * self.ticks + end.ticks - start.ticks;
        self.conflicts = 0.8 * self.conflicts + end.conflicts - start.conflicts;
        self.levels = 0.8 * self.levels + end.levels - start.levels;
    }

    /// The logarithm of how much of the tree it closes in a tick: a clause that spans a level
    /// less rules out about twice as much.
    fn pace(&self) -> Option<f64> {
        let mean = self.levels / self.conflicts;
        (self.conflicts >= 5.0).then(|| (self.conflicts / self.ticks).log2() - mean)
    }
}

/// Which tactics have anything to work on.
pub struct Prospects {
    /// At what share of its nodes the relaxation has had a say, if there can be one.
    pub relaxation: Option<f64>,
    pub can_climb: bool,
    pub can_mend: bool,
}

pub struct Tactics {
    rota: Rota<Tactic, { Tactic::ALL.len() }>,
    /// A worker's place in the crew, which gives it a bent of its own.
    rank: usize,
    pub shortest_turn: u64,
    /// The ticks before the first turn.
    origin: u64,
    /// Where this turn began and will end, and whether it has moved a bound of the cost.
    start: Effort,
    end: u64,
    length: u64,
    has_gained: bool,
    plain: Effort,
    relaxed: Effort,
}

impl Tactics {
    pub fn new(rank: usize, engine: &Engine) -> Tactics {
        let rota = Rota::new(Tactic::ALL);
        let (start, origin) = (Effort::of(engine), engine.trail.ticks);
        let (end, length, has_gained, plain, relaxed) = Default::default();
        Tactics {
            rota,
            rank,
            shortest_turn: SHORTEST_TURN,
            origin,
            start,
            end,
            length,
            has_gained,
            plain,
            relaxed,
        }
    }

    pub fn note_gain(&mut self) {
        self.has_gained = true;
    }

    /// The tactic whose turn it is, and the tick at which that ends.
    pub fn current(&mut self, engine: &Engine, prospects: Prospects) -> (Tactic, u64) {
        let now = Effort::of(engine);
        if engine.trail.ticks >= self.end && self.is_cut_short(now) {
            self.end += self.length;
        } else if engine.trail.ticks >= self.end {
            self.close_turn(now);
            let shares = Tactic::ALL.map(|tactic| self.share(tactic, engine, &prospects));
            self.rota.advance(shares);
            self.length = self.shortest_turn.max((engine.trail.ticks - self.origin) / 32);
            self.end = engine.trail.ticks + self.length;
        }
        (self.rota.current(), self.end)
    }

    /// Its claim on time, before luck. The numbers come from tuning on `benches/hard`.
    fn share(&self, tactic: Tactic, engine: &Engine, prospects: &Prospects) -> f64 {
        let is_young =
            engine.trail.ticks - self.origin < TURNS_WITHOUT_RELAXATION * self.shortest_turn;
        let [plain, relaxed] = [self.plain, self.relaxed].map(|it| it.pace());
        let share = match tactic {
            _ if engine.is_strict() => f64::from(tactic == Tactic::Search(Style::Planned)),
            Tactic::Search(Style::Planned) if engine.guide.authority == Authority::Guess => 0.5,
            Tactic::Search(_) => 4.0,
            Tactic::Relax if !is_young && let Some(say) = prospects.relaxation => {
                let lead =
                    relaxed.zip(plain).map_or(2.0, |(relaxed, plain)| (relaxed - plain).exp2());
                (lead.min(24.0) * (4.0 * say).min(1.0)).max(0.3)
            }
            Tactic::Climb if prospects.can_climb => 3.0,
            Tactic::Mend if prospects.can_mend => {
                let relaxed = relaxed.filter(|_| prospects.relaxation > Some(0.25));
                let pace =
                    plain.into_iter().chain(relaxed).reduce(f64::max).unwrap_or(HOPEFUL_PACE);
                4.0 * ((HOPEFUL_PACE - pace) / 1.5).exp2().clamp(1.0, 12.0)
            }
            _ => 0.0,
        };
        share * bent(tactic, self.rank)
    }

    /// Whether ending the turn now would throw away a dive that is going well.
    fn is_cut_short(&self, now: Effort) -> bool {
        matches!(self.rota.current(), Tactic::Search(_) | Tactic::Relax)
            && !self.has_gained
            && now.conflicts - self.start.conflicts < 10.0
            && now.ticks - self.start.ticks < (16 * self.length) as f64
    }

    fn close_turn(&mut self, now: Effort) {
        let (start, has_gained) =
            (std::mem::replace(&mut self.start, now), std::mem::take(&mut self.has_gained));
        match self.rota.current() {
            Tactic::Search(_) => self.plain.add(start, now),
            Tactic::Relax => self.relaxed.add(start, now),
            _ => {}
        }
        // Only a search ends in a proof, and it gets there with nothing to show on the way.
        let fortune = match self.rota.current() {
            Tactic::Search(_) | Tactic::Relax => 1.0,
            _ if has_gained => 2.0,
            _ => 0.8,
        };
        self.rota.charge((now.ticks - start.ticks) as u64, fortune);
    }
}

/// Every other worker leaves proofs to its neighbour, and looks for solutions.
fn bent(tactic: Tactic, rank: usize) -> f64 {
    match tactic {
        _ if rank.is_multiple_of(2) => 1.0,
        Tactic::Mend => 4.0,
        Tactic::Search(Style::Steady) => 1.0,
        _ => 0.1,
    }
}

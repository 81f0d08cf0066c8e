//! What to try next: the variable that was most in recent conflicts, towards the value that it has
//! in the best solution, or else had last.

use super::heap::Heap;
use super::trail::Trail;
use super::{Lit, Side, Style, View};

/// What a conflict counts for, against the next.
const DECAY: f64 = 0.95;

/// When a variable is decided.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// By its activity.
    Leading,
    /// After those, with this side at its least: the start of a task once all orders are known.
    Following(Side),
    /// Never: no constraint reads it.
    Unused,
}

#[derive(Clone, Copy)]
struct Leaning {
    standing: Standing,
    /// Whether `target` stays, or becomes each value that the variable loses by backtracking.
    is_pinned: bool,
    target: i64,
    /// Its value at the farthest point that search has reached.
    farthest: i64,
    /// The least value of the upper part, where the last conflict cut its domain.
    cut: i64,
    /// The place among `families` of the literals of which it is one.
    family: Option<u32>,
}

#[derive(Clone)]
pub struct Brancher {
    heap: Heap,
    leanings: Vec<Leaning>,
    /// Booleans of which exactly one is true.
    families: Vec<Vec<Side>>,
    /// What a conflict adds to an activity. It grows, so that older ones count for less.
    increment: f64,
    /// How many events there were at that point.
    reach: usize,
}

impl Default for Brancher {
    fn default() -> Brancher {
        Brancher {
            heap: Heap::default(),
            leanings: Vec::new(),
            families: Vec::new(),
            increment: 1.0,
            reach: 0,
        }
    }
}

impl Brancher {
    pub fn add_variable(&mut self, min: i64) {
        let variable = self.leanings.len();
        let standing = Standing::Leading;
        self.leanings.push(Leaning {
            standing,
            is_pinned: false,
            target: min,
            farthest: min,
            cut: min,
            family: None,
        });
        self.heap.add_variable();
        self.heap.insert(variable);
    }

    pub fn add_family(&mut self, members: Vec<Side>) {
        for member in &members {
            self.leanings[member.variable()].family = Some(self.families.len() as u32);
        }
        self.families.push(members);
    }

    pub fn standing(&self, side: Side) -> Standing {
        self.leanings[side.variable()].standing
    }

    pub fn set_standing(&mut self, side: Side, standing: Standing) {
        self.leanings[side.variable()].standing = standing;
        self.heap.insert(side.variable());
    }

    /// In conflicts, with the older counting for less.
    pub fn activity(&self, side: Side) -> f64 {
        self.heap.score(side.variable() as u32) / self.increment
    }

    /// Has it decided earlier, by as much as `share` of a conflict would.
    pub fn favour(&mut self, side: Side, share: f64) {
        if self.standing(side) == Standing::Leading {
            self.heap.raise(side.variable(), share * self.increment);
        }
    }

    pub fn aim(&mut self, x: View, value: i64, is_pinned: bool) {
        let (leaning, value) = (&mut self.leanings[x.side.variable()], value - x.offset);
        leaning.target = if x.side.is_negative() { -value } else { value };
        (leaning.farthest, leaning.is_pinned) = (leaning.target, is_pinned);
    }

    /// Has the variable `x` tried at `value`, by a decision that comes before the next conflict.
    pub fn lean(&mut self, x: Side, value: i64) {
        self.leanings[x.variable()].farthest = value;
    }

    /// The events before `end` met no conflict.
    pub fn note_reach(&mut self, end: usize, trail: &mut Trail) {
        if end > self.reach {
            self.reach = end;
            trail.ticks += 2 * end as u64;
            for event in &trail.events[..end] {
                let (leaning, bound) =
                    (&mut self.leanings[event.lit.side().variable()], event.lit.bound());
                leaning.farthest = match event.lit.side().is_negative() {
                    _ if leaning.is_pinned => leaning.target,
                    true => leaning.farthest.min(-bound),
                    false => leaning.farthest.max(bound),
                };
            }
        }
    }

    /// The record fades, so that one dead end does not draw search for ever.
    pub fn after_restart(&mut self) {
        self.reach = self.reach * 99 / 100;
    }

    /// Notes that `lit` took part in a conflict.
    #[inline]
    pub fn bump(&mut self, lit: Lit) {
        let variable = lit.side().variable();
        let leaning = &mut self.leanings[variable];
        if leaning.standing == Standing::Leading {
            leaning.cut = lit.negated_if(lit.side().is_negative()).bound();
            self.heap.raise(variable, self.increment);
        }
    }

    pub fn after_conflict(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.heap.scale(1.0 / self.increment);
            self.increment = 1.0;
        }
    }

    /// The events from `place` on are about to be undone.
    pub fn undo(&mut self, place: usize, trail: &mut Trail) {
        trail.ticks += 4 * (trail.events.len() - place) as u64;
        for event in &trail.events[place..] {
            let variable = event.lit.side().variable();
            let (leaning, x) = (&mut self.leanings[variable], Side::of(variable));
            if leaning.standing == Standing::Leading && !leaning.is_pinned {
                leaning.target = leaning.target.max(trail.min(x)).min(trail.max(x));
            }
            self.heap.insert(variable);
        }
    }

    /// A literal that is neither true nor false, unless all variables are fixed.
    pub fn decide(&mut self, trail: &mut Trail, style: Style) -> Option<Lit> {
        loop {
            let x = Side::of(self.heap.top()?);
            let (min, max) = (trail.min(x), trail.max(x));
            let Leaning { standing, target, farthest, cut, family, .. } =
                self.leanings[x.variable()];
            let target = if style == Style::Steady { farthest } else { target };
            trail.ticks += 12;
            match standing {
                _ if min == max => self.heap.pop(),
                Standing::Unused => self.heap.pop(),
                Standing::Following(side) => return Some(side.at_most(trail.min(side))),
                // Giving an integer a value says more than denying it one, and so proves sooner.
                Standing::Leading
                    if let (Some(family), 0, Style::Restless) = (family, target, style) =>
                {
                    let members = &self.families[family as usize];
                    trail.ticks += members.len() as u64;
                    let is_aimed_at = |it: &&Side| {
                        self.leanings[it.variable()].target == 1 && trail.value(**it).is_none()
                    };
                    return Some(members.iter().find(is_aimed_at).unwrap_or(&x).at_least(1));
                }
                Standing::Leading if min < cut && cut <= max => {
                    return Some(x.at_least(cut).negated_if(target < cut));
                }
                Standing::Leading if target >= max => return Some(x.at_least(max)),
                Standing::Leading => return Some(x.at_most(target.max(min))),
            }
        }
    }
}

//! Register allocation by graph colouring.
//!
//! A value that must outlive a call gets a slot of the frame to itself: slots cannot be shared,
//! since backtracking may return to any earlier call. The others get registers, by preference
//! the one that they are moved from or to, so that the move disappears.

use super::code::{Line, Listing};
use super::emit::Emitted;
use super::operands::Access;
use super::{Instr, Loc};
use fixedbitset::FixedBitSet;

pub fn allocate(code: &mut Emitted) {
    remove_unreachable(&mut code.listing);
    let needs = Needs::of(code);
    let (places, slots) = needs.colour(code.first_virtual);
    let place = |register: usize| places[register].expect("every register in use has a place");
    let has_frame =
        code.listing.lines.iter().any(|line| matches!(line, Line::Instr(Instr::Call { .. }, _)));
    for line in &mut code.listing.lines {
        let Line::Instr(instr, _) = line else { continue };
        instr.for_each_operand(|loc, _| *loc = place(loc.0 as usize));
        match *instr {
            Instr::Try { first, second, .. } => {
                let highest = needs.live_at[second as usize].ones().map(|live| place(live).0).max();
                let saved = highest.map_or(0, |highest| (highest + 1).max(0) as u16);
                *instr = Instr::Try { first, second, saved };
            }
            Instr::Execute { pred, arity } if has_frame => {
                *instr = Instr::LeaveExecute { pred, arity }
            }
            Instr::Proceed if has_frame => *instr = Instr::LeaveProceed,
            _ => {}
        }
    }
    code.listing
        .lines
        .retain(|line| !matches!(line, Line::Instr(Instr::Move { dst, src }, _) if dst == src));
    if has_frame {
        let size = (Loc::FRAME_HEADER + slots) as u16;
        code.listing.lines.insert(0, Line::Instr(Instr::Allocate { size }, None));
    }
}

fn remove_unreachable(listing: &mut Listing) {
    let (mut targets, mut reachable) = (FixedBitSet::with_capacity(listing.labels), true);
    listing.lines.retain_mut(|line| match line {
        Line::Label(label) => {
            reachable |= targets.contains(*label as usize);
            targets.contains(*label as usize)
        }
        Line::Instr(..) if !reachable => false,
        Line::Instr(instr, _) => {
            instr.for_each_target(|label| targets.insert(*label as usize));
            reachable = instr.falls_through();
            true
        }
    });
}

/// What the code asks of an allocation.
struct Needs {
    /// For each register, those that must get another place.
    conflicts: Vec<FixedBitSet>,
    outlives_call: FixedBitSet,
    /// Pairs that would like the same place.
    moves: Vec<(usize, usize)>,
    live_at: Vec<FixedBitSet>,
}

impl Needs {
    /// Walks the code backwards with the set of live registers, and drops unused values.
    fn of(code: &mut Emitted) -> Needs {
        let empty = FixedBitSet::with_capacity(code.registers);
        let mut needs = Needs {
            conflicts: vec![empty.clone(); code.registers],
            outlives_call: empty.clone(),
            moves: Vec::new(),
            live_at: vec![FixedBitSet::new(); code.listing.labels],
        };
        let mut live = empty;
        code.listing.lines.reverse();
        code.listing.lines.retain_mut(|line| match line {
            Line::Label(label) => {
                needs.live_at[*label as usize] = live.clone();
                true
            }
            Line::Instr(instr, _) => needs.step_back(instr, &mut live),
        });
        code.listing.lines.reverse();
        needs
    }

    /// Turns what is live after `instr` into what is live before it. False if it is useless.
    fn step_back(&mut self, instr: &mut Instr, live: &mut FixedBitSet) -> bool {
        use Instr::*;
        if !instr.falls_through() {
            live.clear();
        }
        instr.for_each_target(|label| live.union_with(&self.live_at[*label as usize]));
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        instr.for_each_operand(|loc, access| match access {
            Access::Read => reads.push(loc.0 as usize),
            Access::Write => writes.push(loc.0 as usize),
        });
        match instr {
            Move { .. }
            | PutVar { .. }
            | PutConst { .. }
            | PutFloat { .. }
            | GetLevel { .. }
            | Mark { .. }
                if !live.contains(writes[0]) =>
            {
                return false;
            }
            Move { .. } => {
                self.moves.push((reads[0], writes[0]));
                live.remove(reads[0]);
            }
            Call { .. } => self.outlives_call.union_with(live),
            // These write one argument before they read the next.
            Args { .. } | GetList { .. } | GetPair { .. } | PutList { .. } | PutPair { .. } => {
                let arguments =
                    &reads[usize::from(matches!(instr, GetList { .. } | GetPair { .. }))..];
                let new = &writes[..writes.len()
                    - usize::from(matches!(instr, PutList { .. } | PutPair { .. }))];
                new.iter()
                    .for_each(|&new| arguments.iter().for_each(|&old| self.separate(new, old)));
            }
            _ => {}
        }
        live.extend(writes.iter().copied());
        for &written in &writes {
            live.ones().for_each(|other| self.separate(written, other));
        }
        writes.iter().for_each(|&written| live.remove(written));
        live.extend(reads);
        true
    }

    fn separate(&mut self, one: usize, other: usize) {
        if one != other {
            self.conflicts[one].insert(other);
            self.conflicts[other].insert(one);
        }
    }

    /// A place for each register, and how many slots that takes.
    fn colour(&self, first_virtual: usize) -> (Vec<Option<Loc>>, usize) {
        let mut places = vec![None; self.conflicts.len()];
        (0..first_virtual).for_each(|register| places[register] = Some(Loc::register(register)));
        for (slot, register) in self.outlives_call.ones().enumerate() {
            places[register] = Some(Loc::slot(slot));
        }
        let fits = |places: &[Option<Loc>], register: usize, place: Loc| {
            self.conflicts[register].ones().all(|other| places[other] != Some(place))
        };
        // Twice, so that a wish reaches along a chain of two moves.
        for &(src, dst) in self.moves.iter().chain(&self.moves) {
            let (open, place) = match (places[src], places[dst]) {
                (None, Some(place)) => (src, place),
                (Some(place), None) => (dst, place),
                _ => continue,
            };
            if !place.is_slot() && fits(&places, open, place) {
                places[open] = Some(place);
            }
        }
        for register in first_virtual..places.len() {
            if places[register].is_some() {
                continue;
            }
            let mut taken = FixedBitSet::with_capacity(places.len() + 1);
            let others = self.conflicts[register].ones().filter_map(|other| places[other]);
            taken.extend(others.filter(|place| !place.is_slot()).map(|place| place.0 as usize));
            let partners = self.moves.iter().filter_map(|&(src, dst)| match register {
                _ if register == src => places[dst],
                _ if register == dst => places[src],
                _ => None,
            });
            let liked = partners
                .filter(|place| !place.is_slot())
                .find(|place| !taken.contains(place.0 as usize));
            places[register] = liked.or(taken.zeroes().next().map(Loc::register));
        }
        (places, self.outlives_call.count_ones(..))
    }
}

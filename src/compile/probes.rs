//! A copy of finished code with a probe wherever control can arrive.
//!
//! Native code takes over at a probe that is hit often, and leaves out what follows one that never
//! was. So frames and choice points go on holding addresses of instructions.

use super::code::{Label, Line, Listing};
use super::{Arrival, Code, Instr, Offset};

/// Longer code is left to the emulator.
const MAX_LENGTH: usize = 4000;

impl Code {
    pub fn instructions(&self) -> Vec<Instr> {
        self.instrs.iter().map(std::cell::Cell::get).collect()
    }

    /// Nothing, if it has probes already or is too long.
    pub fn with_probes(&self) -> Option<Code> {
        let is_probed = matches!(self.instrs[0].get(), Instr::Probe { .. } | Instr::Enter { .. });
        if is_probed || self.instrs.len() > MAX_LENGTH {
            return None;
        }
        let mut instrs = self.instructions();
        // Each position has two labels: for jumps, and for backtracking.
        let count = instrs.len();
        let (mut is_target, mut saved_at) = (vec![false; count], vec![None; count]);
        for (position, instr) in instrs.iter_mut().enumerate() {
            if let Instr::SwitchAndGetList { src, var, list, cases } = *instr {
                *instr = Instr::Switch { src, var, list, cases };
            }
            instr.for_each_target(|target| *target += position as Offset);
            if let Instr::Try { first, second, saved } = instr {
                is_target[*first as usize] = true;
                saved_at[*second as usize] = Some(*saved);
                *second += count as Label;
            } else {
                instr.for_each_target(|&mut target| is_target[target as usize] = true);
            }
        }
        let mut listing =
            Listing { labels: 2 * count, records: self.records.clone(), lines: Vec::new() };
        let probe = |arrival| Instr::Probe { arrival, hits: 0 };
        listing.push(probe(Arrival::Call));
        for (position, &instr) in instrs.iter().enumerate() {
            if let Some(saved) = saved_at[position] {
                if instrs[position - 1].falls_through() {
                    listing.push(Instr::Jump { target: position as Label });
                }
                listing.place((count + position) as Label);
                listing.push(probe(Arrival::Backtracking(saved)));
            }
            listing.place(position as Label);
            if is_target[position] && instr != Instr::Fail {
                listing.push(probe(Arrival::Jump));
            }
            let site = self.site(self.start().jump(position as Offset));
            listing.lines.push(Line::Instr(instr, site));
            if instr.callee().is_some() && instr.falls_through() {
                listing.push(probe(Arrival::Call));
            }
        }
        listing.link()
    }
}

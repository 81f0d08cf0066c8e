//! What is in use at an address, found from the finished code when it is first needed.
//!
//! Jumps only go forward, so one pass in order of address sees every path. Nothing is stored for
//! the many addresses at which no collection or wake-up ever happens.

use super::operands::Access;
use super::{Address, Instr, Loc};
use crate::sort::LeanSort;
use crate::term::Set;
use std::collections::BTreeMap;

/// Where the code at an address returns to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Continuation {
    /// The current frame is the clause's own, and holds the return address.
    Frame,
    /// The current frame is the caller's, and the return address is in its register.
    Register,
    /// Every path fails or stops, and makes no call first.
    Never,
}

/// The locations that the code at an address may read before it writes them.
#[derive(Debug)]
pub struct Liveness {
    pub registers: Vec<usize>,
    pub slots: Vec<Loc>,
    /// Those of the slots that hold a level to cut to.
    pub levels: Vec<Loc>,
    /// Those that hold the level of a soft cut.
    pub soft_levels: Vec<Loc>,
    /// How many slots the code from here on names, live or not.
    pub slot_count: usize,
    pub continuation: Continuation,
}

impl Liveness {
    /// # Safety
    ///
    /// `start` must be in finished code that has not been freed.
    pub unsafe fn at(start: Address) -> Liveness {
        use Instr::*;
        let (mut live, mut levels, mut continuation) = (Set::default(), Vec::new(), None);
        let mut soft_levels = Vec::new();
        let mut lowest = Loc::slot(0).0 + 1;
        // For each address that a jump leads to: what every path there has written.
        let mut waiting = BTreeMap::from([(start, Set::<Loc>::default())]);
        while let Some((address, mut written)) = waiting.pop_first() {
            // SAFETY: code never jumps or falls out of its own block.
            let mut instr = *unsafe { address.instr() };
            match instr {
                Allocate { .. }
                | AllocateAndGetLevel { .. }
                | AllocateAndMove { .. }
                | AllocateAndMove2 { .. }
                | MoveAndExecute { .. }
                | Execute { .. }
                | Proceed
                | RetryClauses { .. }
                | RetryNative { .. }
                | CatchPoint
                | OncePoint
                | CleanupPoint => {
                    continuation.get_or_insert(Continuation::Register);
                }
                Call { .. }
                | MoveAndCall { .. }
                | Move2AndCall { .. }
                | LeaveExecute { .. }
                | Move2AndLeaveExecute { .. }
                | LeaveProceed
                | ResumeNative => {
                    continuation.get_or_insert(Continuation::Frame);
                }
                CutTo { level } => levels.push(level),
                SoftCut { level } => soft_levels.push(level),
                _ => {}
            }
            instr.for_each_operand(|&mut loc, access| match access {
                Access::Read if !written.contains(&loc) => _ = live.insert(loc),
                Access::Read => {}
                Access::Write => _ = written.insert(loc),
            });
            instr.for_each_operand(|loc, _| lowest = lowest.min(loc.0));
            let mut reach = |target, written: Set<Loc>| match waiting.get_mut(&target) {
                Some(earlier) => earlier.retain(|loc| written.contains(loc)),
                None => _ = waiting.insert(target, written),
            };
            instr.for_each_target(|&mut offset| reach(address.jump(offset), written.clone()));
            if instr.falls_through() {
                reach(address.next(), written);
            }
        }
        for levels in [&mut levels, &mut soft_levels] {
            levels.retain(|level| level.is_slot() && live.contains(level));
        }
        let (slots, mut registers): (Vec<_>, Vec<_>) =
            live.into_iter().partition(|loc| loc.is_slot());
        // A wake-up saves and restores them in this order, which may be worked out anew in between.
        registers.lean_sort_by_key(|loc| loc.0);
        Liveness {
            registers: registers.into_iter().map(|loc| loc.0 as usize).collect(),
            slots,
            levels,
            soft_levels,
            slot_count: (Loc::slot(0).0 + 1 - lowest) as usize,
            continuation: continuation.unwrap_or(Continuation::Never),
        }
    }
}

//! Joins neighbouring instructions, to save dispatching each, and picks the quicker forms of the
//! commonest ones.

use super::code::{Line, Listing};
use super::{Instr, Loc};

pub fn fuse(listing: &mut Listing) {
    listing.lines.dedup_by(|next, last| {
        let (Line::Instr(next, next_site), Line::Instr(last, site)) = (next, last) else {
            return false;
        };
        let Some(both) = joined(*last, *next) else { return false };
        (*last, *site) = (both, site.or(*next_site));
        true
    });
    for line in &mut listing.lines {
        if let Line::Instr(instr, _) = line {
            *instr = specialised(*instr);
        }
    }
}

fn specialised(instr: Instr) -> Instr {
    let Instr::GetList { src, fresh, args } = instr else { return instr };
    match fresh {
        _ if [src, args[0], args[1]].into_iter().any(Loc::is_slot) => instr,
        0b11 => Instr::GetListNewNew { src, args },
        0b10 => Instr::GetListOldNew { src, args },
        _ => instr,
    }
}

/// Lets a switch take apart a list itself, where that is the first thing that its clause does.
pub fn fuse_switches(code: &mut [Instr]) {
    for position in 0..code.len() {
        if let Instr::Switch { src, var, list, cases } = code[position]
            && let Instr::GetListNewNew { src: taken_apart, .. } = code[position + list as usize]
            && taken_apart == src
        {
            code[position] = Instr::SwitchAndGetList { src, var, list, cases };
        }
    }
}

fn joined(first: Instr, second: Instr) -> Option<Instr> {
    use Instr::*;
    Some(match (first, second) {
        (PutVar { dst, copy }, Move { dst: to, src }) if dst == copy && src == dst => {
            PutVar { dst, copy: to }
        }
        (Move { dst, src }, Move { dst: to, src: from }) => {
            Move2 { dst: [dst, to], src: [src, from] }
        }
        (Move2 { dst, src }, Move { dst: to, src: from }) => {
            Move3 { dst: [dst[0], dst[1], to], src: [src[0], src[1], from] }
        }
        (Allocate { size }, Move { dst, src }) => AllocateAndMove { size, dst, src },
        (Allocate { size }, GetLevel { dst }) => AllocateAndGetLevel { size, dst },
        (AllocateAndMove { size, dst, src }, Move { dst: to, src: from }) => {
            AllocateAndMove2 { size, dst: [dst, to], src: [src, from] }
        }
        (Move { dst, src }, Call { pred, arity }) => MoveAndCall { dst, src, pred, arity },
        (Move { dst, src }, Execute { pred, arity }) => MoveAndExecute { dst, src, pred, arity },
        (Move2 { dst, src }, Call { pred, arity }) => Move2AndCall { dst, src, pred, arity },
        (Move2 { dst, src }, LeaveExecute { pred, arity }) => {
            Move2AndLeaveExecute { dst, src, pred, arity }
        }
        _ => return None,
    })
}

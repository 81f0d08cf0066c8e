//! Joins neighbouring instructions, to save dispatching each.

use super::Instr;
use super::code::{Line, Listing};

pub fn fuse(listing: &mut Listing) {
    listing.lines.dedup_by(|next, last| {
        let (Line::Instr(next, next_site), Line::Instr(last, site)) = (next, last) else {
            return false;
        };
        let Some(both) = joined(*last, *next) else { return false };
        (*last, *site) = (both, site.or(*next_site));
        true
    });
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
        _ => return None,
    })
}

//! Code in the making, finished code, and addresses in it.

use super::{Instr, Offset, Site};
use crate::term::{Cell, Record};
use std::sync::Arc;

/// Where an instruction is, or was. Only reading through it is unsafe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
#[repr(transparent)]
pub struct Address(*const Instr);

// SAFETY: only the machine that owns the code reads or writes through it.
unsafe impl Send for Address {}

impl Address {
    pub const fn of(code: &[Instr]) -> Address {
        Address(code.as_ptr())
    }

    /// # Safety
    ///
    /// An instruction must be there for as long as the result is borrowed.
    #[inline(always)]
    pub unsafe fn instr(&self) -> &Instr {
        // SAFETY: the caller's promise.
        unsafe { &*self.0 }
    }

    /// # Safety
    ///
    /// It must be in a [`Code`] that has not been freed, and no instruction may be borrowed.
    #[cfg(native)]
    #[inline(always)]
    pub unsafe fn overwrite(self, instr: Instr) {
        // SAFETY: the caller's promise; a `Code` keeps its instructions in cells.
        unsafe { self.0.cast_mut().write(instr) }
    }

    #[inline(always)]
    pub fn next(self) -> Address {
        self.jump(1)
    }

    #[inline(always)]
    pub fn jump(self, offset: Offset) -> Address {
        Address(self.0.wrapping_offset(offset.into()))
    }

    /// The address disguised as an integer, to be kept in a frame.
    #[inline(always)]
    pub fn to_cell(self) -> Cell {
        Cell::from_bits(self.0.expose_provenance() as u64 + 7)
    }

    /// Undoes [`Address::to_cell`], and takes no other cell.
    #[inline(always)]
    pub fn from_cell(cell: Cell) -> Address {
        debug_assert!(cell.is_int());
        Address(std::ptr::with_exposed_provenance(cell.bits() as usize - 7))
    }
}

/// The instructions of a predicate or a clause, with what they refer to.
pub struct Code {
    pub(super) instrs: Box<[std::cell::Cell<Instr>]>,
    /// Which goal each instruction that can raise an error comes from, by position.
    sites: Box<[(u16, Site)]>,
    pub(super) records: Vec<Arc<Record>>,
}

impl Code {
    pub fn start(&self) -> Address {
        Address(self.instrs.as_ptr().cast())
    }

    pub fn contains(&self, address: Address) -> bool {
        self.instrs.as_ptr_range().contains(&address.0.cast())
    }

    /// How many instructions come before `address`.
    pub fn position(&self, address: Address) -> usize {
        (address.0.addr() - self.start().0.addr()) / size_of::<Instr>()
    }

    pub fn site(&self, address: Address) -> Option<Site> {
        let position = self.position(address);
        let found = self.sites.binary_search_by_key(&position, |(at, _)| usize::from(*at));
        found.ok().map(|index| self.sites[index].1)
    }

    pub fn memory_bytes(&self) -> usize {
        let records: usize = self.records.iter().map(|record| record.memory_bytes()).sum();
        size_of_val(&*self.instrs) + size_of_val(&*self.sites) + records
    }
}

/// A place to jump to, before it is known where that is.
pub type Label = Offset;

#[derive(Clone, Copy)]
pub enum Line {
    Instr(Instr, Option<Site>),
    Label(Label),
}

/// Instructions whose targets are still labels.
#[derive(Default)]
pub struct Listing {
    pub lines: Vec<Line>,
    /// Instructions hold their addresses.
    pub records: Vec<Arc<Record>>,
    pub labels: usize,
}

impl Listing {
    pub fn push(&mut self, instr: Instr) {
        self.lines.push(Line::Instr(instr, None));
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        (self.labels - 1) as Label
    }

    pub fn place(&mut self, label: Label) {
        self.lines.push(Line::Label(label));
    }

    /// Adds a clause's code, which starts at `entry`, with its own labels renumbered.
    pub fn append(&mut self, entry: Label, clause: Listing) -> Option<()> {
        let first = Label::try_from(self.labels).ok()?;
        self.labels += clause.labels;
        Label::try_from(self.labels).ok()?;
        self.place(entry);
        self.records.extend(clause.records);
        self.lines.extend(clause.lines.into_iter().map(|mut line| {
            match &mut line {
                Line::Instr(instr, _) => instr.for_each_target(|label| *label += first),
                Line::Label(label) => *label += first,
            }
            line
        }));
        Some(())
    }

    fn drop_jumps_to_next(&mut self) {
        self.lines.dedup_by(|next, last| match (*last, *next) {
            (Line::Instr(Instr::Jump { target }, _), Line::Label(label)) if target == label => {
                *last = *next;
                true
            }
            _ => false,
        });
    }

    /// Turns labels into offsets, unless the code is too long for them.
    pub fn link(mut self) -> Option<Code> {
        self.drop_jumps_to_next();
        let (mut positions, mut count) = (vec![0; self.labels], 0 as Offset);
        for line in &self.lines {
            match *line {
                Line::Instr(..) => count = count.checked_add(1)?,
                Line::Label(label) => positions[label as usize] = count,
            }
        }
        let (mut instrs, mut sites) = (Vec::with_capacity(count as usize), Vec::new());
        for line in self.lines {
            let Line::Instr(mut instr, site) = line else { continue };
            let position = instrs.len() as Offset;
            instr.for_each_target(|target| {
                *target = positions[*target as usize] - position;
                debug_assert!(*target > 0, "jumps go forward");
            });
            sites.extend(site.map(|site| (position as u16, site)));
            instrs.push(instr);
        }
        super::fuse::fuse_switches(&mut instrs);
        let instrs = instrs.into_iter().map(std::cell::Cell::new).collect();
        Some(Code { instrs, sites: sites.into(), records: self.records })
    }
}

//! Where native code finds the machine's fields, in bytes from its start.

use crate::compile::Address;
use crate::database::Database;
use crate::machine::Machine;
use crate::machine::choices::Choice;
use crate::term::{Cell, Heap};
use std::mem::offset_of;

pub const HEAP_TOP: usize = offset_of!(Machine, heap) + Heap::FIELDS[1];
pub const HEAP_LIMIT: usize = offset_of!(Machine, heap) + Heap::FIELDS[2];
pub const HEAP_BOUNDARY: usize = offset_of!(Machine, heap_boundary);
pub const HEAP_FLOOR: usize = offset_of!(Machine, heap_floor);
pub const STACK_BOUNDARY: usize = offset_of!(Machine, stack_boundary);
pub const FRAME: usize = offset_of!(Machine, frame);
pub const CONTINUATION: usize = offset_of!(Machine, continuation);
pub const CUT_LEVEL: usize = offset_of!(Machine, cut_level);
pub const CALL_SITE: usize = offset_of!(Machine, call_site);
pub const PROGRAM_SITE: usize = offset_of!(Machine, program_site);
pub const FUEL: usize = offset_of!(Machine, fuel);
pub const GUARDED_BELOW: usize = offset_of!(Machine, guarded_below);
pub const DIVERSION: usize = offset_of!(Machine, native.diversion);

/// The first byte of `Instr::Enter` and of `Instr::Retry`, and where both have their code.
pub const ENTER: i64 = 0;
pub const RETRY: i64 = 1;
pub const CODE: usize = 8;
/// The first byte of `Instr::Forward`, and where it has its target and its mask.
pub const FORWARD: i64 = 100;
pub const FORWARD_TARGET: i32 = 4;
pub const FORWARD_META: i32 = 8;

#[derive(Clone, Copy)]
pub struct Vector {
    pub items: usize,
    pub length: usize,
    pub capacity: usize,
}

impl Vector {
    /// The order of a vector's three words is not specified, so it is found from a sample.
    fn at<T: Copy>(offset: usize, item: T) -> Option<Vector> {
        let mut sample = Vec::with_capacity(2);
        sample.push(item);
        assert_eq!(size_of::<Vec<T>>(), size_of::<[usize; 3]>());
        // SAFETY: they have one size, which a pointer and two counts leave no padding in.
        let words: [usize; 3] = unsafe { std::mem::transmute_copy(&sample) };
        let find =
            |word| Some(offset + words.iter().position(|&it| it == word)? * size_of::<usize>());
        Some(Vector {
            items: find(sample.as_ptr().addr())?,
            length: find(sample.len())?,
            capacity: find(sample.capacity())?,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Vectors {
    pub heap: Vector,
    pub stack: Vector,
    pub trail: Vector,
    pub saved: Vector,
    pub choices: Vector,
    pub entries: Vector,
}

impl Vectors {
    pub fn of(machine: &Machine) -> Option<Vectors> {
        let cells = |offset| Vector::at(offset, Cell::NIL);
        let (choice, address): (Choice, Address) = (*machine.newest_choice(), machine.call_site);
        Some(Vectors {
            heap: cells(offset_of!(Machine, heap) + Heap::FIELDS[0])?,
            stack: cells(offset_of!(Machine, stack))?,
            trail: cells(offset_of!(Machine, trail))?,
            saved: cells(offset_of!(Machine, saved))?,
            choices: Vector::at(offset_of!(Machine, choices), choice)?,
            entries: Vector::at(offset_of!(Machine, program.db) + Database::ENTRIES, address)?,
        })
    }
}

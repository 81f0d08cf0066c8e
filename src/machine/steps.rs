//! The pieces that the emulator's instructions are made of, all inlined into its loop.
//!
//! The `unsafe` accesses rest on the compiler's promise that a register is below `REGISTERS`, and
//! that a slot lies in the frame that its clause has allocated.

use super::{Machine, Run};
use crate::arithmetic::Binary;
use crate::compile::{
    Address, BuiltinId, Inspection, Instr, Loc, ModuleId, Offset, Orders, PredId,
};
use crate::term::{Atom, Cell, Functor, Record, Tag};
use std::hint::select_unpredictable;

/// The registers and the current frame, as the loop keeps them in machine registers.
#[derive(Clone, Copy)]
pub struct Locations {
    registers: *mut Cell,
    frame_end: *mut Cell,
    /// At most: the cells back to the frame before it.
    #[cfg(debug_assertions)]
    frame_size: isize,
}

impl Locations {
    /// For an instruction that names no slot, so that the choice compiles away.
    #[inline(always)]
    pub fn registers_only(self) -> Locations {
        Locations {
            frame_end: self.registers,
            #[cfg(debug_assertions)]
            frame_size: 0,
            ..self
        }
    }

    #[inline(always)]
    pub fn copy<const N: usize>(self, dst: [Loc; N], src: [Loc; N]) {
        for step in 0..N {
            self.set(dst[step], self.get(src[step]));
        }
    }

    #[inline(always)]
    fn address(self, loc: Loc) -> *mut Cell {
        #[cfg(debug_assertions)]
        assert!((-self.frame_size..crate::compile::REGISTERS as isize).contains(&loc.0.into()));
        select_unpredictable(loc.is_slot(), self.frame_end, self.registers)
            .wrapping_offset(loc.0.into())
    }

    #[inline(always)]
    pub fn get(self, loc: Loc) -> Cell {
        // SAFETY: the module's promise.
        unsafe { *self.address(loc) }
    }

    #[inline(always)]
    pub fn set(self, loc: Loc, value: Cell) {
        // SAFETY: the module's promise.
        unsafe { *self.address(loc) = value }
    }
}

/// The instruction at an address that the machine holds. No other module can give it one: `Jump`
/// is opaque, and setting an entry is unsafe.
#[inline(always)]
pub(super) fn fetch(address: &Address) -> &Instr {
    // SAFETY: code is freed only at a collection, and only if no entry, frame or choice point leads
    // into it.
    unsafe { address.instr() }
}

/// Small integers are added, subtracted and compared with their tags on.
#[inline(always)]
pub fn tagged(cell: Cell) -> i64 {
    cell.bits() as i64
}

#[inline(always)]
pub fn both_ints(left: Cell, right: Cell) -> bool {
    Cell::from_bits(left.bits() & right.bits()).is_int()
}

/// The `Args` that follow the instruction at `address`, for a term with `arity` arguments, one
/// argument at a time: its position, its location, and whether it is new.
#[inline(always)]
pub fn each_argument(
    address: &mut Address,
    arity: usize,
    mut visit: impl FnMut(usize, Loc, bool) -> bool,
) -> bool {
    let mut position = 0;
    while position < arity {
        *address = address.next();
        let Instr::Args { count, fresh, args } = fetch(address) else { unreachable_in_code() };
        for (index, &loc) in args.iter().enumerate() {
            if index == usize::from(*count) {
                break;
            }
            if !visit(position + index, loc, fresh >> index & 1 == 1) {
                return false;
            }
        }
        position += Instr::ARGS;
    }
    true
}

#[inline(always)]
pub fn unreachable_in_code() -> ! {
    debug_assert!(false, "the compiler never emits this");
    // SAFETY: `Args` and `Case` come only, and always, after the instructions that read them.
    unsafe { std::hint::unreachable_unchecked() }
}

/// Where the `count` cases after `switch` send `key`.
#[inline(always)]
pub fn find_case(switch: Address, count: u16, key: Cell) -> Address {
    let case = |address: Address| {
        let &Instr::Case { key, target } = fetch(&address) else { unreachable_in_code() };
        (key, target)
    };
    let (mut first, mut left) = (switch.next(), count as Offset);
    let otherwise = first.jump(left);
    while left > 4 {
        let middle = first.jump(left / 2);
        first = if key < case(middle).0 { first } else { middle };
        left -= left / 2;
    }
    let end = first.jump(left);
    while first != end {
        if case(first).0 == key {
            return first.jump(case(first).1);
        }
        first = first.next();
    }
    otherwise
}

impl Machine {
    /// Where a call goes that an instruction makes.
    #[inline(always)]
    pub(super) fn entry(&self, pred: PredId) -> Address {
        // SAFETY: the compiler and the linker put only the database's own ids into instructions.
        unsafe { self.program.db.entry_unchecked(pred) }
    }

    #[inline(always)]
    pub(super) fn locations(&mut self) -> Locations {
        debug_assert!(self.frame <= self.stack.len());
        Locations {
            registers: self.registers.as_mut_ptr(),
            frame_end: self.stack.as_mut_ptr().wrapping_add(self.frame),
            #[cfg(debug_assertions)]
            frame_size: if self.frame == 0 {
                0
            } else {
                (self.frame - self.caller_of(self.frame).0) as isize
            },
        }
    }

    /// Fills the heap cell at `index` with an argument: a new variable, or what `loc` holds.
    #[inline(always)]
    pub(super) fn write_argument(&mut self, at: Locations, index: usize, loc: Loc, fresh: bool) {
        if fresh {
            self.heap.set(index, Cell::pointer(Tag::Ref, index));
            at.set(loc, Cell::pointer(Tag::Ref, index));
        } else {
            self.heap.set(index, at.get(loc));
        }
    }

    #[inline(always)]
    pub(super) fn read_argument(
        &mut self,
        at: Locations,
        index: usize,
        loc: Loc,
        fresh: bool,
    ) -> bool {
        if fresh {
            at.set(loc, self.heap.get(index));
            return true;
        }
        self.unify_freely(at.get(loc), self.heap.get(index))
    }

    #[inline(always)]
    pub(super) fn write_two(&mut self, at: Locations, index: usize, args: [Loc; 2], fresh: u8) {
        self.write_argument(at, index, args[0], fresh & 1 != 0);
        self.write_argument(at, index + 1, args[1], fresh & 2 != 0);
    }

    #[inline(always)]
    pub(super) fn read_two(
        &mut self,
        at: Locations,
        index: usize,
        args: [Loc; 2],
        fresh: u8,
    ) -> bool {
        self.read_argument(at, index, args[0], fresh & 1 != 0)
            && self.read_argument(at, index + 1, args[1], fresh & 2 != 0)
    }

    #[inline(always)]
    pub(super) fn put_list(&mut self, at: Locations, args: [Loc; 2], fresh: u8) -> Cell {
        let index = self.heap.allocate(2);
        self.write_two(at, index, args, fresh);
        Cell::pointer(Tag::List, index)
    }

    #[inline(always)]
    pub(super) fn put_pair(
        &mut self,
        at: Locations,
        functor: Functor,
        args: [Loc; 2],
        fresh: u8,
    ) -> Cell {
        let index = self.heap.allocate(3);
        self.heap.set(index, functor.cell());
        self.write_two(at, index + 1, args, fresh);
        Cell::pointer(Tag::Struct, index)
    }

    /// Starts a structure, whose arguments `fill_struct` must write.
    #[inline(always)]
    pub(super) fn new_struct(&mut self, functor: Functor) -> Cell {
        let index = self.heap.allocate(1 + functor.arity());
        self.heap.set(index, functor.cell());
        Cell::pointer(Tag::Struct, index)
    }

    #[inline(always)]
    pub(super) fn fill_struct(
        &mut self,
        at: Locations,
        address: &mut Address,
        term: Cell,
        functor: Functor,
    ) {
        each_argument(address, functor.arity(), |position, loc, fresh| {
            self.write_argument(at, term.index() + 1 + position, loc, fresh);
            true
        });
    }

    #[inline(always)]
    pub(super) fn enter_frame(&mut self, size: u16) -> Locations {
        self.allocate_frame(size.into());
        self.locations()
    }

    #[inline(always)]
    pub(super) fn leave_frame(&mut self) -> Locations {
        self.pop_frame();
        self.locations()
    }

    /// Where the switch at `here` sends a term that is no list.
    #[inline(always)]
    pub(super) fn switch_on_other(
        &self,
        here: Address,
        term: Cell,
        var: Offset,
        cases: u16,
    ) -> Address {
        // A `match` would become a second jump through a table.
        if term.is_var() {
            return here.jump(var);
        }
        let key = if term.is_compound() { self.heap.struct_functor(term).cell() } else { term };
        find_case(here, cases, key)
    }

    /// The operands of arithmetic, dereferenced. Mostly they are small integers as they stand.
    #[inline(always)]
    pub(super) fn operands(&self, left: Cell, right: Cell) -> (Cell, Cell) {
        if both_ints(left, right) {
            return (left, right);
        }
        (self.heap.deref(left), self.heap.deref(right))
    }

    #[inline(always)]
    pub(super) fn leave_program(&mut self, from_program: bool) {
        self.program_site = select_unpredictable(from_program, self.call_site, self.program_site);
    }

    #[inline(never)]
    pub(super) fn put_record(&mut self, address: usize) -> Cell {
        // SAFETY: the running code owns the record.
        let term =
            self.heap.restore(unsafe { &*std::ptr::with_exposed_provenance::<Record>(address) });
        self.notice_growth_or_interrupt();
        term
    }

    /// Runs the deterministic builtin at `here`. An error gives the address to go on at.
    #[inline(always)]
    pub(super) fn run_in_line(
        &mut self,
        builtin: BuiltinId,
        module: ModuleId,
        args: &[Cell],
        here: Address,
    ) -> Result<bool, Address> {
        self.fuel -= 1;
        self.context = module;
        let (builtin, functor) = self.builtin(builtin);
        let Run::Deterministic(run) = builtin.run else { unreachable_in_code() };
        let succeeded = run(self, args).map_err(|it| self.raise_in_builtin(it, here, functor))?;
        if succeeded {
            self.notice_growth_or_interrupt();
        }
        Ok(succeeded)
    }

    /// Takes dereferenced terms.
    #[inline(always)]
    pub(super) fn inspect(&self, what: Inspection, left: Cell, right: Cell) -> Option<Cell> {
        match what {
            Inspection::Argument => {
                let position = usize::try_from(left.as_int()? - 1).ok()?;
                self.heap.arg_range(right).nth(position).map(|index| self.heap.get(index))
            }
            Inspection::Name | Inspection::Arity if left.is_var() => None,
            Inspection::Name => Some(self.heap.functor(left).map_or(left, |it| it.name().into())),
            Inspection::Arity => Some(Cell::size(self.heap.arg_range(left).len())),
            Inspection::Order => {
                let order = match both_ints(left, right) {
                    true => tagged(left).cmp(&tagged(right)),
                    false => self.order().compare(left, right),
                };
                Some([Atom::LESS, Atom::EQUAL, Atom::GREATER][(order as i8 + 1) as usize].into())
            }
        }
    }

    #[inline(always)]
    pub(super) fn in_order(&self, orders: Orders, left: Cell, right: Cell) -> bool {
        if both_ints(left, right) || left == right {
            return orders.holds_of(tagged(left), tagged(right));
        }
        if orders == Orders::EQUAL || orders == Orders::UNEQUAL {
            let may_be_alike = left.tag() == right.tag() && left.is_pointer() && !left.is_var();
            return (may_be_alike && self.heap.identical(left, right)) == (orders == Orders::EQUAL);
        }
        orders.contains(self.order().compare(left, right))
    }
}

/// The result, if it and both operands are small integers.
#[inline(always)]
pub fn on_small(function: Binary, left: Cell, right: Cell) -> Option<Cell> {
    let untagged = tagged(right).wrapping_sub(Tag::Int as i64);
    let bits = match function {
        _ if !both_ints(left, right) => return None,
        Binary::Add => tagged(left).checked_add(untagged),
        Binary::Subtract => tagged(left).checked_sub(untagged),
        _ => return function.on_small(left.int_value(), right.int_value()).and_then(Cell::try_int),
    };
    bits.map(|bits| Cell::from_bits(bits as u64))
}

/// Copies a few cells, from the first on. A plain loop would be unrolled or become a call, and either costs more.
///
/// # Safety
///
/// There must be room for `count` on both sides.
#[inline(always)]
pub unsafe fn copy_few(from: *const Cell, to: *mut Cell, count: usize) {
    for index in 0..count {
        // SAFETY: the caller's promise.
        unsafe { *to.add(index) = *from.add(index) };
        std::hint::black_box(());
    }
}

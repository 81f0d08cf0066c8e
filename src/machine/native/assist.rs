//! What native code calls for the cases that it has no instructions for.

use crate::arithmetic::Binary;
use crate::compile::{Address, Instr};
use crate::machine::Machine;
use crate::machine::steps::{fetch, unreachable_in_code};
use crate::term::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// No term is either of these: they would point at the first cell of the heap, which is a functor.
pub const LEAVE: u64 = 0;
pub const NO: u64 = 1;

/// [`LEAVE`] for the emulator, [`NO`], or else a value or a yes. The machine comes back too, so
/// that the caller has nothing to keep across the call.
#[repr(C)]
pub struct Reply(u64, *mut Machine);

/// Takes an instruction and two of its operands. For `unify`, the instruction is the next one.
pub type Assistant = extern "sysv64" fn(&mut Machine, Address, Cell, Cell) -> Reply;

type Outcome = Result<Option<Cell>, Address>;

fn holds(holds: bool) -> Option<Cell> {
    holds.then_some(Cell::NIL)
}

#[inline(always)]
fn reply(machine: &mut Machine, work: impl FnOnce(&mut Machine) -> Outcome) -> Reply {
    let outcome = catch_unwind(AssertUnwindSafe(|| work(machine))).unwrap_or_else(|panic| {
        machine.native.panic = Some(panic);
        Err(machine.continuation)
    });
    let word = outcome.map_or_else(
        |address| {
            machine.native.diversion = address;
            LEAVE
        },
        |value| value.map_or(NO, Cell::bits),
    );
    Reply(word, machine)
}

/// Native code runs only while nothing is pending.
#[inline(always)]
fn after_binding(machine: &mut Machine, succeeded: bool, next: Address) -> Outcome {
    if !succeeded {
        machine.pending.clear();
    }
    if machine.has_pending() { Err(next) } else { Ok(holds(succeeded)) }
}

pub extern "sysv64" fn unify(
    machine: &mut Machine,
    next: Address,
    left: Cell,
    right: Cell,
) -> Reply {
    reply(machine, |machine| {
        let unified = machine.unify_dereferenced(left, right);
        after_binding(machine, unified, next)
    })
}

pub extern "sysv64" fn builtin(machine: &mut Machine, here: Address, _: Cell, _: Cell) -> Reply {
    reply(machine, |machine| {
        let Instr::Builtin { builtin, module, count, ref args } = *fetch(&here) else {
            unreachable_in_code()
        };
        let at = machine.locations();
        let args = args.map(|loc| at.get(loc));
        let succeeded = machine.run_in_line(builtin, module, &args[..count.into()], here)?;
        after_binding(machine, succeeded, here.next())
    })
}

/// For the instructions that bind nothing.
pub extern "sysv64" fn compute(
    machine: &mut Machine,
    here: Address,
    left: Cell,
    right: Cell,
) -> Reply {
    reply(machine, |machine| {
        let (left, right) = (machine.heap.deref(left), machine.heap.deref(right));
        let function = match *fetch(&here) {
            Instr::Add { .. } | Instr::AddInt { .. } => Binary::Add,
            Instr::Subtract { .. } => Binary::Subtract,
            Instr::Multiply { .. } => Binary::Multiply,
            Instr::Apply2 { function, .. } | Instr::Apply2Int { function, .. } => function,
            Instr::Apply1 { function, .. } => {
                return machine.apply1(function, left, here).map(Some);
            }
            Instr::Compare { orders, .. } | Instr::CompareInt { orders, .. } => {
                return machine.compare_values(orders, left, right, here).map(holds);
            }
            Instr::Order { orders, .. } => return Ok(holds(machine.in_order(orders, left, right))),
            Instr::Test { test, .. } => return Ok(holds(test.holds(&machine.heap, left))),
            Instr::Inspect { what, .. } => return Ok(machine.inspect(what, left, right)),
            Instr::PutRecord { address, .. } => return Ok(Some(machine.put_record(address))),
            _ => unreachable_in_code(),
        };
        machine.apply2(function, left, right, here).map(Some)
    })
}

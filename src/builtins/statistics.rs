//! What the machine has used.

use crate::error::Error;
use crate::machine::{Machine, Reported};
use crate::term::{Atom, Cell};
use std::time::UNIX_EPOCH;

builtins! {
    /// `Value` is the figure for `Key`: `cputime` in seconds, `inferences`, `memory` in bytes, or
    /// `[Total, SinceLast]` in milliseconds for `runtime` and `walltime`.
    fn statistics(machine, key: Atom, value: Cell) {
        let (cpu, wall) = (machine.arithmetic.cpu_seconds(), machine.arithmetic.wall_seconds());
        let (used, heap) =
            (Cell::size(machine.memory_in_use()), Cell::size(size_of_val(machine.heap.cells())));
        let rest = Cell::int(used.int_value() - heap.int_value());
        let figure = match machine.program.atoms.text(key) {
            "cputime" | "process_cputime" => machine.heap.float(cpu),
            "runtime" => since_last(machine, cpu, |last| &mut last.cpu),
            "walltime" => since_last(machine, wall, |last| &mut last.wall),
            "real_time" => machine.heap.list([Cell::int(wall as i64), Cell::int(0)]),
            "system_time" => machine.heap.list([Cell::int(0); 2]),
            "inferences" => Cell::int(machine.inferences() as i64),
            "epoch" | "process_epoch" => {
                let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
                machine.heap.float(now - wall)
            }
            "errors" => Cell::size(machine.program.messages.errors),
            "threads" => Cell::int(1),
            "stacks" => machine.heap.list([heap, rest]),
            "atoms" => Cell::size(machine.program.atoms.count()),
            "collections" => Cell::int(machine.collections() as i64),
            "stack_limit" => Cell::size(machine.limits.stack_limit()),
            "globalused" | "global" => heap,
            "stack" | "heapused" => used,
            "localused" | "trailused" | "local" | "trail" => rest,
            "memory" | "core" | "program" | "global_stack" | "local_stack" => {
                machine.heap.list([used, Cell::int(0)])
            }
            _ => return Err(Error::domain("key", key)),
        };
        Ok(machine.unify(value, figure))
    }

    /// Collects the heap's garbage before the next call.
    fn garbage_collect(machine) {
        machine.request_collection();
        Ok(true)
    }
}

fn since_last(machine: &mut Machine, seconds: f64, last: fn(&mut Reported) -> &mut i64) -> Cell {
    let now = (seconds * 1000.0) as i64;
    let before = std::mem::replace(last(&mut machine.reported), now);
    machine.heap.list([Cell::int(now), Cell::int(now - before)])
}

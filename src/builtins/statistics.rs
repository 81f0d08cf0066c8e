//! What the machine has used.

use crate::compile::ModuleId;
use crate::database::Procedure;
use crate::error::Error;
use crate::machine::{Goal, Machine, Reported};
use crate::term::{Atom, Cell, Functor};

builtins! {
    /// `Value` is the figure for `Key`: `cputime` in seconds, `inferences`, `memory` in bytes, or
    /// `[Total, SinceLast]` in milliseconds for `runtime` and `walltime`.
    fn statistics(machine, key: Atom, value: Cell) {
        let (cpu, wall) = (machine.host.processor_time().as_secs_f64(), machine.host.now().0.as_secs_f64());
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
            "epoch" | "process_epoch" => machine.heap.float(machine.host.date().as_secs_f64() - wall),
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

    /// Fails if a profile is being taken already.
    fn "$begin_profile"(machine) {
        Ok(machine.begin_profile())
    }

    /// `Costs` has `cost(Predicate, Calls, Seconds)` for what has run since `'$begin_profile'/0`.
    fn "$end_profile"(machine, costs: Cell) {
        let mut rows = Vec::new();
        for (pred, cost) in machine.end_profile().map(|it| it.costs).unwrap_or_default() {
            let (module, functor) = (machine.program.db[pred].module, machine.program.db[pred].functor);
            let name = machine.program.atoms.text(functor.name());
            // A tabled predicate's clauses are run by a call of its wrapper.
            let inner = name.strip_suffix(Procedure::TABLED_SUFFIX).map(str::to_owned);
            let calls = Cell::int(if inner.is_some() { 0 } else { cost.calls as i64 });
            let name = inner.map_or(functor.name(), |name| machine.program.atoms.intern(&name));
            let mut term = machine.heap.indicator(Functor::new(name, functor.arity()));
            if module != ModuleId::USER && machine.program.db[pred].procedure().is_some() {
                term = machine.qualified(Goal { module, term });
            }
            let seconds = machine.heap.float(cost.time.as_secs_f64());
            rows.push(machine.term("cost", &[term, calls, seconds]));
        }
        let rows = machine.heap.list(rows);
        Ok(machine.unify(costs, rows))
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

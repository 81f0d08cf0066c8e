//! Counts towards the memory limit what builtins keep in odd places, such as flags and sources.

use crate::machine::{Extension, Machine};
use crate::term::{Cell, Record};

#[derive(Default)]
struct Held(usize);

impl Extension for Held {
    fn memory_bytes(&self) -> usize {
        self.0
    }
}

pub fn hold(machine: &mut Machine, bytes: usize) {
    machine.state::<Held>().0 += bytes;
}

/// Stops counting records that are no longer kept.
pub fn release<'a>(machine: &mut Machine, records: impl IntoIterator<Item = &'a Record>) {
    let held = machine.state::<Held>();
    // The host may have put one there itself.
    held.0 = held.0.saturating_sub(records.into_iter().map(Record::memory_bytes).sum());
}

/// A record of `term` that counts until it is released.
pub fn record(machine: &mut Machine, term: Cell) -> Record {
    let record = machine.record(term);
    hold(machine, record.memory_bytes());
    record
}

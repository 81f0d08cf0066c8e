//! The clock, and waiting for time to pass or for a key.

use super::permission::permit_waiting;
use super::port::stream_term;
use super::{Content, Port};
use crate::error::{Abort, Error};
use crate::host::key_by_key;
use crate::stream::StreamId;
use crate::term::{Cell, Number};
use std::time::Duration;

/// How long a sleep goes without looking for an interrupt.
const NAP: Duration = Duration::from_millis(20);
const CONTROL_C: char = '\x03';

builtins! {
    /// `Seconds` have passed since the start of 1970, as a float.
    fn get_time(machine, seconds: Cell) {
        let now = machine.heap.float(machine.host.date().as_secs_f64());
        Ok(machine.unify(seconds, now))
    }

    /// Waits for `Seconds`, which may have a fraction.
    fn sleep(machine, seconds: Number) {
        if seconds.to_f64().is_nan() {
            return Err(Error::domain("not_less_than_zero", &seconds));
        }
        permit_waiting(machine)?;
        let wanted =
            Duration::try_from_secs_f64(seconds.to_f64().max(0.0)).unwrap_or(Duration::MAX);
        machine.check_interrupts()?;
        // What has been written should be seen during the wait.
        machine.streams.user_output().flush_unasked();
        let end = machine.host.now() + wanted;
        while let left = end - machine.host.now() && !left.is_zero() {
            machine.host.sleep(left.min(NAP));
            machine.check_interrupts()?;
            if machine.has_come(machine.limits.next_ring) {
                machine.ring_alarms();
                let left = machine.heap.float((end - machine.host.now()).as_secs_f64());
                let rest = machine.term("sleep", &[left]);
                machine.schedule(rest);
                break;
            }
        }
        Ok(true)
    }

    /// Has `'$ring_alarms'` called after `Seconds`, which may be `inf`.
    fn "$set_next_ring"(machine, seconds: Number) {
        let wait = Duration::try_from_secs_f64(seconds.to_f64().max(0.0)).ok();
        machine.limits.next_ring = wait.map(|wait| machine.host.now() + wait);
        Ok(true)
    }

    /// `Code` is the next key pressed, with no wait for Enter. If standard input is no terminal,
    /// it is the first visible character of the next line. It is -1 at the end.
    fn get_single_char(machine, code: Cell) {
        let stream = stream_term(machine, StreamId::USER_INPUT);
        let port = Port::input(machine, Some(stream), Content::Any)?;
        let key = if port.stream(machine).is_terminal {
            port.reading(machine, |input| key_by_key(|| input.get()))?
        } else {
            let line = port.reading(machine, |input| input.read_line())?;
            line.map(|line| line.trim_start().chars().next().unwrap_or('\n'))
        };
        if key == Some(CONTROL_C) {
            return Err(Abort::Interrupt.into());
        }
        Ok(machine.unify(code, Cell::int(key.map_or(-1, |key| key as i64))))
    }
}

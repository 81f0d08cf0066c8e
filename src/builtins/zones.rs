//! The local time zone. It is UTC in a sandbox, and where the host knows of none.

use crate::host::Zone;
use crate::machine::Machine;
use crate::stream::Access;
use crate::term::Cell;

builtins! {
    /// Local time is `West` seconds behind UTC at the `Seconds` since 1970, which are counted on
    /// the `utc` or the `local` `Clock`.
    fn "$local_zone"(machine, seconds: i64, clock: Cell, west: Cell, name: Cell, summer: Cell) {
        let is_local = clock == machine.atom("local");
        let utc = || Zone { east: 0, abbreviation: "UTC".into(), is_summer: false };
        let Zone { east, abbreviation, is_summer } = zone(machine, seconds, is_local).unwrap_or_else(utc);
        let found = [Cell::int((-east).into()), machine.atom(&abbreviation), machine.atom(&is_summer.to_string())];
        Ok([west, name, summer].into_iter().zip(found).all(|(term, value)| machine.unify(term, value)))
    }
}

fn zone(machine: &mut Machine, seconds: i64, is_local: bool) -> Option<Zone> {
    if machine.streams.access == Access::Sandbox {
        return None;
    }
    let name = machine.streams.environment.get("TZ").cloned();
    let name = name.unwrap_or_else(|| std::env::var("TZ").ok());
    let name = name.as_deref().map(|name| name.trim_start_matches(':'));
    if matches!(name, Some("" | "UTC")) {
        return None;
    }
    let zone = machine.host.zone(name, seconds, is_local);
    if let (None, Some(name)) = (&zone, name) {
        let has_zones = cfg!(feature = "time-zones") || !machine.host.has_system();
        let why = if has_zones { "is unknown" } else { "needs the feature `time-zones`" };
        machine.warn_not_honoured(&format!("the time zone `{name}`, which {why},"));
    }
    zone
}

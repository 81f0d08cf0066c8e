//! The local time zone. It is UTC in a sandbox, and without the feature `time-zones`.

use crate::term::Cell;

builtins! {
    /// Local time is `West` seconds behind UTC at the `Seconds` since 1970, which are counted on
    /// the `utc` or the `local` `Clock`.
    fn "$local_zone"(machine, seconds: i64, clock: Cell, west: Cell, name: Cell, summer: Cell) {
        let is_local = clock == machine.atom("local");
        let (east, abbreviation, is_summer) =
            local::rule(machine, seconds, is_local).unwrap_or((0, "UTC".into(), false));
        let found = [Cell::int((-east).into()), machine.atom(&abbreviation), machine.atom(&is_summer.to_string())];
        Ok([west, name, summer].into_iter().zip(found).all(|(term, value)| machine.unify(term, value)))
    }
}

mod local {
    use crate::machine::Machine;
    use crate::stream::Access;

    /// Seconds east of Greenwich, the name for that, and whether it is summer time.
    type Rule = (i32, String, bool);

    pub fn rule(machine: &mut Machine, seconds: i64, is_local: bool) -> Option<Rule> {
        if machine.streams.access == Access::Sandbox {
            return None;
        }
        let name = machine.streams.environment.get("TZ").cloned();
        let name = name.unwrap_or_else(|| std::env::var("TZ").ok());
        let name = name.as_deref().map(|name| name.trim_start_matches(':'));
        if matches!(name, Some("" | "UTC")) {
            return None;
        }
        let rule = look_up(name, seconds, is_local);
        if let (None, Some(name)) = (&rule, name) {
            let why = if cfg!(feature = "time-zones") {
                "is unknown"
            } else {
                "needs the feature `time-zones`"
            };
            machine.warn_not_honoured(&format!("the time zone `{name}`, which {why},"));
        }
        rule
    }

    #[cfg(feature = "time-zones")]
    fn look_up(name: Option<&str>, seconds: i64, is_local: bool) -> Option<Rule> {
        use jiff::{Timestamp, tz::TimeZone};

        const MARGIN: i64 = 3 * 86_400;
        let zone = match name.filter(|&name| name != "/etc/localtime") {
            Some(name) => {
                let known = name.rsplit("zoneinfo/").next()?;
                TimeZone::get(known).or_else(|_| TimeZone::posix(name)).ok()?
            }
            None => TimeZone::try_system().ok()?,
        };
        let (first, last) = (Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
        let mut moment =
            Timestamp::from_second(seconds.clamp(first + MARGIN, last - MARGIN)).ok()?;
        if is_local {
            moment = zone.to_timestamp(TimeZone::UTC.to_datetime(moment)).ok()?;
        }
        let found = zone.to_offset_info(moment);
        Some((found.offset().seconds(), found.abbreviation().into(), found.dst().is_dst()))
    }

    #[cfg(not(feature = "time-zones"))]
    fn look_up(_: Option<&str>, _: i64, _: bool) -> Option<Rule> {
        None
    }
}

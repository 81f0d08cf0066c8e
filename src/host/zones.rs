//! The time zones that the system knows. It has none without the feature `time-zones`.

use super::Zone;

#[cfg(feature = "time-zones")]
pub fn look_up(name: Option<&str>, seconds: i64, is_local: bool) -> Option<Zone> {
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
    let mut moment = Timestamp::from_second(seconds.clamp(first + MARGIN, last - MARGIN)).ok()?;
    if is_local {
        moment = zone.to_timestamp(TimeZone::UTC.to_datetime(moment)).ok()?;
    }
    let found = zone.to_offset_info(moment);
    let (east, is_summer) = (found.offset().seconds(), found.dst().is_dst());
    Some(Zone { east, abbreviation: found.abbreviation().into(), is_summer })
}

#[cfg(not(feature = "time-zones"))]
pub fn look_up(_: Option<&str>, _: i64, _: bool) -> Option<Zone> {
    None
}

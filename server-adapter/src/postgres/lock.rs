//! A zone's advisory lock, which is held by the session of the process that runs it.

use super::link::{Link, Unavailable};

/// The first half of each lock's key: "WWLK". The second is the zone's number, or 0 for the world as a whole.
const CLASS: i32 = 0x5757_4c4b;

/// A table of each zone that is locked, and the session that holds it.
pub(super) const HOLDERS: &str = "(
    SELECT objid::bigint::integer AS zone, pid FROM pg_locks
    WHERE locktype = 'advisory' AND classid = 1465338955 AND objid <> 0 AND objsubid = 2 AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS holders";
const _: () = assert!(CLASS == 1_465_338_955);

/// Takes it for as long as the session lasts, if it is free.
pub(super) fn try_take(link: &mut Link, zone: i32) -> Result<bool, Unavailable> {
    Ok(link.value("SELECT pg_try_advisory_lock($1, $2)", &[&CLASS, &zone])? == Some(true))
}

/// Takes it for the open transaction, if it is free.
pub(super) fn try_borrow(link: &mut Link, zone: i32) -> Result<bool, Unavailable> {
    Ok(link.value("SELECT pg_try_advisory_xact_lock($1, $2)", &[&CLASS, &zone])? == Some(true))
}

/// Begins a transaction beside which no other changes what zones there are.
pub(super) fn begin_alone(link: &mut Link) -> Result<(), Unavailable> {
    link.begin()?;
    link.execute("SELECT pg_advisory_xact_lock($1, 0)", &[&CLASS]).map(drop)
}

/// Ends a session if it still holds the lock. Whatever it has not committed is undone, and it can write no more.
pub(super) fn break_off(link: &mut Link, zone: i32, pid: i32) -> Result<(), Unavailable> {
    let end = format!("SELECT pg_terminate_backend(pid) FROM {HOLDERS} WHERE zone = $1 AND pid = $2");
    link.execute(&end, &[&zone, &pid]).map(drop)
}

/// Lets go of it, and wakes the standbys.
pub(super) fn release(link: &mut Link) -> Result<(), Unavailable> {
    link.script("SELECT pg_advisory_unlock_all(); DELETE FROM processes WHERE pid = pg_backend_pid(); NOTIFY wallwalk")
}

//! A standby's thread: it waits for a zone's lock, and ends the session of a holder that has frozen.

use std::sync::Mutex;
use std::sync::{Arc, Weak, mpsc};
use std::thread::sleep;
use std::time::Duration;

use super::Database;
use super::atlas::{Atlas, Process};
use super::link::{Link, get};
use super::lock::{self as zone_lock, HOLDERS};
use crate::store::{Failure, lock};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// A holder that shows no sign of life at so many looks in a row has frozen. They take longer than its lease.
const QUIET_LOOKS: u32 = 8;
/// When the database is back, the process that had the zone gets this long to take it again, and keep its players.
const PRECEDENCE: Duration = Duration::from_millis(1500);

/// What a standby knows.
#[derive(Clone, Default)]
pub(super) struct Outlook {
    pub atlas: Arc<Atlas>,
    /// The process that runs the zone has beaten since the last look.
    pub is_running: bool,
    pub fault: Option<String>,
}

/// Sends the session once it holds the lock. It ends then, or when nobody has the outlook any more.
pub(super) fn watch(
    database: &Database,
    process: &Process,
    outlook: &Weak<Mutex<Outlook>>,
    won: &mpsc::Sender<Link>,
) {
    let mut pause = Duration::ZERO;
    while outlook.strong_count() > 0 {
        match wait_for_lock(database, process, outlook, pause) {
            Ok(link) => return link.into_iter().for_each(|link| _ = won.send(link)),
            Err(cause) => {
                let fault = format!("the database cannot be reached: {cause}");
                tell(outlook, |it| {
                    if it.fault.is_none() {
                        tracing::warn!("{fault}");
                    }
                    (it.fault, it.is_running) = (Some(fault), false);
                });
            }
        }
        pause = PRECEDENCE;
        sleep(LOOK_EVERY);
    }
}

fn tell(outlook: &Weak<Mutex<Outlook>>, change: impl FnOnce(&mut Outlook)) {
    if let Some(outlook) = outlook.upgrade() {
        change(&mut lock(&outlook));
    }
}

fn wait_for_lock(
    database: &Database,
    process: &Process,
    outlook: &Weak<Mutex<Outlook>>,
    pause: Duration,
) -> Result<Option<Link>, Failure> {
    let (mut link, zone) = (Link::new(database)?, process.zone);
    process.announce(&mut link)?;
    sleep(pause);
    let (mut beat, mut sign, mut quiet, mut is_notified) = (None, None, 0, true);
    while outlook.strong_count() > 0 {
        if zone_lock::try_take(&mut link, zone)? {
            return Ok(Some(link));
        }
        if is_notified {
            let atlas = Arc::new(Atlas::read(&mut link)?);
            tell(outlook, |it| it.atlas = atlas);
        }
        let last = beat.replace(link.value::<i64>("SELECT beat FROM beats WHERE zone = $1", &[&zone])?);
        let has_beaten = last.is_some() && last != beat;
        // Only a look that has waited its whole time counts for a quiet one.
        if has_beaten || !is_notified {
            tell(outlook, |it| (it.is_running, it.fault) = (has_beaten, None));
            let now = if has_beaten { None } else { sign_of_life(&mut link, zone)? };
            quiet =
                if now.is_some() && now == std::mem::replace(&mut sign, now.clone()) { quiet + 1 } else { 0 };
        }
        if let Some((pid, _)) = sign.take_if(|_| quiet >= QUIET_LOOKS) {
            tracing::warn!("the process that runs the zone has frozen, and is put out");
            zone_lock::break_off(&mut link, zone, pid)?;
            sleep(LOOK_EVERY / 10);
            continue;
        }
        is_notified = link.is_notified(LOOK_EVERY)?;
    }
    zone_lock::release(&mut link)?;
    Ok(None)
}

/// The holder's session, and when it last began or ended a statement; `None` while the database works for it.
fn sign_of_life(link: &mut Link, zone: i32) -> Result<Option<(i32, Option<String>)>, Failure> {
    let query = format!(
        "SELECT pid, state_change::text FROM {HOLDERS} JOIN pg_stat_activity USING (pid)
         WHERE zone = $1 AND (state IS DISTINCT FROM 'active' OR wait_event_type = 'Client')"
    );
    link.query(&query, &[&zone])?.first().map(|row| Ok((get(row, 0)?, get(row, 1)?))).transpose()
}

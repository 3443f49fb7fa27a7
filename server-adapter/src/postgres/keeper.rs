//! The thread that holds a zone's lock: it commits the saves, beats, and reads what the neighbours have written.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use wallwalk_core::Territory;
use wallwalk_core::sync::Checkpoint;

use super::atlas::{Atlas, Process};
use super::desk::{Ended, LEASE, News, Save, Shared};
use super::homes::{self, Move};
use super::link::{Link, Unavailable, get};
use super::strip::Strip;
use super::writer::Writer;
use super::{Database, lock as zone_lock};
use crate::store::{Failure, history, lock, write};

const READ_EVERY: Duration = Duration::from_millis(100);
/// A zone in which nothing moves still beats this often.
const BEAT_EVERY: Duration = Duration::from_millis(290);
const RETRY_AFTER: Duration = Duration::from_millis(250);
/// A zone that is cut off for this long sends its clients away, since a standby may not be.
const GIVE_UP_AFTER: Duration = Duration::from_secs(10);

const TAKEN_OVER: Ended = Ended("another process has taken it over");

/// The state of a zone's row. A write goes through only if it is still this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fence {
    pub zone: i32,
    pub epoch: i64,
    pub revision: i64,
}

impl Fence {
    /// Commits what has been written as the next revision, if anything has.
    pub fn commit(&mut self, link: &mut Link, has_built: bool) -> Result<(), Failure> {
        let raise =
            "UPDATE zones SET revision = $3 + 1::bigint, built = CASE WHEN $4 THEN $3 + 1 ELSE built END
            WHERE zone = $1 AND epoch = $2 AND revision = $3";
        if link.in_transaction() {
            if link.execute(raise, &[&self.zone, &self.epoch, &self.revision, &has_built])? != 1 {
                return Err(TAKEN_OVER.into());
            }
            link.commit()?;
            self.revision += 1;
        }
        Ok(())
    }
}

/// A zone's territory, and those of its neighbours within so many chunks.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layout {
    pub own: Option<Territory>,
    pub neighbours: Vec<(i32, Territory)>,
    pub strip: u8,
}

impl Layout {
    pub fn of(atlas: &Atlas, zone: i32, strip: u8) -> Self {
        Self { own: atlas.territory(zone), neighbours: atlas.neighbours(zone, strip), strip }
    }
}

pub(super) struct Keeper {
    pub shared: Arc<Shared>,
    pub database: Database,
    pub process: Process,
    /// The session that holds the lock, or did last.
    pub pid: i32,
    pub fence: Fence,
    pub layout: Layout,
    pub strip: Option<Strip>,
    pub stored: Checkpoint,
    /// The players whose home it is as of that; `None` in a zone that stands alone.
    pub residents: Option<HashSet<u64>>,
    pub deeds_kept: u32,
    pub work: Work,
}

#[derive(Default)]
pub(super) struct Work {
    /// It is tried until it is known to be committed, and only then is a later one taken.
    save: Option<Save>,
    lookups: BTreeMap<u64, bool>,
    entities: Vec<u8>,
    has_new_entities: bool,
    beats: i64,
    beat_at: Option<Instant>,
    read_at: Option<Instant>,
}

impl Keeper {
    pub fn run(mut self, link: Link) {
        let (mut link, mut cut_off_at) = (Some(link), None);
        let meter = metrics::histogram!("wallwalk_save_seconds");
        let ended = loop {
            let (is_last, is_ticking) = self.wait();
            let (began, had_save) = (Instant::now(), self.work.save.is_some());
            let outcome = match &mut link {
                Some(link) => self.work(link, is_ticking && !is_last),
                None => self.reconnect().map(|new| link = Some(new)),
            };
            match outcome {
                Ok(()) if had_save && self.work.save.is_none() => meter.record(began.elapsed()),
                Ok(()) => {}
                Err(cause) => {
                    link.take_if(|link| link.roll_back().is_err());
                    let mut desk = lock(&self.shared.desk);
                    (desk.fault, desk.leased_at) =
                        (Some(format!("the database cannot be written: {cause}")), None);
                    if let Some(&ended) = cause.downcast_ref() {
                        break Some(ended);
                    } else if link.is_none() && cut_off_at.get_or_insert(began).elapsed() > GIVE_UP_AFTER {
                        break Some(Ended("it is cut off from the database"));
                    } else if is_last {
                        break None;
                    }
                    drop(self.shared.wake.wait_timeout_while(desk, RETRY_AFTER, |desk| !desk.closing));
                    continue;
                }
            }
            cut_off_at = None;
            if is_last && self.work.save.is_none() && lock(&self.shared.desk).next.is_none() {
                break None;
            }
        };
        // The lock goes with the session anyway.
        _ = link.as_mut().map(zone_lock::release);
        let mut desk = lock(&self.shared.desk);
        (desk.ended, desk.closed, desk.leased_at) = (ended, true, None);
        self.shared.wake.notify_all();
    }

    /// Waits for work and takes it. Says whether the zone is closing, and whether its tick runs.
    fn wait(&mut self) -> (bool, bool) {
        let (work, desk) = (&mut self.work, lock(&self.shared.desk));
        let since = work.read_at.filter(|_| work.save.is_none()).map_or(READ_EVERY, |then| then.elapsed());
        let is_idle =
            |desk: &mut super::desk::Desk| desk.next.is_none() && desk.lookups.is_empty() && !desk.closing;
        let woken = self.shared.wake.wait_timeout_while(desk, READ_EVERY.saturating_sub(since), is_idle);
        let mut desk = woken.unwrap_or_else(PoisonError::into_inner).0;
        if work.save.is_none() {
            work.save = desk.next.take();
            work.lookups.append(&mut desk.lookups);
        }
        if std::mem::take(&mut desk.rereads) {
            self.strip.iter_mut().for_each(Strip::start_over);
        }
        if let Some(entities) = desk.entities.take().filter(|entities| *entities != work.entities) {
            (work.entities, work.has_new_entities) = (entities, true);
        }
        (desk.closing, desk.ticked_at.is_none_or(|then| then.elapsed() < LEASE))
    }

    /// A zone whose tick hangs does not beat, so that its standby takes over.
    pub fn work(&mut self, link: &mut Link, beats: bool) -> Result<(), Failure> {
        self.commit(link)?;
        let (began, mut news) = (Instant::now(), Vec::new());
        let is_due = self.work.read_at.is_none_or(|then| then.elapsed() >= READ_EVERY);
        if is_due {
            self.work.read_at = Some(began);
        }
        let outcome = self.look_up(link, &mut news).and_then(|()| match is_due && beats {
            true => self.beat(link, &mut news),
            false => Ok(false),
        });
        let mut desk = lock(&self.shared.desk);
        desk.news.append(&mut news);
        if outcome? {
            (desk.fault, desk.leased_at) = (None, Some(began));
        }
        Ok(())
    }

    fn commit(&mut self, link: &mut Link) -> Result<(), Failure> {
        let Some(Save { state, entries, moves, .. }) = &self.work.save else { return Ok(()) };
        let mut moved = BTreeMap::new();
        moved.extend(moves.iter().filter_map(home_after));
        let at_home = |player| {
            let was = self.residents.as_ref().is_none_or(|all| all.contains(&player));
            if !was && !moved.contains_key(&player) {
                tracing::error!(
                    player,
                    "a change to the profile of a player who is not this zone's is not kept"
                );
            }
            moved.get(&player).copied().unwrap_or(was)
        };
        let mut writer = Writer::new(link, self.fence.zone, self.fence.revision + 1);
        write::changes(&mut writer, (&self.stored, state), &at_home)?;
        history::write(&mut writer, entries, state.world().catalogue(), self.deeds_kept)?;
        writer.flush()?;
        let has_built = writer.has_built;
        homes::write(link, self.fence.zone, moves)?;
        self.fence.commit(link, has_built)?;
        self.note_committed();
        Ok(())
    }

    fn note_committed(&mut self) {
        let Some(Save { number, state, moves, .. }) = self.work.save.take() else { return };
        self.shared.durable.store(number, Ordering::Release);
        self.stored = state;
        if let Some(residents) = &mut self.residents {
            for (player, is_home) in moves.iter().filter_map(home_after) {
                _ = if is_home { residents.insert(player) } else { residents.remove(&player) };
            }
        }
    }

    fn look_up(&mut self, link: &mut Link, news: &mut Vec<News>) -> Result<(), Failure> {
        if !self.work.lookups.is_empty() {
            news.push(News::Found(homes::look_up(link, self.fence.zone, &self.work.lookups)?));
            self.work.lookups.clear();
        }
        Ok(())
    }

    /// Says whether it has written a beat.
    fn beat(&mut self, link: &mut Link, news: &mut Vec<News>) -> Result<bool, Failure> {
        let work = &mut self.work;
        let is_due = work.has_new_entities || work.beat_at.is_none_or(|then| then.elapsed() >= BEAT_EVERY);
        if is_due {
            (work.beats, work.beat_at) = (work.beats + 1, work.read_at);
            link.execute(
                "INSERT INTO beats VALUES ($1, $2, $3) ON CONFLICT (zone) DO UPDATE SET beat = $2, entities = $3",
                &[&self.fence.zone, &(self.fence.epoch << 36 | work.beats), &work.entities],
            )?;
            work.has_new_entities = false;
        }
        if let Some(strip) = &mut self.strip {
            strip.read(link, news)?;
        }
        if link.is_notified(Duration::ZERO)? {
            let atlas = Atlas::read(link)?;
            if Layout::of(&atlas, self.fence.zone, self.layout.strip) != self.layout {
                return Err(Ended("its neighbours have been defined anew").into());
            }
            news.push(News::Atlas(Arc::new(atlas)));
        }
        Ok(is_due)
    }

    /// Takes the lock again, and goes on only if nobody has had the zone meanwhile.
    fn reconnect(&mut self) -> Result<Link, Failure> {
        let (mut link, zone) = (Link::new(&self.database)?, self.fence.zone);
        let has_lock = zone_lock::try_take(&mut link, zone)?;
        let rows =
            link.query("SELECT epoch, revision, pg_backend_pid() FROM zones WHERE zone = $1", &[&zone])?;
        let row = rows
            .first()
            .filter(|row| get::<i64>(row, 0).is_ok_and(|it| it == self.fence.epoch))
            .ok_or(TAKEN_OVER)?;
        if !has_lock {
            // The database may not know yet that the last session is lost.
            zone_lock::break_off(&mut link, zone, self.pid)?;
            return Err(Unavailable::new("another session holds the zone").into());
        }
        match get::<i64>(row, 1)? - self.fence.revision {
            0 => {}
            // The commit went through, and only its answer was lost.
            1 if self.work.save.is_some() => {
                self.fence.revision += 1;
                self.note_committed();
            }
            _ => return Err(Ended("the database is not as it left it").into()),
        }
        self.pid = get(row, 2)?;
        self.process.announce(&mut link)?;
        Ok(link)
    }
}

/// A player, and whether the zone is their home after a move that changes that.
fn home_after(one: &Move) -> Option<(u64, bool)> {
    match *one {
        Move::Arrived(player) => Some((player, true)),
        Move::Left { player, .. } => Some((player, false)),
        Move::Visa(..) => None,
    }
}

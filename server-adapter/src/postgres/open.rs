//! Starting to run a zone, once its lock is held: reading it, or for a new one writing it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use wallwalk_core::sync::{Checkpoint, wire};
use wallwalk_core::zone::ClaimId;
use wallwalk_core::{Change, Insertion, PieceId, World, Zone};

use super::atlas::{Atlas, Process};
use super::desk::{News, Shared, Term};
use super::keeper::{Fence, Keeper, Layout};
use super::link::{Link, get};
use super::reader::Reader;
use super::strip::Strip;
use super::writer::Writer;
use super::{Frontier, Standby, homes, schema};
use crate::host::Host;
use crate::store::ground::Ground;
use crate::store::{Failure, History, lock, read, write};

/// The session of a process that reads its zone says this often that it is alive.
const PING_EVERY: Duration = Duration::from_millis(500);

impl Standby {
    /// Makes a zone as the database has it, has the game host it, and starts the thread that keeps it.
    pub(super) fn open<T>(
        &self,
        mut link: Link,
        (process, history): (&Process, &History),
        mut zone: Zone,
        host: impl FnOnce(Zone) -> Result<(Host, T), Failure>,
    ) -> Result<(Host, T), Failure> {
        let atlas = Atlas::read(&mut link)?;
        if atlas.find(&self.name) != Some(self.zone) || atlas.territory(self.zone) != self.territory {
            return Err("it has been defined anew since this process started: start it again".into());
        }
        let take =
            "UPDATE zones SET epoch = epoch + 1 WHERE zone = $1 RETURNING epoch, revision, pg_backend_pid()";
        let row = link.query(take, &[&self.zone])?.pop().ok_or("it has been removed")?;
        let (mut fence, pid) =
            (Fence { zone: self.zone, epoch: get(&row, 0)?, revision: get(&row, 1)? }, get(&row, 2)?);
        link.script("NOTIFY wallwalk")?;
        // Before the profiles, so that each of these has theirs. One who is handed over meanwhile is looked up on joining.
        let residents = self.territory.map(|_| homes::residents(&mut link, self.zone)).transpose()?;

        let (stored, (mut host, rest)) = while_pinging(&mut link, |link| {
            self.restore(link, &mut fence, &mut zone)?;
            Ok::<_, Failure>((Checkpoint::of(&zone), host(zone)?))
        })?;
        let layout = Layout::of(&atlas, self.zone, host.options().view as u8 + 1);
        unload_the_rest(host.zone_mut().world_mut(), &layout)?;
        let (shared, visas) = (Arc::new(Shared::default()), homes::visas(&mut link, self.zone)?);
        let frontier = Frontier::new(shared.clone(), (self.zone, layout.clone()), residents.clone(), visas);

        let neighbours: Vec<_> = layout.neighbours.iter().map(|it| it.0).collect();
        let reach = layout.own.filter(|_| !neighbours.is_empty()).map(|own| own.grown(layout.strip));
        let mut keeper = Keeper {
            shared: shared.clone(),
            database: self.database.clone(),
            process: process.clone(),
            strip: reach.map(|reach| Strip::new(reach, neighbours, history.catalogue.clone())),
            deeds_kept: self.store.history,
            work: Default::default(),
            pid,
            fence,
            layout,
            stored,
            residents,
        };
        lock(&shared.desk).news.push(News::Atlas(Arc::new(atlas)));
        keeper.work(&mut link, true)?;
        thread::Builder::new().name("wallwalk-store".into()).spawn(move || keeper.run(link))?;
        lock(&history.staged).clear();
        Ok((host.in_world(Term { shared, history: history.clone(), saves: 0 }, frontier), rest))
    }

    /// Fails if the terrain is not the zone's, and gives that and the zone's.
    pub(super) fn check_ground(
        &self,
        link: &Mutex<&mut Link>,
        world: &World,
    ) -> Result<[Ground; 2], Failure> {
        let ground = Ground::of(world, &self.store.terrain_name);
        let stored = Ground::read(&Reader { link, zones: &[self.zone] })?;
        if !self.store.accept_terrain {
            ground.check(&stored)?;
        }
        Ok([ground, stored])
    }

    fn restore(&self, link: &Mutex<&mut Link>, fence: &mut Fence, zone: &mut Zone) -> Result<(), Failure> {
        wire::keep_edits(zone.world_mut())?;
        let [ground, stored] = self.check_ground(link, zone.world())?;
        let exists =
            lock(link).value::<i32>("SELECT zone FROM counters WHERE zone = $1", &[&self.zone])?.is_some();
        if exists {
            lock(link).begin_reading()?;
            read::restore(&Reader { link, zones: &[self.zone] }, zone, self.store.accept_terrain)?;
            lock(link).commit()?;
        } else if self.territory.is_some() {
            let first = schema::take_ids(&mut lock(link), 0)?;
            keep_own(zone, first)?;
            // Some may have been sent here already.
            read::restore_players(&Reader { link, zones: &[self.zone] }, zone)?;
        }
        zone.take_events();

        let (mut link, state) = (lock(link), Checkpoint::of(zone));
        let mut writer = Writer::new(&mut link, self.zone, fence.revision + 1);
        if !exists {
            let empty = Checkpoint::of(&Zone::new(World::new(zone.world().catalogue().clone())));
            write::changes(&mut writer, (&empty, &state), &|_| self.territory.is_none())?;
            write::counters(&mut writer, state.next_ids())?;
        }
        ground.write(&mut writer, &stored)?;
        writer.flush()?;
        fence.commit(&mut link, !exists)?;
        let (verb, pieces) = (if exists { "opened" } else { "made" }, zone.world().piece_count());
        tracing::info!("{verb} the zone {} in {}, with {pieces} pieces", self.name, self.database);
        Ok(())
    }
}

/// Leaves a new zone the pieces and claims that are all in its territory, under ids from the first of its block.
fn keep_own(zone: &mut Zone, first: u64) -> Result<(), Failure> {
    let (pieces, claims): (Vec<_>, Vec<_>) = (zone.world().pieces().collect(), zone.claims().collect());
    zone.skip_ids(PieceId::from_key(first), ClaimId::from_key(first));
    let world = zone.world_mut();
    let own: Vec<_> = pieces.iter().filter(|piece| world.owns(piece.origin.tile())).collect();
    world.change_many(pieces.iter().map(|piece| Change::Remove(piece.id)));
    let anew = |&piece| {
        let mut insertion = Insertion::from(piece);
        insertion.id = None;
        Change::Insert(insertion)
    };
    let across = world.change_many(own.iter().map(anew)).iter().filter(|outcome| outcome.is_err()).count();
    if across > 0 {
        tracing::warn!(
            "{across} of the pieces that the zone starts with lie across its border, and are left out"
        );
    }
    for (id, mut claim) in claims {
        zone.unclaim(id)?;
        if let Some(area) = zone.world().territory().and_then(|own| super::transfer::clipped(claim.area, own))
        {
            claim.area = area;
            zone.claim(claim)?;
        }
    }
    Ok(())
}

/// Leaves only the terrain of the zone and of its strip. So nobody walks where no zone is.
fn unload_the_rest(world: &mut World, Layout { own, neighbours, strip }: &Layout) -> Result<(), Failure> {
    let Some(own) = *own else { return Ok(()) };
    for chunk in world.chunks() {
        let tile = chunk.corner();
        let is_mirrored = own.grown(*strip).contains(tile) && neighbours.iter().any(|it| it.1.contains(tile));
        if !own.contains(tile) && !is_mirrored {
            world.unload_chunk(chunk)?;
        }
    }
    Ok(())
}

fn while_pinging<T>(link: &mut Link, work: impl FnOnce(&Mutex<&mut Link>) -> T) -> T {
    let (link, (working, done)) = (&Mutex::new(link), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            while done.recv_timeout(PING_EVERY) == Err(RecvTimeoutError::Timeout) {
                _ = lock(link).script("SELECT");
            }
        });
        let _working = working;
        work(link)
    })
}

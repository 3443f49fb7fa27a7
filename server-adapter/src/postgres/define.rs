//! What zones a world has.

use wallwalk_core::Territory;

use super::atlas::{Atlas, MAX_ZONES, ZoneInfo};
use super::link::Link;
use super::{Database, DatabaseError, lock, schema};
use crate::store::Failure;
use crate::store::rows::Table;

const MAX_NAME: usize = 64;

impl Database {
    /// The zones, in the order that they were added. It writes nothing.
    pub fn zones(&self) -> Result<Vec<ZoneInfo>, DatabaseError> {
        self.with_link(|link| match schema::version(link)? {
            Some(_) => Ok(Atlas::read(link)?.0.into_values().collect()),
            None => Ok(Vec::new()),
        })
    }

    /// The name of the defined zone that is a player's home, if any is.
    pub fn home_of(&self, player: u64) -> Result<Option<String>, DatabaseError> {
        let query = "SELECT name FROM homes JOIN zones USING (zone) WHERE id = $1";
        self.with_link(|link| Ok(link.value(query, &[&player.cast_signed()])?))
    }

    /// Gives a zone its chunks, and adds it if it is new. Neighbours that run take it in, and their clients join again.
    ///
    /// Fails if it would overlap another or runs, and if it holds anything and would do other than grow.
    pub fn define(&self, name: &str, territory: Territory) -> Result<(), DatabaseError> {
        self.change(|link, atlas| {
            let zone = atlas.find(name).map_or_else(|| add(link, atlas, name), Ok)?;
            let old = atlas.territory(zone);
            if old == Some(territory) {
                return Ok(());
            } else if let Some((other, _)) = atlas.defined().find(|it| it.0 != zone && it.1.overlap(territory).is_some()) {
                return Err(format!("the zone {name} would overlap the zone {}", atlas.name(other)).into());
            }
            if old.is_some_and(|old| territory.overlap(old) == Some(old)) {
                borrow(link, (zone, name))?;
            } else {
                let advice = "so it can only grow. To cut a world anew, move it out, define its zones, and move it in";
                clear(link, (zone, name), Some(advice))?;
            }
            let Territory { min, max, .. } = territory;
            let set = "UPDATE zones SET min_x = $2, min_y = $3, max_x = $4, max_y = $5, epoch = epoch + 1 WHERE zone = $1";
            Ok(link.execute(set, &[&zone, &min.x, &min.y, &max.x, &max.y]).map(drop)?)
        })
    }

    /// Removes a zone that does not run. Fails if it holds anything, unless that is to be discarded, with its players.
    pub fn remove(&self, name: &str, discard: bool) -> Result<(), DatabaseError> {
        self.change(|link, atlas| {
            let zone = atlas.number(name)?;
            clear(link, (zone, name), (!discard).then_some("which would be discarded"))?;
            link.execute("DELETE FROM processes WHERE zone = $1", &[&zone])?;
            Ok(link.execute("DELETE FROM zones WHERE zone = $1", &[&zone]).map(drop)?)
        })
    }

    pub(super) fn with_link<T>(
        &self,
        work: impl FnOnce(&mut Link) -> Result<T, Failure>,
    ) -> Result<T, DatabaseError> {
        Link::new(self)
            .map_err(Failure::from)
            .and_then(|mut link| work(&mut link))
            .map_err(|cause| DatabaseError::new(self, cause))
    }

    /// Makes a change whole or not at all, with no other beside it, and tells the processes.
    pub(super) fn change<T>(
        &self,
        work: impl FnOnce(&mut Link, &Atlas) -> Result<T, Failure>,
    ) -> Result<T, DatabaseError> {
        self.with_link(|link| {
            schema::prepare(link)?;
            lock::begin_alone(link)?;
            let atlas = Atlas::read(link)?;
            let done = work(link, &atlas)?;
            link.script("NOTIFY wallwalk")?;
            link.commit()?;
            Ok(done)
        })
    }
}

pub(super) fn find_or_add(link: &mut Link, name: &str) -> Result<(i32, Option<Territory>), Failure> {
    let find = |atlas: &Atlas| atlas.find(name).map(|zone| (zone, atlas.territory(zone)));
    if let Some(found) = find(&Atlas::read(link)?) {
        return Ok(found);
    }
    lock::begin_alone(link)?;
    let atlas = Atlas::read(link)?;
    let found = find(&atlas).map_or_else(|| add(link, &atlas, name).map(|zone| (zone, None)), Ok)?;
    link.commit()?;
    Ok(found)
}

pub(super) fn add(link: &mut Link, atlas: &Atlas, name: &str) -> Result<i32, Failure> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if !(1..=MAX_NAME).contains(&name.chars().count()) || !name.chars().all(is_plain) {
        return Err(format!("a zone's name has 1 to {MAX_NAME} letters, digits, `-`, `_` and `.`").into());
    } else if atlas.0.len() >= MAX_ZONES {
        return Err(format!("it is at its limit of {MAX_ZONES} zones").into());
    }
    Ok(link
        .value("INSERT INTO zones (name) VALUES ($1) RETURNING zone", &[&name])?
        .ok_or("it has no number")?)
}

/// Keeps every process off a zone until the transaction ends.
fn borrow(link: &mut Link, (zone, name): (i32, &str)) -> Result<(), Failure> {
    let is_free = lock::try_borrow(link, zone)?;
    if is_free { Ok(()) } else { Err(format!("the zone {name} runs: stop its processes first").into()) }
}

/// Makes a zone as new. With a reason, it fails if that would lose something.
pub(super) fn clear(link: &mut Link, (zone, name): (i32, &str), unless: Option<&str>) -> Result<(), Failure> {
    borrow(link, (zone, name))?;
    for table in [Table::Pieces, Table::Claims, Table::Terrain, Table::Players].map(Table::name) {
        let any = format!("SELECT zone FROM {table} WHERE zone = $1 LIMIT 1");
        if let Some(reason) = unless
            && link.value::<i32>(&any, &[&zone])?.is_some()
        {
            return Err(format!("the zone {name} holds {table}, {reason}").into());
        }
    }
    for table in Table::ALL.map(Table::name).into_iter().chain(["homes", "visas", "gone", "beats"]) {
        link.execute(&format!("DELETE FROM {table} WHERE zone = $1"), &[&zone])?;
    }
    // A process that was only cut off must not go on from what it has in memory.
    Ok(link.execute("UPDATE zones SET epoch = epoch + 1 WHERE zone = $1", &[&zone]).map(drop)?)
}

//! The zones of a world and the processes of each. It is read again only when a notification says that it has changed.

use std::collections::BTreeMap;

use wallwalk_core::{ChunkPos, Territory, Tile};

use super::link::{Link, Unavailable, get};
use super::lock::HOLDERS;
use crate::store::Failure;

/// The most zones in one database.
pub const MAX_ZONES: usize = 4096;

/// A zone as its database knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ZoneInfo {
    /// Its name.
    pub name: String,
    /// Its chunks. One that nobody has defined has all its terrain, no neighbours, and players of its own.
    pub territory: Option<Territory>,
    /// The WebSockets of its processes: first that of the one that runs it, if any does.
    pub addresses: Vec<String>,
    /// The URL of the one that runs it, for `/admin`.
    pub server: Option<String>,
    /// What that takes there, if the server has no secret.
    pub admin_token: Option<String>,
}

/// How a process is reached.
#[derive(Clone, Debug)]
pub(super) struct Process {
    pub zone: i32,
    pub address: String,
    pub admin: String,
    pub token: Option<String>,
}

impl Process {
    /// Lists it under its session, takes those off whose sessions have ended, and listens for others that do the same.
    pub fn announce(&self, link: &mut Link) -> Result<(), Unavailable> {
        link.script(
            "LISTEN wallwalk; SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '10s'",
        )?;
        link.execute(
            "WITH ended AS (
                DELETE FROM processes WHERE zone = $1 AND pid <> pg_backend_pid()
                AND (address = $2 AND admin = $3 OR pid NOT IN (SELECT pid FROM pg_stat_activity))
             ), listed AS (
                INSERT INTO processes VALUES (pg_backend_pid(), $1, $2, $3, $4) ON CONFLICT (pid)
                DO UPDATE SET zone = $1, address = $2, admin = $3, token = $4, since = now()
             ) SELECT pg_notify('wallwalk', '')",
            &[&self.zone, &self.address, &self.admin, &self.token],
        )
        .map(drop)
    }
}

/// By the zones' numbers.
#[derive(Debug, Default)]
pub(super) struct Atlas(pub BTreeMap<i32, ZoneInfo>);

impl Atlas {
    pub fn read(link: &mut Link) -> Result<Self, Failure> {
        let query = format!(
            "SELECT zone, name, min_x, min_y, max_x, max_y, address, admin, token, runs FROM zones LEFT JOIN (
                SELECT *, (zone, pid) IN (SELECT zone, pid FROM {HOLDERS}) AS runs FROM processes
             ) AS listed USING (zone) ORDER BY runs DESC, since DESC"
        );
        let mut zones = BTreeMap::new();
        for row in link.query(&query, &[])? {
            let corner = |first| Ok::<_, Failure>(ChunkPos::new(get(&row, first)?, get(&row, first + 1)?));
            let territory = match get::<Option<i32>>(&row, 2)? {
                Some(_) => Some(Territory::new(corner(2)?, corner(4)?)?),
                None => None,
            };
            let new = ZoneInfo {
                name: get(&row, 1)?,
                territory,
                addresses: Vec::new(),
                server: None,
                admin_token: None,
            };
            let zone = zones.entry(get(&row, 0)?).or_insert(new);
            zone.addresses.extend(get::<Option<String>>(&row, 6)?);
            if get::<Option<bool>>(&row, 9)? == Some(true) {
                (zone.server, zone.admin_token) = (get(&row, 7)?, get(&row, 8)?);
            }
        }
        Ok(Self(zones))
    }

    /// A zone's number. Names are told apart whatever their case.
    pub fn find(&self, name: &str) -> Option<i32> {
        self.0.iter().find(|(_, zone)| zone.name.eq_ignore_ascii_case(name)).map(|(&number, _)| number)
    }

    /// [`find`](Self::find), or an error that lists the zones.
    pub fn number(&self, name: &str) -> Result<i32, Failure> {
        let names = || self.0.values().map(|zone| &*zone.name).collect::<Vec<_>>().join(", ");
        Ok(self.find(name).ok_or_else(|| format!("no zone is named `{name}`; there are: {}", names()))?)
    }

    pub fn name(&self, zone: i32) -> &str {
        self.0.get(&zone).map_or("", |zone| &zone.name)
    }

    pub fn territory(&self, zone: i32) -> Option<Territory> {
        self.0.get(&zone)?.territory
    }

    pub fn addresses(&self, zone: i32) -> Vec<String> {
        let all = self.0.get(&zone).into_iter().flat_map(|zone| &zone.addresses);
        all.take(wallwalk_core::sync::wire::MAX_ADDRESSES).cloned().collect()
    }

    /// Those that have a territory.
    pub fn defined(&self) -> impl Iterator<Item = (i32, Territory)> {
        self.0.iter().filter_map(|(&number, zone)| Some((number, zone.territory?)))
    }

    pub fn zone_at(&self, tile: Tile) -> Option<i32> {
        self.defined().find(|(_, territory)| territory.contains(tile)).map(|(number, _)| number)
    }

    /// The other zones within so many chunks of one.
    pub fn neighbours(&self, zone: i32, chunks: u8) -> Vec<(i32, Territory)> {
        let reach = self.territory(zone).map(|own| own.grown(chunks));
        let is_near = |other: Territory| reach.is_some_and(|reach| reach.overlap(other).is_some());
        self.defined().filter(|&(number, other)| number != zone && is_near(other)).collect()
    }
}

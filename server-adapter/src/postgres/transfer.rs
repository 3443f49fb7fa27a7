//! Moving a world between a SQLite store and a database, row by row.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use wallwalk_core::zone::ClaimId;
use wallwalk_core::{
    Catalogue, Change, ChunkPos, Insertion, PieceId, Settings, Territory, Tile, Voxel, VoxelBox, World, Zone,
};

use super::atlas::Atlas;
use super::link::Link;
use super::reader::Reader;
use super::writer::Writer;
use super::{Database, DatabaseError, define, schema};
use crate::store::history::Archive;
use crate::store::read::{self, each_row, unsigned, voxel};
use crate::store::rows::{Row, Sink, Source, Table, Take};
use crate::store::{Failure, file, write};

/// How a store is [moved in](Database::move_in).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MoveIn {
    /// A zone that nobody has defined, to take all of it. By default it is shared out among the defined zones.
    pub zone: Option<String>,
    /// Whether what those zones hold is discarded. By default they must be empty.
    pub replace: bool,
    /// Whether to leave out the pieces that lie across a border, or that only another zone's hold up.
    pub clear_borders: bool,
    /// Those that the world runs with, which decide what holds a piece up.
    pub settings: Settings,
}

/// What was moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// Into or out of so many zones.
    pub zones: usize,
    /// So many pieces.
    pub pieces: usize,
    /// So many players' profiles.
    pub players: usize,
    /// The pieces that were left out.
    pub left_out: usize,
}

/// A zone, and its chunks unless it has them all.
type Part = (i32, Option<Territory>);

impl Database {
    /// Copies a SQLite store in, whole or not at all. The file stays as it is. A claim across a border becomes one in each zone.
    ///
    /// Fails if a server runs on the file or on one of the zones, for a store that [`Store::open`](crate::store::Store::open)
    /// would refuse, and for a piece, a claim or an edit that is in no zone.
    pub fn move_in(
        &self,
        path: &Path,
        catalogue: &Catalogue,
        options: &MoveIn,
    ) -> Result<Moved, DatabaseError> {
        let about_file = |cause| DatabaseError::new(format_args!("cannot move {} in", path.display()), cause);
        let (_lock, mut connection) = open_store(path).map_err(about_file)?;
        // It is brought to this release's version in a transaction that is never committed.
        let store = connection.transaction().map_err(|cause| about_file(cause.into()))?;
        let mut whole = Zone::new(World::new(catalogue.clone()));
        whole.world_mut().set_settings(options.settings);
        let upgraded = crate::store::schema::upgrade(&store).map_err(Failure::from);
        upgraded.and_then(|()| read::restore(&*store, &mut whole, true)).map_err(about_file)?;

        self.change(|link, atlas| {
            let parts = match &options.zone {
                Some(name) => {
                    vec![(atlas.find(name).map_or_else(|| define::add(link, atlas, name), Ok)?, None)]
                }
                None => atlas.defined().map(|(zone, territory)| (zone, Some(territory))).collect(),
            };
            match parts[..] {
                [] => {
                    return Err("no zone is defined: define some, or name one to take the whole store".into());
                }
                [(zone, None)] if atlas.territory(zone).is_some() => {
                    return Err(
                        "that zone is defined, and takes its share of a store when none is named".into()
                    );
                }
                _ => {}
            }
            let left_out = at_borders(&whole, &parts, options.clear_borders)?;
            check_inside(&store, &whole, &parts)?;
            for &part in &parts {
                let reason = (!options.replace).then_some("which would be replaced");
                define::clear(link, (part.0, atlas.name(part.0)), reason)?;
                copy_in(link, (&store, &whole), (part, &parts), &left_out)?;
            }
            let (pieces, players) = (whole.world().piece_count() - left_out.len(), whole.profiles().count());
            Ok(Moved { zones: parts.len(), pieces, players, left_out: left_out.len() })
        })
    }

    /// Writes a zone that nobody has defined, or by default all the others, to a new SQLite store. It is of one moment,
    /// and the zones may run meanwhile.
    pub fn move_out(&self, path: &Path, zone: Option<&str>) -> Result<Moved, DatabaseError> {
        self.with_link(|link| copy_out(link, path, |atlas| zone.map(|name| atlas.number(name)).transpose()))
    }
}

fn open_store(path: &Path) -> Result<(File, Connection), Failure> {
    path.metadata()?;
    let (lock, connection) = file::open(path)?;
    if crate::store::schema::is_new(&connection)? {
        Err("it is empty".into())
    } else {
        Ok((lock, connection))
    }
}

fn part_at(parts: &[Part], tile: Tile) -> Option<usize> {
    parts.iter().position(|(_, territory)| territory.is_none_or(|it| it.contains(tile)))
}

/// The part of a box that is in a territory.
pub(super) fn clipped(VoxelBox { min, max }: VoxelBox, territory: Territory) -> Option<VoxelBox> {
    let own = territory.columns();
    let low = Voxel::new(min.x.max(own.min.x), min.y.max(own.min.y), min.z);
    let high = Voxel::new(max.x.min(own.max.x), max.y.min(own.max.y), max.z);
    (low.x <= high.x && low.y <= high.y).then(|| VoxelBox::new(low, high))
}

/// The pieces that no zone could keep. Fails if there are any, unless they may go.
fn at_borders(whole: &Zone, parts: &[Part], may_go: bool) -> Result<HashSet<PieceId>, Failure> {
    let mut shares = vec![Vec::new(); parts.len()];
    for piece in whole.world().pieces() {
        let (id, Voxel { x, y, .. }) = (piece.id, piece.origin);
        let part = part_at(parts, piece.origin.tile())
            .ok_or_else(|| format!("piece {id} at {x},{y} is in no zone"))?;
        shares[part].push(piece);
    }
    let mut lost = Vec::new();
    for (&(_, territory), share) in parts.iter().zip(shares).filter(|(part, _)| part.1.is_some()) {
        let mut world = World::new(whole.world().catalogue().clone());
        world.set_territory(territory);
        world.set_settings(whole.world().settings());
        world.change_many(share.iter().map(|piece| Change::Insert(Insertion::from(piece))));
        lost.extend(
            share
                .into_iter()
                .filter(|was| world.piece(was.id).is_none_or(|now| now.is_doomed() && !was.is_doomed())),
        );
    }
    match lost.first() {
        Some(first) if !may_go => Err(format!(
            "{} pieces lie across a border or lean on another zone's, the first at {},{}: move the border, or have them cleared",
            lost.len(),
            first.origin.x,
            first.origin.y
        )
        .into()),
        _ => Ok(lost.iter().map(|piece| piece.id).collect()),
    }
}

fn check_inside(store: &Connection, whole: &Zone, parts: &[Part]) -> Result<(), Failure> {
    let outside = |what: &str, Tile { x, y }| Err(format!("{what} at {x},{y} is in no zone").into());
    for (_, claim) in whole.claims() {
        if !parts.iter().any(|(_, territory)| territory.is_none_or(|it| clipped(claim.area, it).is_some())) {
            return outside("a claim", claim.area.min.tile());
        }
    }
    each_row(store, "SELECT x, y FROM terrain", |row| {
        let corner = ChunkPos::new(row.get(0)?, row.get(1)?).corner();
        part_at(parts, corner).map_or_else(|| outside("an edit of the terrain", corner), |_| Ok(()))
    })
}

fn put_row(sink: &mut dyn Sink, table: Table, mut cells: Vec<ValueRef<'_>>) -> Result<(), Failure> {
    if table.is_numbered() {
        cells[0] = ValueRef::Null;
    }
    sink.put(table, &cells)
}

fn all_rows(table: Table) -> String {
    let order = match table {
        Table::Pieces => "ORDER BY placed",
        Table::History => "ORDER BY time, number",
        _ => "",
    };
    format!("SELECT * FROM {} {order}", table.name())
}

/// Gives one zone its share. Players and deeds that are in no zone go to the first.
fn copy_in(
    link: &mut Link,
    (store, whole): (&Connection, &Zone),
    ((zone, territory), parts): (Part, &[Part]),
    left_out: &HashSet<PieceId>,
) -> Result<(), Failure> {
    let raise =
        "UPDATE zones SET revision = revision + 1, built = revision + 1 WHERE zone = $1 RETURNING revision";
    let revision = link.value(raise, &[&zone])?.ok_or("a zone is gone")?;
    let (piece, claim) = wallwalk_core::sync::Checkpoint::of(whole).next_ids();
    let first = territory.map(|_| schema::take_ids(link, piece.key().max(claim.key()))).transpose()?;
    let mut writer = Writer::new(link, zone, revision);
    write::counters(
        &mut writer,
        first.map_or((piece, claim), |it| (PieceId::from_key(it), ClaimId::from_key(it))),
    )?;

    let is_own = |tile| territory.is_none_or(|it| it.contains(tile));
    let is_own_or_nobodys =
        |tile: Option<Tile>| parts[tile.and_then(|it| part_at(parts, it)).unwrap_or(0)].0 == zone;
    for table in Table::ALL.into_iter().filter(|&table| table != Table::Counters) {
        each_row(store, &all_rows(table), |row| {
            let (mut cells, column) = (row.0.to_vec(), |name| table.column(name));
            let is_taken = match table {
                Table::Pieces => {
                    is_own(voxel(row, 4)?.tile()) && !left_out.contains(&PieceId::from_key(unsigned(row, 1)?))
                }
                Table::Terrain | Table::Ground => is_own(ChunkPos::new(row.get(0)?, row.get(1)?).corner()),
                Table::Players => is_own_or_nobodys(read::profile(row)?.left.map(|(at, _)| at.tile())),
                Table::History => is_own_or_nobodys(Some(voxel(row, column("min_x"))?.tile())),
                Table::Claims => {
                    let area = VoxelBox::new(voxel(row, 2)?, voxel(row, 5)?);
                    let own = territory.map_or(Some(area), |territory| clipped(area, territory));
                    let corners = own.iter().flat_map(|it| [it.min, it.max]).flat_map(<[i32; 3]>::from);
                    cells[2..]
                        .iter_mut()
                        .zip(corners)
                        .for_each(|(cell, value)| *cell = ValueRef::Integer(value.into()));
                    own.is_some()
                }
                Table::Counters | Table::GroundName => true,
            };
            if is_taken { put_row(&mut writer, table, cells) } else { Ok(()) }
        })?;
    }
    writer.flush()?;
    if territory.is_some() {
        let settle = "INSERT INTO homes SELECT id, zone FROM players WHERE zone = $1 ON CONFLICT (id) DO UPDATE SET zone = $1";
        link.execute(settle, &[&zone])?;
    }
    Ok(())
}

/// A defined zone stands for all that are. After a failure there is no file.
fn copy_out(
    link: &mut Link,
    path: &Path,
    choose: impl FnOnce(&Atlas) -> Result<Option<i32>, Failure>,
) -> Result<Moved, Failure> {
    schema::version(link)?.ok_or("it holds no world")?;
    schema::prepare(link)?;
    link.begin_reading()?;
    let atlas = Atlas::read(link)?;
    let zones: Vec<_> = match choose(&atlas)?.filter(|&zone| atlas.territory(zone).is_none()) {
        Some(zone) => vec![zone],
        None if atlas.0.len() == 1 => atlas.0.keys().copied().collect(),
        None => atlas.defined().map(|it| it.0).collect(),
    };
    if zones.is_empty() {
        return Err("no zone is defined: name the one to move out".into());
    }
    let path = std::path::absolute(path)?;
    File::create_new(&path).map_err(|cause| format!("cannot make {}: {cause}", path.display()))?;
    let written = write_store(&Reader { link: &Mutex::new(link), zones: &zones }, &path);
    written.inspect_err(|_| _ = fs::remove_file(&path))
}

fn write_store(reader: &Reader<'_, '_>, path: &Path) -> Result<Moved, Failure> {
    let mut connection = Connection::open(path)?;
    let (store, mut counts) = (connection.transaction()?, HashMap::new());
    crate::store::schema::create(&store)?;
    crate::store::schema::upgrade(&store)?;
    let (mut next, mut claims) = ([1; 2], HashSet::new());
    for table in Table::ALL {
        each_row(reader, &all_rows(table), |row: &Row<'_>| {
            let mut cells = row.0.to_vec();
            if table == Table::Counters {
                next = [unsigned(row, 0)?.max(next[0]), unsigned(row, 1)?.max(next[1])];
            } else if table == Table::Claims && !claims.insert(unsigned(row, 0)?) {
                // It was cut in two when it was moved in.
                (cells[0], next[1]) = (ValueRef::Integer(next[1].cast_signed()), next[1] + 1);
            }
            *counts.entry(table.name()).or_default() += 1;
            put_row(&mut &*store, table, cells)
        })?;
    }
    write::counters(&mut &*store, (PieceId::from_key(next[0]), ClaimId::from_key(next[1])))?;
    store.commit()?;
    let count = |table: Table| counts.get(table.name()).copied().unwrap_or(0);
    Ok(Moved {
        zones: reader.zones.len(),
        pieces: count(Table::Pieces),
        players: count(Table::Players),
        left_out: 0,
    })
}

/// A zone's history, on a session of its own for each question.
pub(super) struct ZoneArchive {
    pub database: Database,
    pub zone: i32,
}

impl Archive for ZoneArchive {
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure> {
        Reader { link: &Mutex::new(&mut Link::new(&self.database)?), zones: &[self.zone] }
            .query(query, values, take)
    }

    fn back_up(&self, to: &Path) -> Result<(), Failure> {
        copy_out(&mut Link::new(&self.database)?, to, |_| Ok(Some(self.zone))).map(drop)
    }
}

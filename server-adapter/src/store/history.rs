//! Who built, changed and removed what, and when.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use wallwalk_core::sync::host::{Act, Deed};
use wallwalk_core::{Access, Catalogue, PieceId, VoxelBox};

use super::read::{insertion, unsigned, voxel};
use super::rows::{Cell, NULL, Row, Sink, Source, Table, Take, row};
use super::{Failure, file, lock};

/// What is to go into the history with a save.
pub(crate) enum Entry {
    Deed(SystemTime, Deed),
    /// The numbers of deeds that have been undone.
    Undone(Vec<i64>),
}

/// A deed as a store keeps it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// What was done. It has no piece if the catalogue has lost that kind or material since.
    pub deed: Deed,
    /// When, to the second.
    pub time: SystemTime,
    /// Whether an operator has undone it.
    pub undone: bool,
    number: i64,
}

/// A store's history and its backups, for any thread. It reads only what is durable, and waits for the disk.
#[derive(Clone)]
pub struct History {
    pub(crate) archive: Arc<dyn Archive>,
    pub(crate) catalogue: Catalogue,
    /// What the next save takes with it.
    pub(crate) staged: Arc<Mutex<Vec<Entry>>>,
}

/// A store as any thread can read it, beside its writer.
pub(crate) trait Archive: Send + Sync {
    /// As [`Source::query`].
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure>;

    /// Writes all of it to a new SQLite file.
    fn back_up(&self, to: &Path) -> Result<(), Failure>;
}

impl Archive for PathBuf {
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure> {
        Source::query(&file::open_to_read(self)?, query, values, take)
    }

    fn back_up(&self, to: &Path) -> Result<(), Failure> {
        let connection = file::open_to_read(self)?;
        connection.pragma_update(None, "query_only", false)?;
        connection.execute("VACUUM INTO ?", [to.to_str().ok_or("the path is not Unicode")?])?;
        Ok(std::fs::File::options().write(true).open(to)?.sync_all()?)
    }
}

impl History {
    /// The latest deeds that touched a box, latest first.
    pub fn at(&self, VoxelBox { min, max }: VoxelBox, most: u32) -> io::Result<Vec<Record>> {
        let query = "SELECT * FROM history WHERE max_x >= ?1 AND max_y >= ?2 AND max_z >= ?3
            AND min_x <= ?4 AND min_y <= ?5 AND min_z <= ?6 ORDER BY number DESC LIMIT ?7";
        let corners = [min.x, min.y, min.z, max.x, max.y, max.z].map(i64::from);
        self.records(query, &[&corners[..], &[most.into()]].concat())
    }

    /// What there is to [`undo`](wallwalk_core::sync::host::undo) of a player's deeds since a time, latest first. Those
    /// about a piece that another player has done away with since are left out, since undoing them would bring it back.
    pub fn to_undo(&self, player: u64, since: SystemTime) -> io::Result<Vec<Record>> {
        let query = "SELECT * FROM history AS own WHERE player = ?1 AND time >= ?2 AND undone = 0 AND (
            act = 'built' OR NOT EXISTS (
                SELECT 1 FROM history WHERE id = own.id AND number > own.number AND player != ?1 AND undone = 0
                AND act IN ('removed', 'destroyed', 'felled')
            )) ORDER BY number DESC";
        self.records(query, &[player.cast_signed(), seconds(since)])
    }

    /// Marks records as undone, with the next save. Call it on the thread that ticks, right after undoing them.
    pub fn mark_undone(&self, records: &[Record]) {
        lock(&self.staged).push(Entry::Undone(records.iter().map(|record| record.number).collect()));
    }

    /// Writes a whole copy of the store, which on PostgreSQL is that of every zone of its world, to a SQLite file that does not exist yet.
    pub fn back_up(&self, to: &Path) -> io::Result<()> {
        let to = std::path::absolute(to)?;
        if to.symlink_metadata().is_ok() {
            return Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                format!("{} is there already", to.display()),
            ));
        }
        self.archive.back_up(&to).map_err(io::Error::other)
    }

    /// Notes deeds for the next save.
    pub(crate) fn stage(&self, deeds: Vec<Deed>) {
        let now = SystemTime::now();
        lock(&self.staged).extend(deeds.into_iter().map(|deed| Entry::Deed(now, deed)));
    }

    fn records(&self, query: &str, values: &[i64]) -> io::Result<Vec<Record>> {
        let mut records = Vec::new();
        let outcome =
            self.archive.query(query, values, &mut |row| self.record(row).map(|it| records.push(it)));
        outcome.map(|()| records).map_err(io::Error::other)
    }

    fn record(&self, row: &Row<'_>) -> Result<Record, Failure> {
        let column = |name| Table::History.column(name);
        let (word, id) =
            (row.get_ref(column("act"))?.as_str()?, unsigned(row, 1).ok().map(PieceId::from_key));
        let act = Act::WORDS.iter().find(|it| it.1 == word).ok_or("the history has an unknown act")?.0;
        let (piece, area) = (
            id.and_then(|id| insertion(id, (Table::History, row), &self.catalogue).ok()),
            VoxelBox::new(voxel(row, 22)?, voxel(row, 25)?),
        );
        let deed = Deed { player: unsigned(row, 19)?, act, area, piece, amount: unsigned(row, 21)? };
        let time = UNIX_EPOCH + Duration::from_secs(row.get::<u32>(column("time"))?.into());
        Ok(Record { deed, time, undone: row.get(column("undone"))?, number: row.get(0)? })
    }
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs().try_into().unwrap_or(i64::MAX))
}

/// Adds entries, and drops all but the latest so many deeds.
pub(crate) fn write(
    sink: &mut dyn Sink,
    entries: &[Entry],
    catalogue: &Catalogue,
    keep: u32,
) -> Result<(), Failure> {
    for entry in entries {
        match entry {
            Entry::Deed(time, deed) => write_deed(sink, *time, deed, catalogue)?,
            Entry::Undone(numbers) => sink.mark_undone(numbers)?,
        }
    }
    sink.keep_deeds(keep)
}

fn write_deed(
    sink: &mut dyn Sink,
    time: SystemTime,
    deed: &Deed,
    catalogue: &Catalogue,
) -> Result<(), Failure> {
    let (piece, VoxelBox { min, max }) = (deed.piece, deed.area);
    let placement = piece.map(|piece| piece.placement);
    let kind = placement.map(|it| &catalogue.kinds()[it.kind.index()]);
    let material = placement.and_then(|it| it.material).map(|it| &*catalogue.materials()[it.index()].name);
    sink.put(
        Table::History,
        row![
            NULL,
            piece.and_then(|it| it.id).map(|id| id.key().cast_signed()),
            kind.map(|kind| &*kind.name),
            material,
            placement.map(|it| it.origin.x),
            placement.map(|it| it.origin.y),
            placement.map(|it| it.origin.z),
            placement.map(|it| it.turns.count()),
            placement.and_then(|it| it.owner).map(u64::cast_signed),
            piece.and_then(|it| it.hp),
            piece.map(|it| it.version),
            piece.map(|it| it.grounded),
            placement.map(|it| it.anchored),
            placement.map(|it| it.protected),
            NULL,
            piece.map(|it| it.door.open),
            piece.map(|it| it.door.access == Access::Owner),
            piece.and_then(|it| it.stability),
            seconds(time),
            deed.player.cast_signed(),
            deed.act.name(),
            deed.amount.cast_signed(),
            min.x,
            min.y,
            min.z,
            max.x,
            max.y,
            max.z,
            false,
            piece.map(|it| it.ticks_left),
            piece.map(|it| it.scaffolded),
        ],
    )
}

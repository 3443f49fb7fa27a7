//! Who built, changed and removed what, and when.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, Params, Row, params};
use wallwalk_core::sync::host::{Act, Deed};
use wallwalk_core::{Access, Catalogue, PieceId, VoxelBox};

use super::read::{insertion, unsigned, voxel};
use super::{Failure, file, lock};

/// What is to go into the history with a save.
pub(super) enum Entry {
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
    pub(super) path: PathBuf,
    pub(super) catalogue: Catalogue,
    /// What the next save takes with it.
    pub(super) staged: Arc<Mutex<Vec<Entry>>>,
}

impl History {
    /// The latest deeds that touched a box, latest first.
    pub fn at(&self, VoxelBox { min, max }: VoxelBox, most: u32) -> io::Result<Vec<Record>> {
        let query = "SELECT * FROM history WHERE max_x >= ? AND max_y >= ? AND max_z >= ?
            AND min_x <= ? AND min_y <= ? AND min_z <= ? ORDER BY number DESC LIMIT ?";
        self.records(query, params![min.x, min.y, min.z, max.x, max.y, max.z, most])
    }

    /// What there is to [`undo`](wallwalk_core::sync::host::undo) of a player's deeds since a time, latest first. Those
    /// about a piece that another player has done away with since are left out, since undoing them would bring it back.
    pub fn to_undo(&self, player: u64, since: SystemTime) -> io::Result<Vec<Record>> {
        let query = "SELECT * FROM history AS own WHERE player = ?1 AND time >= ?2 AND NOT undone AND (
            act = 'built' OR NOT EXISTS (
                SELECT 1 FROM history WHERE id = own.id AND number > own.number AND player != ?1 AND NOT undone
                AND act IN ('removed', 'destroyed', 'felled')
            )) ORDER BY number DESC";
        self.records(query, [player.cast_signed(), seconds(since)])
    }

    /// Marks records as undone, with the next save. Call it on the thread that ticks, right after undoing them.
    pub fn mark_undone(&self, records: &[Record]) {
        lock(&self.staged).push(Entry::Undone(records.iter().map(|record| record.number).collect()));
    }

    /// Writes a whole copy of the store to a file that does not exist yet.
    pub fn back_up(&self, to: &Path) -> io::Result<()> {
        let to = std::path::absolute(to)?;
        if to.symlink_metadata().is_ok() {
            return Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                format!("{} is there already", to.display()),
            ));
        }
        self.with_connection(|connection| {
            connection.pragma_update(None, "query_only", false)?;
            connection.execute("VACUUM INTO ?", [to.to_str().ok_or("the path is not Unicode")?])?;
            Ok(std::fs::File::options().write(true).open(&to)?.sync_all()?)
        })
    }

    fn records(&self, query: &str, values: impl Params) -> io::Result<Vec<Record>> {
        self.with_connection(|connection| {
            connection.prepare(query)?.query_and_then(values, |row| self.record(row))?.collect()
        })
    }

    fn with_connection<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Failure>) -> io::Result<T> {
        let done = file::open_to_read(&self.path).and_then(|connection| work(&connection));
        done.map_err(|cause| io::Error::other(cause.to_string()))
    }

    fn record(&self, row: &Row<'_>) -> Result<Record, Failure> {
        let (word, id) = (row.get_ref("act")?.as_str()?, unsigned(row, 1).ok().map(PieceId::from_key));
        let act = Act::WORDS.iter().find(|it| it.1 == word).ok_or("the history has an unknown act")?.0;
        let (piece, area) = (
            id.and_then(|id| insertion(id, row, &self.catalogue).ok()),
            VoxelBox::new(voxel(row, 22)?, voxel(row, 25)?),
        );
        let deed = Deed { player: unsigned(row, 19)?, act, area, piece, amount: unsigned(row, 21)? };
        let time = UNIX_EPOCH + Duration::from_secs(row.get::<_, u32>("time")?.into());
        Ok(Record { deed, time, undone: row.get("undone")?, number: row.get("number")? })
    }
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs().try_into().unwrap_or(i64::MAX))
}

/// Adds entries, and drops all but the latest so many deeds. The caller holds a transaction.
pub(super) fn write(
    connection: &Connection,
    entries: &[Entry],
    catalogue: &Catalogue,
    keep: u32,
) -> rusqlite::Result<()> {
    for entry in entries {
        match entry {
            Entry::Deed(time, deed) => write_deed(connection, *time, deed, catalogue)?,
            Entry::Undone(numbers) => {
                let mut mark = connection.prepare_cached("UPDATE history SET undone = 1 WHERE number = ?")?;
                numbers.iter().try_for_each(|number| mark.execute([number]).map(drop))?;
            }
        }
    }
    let prune = "DELETE FROM history WHERE number <= (SELECT max(number) FROM history) - ?";
    connection.prepare_cached(prune)?.execute([keep]).map(drop)
}

fn write_deed(
    connection: &Connection,
    time: SystemTime,
    deed: &Deed,
    catalogue: &Catalogue,
) -> rusqlite::Result<()> {
    let (piece, VoxelBox { min, max }) = (deed.piece, deed.area);
    let placement = piece.map(|piece| piece.placement);
    let kind = placement.map(|it| &catalogue.kinds()[it.kind.index()]);
    let material = placement.and_then(|it| it.material).map(|it| &catalogue.materials()[it.index()].name);
    let row = params![
        piece.and_then(|it| it.id).map(|id| id.key().cast_signed()),
        kind.map(|kind| &kind.name),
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
    ];
    let insert = "INSERT INTO history VALUES
        (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)";
    connection.prepare_cached(insert)?.execute(row).map(drop)
}

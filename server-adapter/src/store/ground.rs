//! The terrain that a store was last opened on. Its pieces and edits make sense only there.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result, params};
use wallwalk_core::sync::wire;
use wallwalk_core::{ChunkPos, World};

/// A checksum of each loaded chunk, before the store's edits. It is of the stored form of terrain, since state
/// hashes may change from one release to the next.
pub(super) struct Ground(BTreeMap<(i32, i32), u32>);

/// The zone's terrain is not the store's.
#[derive(Debug, thiserror::Error)]
#[error("it was made on other terrain{name}: the chunk at tile ({x}, {y}) {how}")]
pub(super) struct OtherTerrain {
    name: String,
    x: i64,
    y: i64,
    how: &'static str,
}

impl Ground {
    pub fn of(world: &World) -> Self {
        let checksum = |chunk: ChunkPos| Some(((chunk.x, chunk.y), wire::terrain_checksum(world, chunk)?));
        Self(world.chunks().into_iter().filter_map(checksum).collect())
    }

    /// The first of the store's chunks that is missing here or differs. Chunks that are new do no harm.
    pub fn compare(&self, connection: &Connection) -> Result<Option<OtherTerrain>> {
        let mut statement = connection.prepare("SELECT x, y, checksum FROM ground ORDER BY x, y")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (x, y, checksum): (i32, i32, u32) = row.try_into()?;
            let how = match self.0.get(&(x, y)) {
                Some(&own) if own == checksum => continue,
                Some(_) => "differs",
                None => "is not loaded",
            };
            let name: String = connection.query_row("SELECT name FROM ground_name", [], |row| row.get(0))?;
            let name = if name.is_empty() { name } else { format!(" ({name})") };
            let [x, y] = [x, y].map(|chunk| i64::from(chunk) * i64::from(wallwalk_core::space::CHUNK_SIZE));
            return Ok(Some(OtherTerrain { name, x, y, how }));
        }
        Ok(None)
    }

    /// Adds this to the store's terrain. The caller holds a transaction. With nothing new it writes nothing, so a
    /// server still starts on a full disk.
    pub fn write(&self, connection: &Connection, name: &str) -> Result<()> {
        connection.execute("UPDATE ground_name SET name = ?1 WHERE name != ?1", [name])?;
        let mut insert = connection.prepare("INSERT OR IGNORE INTO ground VALUES (?, ?, ?)")?;
        self.0.iter().try_for_each(|((x, y), checksum)| insert.execute(params![x, y, checksum]).map(drop))
    }

    /// Forgets the store's terrain.
    pub fn forget(connection: &Connection) -> Result<()> {
        connection.execute("DELETE FROM ground", []).map(drop)
    }
}

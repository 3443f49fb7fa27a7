//! The terrain that a store was last opened on. Its pieces and edits make sense only there.

use std::collections::BTreeMap;

use wallwalk_core::sync::wire;
use wallwalk_core::{ChunkPos, World};

use super::Failure;
use super::read::each_row;
use super::rows::{Cell, Sink, Source, Table, row};

/// A checksum of each loaded chunk of a zone's own, before the store's edits. It is of the stored form of terrain, since state
/// hashes may change from one release to the next.
#[derive(Default)]
pub(crate) struct Ground {
    checksums: BTreeMap<(i32, i32), u32>,
    name: String,
}

/// The zone's terrain is not the store's.
#[derive(Debug, thiserror::Error)]
#[error("it was made on other terrain{name}: the chunk at tile ({x}, {y}) {how}")]
pub(crate) struct OtherTerrain {
    name: String,
    x: i64,
    y: i64,
    how: &'static str,
}

impl Ground {
    pub fn of(world: &World, name: &str) -> Self {
        let checksum = |chunk: ChunkPos| Some(((chunk.x, chunk.y), wire::terrain_checksum(world, chunk)?));
        let own = world.chunks().into_iter().filter(|chunk| world.owns(chunk.corner()));
        Self { checksums: own.filter_map(checksum).collect(), name: name.into() }
    }

    /// The one that a store has.
    pub fn read(source: &dyn Source) -> Result<Self, Failure> {
        let mut ground = Self::default();
        each_row(source, "SELECT x, y, checksum FROM ground", |row| {
            ground.checksums.insert((row.get(0)?, row.get(1)?), row.get(2)?);
            Ok(())
        })?;
        each_row(source, "SELECT name FROM ground_name", |row| row.get(0).map(|name| ground.name = name))?;
        Ok(ground)
    }

    /// Fails at the first of a store's chunks that is missing here or differs. Chunks that are new do no harm.
    pub fn check(&self, stored: &Self) -> Result<(), OtherTerrain> {
        let Some((&(x, y), _)) = stored.checksums.iter().find(|it| self.checksums.get(it.0) != Some(it.1))
        else {
            return Ok(());
        };
        let how = if self.checksums.contains_key(&(x, y)) { "differs" } else { "is not loaded" };
        let name = if stored.name.is_empty() { String::new() } else { format!(" ({})", stored.name) };
        let [x, y] = [x, y].map(|chunk| i64::from(chunk) * i64::from(wallwalk_core::space::CHUNK_SIZE));
        Err(OtherTerrain { name, x, y, how })
    }

    /// Makes this a store's terrain. With nothing new it writes nothing, so a server still starts on a full disk.
    pub fn write(&self, sink: &mut dyn Sink, stored: &Self) -> Result<(), Failure> {
        if self.name != stored.name {
            sink.put(Table::GroundName, row![self.name])?;
        }
        for &(x, y) in stored.checksums.keys().filter(|chunk| !self.checksums.contains_key(chunk)) {
            sink.delete(Table::Ground, &[x.into(), y.into()])?;
        }
        let mut new = self.checksums.iter().filter(|it| stored.checksums.get(it.0) != Some(it.1));
        new.try_for_each(|((x, y), checksum)| sink.put(Table::Ground, row![x, y, checksum]))
    }
}

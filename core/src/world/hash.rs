//! State hashes, by which two worlds tell that they agree.

use super::World;
use crate::grid::Chunk;
use crate::overlay::{Flags, Record};
use crate::space::ChunkPos;
use crate::store::{COLUMNS, Digest};
use crate::terrain::Matter;
use crate::terrain::runs::Interval;

impl World {
    /// A hash of the tick, the terrain and every piece's record, the same on every target.
    ///
    /// It does not depend on the order of loading, or on the boxes that terrain came in. Compare it between
    /// worlds of one release; it is not a stored format.
    pub fn hash(&self) -> u64 {
        let terrain = self.grid.iter().filter(|(_, chunk)| chunk.has_terrain());
        let terrain = terrain
            .map(|(pos, chunk)| Digest::new().add_pair(pos.x, pos.y).add(terrain_hash(chunk)).finish());
        let pieces = self.records.iter().map(|(_, record)| {
            let doomed_at = if record.told_stability() == 0 { record.doomed_at } else { 0 };
            piece_digest(record).add(doomed_at).add(record.burns_at ^ u64::from(record.beat) << 56).finish()
        });
        Digest::new().add(self.ticks).add(sum(terrain)).add(sum(pieces)).finish()
    }

    /// A hash of one chunk's terrain and of the pieces with a cell in it, without anything that depends on the
    /// tick. A client that holds the chunk has the same.
    pub fn chunk_hash(&self, chunk: ChunkPos) -> u64 {
        let terrain = self.grid.chunk(chunk).filter(|chunk| chunk.has_terrain()).map_or(0, terrain_hash);
        let pieces =
            self.slots_in_chunk(chunk).into_iter().map(|slot| piece_digest(self.records.get(slot)).finish());
        Digest::new().add(terrain).add(sum(pieces)).finish()
    }
}

/// Joins hashes so that their order does not matter.
fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

fn terrain_hash(chunk: &Chunk) -> u64 {
    *chunk.terrain_hash.get_or_build(|| {
        let mut digest = Digest::new();
        for column in (0..COLUMNS).filter(|&column| !chunk.terrain(column).is_empty()) {
            digest.add(column as u64);
            // Air that was handed over and air that never was give the same answers.
            for run in chunk.terrain(column).iter().filter(|run| run.matter != Matter::Air) {
                digest.add_pair(run.first() << 2 | run.matter as i32, run.top());
            }
            let named = chunk.column(column);
            for run in (!named.strata.is_empty())
                .then(|| named.blocks())
                .iter()
                .flatten()
                .filter(|run| !run.block.is_plain())
            {
                let ((first, last), block) = (run.ends(), run.block);
                digest.add_pair(first, last).add_pair(
                    block.id().cast_signed(),
                    (block.matter() as i32) << 8 | i32::from(block.occupancy()),
                );
            }
        }
        digest.finish()
    })
}

fn piece_digest(record: &Record) -> Digest {
    let halves = [
        record.kind.index() as u16,
        record.material.index() as u16,
        record.told_stability(),
        (record.flags & (Flags::STORED | Flags::BUILDING)).bits() as u16,
    ];
    *Digest::new()
        .add(record.id.key())
        .add(record.owner ^ u64::from(record.ticks_left) << 32)
        .add_pair(record.origin.x, record.origin.y)
        .add_pair(record.origin.z, record.turns.into())
        .add_pair(record.hp as i32, record.version as i32)
        .add(halves.into_iter().fold(0, |word, half| word << 16 | u64::from(half)))
}

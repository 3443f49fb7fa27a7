//! Terrain edits in a save or a page, and the revisions of the host's chunks that they were made in.

use alloc::vec::Vec;

use super::Frame;
use crate::Error;
use crate::space::{ChunkPos, Voxel, VoxelBox};
use crate::store::{Columns, put};
use crate::terrain::{ChunkAddress, packed, runs};
use crate::world::World;
use crate::world::sections::Section;

impl World {
    /// Writes the edits of one chunk, or of all.
    pub(in crate::world) fn put_edits(&self, out: &mut Vec<u8>, chunk: Option<ChunkPos>) {
        put(out, &self.sections.edited(chunk.map(ChunkPos::columns)));
        let chunks = match chunk {
            Some(chunk) => self.edits.chunks.range(chunk..=chunk),
            None => self.edits.chunks.range(..),
        };
        put(out, &(chunks.clone().count() as u32));
        for (pos, kept) in chunks {
            put(out, pos);
            packed::encode_blocks(&kept.flattened(), out);
        }
    }

    /// Takes those off the front of a body, and lays them over what is loaded.
    pub(in crate::world) fn take_edits(&mut self, frame: Frame, body: &mut &[u8]) -> Result<(), Error> {
        let mut overtaken = Vec::new();
        for (address, section) in frame.take::<Vec<(ChunkAddress, Section)>>(body)? {
            let section = Section { bounds: section.bounds.checked()?, ..section };
            overtaken.extend(self.sections.resume(address, section)?.then_some(section.bounds));
        }
        overtaken.sort_by_key(|area| area.min.z);
        for _ in 0..frame.take::<u32>(body)? {
            let pos: ChunkPos = frame.take(body)?;
            pos.corner().checked()?;
            let saved = packed::decode(body).map_err(|cause| frame.damaged(cause))?;
            let near: Vec<&VoxelBox> = overtaken.iter().filter(|area| area.overlaps(pos.columns())).collect();
            let edited = Columns::build(0, |column, out| {
                let tile = pos.tile(column);
                let here = near.iter().filter(|area| area.contains(Voxel::new(tile.x, tile.y, area.min.z)));
                out.extend(runs::without(saved.get(column), here.map(|area| (area.min.z, area.max.z))));
            });
            self.add_edits(pos, &edited, &Columns::new())?;
        }
        Ok(())
    }
}

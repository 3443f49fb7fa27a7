//! The host's chunks that are loaded, and the revision of each, which a patch must name.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::VoxelBox;
use crate::terrain::ChunkAddress;

/// The most different sizes of encoded chunk in one world.
const MAX_SIZES: usize = 16;

/// Saves and pages hold these as they are.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Section {
    pub bounds: VoxelBox,
    pub revision: u64,
    /// The revision that it was loaded at.
    pub loaded_at: u64,
}

impl Section {
    fn is_edited(self) -> bool {
        self.revision != self.loaded_at
    }

    /// Whether the host's own chunk at a revision has the changes that were made here.
    fn has_edits_at(self, revision: u64) -> bool {
        self.is_edited() && revision >= self.revision
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sections {
    by_address: Arc<BTreeMap<ChunkAddress, Section>>,
    /// Edited ones that are not loaded, and go on from their revision when they are.
    awaited: Arc<BTreeMap<ChunkAddress, Section>>,
    /// The side lengths in use, by which an area is turned into addresses.
    sides: heapless::Vec<i32, MAX_SIZES>,
}

impl Sections {
    pub(super) fn get(&self, address: ChunkAddress) -> Option<Section> {
        self.by_address.get(&address).copied()
    }

    /// Notes the size of a chunk that is about to be loaded.
    pub(super) fn admit(&mut self, bounds: VoxelBox) -> Result<(), Error> {
        let side = bounds.max.x - bounds.min.x + 1;
        if self.sides.contains(&side) || self.sides.push(side).is_ok() {
            return Ok(());
        }
        Err(Error::limit(format_args!("the world is at its limit of {MAX_SIZES} different chunk sizes")))
    }

    pub(super) fn set(&mut self, address: ChunkAddress, section: Section) {
        Arc::make_mut(&mut self.by_address).insert(address, section);
    }

    /// Notes that a chunk has been loaded.
    pub(super) fn loaded(&mut self, address: ChunkAddress, bounds: VoxelBox, loaded_at: u64) {
        let awaited =
            self.awaited.contains_key(&address).then(|| Arc::make_mut(&mut self.awaited).remove(&address));
        let same = awaited.flatten().filter(|section| section.loaded_at == loaded_at);
        self.set(address, Section { bounds, revision: same.map_or(loaded_at, |it| it.revision), loaded_at });
    }

    /// Whether the host's chunk at a revision has the edits that were made in it here.
    pub(super) fn has_edits_at(&self, address: ChunkAddress, revision: u64) -> bool {
        self.by_address
            .get(&address)
            .or(self.awaited.get(&address))
            .is_some_and(|it| it.has_edits_at(revision))
    }

    /// The edited chunks, loaded or not: all, or those that an area reaches into.
    pub(super) fn edited(&self, area: Option<VoxelBox>) -> Vec<(ChunkAddress, Section)> {
        let all = [&self.by_address, &self.awaited].into_iter().flat_map(|sections| match area {
            Some(area) => self.overlapping(sections, area),
            None => (**sections).clone(),
        });
        all.filter(|(_, section)| section.is_edited()).collect()
    }

    /// Takes in an edited chunk from a save or a page, and says whether what is loaded of it has those edits already.
    pub(super) fn resume(&mut self, address: ChunkAddress, saved: Section) -> Result<bool, Error> {
        self.admit(saved.bounds.checked()?)?;
        let Some(loaded) = self.get(address) else {
            Arc::make_mut(&mut self.awaited).insert(address, saved);
            return Ok(false);
        };
        if loaded.loaded_at == saved.loaded_at {
            self.set(address, Section { revision: saved.revision.max(loaded.revision), ..loaded });
        }
        Ok(saved.has_edits_at(loaded.loaded_at))
    }

    /// Puts each chunk back to the revision that it was loaded at.
    pub(super) fn rewind(&mut self) {
        Arc::make_mut(&mut self.by_address)
            .values_mut()
            .for_each(|section| section.revision = section.loaded_at);
        self.awaited = Arc::default();
    }

    /// Counts one more revision of each chunk that an area reaches into.
    pub(super) fn revise(&mut self, area: VoxelBox) {
        for (address, section) in self.overlapping(&self.by_address, area) {
            self.set(address, Section { revision: section.revision.wrapping_add(1), ..section });
        }
    }

    /// Forgets each chunk that an area reaches into, but for the revisions of edited ones if it `awaits` them.
    pub(super) fn forget(&mut self, area: VoxelBox, awaits: bool) {
        for (address, section) in self.overlapping(&self.by_address, area) {
            Arc::make_mut(&mut self.by_address).remove(&address);
            if awaits && section.is_edited() {
                Arc::make_mut(&mut self.awaited).insert(address, section);
            }
        }
    }

    /// Stops waiting for the chunks that an area reaches into.
    pub(super) fn give_up(&mut self, area: VoxelBox) {
        for (address, _) in self.overlapping(&self.awaited, area) {
            Arc::make_mut(&mut self.awaited).remove(&address);
        }
    }

    fn overlapping(
        &self,
        sections: &BTreeMap<ChunkAddress, Section>,
        area: VoxelBox,
    ) -> BTreeMap<ChunkAddress, Section> {
        let strips = self.sides.iter().flat_map(|&side| {
            let first = ChunkAddress::new(area.min.x.div_euclid(side), area.min.y.div_euclid(side), i32::MIN);
            let last = ChunkAddress::new(area.max.x.div_euclid(side), area.max.y.div_euclid(side), i32::MAX);
            sections.range(first..=last)
        });
        strips
            .filter(|(_, section)| section.bounds.overlaps(area))
            .map(|(address, section)| (*address, *section))
            .collect()
    }
}

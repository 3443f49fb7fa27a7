//! The host's chunks that are loaded, and the revision of each, which a patch must name.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use crate::Error;
use crate::space::VoxelBox;
use crate::terrain::ChunkAddress;

/// The most different sizes of encoded chunk in one world.
const MAX_SIZES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    pub bounds: VoxelBox,
    pub revision: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sections {
    by_address: Arc<BTreeMap<ChunkAddress, Section>>,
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

    /// Counts one more revision of each chunk that an area reaches into.
    pub(super) fn revise(&mut self, area: VoxelBox) {
        for (address, section) in self.overlapping(area) {
            self.set(address, Section { revision: section.revision.wrapping_add(1), ..section });
        }
    }

    /// Forgets each chunk that an area reaches into.
    pub(super) fn forget(&mut self, area: VoxelBox) {
        for (address, _) in self.overlapping(area) {
            Arc::make_mut(&mut self.by_address).remove(&address);
        }
    }

    fn overlapping(&self, area: VoxelBox) -> BTreeMap<ChunkAddress, Section> {
        let strips = self.sides.iter().flat_map(|&side| {
            let first = ChunkAddress::new(area.min.x.div_euclid(side), area.min.y.div_euclid(side), i32::MIN);
            let last = ChunkAddress::new(area.max.x.div_euclid(side), area.max.y.div_euclid(side), i32::MAX);
            self.by_address.range(first..=last)
        });
        strips
            .filter(|(_, section)| section.bounds.overlaps(area))
            .map(|(address, section)| (*address, *section))
            .collect()
    }
}

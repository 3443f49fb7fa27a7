//! A chunk's layers, built when a search first needs them. An edit only notes its columns, and the next
//! search mends those.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::survey::{LEVELS, mend};
use super::{Area, Layer, Moves};
use crate::space::ChunkPos;
use crate::walk::Walker;

/// More edited areas than this are merged into one.
const AREAS: usize = 8;

/// The layers of one chunk, for each body.
#[derive(Clone, Debug)]
pub(crate) struct MoveCache(Arc<[Entry]>);

#[derive(Debug, Default)]
struct Entry {
    current: OnceBox<Vec<Arc<Layer>>>,
    outdated: Option<Box<Outdated>>,
}

/// Layers as they were, and the columns that have changed since.
#[derive(Clone, Debug)]
struct Outdated {
    layers: Vec<Arc<Layer>>,
    areas: heapless::Vec<Area, AREAS>,
}

impl MoveCache {
    pub(crate) fn new(bodies: usize) -> Self {
        Self((0..bodies).map(|_| Entry::default()).collect())
    }

    /// Notes a change of columns in this chunk or close to it.
    pub(crate) fn outdate(&mut self, area: Area) {
        match Arc::get_mut(&mut self.0) {
            Some(entries) => {
                for entry in entries {
                    let outdated = entry.up_to_date().or_else(|| entry.outdated.take());
                    *entry = Entry::after(outdated, area);
                }
            }
            // Even with nothing built yet, the other world must not build for this one.
            None => {
                let outdated =
                    self.0.iter().map(|entry| entry.up_to_date().or_else(|| entry.outdated.clone()));
                self.0 = outdated.map(|outdated| Entry::after(outdated, area)).collect();
            }
        }
    }

    /// The memory held by layers.
    pub(crate) fn bytes(&self) -> usize {
        let layers = |entry: &Entry| {
            let current = entry.current.get().map_or(&[][..], Vec::as_slice);
            let old = entry.outdated.iter().flat_map(|outdated| &outdated.layers);
            current.len() + old.filter(|old| !current.iter().any(|layer| Arc::ptr_eq(layer, old))).count()
        };
        self.0.iter().map(|entry| size_of::<Entry>() + layers(entry) * size_of::<Layer>()).sum()
    }
}

impl Entry {
    fn up_to_date(&self) -> Option<Box<Outdated>> {
        let layers = self.current.get()?.clone();
        Some(Box::new(Outdated { layers, areas: heapless::Vec::new() }))
    }

    fn after(mut outdated: Option<Box<Outdated>>, area: Area) -> Self {
        if let Some(Outdated { areas, .. }) = outdated.as_deref_mut() {
            let is_close =
                |known: &&mut Area| known.union(area).size() <= known.size() + area.grown(1, 1).size();
            if let Some(known) = areas.iter_mut().find(is_close) {
                *known = known.union(area);
            } else if areas.push(area).is_err() {
                areas[0] = areas.iter().copied().fold(area, Area::union);
                areas.truncate(1);
            }
        }
        Self { current: OnceBox::new(), outdated }
    }
}

impl Walker<'_> {
    /// The moves of one level of a chunk. Past the stored levels, every step is asked.
    pub(crate) fn layer(&self, pos: ChunkPos, level: usize) -> Arc<Layer> {
        static UNKNOWN: OnceBox<Arc<Layer>> = OnceBox::new();
        let entry =
            self.grid.moves(pos).filter(|_| level < LEVELS).and_then(|moves| moves.0.get(self.id.index()));
        let layers = entry.map(|entry| entry.current.get_or_init(|| Box::new(self.mended(pos, entry))));
        let stored = layers.and_then(|layers| layers.get(level));
        stored
            .unwrap_or_else(|| UNKNOWN.get_or_init(|| Box::new(Arc::new(Layer::filled(Moves::UNKNOWN)))))
            .clone()
    }

    #[cold]
    fn mended(&self, pos: ChunkPos, entry: &Entry) -> Vec<Arc<Layer>> {
        let whole = [Area::of_chunk(pos)];
        let (mut layers, areas) = match &entry.outdated {
            Some(outdated) => (outdated.layers.clone(), outdated.areas.as_slice()),
            None => (Vec::new(), whole.as_slice()),
        };
        for area in areas.iter().filter_map(|area| area.affected(self.body.width).overlap(whole[0])) {
            mend(self, area, &mut layers);
        }
        layers
    }
}

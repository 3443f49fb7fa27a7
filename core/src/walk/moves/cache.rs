//! A chunk's layers, built when a search first needs them. An edit only notes its columns, and the next search
//! mends those.
//!
//! A search may run on a snapshot while the world goes on changing. So the world keeps hold of the places where its
//! latest snapshots put their layers, and starts from the newest that have been built by the time that it needs them.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::survey::mend;
use super::ways::LEVELS;
use super::{Area, Layer, Moves};
use crate::space::ChunkPos;
use crate::walk::Walker;

/// After more edited areas than this, it is about as quick to build a chunk's layers anew.
const MAX_AREAS: usize = 48;
/// How many earlier states are kept only because a snapshot may still build their layers.
const AWAITED: usize = 4;

/// For one state of a chunk, the layers of each body that has needed them.
type Layers = Arc<[OnceBox<Vec<Arc<Layer>>>]>;

/// The layers of one chunk, for each body.
#[derive(Clone, Debug)]
pub(crate) struct MoveCache(Arc<History>);

#[derive(Clone, Debug)]
struct History {
    current: Layers,
    /// Oldest first, each with the number of `edits` that it has taken in.
    earlier: Vec<(Layers, usize)>,
    edits: Vec<Area>,
}

fn unbuilt(bodies: usize) -> Layers {
    (0..bodies).map(|_| OnceBox::new()).collect()
}

impl MoveCache {
    pub(crate) fn new(bodies: usize) -> Self {
        Self(Arc::new(History { current: unbuilt(bodies), earlier: Vec::new(), edits: Vec::new() }))
    }

    /// Notes a change of columns in this chunk or close to it.
    pub(crate) fn outdate(&mut self, area: Area) {
        let history = Arc::make_mut(&mut self.0);
        // Even with nothing built yet, another world must not build for this one.
        if Arc::get_mut(&mut history.current).is_none_or(|own| own.iter().any(|it| it.get().is_some())) {
            let fresh = unbuilt(history.current.len());
            history.earlier.push((core::mem::replace(&mut history.current, fresh), history.edits.len()));
            history.forget_the_useless();
        }
        let Some(&(_, taken_in)) = history.earlier.last() else { return };
        let is_close = |known: &&mut Area| known.union(area).size() <= known.size() + area.grown(1, 1).size();
        match history.edits[taken_in..].iter_mut().find(is_close) {
            Some(known) => *known = known.union(area),
            None => history.edits.push(area),
        }
        if history.edits.len() > MAX_AREAS {
            history.earlier.remove(0);
            history.forget_the_useless();
        }
    }

    /// The memory held by layers.
    pub(crate) fn bytes(&self) -> usize {
        let History { current, earlier, edits } = &*self.0;
        let states = earlier.iter().map(|(layers, _)| layers).chain([current]);
        let built = states.flat_map(|layers| layers.iter().filter_map(OnceBox::get));
        let mut layers: Vec<_> = built.flatten().map(Arc::as_ptr).collect();
        layers.sort_unstable();
        layers.dedup();
        size_of::<History>() + size_of_val(&edits[..]) + layers.len() * size_of::<Layer>()
    }
}

impl History {
    /// Keeps each body's newest layers, the newest states that others still hold, and the edits since those.
    fn forget_the_useless(&mut self) {
        let mut has_newer = [false; crate::walk::MAX_BODIES];
        for (age, index) in (0..self.earlier.len()).rev().enumerate() {
            let layers = &mut self.earlier[index].0;
            let mut is_wanted = age < AWAITED && Arc::strong_count(layers) > 1;
            for (body, has_newer) in has_newer.iter_mut().enumerate().take(layers.len()) {
                if layers[body].get().is_none() {
                    continue;
                }
                if !core::mem::replace(has_newer, true) {
                    is_wanted = true;
                } else if let Some(own) = Arc::get_mut(layers) {
                    own[body] = OnceBox::new();
                }
            }
            if !is_wanted {
                self.earlier.remove(index);
            }
        }
        let taken_in = self.earlier.first().map_or(self.edits.len(), |oldest| oldest.1);
        self.edits.drain(..taken_in);
        self.earlier.iter_mut().for_each(|state| state.1 -= taken_in);
    }
}

impl Walker<'_> {
    /// The moves of one level of a chunk. Past the stored levels, every step is asked.
    pub(crate) fn layer(&self, pos: ChunkPos, level: usize) -> Arc<Layer> {
        static UNKNOWN: OnceBox<Arc<Layer>> = OnceBox::new();
        let stored = self.grid.moves(pos).filter(|_| level < LEVELS).and_then(|MoveCache(history)| {
            history
                .current
                .get(self.id.index())?
                .get_or_init(|| Box::new(self.mended(pos, history)))
                .get(level)
        });
        stored
            .unwrap_or_else(|| UNKNOWN.get_or_init(|| Box::new(Arc::new(Layer::filled(Moves::UNKNOWN)))))
            .clone()
    }

    #[cold]
    fn mended(&self, pos: ChunkPos, history: &History) -> Vec<Arc<Layer>> {
        let whole = [Area::of_chunk(pos)];
        let mut states = history.earlier.iter().rev();
        let newest = states.find_map(|(layers, taken_in)| Some((layers[self.id.index()].get()?, *taken_in)));
        let (mut layers, edits) = newest
            .map_or((Vec::new(), &whole[..]), |(old, taken_in)| (old.clone(), &history.edits[taken_in..]));
        let areas = edits.iter().filter_map(|area| area.affected(self.body.width).overlap(whole[0]));
        let surveyed = |area: Area| area.grown(1, 1).size();
        if areas.clone().map(surveyed).sum::<usize>() < surveyed(whole[0]) {
            areas.for_each(|area| mend(self, area, &mut layers));
        } else {
            mend(self, whole[0], &mut layers);
        }
        layers
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BodyId, Catalogue, Mover, Placement, TerrainBox, Tile, Voxel, World};

    #[test]
    fn a_world_goes_on_from_what_its_snapshot_built_later() {
        let mut world = World::new(Catalogue::builtin());
        world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 0).unwrap()).unwrap();
        let pillar = Placement::new(world.catalogue().kind_id("pillar").unwrap(), Voxel::new(9, 9, 0));
        let layer = |world: &World| {
            world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().layer(ChunkPos::new(0, 0), 0)
        };

        let snapshot = world.snapshot();
        let placed = world.place(&pillar).unwrap().id;
        world.remove(placed).unwrap();
        assert!(Arc::ptr_eq(&layer(&snapshot), &layer(&world)));
    }
}

//! The surfaces round a place, nearest first.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use super::{Stand, Walker};
use crate::space::{HEIGHT_UNITS, Place, Tile};
use crate::{Error, Refusal};

/// The furthest that [`Walker::nearest`] looks, in tiles.
pub const MAX_NEAREST_RADIUS: u32 = 256;

impl Walker<'_> {
    /// The place where the body can stand that is nearest to `at` in a straight line, walls or not.
    ///
    /// It looks `radius` tiles each way, at all heights, in the terrain that has come. Of two places as near it takes the
    /// lower, then the one further west, then south. Refused as `unloaded` if the voxel at `at` is, and as
    /// `no_surface` if there is none; fails past [`MAX_NEAREST_RADIUS`].
    pub fn nearest(&self, at: Place, radius: u32) -> Result<Place, Error> {
        if radius > MAX_NEAREST_RADIUS {
            return Err(Error::limit(format_args!(
                "the radius {radius} is past the limit of {MAX_NEAREST_RADIUS} tiles"
            )));
        }
        let (tile, z) = (at.checked()?.tile(), at.height.div_euclid(HEIGHT_UNITS));
        let near = self.near(tile).filter(|_| self.grid.column(tile).knows(z, z));
        let near = near.ok_or(Refusal::Unloaded)?;
        let mut spiral = Spiral::new(at, at, radius as i32);
        loop {
            if let Some(place) = spiral.pop() {
                return Ok(place);
            }
            if !spiral.look(self, |tile, _, stand| self.fits(near, tile, stand)) {
                return Err(Refusal::NoSurface.into());
            }
        }
    }
}

/// The square of the straight distance between two places, in height units.
pub(crate) fn squared_distance(a: Place, b: Place) -> u64 {
    let across = |a: i32, b: i32| (u64::from(a.abs_diff(b)) * HEIGHT_UNITS as u64).pow(2);
    across(a.x, b.x) + across(a.y, b.y) + u64::from(a.height.abs_diff(b.height)).pow(2)
}

/// Looks at the columns round a centre, ring by ring, and holds a surface back until none can be nearer.
#[derive(Clone, Debug)]
pub(crate) struct Spiral {
    centre: Place,
    /// Of two surfaces as near, the one nearer to this comes first.
    anchor: Place,
    radius: i32,
    ring: i32,
    /// The next column of that ring.
    index: i32,
    seen: BinaryHeap<Reverse<(u64, u64, i32, Tile)>>,
}

impl Spiral {
    pub(crate) fn new(centre: Place, anchor: Place, radius: i32) -> Self {
        Self { centre, anchor, radius, ring: 0, index: 0, seen: BinaryHeap::new() }
    }

    /// How far out it is looking.
    pub(crate) fn ring(&self) -> i32 {
        self.ring
    }

    /// The next surface, if it is sure to be that.
    pub(crate) fn pop(&mut self) -> Option<Place> {
        let &Reverse((distance, _, height, tile)) = self.seen.peek()?;
        let unseen = (self.ring as u64 * HEIGHT_UNITS as u64).pow(2);
        (distance < unseen || self.ring > self.radius).then(|| {
            self.seen.pop();
            Place::new(tile.x, tile.y, height)
        })
    }

    /// Takes in the surfaces of one more column that `counts`, given with their level. False at the end.
    pub(crate) fn look(
        &mut self,
        walker: &Walker<'_>,
        mut counts: impl FnMut(Tile, usize, Stand) -> bool,
    ) -> bool {
        let ring = self.ring;
        if ring > self.radius {
            return false;
        }
        let side = (2 * ring).max(1);
        let along = self.index % side - ring;
        let (x, y) =
            [(along, -ring), (ring, along), (-along, ring), (-ring, -along)][(self.index / side) as usize];
        let tile = self.centre.tile().offset(x, y);
        for (level, &stand) in walker.stands(tile).iter().enumerate() {
            if counts(tile, level, stand) {
                let place = Place::new(tile.x, tile.y, stand.height);
                let distances = (squared_distance(place, self.centre), squared_distance(place, self.anchor));
                self.seen.push(Reverse((distances.0, distances.1, stand.height, tile)));
            }
        }
        self.index += 1;
        if self.index >= 8 * ring {
            (self.ring, self.index) = (ring + 1, 0);
        }
        true
    }
}

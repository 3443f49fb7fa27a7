//! What the rain does not reach, and which of it is a room.

use alloc::vec::Vec;

use super::pockets::Spread;
use super::seal::{Openings, Seals};
use crate::space::{HEIGHT_UNITS, Place, Point, Tile};
use crate::terrain::ABOVE_ALL;
use crate::{BodyId, Error, Refusal, World};

/// A good bound for [`World::room`]: a hall 64 m square.
pub const DEFAULT_ROOM_TILES: u32 = 4096;
/// The greatest bound for [`World::room`].
pub const MAX_ROOM_TILES: u32 = 1 << 20;

/// The level of a pocket that nothing covers.
const SKY: i32 = i32::MAX;

/// The answer of [`World::room`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Room {
    /// Walls, floors and roofs close it all round.
    Enclosed {
        /// The floor of each of its columns, sorted. Storeys that an open stairwell joins are one room.
        tiles: Vec<Place>,
    },
    /// Its air reaches the sky.
    Open {
        /// The nearest floor under open sky.
        leak: Place,
    },
    /// It has more tiles than the bound.
    TooLarge,
}

impl World {
    /// Whether a seal in a point's column has its top above the point.
    ///
    /// Refused as `unloaded`. Fails past the world's limits.
    pub fn is_sheltered(&self, at: Point) -> Result<bool, Error> {
        Ok(self.has_seal_above(at.voxel().checked()?.tile(), at.z)?)
    }

    /// Whether the top of a body standing at a place is sheltered, in every column that it covers.
    ///
    /// Refused as `unloaded`. Fails for an unknown body and past the world's limits.
    pub fn is_body_sheltered(&self, body: BodyId, at: Place) -> Result<bool, Error> {
        let (body, at) = (self.bodies().get(body.index()).ok_or(Refusal::UnknownBody)?, at.checked()?);
        let width = i32::from(body.width);
        let tiles = (0..width * width).map(|index| at.tile().offset(index % width, index / width));
        if !tiles.clone().all(|tile| self.is_loaded(tile)) {
            return Err(Refusal::Unloaded.into());
        }
        let mut verdicts = tiles.map(|tile| self.has_seal_above(tile, at.height + body.height - 1));
        if verdicts.clone().any(|verdict| verdict == Ok(false)) {
            return Ok(false);
        }
        Ok(verdicts.find(Result::is_err).unwrap_or(Ok(true))?)
    }

    /// Whether the air at a point is an enclosed room of at most `max_tiles` tiles.
    ///
    /// What blocks water closes a room. Doors count as shut and windows as whole walls.
    ///
    /// Refused as `blocked` for a point inside a seal, and as `unloaded` if the room may go on in terrain that
    /// has not come. Fails past [`MAX_ROOM_TILES`] and the world's limits.
    pub fn room(&self, at: Point, max_tiles: u32) -> Result<Room, Error> {
        if max_tiles > MAX_ROOM_TILES {
            return Err(Error::limit(format_args!(
                "a room of {max_tiles} tiles is past the limit of {MAX_ROOM_TILES}"
            )));
        }
        self.check_loaded(at.voxel())?;
        let seals = Seals { world: self, openings: Openings::Shut };
        let mut spread =
            Spread::new(seals, at.voxel().tile(), SKY, |air| (air.bottom..air.top).contains(&at.z));
        let mut tiles = Vec::new();
        for air in &mut spread {
            let floor = Place::new(air.tile.x, air.tile.y, air.bottom);
            if air.top == SKY {
                return Ok(Room::Open { leak: floor });
            }
            if tiles.len() == max_tiles as usize {
                return Ok(Room::TooLarge);
            }
            tiles.push(floor);
        }
        if tiles.is_empty() || spread.met_unloaded || spread.met_unknown {
            return Err(if tiles.is_empty() { Refusal::Blocked } else { Refusal::Unloaded }.into());
        }
        tiles.sort_unstable();
        Ok(Room::Enclosed { tiles })
    }

    /// Refused as `unloaded` if the column is, or if only its unknown voxels could hold one.
    pub(super) fn has_seal_above(&self, tile: Tile, height: i32) -> Result<bool, Refusal> {
        let column = self.grid.column(tile);
        let is_sealed =
            Seals::of(self).column(column.runs, self.grid.cells(tile)).any(|(_, top)| top > height);
        let is_known = if is_sealed {
            self.is_loaded(tile)
        } else {
            column.knows(height.div_euclid(HEIGHT_UNITS), ABOVE_ALL)
        };
        is_known.then_some(is_sealed).ok_or(Refusal::Unloaded)
    }
}

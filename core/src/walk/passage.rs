//! What a body meets between two places that the step rule does not tell: doors, and ledges.

use alloc::vec::Vec;

use super::Walker;
use crate::overlay::{Flags, Slot};
use crate::space::HEIGHT_UNITS;
use crate::terrain::runs;
use crate::{Direction, Mover, Place, Side};

impl Walker<'_> {
    /// The shut doors and hatches that one step goes through, whoever took it.
    #[inline]
    pub(crate) fn doors_passed(&self, from: Place, to: Place) -> Vec<Slot> {
        let keyless = Walker { mover: Mover::ANIMAL, ..*self };
        match Direction::between(from, to) {
            Some(direction) if keyless.step(from, direction) != Ok(to) => {
                keyless.doors_before(from, to, direction)
            }
            _ => Vec::new(),
        }
    }

    #[cold]
    fn doors_before(&self, from: Place, to: Place, direction: Direction) -> Vec<Slot> {
        let Some(((near, start), (_, end))) = self.locate(from).zip(self.locate(to)) else {
            return Vec::new();
        };
        let mut doors = Vec::new();
        // A wide body is told of a gate as it enters, and not again as it leaves.
        self.straddled(near, from.tile(), start, &mut doors);
        let entered = doors.len();
        match direction.offset() {
            (0, 0) => {
                doors.extend(self.hatch(from.tile(), if to.height > from.height { end } else { start }))
            }
            (0, _) | (_, 0) => self.in_the_way(near, from.tile(), (start, end), direction, &mut doors),
            offset => {
                for feet in [from.height, to.height] {
                    for door in self.barriers_within(Place { height: feet, ..from }, offset) {
                        doors.extend((!doors.contains(&door)).then_some(door));
                    }
                }
            }
        }
        doors.drain(..entered);
        doors.retain(|&door| self.records.get(door).flags & (Flags::DOOR | Flags::OPEN) == Flags::DOOR);
        doors
    }

    /// Whether a body could go one tile on through the air, level with where it is.
    pub(crate) fn has_room_to_fly(&self, at: Place, offset: (i32, i32)) -> bool {
        let (knees, head) = (at.height + self.body.built_step, at.height + self.body.height);
        let voxel = |height: i32| height.div_euclid(HEIGHT_UNITS);
        let is_filled = |tile| {
            let ground =
                runs::within(self.grid.terrain(tile), voxel(knees), voxel(head)).filter(|run| run.is_solid());
            let fills = self.grid.cells(tile).iter().filter(|span| span.is_solid());
            let mut solids =
                ground.map(|run| (run.bottom(), run.top())).chain(fills.map(|it| (it.bottom(), it.top())));
            solids.any(|(bottom, top)| top > knees && bottom < head)
        };
        let is_new = |tile: &_| self.tiles(at, (0, 0)).all(|own| own != *tile);
        self.barriers_within(at, offset).next().is_none()
            && !self.tiles(at, offset).filter(is_new).any(is_filled)
    }

    /// The walls and doors between the columns that the body covers, here and `offset` from here.
    fn barriers_within(&self, at: Place, offset: (i32, i32)) -> impl Iterator<Item = Slot> {
        let borders = self.tiles(at, offset).flat_map(|tile| [(tile, Side::East), (tile, Side::North)]);
        let inner = borders
            .filter(move |&(tile, side)| self.tiles(at, offset).any(|other| other == tile.beside(side)));
        inner.flat_map(move |(tile, side)| self.barriers(tile, at.height, side))
    }
}

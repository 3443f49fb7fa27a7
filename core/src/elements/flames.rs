//! Where flames reach. They need air, and pass nothing that does not burn.
//!
//! Ground, water and fills all lie at the bottom of their voxel, so its air is what is left above the highest.

use alloc::vec::Vec;

use crate::World;
use crate::overlay::{Flags, Part, Record, Slot, Span, span};
use crate::space::{HEIGHT_UNITS, Point, Side, Tile, Voxel};
use crate::terrain::{Matter, runs};

/// What one span of a piece has in one voxel.
#[derive(Clone, Copy)]
struct Fuel {
    at: Voxel,
    span: Span,
}

impl Fuel {
    /// From the top down, where air is likeliest.
    fn of(tile: Tile, span: Span) -> impl Iterator<Item = Self> {
        (span.first()..=span.last()).rev().map(move |z| Self { at: Voxel::new(tile.x, tile.y, z), span })
    }

    /// Itself, and a wall's other face.
    fn faces(self) -> impl Iterator<Item = Self> {
        let other = match self.span.part() {
            Part::Wall(side) => Some(self.at.offset(side.offset().0, side.offset().1, 0)),
            _ => None,
        };
        [Some(self.at), other].into_iter().flatten().map(move |at| Self { at, ..self })
    }

    fn extent(self) -> (Point, Point) {
        let ((min, max), floor) = (self.span.extent(self.at.tile()), self.at.z * HEIGHT_UNITS);
        (Point { z: min.z.max(floor), ..min }, Point { z: max.z.min(floor + HEIGHT_UNITS), ..max })
    }

    /// Whether the two shapes have a point in common.
    fn meets(self, other: Self) -> bool {
        let is_before = |a: Point, b: Point| a.x <= b.x && a.y <= b.y && a.z <= b.z;
        let ((min, max), (other_min, other_max)) = (self.extent(), other.extent());
        is_before(min, other_max) && is_before(other_min, max)
    }
}

impl World {
    /// Appends the pieces that a burning one lights.
    pub(super) fn spread(&self, from: Slot, caught: &mut Vec<Slot>) {
        let (record, known, mut cursor) = (self.records.get(from), caught.len(), self.grid.cursor());
        for column in &self.shapes.of(record).columns {
            let own_tile = record.origin.tile().offset(column.x, column.y);
            for tile in [own_tile].into_iter().chain(Side::ALL.map(|side| own_tile.beside(side))) {
                let (cells, margin) = (cursor.cells(tile), i32::from(tile == own_tile));
                for own in column.spans.iter().map(|span| span.placed(record.origin.z, from)) {
                    for other in span::within(cells, own.first() - margin, own.last() + margin) {
                        let slot = other.slot();
                        if slot != from
                            && !caught[known..].contains(&slot)
                            && !self.records.get(slot).is(Flags::BURNING)
                            && self.can_burn(slot)
                            && Fuel::of(own_tile, own)
                                .any(|flame| Fuel::of(tile, other).any(|fuel| self.lights(flame, fuel)))
                        {
                            caught.push(slot);
                        }
                    }
                }
            }
        }
    }

    /// Whether a piece is in water, and none of it is in the air.
    pub(super) fn is_under_water(&self, record: &Record) -> bool {
        let parts = || {
            self.shapes.of(record).columns.iter().flat_map(|column| {
                let tile = record.origin.tile().offset(column.x, column.y);
                let spans = column.spans.iter().rev();
                spans.flat_map(move |span| Fuel::of(tile, span.placed(record.origin.z, Slot(0))))
            })
        };
        let is_water = |at: Voxel| self.block(at).is_some_and(|block| block.matter() == Matter::Water);
        parts().all(|fuel| !self.has_air(fuel) && self.block(fuel.at).is_some())
            && parts().any(|fuel| is_water(fuel.at) || is_water(fuel.at.offset(0, 0, 1)))
    }

    fn lights(&self, flame: Fuel, fuel: Fuel) -> bool {
        if distance(flame.at, fuel.at) > 1 || self.is_parted(flame.at, fuel.at) {
            return false;
        }
        (self.has_air(flame) && self.has_air(fuel))
            || (flame.meets(fuel) && self.passes_round_a_corner(flame, fuel))
    }

    /// Whether air joins two parts that meet, as two walls do at the corner of a stone pillar.
    fn passes_round_a_corner(&self, flame: Fuel, fuel: Fuel) -> bool {
        let in_air = |part: Fuel| part.faces().filter(|&face| self.has_air(face)).map(|face| face.at);
        let is_way = |from: Voxel, by: Voxel, to: Voxel| {
            (distance(from, by), distance(by, to)) == (1, 1)
                && self.air_starts(by) < (by.z + 1) * HEIGHT_UNITS
                && !self.is_parted(from, by)
                && !self.is_parted(by, to)
        };
        in_air(flame).any(|from| {
            in_air(fuel).any(|to| {
                [Voxel { x: to.x, ..from }, Voxel { y: to.y, ..from }, Voxel { z: to.z, ..from }]
                    .into_iter()
                    .any(|by| is_way(from, by, to))
            })
        })
    }

    /// Whether something that does not burn lies on the face between two voxels.
    fn is_parted(&self, a: Voxel, b: Voxel) -> bool {
        match Side::ALL.into_iter().find(|&side| a.tile().beside(side) == b.tile()) {
            Some(side) => {
                self.spans_in(a).any(|span| span.edge() == side.bit() && !self.can_burn(span.slot()))
            }
            None => a != b && self.air_starts(a.max(b)) > a.z.max(b.z) * HEIGHT_UNITS,
        }
    }

    fn has_air(&self, fuel: Fuel) -> bool {
        fuel.extent().1.z > self.air_starts(fuel.at)
    }

    /// The top of the ground, water and unburnable fills in a voxel. One that is not known may be all rock.
    fn air_starts(&self, at: Voxel) -> i32 {
        let (terrain, floor) = (self.grid.column(at.tile()), at.z * HEIGHT_UNITS);
        let block = runs::block_at(terrain.runs, at.z);
        let level = match block.matter() {
            _ if !terrain.knows(at.z, at.z) => HEIGHT_UNITS,
            Matter::Air | Matter::Cover | Matter::Lava => 0,
            // A lake's bed leaves the rest of its voxel to the water.
            _ if runs::block_at(terrain.runs, at.z + 1).matter() == Matter::Water => HEIGHT_UNITS,
            Matter::Solid | Matter::Clear | Matter::Water => block.fill().into(),
        };
        let fills = self.spans_in(at).filter(|span| span.is_filled() && !self.can_burn(span.slot()));
        fills.map(Span::top).fold(floor + level, i32::max)
    }

    fn can_burn(&self, slot: Slot) -> bool {
        let record = self.records.get(slot);
        self.burn_rate(record) > 0 && !record.is(Flags::PROTECTED)
    }
}

/// In steps from face to face.
fn distance(a: Voxel, b: Voxel) -> u32 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y) + a.z.abs_diff(b.z)
}

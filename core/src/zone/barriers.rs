//! Whether other people's pieces stand between an entity and what it builds or changes.
//!
//! The test is a line from the eye to a spot, column by column. It differs from sight in four ways. Only foreign pieces
//! stop it, fences included. A wall closes the whole of each voxel's border that it is on, so a window is no way
//! in. Terrain does not stop it but lifts it, so that it cannot pass under a wall. And it may graze a corner.

use hashbrown::HashMap;

use super::Zone;
use crate::grid::Cursor;
use crate::overlay::{Flags, Part, Shape, Slot, Span, span};
use crate::pieces::Blocks;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::terrain::runs;
use crate::{Mover, Point, Side, Tile, Voxel};

/// The middle of a tile, at a height.
type TileHeight = (Tile, i32);

/// The pieces that stand in one entity's way.
pub(super) struct Barriers<'a> {
    zone: &'a Zone,
    cursor: Cursor<'a>,
    mover: &'a Mover,
    eye: Point,
    /// Whether each piece that has been met is one.
    known: HashMap<Slot, bool>,
}

impl<'a> Barriers<'a> {
    /// `itself` is the piece that the entity is at work on, if that stands.
    pub(super) fn new(zone: &'a Zone, mover: &'a Mover, eye: Point, itself: Option<Slot>) -> Self {
        let known = itself.map(|slot| (slot, false)).into_iter().collect();
        Self { zone, cursor: zone.world.grid.cursor(), mover, eye, known }
    }

    /// Whether some part of a piece can be reached.
    pub(super) fn reaches_some(&mut self, shape: &Shape, origin: Voxel) -> bool {
        parts(shape, origin).flatten().any(|spot| self.reaches(spot))
    }

    /// Whether a new piece can be reached, and so can each part of it that is not inside terrain or a barrier.
    pub(super) fn reaches_all(&mut self, shape: &Shape, origin: Voxel) -> bool {
        // A piece that has its room is a reason of its own, `taken`.
        for (tile, own) in shape.spans_at(origin) {
            let held = span::within(self.cursor.cells(tile), own.first(), own.last());
            self.known.extend(held.filter(|held| held.competes_with(own)).map(|held| (held.slot(), false)));
        }
        let mut reached = false;
        for mut spots in parts(shape, origin) {
            spots.retain(|&spot| !self.is_covered(spot));
            if spots.iter().any(|&spot| self.reaches(spot)) {
                reached = true;
            } else if !spots.is_empty() {
                return false;
            }
        }
        reached || self.reaches_some(shape, origin)
    }

    fn is_covered(&mut self, (tile, height): TileHeight) -> bool {
        self.ground_over(tile, height).is_some() || self.meets_fill(tile, height, height)
    }

    pub(super) fn reaches(&mut self, (goal, goal_height): TileHeight) -> bool {
        let (eye, middle) = (self.eye, |tile: i32| tile * ACROSS_UNITS + ACROSS_UNITS / 2);
        let (east, north) = (i64::from(middle(goal.x) - eye.x), i64::from(middle(goal.y) - eye.y));
        let sides = [
            if east > 0 { Side::East } else { Side::West },
            if north > 0 { Side::North } else { Side::South },
        ];
        // Ground that lies over a cave or a tunnel has nothing to do with a spot inside it.
        let mut rock = self.cursor.terrain(goal).iter().filter(|run| run.is_solid());
        let ceiling = rock.find(|run| run.bottom() > goal_height).map_or(i32::MAX, |run| run.bottom());

        let (mut tile, mut height) = (eye.voxel().tile(), eye.z);
        while tile != goal {
            // How far it is to the next border on each axis, as a part of the whole way.
            let to_border = |own: i32, goal: i32, eye: i32, length: i64| {
                let border = (own + i32::from(length > 0)) * ACROSS_UNITS;
                if own == goal { (1, 1) } else { (i64::from(border.abs_diff(eye)), length.abs()) }
            };
            let (x, y) = (to_border(tile.x, goal.x, eye.x, east), to_border(tile.y, goal.y, eye.y, north));
            let (ways, (part, whole)): (&[&[Side]], _) = match (x.0 * y.1).cmp(&(y.0 * x.1)) {
                core::cmp::Ordering::Less => (&[&sides[..1]], x),
                core::cmp::Ordering::Greater => (&[&sides[1..]], y),
                core::cmp::Ordering::Equal => (&[&sides, &[sides[1], sides[0]]], x),
            };
            let line = eye.z + (i64::from(goal_height - eye.z) * part).div_euclid(whole) as i32;
            let crossed = ways.iter().find_map(|way| {
                way.iter().try_fold((tile, height), |from, &side| self.cross(from, side, line, ceiling))
            });
            let Some(next) = crossed else { return false };
            (tile, height) = next;
        }
        !self.meets_fill(goal, height, goal_height)
    }

    /// Goes on through a column and over one of its borders, at the height `line` or on the ground above that.
    fn cross(
        &mut self,
        (tile, entered): TileHeight,
        side: Side,
        line: i32,
        ceiling: i32,
    ) -> Option<TileHeight> {
        let tiles = [tile, tile.beside(side)];
        let grounds = tiles.map(|tile| self.ground_over(tile, line).filter(|&top| top < ceiling));
        let height = grounds.into_iter().flatten().fold(line, i32::max);
        let z = height.div_euclid(HEIGHT_UNITS);
        // A wall that stands on a voxel with any ground in it leaves no gap.
        let has_ground =
            tiles.iter().any(|&tile| runs::within(self.cursor.terrain(tile), z, z).any(|run| run.is_solid()));
        let mut walls = span::within(self.cursor.cells(tile), z, z + i32::from(has_ground));
        let is_barred = walls.any(|wall| wall.edge() == side.bit() && self.bars(wall))
            || self.meets_fill(tile, entered, height);
        (!is_barred).then_some((tiles[1], height))
    }

    /// The top of the solid terrain that a height is in.
    fn ground_over(&mut self, tile: Tile, height: i32) -> Option<i32> {
        let z = height.div_euclid(HEIGHT_UNITS);
        let run = runs::within(self.cursor.terrain(tile), z, z).find(|run| run.is_solid());
        run.map(|run| run.top()).filter(|&top| top > height)
    }

    /// Whether a barrier fills any of a column between two heights.
    fn meets_fill(&mut self, tile: Tile, from: i32, to: i32) -> bool {
        let (low, high) = (from.min(to), from.max(to));
        span::within(self.cursor.cells(tile), low.div_euclid(HEIGHT_UNITS), high.div_euclid(HEIGHT_UNITS))
            .any(|fill| fill.is_filled() && fill.bottom() <= high && fill.top() > low && self.bars(fill))
    }

    fn bars(&mut self, span: Span) -> bool {
        let (zone, mover) = (self.zone, self.mover);
        span.blocks(Blocks::MOVEMENT | Blocks::SIGHT)
            && *self.known.entry(span.slot()).or_insert_with(|| {
                let record = zone.world.records.get(span.slot());
                !record.is(Flags::OPEN) && zone.is_foreign(record, mover)
            })
    }
}

/// For each part of a piece in each voxel, the spots by which it is reached: its top and its bottom, and those of a
/// wall from either side.
fn parts(shape: &Shape, origin: Voxel) -> impl Iterator<Item = heapless::Vec<TileHeight, 4>> {
    let spans = shape.spans_at(origin).filter(|(_, span)| span.edge() == 0 || span.is_east_or_north_wall());
    spans.flat_map(|(tile, span)| {
        let other = if let Part::Wall(side) = span.part() { Some(tile.beside(side)) } else { None };
        span.layers().map(move |(bottom, top)| {
            [tile].into_iter().chain(other).flat_map(|tile| [(tile, top - 1), (tile, bottom)]).collect()
        })
    })
}

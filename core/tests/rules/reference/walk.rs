//! Surfaces, steps and re-grounding.

use std::cell::RefCell;
use std::collections::BTreeMap;

use wallwalk_core::pieces::Blocks;
use wallwalk_core::terrain::Matter;
use wallwalk_core::{Access, Body, Direction, Mover, Piece, Side, Tile, Turns, Voxel};

use super::{HEIGHTS, Reference};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub height: i32,
    pub ceiling: Option<i32>,
    pub exits: u8,
    pub built: bool,
    pub landing: bool,
}

pub struct Walk<'a> {
    rules: &'a Reference<'a>,
    body: Body,
    mover: &'a Mover,
    columns: RefCell<BTreeMap<Tile, Vec<Spot>>>,
}

fn voxel(tile: Tile, z: i32) -> Voxel {
    Voxel::new(tile.x, tile.y, z)
}

impl<'a> Walk<'a> {
    pub fn new(rules: &'a Reference<'a>, body: Body, mover: &'a Mover) -> Self {
        Self { rules, body, mover, columns: RefCell::default() }
    }

    fn fill(&self, at: Voxel) -> i32 {
        self.rules.blocking(at, Blocks::MOVEMENT).map(|(_, cell)| cell.fill.into()).max().unwrap_or(0)
    }

    fn solid(&self, at: Voxel) -> i32 {
        self.fill(at).max(self.rules.block(at).solid().into())
    }

    fn holds(&self, at: Voxel, matter: Matter) -> i32 {
        let block = self.rules.block(at);
        if block.matter() == matter { block.fill().into() } else { 0 }
    }

    fn is_clear(&self, at: Voxel) -> bool {
        self.solid(at) == 0 && self.holds(at, Matter::Lava) == 0
    }

    fn passes(&self, piece: &Piece) -> bool {
        let is_own = piece
            .owner
            .is_some_and(|owner| self.mover.id == Some(owner) || self.mover.groups.contains(&owner));
        piece.door.is_some_and(|door| {
            door.open || (self.mover.opens_doors && (door.access == Access::Public || is_own))
        })
    }

    fn is_ladder_top(&self, at: Voxel) -> bool {
        self.rules.at(at).any(|(piece, cell)| {
            let all = self.rules.kind(piece).cells(Turns::new(0));
            cell.ladder && all.iter().all(|other| !other.ladder || other.offset.z <= cell.offset.z)
        })
    }

    fn spot(&self, at: Voxel) -> Option<Spot> {
        let landing = self.solid(at) == 0 && self.is_ladder_top(at);
        let top = Some(if landing { 255 } else { self.solid(at) }).filter(|&top| top > 0)?;
        let (feet, head) = (at.z * 255 + top, at.z * 255 + top + self.body.height);
        let above = (1..).map(|up| at.offset(0, 0, up)).take_while(|above| above.z * 255 < head);
        let water: i32 = above.clone().map(|above| self.holds(above, Matter::Water)).sum();
        if !above.clone().all(|above| self.is_clear(above))
            || self.holds(at, Matter::Lava) > top
            || water + (self.holds(at, Matter::Water) - top).max(0) > self.body.wade
        {
            return None;
        }
        let mut exits = 0;
        for at in above.chain([at]) {
            for (_, cell) in
                self.rules.blocking(at, Blocks::MOVEMENT).filter(|(piece, _)| !self.passes(piece))
            {
                let overlaps = |side: &Side| {
                    cell.wall(*side).is_some_and(|band| {
                        at.z * 255 + i32::from(band.low) < head && at.z * 255 + i32::from(band.high) > feet
                    })
                };
                exits |= Side::ALL.into_iter().filter(overlaps).map(Side::bit).sum::<u8>();
            }
        }
        let ceiling =
            (at.z + 1..=*HEIGHTS.end()).find(|&z| !self.is_clear(voxel(at.tile(), z))).map(|z| z * 255);
        Some(Spot { height: feet, ceiling, exits, built: landing || self.fill(at) == top, landing })
    }

    fn column(&self, tile: Tile) -> Vec<Spot> {
        let scan = || {
            HEIGHTS.filter(|_| self.rules.is_loaded(tile)).filter_map(|z| self.spot(voxel(tile, z))).collect()
        };
        self.columns.borrow_mut().entry(tile).or_insert_with(scan).clone()
    }

    pub fn surfaces(&self, tile: Tile) -> Vec<Spot> {
        self.column(tile).into_iter().filter(|&spot| self.fits(tile, spot)).collect()
    }

    fn is_within_step(&self, from: Spot, to: Spot) -> bool {
        (from.height - to.height).abs()
            <= if from.built || to.built { self.body.built_step } else { self.body.terrain_step }
    }

    fn narrow_step(&self, tile: Tile, from: Spot, side: Side) -> Option<Spot> {
        let allowed = |to: &Spot| {
            let room = self.body.height - self.body.built_step + from.height.max(to.height);
            from.exits & side.bit() == 0
                && to.exits & side.opposite().bit() == 0
                && self.is_within_step(from, *to)
                && [from.ceiling, to.ceiling].into_iter().flatten().all(|ceiling| ceiling >= room)
        };
        self.column(tile.beside(side))
            .into_iter()
            .filter(allowed)
            .min_by_key(|to| ((to.height - from.height).abs(), to.height))
    }

    fn fits(&self, corner: Tile, spot: Spot) -> bool {
        let (width, mut found) = (i32::from(self.body.width), BTreeMap::from([(corner, spot)]));
        (0..width * width).map(|index| corner.offset(index / width, index % width)).all(|tile| {
            let inside = |side: &Side| {
                tile.beside(*side).x < corner.x + width && tile.beside(*side).y < corner.y + width
            };
            [Side::East, Side::North].into_iter().filter(inside).all(|side| {
                self.narrow_step(tile, found[&tile], side)
                    .is_some_and(|to| *found.entry(tile.beside(side)).or_insert(to) == to)
            })
        })
    }

    fn side_step(&self, tile: Tile, from: Spot, side: Side) -> Option<Spot> {
        self.narrow_step(tile, from, side).filter(|&to| self.fits(tile.beside(side), to))
    }

    fn climb(&self, tile: Tile, from: Spot, up: bool) -> Option<Spot> {
        let column = self.column(tile);
        let pair = column.windows(2).find(|pair| pair[usize::from(!up)] == from)?;
        let [low, high] = [0, 1].map(|end| voxel(tile, (pair[end].height - 1).div_euclid(255)));
        let is_rung = |at: Voxel| self.is_clear(at) && self.rules.at(at).any(|(_, cell)| cell.ladder);
        let mut fills = self.rules.blocking(high, Blocks::MOVEMENT).filter(|(_, cell)| cell.fill > 0);
        let is_hatch = self.rules.block(high).solid() == 0 && fills.all(|(piece, _)| self.passes(piece));
        let climbs = self.body.climbs && self.body.width == 1;
        (climbs && (pair[1].landing || is_hatch) && (low.z + 1..high.z).all(|z| is_rung(voxel(tile, z))))
            .then_some(pair[usize::from(up)])
    }

    /// The height that a step ends at.
    pub fn step(&self, tile: Tile, from: Spot, direction: Direction) -> Option<i32> {
        let (x, y) = direction.offset();
        let side = |offset| Side::ALL.into_iter().find(|side| side.offset() == offset);
        let to = match (side((x, 0)), side((0, y))) {
            (None, None) => self.climb(tile, from, direction == Direction::Up),
            (Some(across), Some(along)) => {
                let by = |first, second| {
                    self.side_step(tile.beside(first), self.side_step(tile, from, first)?, second)
                };
                by(across, along).filter(|&to| by(along, across) == Some(to) && self.is_within_step(from, to))
            }
            (Some(side), None) | (None, Some(side)) => self.side_step(tile, from, side).or_else(|| {
                self.column(tile.beside(side)).into_iter().rfind(|to| {
                    (self.body.width, from.exits & side.bit()) == (1, 0)
                        && (1..=self.body.drop).contains(&(from.height - to.height))
                        && to.ceiling.is_none_or(|ceiling| ceiling >= from.height + self.body.height)
                })
            }),
        };
        to.map(|to| to.height)
    }

    /// The height that a body re-grounds to, found a unit at a time.
    pub fn ground(&self, tile: Tile, feet: i32) -> Option<i32> {
        let is_solid = |height: i32| height.rem_euclid(255) < self.solid(voxel(tile, height.div_euclid(255)));
        let column = self.column(tile);
        let holds = |height: &i32| {
            is_solid(height - 1) || column.iter().any(|spot| spot.landing && spot.height == *height)
        };
        let reached = if is_solid(feet) {
            (feet..=feet + self.body.height).find(|&height| !is_solid(height))
        } else {
            (HEIGHTS.start() * 255..=feet).rfind(holds)
        };
        reached.filter(|&height| self.surfaces(tile).iter().any(|spot| spot.height == height))
    }
}

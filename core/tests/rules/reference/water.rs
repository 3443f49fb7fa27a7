//! Seals, floods and the spread of fire.

use std::collections::BTreeSet;

use wallwalk_core::pieces::{Blocks, Cell};
use wallwalk_core::{Piece, PieceId, Side, Voxel};

use super::{HEIGHTS, Reference, cells_of};

fn neighbours(at: Voxel) -> [Voxel; 6] {
    [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)].map(|(x, y, z)| at.offset(x, y, z))
}

fn side_between(from: Voxel, to: Voxel) -> Option<Side> {
    Side::ALL.into_iter().find(|&side| from.tile().beside(side) == to.tile())
}

impl Reference<'_> {
    fn watertight(&self, at: Voxel) -> impl Iterator<Item = Cell> {
        self.blocking(at, Blocks::WATER)
            .filter(|(piece, _)| !piece.door.is_some_and(|door| door.open))
            .map(|(_, cell)| cell)
    }

    fn seal(&self, at: Voxel) -> i32 {
        self.watertight(at).map(|cell| cell.fill).fold(self.block(at).solid(), u8::max).into()
    }

    pub fn is_sheltered(&self, x: i32, y: i32, height: i32) -> bool {
        HEIGHTS
            .map(|z| (z, self.seal(Voxel::new(x, y, z))))
            .any(|(z, seal)| seal > 0 && z * 255 + seal > height)
    }

    pub fn water_passes(&self, from: Voxel, to: Voxel, level: i32) -> bool {
        let top = |at: Voxel| (level - at.z * 255).min(255);
        let shared = self.seal(from).max(self.seal(to));
        [from, to].iter().all(|&at| self.is_loaded(at.tile()) && self.seal(at) < top(at))
            && match side_between(from, to) {
                None => self.seal(from.max(to)) == 0,
                Some(side) => !self
                    .watertight(from)
                    .filter_map(|cell| cell.wall(side))
                    .any(|band| i32::from(band.low) <= shared && i32::from(band.high) >= top(from)),
            }
    }

    pub fn flood(&self, from: Voxel, level: i32, lowest: i32) -> BTreeSet<Voxel> {
        let (mut wet, mut open) = (BTreeSet::new(), Vec::new());
        open.extend((self.seal(from) < (level - from.z * 255).min(255)).then_some(from));
        while let Some(at) = open.pop() {
            if at.z >= lowest && wet.insert(at) {
                open.extend(neighbours(at).into_iter().filter(|&to| self.water_passes(at, to, level)));
            }
        }
        wet
    }

    pub fn burns(&self, piece: &Piece) -> bool {
        self.world.catalogue().material(piece.material).unwrap().burn_rate > 0
    }

    /// The pieces that a burning one lights, and itself.
    pub fn lit_by(&self, piece: &Piece) -> BTreeSet<PieceId> {
        let fireproof = |at: Voxel| self.at(at).filter(|(piece, _)| !self.burns(piece)).map(|(_, cell)| cell);
        let mut lit = BTreeSet::new();
        for (from, _) in cells_of(self.world.catalogue(), &piece.into()) {
            let reaches = |to: &Voxel| match side_between(from, *to) {
                Some(side) => fireproof(from).all(|cell| cell.wall(side).is_none()),
                None => fireproof(from.max(*to)).all(|cell| cell.fill == 0),
            };
            for to in neighbours(from).into_iter().filter(reaches).chain([from]) {
                lit.extend(self.at(to).filter(|(other, _)| self.burns(other)).map(|(other, _)| other.id));
            }
        }
        lit
    }
}

//! Seals, floods and the spread of fire.

use std::collections::BTreeSet;

use wallwalk_core::pieces::{Blocks, Cell};
use wallwalk_core::terrain::Matter;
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
        self.world.catalogue().material(piece.material).unwrap().burn_rate > 0 && !piece.protected
    }

    fn fireproof(&self, at: Voxel) -> impl Iterator<Item = Cell> {
        self.at(at).filter(|(piece, _)| !self.burns(piece)).map(|(_, cell)| cell)
    }

    fn is_water(&self, at: Voxel) -> bool {
        self.block(at).matter() == Matter::Water
    }

    /// How much of a voxel is ground, water or a fill that does not burn.
    fn airless(&self, at: Voxel) -> i32 {
        let ground = if self.is_water(at) { self.block(at).fill() } else { self.block(at).solid() };
        let is_full = !self.is_loaded(at.tile()) || (ground > 0 && self.is_water(at.offset(0, 0, 1)));
        self.fireproof(at).map(|cell| cell.fill).fold(if is_full { 255 } else { ground }, u8::max).into()
    }

    fn fire_passes(&self, from: Voxel, to: Voxel) -> bool {
        match side_between(from, to) {
            Some(side) => self.fireproof(from).all(|cell| cell.wall(side).is_none()),
            None => from == to || self.airless(from.max(to)) == 0,
        }
    }

    fn has_air(&self, at: Voxel, part: &Part) -> bool {
        part.high[2] - at.z * 255 > self.airless(at)
    }

    pub fn is_under_water(&self, piece: &Piece) -> bool {
        let cells = cells_of(self.world.catalogue(), &piece.into());
        let has_air = |&(at, cell): &(Voxel, Cell)| parts(at, cell).iter().any(|part| self.has_air(at, part));
        cells.iter().all(|cell| self.is_loaded(cell.0.tile()) && !has_air(cell))
            && cells.iter().any(|(at, _)| self.is_water(*at) || self.is_water(at.offset(0, 0, 1)))
    }

    fn lights(&self, flame: &Part, fuel: &Part) -> bool {
        let meet =
            (0..3).all(|axis| flame.low[axis] <= fuel.high[axis] && fuel.low[axis] <= flame.high[axis]);
        let in_air =
            |part: &Part| part.faces.into_iter().filter(|&at| self.has_air(at, part)).collect::<Vec<_>>();
        let onward = |from: Voxel| neighbours(from).into_iter().filter(move |&to| self.fire_passes(from, to));
        let round_a_corner = in_air(flame).into_iter().any(|from| {
            let ends = onward(from).filter(|&by| self.airless(by) < 255).flat_map(onward);
            let is_diagonal = |to: &Voxel| {
                [to.x == from.x, to.y == from.y, to.z == from.z].map(u8::from).iter().sum::<u8>() == 1
            };
            ends.filter(is_diagonal).any(|to| in_air(fuel).contains(&to))
        });
        (self.has_air(flame.faces[0], flame) && self.has_air(fuel.faces[0], fuel)) || (meet && round_a_corner)
    }

    /// The pieces that a burning one lights, and itself.
    pub fn lit_by(&self, piece: &Piece) -> BTreeSet<PieceId> {
        let mut lit = BTreeSet::from([piece.id]);
        for (from, own) in cells_of(self.world.catalogue(), &piece.into()) {
            for to in neighbours(from).into_iter().chain([from]).filter(|&to| self.fire_passes(from, to)) {
                for (other, cell) in self.at(to).filter(|(other, _)| self.burns(other)) {
                    let catches = |flame: &Part| parts(to, cell).iter().any(|fuel| self.lights(flame, fuel));
                    lit.extend(parts(from, own).iter().any(catches).then_some(other.id));
                }
            }
        }
        lit
    }
}

/// A wall, fill or ladder in one voxel, in tiles across and height units up.
struct Part {
    /// Its voxel, and for a wall the one across the border.
    faces: [Voxel; 2],
    low: [i32; 3],
    high: [i32; 3],
}

fn parts(at: Voxel, cell: Cell) -> Vec<Part> {
    let part = |(x, y): (i32, i32), low: u8, high: u8| Part {
        faces: [at, at.offset(x, y, 0)],
        low: [at.x + x.max(0), at.y + y.max(0), at.z * 255 + i32::from(low)],
        high: [at.x + 1 + x.min(0), at.y + 1 + y.min(0), at.z * 255 + i32::from(high)],
    };
    let walls = Side::ALL.map(|side| cell.wall(side).map(|band| part(side.offset(), band.low, band.high)));
    let inside = if cell.ladder { 255 } else { cell.fill };
    walls.into_iter().flatten().chain((inside > 0).then(|| part((0, 0), 0, inside))).collect()
}

//! The rules as they are written, voxel by voxel, with nothing stored that could be worked out.

mod load;
mod walk;
mod water;

use std::collections::BTreeMap;

use wallwalk_core::pieces::{Blocks, Cell, Kind};
use wallwalk_core::{Block, Catalogue, DamageState, Piece, PieceId, Placement, Refusal, Tile, Voxel, World};

pub use walk::Walk;

/// No scene reaches outside these heights.
const HEIGHTS: std::ops::RangeInclusive<i32> = -12..=24;

pub struct Reference<'a> {
    world: &'a World,
    pieces: Vec<Piece>,
    cells: BTreeMap<Voxel, Vec<(usize, Cell)>>,
}

fn cells_of(catalogue: &Catalogue, placement: &Placement) -> Vec<(Voxel, Cell)> {
    let cells = catalogue.kind(placement.kind).unwrap().cells(placement.turns).iter();
    cells.map(|cell| (placement.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z), *cell)).collect()
}

impl<'a> Reference<'a> {
    /// Takes only the voxels of terrain and the list of pieces from the world.
    pub fn of(world: &'a World) -> Self {
        let (pieces, mut cells) = (world.pieces().collect::<Vec<_>>(), BTreeMap::<_, Vec<_>>::new());
        for (index, piece) in pieces.iter().enumerate() {
            for (voxel, cell) in cells_of(world.catalogue(), &piece.into()) {
                cells.entry(voxel).or_default().push((index, cell));
            }
        }
        Self { world, pieces, cells }
    }

    fn block(&self, voxel: Voxel) -> Block {
        self.world.block(voxel).unwrap_or(Block::AIR)
    }

    fn is_loaded(&self, tile: Tile) -> bool {
        self.world.is_loaded(tile)
    }

    fn kind(&self, piece: &Piece) -> &Kind {
        self.world.catalogue().kind(piece.kind).unwrap()
    }

    fn at(&self, voxel: Voxel) -> impl Iterator<Item = (&Piece, Cell)> {
        self.cells.get(&voxel).into_iter().flatten().map(|&(index, cell)| (&self.pieces[index], cell))
    }

    fn blocking(&self, voxel: Voxel, what: Blocks) -> impl Iterator<Item = (&Piece, Cell)> {
        self.at(voxel).filter(move |(piece, _)| self.kind(piece).blocks.contains(what))
    }

    fn may_hold(&self, holder: &Piece, held: &Kind) -> bool {
        holder.ticks_left == 0 && (held.light || !self.kind(holder).light)
    }

    fn is_grounded(&self, placement: &Placement) -> bool {
        let cells = cells_of(self.world.catalogue(), placement);
        cells.iter().any(|(at, _)| self.block(*at).solid() > 0 || self.block(at.offset(0, 0, -1)).solid() > 0)
    }

    /// Each piece that touches a placement, with what the touch costs it, once for each pair of cells.
    fn touches(&self, placement: &Placement) -> Vec<(usize, u16)> {
        let catalogue = self.world.catalogue();
        let kind = catalogue.kind(placement.kind).unwrap();
        let material = catalogue.material(placement.material.unwrap_or(kind.material)).unwrap();
        let mut touches = Vec::new();
        for (at, _) in cells_of(catalogue, placement) {
            for (x, y, z) in [(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
            {
                let loss = if z == 0 { material.horizontal_loss } else { material.vertical_loss };
                let others = self.cells.get(&at.offset(x, y, z)).into_iter().flatten();
                let holders = others.filter(|(index, _)| self.may_hold(&self.pieces[*index], kind));
                touches.extend(holders.map(|&(index, _)| (index, loss)));
            }
        }
        touches
    }

    fn best(&self, placement: &Placement, touches: &[(usize, u16)], values: &[u16]) -> u16 {
        let catalogue = self.world.catalogue();
        let material = placement.material.unwrap_or(catalogue.kind(placement.kind).unwrap().material);
        let offers = touches.iter().map(|&(index, loss)| {
            let passed = match self.pieces[index].state() {
                DamageState::Damaged if self.world.settings().damage_weakens => values[index] * 4 / 5,
                DamageState::Critical if self.world.settings().damage_weakens => values[index] / 2,
                _ => values[index],
            };
            passed.saturating_sub(loss)
        });
        offers
            .filter(|&offer| offer >= catalogue.material(material).unwrap().min_stability)
            .max()
            .unwrap_or(0)
    }

    /// Every piece's stability, settled from nothing.
    pub fn stabilities(&self) -> Vec<u16> {
        let placements: Vec<Placement> = self.pieces.iter().map(Placement::from).collect();
        let touches: Vec<_> = placements.iter().map(|placement| self.touches(placement)).collect();
        let is_root = |placement: &Placement| placement.anchored || self.is_grounded(placement);
        let mut values: Vec<u16> = placements.iter().map(|it| if is_root(it) { 1000 } else { 0 }).collect();
        loop {
            let better =
                |index: usize| values[index].max(self.best(&placements[index], &touches[index], &values));
            let next: Vec<u16> = (0..values.len()).map(better).collect();
            if next == values {
                return values;
            }
            values = next;
        }
    }

    pub fn doomed(&self) -> Vec<PieceId> {
        self.pieces
            .iter()
            .zip(self.stabilities())
            .filter(|(_, value)| *value == 0)
            .map(|(piece, _)| piece.id)
            .collect()
    }

    pub fn verdict(&self, placement: &Placement) -> Result<u16, Refusal> {
        let cells = cells_of(self.world.catalogue(), placement);
        let slab = self.world.catalogue().kind(placement.kind).unwrap().is_slab();
        let clashes = |own: Cell, other: Cell, other_slab: bool| {
            let inside =
                |cell: Cell, slab: bool| (slab && cell.fill > 0, (!slab && cell.fill > 0) || cell.ladder);
            let (mine, theirs) = (inside(own, slab), inside(other, other_slab));
            own.edges() & other.edges() != 0 || (mine.0 && theirs.0) || (mine.1 && theirs.1)
        };
        let top = |cell: &Cell| if cell.edges() != 0 || cell.ladder { 255 } else { cell.fill };
        let (touches, values) = (self.touches(placement), self.stabilities());
        if cells.iter().any(|(at, _)| !self.is_loaded(at.tile())) {
            Err(Refusal::Unloaded)
        } else if cells.iter().any(|&(at, own)| {
            self.at(at).any(|(piece, other)| clashes(own, other, self.kind(piece).is_slab()))
        }) {
            Err(Refusal::Taken)
        } else if cells.iter().all(|(at, cell)| self.block(*at).solid() >= top(cell)) {
            Err(Refusal::Buried)
        } else if placement.anchored || self.is_grounded(placement) {
            Ok(1000)
        } else if touches.iter().all(|&(index, _)| values[index] == 0) {
            Err(Refusal::Unsupported)
        } else {
            Some(self.best(placement, &touches, &values)).filter(|&value| value > 0).ok_or(Refusal::Weak)
        }
    }
}

//! Each kind's cells in the form that placing and touching need, worked out once.

use alloc::vec::Vec;

use super::span::MAX_LAYERS;
use super::{Part, Slot, Span};
use crate::pieces::{Blocks, Catalogue, Cell, Kind, KindId};
use crate::space::{ACROSS_UNITS, ChunkPos, HEIGHT_UNITS, Side, Tile, Turns, Voxel, VoxelBox};
use crate::store::Lazy;

/// How thick a wall counts as for its weight and its joints, in 1/256 m.
pub(crate) const WALL_THICKNESS: i32 = ACROSS_UNITS / 4;
/// A ladder weighs as much as a wall of this thickness.
const LADDER_THICKNESS: i32 = ACROSS_UNITS / 16;

/// The spans of a shape in one column, relative to its origin.
#[derive(Clone, Debug)]
pub(crate) struct ShapeColumn {
    pub x: i32,
    pub y: i32,
    pub spans: Vec<Span>,
}

/// Voxels of one column, relative to the origin, in which another piece's cell touches this shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub x: i32,
    pub y: i32,
    /// The z of the masks' lowest bit. It is low enough for any span that reaches a set bit to start at or above it.
    pub base: i32,
    /// Above or below a cell.
    pub vertical: u64,
    /// In or beside a cell.
    pub horizontal: u64,
}

/// One kind at one turn.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub columns: Vec<ShapeColumn>,
    /// Sorted by column.
    pub probes: Vec<Probe>,
    bounds: VoxelBox,
    /// How many cells it has, mirror cells included.
    pub cells: usize,
    /// What it weighs by, in litres.
    pub volume: u64,
}

impl Shape {
    fn new(kind: &Kind, turns: Turns) -> Self {
        let cells = kind.cells(turns);
        let highest_ladder = cells.iter().filter(|cell| cell.ladder).map(|cell| cell.offset.z).max();
        let columns = cells
            .chunk_by(|a, b| a.offset.tile() == b.offset.tile())
            .map(|cells| ShapeColumn {
                x: cells[0].offset.x,
                y: cells[0].offset.y,
                spans: spans_of(kind, cells, highest_ladder),
            })
            .collect();
        let (bounds, volume) = (kind.bounds(turns), volume_of(cells));
        Self { columns, probes: probes_of(cells), bounds, cells: cells.len(), volume }
    }

    /// Its parts when it is placed at `origin`.
    pub(crate) fn spans_at(&self, origin: Voxel) -> impl Iterator<Item = (Tile, Span)> {
        self.columns.iter().flat_map(move |column| {
            let tile = origin.tile().offset(column.x, column.y);
            column.spans.iter().map(move |span| (tile, span.placed(origin.z, Slot(0))))
        })
    }

    /// The chunks in which it has a cell when it is placed at `origin`.
    pub(crate) fn chunks(&self, origin: Voxel) -> impl Iterator<Item = ChunkPos> {
        self.bounds(origin).chunks().filter(move |&chunk| {
            self.columns.iter().any(|column| origin.tile().offset(column.x, column.y).chunk() == chunk)
        })
    }

    /// The box round its cells when it is placed at `origin`.
    #[inline]
    pub(crate) fn bounds(&self, origin: Voxel) -> VoxelBox {
        let VoxelBox { min, max } = self.bounds;
        VoxelBox { min: origin.offset(min.x, min.y, min.z), max: origin.offset(max.x, max.y, max.z) }
    }
}

fn volume_of(cells: &[Cell]) -> u64 {
    // In 1/256 m² times height units.
    let content = |cell: &Cell| {
        let walls = [Side::East, Side::North].into_iter().filter_map(|side| cell.wall(side));
        let walls: i32 = walls.map(|band| i32::from(band.high - band.low)).sum();
        let ladder = i32::from(cell.ladder) * HEIGHT_UNITS;
        (i32::from(cell.fill) * ACROSS_UNITS + walls * WALL_THICKNESS + ladder * LADDER_THICKNESS) as u64
    };
    cells.iter().map(content).sum::<u64>() * 1000 / (ACROSS_UNITS * HEIGHT_UNITS) as u64
}

fn spans_of(kind: &Kind, column: &[Cell], highest_ladder: Option<i32>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let fill = if kind.is_slab() { Part::Slab } else { Part::Fill };
    for cell in column {
        let z = cell.offset.z;
        let part = |part, low, high| Span::new(z, part, low, high, kind.blocks, kind.door);
        let walls = Side::ALL
            .map(|side| cell.walls[side as usize].map(|band| part(Part::Wall(side), band.low, band.high)));
        let ladder = if Some(z) == highest_ladder { Part::LadderTop } else { Part::Ladder };
        let inside = [
            (cell.fill > 0).then(|| part(fill, 0, cell.fill)),
            cell.ladder.then(|| Span::new(z, ladder, 0, 255, Blocks::empty(), false)),
        ];
        for span in walls.into_iter().chain(inside).flatten() {
            // A column has at most six open spans: four walls, a fill and a ladder.
            let mut recent = spans.iter_mut().rev().take(6 * MAX_LAYERS as usize);
            match recent.find_map(|below| below.joined(span).map(|joined| (below, joined))) {
                Some((below, joined)) => *below = joined,
                None => spans.push(span),
            }
        }
    }
    spans.sort_unstable();
    spans
}

fn probes_of(cells: &[Cell]) -> Vec<Probe> {
    let mut reached: Vec<(Voxel, bool)> = Vec::new();
    for &Cell { offset: at, .. } in cells {
        reached.extend([(at.offset(0, 0, -1), true), (at.offset(0, 0, 1), true), (at, false)]);
        reached.extend(Side::ALL.map(|side| (at.offset(side.offset().0, side.offset().1, 0), false)));
    }
    reached.sort_unstable();
    let mut probes: Vec<Probe> = Vec::new();
    for (Voxel { x, y, z }, vertical) in reached {
        if !probes.last().is_some_and(|last| (last.x, last.y) == (x, y) && z - last.base < 64) {
            probes.push(Probe { x, y, base: z + 1 - MAX_LAYERS, vertical: 0, horizontal: 0 });
        }
        if let Some(probe) = probes.last_mut() {
            *if vertical { &mut probe.vertical } else { &mut probe.horizontal } |= 1 << (z - probe.base);
        }
    }
    probes
}

/// A catalogue and the shapes of its kinds, each built when it is first placed.
#[derive(Debug)]
pub(crate) struct Shapes {
    pub catalogue: Catalogue,
    shapes: Vec<[Lazy<Shape>; 4]>,
}

impl Shapes {
    pub(crate) fn new(catalogue: Catalogue) -> Self {
        Self { shapes: catalogue.kinds().iter().map(|_| Default::default()).collect(), catalogue }
    }

    /// The shape of a kind that is known to be in the catalogue.
    #[inline]
    pub(crate) fn get(&self, kind: KindId, turns: Turns) -> &Shape {
        self.shapes[kind.index()][usize::from(turns.count())]
            .get_or_build(|| Shape::new(&self.catalogue.kinds()[kind.index()], turns))
    }

    #[inline]
    pub(crate) fn of(&self, record: &super::Record) -> &Shape {
        self.get(record.kind, record.turns)
    }
}

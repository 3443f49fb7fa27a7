//! One chunk: its terrain and cells, and what is derived from them, kept in step column by column.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::once;

use crate::overlay::{ShapeColumn, Slot, Span};
use crate::sight::Bits;
use crate::space::{Tile, Voxel, VoxelBox};
use crate::stamp::Stamp;
use crate::store::{COLUMNS, Columns, Lazy};
use crate::terrain::{ABOVE_ALL, BlockRun, Column, Coverage, Coverages, Run, Strata, split};
use crate::walk::{Body, Scanner, Summaries, Table};

/// An edit of more columns than this drops a chunk's derived data, which is then quicker to build anew.
const RESCAN_AT_MOST: usize = COLUMNS / 2;

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// Shared on its own, since most edits are of pieces.
    terrain: Option<Arc<Columns<Run>>>,
    strata: Option<Arc<Strata>>,
    coverages: Coverages,
    cells: Option<Box<Columns<Span>>>,
    /// Changes whenever terrain or cells do.
    pub stamp: Stamp,
    /// Changes whenever terrain does.
    pub terrain_stamp: Stamp,
    pub terrain_hash: Lazy<u64>,
    pub sight: Lazy<Bits>,
    pub colliders: Lazy<Colliders>,
    /// The default body's, which need no further pointer.
    tables: Tables,
    other_tables: Vec<Tables>,
}

/// What the version of a chunk's collision boxes is made of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Colliders {
    pub hash: u64,
    /// What each door adds while it is shut. They open and close with no change to the cells.
    pub doors: Vec<(Slot, u64)>,
}

/// What a chunk has derived for one body.
#[derive(Clone, Debug)]
struct Tables {
    walk: Lazy<Table>,
    /// Only single steps need these.
    summaries: Lazy<Summaries>,
}

/// What has changed in a column.
#[derive(Clone, Copy)]
struct Edit {
    /// The z of the lowest and the highest voxel.
    voxels: (i32, i32),
    /// Only walls, which make no surface and take none away.
    only_walls: bool,
    /// Anything that rays look for in this column.
    stops_rays: bool,
    is_of_terrain: bool,
}

impl Edit {
    const TERRAIN: Self = Self {
        voxels: (i16::MIN as i32, ABOVE_ALL + 1),
        only_walls: false,
        stops_rays: true,
        is_of_terrain: true,
    };

    /// Adding or removing one column of a shape whose origin is at `z`.
    fn of(own: &ShapeColumn, z: i32) -> Self {
        let nothing =
            Self { voxels: (i32::MAX, i32::MIN), only_walls: true, stops_rays: false, is_of_terrain: false };
        own.spans.iter().fold(nothing, |edit, span| Self {
            voxels: (edit.voxels.0.min(z + span.first()), edit.voxels.1.max(z + span.last())),
            only_walls: edit.only_walls && span.edge() != 0,
            stops_rays: edit.stops_rays || !span.is_east_or_north_wall(),
            ..edit
        })
    }
}

impl Tables {
    const fn new() -> Self {
        Self { walk: Lazy::new(), summaries: Lazy::new() }
    }

    fn bytes(&self) -> usize {
        self.walk.get().map_or(0, Table::bytes) + self.summaries.get().map_or(0, |_| Summaries::BYTES)
    }
}

impl Chunk {
    pub(super) fn new(bodies: usize) -> Self {
        Self {
            terrain: None,
            strata: None,
            coverages: Coverages::Same(Coverage::default()),
            cells: None,
            stamp: Stamp::NONE,
            terrain_stamp: Stamp::NONE,
            terrain_hash: Lazy::new(),
            sight: Lazy::new(),
            colliders: Lazy::new(),
            tables: Tables::new(),
            other_tables: (1..bodies).map(|_| Tables::new()).collect(),
        }
    }

    /// A column's terrain; empty if it is not loaded.
    #[inline]
    pub(crate) fn terrain(&self, column: usize) -> &[Run] {
        self.terrain.as_ref().map_or(&[], |terrain| terrain.get(column))
    }

    /// A column's terrain, and which of it is known.
    #[inline]
    pub(crate) fn column(&self, column: usize) -> Column<'_> {
        let strata = self.strata.as_ref().map_or(&[][..], |strata| strata.get(column));
        Column { runs: self.terrain(column), strata, coverage: self.coverages.get(column) }
    }

    /// Whether it may hold clear or cover blocks, so that sight cannot go by its runs.
    #[inline]
    pub(crate) fn has_veils(&self) -> bool {
        self.strata.as_ref().is_some_and(|strata| strata.has_veils())
    }

    /// The memory of its terrain, as [`MAX_TERRAIN_BYTES`](super::MAX_TERRAIN_BYTES) counts it.
    pub(super) fn terrain_cost(&self) -> usize {
        let strata = self.strata.as_ref().map_or(0, |strata| strata.len());
        self.terrain.as_ref().map_or(0, |terrain| super::terrain_cost(1, terrain.items() + strata))
    }

    /// A column's spans, sorted by height.
    #[inline]
    pub(crate) fn cells(&self, column: usize) -> &[Span] {
        self.cells.as_ref().map_or(&[], |cells| cells.get(column))
    }

    pub(crate) fn has_terrain(&self) -> bool {
        self.terrain.is_some()
    }

    pub(crate) fn has_cells(&self) -> bool {
        self.cells.is_some()
    }

    pub(super) fn add_body(&mut self) {
        self.other_tables.push(Tables::new());
    }

    #[inline]
    fn tables_of(&self, index: usize) -> &Tables {
        if index == 0 { &self.tables } else { &self.other_tables[index - 1] }
    }

    /// The walk table of the body registered at `index`.
    #[inline]
    pub(crate) fn table(&self, index: usize, body: &Body) -> &Table {
        self.tables_of(index).walk.get_or_build(|| {
            let mut scanner = Scanner::default();
            Table::build(COLUMNS, |column, out| {
                scanner.scan(body, self.column(column), self.cells(column), out)
            })
        })
    }

    /// The summaries of that table's columns.
    #[inline]
    pub(crate) fn summaries(&self, index: usize, body: &Body) -> &Summaries {
        self.tables_of(index).summaries.get_or_build(move || {
            let mut summaries = Summaries::new(body, self.table(index, body));
            (0..COLUMNS).for_each(|column| summaries.note_unknown(body, self.column(column)));
            summaries
        })
    }

    /// Brings what has been derived so far up to date with a column that has changed.
    fn rescan(&mut self, column: usize, edit: Edit, bodies: &[Body], scanner: &mut Scanner) {
        let terrain = || Column {
            runs: self.terrain.as_ref().map_or(&[][..], |terrain| terrain.get(column)),
            strata: self.strata.as_ref().map_or(&[][..], |strata| strata.get(column)),
            coverage: self.coverages.get(column),
        };
        let cells = self.cells.as_ref().map_or(&[][..], |cells| cells.get(column));
        for (tables, body) in once(&mut self.tables).chain(&mut self.other_tables).zip(bodies) {
            let Some(table) = tables.walk.built_mut() else { continue };
            let old = table.get(column);
            let stands = if edit.only_walls {
                scanner.with_new_walls(body, old, cells, edit.voxels)
            } else {
                scanner.column(body, terrain(), cells)
            };
            if old != stands {
                table.set(column, stands);
                if let Some(summaries) = tables.summaries.built_mut() {
                    summaries.set(column, body, stands);
                }
            }
            if edit.is_of_terrain
                && let Some(summaries) = tables.summaries.built_mut()
            {
                summaries.note_unknown(body, terrain());
            }
        }
        if edit.stops_rays
            && let Some(bits) = self.sight.built_mut()
            && !bits.rescan(column, edit.voxels, terrain(), cells)
        {
            self.sight = Lazy::new();
        }
    }

    /// Has `rewrite` add or remove some columns of a shape that is placed at `origin`.
    pub(super) fn rewrite_cells(
        &mut self,
        (columns, origin): (&[ShapeColumn], Voxel),
        bodies: &[Body],
        rewrite: impl Fn(&[Span], &mut Vec<Span>),
    ) {
        let (mut spans, mut scanner) = (Vec::with_capacity(32), Scanner::default());
        for own in columns {
            let column = origin.tile().offset(own.x, own.y).column();
            spans.clear();
            spans.extend_from_slice(self.cells(column));
            rewrite(&own.spans, &mut spans);
            self.cells.get_or_insert_with(|| Box::new(Columns::new())).set(column, &spans);
            self.rescan(column, Edit::of(own, origin.z), bodies, &mut scanner);
        }
        if spans.is_empty() {
            self.cells.take_if(|cells| cells.is_empty());
        }
        (self.stamp, self.colliders) = (Stamp::next(), Lazy::new());
    }

    pub(super) fn clear_cells(&mut self) {
        (self.cells, self.stamp, self.colliders) = (None, Stamp::next(), Lazy::new());
        self.forget_derived();
    }

    /// Replaces all its terrain.
    pub(super) fn set_terrain(
        &mut self,
        columns: Columns<Run>,
        strata: Option<Strata>,
        coverages: Coverages,
    ) {
        (self.terrain, self.strata, self.coverages) =
            (Some(Arc::new(columns)), strata.map(Arc::new), coverages);
        self.forget_derived();
        self.terrain_changed();
    }

    /// Replaces the terrain of some columns with the blocks that `write` makes of it, and the coverage that it returns.
    pub(super) fn rewrite_terrain(
        &mut self,
        area: VoxelBox,
        bodies: &[Body],
        mut write: impl FnMut(Tile, Column<'_>, &mut Vec<BlockRun>) -> Coverage,
    ) {
        if area.tiles().nth(RESCAN_AT_MOST).is_some() {
            self.forget_derived();
        }
        let (mut runs, mut scanner, mut is_covered_anew) = (Vec::new(), Scanner::default(), false);
        let (mut blocks, mut strata) = (Vec::new(), Vec::new());
        for tile in area.tiles() {
            let old = self.column(tile.column());
            let coverage = write(tile, old, &mut blocks);
            runs.clear();
            split(&blocks, &mut runs, &mut strata);
            if (Column { runs: &runs, strata: &strata, coverage }) != old {
                let has_other_strata = strata != old.strata;
                if coverage != old.coverage {
                    self.coverages.set(tile.column(), coverage);
                    is_covered_anew = true;
                }
                if has_other_strata {
                    let all = self.strata.get_or_insert_with(|| Arc::new(Strata::new()));
                    Arc::make_mut(all).set(tile.column(), &strata);
                }
                let terrain = self.terrain.get_or_insert_with(|| Arc::new(Columns::new()));
                Arc::make_mut(terrain).set(tile.column(), &runs);
                self.rescan(tile.column(), Edit::TERRAIN, bodies, &mut scanner);
            }
        }
        if is_covered_anew {
            self.coverages.compact();
        }
        if self.terrain.take_if(|terrain| terrain.is_empty()).is_some() {
            self.strata = None;
        }
        self.terrain_changed();
    }

    fn forget_derived(&mut self) {
        self.tables = Tables::new();
        self.other_tables.fill_with(Tables::new);
        self.sight = Lazy::new();
    }

    fn terrain_changed(&mut self) {
        self.stamp = Stamp::next();
        self.terrain_stamp = self.stamp;
        self.terrain_hash = Lazy::new();
    }

    /// The memory held by terrain, by cells, and by what is derived from them.
    pub(crate) fn bytes(&self) -> [usize; 3] {
        let tables: usize = once(&self.tables).chain(&self.other_tables).map(Tables::bytes).sum();
        [
            self.terrain.as_ref().map_or(0, |terrain| terrain.bytes() + self.coverages.bytes())
                + self.strata.as_ref().map_or(0, |strata| strata.bytes()),
            self.cells.as_ref().map_or(0, |cells| cells.bytes()),
            size_of::<Self>()
                + size_of_val(&self.other_tables[..])
                + tables
                + self.sight.get().map_or(0, Bits::bytes),
        ]
    }
}

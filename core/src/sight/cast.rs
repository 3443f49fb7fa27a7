//! The first thing that a ray touches.

use serde::{Deserialize, Serialize};

use super::bits::{Layer, plain_walls};
use super::empty_box::box_is_empty;
use super::segment::{
    Entry, Extent, Fraction, Segment, check_ends, columns_extent, distance, heights_extent, metres_of,
    run_extent, voxels_extent,
};
use super::sweep::{Visitor, Wants, walk};
use super::{Face, Ground, Hit, clears_ground};
use crate::Refusal;
use crate::grid::{Chunk, Grid};
use crate::overlay::{Flags, Records, Span, span};
use crate::pieces::Blocks;
use crate::space::{CHUNK_SIZE, ChunkPos, Point, Side, Tile, Voxel};
use crate::terrain::runs;

/// What stops a ray. Solid terrain always does, and water and lava never.
///
/// The numbers are stable: bindings carry them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum StopAt {
    /// Cover, and the pieces that block sight, but for open doors and hatches.
    #[default]
    Sight,
    /// Clear terrain, and the pieces that block movement, but for open doors. A hatch is always a floor.
    Movement,
    /// Clear terrain, and every piece, open or not. A ladder's cell counts as a full cube.
    Any,
}

impl StopAt {
    /// Every choice, in the order of its number.
    pub const ALL: &'static [Self] = &[Self::Sight, Self::Movement, Self::Any];

    #[inline(always)]
    pub(super) fn stops_at(self, span: Span, records: &Records) -> bool {
        let counts = !span.is_east_or_north_wall();
        let is_open = || span.is_door() && records.get(span.slot()).is(Flags::OPEN);
        match self {
            Self::Sight => counts & span.blocks(Blocks::SIGHT) && !is_open(),
            Self::Movement => counts & span.blocks(Blocks::MOVEMENT) && (span.is_filled() || !is_open()),
            Self::Any => counts,
        }
    }
}

/// How a ray is cast. A [`StopAt`] alone will do where these are asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayOptions {
    /// By default, what blocks sight.
    pub stop_at: StopAt,
    /// Whether the far end counts. Set it for each leg of an arc, or a joint that falls exactly on a wall would
    /// belong to neither leg.
    pub include_end: bool,
}

impl RayOptions {
    /// The options for one leg of an arc.
    pub const fn leg(stop_at: StopAt) -> Self {
        Self { stop_at, include_end: true }
    }
}

impl From<StopAt> for RayOptions {
    #[inline]
    fn from(stop_at: StopAt) -> Self {
        Self { stop_at, include_end: false }
    }
}

/// A shape that a segment touches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    entry: Entry,
    extent: Extent,
    pub tile: Tile,
    /// `None` for terrain.
    pub span: Option<Span>,
}

impl Contact {
    /// The voxel that the segment was in just before.
    pub(crate) fn voxel_before(&self, segment: &Segment) -> Voxel {
        segment.voxel_before(self.entry)
    }

    /// The bit of the axis on which it is flat, if it is a wall.
    fn flat_axis(&self) -> u8 {
        let (low, high) = self.extent;
        u8::from(low.x == high.x) | u8::from(low.y == high.y) << 1
    }

    /// Of shapes that are touched at one point, the least is the hit: one that the ray begins in, a wall's face
    /// before whatever lies flush behind it, a face before an edge, a fill before the edge of a wall under it, a
    /// piece before terrain, and then the earliest placed.
    fn precedence(&self, records: &Records) -> impl Ord + use<> {
        let (axes, flat) = (self.entry.axes, self.flat_axis());
        let serial = self.span.map_or(u64::MAX, |span| records.get(span.slot()).serial);
        (axes != 0, axes & flat == 0, axes.count_ones(), flat != 0, serial, self.extent)
    }

    fn face(&self, segment: &Segment) -> Option<Face> {
        let flat = self.flat_axis();
        // At an edge: a wall's own face, or else the top or bottom.
        let axes = self.entry.axes;
        let axis = ((axes & flat) | (axes & 4) | (axes & 3) << 3).trailing_zeros() as usize;
        let axis = (axes != 0).then_some(axis % 3)?;
        const FACES: &[[Face; 2]; 3] =
            &[[Face::West, Face::East], [Face::South, Face::North], [Face::Bottom, Face::Top]];
        Some(FACES[axis][usize::from(segment.sign[axis] < 0)])
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    pub(crate) fn hit(&self, segment: &Segment, records: &Records) -> Hit {
        let (point, (low, high)) = (segment.point(self.entry.at), self.extent);
        let z = metres_of(point.z.max(low.z).min(high.z - 1));
        let lies_before =
            |axis: usize, flat: bool| i32::from(flat && segment.sign[axis] > 0 && segment.length[axis] > 0);
        let tile = self.tile.offset(-lies_before(0, low.x == high.x), -lies_before(1, low.y == high.y));
        Hit {
            point,
            face: self.face(segment),
            distance: distance(segment.point(Fraction::START), point),
            piece: self.span.map(|span| records.get(span.slot()).id),
            voxel: Voxel::new(tile.x, tile.y, z),
        }
    }
}

/// The first thing between two points, if there is one.
#[cfg_attr(target_arch = "wasm32", inline)]
pub(crate) fn cast(
    grid: &Grid,
    records: &Records,
    from: Point,
    to: Point,
    options: RayOptions,
) -> Result<Option<Hit>, Refusal> {
    check_ends(from, to)?;
    if box_is_empty(grid, from, to) {
        return Ok(None);
    }
    let segment = Segment::between(from, to, options.include_end);
    let mut cast = Cast::new(records, &segment, options.stop_at);
    if options.stop_at == StopAt::Sight {
        cast.ground = Ground::Opaque;
    }
    Ok(cast.run(grid)?.map(|contact| contact.hit(&segment, records)))
}

/// The first of those pieces that a segment touches, or of the terrain that is firm.
pub(crate) fn first_contact(
    grid: &Grid,
    records: &Records,
    segment: &Segment,
    stop_at: StopAt,
) -> Result<Option<Contact>, Refusal> {
    Ok(Cast::new(records, segment, stop_at).run(grid)?.copied())
}

struct Cast<'a> {
    records: &'a Records,
    segment: &'a Segment,
    stop_at: StopAt,
    ground: Ground,
    first: Option<Contact>,
    /// Where it first meets a voxel that is not known.
    unloaded: Option<Fraction>,
}

impl<'a> Cast<'a> {
    #[inline(never)]
    fn try_opaque(&mut self, chunk: &Chunk, tile: Tile, (low, high): (i32, i32), wants: &mut Wants) {
        for heights in chunk.column(tile.column()).opaque(low, high) {
            self.try_shape(tile, None, heights_extent(tile, heights), wants);
        }
    }

    #[inline(always)]
    fn new(records: &'a Records, segment: &'a Segment, stop_at: StopAt) -> Self {
        Self { records, segment, stop_at, ground: Ground::Firm, first: None, unloaded: None }
    }

    /// Lends its answer, since copying a contact that was just written stalls the processor.
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn run(&mut self, grid: &Grid) -> Result<Option<&Contact>, Refusal> {
        walk(grid, self.segment, self);
        match self.unloaded {
            Some(at) if self.first.is_none_or(|first| self.is_before(at, first.entry)) => {
                Err(Refusal::Unloaded)
            }
            _ => Ok(self.first.as_ref()),
        }
    }

    #[inline(always)]
    fn try_shape(&mut self, tile: Tile, span: Option<Span>, extent: Extent, wants: &mut Wants) {
        if let Some(entry) = self.segment.entry(extent) {
            self.keep_if_first(Contact { entry, extent, tile, span }, wants);
        }
    }

    #[inline(always)]
    fn keep_if_first(&mut self, contact: Contact, wants: &mut Wants) {
        let comes_first = |first: &Contact| {
            let by_precedence = || contact.precedence(self.records).cmp(&first.precedence(self.records));
            contact.entry.at.compare(first.entry.at).then_with(by_precedence).is_lt()
        };
        if self.first.as_ref().is_none_or(comes_first) {
            (self.first, *wants) = (Some(contact), Wants::UpTo(contact.entry.at));
        }
    }

    /// Looks at a column that holds only walls in the voxels `low..=high`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn try_walls(&mut self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> Wants {
        let mut wants = Wants::More;
        for span in span::within(chunk.cells(tile.column()), low, high) {
            let is_west = span.edge() == Side::West.bit();
            if self.stop_at.stops_at(span, self.records)
                && let Some(entry) = self.segment.wall_entry(tile, is_west, (span.bottom(), span.top()))
            {
                self.keep_if_first(
                    Contact { entry, extent: span.extent(tile), tile, span: Some(span) },
                    &mut wants,
                );
            }
        }
        wants
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
    #[cfg_attr(target_arch = "wasm32", inline)]
    fn try_column(&mut self, chunk: &Chunk, tile: Tile, low: i32, high: i32) -> Wants {
        let mut wants = Wants::More;
        for span in span::within(chunk.cells(tile.column()), low, high) {
            if self.stop_at.stops_at(span, self.records) {
                self.try_shape(tile, Some(span), span.extent(tile), &mut wants);
            }
        }
        if clears_ground(self.segment, chunk, tile, high) {
            return wants;
        }
        let terrain = chunk.column(tile.column());
        if terrain.runs.is_empty() {
            // Nothing in a column is touched before the column itself is.
            return self.try_unloaded(columns_extent(tile, 1));
        }
        for voxels in terrain.unknown_in(low, high) {
            if let found @ Wants::UpTo(_) = self.try_unloaded(voxels_extent(tile, voxels)) {
                wants = found;
            }
        }
        if chunk.has_veils() && self.ground == Ground::Opaque {
            self.try_opaque(chunk, tile, (low, high), &mut wants);
            return wants;
        }
        for run in runs::within(terrain.runs, low, high).filter(|run| run.is_solid()) {
            self.try_shape(tile, None, run_extent(tile, run), &mut wants);
        }
        wants
    }

    #[cold]
    fn try_unloaded(&mut self, extent: Extent) -> Wants {
        let Some(Entry { at, .. }) = self.segment.entry(extent) else { return Wants::More };
        self.unloaded = self.unloaded.filter(|earlier| earlier.compare(at).is_le()).or(Some(at));
        Wants::UpTo(at)
    }

    /// Whether an unknown voxel comes before a shape. One that the ray begins in comes before a face there.
    #[cold]
    fn is_before(&self, unknown: Fraction, shape: Entry) -> bool {
        let begins_in = unknown.compare(Fraction::START).is_eq() && !self.segment.begins_on_a_crossing();
        unknown.compare(shape.at).is_lt() || begins_in && shape.axes != 0
    }
}

impl Visitor for Cast<'_> {
    #[inline(always)]
    fn column(&mut self, chunk: &Chunk, layer: &Layer, tile: Tile, low: i32, high: i32) -> Wants {
        match plain_walls(layer, tile) {
            Some(_) => self.try_walls(chunk, tile, low, high),
            None => self.try_column(chunk, tile, low, high),
        }
    }

    fn missing(&mut self, chunk: ChunkPos) -> Wants {
        self.try_unloaded(columns_extent(chunk.corner(), CHUNK_SIZE))
    }
}

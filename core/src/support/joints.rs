//! Where pieces really meet, and how much such a joint carries.

use alloc::vec::Vec;

use super::Support;
use crate::overlay::{Part, Record, Slot, Span, WALL_THICKNESS, span};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Tile};

/// What areas count in a square metre.
const AREA_UNITS: u64 = (ACROSS_UNITS * HEIGHT_UNITS) as u64;

/// The areas through which one piece's weight can pass into another.
#[derive(Clone, Copy, Default)]
struct Areas {
    resting: u64,
    beside: u64,
    hanging: u64,
}

/// Where a piece meets another.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub other: Slot,
    /// For the piece's weight, and for the other's.
    areas: [Areas; 2],
}

/// How two parts meet: for the first one's weight, and for the second's. `None` if they do not.
fn meeting((own_tile, own): (Tile, Span), (other_tile, other): (Tile, Span)) -> Option<[Areas; 2]> {
    let ((low, high), (other_low, other_high)) = (own.extent(own_tile), other.extent(other_tile));
    let x = high.x.min(other_high.x) - low.x.max(other_low.x);
    let y = high.y.min(other_high.y) - low.y.max(other_low.y);
    let height = high.z.min(other_high.z) - low.z.max(other_low.z);
    if x < 0 || y < 0 || height < 0 {
        return None;
    }
    // Across a wall, what they share is its thickness.
    let thick = |shared: i32, is_across_a_wall: bool| if is_across_a_wall { WALL_THICKNESS } else { shared };
    let plan = thick(x, low.x == high.x || other_low.x == other_high.x)
        * thick(y, low.y == high.y || other_low.y == other_high.y);
    let plan = (plan * HEIGHT_UNITS / ACROSS_UNITS) as u64;
    let width = thick(x.max(y), x.max(y) == 0 && own.edge() | other.edge() != 0);

    let (resting, hanging) =
        (Areas { resting: plan, ..Areas::default() }, Areas { hanging: plan, ..Areas::default() });
    let beside = Areas { beside: (width * height) as u64, ..Areas::default() };
    // What is in a slab's voxel, or on its border, stands on that slab.
    let into = |part: Span, holder: Span| {
        if plan > 0 && holder.part() == Part::Slab && part.part() != Part::Slab { resting } else { beside }
    };
    match height {
        0 if low.z == other_high.z => (plan > 0).then_some([resting, hanging]),
        0 => (plan > 0).then_some([hanging, resting]),
        _ => (width > 0).then(|| [into(own, other), into(other, own)]),
    }
}

/// A wall is in the columns on both sides of it, and counts in one.
fn counts(span: Span) -> bool {
    span.edge() == 0 || span.is_east_or_north_wall()
}

/// Whether a part has no face at a span's top or bottom, because it is too tall for one span.
fn goes_on(column: &[Span], span: Span, upwards: bool) -> bool {
    span::within(column, span.first() - 1, span.last() + 1).any(|more| {
        let (lower, upper) = if upwards { (span, more) } else { (more, span) };
        more.slot() == span.slot() && more.competes_with(span) && lower.top() == upper.bottom()
    })
}

impl Support<'_> {
    /// Lists the joints of a piece, whether or not its cells are in the grid, with each other piece that `is_wanted`.
    pub(super) fn joints(&self, record: &Record, is_wanted: impl Fn(Slot) -> bool, out: &mut Vec<Joint>) {
        out.clear();
        let (mut cursor, origin) = (self.grid.cursor(), record.origin);
        for column in &self.shapes.of(record).columns {
            let tile = origin.tile().offset(column.x, column.y);
            for near in (-1..=1).flat_map(|x| (-1..=1).map(move |y| tile.offset(x, y))) {
                let cells = cursor.cells(near);
                for &unplaced in column.spans.iter().filter(|&&span| !cells.is_empty() && counts(span)) {
                    let own = unplaced.placed(origin.z, Slot(0));
                    for other in
                        span::within(cells, own.first() - 1, own.last() + 1).filter(|&span| counts(span))
                    {
                        let Some(areas) = meeting((tile, own), (near, other)) else { continue };
                        let is_above = own.bottom() == other.top();
                        let is_at_a_seam = (is_above || own.top() == other.bottom())
                            && (goes_on(&column.spans, unplaced, !is_above)
                                || goes_on(cells, other, is_above));
                        if !is_at_a_seam && is_wanted(other.slot()) {
                            out.push(Joint { other: other.slot(), areas });
                        }
                    }
                }
            }
        }
        out.sort_unstable_by_key(|joint| joint.other);
        out.dedup_by(|more, joint| {
            for (sum, more) in joint.areas.iter_mut().zip(more.areas).filter(|_| more.other == joint.other) {
                sum.resting += more.resting;
                sum.beside += more.beside;
                sum.hanging += more.hanging;
            }
            more.other == joint.other
        });
    }

    /// The kilograms that a joint carries from a piece into the other, and back. It is as strong as the weaker of them.
    pub(super) fn strengths(&self, own: &Record, other: &Record, joint: &Joint) -> [u64; 2] {
        let strengths = |record| self.material(record).bearing.numbers().map(|it| self.weakened(record, it));
        let (first, second) = (strengths(own), strengths(other));
        let [_, down, side, hang] = core::array::from_fn(|way| u64::from(first[way].min(second[way])));
        [(own, other, joint.areas[0]), (other, own, joint.areas[1])].map(|(held, holder, areas)| {
            let carried = areas.resting * down + areas.beside * side + areas.hanging * hang;
            if Self::may_hold(holder, held) { carried / AREA_UNITS } else { 0 }
        })
    }
}

//! What lies under, over and in a body's box at one point.
//!
//! The box is open: it may touch anything. So all that matters across is which columns it reaches into, and a wall is
//! in it only if the columns on both its sides are.

use crate::overlay::{Flags, Part, PieceId, Span, span};
use crate::pieces::Blocks;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point, Side, Tile};
use crate::terrain::{Matter, runs};
use crate::walk::moves::Area;
use crate::walk::scan::water_over;
use crate::walk::{Body, Stand, Traits, Walker};

/// A room is true this far over the head and under the feet at least, so a body rises or sinks no further at once.
pub(super) const HEADWAY: i32 = 32;
/// The height of a floor that is out of reach.
const DEEP: i32 = -Stand::SKY;

/// What stopped a body. Of several at once it is the first in this list, and of pieces that with the least id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Met {
    /// Solid ground.
    Terrain,
    /// This piece.
    Piece(PieceId),
    /// Water that is too deep for it.
    Water,
    /// Lava.
    Lava,
    /// Terrain that has not come. Only a character meets it: a slide is refused.
    Unloaded,
}

impl Met {
    /// Its place in this list, from 0, as bindings carry it.
    pub const fn number(self) -> u8 {
        match self {
            Self::Terrain => 0,
            Self::Piece(_) => 1,
            Self::Water => 2,
            Self::Lava => 3,
            Self::Unloaded => 4,
        }
    }

    /// The piece, if it is one.
    pub const fn piece(self) -> Option<PieceId> {
        if let Self::Piece(piece) = self { Some(piece) } else { None }
    }
}

/// The highest tops at or under the feet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floors {
    /// Water that the body swims on counts too.
    pub terrain: i32,
    pub built: i32,
    pub unknown: i32,
    /// The piece that `built` is the top of.
    pub piece: Option<PieceId>,
}

impl Floors {
    const NONE: Self = Self { terrain: DEEP, built: DEEP, unknown: DEEP, piece: None };

    #[inline]
    pub(super) fn highest(self) -> i32 {
        self.terrain.max(self.built)
    }

    /// Whether a body could step between these and `upper` floors.
    pub(super) fn is_a_step_under(self, upper: Self, body: &Body) -> bool {
        let top = upper.highest();
        let on_terrain = upper.terrain == top && top - self.terrain <= body.terrain_step;
        let built_on = if upper.built == top { self.highest() } else { self.built };
        on_terrain || top - built_on <= body.built_step
    }

    #[inline]
    fn add_built(&mut self, top: i32, piece: Option<PieceId>) {
        if top > self.built || (top == self.built && piece < self.piece) {
            (self.built, self.piece) = (top, piece);
        }
    }
}

/// Something solid in a column that reaches above the feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Solid {
    pub bottom: i32,
    pub what: Met,
    top: i32,
}

impl Solid {
    const SKY: Self = Self { bottom: Stand::SKY, what: Met::Terrain, top: Stand::SKY };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub floors: Floors,
    /// The lowest of what reaches above the feet.
    pub ceiling: Solid,
    /// What is in the box.
    pub inside: Option<Met>,
    /// The feet must be at least this high for the box to be clear of that. Walls are not stepped on, and do not count.
    pub clears_at: i32,
    /// The top of what the feet are in, or else their own height.
    pub buried_to: i32,
    /// A wall that is in the box, across x and across y.
    pub walls: [Option<PieceId>; 2],
    /// Likewise a shut door that lets the mover pass.
    pub doors: [Option<PieceId>; 2],
    /// Whether its head is down, under the ceiling of a surface that it is stepping off or onto.
    pub ducks: bool,
    /// A landing or the top of water, above the feet, that a tile step would end on.
    pub ledge: Option<i32>,
    /// The highest top of water that it could swim on.
    pub afloat: i32,
    /// The deep water or lava that is on every one of the highest floors.
    pub hazard: Option<Met>,
    /// Whether water may be near.
    pub is_wet: bool,
}

/// The columns that a box reaches into.
#[inline]
pub(super) fn columns_of(at: Point, radius: i32) -> Area {
    let tile = |by: i32| Tile::new((at.x + by) >> ACROSS_UNITS.ilog2(), (at.y + by) >> ACROSS_UNITS.ilog2());
    Area { min: tile(-radius), max: tile(radius - 1) }
}

fn keep_least<T: Ord + Copy>(least: &mut Option<T>, other: T) {
    *least = Some(least.map_or(other, |least| least.min(other)));
}

/// One column as a body at some height finds it.
struct Gap {
    floors: Floors,
    ceiling: Solid,
    is_wet: bool,
    has_lava: bool,
    has_ladder: bool,
}

impl Room {
    pub(super) fn at(walker: &Walker<'_>, feet: Point, radius: i32) -> Self {
        let mut room = Self {
            floors: Floors::NONE,
            ceiling: Solid::SKY,
            inside: None,
            clears_at: feet.z,
            buried_to: feet.z,
            walls: [None; 2],
            doors: [None; 2],
            ducks: false,
            ledge: None,
            afloat: DEEP,
            hazard: None,
            is_wet: false,
        };
        let (area, mut wettest) = (columns_of(feet, radius), (i32::MIN, None));
        for y in area.min.y..=area.max.y {
            for x in area.min.x..=area.max.x {
                let tile = Tile::new(x, y);
                let inner = (u8::from(x < area.max.x) * Side::East.bit())
                    | (u8::from(y < area.max.y) * Side::North.bit());
                let mut gap = room.scan(walker, tile, feet.z, inner);
                if gap.has_ladder || (gap.is_wet && walker.body.swims) {
                    room.add_soft_tops(walker, tile, feet.z, &mut gap.floors);
                }
                let floor = gap.floors.highest();
                let hazard =
                    (gap.is_wet || gap.has_lava).then(|| hazard(walker, tile, floor, feet.z)).flatten();
                if floor > wettest.0 || (floor == wettest.0 && hazard < wettest.1) {
                    wettest = (floor, hazard);
                }
                room.add(&gap, hazard.is_none(), walker.body, feet.z);
            }
        }
        room.hazard = wettest.1.filter(|_| wettest.0 == room.floors.highest());
        if room.ducks && room.floors.highest() != feet.z {
            keep_least(&mut room.inside, room.ceiling.what);
        }
        room
    }

    /// Reads a column, and takes in the walls on its `inner` borders.
    #[inline]
    fn scan(&mut self, walker: &Walker<'_>, tile: Tile, feet: i32, inner: u8) -> Gap {
        let (body, mut cursor) = (walker.body, walker.grid.cursor());
        let reach = body.highest_step().max(HEADWAY) + 1;
        let low = (feet - reach - body.wade).div_euclid(HEIGHT_UNITS);
        let high = (feet + body.height + reach).div_euclid(HEIGHT_UNITS);
        let mut gap = Gap {
            floors: Floors::NONE,
            ceiling: Solid::SKY,
            is_wet: false,
            has_lava: false,
            has_ladder: false,
        };

        let column = cursor.column(tile);
        for run in runs::within(column.runs, low, high) {
            match run.matter {
                Matter::Solid if run.top() <= feet => gap.floors.terrain = run.top(),
                Matter::Solid => {
                    gap.ceiling =
                        gap.ceiling.min(Solid { bottom: run.bottom(), what: Met::Terrain, top: run.top() });
                }
                Matter::Water => gap.is_wet = true,
                Matter::Lava => gap.has_lava = true,
                _ => {}
            }
        }
        for (first, last) in column.unknown_in(low, high) {
            let (bottom, top) = (first * HEIGHT_UNITS, (last + 1) * HEIGHT_UNITS);
            if top <= feet {
                gap.floors.unknown = top;
            } else {
                gap.ceiling = gap.ceiling.min(Solid { bottom, what: Met::Unloaded, top });
            }
        }
        for span in span::within(cursor.cells(tile), low, high) {
            let piece = || walker.records.get(span.slot()).id;
            gap.has_ladder |= span.part() == Part::LadderTop;
            if span.edge() & inner != 0 && span.blocks(Blocks::MOVEMENT) {
                self.add_wall(walker, span, feet);
            } else if span.is_solid() && span.top() <= feet {
                gap.floors.add_built(span.top(), Some(piece()));
            } else if span.is_solid() && span.bottom() <= gap.ceiling.bottom {
                let what = Met::Piece(piece());
                gap.ceiling = gap.ceiling.min(Solid { bottom: span.bottom(), what, top: span.top() });
            }
        }
        // As with surfaces, a floor is built where a fill is at least as high as the terrain.
        if gap.floors.built >= gap.floors.terrain {
            gap.floors.terrain = DEEP;
        } else {
            (gap.floors.built, gap.floors.piece) = (DEEP, None);
        }
        gap
    }

    fn add_wall(&mut self, walker: &Walker<'_>, wall: Span, feet: i32) {
        let (record, axis) = (walker.records.get(wall.slot()), usize::from(wall.edge() == Side::North.bit()));
        let is_beside = wall.top() > feet && wall.bottom() < feet + walker.body.height;
        if wall.is_door() && walker.mover.passes(record) {
            if is_beside && !record.is(Flags::OPEN) {
                keep_least(&mut self.doors[axis], record.id);
            }
        } else if wall.top() <= feet {
            self.floors.add_built(wall.top(), Some(record.id));
        } else {
            let what = Met::Piece(record.id);
            self.ceiling = self.ceiling.min(Solid { bottom: wall.bottom(), what, top: wall.top() });
            if is_beside {
                keep_least(&mut self.walls[axis], record.id);
                keep_least(&mut self.inside, what);
            }
        }
    }

    /// Takes in landings and the tops of water, which hold a body from above and let it pass from below.
    fn add_soft_tops(&mut self, walker: &Walker<'_>, tile: Tile, feet: i32, floors: &mut Floors) {
        let soft = walker.stands(tile).iter().filter(|stand| stand.is(Traits::LANDING | Traits::AFLOAT));
        for stand in soft.filter(|stand| (stand.height - feet) <= walker.body.highest_step()) {
            let (top, is_water) = (stand.height, stand.is(Traits::AFLOAT));
            if top > feet && (is_water || top - feet < feet - floors.highest()) {
                self.ledge = self.ledge.max(Some(top));
            } else if !(floors.highest()..=feet).contains(&top) {
                continue;
            } else if is_water {
                (*floors, self.afloat) = (Floors { terrain: top, ..Floors::NONE }, self.afloat.max(top));
            } else {
                let mut ladders = span::within(walker.grid.cells(tile), stand.voxel(), stand.voxel());
                let piece =
                    ladders.find(|span| span.is_ladder()).map(|span| walker.records.get(span.slot()).id);
                *floors = Floors { built: top, piece, ..Floors::NONE };
            }
        }
    }

    #[inline]
    fn add(&mut self, gap: &Gap, is_safe: bool, body: &Body, feet: i32) {
        let (floor, over) = (gap.floors.highest(), gap.ceiling);
        self.floors.terrain = self.floors.terrain.max(gap.floors.terrain);
        self.floors.unknown = self.floors.unknown.max(gap.floors.unknown);
        self.floors.add_built(gap.floors.built, gap.floors.piece);
        self.ceiling = self.ceiling.min(over);
        self.is_wet |= gap.is_wet;
        if over.bottom >= feet + body.height {
            return;
        }
        let is_a_surface =
            is_safe && feet - floor <= body.highest_step() && over.bottom - floor >= body.height;
        if is_a_surface && over.bottom >= feet + body.ducked_height() && over.what != Met::Unloaded {
            self.ducks = true;
        } else {
            keep_least(&mut self.inside, over.what);
            self.clears_at = self.clears_at.max(over.top);
            if over.bottom <= feet && over.what != Met::Unloaded {
                self.buried_to = self.buried_to.max(over.top);
            }
        }
    }
}

/// What a body would be in on a column's floor. Liquid that lies far under its feet is a drop, and not a shore.
#[cold]
fn hazard(walker: &Walker<'_>, tile: Tile, floor: i32, feet: i32) -> Option<Met> {
    let body = walker.body;
    liquid_at(walker, tile, floor.max(feet - body.highest_step() - body.wade - 1))
}

/// The lava, or the water too deep to wade, that a body would be in with its feet at a height.
pub(super) fn liquid_at(walker: &Walker<'_>, tile: Tile, feet: i32) -> Option<Met> {
    let (body, terrain) = (walker.body, walker.grid.terrain(tile));
    let voxels = (feet.div_euclid(HEIGHT_UNITS), (feet + body.height - 1).div_euclid(HEIGHT_UNITS));
    if runs::within(terrain, voxels.0, voxels.1).any(|run| run.matter == Matter::Lava && run.top() > feet) {
        return Some(Met::Lava);
    }
    (water_over(terrain, feet, body) > body.wade).then_some(Met::Water)
}

//! What a search is looking for.

use serde::{Deserialize, Serialize};

use super::cost::open_cost;
use super::rules::{Rules, SurfaceKey};
use super::touch::Arm;
use crate::overlay::Slot;
use crate::sight::Stance;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Side};
use crate::walk::Stand;
use crate::walk::moves::Area;
use crate::{Error, PieceId, Place, Point, Refusal, Tile, Voxel, Walker};

/// The longest range of [`Goal::Sight`], in metres.
pub const MAX_GOAL_RANGE: u32 = 256;

/// Where a path should end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// On the surface that this rough place means.
    Place(Place),
    /// In one of the columns round this place, within a step of its height, with no wall between. The place
    /// itself need not be one to stand on.
    Beside(Place),
    /// Near enough to touch this piece: at a wall, on a ladder, or on, under or beside a fill, with nothing
    /// between.
    Piece(PieceId),
    /// Where the body's eye is within range of a point and has sight of it.
    Sight {
        /// What to see.
        point: Point,
        /// In 1/256 m, up to [`MAX_GOAL_RANGE`] metres.
        range: u32,
    },
    /// Beside an entity, wherever it goes. Only a mob's [orders](crate::zone::Orders) take it.
    Entity {
        /// Whom to follow.
        id: u64,
        /// With a range, as that of [`Sight`](Self::Sight), the mob stops where it sees the entity's eye.
        range: Option<u32>,
    },
}

impl Goal {
    /// The place that it lies round, if it names one.
    #[cfg(feature = "zones")]
    pub(crate) fn centre(self) -> Option<Place> {
        match self {
            Self::Place(place) | Self::Beside(place) => Some(place),
            Self::Sight { point, .. } => Some(Place::new(point.voxel().x, point.voxel().y, point.z)),
            Self::Piece(_) | Self::Entity { .. } => None,
        }
    }

    /// This goal, or an error if a coordinate or its range is past its limit.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Place(place) | Self::Beside(place) => place.checked().map(|_| self),
            Self::Sight { range, .. } | Self::Entity { range: Some(range), .. }
                if range > MAX_GOAL_RANGE * ACROSS_UNITS as u32 =>
            {
                Err(Error::limit(format_args!("a goal's range is at most {MAX_GOAL_RANGE} m")))
            }
            Self::Piece(_) | Self::Entity { .. } => Ok(self),
            Self::Sight { point, .. } => point.checked().map(|_| self),
        }
    }
}

impl From<Place> for Goal {
    fn from(place: Place) -> Self {
        Self::Place(place)
    }
}

/// A goal as it lies in one world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    test: Test,
    /// Every surface that it holds is in here.
    pub area: Area,
    /// What "nearest" is measured from.
    pub centre: Place,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    /// With no level if there is no surface.
    Level(Option<usize>),
    Beside,
    Piece(Slot),
    Sight(Point, u32),
}

/// The least that the way from a tile into an area can cost.
#[inline]
pub(super) fn estimate(area: Area, tile: Tile) -> u64 {
    let gap = |at: i32, min: i32, max: i32| (min - at).max(at - max).max(0) as u32;
    open_cost(gap(tile.x, area.min.x, area.max.x), gap(tile.y, area.min.y, area.max.y))
}

impl Target {
    /// Refused as `unloaded`, or for a piece as `gone`.
    pub(super) fn new(rules: &Rules<'_>, goal: Goal) -> Result<Self, Error> {
        let width = i32::from(rules.walker.body.width);
        let loaded = |voxel| rules.world.block(voxel).map(drop).ok_or(Refusal::Unloaded);
        match goal.checked()? {
            Goal::Place(place) => {
                if rules.walker.stand(place) == Err(Refusal::Unloaded) {
                    return Err(Refusal::Unloaded.into());
                }
                Ok(Self::place(rules, place))
            }
            Goal::Beside(place) => {
                loaded(Voxel::new(place.x, place.y, place.height.div_euclid(HEIGHT_UNITS)))?;
                Ok(Self {
                    test: Test::Beside,
                    area: Area::of_tile(place.tile()).grown(width, 1),
                    centre: place,
                })
            }
            Goal::Piece(id) => {
                let slot = rules.world.records.find(id).ok_or(Refusal::Gone)?;
                let record = rules.world.records.get(slot);
                let mut columns = rules.world.shapes.of(record).columns.iter();
                if !columns.any(|column| {
                    loaded(record.origin.offset(column.x, column.y, column.spans[0].first())).is_ok()
                }) {
                    return Err(Refusal::Unloaded.into());
                }
                Ok(Self::piece(rules, slot))
            }
            Goal::Sight { point, range } => {
                let tile = point.voxel().tile();
                loaded(point.voxel())?;
                let reach = range as i32 / ACROSS_UNITS + 1;
                Ok(Self {
                    test: Test::Sight(point, range),
                    area: Area::of_tile(tile).grown(reach + width / 2, reach),
                    centre: Place::new(tile.x, tile.y, point.z),
                })
            }
            Goal::Entity { .. } => Err(Error::invalid("only a mob can follow an entity: give its place")),
        }
    }

    pub(super) fn place(rules: &Rules<'_>, place: Place) -> Self {
        let level = rules.spot(place).map(|spot| spot.level);
        Self { test: Test::Level(level), area: Area::of_tile(place.tile()), centre: place }
    }

    pub(super) fn piece(rules: &Rules<'_>, slot: Slot) -> Self {
        let record = rules.world.records.get(slot);
        let bounds = rules.world.shapes.of(record).bounds(record.origin);
        let (min, max) = (bounds.min, bounds.max);
        Self {
            test: Test::Piece(slot),
            area: Area::from(bounds).affected(rules.walker.body.width),
            centre: Place::new((min.x + max.x) >> 1, (min.y + max.y) >> 1, min.z * HEIGHT_UNITS),
        }
    }

    /// Whether a path may end on a surface.
    pub(super) fn holds(&self, rules: &Rules<'_>, SurfaceKey { tile, level }: SurfaceKey) -> bool {
        let walker = &rules.walker;
        let Some(near) = walker.near(tile).filter(|_| self.area.contains(tile)) else { return false };
        let stand = walker.column(near, tile)[level];
        let at = Place::new(tile.x, tile.y, stand.height);
        let passes = match self.test {
            Test::Level(wanted) => wanted == Some(level),
            Test::Beside => is_beside(walker, tile, stand, self.centre),
            Test::Piece(slot) => Arm::new(walker, at).touches(slot),
            Test::Sight(point, range) => sees(rules, at, point, range),
        };
        passes && rules.admits(near, tile, stand)
    }

    /// Whether the goal is a piece, and a body with its feet at a place would be where that is.
    pub(super) fn is_inside(&self, rules: &Rules<'_>, at: Place) -> bool {
        matches!(self.test, Test::Piece(slot) if Arm::new(&rules.walker, at).overlaps(slot))
    }

    /// The surfaces that it holds in column number `index` of its area; `None` past the last.
    pub(super) fn spots<'a>(
        &'a self,
        rules: &'a Rules<'_>,
        index: usize,
    ) -> Option<impl Iterator<Item = SurfaceKey> + 'a> {
        let tile = self.area.tile(index)?;
        let column = (0..rules.walker.stands(tile).len()).map(move |level| SurfaceKey { tile, level });
        Some(column.filter(move |&spot| self.holds(rules, spot)))
    }
}

fn is_beside(walker: &Walker<'_>, corner: Tile, stand: Stand, place: Place) -> bool {
    let Area { min, max } = Area::of_body(corner, walker.body.width);
    let own = Tile::new(place.x.clamp(min.x, max.x), place.y.clamp(min.y, max.y));
    let across = (own.x != place.x).then_some(if own.x < place.x { Side::East } else { Side::West });
    let along = (own.y != place.y).then_some(if own.y < place.y { Side::North } else { Side::South });
    let is_open = |tile, side| {
        [stand.height, place.height].iter().all(|&feet| walker.barriers(tile, feet, side).next().is_none())
    };
    let by = |first: Side, second: Side| is_open(own, first) && is_open(own.beside(first), second);
    let (rise, body) = (place.height - stand.height, walker.body);
    rise.abs() <= body.highest_step()
        && place.height < stand.ceiling
        && match (across, along) {
            (Some(across), Some(along)) => by(across, along) && by(along, across),
            (Some(side), None) | (None, Some(side)) => is_open(own, side),
            (None, None) => false,
        }
}

fn sees(rules: &Rules<'_>, at: Place, point: Point, range: u32) -> bool {
    rules.world.eye(Stance::new(rules.walker.id, at)).is_ok_and(|eye| {
        // In 1/65,280 m, which both kinds of unit divide.
        let square = |gap: u32, scale: i32| (u128::from(gap) * scale as u128).pow(2);
        let across =
            square(eye.x.abs_diff(point.x), HEIGHT_UNITS) + square(eye.y.abs_diff(point.y), HEIGHT_UNITS);
        across + square(eye.z.abs_diff(point.z), ACROSS_UNITS) <= square(range, HEIGHT_UNITS)
            && rules.world.sight(eye, point) == Ok(true)
    })
}

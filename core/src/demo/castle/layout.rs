//! How large a town a number of pieces makes, and where its houses stand.

use alloc::vec::Vec;

use crate::Tile;
use crate::build::Blueprint;
use crate::build::blueprint::shipped::{CASTLE, House};
use crate::build::blueprint::sketch::{STONE, WOOD};

/// The most that a house covers, east and north.
pub(super) const PLOT: (i32, i32) = (12, 8);
/// From one plot to the next.
const PITCH: (i32, i32) = (15, 13);
/// Half the width of the street from gate to gate.
const STREET: i32 = 4;
/// Open ground on both sides of a wall.
const CLEAR: i32 = 7;
/// Open ground beyond the last wall or house, where attackers gather.
pub(super) const FIELD: i32 = 14;

/// About how many pieces the castle has, and a ring wall for each tile of its half length.
const CASTLE_PIECES: usize = 1900;
const WALL_PIECES: usize = 64;
/// From this many pieces on, the town has a wall of its own.
const WALLED_FROM: usize = 10_000;
/// More would not stand.
const MOST_STOREYS: i32 = 7;

/// The plan of a town round the castle, relative to its centre.
#[derive(Clone, Copy, Debug)]
pub(in crate::demo) struct Layout {
    /// Half the length of the town wall.
    pub wall: Option<i32>,
    /// Houses have at least this many storeys.
    storeys: i32,
    /// Everything lies within `-reach..reach`, the field included.
    pub reach: i32,
}

impl Layout {
    /// The smallest plan that holds this many pieces, with taller houses if it would reach past `room`.
    pub(crate) fn new(pieces: usize, room: i32) -> Self {
        let plan = |storeys| {
            let mut layout = Self { wall: None, storeys, reach: CASTLE + 2 + FIELD };
            let houses = layout.houses();
            let each = houses.iter().map(|(house, plan)| weight(*house, plan)).sum::<usize>() / houses.len();
            let holds = |layout: &Self| {
                let wall = layout.wall.map_or(0, |half| half as usize * WALL_PIECES);
                CASTLE_PIECES + wall + layout.plots(layout.reach - FIELD).len() * each
            };
            while holds(&layout) + 100 < pieces {
                layout.reach += 2;
                layout.wall = (pieces >= WALLED_FROM).then_some(layout.reach - FIELD - 2);
            }
            layout
        };
        let mut plans = (1..MOST_STOREYS).map(plan);
        plans.find(|layout| layout.reach <= room).unwrap_or_else(|| plan(MOST_STOREYS))
    }

    /// The houses to choose from.
    pub(crate) fn houses(&self) -> Vec<(House, Blueprint)> {
        let stone = |width, storeys: i32, roof| House {
            width,
            depth: 8,
            storeys: (storeys + self.storeys - 1).min(MOST_STOREYS),
            walls: [STONE; 2],
            roof,
        };
        let mut houses =
            Vec::from([stone(12, 3, WOOD), stone(10, 2, WOOD), stone(12, 2, STONE), House::COTTAGE]);
        if self.storeys == 1 {
            houses.extend([House::COTTAGE, House { width: 12, ..House::BARN }]);
        } else {
            houses.extend([stone(12, 2, WOOD), stone(12, 3, STONE)]);
        }
        houses.into_iter().map(|house| (house, house.blueprint())).collect()
    }

    /// The south-west corners of the plots that lie within `-reach..reach`, clear of the walls.
    pub(crate) fn plots(&self, reach: i32) -> Vec<Tile> {
        let columns = (0..=reach / PITCH.0).map(|column| STREET + column * PITCH.0);
        let rows = || (-reach / PITCH.1..=reach / PITCH.1).map(|row| row * PITCH.1 - PLOT.1 / 2);
        let corners =
            columns.flat_map(|x| [x, -x - PLOT.0]).flat_map(|x| rows().map(move |y| Tile::new(x, y)));
        let is_free = |&corner: &Tile| {
            let (near, far) = extent(corner);
            near >= CASTLE + CLEAR
                && far <= reach
                && self.wall.is_none_or(|half| far <= half - CLEAR || near >= half + CLEAR)
        };
        corners.filter(is_free).collect()
    }
}

/// How far a plot's nearest and furthest edges are from the centre, along the axis on which they are further.
pub(super) fn extent(corner: Tile) -> (i32, i32) {
    let near = |low: i32, length: i32| low.max(-low - length).max(0);
    let far = |low: i32, length: i32| (low + length).max(-low);
    (near(corner.x, PLOT.0).max(near(corner.y, PLOT.1)), far(corner.x, PLOT.0).max(far(corner.y, PLOT.1)))
}

/// A low guess at a house's pieces with its footings, so that the plots do not run out.
fn weight(house: House, blueprint: &Blueprint) -> usize {
    blueprint.piece_count() + (house.width * house.depth / 16) as usize
}

//! Huts that are built by pointing roughly come out square, level and closed.

use std::collections::BTreeSet;

use proptest::prelude::*;
use wallwalk_core::build::{Aim, Ghost, MAX_LIFT, Snap};
use wallwalk_core::{Catalogue, Error, PieceId, Point, Refusal, Side, Tile, Turns};
use wallwalk_testkit::seeded;

use super::Hillside;

/// Each wall of a hut of 4 by 4 tiles, in order round it: its middle in metres, and its side.
const WALLS: [(i32, i32, Side); 8] = [
    (4, 1, Side::East),
    (4, 3, Side::East),
    (3, 4, Side::North),
    (1, 4, Side::North),
    (0, 3, Side::West),
    (0, 1, Side::West),
    (1, 0, Side::South),
    (3, 0, Side::South),
];
const QUARTERS: [(i32, i32); 4] = [(1, 1), (3, 1), (3, 3), (1, 3)];

impl Hillside {
    fn click(&mut self, aim: &Aim) -> (Ghost, PieceId) {
        let ghost = self.zone.ghost(aim, None).unwrap().unwrap();
        (ghost, self.zone.place(&ghost.placement, None).unwrap_or_else(|why| panic!("{why}: {ghost:?}")).id)
    }

    /// An aim at the ground within 0.4 m of a corner of tiles.
    fn aim_near(&mut self, kind: &str, x: i32, y: i32) -> Aim {
        let [x, y] = [x, y].map(|metres| metres * 256 + self.dice.roll(-100..101));
        self.aim_down(kind, x, y, 450)
    }

    /// Builds the first piece of a hut where it must be, at the height that its ghost has there.
    fn begin(&mut self, kind: &str, x: i32, y: i32) -> i32 {
        let aim = self.aim_down(kind, x * 256 + 128, y * 256 + 128, 450);
        self.click(&aim).0.placement.origin.z
    }

    /// The tiles and heights of the cells of a kind's pieces that have this, from the middle.
    fn cells(&self, name: &str, has: impl Fn(&wallwalk_core::pieces::Cell) -> bool) -> BTreeSet<[i32; 3]> {
        let (world, Tile { x, y }) = (self.zone.world(), self.middle);
        let id = world.catalogue().kind_id(name).unwrap();
        let (kind, mut all) = (world.catalogue().kind(id).unwrap(), BTreeSet::new());
        for piece in world.pieces().filter(|piece| piece.kind == id) {
            let cells = kind.cells(piece.turns).iter().filter(|cell| has(cell)).map(|cell| cell.offset);
            all.extend(cells.map(|at| <[i32; 3]>::from(piece.origin.offset(at.x - x, at.y - y, at.z))));
        }
        all
    }

    fn assert_covers_the_hut(&self, kind: &str, levels: &[i32]) {
        let tiles = levels.iter().flat_map(|&z| (0..16).map(move |at| [at % 4, at / 4, z]));
        assert_eq!(self.cells(kind, |_| true), tiles.collect());
    }

    fn assert_walls_ring_the_hut(&self, level: i32) {
        let ring = |border: fn(i32, i32) -> [i32; 2]| -> BTreeSet<_> {
            let borders = [-1, 3].into_iter().flat_map(|line| (0..4).map(move |along| border(line, along)));
            borders.flat_map(|[x, y]| (level..level + 3).map(move |z| [x, y, z])).collect()
        };
        assert_eq!(self.cells("wall", |cell| cell.wall(Side::East).is_some()), ring(|x, y| [x, y]));
        assert_eq!(self.cells("wall", |cell| cell.wall(Side::North).is_some()), ring(|y, x| [x, y]));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_hut_of_walls_on_a_slope_is_level_and_takes_a_roof(seed: u64) {
        let mut hill = Hillside::new(seed, 25, Catalogue::builtin());
        let level = hill.begin("wall", 3, 0);
        for (x, y, side) in &WALLS[1..] {
            let mut aim = hill.aim_near("wall", *x, *y);
            aim.piece.turns = Turns::new(hill.dice.pick(&[0, 2]) - *side as i32);
            prop_assert_eq!(hill.click(&aim).0.snap, Snap::Level);
        }
        hill.assert_walls_ring_the_hut(level);
        // From outside, at the upper half of each wall of a corner.
        for (x, y, side) in WALLS.into_iter().step_by(2) {
            let (out, Tile { x: east, y: north }) = (side.offset(), hill.middle);
            let [x, y] = [east + x + 2 * out.0, north + y + 2 * out.1].map(|at| at * 256 + hill.dice.roll(-200..200));
            let aim = hill.aim("roof", Point::new(x, y, level * 255 + 740), [-out.0, -out.1, 0].map(f64::from));
            prop_assert_eq!(hill.click(&aim).0.snap, Snap::Ceiling);
        }
        hill.assert_covers_the_hut("roof", &[level + 3]);
    }

    #[test]
    fn floors_take_walls_on_their_edges_and_then_a_ceiling(seed: u64) {
        let mut hill = Hillside::new(seed, 25, Catalogue::builtin());
        // As a player would on a slope, it is begun high enough to clear all the ground under it.
        let highest = (0..16).map(|at| hill.ground(at % 4, at / 4).height).max().unwrap();
        let mut first = hill.aim_down("floor", 128, 128, 450);
        let level = (highest - 128).div_euclid(255) + 1;
        first.lift = level - hill.zone.ghost(&first, None).unwrap().unwrap().placement.origin.z;
        let placement = hill.zone.ghost(&first, None).unwrap().unwrap().placement;
        hill.zone.place(&placement.anchor(), None).unwrap();
        for (x, y) in &QUARTERS[1..] {
            let mut aim = hill.aim_near("floor", *x, *y);
            aim.piece.turns = hill.dice.pick(&Turns::ALL);
            prop_assert_eq!(hill.click(&aim).0.snap, Snap::Edge);
        }
        hill.assert_covers_the_hut("floor", &[level]);
        for (x, y, side) in WALLS {
            let mut aim = hill.aim_near("wall", x, y);
            (aim.from.z, aim.piece.turns) = (level * 255 + 600, hill.dice.pick(&Turns::ALL));
            let (ghost, _) = hill.click(&aim);
            prop_assert_eq!((ghost.snap, Side::East.turned(ghost.placement.turns)), (Snap::Edge, side));
        }
        hill.assert_walls_ring_the_hut(level);
        for (x, y) in QUARTERS {
            let mut aim = hill.aim_near("floor", x, y);
            aim.from.z = level * 255 + 600;
            prop_assert_eq!(hill.click(&aim).0.snap, Snap::Ceiling);
        }
        hill.assert_covers_the_hut("floor", &[level, level + 3]);
    }

    #[test]
    fn a_snapped_ghost_has_room_is_near_the_aim_and_tells_what_placing_gives(seed: u64) {
        let (mut hill, mut snapped) = (Hillside::new(seed, 90, Catalogue::builtin()), 0);
        for _ in 0..150 {
            let mut aim = hill.any_aim();
            let Ok(Some(unlifted)) = hill.zone.ghost(&aim, None) else { continue };
            if unlifted.snap == Snap::Free {
                aim.snaps = false;
                prop_assert_eq!(hill.zone.ghost(&aim, None), Ok(Some(unlifted)));
            } else {
                snapped += 1;
                prop_assert!(!matches!(unlifted.verdict, Err(Refusal::Taken | Refusal::Buried)), "{:?}", unlifted);
            }
            aim.lift = hill.dice.pick(&[0, 0, 0, 1, -1]);
            let ghost = hill.zone.ghost(&aim, None).unwrap().unwrap();
            prop_assert_eq!(ghost.placement.origin, unlifted.placement.origin.offset(0, 0, aim.lift));
            let placed = hill.zone.place(&ghost.placement, None);
            prop_assert_eq!(placed.clone().map(|it| it.stability), ghost.verdict.map_err(Error::Refused));
            if let Some(cells) = placed.ok().and_then(|it| hill.zone.world().piece_bounds(it.id)) {
                let hit = ghost.hit.voxel;
                let gaps = [cells.min.x - hit.x, hit.x - cells.max.x, cells.min.y - hit.y, hit.y - cells.max.y];
                prop_assert!(gaps.iter().all(|&gap| gap <= 2), "{:?}", ghost);
            }
        }
        prop_assert!(snapped > 20, "only {} snapped", snapped);
    }
}

#[test]
fn without_snapping_the_same_huts_have_walls_a_metre_apart() {
    let is_uneven = |&seed: &u64| {
        let mut hill = Hillside::new(seed, 25, Catalogue::builtin());
        let level = |(x, y, _)| {
            let aim = hill.aim_near("wall", x, y);
            hill.zone.ghost(&aim, None).unwrap().unwrap().placement.origin.z
        };
        BTreeSet::from(WALLS.map(level)).len() > 1
    };
    assert!((0..64).filter(is_uneven).count() > 10);
}

#[test]
fn a_lift_past_the_limit_is_an_error() {
    let hill = Hillside::new(1, 0, Catalogue::builtin());
    for lift in [MAX_LIFT + 1, i32::MIN] {
        let mut aim = hill.aim_down("wall", 0, 0, 450);
        aim.lift = lift;
        assert!(
            matches!(hill.zone.ghost(&aim, None), Err(Error::Limit(cause)) if cause.contains("64 voxels"))
        );
    }
}

//! Build mode on uneven ground: snapping, rows, blueprints and doorsteps.

mod doorsteps;
mod previews;
mod snapping;

use wallwalk_core::build::Aim;
use wallwalk_core::{BodyId, Catalogue, Mover, Place, Point, TerrainBox, Tile, Voxel, VoxelBox, World, Zone};
use wallwalk_testkit::Dice;

/// Bumpy, sloping ground for 24 tiles round a middle that is somewhere in the world.
struct Hillside {
    zone: Zone,
    middle: Tile,
    dice: Dice,
}

impl Hillside {
    /// It rises by up to `steepest` units a tile along each axis.
    fn new(seed: u64, steepest: i32, catalogue: Catalogue) -> Self {
        let mut dice = Dice(seed);
        let [x, y] = dice.pick(&[[0, 0], [-65, 95], [3_999_000, -3_999_000]]);
        let middle = Tile::new(x + dice.roll(-3..4), y + dice.roll(-3..4));
        let ([east, north], base) =
            ([0; 2].map(|_| dice.roll(-steepest..steepest + 1)), dice.roll(-600..600));
        let centre = Voxel::new(middle.x, middle.y, 0);
        let bounds = VoxelBox::new(centre.offset(-24, -24, -40), centre.offset(24, 24, 60));
        let height =
            |at: Tile| base + (at.x - middle.x) * east + (at.y - middle.y) * north + dice.roll(0..12);
        let mut world = World::new(catalogue);
        world.load(&TerrainBox::from_heights(bounds, None, height).unwrap()).unwrap();
        Self { zone: Zone::new(world), middle, dice }
    }

    fn ground(&self, x: i32, y: i32) -> Place {
        ground(self.zone.world(), self.middle.offset(x, y)).unwrap()
    }

    /// A snapping aim straight down, from a little over a point that is so many 1/256 m from the middle.
    fn aim_down(&self, kind: &str, x: i32, y: i32, above: i32) -> Aim {
        let height = self.ground(x.div_euclid(256), y.div_euclid(256)).height + above;
        let from = Point::new(self.middle.x * 256 + x, self.middle.y * 256 + y, height);
        self.aim(kind, from, [0.0, 0.0, -1.0])
    }

    fn aim(&self, kind: &str, from: Point, toward: [f64; 3]) -> Aim {
        let mut aim = Aim::new(self.zone.world().catalogue().kind_id(kind).unwrap(), from, toward);
        aim.snaps = true;
        aim
    }

    /// Any piece, turned anyhow, from somewhere over the middle and mostly downwards.
    fn any_aim(&mut self) -> Aim {
        let kinds = self.zone.world().catalogue().kinds();
        let any = kinds[self.dice.roll(0..kinds.len() as i32) as usize].name.clone();
        let kind = self.dice.pick(&["wall", "floor", "door", "roof", &any, &any]);
        let [x, y] = [0; 2].map(|_| self.dice.roll(-1000..1000));
        let above = self.dice.roll(300..2000);
        let mut aim = self.aim_down(kind, x, y, above);
        aim.toward = [self.dice.roll(-4..5), self.dice.roll(-4..5), self.dice.roll(-6..0)].map(f64::from);
        aim.piece.turns = self.dice.pick(&wallwalk_core::Turns::ALL);
        aim
    }
}

/// The lowest place to stand in a column.
fn ground(world: &World, tile: Tile) -> Option<Place> {
    let surface = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().surfaces(tile).ok()?.next()?;
    Some(Place::new(tile.x, tile.y, surface.height))
}

#[test]
fn the_golden_scenarios_hold() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/scenarios");
    for name in ["snaps", "rows", "blueprints", "doorsteps", "on-a-server"] {
        let misses = wallwalk_testkit::scenario_misses(&folder.join(format!("ghost-{name}.json")));
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }
}

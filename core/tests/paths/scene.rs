//! Random villages on uneven ground, and a few tools for building by hand.

use wallwalk_core::path::{PathOptions, Price};
use wallwalk_core::{
    Access, Block, Body, BodyId, Catalogue, Door, Mover, PieceId, Place, Placement, TerrainBox, Tile, Turns,
    Voxel, VoxelBox, World,
};
use wallwalk_testkit::Dice;

/// A village's columns run from −REACH to REACH about its centre.
pub const REACH: i32 = 11;

pub struct Village {
    pub world: World,
    pub dice: Dice,
    pub centre: Tile,
}

impl Village {
    /// The same seed gives the same village about any centre.
    pub fn new(seed: u64, centre: Tile) -> Self {
        let (mut world, mut dice) = (World::new(Catalogue::builtin()), Dice(seed));
        let mut bodies = [Body::default(); 5];
        (bodies[0].height, bodies[0].drop) = (200, 900);
        (bodies[1].built_step, bodies[1].terrain_step, bodies[1].climbs) = (255, 147, false);
        (bodies[2].height, bodies[2].width) = (600, 2);
        (bodies[3].height, bodies[3].width, bodies[3].built_step) = (300, 3, 200);
        bodies[4].drop = 1200;
        bodies.into_iter().for_each(|body| _ = world.register_body(body).unwrap());
        let (rough, slope) = (dice.pick(&[1, 30, 90, 300]), dice.pick(&[0, 0, 20, 45]));
        let corner = |by: i32, z| Voxel::new(centre.x + by, centre.y + by, z);
        let bounds = VoxelBox::new(corner(-REACH, -8), corner(REACH, 16));
        let height = |tile: Tile| (tile.x - centre.x) * slope + dice.roll(0..rough);
        world.load(&TerrainBox::from_heights(bounds, None, height).unwrap()).unwrap();
        let mut village = Self { world, dice, centre };
        (0..village.dice.roll(5..70)).for_each(|_| village.edit());
        village
    }

    /// Builds, knocks down or digs something.
    pub fn edit(&mut self) {
        let Self { world, dice, centre } = self;
        let tile = centre.offset(dice.roll(-REACH..REACH), dice.roll(-REACH..REACH));
        let ground = (-8..16)
            .rev()
            .find(|&z| world.block(Voxel::new(tile.x, tile.y, z)).is_some_and(|block| block.solid() > 200));
        let at = Voxel::new(tile.x, tile.y, ground.map_or(0, |z| z + 1));
        let (pieces, turns): (Vec<_>, _) = (world.pieces().collect(), dice.roll(0..4));
        match dice.roll(0..16) {
            0..3 => {
                let side = dice.roll(2..6);
                for (x, y, turns) in rim(side) {
                    let kind =
                        dice.pick(&["narrow-wall", "narrow-wall", "narrow-wall", "narrow-window", "door"]);
                    try_put(world, kind, at.offset(x, y, 0), turns);
                }
                let ladder = at.offset(dice.roll(0..side), dice.roll(0..side), 0);
                try_put(world, "ladder", ladder, 0);
                try_put(
                    world,
                    dice.pick(&["hatch", "hatch", "tile", "small-roof"]),
                    ladder.offset(0, 0, 3),
                    0,
                );
                if dice.roll(0..3) == 0 {
                    try_put(
                        world,
                        dice.pick(&["tile", "hatch", "ladder"]),
                        ladder.offset(0, 0, dice.roll(1..6)),
                        0,
                    );
                }
                (0..side * side).for_each(|index| {
                    _ = try_put(world, "tile", at.offset(index % side, index / side, 3), 0)
                });
            }
            3..10 => {
                let kind = dice.pick(world.catalogue().kinds()).name;
                try_put(world, &kind, at.offset(0, 0, dice.pick(&[0, 0, 0, 0, -1, 1, 3])), turns);
            }
            10 => _ = try_put(world, "stairs", at, turns),
            11..13 if !pieces.is_empty() => _ = world.remove(dice.pick(&pieces).id).unwrap(),
            13 => {
                let area = VoxelBox::new(
                    at.offset(0, 0, dice.roll(-4..1)),
                    at.offset(dice.roll(0..2), dice.roll(0..2), dice.roll(-2..2)),
                );
                // Refused where a column is unloaded.
                let _ = world
                    .edit_terrain(area, dice.pick(&[Block::AIR, Block::AIR, Block::SOLID, Block::WATER]));
            }
            14 if turns == 0 => world.unload(tile, tile).unwrap(),
            _ => {
                for piece in pieces.iter().filter(|piece| piece.door.is_some()) {
                    let access = dice.pick(&[Access::Public, Access::Owner]);
                    world.set_door(piece.id, Door { open: dice.roll(0..5) == 0, access }).unwrap();
                }
                if !pieces.is_empty() {
                    world.set_protected(dice.pick(&pieces).id, true).unwrap();
                }
            }
        }
    }

    /// A random body and mover, which breaks things if `breaks`.
    pub fn options(&mut self, breaks: bool) -> PathOptions {
        let mut options = PathOptions::default();
        options.body = BodyId::from_index(self.dice.roll(0..6) as u8);
        options.mover = self.dice.pick(&[Mover::ANYONE.clone(), Mover::ANIMAL.clone(), Mover::new(7)]);
        options.break_price = breaks.then(|| Price::per_hp(self.dice.pick(&[0.0, 0.01, 0.05, 2.0])).unwrap());
        options
    }

    /// Everywhere that the body can stand.
    pub fn places(&self, options: &PathOptions) -> Vec<Place> {
        let walker = self.world.walker(options.body, &options.mover).unwrap();
        let tiles = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| self.centre.offset(x, y)));
        let places = |tile: Tile| {
            walker
                .surfaces(tile)
                .into_iter()
                .flatten()
                .map(move |surface| Place::new(tile.x, tile.y, surface.height))
        };
        tiles.flat_map(places).collect()
    }
}

/// The origins and turns of narrow walls round a square of tiles.
pub fn rim(side: i32) -> impl Iterator<Item = (i32, i32, i32)> {
    (0..side)
        .flat_map(move |along| [(side - 1, along, 0), (along, 0, 1), (0, along, 2), (along, side - 1, 3)])
}

/// Inserts a piece of owner 7, unless its place is taken.
pub fn try_put(world: &mut World, kind: &str, at: Voxel, turns: i32) -> Option<PieceId> {
    let placement = Placement::new(world.catalogue().kind_id(kind).unwrap(), at);
    world.insert(&placement.turned(Turns::new(turns)).owned_by(7).into()).ok()
}

pub fn put(world: &mut World, kind: &str, [x, y, z]: [i32; 3], turns: i32) -> PieceId {
    try_put(world, kind, Voxel::new(x, y, z), turns).unwrap()
}

/// Walls in the tiles from 0 up to `side`, on ground at height 0.
pub fn pen(world: &mut World, side: i32) -> Vec<PieceId> {
    rim(side).map(|(x, y, turns)| put(world, "narrow-wall", [x, y, 0], turns)).collect()
}

/// A place on ground at height 0.
pub fn at(x: i32, y: i32) -> Place {
    Place::new(x, y, 0)
}

pub fn options(change: impl FnOnce(&mut PathOptions)) -> PathOptions {
    let mut options = PathOptions::default();
    change(&mut options);
    options
}

pub fn ogre(world: &mut World) -> BodyId {
    let mut ogre = Body::default();
    (ogre.height, ogre.width) = (765, 2);
    world.register_body(ogre).unwrap()
}

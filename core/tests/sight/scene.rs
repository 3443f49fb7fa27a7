//! Seeded worlds and points, and short ways to build by hand.

use wallwalk_core::terrain::Matter;
use wallwalk_core::{
    Block, Catalogue, Door, KindId, PieceId, Place, Placement, Point, TerrainBox, Turns, Voxel, VoxelBox,
    World,
};

pub fn point(x: f64, y: f64, z: f64) -> Point {
    Point::from_metres(x, y, z).unwrap()
}

/// Puts in an anchored piece.
pub fn put(world: &mut World, kind: &str, at: [i32; 3], turns: i32) -> PieceId {
    let kind = world.catalogue().kind_id(kind).unwrap();
    world.insert(&Placement::new(kind, at.into()).turned(Turns::new(turns)).anchor().into()).unwrap()
}

/// Walls of one storey round the tiles of a box, under a roof.
pub fn room(world: &mut World, min: Voxel, width: i32, depth: i32) -> Vec<PieceId> {
    let mut pieces = Vec::new();
    for tile in VoxelBox::new(min, min.offset(width - 1, depth - 1, 0)).tiles() {
        let sides =
            [tile.x == min.x + width - 1, tile.y == min.y, tile.x == min.x, tile.y == min.y + depth - 1];
        for turns in (0..4).filter(|&turns| sides[turns as usize]) {
            pieces.push(put(world, "narrow-wall", [tile.x, tile.y, min.z], turns));
        }
        pieces.push(put(world, "small-roof", [tile.x, tile.y, min.z + 3], 0));
    }
    pieces
}

pub struct Dice(wallwalk_testkit::Dice);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(wallwalk_testkit::Dice(seed))
    }

    /// A number from `low` to `high`, both included.
    pub fn roll(&mut self, low: i32, high: i32) -> i32 {
        self.0.roll(low..high + 1)
    }

    pub fn one_in(&mut self, odds: i32) -> bool {
        self.0.one_in(odds)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.0.pick(items)
    }

    pub fn voxel(&mut self, VoxelBox { min, max }: VoxelBox) -> Voxel {
        Voxel::new(self.roll(min.x, max.x), self.roll(min.y, max.y), self.roll(min.z, max.z))
    }

    /// A point of an area. Each coordinate is whole, or a half, or next to whole, as often as it is anything else.
    pub fn point(&mut self, area: VoxelBox) -> Point {
        let voxel = self.voxel(area);
        let mut within = |units: i32| {
            let any = self.roll(0, units);
            self.pick(&[0, 0, units, 128, 128, 1, units - 1, any, any, any])
        };
        Point::new(voxel.x * 256 + within(256), voxel.y * 256 + within(256), voxel.z * 255 + within(255))
    }

    /// A ray of an area: long or short, and often level, upright or diagonal.
    pub fn ray(&mut self, area: VoxelBox) -> (Point, Point) {
        let from = self.point(area);
        let near = VoxelBox::new(from.voxel().offset(-3, -3, -2), from.voxel().offset(3, 3, 2));
        let reach = self.pick(&[area, area, near]);
        let to = self.point(reach);
        let diagonal = from.y + (to.x - from.x) * self.pick(&[-1, 1]);
        let x = self.pick(&[to.x, to.x, to.x, to.x, from.x]);
        let y = self.pick(&[to.y, to.y, to.y, from.y, diagonal]);
        (from, Point::new(x, y, self.pick(&[to.z, to.z, from.z])))
    }
}

/// Rough ground with loose pieces on it and over it.
pub struct Scene {
    pub world: World,
    /// Holds all the terrain.
    pub area: VoxelBox,
    pub dice: Dice,
    pieces: Vec<PieceId>,
}

impl Scene {
    /// A scene of a size, over a corner of four chunks, somewhere in the world.
    pub fn new(seed: u64, width: i32, height: i32, changes: usize) -> Self {
        let mut dice = Dice::new(seed);
        let [x, y, z] =
            dice.pick(&[[0, 0, -3], [-64, 96, 250], [3_999_776, -3_999_776, -31_990], [-70_016, 32, 31_500]]);
        let min = Voxel::new(x - dice.roll(0, width), y - dice.roll(0, width), z);
        let area = VoxelBox::new(min, min.offset(width - 1, width - 1, height - 1));
        let mut world = World::new(Catalogue::builtin());
        world.load(&TerrainBox::filled(area, Block::AIR).unwrap()).unwrap();
        for tile in area.tiles() {
            let (voxel, fill) = (Voxel::new(tile.x, tile.y, z), dice.pick(&[255, 255, 128, 77]));
            world.edit_terrain(VoxelBox::new(voxel, voxel), Block::new(Matter::Solid, fill)).unwrap();
        }
        let mut scene = Self { world, area, dice, pieces: Vec::new() };
        (0..changes).for_each(|_| scene.change());
        scene
    }

    /// The area and a little round it.
    pub fn surroundings(&self) -> VoxelBox {
        VoxelBox::new(self.area.min.offset(-1, -1, 0), self.area.max.offset(1, 1, 2))
    }

    pub fn place(&mut self) -> Place {
        let voxel = self.dice.voxel(self.area);
        Place::new(voxel.x, voxel.y, (self.area.min.z + 1) * 255 + self.dice.pick(&[0, 0, 128, 765]))
    }

    pub fn kind(&mut self) -> KindId {
        KindId::from_index(self.dice.roll(0, self.world.catalogue().kinds().len() as i32 - 1) as u16)
    }

    /// One change of any sort. Those that the world refuses change nothing.
    pub fn change(&mut self) {
        let (voxel, kind) = (self.dice.voxel(self.area), self.kind());
        let Self { world, dice, pieces, .. } = self;
        let (only, fill) = (VoxelBox::new(voxel, voxel), dice.roll(1, 255) as u8);
        match dice.roll(0, 39) {
            0 => world.unload(voxel.tile(), voxel.tile()).unwrap(),
            1 => world.load(&TerrainBox::filled(only, Block::SOLID).unwrap()).unwrap(),
            2..10 => {
                let blocks =
                    [Block::AIR, Block::SOLID, Block::new(Matter::Solid, fill), Block::WATER, Block::LAVA];
                let _ = world.edit_terrain(only, dice.pick(&blocks));
            }
            10..14 if !pieces.is_empty() => drop(world.remove(dice.pick(pieces))),
            14..20 => {
                let doors: Vec<_> =
                    world.pieces().filter_map(|piece| Some((piece.id, piece.door?))).collect();
                if !doors.is_empty() {
                    let (id, door) = dice.pick(&doors);
                    world.set_door(id, Door { open: !door.open, ..door }).unwrap();
                }
            }
            _ => {
                let placement = Placement::new(kind, voxel).turned(dice.pick(&Turns::ALL)).anchor();
                pieces.extend(world.insert(&placement.into()));
            }
        }
    }
}

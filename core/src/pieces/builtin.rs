//! The catalogue that needs no file.

use alloc::vec;

use once_cell::race::OnceBox;

use super::raster::{Part, Raster};
use super::{Band, Bearing, Blocks, Catalogue, Kind, Material, MaterialId};
use crate::space::{Side, Voxel, VoxelBox};

const THATCH: MaterialId = MaterialId::from_index(0);
const WOOD: MaterialId = MaterialId::from_index(1);
const STONE: MaterialId = MaterialId::from_index(2);

const QUARTER: u8 = 64;
const HALF: u8 = 128;
const THREE_QUARTERS: u8 = 191;
const SOLID: u8 = 255;

/// The built-in catalogue, made once.
pub(crate) fn catalogue() -> &'static Catalogue {
    static BUILT_IN: OnceBox<Catalogue> = OnceBox::new();
    BUILT_IN.get_or_init(|| Catalogue::builtin().into())
}

impl Catalogue {
    /// Walls, doors, floors, roofs, stairs and the rest, in thatch, wood, stone and metal.
    pub fn builtin() -> Self {
        let materials = vec![
            material("thatch", 500_000, [250, 250, 100], 20),
            wood(),
            material("stone", 3_000_000, [50, 300, 200], 0),
            material("metal", 5_000_000, [40, 100, 100], 0),
        ];
        let ramp = [(0, QUARTER), (1, HALF), (2, THREE_QUARTERS), (3, SOLID)]
            .map(|(x, height)| fill([x, 0, 0], [x, 1, 0], height));
        let stairs = [0, 1, 2]
            .map(|z| [fill([2 * z, 0, z], [2 * z, 0, z], HALF), fill([2 * z + 1, 0, z], [5, 0, z], SOLID)]);
        let kinds = vec![
            kind("wall", WOOD, 300, &[wall(2, 3)]),
            kind("narrow-wall", WOOD, 150, &[wall(1, 3)]),
            kind("low-wall", WOOD, 200, &[wall(2, 2)]),
            kind("parapet", WOOD, 50, &[wall(1, 1)]),
            light(open_work(kind("fence", WOOD, 50, &[wall(2, 1)]))),
            door(kind("door", WOOD, 100, &[wall(1, 3)])),
            door(kind("gate", WOOD, 400, &[wall(2, 4)])),
            kind("window", WOOD, 200, &window(2)),
            kind("narrow-window", WOOD, 100, &window(1)),
            kind("floor", WOOD, 200, &[slab(2, 2, HALF)]),
            kind("tile", WOOD, 50, &[slab(1, 1, HALF)]),
            light(door(kind("hatch", WOOD, 50, &[slab(1, 1, HALF)]))),
            light(kind("roof", THATCH, 100, &[slab(2, 2, QUARTER)])),
            light(kind("small-roof", THATCH, 25, &[slab(1, 1, QUARTER)])),
            open_work(kind("beam", WOOD, 150, &[slab(4, 1, HALF)])),
            kind("block", WOOD, 100, &[fill([0; 3], [0; 3], SOLID)]),
            kind("pillar", WOOD, 300, &[fill([0; 3], [0, 0, 2], SOLID)]),
            light(kind("ladder", WOOD, 50, &[Part { ladder: true, ..fill([0; 3], [0, 0, 2], 0) }])),
            kind("foundation", STONE, 400, &[fill([0, 0, -2], [1, 1, -1], SOLID)]),
            kind("steps", WOOD, 80, &[slab(1, 1, HALF), fill([1, 0, 0], [1, 0, 0], SOLID)]),
            kind("ramp", WOOD, 200, &ramp),
            kind("stairs", WOOD, 200, stairs.as_flattened()),
        ];
        Self::new(materials, kinds)
    }
}

/// Also the one material of a catalogue that lists none.
pub(crate) fn wood() -> Material {
    material("wood", Material::TOUGHNESS_UNITS, [125, 200, 100], 10)
}

fn material(name: &str, toughness: u32, stability: [u16; 3], burn_rate: u32) -> Material {
    let [vertical_loss, horizontal_loss, min_stability] = stability;
    Material {
        name: name.into(),
        toughness,
        vertical_loss,
        horizontal_loss,
        min_stability,
        burn_rate,
        bearing: Bearing::usual(name),
        build_ticks: 0,
        decay: 0,
        upgrades: vec![],
    }
}

fn kind(name: &str, material: MaterialId, hp: u32, parts: &[Part]) -> Kind {
    let mut raster = Raster::default();
    for part in parts {
        raster.add(part).expect("the built-in kinds are small and their parts do not overlap");
    }
    let mut kind = Kind::new(name, material, &raster.finish());
    kind.hp = hp;
    kind
}

fn light(mut kind: Kind) -> Kind {
    kind.light = true;
    kind
}

fn door(mut kind: Kind) -> Kind {
    kind.door = true;
    kind
}

fn open_work(mut kind: Kind) -> Kind {
    kind.blocks = Blocks::MOVEMENT;
    kind
}

fn fill(min: [i32; 3], max: [i32; 3], fill: u8) -> Part {
    Part { extent: VoxelBox::new(Voxel::from(min), Voxel::from(max)), fill, ..Part::default() }
}

fn slab(length: i32, width: i32, height: u8) -> Part {
    fill([0; 3], [length - 1, width - 1, 0], height)
}

fn wall(width: i32, height: i32) -> Part {
    east_wall(width, [0, height - 1], Band::WHOLE)
}

fn window(width: i32) -> [Part; 3] {
    let (sill, lintel) = (Band { low: 0, high: HALF }, Band { low: HALF, high: SOLID });
    [wall(width, 1), east_wall(width, [1, 1], sill), east_wall(width, [2, 2], lintel)]
}

fn east_wall(width: i32, [bottom, top]: [i32; 2], band: Band) -> Part {
    let walls = Side::ALL.map(|side| (side == Side::East).then_some(band));
    Part { walls, ..fill([0, 0, bottom], [0, width - 1, top], 0) }
}

//! A store under terrain that streams.

use std::fs;
use std::path::Path;

use wallwalk_core::{
    Block, Catalogue, ChunkAddress, ChunkPos, Placement, TerrainBox, Tile, Voxel, VoxelBox, World, Zone,
};
use wallwalk_server::host::Storage;
use wallwalk_server::store::{SCHEMA_VERSION, Store, StoreOptions};

use crate::rig::{Link, Rig, kind, view};

const HOLE: Voxel = Voxel::new(3, 3, 9);

/// One of two stacked chunks, 8 m high each, of ground that is 10 m high.
fn stream(world: &mut World, z: i32) {
    let area = VoxelBox::new(Voxel::new(0, 0, 8 * z), Voxel::new(31, 31, 8 * z + 7));
    let bytes = TerrainBox::from_heights(area, None, |_| 10 * 255).unwrap().encode().unwrap();
    world.load_chunk(ChunkAddress::new(0, 0, z), &bytes, 0).unwrap();
}

fn chunks(world: &mut World) {
    stream(world, 1);
    stream(world, 0);
}

fn flat(height: i32) -> TerrainBox {
    TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), height * 255).unwrap()
}

fn set(world: &mut World, voxel: Voxel, block: Block) {
    world.edit_terrain(VoxelBox::new(voxel, voxel), block).unwrap();
}

/// One life of a server, which saves once: `before` the store is opened, and `after`.
fn live(path: &Path, accept_terrain: bool, before: impl Fn(&mut World), after: impl Fn(&mut World)) -> World {
    let (mut zone, mut options) = (Zone::new(World::new(Catalogue::builtin())), StoreOptions::default());
    options.accept_terrain = accept_terrain;
    before(zone.world_mut());
    let mut store = Store::open_with(path, &mut zone, &options).unwrap();
    after(zone.world_mut());
    zone.tick();
    store.save(&zone);
    zone.world().clone()
}

#[test]
fn a_hole_dug_in_a_chunk_that_came_and_went_between_two_saves_is_there_whenever_it_loads() {
    let grounds: [fn(&mut World); 2] = [chunks, |world| world.load(&flat(10)).unwrap()];
    for ground in grounds {
        let (folder, heap) = (tempfile::tempdir().unwrap(), Voxel::new(4, 4, 40));
        let path = folder.path().join("world.db");
        let is_edited = |world: &World| {
            let blocks = [HOLE, HOLE.offset(1, 0, 0), heap].map(|voxel| world.block(voxel));
            assert_eq!(blocks, [Block::AIR, Block::SOLID, Block::SOLID].map(Some));
        };
        let dig = |world: &mut World| {
            ground(world);
            set(world, HOLE, Block::AIR);
            set(world, heap, Block::SOLID);
            world.unload_chunk(ChunkPos::new(0, 0)).unwrap();
        };
        live(&path, false, |_| {}, dig);
        is_edited(&live(&path, false, |_| {}, ground));
        assert!(live(&path, false, |_| {}, |_| {}).chunks().is_empty());
        is_edited(&live(&path, false, ground, ground));
        is_edited(&live(&path, false, ground, |_| {}));
    }
}

#[test]
fn edits_in_one_of_two_stacked_chunks_outlast_a_life_with_only_the_other() {
    let (folder, deep) = (tempfile::tempdir().unwrap(), Voxel::new(3, 3, 2));
    let path = folder.path().join("world.db");
    for (z, voxel) in [(1, HOLE), (0, deep)] {
        let dig = |world: &mut World| {
            stream(world, z);
            set(world, voxel, Block::WATER);
        };
        assert_eq!(live(&path, false, |_| {}, dig).block(if z == 0 { HOLE } else { deep }), None);
    }
    let world = live(&path, false, |_| {}, chunks);
    assert_eq!([HOLE, deep].map(|voxel| world.block(voxel)), [Some(Block::WATER); 2]);
}

#[test]
fn a_box_loaded_over_the_ground_is_kept_until_another_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, none) = (folder.path().join("world.db"), |_: &mut World| {});
    let stamp = |block| {
        move |world: &mut World| {
            world.load(&TerrainBox::filled(VoxelBox::new(HOLE, HOLE), block).unwrap()).unwrap()
        }
    };
    live(&path, true, chunks, stamp(Block::LAVA));
    assert_eq!(live(&path, true, none, chunks).block(HOLE), Some(Block::LAVA));
    live(&path, true, chunks, stamp(Block::SOLID));
    assert_eq!(live(&path, true, none, chunks).block(HOLE), Some(Block::SOLID));
}

#[test]
fn a_tower_on_a_stored_heap_stands_and_one_whose_ground_has_gone_falls_unless_that_is_accepted() {
    let build = |world: &mut World| {
        world.load(&flat(10)).unwrap();
        set(world, Voxel::new(9, 9, 10), Block::SOLID);
        for origin in [Voxel::new(9, 9, 11), Voxel::new(20, 20, 10)] {
            world.place(&Placement::new(kind("pillar"), origin)).unwrap();
        }
    };
    let (lower, none) = (|world: &mut World| world.load(&flat(4)).unwrap(), |_: &mut World| {});
    let folder = tempfile::tempdir().unwrap();
    let paths = ["before", "after", "accepted"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| drop(live(path, false, none, build)));
    assert_eq!(live(&paths[0], false, lower, none).piece_count(), 1);
    assert_eq!(live(&paths[1], false, none, lower).piece_count(), 1);
    assert_eq!(live(&paths[2], true, lower, none).piece_count(), 2);
    assert_eq!(live(&paths[2], false, lower, none).piece_count(), 2);
}

#[test]
fn the_edits_of_a_store_of_version_1_lie_over_ground_that_streams_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    fs::write(&path, include_bytes!("version-1.db")).unwrap();
    let ground = |world: &mut World| {
        world.load(&TerrainBox::flat(Tile::new(-32, -32), Tile::new(31, 31), 300).unwrap()).unwrap()
    };
    for _ in 0..2 {
        assert_eq!(live(&path, true, |_| {}, ground).block(Voxel::new(12, 0, 0)), Some(Block::WATER));
    }
    assert_eq!(i32::from(fs::read(&path).unwrap()[63]), SCHEMA_VERSION);
}

#[test]
fn a_client_does_not_take_for_air_what_has_not_come_to_the_server() {
    let mut rig = Rig::on(wallwalk_testkit::flat_world(32, 255), view(2));
    rig.join("1", Link::default());
    rig.run(10);
    let area = |z| VoxelBox::new(Voxel::new(32, 0, 8 * z), Voxel::new(63, 31, 8 * z + 7));
    for (z, above) in [(0, None), (1, Some(Block::SOLID))] {
        let bytes = TerrainBox::from_heights(area(z), None, |_| 10 * 255).unwrap().encode().unwrap();
        rig.world().load_chunk(ChunkAddress::new(1, 0, z), &bytes, 0).unwrap();
        rig.run(10);
        let blocks = [-1, 7, 9].map(|z| rig.peers[0].shown.world().block(Voxel::new(40, 3, z)));
        assert_eq!(blocks, [None, Some(Block::SOLID), above]);
    }
}

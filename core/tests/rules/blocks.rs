//! Block ids, and what is clear or cover, against a plain array of voxels.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use wallwalk_core::sight::StopAt;
use wallwalk_core::sync::wire;
use wallwalk_core::terrain::{ChunkSize, Matter, Palette, encode_patch};
use wallwalk_core::{
    Block, BodyId, Catalogue, ChunkAddress, Mover, Point, Refusal, TerrainBox, Tile, Voxel, VoxelBox, World,
};
use wallwalk_testkit::{Dice, chunk_files, flat_world, outside_data, seeded};

const GLASS: u32 = 20;
const LEAVES: u32 = u32::MAX;
const GRASS: u32 = 31;
const SIZE: ChunkSize = ChunkSize { side: 4, height: 4 };
/// Eight of those chunks, across four of the world's.
const AREA: VoxelBox = VoxelBox { min: Voxel::new(-4, -4, 0), max: Voxel::new(3, 3, 7) };

type Voxels = BTreeMap<Voxel, Block>;

fn palette() -> Palette {
    Palette::default().with(GLASS, Matter::Clear).with(LEAVES, Matter::Cover).with(GRASS, Matter::Air)
}

fn empty() -> World {
    let mut world = World::new(Catalogue::builtin());
    world.set_palette(palette());
    world
}

fn voxels(area: VoxelBox) -> impl Iterator<Item = Voxel> {
    area.tiles().flat_map(move |Tile { x, y }| (area.min.z..=area.max.z).map(move |z| Voxel::new(x, y, z)))
}

fn block() -> impl Strategy<Value = Block> {
    let id = prop::sample::select(&[0, 0, 0, 1, 2, 3, 7, 7, 70_000, GLASS, LEAVES, GRASS]);
    (id, prop_oneof![3 => Just(255), 1 => 1..=255_u8]).prop_map(|(id, fill)| palette().block(id, fill))
}

fn part() -> impl Strategy<Value = (VoxelBox, Block)> {
    let voxel = || (-4..4, -4..4, 0..8).prop_map(|(x, y, z)| Voxel::new(x, y, z));
    (voxel(), voxel(), block()).prop_map(|(from, to, block)| (VoxelBox::new(from, to), block))
}

fn painted(mut all: Voxels, parts: &[(VoxelBox, Block)]) -> Voxels {
    all.extend(parts.iter().flat_map(|&(area, block)| voxels(area).map(move |voxel| (voxel, block))));
    all
}

fn ground() -> impl Strategy<Value = Voxels> {
    vec(part(), 0..12).prop_map(|parts| painted(painted(Voxels::new(), &[(AREA, Block::AIR)]), &parts))
}

fn chunks(all: &Voxels) -> Vec<(ChunkAddress, Vec<u8>)> {
    let encode =
        |(address, area)| (address, TerrainBox::from_fn(area, |at| all[&at]).unwrap().encode().unwrap());
    SIZE.covering(AREA).unwrap().map(Result::unwrap).map(encode).collect()
}

fn load(world: &mut World, chunks: &[(ChunkAddress, Vec<u8>)]) {
    chunks.iter().for_each(|(address, bytes)| world.load_chunk(*address, bytes, 0).unwrap());
}

fn read(world: &World) -> Voxels {
    voxels(AREA).map(|at| (at, world.block(at).unwrap())).collect()
}

/// Makes every other change as an edit, and the rest as patches.
fn change(world: &mut World, parts: &[(VoxelBox, Block)]) {
    for (index, &(area, block)) in parts.iter().enumerate() {
        if index % 2 == 0 {
            world.edit_terrain(area, block).unwrap();
            continue;
        }
        for (address, chunk) in SIZE.covering(area).unwrap().map(Result::unwrap) {
            let changes: Vec<_> =
                voxels(area).filter(|&at| chunk.contains(at)).map(|at| (at, block)).collect();
            let from = world.chunk_revision(address).unwrap();
            world.patch_chunk_to(address, &encode_patch(chunk, &changes).unwrap(), from, from + 3).unwrap();
        }
    }
}

fn revisions(world: &World) -> Vec<Option<u64>> {
    SIZE.covering(AREA).unwrap().map(|chunk| world.chunk_revision(chunk.unwrap().0)).collect()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_voxel_keeps_its_block_through_changes_encoding_and_replication(ground in ground(), parts in vec(part(), 0..8)) {
        let mut world = empty();
        load(&mut world, &chunks(&ground));
        change(&mut world, &parts);
        let wanted = painted(ground, &parts);
        prop_assert_eq!(&read(&world), &wanted);
        prop_assert_eq!(world.encode_region(AREA, SIZE).unwrap(), chunks(&wanted));

        let (mut dense, mut client) = (empty(), World::new(Catalogue::builtin()));
        dense.load(&TerrainBox::from_fn(AREA, |at| wanted[&at]).unwrap()).unwrap();
        for chunk in world.chunks() {
            wire::load_terrain(&mut client, chunk, &wire::encode_terrain(&world, chunk)).unwrap();
        }
        prop_assert_eq!(&read(&client), &wanted);
        prop_assert_eq!([dense.hash(), client.hash()], [world.hash(); 2]);
    }

    #[test]
    fn a_save_brings_its_edits_back_and_undoes_later_ones(
        ground in ground(), parts in vec(part(), 0..6), later in vec(part(), 0..4), early in 0..=8_usize,
    ) {
        let (mut world, base) = (empty(), chunks(&ground));
        load(&mut world, &base);
        change(&mut world, &parts);
        let (save, wanted, at_save) = (world.save(), painted(ground, &parts), revisions(&world));

        // Some of the ground comes before the save, and the rest long after.
        let mut other = empty();
        load(&mut other, &base[..early]);
        other.restore(&save).unwrap();
        other.tick();
        load(&mut other, &base[early..]);
        for world in [&mut world, &mut other] {
            prop_assert_eq!(&read(world), &wanted);
            change(world, &later);
            world.restore(&save).unwrap();
            prop_assert_eq!(&read(world), &wanted);
            prop_assert_eq!(&revisions(world), &at_save);
            prop_assert_eq!(&world.save(), &save);
        }
    }

    #[test]
    fn clear_is_solid_and_cover_is_air_to_all_but_sight(ground in ground(), edits in vec(part(), 0..3), seed: u64) {
        let wanted = painted(ground.clone(), &edits);
        let world_of = |all: &Voxels, as_clear, as_cover| {
            let plain = |at| match all[&at].matter() {
                Matter::Clear => Block::new(as_clear, all[&at].fill()),
                Matter::Cover => Block::new(as_cover, all[&at].fill()),
                other => Block::new(other, all[&at].fill()),
            };
            let mut world = empty();
            world.load(&TerrainBox::from_fn(AREA, plain).unwrap()).unwrap();
            world
        };
        let (felt, seen) = (world_of(&wanted, Matter::Solid, Matter::Air), world_of(&wanted, Matter::Air, Matter::Solid));
        let (mut world, mut dice) = (empty(), Dice(seed));
        let mut point = || Point::new(dice.roll(-1000..1000), dice.roll(-1000..1000), dice.roll(1..2040));
        world.load(&TerrainBox::from_fn(AREA, |at| ground[&at]).unwrap()).unwrap();
        for &(area, block) in &edits {
            // So that the edit has sight bits to keep up to date.
            world.sight(point(), point()).unwrap();
            world.edit_terrain(area, block).unwrap();
        }
        let surfaces = |world: &World, tile| {
            Vec::from_iter(world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().surfaces(tile).unwrap())
        };
        for tile in AREA.tiles() {
            let (from, to) = (point(), point());
            let hit = |world: &World, stop_at| world.raycast(from, to, stop_at).unwrap().map(|hit| hit.point);
            prop_assert_eq!(surfaces(&world, tile), surfaces(&felt, tile));
            prop_assert_eq!(world.sight(from, to), seen.sight(from, to));
            prop_assert_eq!(hit(&world, StopAt::Sight), hit(&seen, StopAt::Sight));
            prop_assert_eq!(hit(&world, StopAt::Movement), hit(&felt, StopAt::Movement));
        }
    }
}

#[test]
fn every_real_chunk_encodes_back_to_its_own_bytes_and_they_average_under_32_kb() {
    let Some(data) = outside_data() else { return };
    let folders = std::fs::read_dir(data.join("terrain")).unwrap();
    let chunks: Vec<_> = folders.flat_map(|folder| chunk_files(&folder.unwrap().path())).collect();
    assert!(chunks.len() > 200);
    let mut held = 0;
    for (address, bytes) in &chunks {
        let mut world = World::new(Catalogue::builtin());
        world.load_chunk(*address, bytes, 0).unwrap();
        assert!(world.encode_terrain(address.area(bytes).unwrap()).unwrap() == *bytes, "{address}");
        held += world.usage().terrain_bytes;
    }
    assert!(held / chunks.len() <= 32_000, "{held}");
}

fn dug() -> (World, VoxelBox) {
    let (mut world, hole) = (flat_world(8, 255), VoxelBox::default());
    world.edit_terrain(hole, Block::AIR).unwrap();
    (world, hole)
}

fn reload(world: &mut World) {
    world.load(&TerrainBox::flat(Tile::new(-8, -8), Tile::new(7, 7), 255).unwrap()).unwrap();
}

#[test]
fn a_load_replaces_edits_unless_they_are_kept() {
    for (keeps, unloads) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut world, hole) = dug();
        let mut settings = world.settings();
        settings.keep_edits = keeps;
        world.set_settings(settings);
        if unloads {
            world.unload(Tile::new(-8, -8), Tile::new(7, 7)).unwrap();
        }
        reload(&mut world);
        assert_eq!(world.block(hole.min), Some(if keeps { Block::AIR } else { Block::SOLID }));
        assert_eq!(world.edits().count(), usize::from(keeps));
    }
}

#[test]
fn restored_edits_lie_over_ground_that_comes_in_layers() {
    let ((saved, hole), mut world) = (dug(), World::new(Catalogue::builtin()));
    world.restore(&saved.save()).unwrap();
    reload(&mut world);
    reload(&mut world);
    assert_eq!(world.block(hole.min), Some(Block::AIR));
    world.tick();
    reload(&mut world);
    assert_eq!(world.block(hole.min), Some(Block::SOLID));
}

#[test]
fn a_chunk_of_a_later_revision_wins_over_saved_patches() {
    let (address, at) = (ChunkAddress::new(0, 0, 0), Voxel::new(1, 1, 1));
    let area = VoxelBox::new(Voxel::default(), Voxel::new(3, 3, 3));
    let filled = |id| TerrainBox::filled(area, Block::SOLID.with_id(id)).unwrap().encode().unwrap();
    let mut client = empty();
    client.load_chunk(address, &filled(7), 4).unwrap();
    let patch = encode_patch(area, &[(at, Block::AIR)]).unwrap();
    client.patch_chunk_to(address, &patch, 4, 9).unwrap();
    assert_eq!(client.patch_chunk(address, &patch, 5), Err(Refusal::Stale.into()));
    assert!(
        client.patch_chunk_to(address, &patch, 9, 9).unwrap_err().to_string().contains("cannot lead to 9")
    );
    for loads_first in [true, false] {
        let mut world = empty();
        if loads_first {
            world.load_chunk(address, &filled(8), 12).unwrap();
        }
        world.restore(&client.save()).unwrap();
        if !loads_first {
            world.load_chunk(address, &filled(8), 12).unwrap();
        }
        assert_eq!((world.block(at).unwrap().id(), world.chunk_revision(address)), (8, Some(12)));
    }
}

#[test]
fn ground_with_no_ids_is_encoded_as_the_palette_will_read_it() {
    let (mut world, area) = (flat_world(8, 255), VoxelBox::new(Voxel::default(), Voxel::new(1, 1, 1)));
    world.set_palette(Palette::solid().with(2, Matter::Air).with(0, Matter::Water));
    let back =
        TerrainBox::decode(ChunkAddress::default(), &world.encode_terrain(area).unwrap(), world.palette())
            .unwrap();
    assert_eq!([0, 1].map(|z| back.block(Voxel::new(0, 0, z)).matter()), [Matter::Solid, Matter::Air]);
    world.edit_terrain(area, Block::LAVA).unwrap();
    assert!(world.encode_terrain(area).unwrap_err().to_string().contains("no block id for `lava`"));
}

#[test]
fn a_file_of_another_kind_is_not_taken_for_a_chunk_of_another_version() {
    let save = empty().save();
    let files: [(&[u8], &str); 5] = [
        (b"\x1f\x8b\x08\0", "not a terrain chunk, but a gzip file"),
        (b"\x89PNG\r\n", "but a picture"),
        (&save, "but a save"),
        (b"\n{}", "not a terrain chunk"),
        (&[4, 1, 1], "its version is 4"),
    ];
    for (bytes, cause) in files {
        let error = empty().load_chunk(ChunkAddress::default(), bytes, 0).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_chunk_and_a_patch_in_the_wide_form_read_as_they_were_first_written() {
    let (mut world, address) = (empty(), ChunkAddress::default());
    world.load_chunk(address, &[0x82, 1, 2, 0xf0, 0xa2, 4, 1, 0, 1, 0xff, 1, 1, 0, 1], 0).unwrap();
    world.patch_chunk(address, &[0xff, 0xff, 0xff, 0xff, 0x0f, 0x82, 1, 0xac, 2, 99], 0).unwrap();
    let blocks = [0, 1].map(|z| world.block(Voxel::new(0, 0, z)).unwrap());
    assert_eq!(blocks.map(|block| (block.id(), block.fill())), [(70_000, 255), (300, 99)]);
}

//! Chunks, patches and dense arrays.

use proptest::prelude::*;
use wallwalk_core::terrain::{AxisOrder, DenseLayout, Matter, Palette, encode_patch};
use wallwalk_core::{Block, Catalogue, ChunkAddress, Refusal, TerrainBox, Voxel, VoxelBox, World};
use wallwalk_testkit::seeded;

const ADDRESS: ChunkAddress = ChunkAddress::new(-1, 2, -1);
/// One column of two voxels: solid, then air.
const TINY: [u8; 12] = [2, 1, 2, 2, 1, 0, 1, 0xff, 1, 1, 0, 1];

fn bounds() -> VoxelBox {
    VoxelBox::new(Voxel::new(-3, 6, -5), Voxel::new(-1, 8, -1))
}

fn voxels() -> Vec<Voxel> {
    bounds().tiles().flat_map(|tile| (-5..0).map(move |z| Voxel::new(tile.x, tile.y, z))).collect()
}

fn block() -> impl Strategy<Value = Block> {
    let matter =
        prop::sample::select(&[Matter::Air, Matter::Solid, Matter::Solid, Matter::Water, Matter::Lava]);
    (matter, prop_oneof![Just(255), any::<u8>()]).prop_map(|(matter, fill)| Block::new(matter, fill))
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_chunk_and_its_patch_give_back_every_voxel(
        mut blocks in prop::collection::vec(block(), 45),
        changes in prop::collection::vec((0..45_usize, block()), 0..12),
    ) {
        let mut next = blocks.iter().copied();
        let bytes = TerrainBox::from_fn(bounds(), |_| next.next().unwrap()).unwrap().encode().unwrap();
        let mut world = World::new(Catalogue::builtin());
        world.load_chunk(ADDRESS, &bytes, 7).unwrap();
        let patch: Vec<_> = changes.iter().map(|&(index, block)| (voxels()[index], block)).collect();
        prop_assert_eq!(world.patch_chunk(ADDRESS, &encode_patch(bounds(), &patch).unwrap(), 7), Ok(8));
        changes.iter().for_each(|&(index, block)| blocks[index] = block);
        prop_assert_eq!(voxels().into_iter().map(|at| world.block(at).unwrap()).collect::<Vec<_>>(), blocks);
    }
}

#[test]
fn bare_ground_reads_back_on_each_side_of_a_longer_number() {
    for solid in [1, 2, 128, 129, 16_384, 16_385] {
        for (sky, fill) in [(1, 1), (127, 127), (128, 128), (5, 254), (5, 255), (16_384, 9)] {
            let area = VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(1, 1, solid + sky - 1));
            let block = |at: Voxel| match solid - at.z {
                1 => Block::new(Matter::Solid, fill),
                2.. => Block::SOLID,
                _ => Block::AIR,
            };
            // The tallest pair is past the world's height.
            let Ok(terrain) = TerrainBox::from_fn(area, block) else {
                assert!(solid + sky > 32_000);
                continue;
            };
            let read =
                TerrainBox::decode(ChunkAddress::default(), &terrain.encode().unwrap(), &Palette::default());
            assert_eq!(read, Ok(terrain), "{solid} solid, {sky} of sky, fill {fill}");
        }
    }
}

#[test]
fn a_chunk_of_many_strata_reads_back() {
    let area = VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(7, 7, 199));
    let terrain = TerrainBox::from_fn(area, |at| [Block::SOLID, Block::AIR][at.z as usize % 2]).unwrap();
    let read = TerrainBox::decode(ChunkAddress::default(), &terrain.encode().unwrap(), &Palette::default());
    assert_eq!(read, Ok(terrain));
}

#[test]
fn a_patch_takes_its_chunk_from_any_two_corners() {
    let (min, max) = (Voxel::new(3, 3, 3), Voxel::new(0, 0, 0));
    let patch = encode_patch(VoxelBox { min, max }, &[(Voxel::new(1, 0, 2), Block::SOLID)]);
    assert_eq!(patch, Ok(vec![6, 2, 255]));
}

#[test]
fn a_column_that_only_resembles_bare_ground_is_refused() {
    // Three voxels of ground, the highest of fill 200, and two of air. A byte to spare lets it be read at once.
    let column = |occupancy: &[u8]| [&[2, 1, 5, 2, 3, 0, 2], occupancy, &[0]].concat();
    let lies: [(&[u8], &str); 5] = [
        (&[0xff, 1, 2, 0xc8, 1, 1, 0, 2], "1 bytes too many"),
        (&[0xff, 1, 2, 0xc8, 2, 1, 0, 2], "over 255"),
        (&[0xff, 1, 2, 0, 1, 0, 2], "disagree"),
        (&[0xff, 1, 3, 0xc8, 1, 1, 0, 2], "disagree"),
        (&[0xff, 1, 2, 0xc8, 1, 1, 0, 3], "past the end"),
    ];
    for (occupancy, cause) in lies {
        let error = TerrainBox::decode(ADDRESS, &column(occupancy), &Palette::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_lying_chunk_is_refused_with_its_cause() {
    let lies: [(&[u8], &str); 9] = [
        (&[], "empty"),
        (&[3, 1, 2], "version"),
        (&[2, 0xff, 0xff, 0xff, 0xff, 0x0f, 1], "past the limits"),
        (&[2, 1, 2, 0x80, 2, 2], "over 255"),
        (&[2, 1, 2, 2, 0], "zero run"),
        (&[2, 1, 2, 2, 3], "past the end"),
        (&TINY[..11], "truncated"),
        (&[2, 1, 2, 2, 2, 9, 2, 0], "too many"),
        (&[2, 1, 2, 2, 1, 0, 1, 9, 2], "disagree"),
    ];
    let mut world = World::new(Catalogue::builtin());
    world.load_chunk(ADDRESS, &TINY, 0).unwrap();
    let before = world.hash();
    for (bytes, cause) in lies {
        let error = world.load_chunk(ADDRESS, bytes, 1).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!((world.hash(), world.chunk_revision(ADDRESS)), (before, Some(0)));
}

#[test]
fn a_patch_that_does_not_fit_is_refused_whole() {
    let mut world = World::new(Catalogue::builtin());
    assert_eq!(world.patch_chunk(ADDRESS, &[0, 0, 0], 0), Err(Refusal::Unloaded.into()));
    world.load_chunk(ADDRESS, &TINY, 4).unwrap();
    let before = world.hash();
    assert_eq!(world.patch_chunk(ADDRESS, &[0, 0, 0], 3), Err(Refusal::Stale.into()));
    for (bytes, cause) in
        [(&[0, 0, 0, 2, 2, 9][..], "past the end"), (&[0, 0, 0, 1, 2], "truncated"), (&[0, 0, 9], "disagree")]
    {
        assert!(world.patch_chunk(ADDRESS, bytes, 4).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!((world.hash(), world.chunk_revision(ADDRESS)), (before, Some(4)));
}

#[test]
fn every_axis_order_reads_the_same_box() {
    let bounds = VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(1, 2, 3));
    let parts = |at: Voxel| (1 + at.x + 2 * at.y + 6 * at.z) as u8;
    let wanted =
        TerrainBox::from_fn(bounds, |at| Block::new(Matter::Solid, parts(at) * 5).with_id(70_000)).unwrap();
    let orders = [
        (AxisOrder::Zxy, [1, 0, 2]),
        (AxisOrder::Zyx, [0, 1, 2]),
        (AxisOrder::Xyz, [2, 1, 0]),
        (AxisOrder::Xzy, [1, 2, 0]),
        (AxisOrder::Yxz, [2, 0, 1]),
        (AxisOrder::Yzx, [0, 2, 1]),
    ];
    for (order, slowest_first) in orders {
        let mut voxels: Vec<_> = (0..24).map(|index| [index % 2, index / 2 % 3, index / 6]).collect();
        voxels.sort_by_key(|at| slowest_first.map(|axis| at[axis]));
        let occupancy: Vec<u8> = voxels.into_iter().map(|at| parts(at.into())).collect();
        let layout = DenseLayout::new(bounds, order).with_full(51);
        let read = TerrainBox::from_dense(layout, &[70_000_u32; 24], Some(&occupancy), &Palette::default());
        assert_eq!(read.as_ref(), Ok(&wanted), "{order:?}");
    }
}

#[test]
fn small_chunks_that_stand_for_much_memory_are_refused_at_the_worlds_limit() {
    // 256 × 256 × 250 half-filled voxels in 17 bytes.
    let count = [0x80, 0x80, 0xe8, 0x07];
    let bytes = [&[2, 0x80, 2, 0xfa, 1, 2][..], &count, &[0x80, 1], &count].concat();
    let mut world = wallwalk_core::World::new(wallwalk_core::Catalogue::builtin());
    let load = |world: &mut wallwalk_core::World, x| world.load_chunk(ChunkAddress::new(x, 0, 0), &bytes, 0);
    (0..10).for_each(|x| load(&mut world, x).unwrap());
    let error = load(&mut world, 10).unwrap_err().to_string();
    assert!(error.contains("limit of 1024 MiB"), "{error}");
    assert!(world.usage().terrain_bytes <= wallwalk_core::MAX_TERRAIN_BYTES && world.chunks().len() == 640);
    world.unload(wallwalk_core::Tile::new(0, 0), wallwalk_core::Tile::new(255, 255)).unwrap();
    load(&mut world, 10).unwrap();
}

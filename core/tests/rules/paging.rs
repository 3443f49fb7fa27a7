//! Chunks that are paged out and in.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use wallwalk_core::{
    Block, Catalogue, Cause, ChunkPos, Event, PieceId, Placement, Refusal, TerrainBox, Tile, Voxel, VoxelBox,
    World,
};
use wallwalk_testkit::{flat_world, seeded};

use crate::elements::put;
use crate::scene::{Frame, area, scene};
use crate::statements::by_id;

const CHUNKS: [ChunkPos; 4] =
    [ChunkPos::new(-1, -1), ChunkPos::new(0, -1), ChunkPos::new(-1, 0), ChunkPos::new(0, 0)];

fn ground_of(chunk: ChunkPos) -> TerrainBox {
    TerrainBox::flat(chunk.corner(), chunk.corner().offset(31, 31), 255).unwrap()
}

/// A world of the four chunks round the origin, and the pages of those that are out.
struct Paged {
    world: World,
    ground: World,
    pages: BTreeMap<ChunkPos, Vec<u8>>,
}

impl Paged {
    fn toggle(&mut self, chunk: ChunkPos) {
        let Some(page) = self.pages.remove(&chunk) else {
            self.pages.insert(chunk, self.world.page_out(chunk).unwrap());
            return;
        };
        self.world.page_in(chunk, &page).unwrap();
        for Tile { x, y } in area().tiles().filter(|tile| tile.chunk() == chunk) {
            let column = VoxelBox::new(Voxel { x, y, ..area().min }, Voxel { x, y, ..area().max });
            self.world.load(&self.ground.terrain(column).unwrap()).unwrap();
        }
    }

    fn bring_all_in(&mut self) {
        self.pages.clone().into_keys().for_each(|chunk| self.toggle(chunk));
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn paging_in_any_order_changes_nothing_that_is_here(scene in scene(), order in vec(0..6_usize, 1..16)) {
        let whole = scene.play(Frame::default());
        let mut paged = Paged { world: whole.clone(), ground: scene.ground(Frame::default()), pages: BTreeMap::new() };
        for step in order {
            match CHUNKS.get(step) {
                Some(&chunk) => paged.toggle(chunk),
                None if step == 4 => paged.world.restore(&paged.world.save()).unwrap(),
                // A restart with nothing but the pages.
                None => {
                    CHUNKS.into_iter().filter(|chunk| !paged.pages.contains_key(chunk)).collect::<Vec<_>>().into_iter().for_each(|chunk| paged.toggle(chunk));
                    prop_assert_eq!((paged.world.piece_count(), paged.world.edits().count()), (0, 0));
                    paged.world = World::new(Catalogue::builtin());
                    paged.world.set_settings(whole.settings());
                    (0..whole.ticks()).for_each(|_| _ = paged.world.tick());
                }
            }
            for chunk in CHUNKS.into_iter().filter(|chunk| !paged.pages.contains_key(chunk)) {
                prop_assert_eq!(paged.world.chunk_hash(chunk), whole.chunk_hash(chunk));
            }
        }
        paged.bring_all_in();
        prop_assert_eq!(Vec::from_iter(paged.world.pieces()), Vec::from_iter(whole.pieces()));
        prop_assert_eq!(paged.world.hash(), whole.hash());
    }

    #[test]
    fn changes_beside_a_chunk_that_is_out_settle_when_it_is_back(scene in scene(), later in scene(), order in vec(0..4_usize, 90)) {
        let mut paged = Paged { world: scene.play(Frame::default()), ground: scene.ground(Frame::default()), pages: BTreeMap::new() };
        for (index, edit) in later.edits.iter().enumerate() {
            if index % 6 == 0 {
                paged.toggle(CHUNKS[order[index]]);
            }
            // Where the page is empty, only the missing ground says that the chunk is away.
            if !matches!(edit, crate::scene::Edit::Insert(_)) {
                edit.apply(&mut paged.world, Frame::default());
            }
        }
        paged.bring_all_in();
        let mut fresh = World::new(Catalogue::builtin());
        fresh.set_settings(paged.world.settings());
        fresh.load(&paged.world.terrain(area()).unwrap()).unwrap();
        paged.world.pieces().for_each(|piece| _ = fresh.state(&(&piece).into()).unwrap());
        prop_assert_eq!(by_id(&fresh), by_id(&paged.world));
    }
}

/// A pillar in the chunk (0, 0), a floor on it that ends at the border, and a balcony in the chunk (1, 0).
fn balcony() -> (World, [PieceId; 3]) {
    let mut world = flat_world(64, 255);
    let ids = [("pillar", [30, 5, 1]), ("floor", [30, 5, 4]), ("floor", [32, 5, 4])]
        .map(|(kind, at)| put(&mut world, kind, at, 0));
    world.take_events();
    (world, ids)
}

#[test]
fn a_balcony_stands_while_its_house_is_out_and_falls_if_that_is_lost() {
    let ((mut world, [pillar, floor, balcony]), home) = (balcony(), ChunkPos::new(0, 0));
    let (before, page) = (world.piece(balcony), world.page_out(home).unwrap());
    assert_eq!(world.take_events()[1..], [pillar, floor].map(|piece| Event::PagedOut { piece }));
    assert_eq!((world.tick().fell, world.piece(balcony), world.piece_count()), (0, before, 1));
    assert_eq!(world.page_out(home), Err(Refusal::Unloaded.into()));

    let mut lost = world.clone();
    lost.page_in(home, &[]).unwrap();
    assert_eq!(lost.tick().fell, 1);

    world.page_in(home, &page).unwrap();
    assert_eq!(world.take_events(), [pillar, floor].map(|piece| Event::PagedIn { piece }));
    assert_eq!(world.page_in(home, &page), Err(Refusal::Taken.into()));
    world.load(&ground_of(home)).unwrap();
    world.remove(pillar).unwrap();
    assert_eq!(world.tick().fell, 2);
}

#[test]
fn nothing_is_built_in_a_chunk_that_is_out_and_a_piece_that_reaches_into_it_is_not_changed() {
    let (mut world, home) = (flat_world(64, 255), ChunkPos::new(0, 0));
    let wall = put(&mut world, "wall", [31, 5, 1], 0);
    world.page_out(home).unwrap();
    world.load(&ground_of(home)).unwrap();
    let another = Placement::new(world.catalogue().kind_id("wall").unwrap(), Voxel::new(9, 9, 1));
    let refusals = [
        world.place(&another).err(),
        world.insert(&another.into()).err(),
        world.damage(wall, 1, Cause::Blast).err(),
        world.ignite(wall).err(),
        world.remove(wall).err(),
    ];
    assert_eq!(refusals, [const { Some(wallwalk_core::Error::Refused(Refusal::Unloaded)) }; 5]);
}

/// The page of the balcony's house, with a hole by it, as version 1 wrote it. This file never changes.
const VERSION_1: &[u8] = include_bytes!("samples/version-1.wwpage");

#[test]
fn a_page_of_version_1_opens_whole_and_a_damaged_one_changes_nothing() {
    let ((mut world, _), home) = (balcony(), ChunkPos::new(0, 0));
    world.edit_terrain(VoxelBox::default(), Block::WATER.with_id(900)).unwrap();
    let whole = world.hash();
    world.page_out(home).unwrap();
    let (out, save) = (world.hash(), world.save());
    let mut error = |chunk, bytes: &[u8]| world.page_in(chunk, bytes).unwrap_err().to_string();
    assert!(error(ChunkPos::new(1, 0), VERSION_1).contains("of the chunk (0, 0), not (1, 0)"));
    assert!(error(home, &VERSION_1[..40]).contains("the page is damaged: it is truncated"));
    assert!(error(home, &save).contains("not a Wallwalk page"));
    assert_eq!(world.hash(), out);
    world.page_in(home, VERSION_1).unwrap();
    world.load(&ground_of(home)).unwrap();
    assert_eq!(world.hash(), whole);
}

#[test]
fn memory_is_flat_along_a_street_that_is_paged() {
    let (mut world, mut memory) = (World::new(Catalogue::builtin()), Vec::new());
    for x in 0..200 {
        let chunk = ChunkPos::new(x, 0);
        world.load(&ground_of(chunk)).unwrap();
        for along in (32 * x - 1..32 * x + 30).step_by(2).filter(|&along| along > 0) {
            put(&mut world, "pillar", [along, 5, 1], 0);
            put(&mut world, "floor", [along, 5, 4], 0);
        }
        world
            .edit_terrain(VoxelBox::new(Voxel::new(32 * x, 9, 0), Voxel::new(32 * x, 9, 0)), Block::AIR)
            .unwrap();
        if x >= 3 {
            assert!(!world.page_out(ChunkPos::new(x - 3, 0)).unwrap().is_empty());
        }
        assert_eq!(world.tick().fell, 0);
        let usage = world.usage();
        memory.push(usage.terrain_bytes + usage.record_bytes + usage.cell_bytes + world.save().len());
    }
    assert!(memory[199] < memory[20] + memory[20] / 20, "{} after {}", memory[199], memory[20]);
}

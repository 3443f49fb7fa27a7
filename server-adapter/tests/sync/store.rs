//! The SQLite store, opened and closed as a server does.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wallwalk_core::terrain::Matter;
use wallwalk_core::zone::{Claim, ClaimId};
use wallwalk_core::{
    Access, Block, Catalogue, Cause, ChunkPos, Door, Insertion, PieceId, Placement, Tile, Turns, Voxel,
    VoxelBox, World, Zone,
};
use wallwalk_server::host::Storage;
use wallwalk_server::store::{SCHEMA_VERSION, Store, StoreOptions};
use wallwalk_testkit::flat_world;

use crate::rig::kind;

pub fn ground() -> Zone {
    Zone::new(flat_world(32, 300))
}

pub fn file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a world.db");
    (folder, path)
}

pub fn at(name: &str, x: i32, z: i32) -> Placement {
    Placement::new(kind(name), Voxel::new(x, -4, z))
}

/// Makes one of everything that a store keeps, and calls `save` between the changes.
fn history(zone: &mut Zone, mut save: impl FnMut(&Zone)) {
    let mut build = |placement| zone.place(&placement, None).unwrap().id;
    let [door, wall, roof, pillar, upper] = [
        at("door", 0, 1).owned_by(u64::MAX),
        at("wall", 4, 1),
        at("block", 8, 1),
        at("pillar", 12, 1),
        at("tile", 12, 4),
    ]
    .map(&mut build);
    let (anchored, last) = (build(at("block", 16, 9).anchor()), build(at("block", 20, 1)));
    let claims = [7, u64::MAX]
        .map(|owner| Claim::columns(Tile::new(owner as i32, 0), Tile::new(owner as i32, 3), owner));
    let claims = [claims[1], claims[0]].map(|claim| zone.claim(claim).unwrap());
    save(zone);
    zone.rotate(wall, Turns::new(3), None).unwrap();
    zone.unclaim(claims[1]).unwrap();
    let world = zone.world_mut();
    world.set_door(door, Door { open: true, access: Access::Owner }).unwrap();
    world.damage(wall, 70, Cause::Blast).unwrap();
    world.ignite(roof).unwrap();
    world.upgrade(upper, world.catalogue().material_id("stone").unwrap()).unwrap();
    world.set_protected(anchored, true).unwrap();
    world.remove(last).unwrap();
    let mut keyed = Insertion::from(at("block", -20, 1));
    keyed.id = Some(PieceId::from_key(u64::MAX));
    world.insert(&keyed).unwrap();
    world.edit_terrain(VoxelBox::new(Voxel::new(12, -4, 1), Voxel::new(13, 2, -2)), Block::WATER).unwrap();
    assert!(world.piece(pillar).unwrap().is_doomed());
    save(zone);
}

fn assert_restores_history(path: &Path) {
    let (mut expected, mut zone) = (ground(), ground());
    history(&mut expected, |_| {});
    zone.place(&at("block", 0, 1), None).unwrap();
    let _store = Store::open(path, &mut zone).unwrap();
    assert_eq!(zone.world().pieces().collect::<Vec<_>>(), expected.world().pieces().collect::<Vec<_>>());
    assert_eq!(zone.hash(), expected.hash());
    assert_eq!(
        zone.place(&at("block", 24, 1), None).unwrap().id.key(),
        8,
        "the removed piece's id stays stale"
    );
    assert_eq!(zone.claim(Claim::columns(Tile::new(9, 9), Tile::new(9, 9), 1)), Ok(ClaimId::from_key(3)));
}

#[test]
fn everything_comes_back_whether_saves_are_written_singly_or_together() {
    for waits in [true, false] {
        let ((_folder, path), mut zone) = (file(), ground());
        let mut store = Store::open(&path, &mut zone).unwrap();
        history(&mut zone, |zone| {
            let save = store.save(zone);
            while waits && store.durable() < save {
                assert_eq!(store.fault(), None);
                std::thread::yield_now();
            }
        });
        drop(store);
        assert_restores_history(&path);
    }
}

#[test]
fn a_store_of_each_schema_version_still_opens() {
    let samples: [&[u8]; SCHEMA_VERSION as usize] = [
        include_bytes!("version-1.db"),
        include_bytes!("version-2.db"),
        include_bytes!("version-3.db"),
        include_bytes!("version-4.db"),
        include_bytes!("version-5.db"),
    ];
    for sample in samples {
        let (_folder, path) = file();
        fs::write(&path, sample).unwrap();
        assert_restores_history(&path);
    }
}

#[test]
fn block_ids_stated_stability_and_a_restored_save_are_stored_in_a_file_of_any_version() {
    for sample in [&[][..], include_bytes!("version-1.db")] {
        let ((_folder, path), mut zone) = (file(), ground());
        fs::write(&path, sample).unwrap();
        let mut store = Store::open(&path, &mut zone).unwrap();
        let (mut foreign, spot) = (Insertion::from(at("floor", -9, 9)), |x| {
            VoxelBox::new(Voxel::new(x, 9, 0), Voxel::new(x, 9, 2))
        });
        foreign.stability = Some(475);
        zone.world_mut().insert(&foreign).unwrap();
        zone.world_mut().edit_terrain(spot(9), Block::new(Matter::Clear, 255).with_id(70_000)).unwrap();
        let save = zone.save();
        zone.world_mut().edit_terrain(spot(-9), Block::AIR).unwrap();
        let number = store.save(&zone);
        while store.durable() < number {
            std::thread::yield_now();
        }
        zone.restore(&save).unwrap();
        assert!(
            zone.world_mut().page_out(ChunkPos::new(0, 0)).unwrap_err().to_string().contains("cannot page")
        );
        store.save(&zone);
        drop(store);

        let (mut read, mut opened, bytes) = (ground(), ground(), fs::read(&path).unwrap());
        assert_eq!(Store::read(&path, &mut read).unwrap(), SCHEMA_VERSION);
        assert!(fs::read(&path).unwrap() == bytes);
        Store::open(&path, &mut opened).unwrap();
        assert_eq!([read.hash(), opened.hash()], [zone.hash(); 2]);
    }
}

#[test]
fn a_new_store_takes_what_the_zone_holds_and_an_emptied_one_stays_empty() {
    let ((_folder, path), mut zone) = (file(), ground());
    let piece = zone.place(&at("block", 0, 1), None).unwrap().id;
    drop(Store::open(&path, &mut zone.clone()).unwrap());
    let mut again = ground();
    let mut store = Store::open(&path, &mut again).unwrap();
    again.remove(piece, None).unwrap();
    store.save(&again);
    drop(store);
    Store::open(&path, &mut zone).unwrap();
    assert_eq!(zone.world().piece_count(), 0);
}

#[test]
fn other_terrain_is_refused_until_it_is_accepted_and_more_terrain_is_not() {
    let ((_folder, path), mut zone, mut options) = (file(), ground(), StoreOptions::default());
    options.terrain_name = "the meadow".into();
    let mut store = Store::open_with(&path, &mut zone, &options).unwrap();
    history(&mut zone, |zone| _ = store.save(zone));
    drop(store);

    let (mut dug, mut cut, spot) = (ground(), ground(), Voxel::new(-9, 9, 0));
    dug.world_mut().edit_terrain(VoxelBox::new(spot, spot), Block::AIR).unwrap();
    cut.world_mut().unload(Tile::new(0, 0), Tile::new(31, 31)).unwrap();
    let bytes = fs::read(&path).unwrap();
    for (zone, cause) in [(&mut dug, "(-32, 0) differs"), (&mut cut, "(0, 0) is not loaded")] {
        let (hash, error) = (zone.hash(), Store::open(&path, zone).err().unwrap());
        let cause = format!("made on other terrain (the meadow): the chunk at tile {cause}");
        assert!(error.is_other_terrain() && error.to_string().ends_with(&cause), "{error}");
        assert!(zone.hash() == hash && fs::read(&path).unwrap() == bytes);
    }
    assert_restores_history(&path);

    let opens = |zone: &Zone| Store::open(&path, &mut zone.clone()).is_ok();
    assert!(opens(&Zone::new(flat_world(64, 300))) && !opens(&ground()));

    let mut accepted = dug.clone();
    options.accept_terrain = true;
    drop(Store::open_with(&path, &mut accepted, &options).unwrap());
    assert!(accepted.world().pieces().eq(zone.world().pieces()));
    let blocks = [spot, Voxel::new(12, 0, 0)].map(|voxel| accepted.world().block(voxel));
    assert_eq!(blocks, [Some(Block::AIR), Some(Block::WATER)]);
    assert!(opens(&dug) && !opens(&ground()));
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause_and_left_alone() {
    let sample = include_bytes!("version-1.db").to_vec();
    let with = |offset: usize, byte: u8| [&sample[..offset], &[byte], &sample[offset + 1..]].concat();
    let cases = [
        (b"pieces: []\n".repeat(50), "not a database"),
        (sample[..sample.len() / 2].to_vec(), "malformed"),
        (with(63, 99), "its schema is version 99"),
        (with(71, 0), "some other program"),
    ];
    for (bytes, cause) in cases {
        let (_folder, path) = file();
        fs::write(&path, &bytes).unwrap();
        let error = Store::open(&path, &mut ground()).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("a world.db"), "{error}");
        assert!(fs::read(&path).unwrap() == bytes, "{cause}");
    }

    let (_folder, path) = file();
    fs::write(&path, &sample).unwrap();
    let few = Catalogue::read("few.yml", b"pieces: [{ kind: block, cells: [{ fill: 1 }] }]").unwrap();
    let mut zone = Zone::new(World::new(few));
    let mut options = StoreOptions::default();
    options.accept_terrain = true;
    let error = Store::open_with(&path, &mut zone, &options).err().unwrap().to_string();
    assert!(error.contains("piece #1: unknown kind `door`") && zone.world().chunks().is_empty(), "{error}");

    let _first = Store::open(&path, &mut ground()).unwrap();
    assert!(
        Store::open(&path, &mut ground()).err().unwrap().to_string().contains("another server is using it")
    );
}

#[test]
fn a_store_of_version_4_has_its_players_and_its_history() {
    let ((_folder, path), mut zone) = (file(), ground());
    fs::write(&path, include_bytes!("version-4.db")).unwrap();
    let history = Store::open(&path, &mut zone).unwrap().history();
    let profile = zone.profile(u64::MAX).unwrap();
    assert_eq!((&profile.bytes[..], profile.banned, profile.lock), (&b"kit"[..], true, Some(u64::MAX - 1)));
    assert_eq!(profile.left, Some((wallwalk_core::Place::new(1, -2, 300), PieceId::from_key(9))));
    let [record] = &history.to_undo(u64::MAX, std::time::UNIX_EPOCH).unwrap()[..] else { panic!() };
    assert_eq!(
        (record.deed.act.name(), record.deed.amount, record.deed.piece),
        ("struck", 70, Some(struck()))
    );
}

fn struck() -> Insertion {
    let mut wall =
        Insertion::from(at("wall", 4, 1).made_of(wallwalk_core::MaterialId::from_index(0)).owned_by(7));
    (wall.id, wall.hp) = (Some(PieceId::from_key(2)), Some(230));
    wall
}

use wallwalk_core::{
    Block, ChunkAddress, ChunkPos, Error, Insertion, Placement, Refusal, Voxel, VoxelBox, ZoneEvent,
};
use wallwalk_testkit::{chunk_files, flat_world, outside_data, real_world};

use super::*;

fn piece(zone: &Zone, kind: &str, at: [i32; 3]) -> Placement {
    Placement::new(zone.world().catalogue().kind_id(kind).unwrap(), Voxel::from(at))
}

fn voxel(x: i32, y: i32, z: i32) -> VoxelBox {
    VoxelBox::new(Voxel::new(x, y, z), Voxel::new(x, y, z))
}

#[test]
fn loads_go_in_by_the_budget_at_the_same_ticks_on_any_number_of_workers() {
    for workers in [0, 1, 8] {
        let mut zone = empty_zone(workers);
        let tickets: Vec<_> = (0..9).map(|chunk| zone.load(ground(chunk, 255)).unwrap()).collect();
        let ticks: Vec<_> = (0..4).map(|_| zone.tick()).collect();
        let summary: Vec<_> =
            ticks.iter().map(|tick| (tick.finished.len(), tick.lag, tick.exhausted)).collect();
        assert_eq!(summary, [(0, 0, true), (4, 2, true), (4, 3, false), (1, 4, false)]);
        assert!(ticks.iter().flat_map(|tick| &tick.finished).map(|one| one.ticket).eq(tickets));
        assert_eq!(zone.world().chunks().len(), 9);
    }
}

#[test]
fn real_terrain_loads_as_the_plain_calls_do() {
    let (Some(data), Some(plain)) = (outside_data(), real_world("meadow")) else { return };
    let mut zone = empty_zone(2);
    for (address, bytes) in chunk_files(&data.join("terrain/meadow")) {
        zone.load_chunk(address, bytes, 0).unwrap();
    }
    assert!(finish(&mut zone).iter().all(|one| one.result.is_ok()));
    assert_eq!(zone.world().chunks(), plain.chunks());
    assert!(plain.chunks().into_iter().all(|pos| zone.world().chunk_hash(pos) == plain.chunk_hash(pos)));
}

#[test]
fn a_load_keeps_a_piece_and_a_voxel_outside_its_box_that_came_while_it_was_built() {
    let mut zone = zone_of(flat_world(32, 255), 2);
    zone.load(ground(0, 200)).unwrap();
    zone.tick();
    let wall = piece(&zone, "wall", [4, 4, 1]);
    let wall = zone.place(&wall, None).unwrap().id;
    zone.world_mut().edit_terrain(voxel(9, 9, 40), Block::SOLID).unwrap();
    assert_eq!(finish(&mut zone)[0].result, Ok(()));
    assert_eq!(zone.world().pieces_in(voxel(4, 4, 1)).unwrap(), [wall]);
    assert_eq!(zone.world().block(Voxel::new(9, 9, 40)), Some(Block::SOLID));
    assert_ne!(zone.world().block(Voxel::new(9, 9, 0)), Some(Block::SOLID));
}

#[test]
fn an_overtaken_load_never_replaces_what_is_newer() {
    let overtakers: [fn(&mut Zone); 4] = [
        |zone| zone.world_mut().edit_terrain(voxel(3, 3, 0), Block::AIR).unwrap(),
        |zone| zone.world_mut().load(&ground(0, 100)).unwrap(),
        |zone| zone.world_mut().unload_chunk(ChunkPos::new(0, 0)).unwrap(),
        |zone| zone.unload_chunk(ChunkPos::new(0, 0)).unwrap(),
    ];
    for (overtake, ticks_before) in overtakers.into_iter().flat_map(|overtake| [(overtake, 0), (overtake, 1)])
    {
        let mut zone = zone_of(flat_world(32, 255), 2);
        zone.load(ground(0, 200)).unwrap();
        (0..ticks_before).for_each(|_| drop(zone.tick()));
        overtake(&mut zone);
        let newer = zone.world().chunk_hash(ChunkPos::new(0, 0));
        assert_eq!(finish(&mut zone)[0].result, Err(Refusal::Stale.into()));
        assert_eq!(zone.world().chunk_hash(ChunkPos::new(0, 0)), newer);
    }
}

#[test]
fn of_two_loads_of_one_box_the_later_stays() {
    let mut zone = empty_zone(8);
    for height in 100..110 {
        zone.load(ground(0, height)).unwrap();
    }
    assert!(finish(&mut zone).iter().all(|one| one.result.is_ok()));
    assert_eq!(zone.world().terrain(ground(0, 109).bounds()), Ok(ground(0, 109)));
}

#[test]
fn a_chunk_that_is_unloaded_before_it_arrives_stays_away() {
    let mut zone = empty_zone(1);
    zone.load(ground(0, 255)).unwrap();
    zone.tick();
    zone.unload_chunk(ChunkPos::new(0, 0)).unwrap();
    finish(&mut zone);
    assert!(zone.world().chunks().is_empty());
}

#[test]
fn a_chunk_unloads_and_loads_again_with_its_pieces_intact() {
    let mut zone = zone_of(flat_world(32, 255), 2);
    for z in [1, 4, 7] {
        let wall = piece(&zone, "wall", [4, 4, z]);
        zone.place(&wall, None).unwrap();
    }
    let before = zone.world().chunk_hash(ChunkPos::new(0, 0));
    zone.unload_chunk(ChunkPos::new(0, 0)).unwrap();
    assert_eq!(zone.tick().ticked.fell, 0);
    zone.load(ground(0, 255)).unwrap();
    finish(&mut zone);
    assert_eq!(zone.world().chunk_hash(ChunkPos::new(0, 0)), before);
}

#[test]
fn a_damaged_chunk_is_told_and_changes_nothing() {
    let (mut zone, address) = (empty_zone(1), ChunkAddress::new(0, 0, 0));
    assert!(matches!(zone.load_chunk(address, vec![99], 0), Err(Error::Format(_))));
    let area = VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(31, 31, 31));
    let mut bytes = TerrainBox::filled(area, Block::SOLID).unwrap().encode().unwrap();
    bytes.pop();
    zone.load_chunk(address, bytes, 0).unwrap();
    assert!(matches!(finish(&mut zone)[0].result, Err(Error::Format(_))));
    assert!(zone.world().chunks().is_empty());
}

#[test]
fn an_import_from_the_roof_down_stands_whether_or_not_it_is_overtaken() {
    let run = |workers, meddles: bool| {
        let mut zone = zone_of(flat_world(32, 255), workers);
        let target = piece(&zone, "pillar", [-9, -9, 1]);
        let target = zone.place(&target, None).unwrap().id;
        let towers = (0..6).rev().flat_map(|z| (0..3).map(move |x| [4 * x, 0, 1 + 3 * z]));
        let mut pieces: Vec<Insertion> = towers.map(|at| piece(&zone, "wall", at).into()).collect();
        pieces.push(pieces[0]);
        zone.import(pieces).unwrap();
        let (mut finished, mut dealt) = (Vec::new(), 0);
        while zone.pending() > 0 {
            finished.extend(zone.tick().finished);
            dealt += 1;
            if meddles {
                zone.world_mut().damage(target, 1, wallwalk_core::Cause::Fire).unwrap();
            }
        }
        let mut events = zone.take_events();
        events.retain(|event| !matches!(event, ZoneEvent::World(wallwalk_core::Event::Damaged { .. })));
        if !meddles {
            zone.world_mut().damage(target, dealt, wallwalk_core::Cause::Fire).unwrap();
        }
        assert_eq!(finished[0].pieces.len(), 19);
        assert_eq!(finished[0].pieces[18], Err(Refusal::Taken.into()));
        assert_eq!(zone.world().pieces().filter(|piece| !piece.is_doomed()).count(), 19);
        assert_eq!(zone.world().settings().collapse_budget, 64);
        (zone.hash(), zone.world().cell_count(), events)
    };
    assert_eq!(run(2, false), run(2, true));
    assert_eq!(run(2, false), run(0, false));
}

#[test]
fn a_snapshot_stays_as_it_was() {
    let mut zone = zone_of(flat_world(32, 255), 1);
    let (snapshot, hash) = (zone.snapshot(), zone.hash());
    let wall = piece(&zone, "wall", [4, 4, 1]);
    zone.place(&wall, None).unwrap();
    zone.tick();
    assert_eq!(std::thread::spawn(move || snapshot.hash()).join().unwrap(), hash);
}

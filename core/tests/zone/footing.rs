use proptest::prelude::*;
use wallwalk_core::space::ChunkPos;
use wallwalk_core::zone::Spawn;
use wallwalk_core::{Block, Body, Change, Event, TerrainBox, Tile, VoxelBox, ZoneEvent};
use wallwalk_testkit::seeded;

use super::*;

fn on_a_platform() -> (Zone, PieceId) {
    let mut zone = flat_zone();
    let floor = zone.place(&placement(&zone, "floor", [0, 0, 6], 0).anchor(), None).unwrap().id;
    zone.spawn(1, Spawn::new(Place::new(1, 1, 6 * 255 + 128))).unwrap();
    zone.take_events();
    (zone, floor)
}

#[test]
fn a_change_through_the_world_is_seen_before_the_next_tick() {
    let (mut zone, floor) = on_a_platform();
    zone.world_mut().remove(floor).unwrap();
    assert_eq!(zone.entity(1).unwrap().at, on_ground(1, 1));
    let block = placement(&zone, "block", [1, 1, 1], 0);
    assert_eq!(zone.check(&block, None), Err(wallwalk_core::Refusal::Occupied.into()));
    assert!(matches!(
        zone.take_events()[..],
        [ZoneEvent::World(Event::Removed { .. }), ZoneEvent::Regrounded { entity: 1, fell: 1363, .. }]
    ));
}

#[test]
fn nobody_falls_through_a_floor_that_one_batch_replaces() {
    let (mut zone, floor) = on_a_platform();
    let again = placement(&zone, "floor", [0, 0, 6], 0).anchor();
    zone.world_mut().change_many([Change::Remove(floor), Change::Place(again)]);
    assert!(zone.take_events().iter().all(|event| matches!(event, ZoneEvent::World(_))));
    assert_eq!(zone.entity(1).unwrap().at.height, 6 * 255 + 128);
}

#[test]
fn loading_a_save_regrounds() {
    let (mut zone, _) = on_a_platform();
    zone.world_mut().restore(&flat_zone().world().save()).unwrap();
    assert!(matches!(zone.take_events().last(), Some(ZoneEvent::Regrounded { entity: 1, .. })));
}

#[test]
fn an_entity_waits_for_its_terrain_to_come_back() {
    let mut zone = flat_zone();
    zone.spawn(1, Spawn::new(on_ground(3, 3))).unwrap();
    zone.world_mut().unload_chunk(ChunkPos::new(0, 0)).unwrap();
    zone.tick();
    let waiting = zone.entity(1).unwrap();
    assert_eq!((waiting.at, waiting.stranded), (on_ground(3, 3), false));
    zone.world_mut().load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 100).unwrap()).unwrap();
    assert_eq!(zone.entity(1).unwrap().at.height, 100);
}

#[test]
fn a_wide_body_moves_when_ground_goes_from_under_its_far_corner() {
    let mut zone = flat_zone();
    let mut ogre = Body::default();
    ogre.width = 2;
    let mut spawn = Spawn::new(on_ground(3, 3));
    spawn.body = zone.world_mut().register_body(ogre).unwrap();
    zone.spawn(1, spawn).unwrap();
    let pit = VoxelBox::new(Voxel::new(4, 4, -9), Voxel::new(4, 4, 1));
    zone.world_mut().edit_terrain(pit, Block::AIR).unwrap();
    zone.tick();
    assert_eq!(zone.entity(1).unwrap().at, on_ground(3, 2));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn after_any_changes_everyone_stands_and_events_tell_every_move(
        changes in prop::collection::vec((0..8usize, -5..5, -5..5, -1..4, 0..4), 1..80),
    ) {
        let mut zone = flat_zone();
        let mut ogre = Body::default();
        (ogre.width, ogre.height) = (2, 700);
        let ogre = zone.world_mut().register_body(ogre).unwrap();
        let mut told = Vec::new();
        for id in 0..12 {
            let mut spawn = Spawn::new(on_ground(id as i32 % 4 * 3 - 5, id as i32 / 4 * 3 - 4));
            if id % 3 == 0 {
                spawn.body = ogre;
            }
            told.push((zone.spawn(id, spawn).unwrap(), false));
        }
        for (what, x, y, z, turns) in changes {
            let area = VoxelBox::new(Voxel::new(x, y, z - turns), Voxel::new(x + 1, y, z));
            if let Some(kind) = ["wall", "floor", "pillar", "stairs", "block"].get(what) {
                let piece = placement(&zone, kind, [x, y, z], turns);
                let _ = zone.world_mut().insert(&piece.into());
            } else if what == 5 {
                zone.world_mut().edit_terrain(area, Block::AIR).unwrap();
            } else if let Some(&piece) = zone.world().pieces_in(area).unwrap().first() {
                zone.world_mut().remove(piece).unwrap();
            } else {
                zone.tick();
            }
            let before: Vec<_> = zone.entities().collect();
            for event in zone.take_events() {
                match event {
                    ZoneEvent::Regrounded { entity, from, to, .. } => {
                        prop_assert_eq!(told[entity as usize].0, from);
                        told[entity as usize] = (to, false);
                    }
                    ZoneEvent::Stranded { entity, at } => told[entity as usize] = (at, true),
                    _ => {}
                }
            }
            prop_assert_eq!(&before, &zone.entities().collect::<Vec<_>>());
            for entity in before {
                let walker = zone.world().walker(entity.body, zone.mover(entity.id).unwrap()).unwrap();
                prop_assert_eq!(walker.stand(entity.at) == Ok(entity.at), !entity.stranded);
                prop_assert_eq!(told[entity.id as usize], (entity.at, entity.stranded));
            }
        }
    }
}

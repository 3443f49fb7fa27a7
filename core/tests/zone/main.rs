//! The zone: entities, building rights, mobs and the demo siege.

mod blows;
mod building;
mod characters;
mod claims;
mod conduct;
mod crowds;
mod decay;
mod footing;
#[cfg(feature = "files")]
mod ghosts;
mod hunts;
mod mobs;
mod pushes;
mod saves;
#[cfg(feature = "demo")]
mod siege;
mod strangers;
mod streaming;

use std::path::Path;

use wallwalk_core::zone::{Orders, Spawn};
use wallwalk_core::{
    Block, Body, BodyId, PieceId, Place, Placement, Turns, Voxel, VoxelBox, Zone, ZoneEvent,
};
use wallwalk_testkit::{flat_world, scenario_misses};

/// Ground that is not at a whole metre, as real ground never is.
const GROUND: i32 = 255 + 40;

fn flat_zone() -> Zone {
    Zone::new(flat_world(32, GROUND))
}

fn on_ground(x: i32, y: i32) -> Place {
    Place::new(x, y, GROUND)
}

fn placement(zone: &Zone, kind: &str, at: [i32; 3], turns: i32) -> Placement {
    Placement::new(zone.world().catalogue().kind_id(kind).unwrap(), Voxel::from(at)).turned(Turns::new(turns))
}

fn put(zone: &mut Zone, kind: &str, at: [i32; 3], turns: i32) -> PieceId {
    zone.place(&placement(zone, kind, at, turns), None).unwrap().id
}

fn fill(zone: &mut Zone, from: [i32; 3], to: [i32; 3], block: Block) {
    zone.world_mut().edit_terrain(VoxelBox::new(from.into(), to.into()), block).unwrap();
}

fn solid_body(zone: &mut Zone, width: u8) -> BodyId {
    let mut body = Body::default();
    (body.solid, body.width) = (true, width);
    zone.world_mut().register_body(body).unwrap()
}

fn spawn_as(zone: &mut Zone, id: u64, body: BodyId, at: Place) {
    let mut spawn = Spawn::new(at);
    spawn.body = body;
    zone.spawn(id, spawn).unwrap();
}

fn mob(zone: &mut Zone, id: u64, at: Place, orders: Orders) {
    spawn_as(zone, id, BodyId::DEFAULT, at);
    zone.order(id, orders).unwrap();
}

fn run(zone: &mut Zone, ticks: u32) -> Vec<ZoneEvent> {
    (0..ticks).flat_map(|_| (zone.tick(), zone.take_events()).1).collect()
}

fn place_of(zone: &Zone, id: u64) -> Place {
    zone.entity(id).unwrap().at
}

#[test]
fn the_golden_scenarios_hold() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/scenarios");
    for name in [
        "acts",
        "entities",
        "falls",
        "building",
        "mobs",
        "streaming",
        "hunts",
        "crowds",
        "shots",
        "characters",
    ] {
        let misses = scenario_misses(&folder.join(format!("zone-{name}.json")));
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }
}

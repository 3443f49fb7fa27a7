//! The zone: entities, building rights, mobs and the demo siege.

mod blows;
mod building;
mod claims;
mod footing;
mod mobs;
mod saves;
#[cfg(feature = "demo")]
mod siege;
mod strangers;
mod streaming;

use std::path::Path;

use wallwalk_core::{PieceId, Place, Placement, Turns, Voxel, Zone};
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

#[test]
fn the_golden_scenarios_hold() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/scenarios");
    for name in ["entities", "falls", "building", "mobs", "streaming"] {
        let misses = scenario_misses(&folder.join(format!("zone-{name}.json")));
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }
}

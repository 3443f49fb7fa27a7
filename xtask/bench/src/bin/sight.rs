//! Rays, perception and blasts in the demo castle, with Embree's tree of the same pieces as the peer.

#[path = "sight/embree.rs"]
mod embree;
#[path = "sight/perception.rs"]
mod perception;
#[path = "sight/rays.rs"]
mod rays;
#[path = "sight/scene.rs"]
mod scene;

use std::time::Duration;

use scene::Scene;
use wallwalk_bench::{Figure, record, shorten, time_fresh};
use wallwalk_core::blast::Blast;
use wallwalk_core::demo::castle_world;

fn main() {
    shorten(Duration::from_millis(300));
    for (pieces, observers) in [(2000, 500), (20_000, 5000)] {
        let (world, castle) = castle_world(1, pieces).expect("the demo castle stands");
        let mut scene = Scene::new(world, castle);
        rays::measure(&mut scene);
        perception::measure(&mut scene, observers);
        let centre = scene.world.middle(scene.castle.goal.into()).unwrap();
        let blast = Blast::new(centre, 8 * 256, 1000);
        let took = time_fresh("blast", || scene.world.clone(), |world| world.blast(&blast).unwrap().len());
        record(Figure::time(scene.name("a blast of 8 m in the keep"), took));
    }
}

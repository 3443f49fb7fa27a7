//! The server's zone: loads by workers, metrics, and one hash on any number of them.

mod loads;
mod siege;

use wallwalk_core::{Catalogue, TerrainBox, Tile, World};
use wallwalk_server::{Finished, Zone, ZoneOptions};

fn zone_of(world: World, workers: usize) -> Zone {
    let mut options = ZoneOptions::default();
    (options.workers, options.chunks_per_tick, options.pieces_per_tick) = (workers, 4, 5);
    Zone::new(wallwalk_core::Zone::new(world), options).unwrap()
}

fn empty_zone(workers: usize) -> Zone {
    zone_of(World::new(Catalogue::builtin()), workers)
}

/// Level ground over one chunk of the row y = 0.
fn ground(chunk: i32, height: i32) -> TerrainBox {
    TerrainBox::flat(Tile::new(chunk * 32, 0), Tile::new(chunk * 32 + 31, 31), height).unwrap()
}

fn finish(zone: &mut Zone) -> Vec<Finished> {
    let mut finished = Vec::new();
    while zone.pending() > 0 {
        finished.extend(zone.tick().finished);
    }
    finished
}

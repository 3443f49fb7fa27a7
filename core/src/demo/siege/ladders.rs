//! The ladders that the attackers set against the walls.

use crate::demo::Castle;
use crate::space::HEIGHT_UNITS;
use crate::{Error, Place, Placement, Side, Tile, Voxel, World};

/// One in so many of the wall walk's places gets a ladder.
const SPACING: usize = 7;

/// Sets ladders from the ground outside each wall up to its walk, wherever nothing else is built.
pub(super) fn raise(world: &mut World, castle: &Castle) -> Result<(), Error> {
    let ladder = world.catalogue().kind_id("ladder")?;
    let rungs = world.catalogue().kind(ladder)?.bounds(crate::Turns::default()).max.z + 1;
    for &walk in castle.wall_walk.iter().step_by(SPACING) {
        let (east, north) = outwards(walk, castle.goal).offset();
        let mut beyond = (1..=2).map(|tiles| walk.tile().offset(tiles * east, tiles * north));
        let Some((tile, ground)) = beyond.find_map(|tile| Some((tile, bare_ground(world, tile)?))) else {
            continue;
        };
        let (top, foot) = (walk.height.div_euclid(HEIGHT_UNITS), ground.div_euclid(HEIGHT_UNITS));
        for below in (1..=(top - foot + rungs - 1) / rungs).rev() {
            // One that finds no hold is left out, and the climbers go elsewhere.
            let _ = world.place(&Placement::new(ladder, Voxel::new(tile.x, tile.y, top - below * rungs)));
        }
    }
    Ok(())
}

fn outwards(walk: Place, middle: Place) -> Side {
    let (east, north) = (walk.x - middle.x, walk.y - middle.y);
    match east.abs() > north.abs() {
        true if east > 0 => Side::East,
        true => Side::West,
        false if north > 0 => Side::North,
        false => Side::South,
    }
}

/// The height of a column that has no fill above its terrain.
fn bare_ground(world: &World, tile: Tile) -> Option<i32> {
    let ground = world.grid.terrain(tile).iter().rfind(|run| run.is_solid())?.top();
    world.grid.cells(tile).iter().all(|span| !span.is_filled() || span.top() <= ground).then_some(ground)
}

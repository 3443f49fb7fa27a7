//! The quick start of the last release, which must go on compiling and running.

use wallwalk_core::path::{PathOptions, cost_to_metres};
use wallwalk_core::{
    BodyId, Catalogue, Cause, Direction, Error, Mover, Place, Placement, Point, TerrainBox, Tile, Voxel,
    World,
};

#[test]
fn the_quick_start_runs() -> Result<(), Error> {
    let mut world = World::new(Catalogue::builtin());
    // Heights count 1/255 m, so this ground is at 1 m.
    world.load(&TerrainBox::flat(Tile::new(-16, -16), Tile::new(15, 15), 255)?)?;

    let (wall, roof) = (world.catalogue().kind_id("wall")?, world.catalogue().kind_id("roof")?);
    let wall = world.place(&Placement::new(wall, Voxel::new(5, 0, 1)))?.id;
    world.place(&Placement::new(roof, Voxel::new(4, 0, 4)))?;

    let (west, east) = (Place::from_metres(5, 0, 1.0)?, Place::from_metres(6, 0, 1.0)?);
    assert!(world.step(BodyId::DEFAULT, Mover::ANYONE, west, Direction::East).is_err());
    assert_eq!(cost_to_metres(world.path(west, east, &PathOptions::default())?.cost), 3.0);
    assert!(!world.sight(Point::from_metres(5.5, 0.5, 2.5)?, Point::from_metres(9.5, 0.5, 2.5)?)?);

    world.damage(wall, 300, Cause::Attack(None))?;
    assert_eq!(world.tick().fell, 1);
    Ok(())
}

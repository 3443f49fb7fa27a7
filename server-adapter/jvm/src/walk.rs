//! Steps and surfaces.

use jni::objects::{JByteArray, JDoubleArray};
use wallwalk_core::space::{height_from_metres, height_to_metres};
use wallwalk_core::{BodyId, Direction, Mover, Place, Refusal, Tile};

use crate::bridge::{self, Result, number_or_refusal};
use crate::world::Holder;

#[inline]
pub fn body_id(index: i32) -> Result<BodyId> {
    Ok(BodyId::from_index(index.try_into().map_err(|_| Refusal::UnknownBody)?))
}

natives! {
    fn newMover(env, json: JByteArray<'java>) -> Option<Box<Mover>> {
        bridge::from_json(env, &json).map(Some)
    }

    fn freeMover(mover: Box<Mover>) -> () {
        drop(mover);
        Ok(())
    }

    fn step(world: &Holder, body: i32, mover: &Mover, x: i32, y: i32, height: f64, direction: i32) -> f64 {
        // The step checks x and y itself, and `Place::from_metres` here would cost a call and a copy.
        let (from, direction) = (Place::new(x, y, height_from_metres(height)?), Direction::ALL[direction as usize]);
        number_or_refusal(world.world().step(body_id(body)?, mover, from, direction).map(Place::metres))
    }

    fn ground(world: &Holder, body: i32, mover: &Mover, x: i32, y: i32, height: f64) -> f64 {
        let walker = world.world().walker(body_id(body)?, mover)?;
        number_or_refusal(walker.ground(Place::from_metres(x, y, height)?).map(Place::metres))
    }

    fn surfaces(env, world: &Holder, body: i32, mover: &Mover, x: i32, y: i32) -> JDoubleArray<'java> {
        let walker = world.world().walker(body_id(body)?, mover)?;
        let numbers = match walker.surfaces(Tile::new(x, y).checked()?) {
            Ok(found) => found.flat_map(|one| [height_to_metres(one.height), one.exits.into()]).collect(),
            Err(why) => vec![number_or_refusal(Err(why))?],
        };
        bridge::array(env, &numbers)
    }

    fn stepEntity(zone: &mut Holder, id: u64, direction: i32) -> f64 {
        let to = zone.live()?.zone_or_denied().and_then(|zone| zone.step(id, Direction::ALL[direction as usize]));
        number_or_refusal(to.map(Place::metres))
    }
}

//! Steps, slides and surfaces.

use jni::objects::{JByteArray, JDoubleArray, JLongArray};
use wallwalk_core::space::{height_from_metres, height_to_metres};
use wallwalk_core::{BodyId, Direction, Mover, PieceId, Place, Point, Refusal, Tile};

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

    fn slide(
        env, world: &Holder, body: i32, mover: &Mover, x: f64, y: f64, z: f64, east: f64, north: f64, up: f64,
        result: JLongArray<'java>,
    ) -> f64 {
        let (from, by) = (Point::from_metres(x, y, z)?, Point::displacement(east, north, up)?);
        let slid = match world.world().walker(body_id(body)?, mover)?.slide(from, by) {
            Ok(slid) => slid,
            Err(error) => return number_or_refusal(Err(bridge::refusal(error)?)),
        };
        // What `Slide` reads.
        let [x, y, z] = slid.to.metres().map(|metres| metres.to_bits() as i64);
        let [met, face] = slid.met_numbers().map(i64::from);
        let [piece, on, door] = slid.pieces().map(|piece| piece.map_or(0, PieceId::key) as i64);
        let [grounded, has_on, has_door] = [slid.grounded, slid.on.is_some(), slid.door.is_some()].map(i64::from);
        result.set_region(env, 0, &[x, y, z, grounded, met, face, piece, has_on, on, has_door, door])?;
        Ok(0.0)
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

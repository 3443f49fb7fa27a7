//! The flight of what is thrown or shot: a chain of rays with no gap at a joint.

use alloc::vec::Vec;

use crate::{Error, Point};

/// The most legs in one arc.
pub const MAX_LEGS: usize = 4096;
/// The legs in one second of a [`flight`].
pub const LEGS_PER_SECOND: u32 = 20;

/// The joints of a free flight: the start, and the end of each leg of 1/20 s. It ends early at the world's limits.
///
/// `velocity` is how far it goes in a second, and `gravity` the upward speed that it loses in one, both in the units
/// of a point. Fails past [`MAX_LEGS`], and for a start past the limits.
pub fn flight(from: Point, velocity: Point, gravity: i32, legs: u32) -> Result<Vec<Point>, Error> {
    check_legs(legs as usize)?;
    let rate = i64::from(LEGS_PER_SECOND);
    let joint = |leg: i64| {
        let on = |start: i32, speed: i32, pull: i32| {
            let gone = 2 * rate * i64::from(speed) * leg - i64::from(pull) * leg * leg;
            i32::try_from(i64::from(start) + gone / (2 * rate * rate)).ok()
        };
        let (x, y) = (on(from.x, velocity.x, 0)?, on(from.y, velocity.y, 0)?);
        Point::new(x, y, on(from.z, velocity.z, gravity)?).checked().ok()
    };
    from.checked()?;
    Ok((0..=i64::from(legs)).map_while(joint).collect())
}

/// The legs between some joints, with their numbers.
pub(crate) fn legs(joints: &[Point]) -> Result<impl Iterator<Item = (usize, Point, Point)>, Error> {
    check_legs(joints.len().saturating_sub(1))?;
    joints.iter().try_for_each(|joint| joint.checked().map(drop))?;
    let all = joints.windows(2).enumerate().map(|(leg, ends)| (leg, ends[0], ends[1]));
    Ok(all.filter(|(_, from, to)| from != to))
}

fn check_legs(legs: usize) -> Result<(), Error> {
    if legs > MAX_LEGS {
        return Err(Error::limit(format_args!("an arc of {legs} legs is past the limit of {MAX_LEGS}")));
    }
    Ok(())
}

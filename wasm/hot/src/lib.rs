//! The loops over steps and rays. This crate is built for speed, and the rest of the WASM module for size.
//!
//! What core marks `#[inline]` or leaves generic is compiled here. The loops are never inlined into their callers.

use wallwalk_core::sight::RayOptions;
use wallwalk_core::space::{MAX_ACROSS, MAX_HEIGHT, height_from_metres};
use wallwalk_core::{Direction, Error, Place, Refusal, Walker, World};

/// The numbers that state one step: x, y, height and direction.
pub const STEP_NUMBERS: usize = 4;

/// Writes each step's height, or NaN and its refusal's number. Stops at the first bad one, and gives its index.
#[inline(never)]
pub fn take_steps(
    walker: &Walker<'_>,
    steps: &[[f64; STEP_NUMBERS]],
    heights: &mut [f64],
    why: &mut [u8],
) -> Option<usize> {
    for (index, ((&[x, y, height, direction], to), why)) in steps.iter().zip(heights).zip(why).enumerate() {
        let direction = whole(direction).and_then(|number| Direction::ALL.get(number as usize));
        let (Some(from), Some(&direction)) = (place(x, y, height), direction) else { return Some(index) };
        (*to, *why) = match walker.step(from, direction) {
            Ok(place) => (place.metres(), 0),
            Err(Refusal::OutOfRange) => return Some(index),
            Err(refusal) => (f64::NAN, refusal as u8),
        };
    }
    None
}

/// [`World::sight_many`].
#[inline(never)]
pub fn sight_many(world: &World, rays: &[f64], results: &mut [u8]) -> Result<(), Error> {
    world.sight_many(rays, results)
}

/// [`World::raycast_many`].
#[inline(never)]
pub fn raycast_many(
    world: &World,
    rays: &[f64],
    options: RayOptions,
    hits: &mut [f64],
    pieces: &mut [u64],
) -> Result<(), Error> {
    world.raycast_many(rays, options, hits, pieces)
}

/// A number that is whole. JavaScript's own conversion would turn NaN into 0 and wrap what is too large.
#[inline]
pub fn whole(number: f64) -> Option<i32> {
    Some(number as i32).filter(|&whole| f64::from(whole) == number)
}

/// A place that is in range. Checking that first lets the compiler drop the code that words an error.
#[inline(always)]
pub fn place(x: f64, y: f64, height: f64) -> Option<Place> {
    let across = f64::from(MAX_ACROSS);
    if (x.abs() <= across) & (y.abs() <= across) & (height.abs() <= f64::from(MAX_HEIGHT)) {
        Some(Place::new(whole(x)?, whole(y)?, height_from_metres(height).ok()?))
    } else {
        None
    }
}

//! Many rays in one call, in flat arrays of metres, for languages in which a call costs more than a ray.

use crate::sight::{BLOCKED, CLEAR, HIT_NUMBERS, RAY_NUMBERS, RayOptions, UNLOADED};
use crate::space::{ACROSS_UNITS, Point, across_from_metres, height_from_metres};
use crate::{Error, Refusal, World};

impl World {
    /// [`sight`](Self::sight) for each ray: writes [`BLOCKED`], [`CLEAR`] or [`UNLOADED`].
    ///
    /// `out` may be longer than needed. Fails if it is shorter, and at the first ray with a bad number, naming it.
    pub fn sight_many<T: Copy + Into<f64>>(&self, rays: &[T], out: &mut [u8]) -> Result<(), Error> {
        check_room("results", rays, 1, out.len())?;
        for (index, (ray, out)) in rays.as_chunks().0.iter().zip(out).enumerate() {
            let Some((from, to)) = ends_of(ray) else { return Err(bad_ray(index, ray)) };
            *out = match self.sight(from, to) {
                Ok(true) => CLEAR,
                Ok(false) => BLOCKED,
                Err(Refusal::Unloaded) => UNLOADED,
                Err(why) => return Err(why.into()),
            };
        }
        Ok(())
    }

    /// [`raycast`](Self::raycast) for each ray.
    ///
    /// Writes [`HIT_NUMBERS`] numbers to `hits`: what was hit (0 nothing, 1 terrain, 2 a piece, 3 unloaded), the
    /// point's x, y and z, the distance in metres, and the number of the [`Face`](crate::sight::Face) or −1. Without a
    /// hit, the point and the distance are 0. Writes the piece's key, or 0, to `pieces`.
    ///
    /// Fails as [`sight_many`](Self::sight_many) does.
    pub fn raycast_many<T: Copy + Into<f64>>(
        &self,
        rays: &[T],
        options: impl Into<RayOptions>,
        hits: &mut [f64],
        pieces: &mut [u64],
    ) -> Result<(), Error> {
        check_room("hits", rays, HIT_NUMBERS, hits.len())?;
        check_room("pieces", rays, 1, pieces.len())?;
        let (options, no_hit) = (options.into(), |what| ([what, 0.0, 0.0, 0.0, 0.0, -1.0], 0));
        let answers = hits.as_chunks_mut::<HIT_NUMBERS>().0.iter_mut().zip(pieces);
        for (index, (ray, (numbers, piece))) in rays.as_chunks().0.iter().zip(answers).enumerate() {
            let Some((from, to)) = ends_of(ray) else { return Err(bad_ray(index, ray)) };
            (*numbers, *piece) = match self.raycast(from, to, options) {
                Ok(Some(hit)) => {
                    let (what, [x, y, z]) = (if hit.piece.is_some() { 2.0 } else { 1.0 }, hit.point.metres());
                    let distance = f64::from(hit.distance) / f64::from(ACROSS_UNITS);
                    let face = hit.face.map_or(-1.0, |face| f64::from(face as u8));
                    ([what, x, y, z, distance, face], hit.piece.map_or(0, |piece| piece.key()))
                }
                Ok(None) => no_hit(0.0),
                Err(Refusal::Unloaded) => no_hit(3.0),
                Err(why) => return Err(why.into()),
            };
        }
        Ok(())
    }
}

fn check_room<T>(what: &str, rays: &[T], each: usize, room: usize) -> Result<(), Error> {
    let (given, needed) = (rays.len(), rays.len() / RAY_NUMBERS * each);
    if !given.is_multiple_of(RAY_NUMBERS) {
        return Err(Error::invalid(format_args!(
            "a ray is {RAY_NUMBERS} numbers, so {given} are not whole rays"
        )));
    }
    if room < needed {
        return Err(Error::invalid(format_args!(
            "the array of {what} holds {room} numbers and needs {needed}"
        )));
    }
    Ok(())
}

/// A ray's ends. Handing an `Error` through here would cost a third as much as the ray.
#[inline(always)]
fn ends_of<T: Copy + Into<f64>>(ray: &[T; RAY_NUMBERS]) -> Option<(Point, Point)> {
    let across = |at: usize| across_from_metres(ray[at].into()).ok();
    let height = |at: usize| height_from_metres(ray[at].into()).ok();
    Some((Point::new(across(0)?, across(1)?, height(2)?), Point::new(across(3)?, across(4)?, height(5)?)))
}

/// Why a ray has no ends.
#[cold]
fn bad_ray<T: Copy + Into<f64>>(index: usize, ray: &[T; RAY_NUMBERS]) -> Error {
    let [x, y, z, to_x, to_y, to_z] = ray.map(Into::into);
    let cause = Point::from_metres(x, y, z).and(Point::from_metres(to_x, to_y, to_z)).err();
    cause.map_or(Refusal::OutOfRange.into(), |cause| Error::invalid(format_args!("ray {index}: {cause}")))
}

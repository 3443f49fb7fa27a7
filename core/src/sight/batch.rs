//! Many rays in one call, in flat arrays of metres, for languages in which a call costs more than a ray.

use super::RayOptions;
use crate::space::{ACROSS_UNITS, Point};
use crate::{Error, Refusal, World};

/// The numbers that state one ray: the x, y and z of its start, then of its end.
pub const RAY_NUMBERS: usize = 6;
/// The numbers that [`World::raycast_many`] writes for one ray.
pub const HIT_NUMBERS: usize = 6;

/// What [`World::sight_many`] writes for a line that is blocked.
pub const BLOCKED: u8 = 0;
/// What [`World::sight_many`] writes for a line that is clear.
pub const CLEAR: u8 = 1;
/// What [`World::sight_many`] writes for a line that needs a column which is not loaded.
pub const UNLOADED: u8 = 2;

impl World {
    /// [`sight`](Self::sight) for each ray: writes [`BLOCKED`], [`CLEAR`] or [`UNLOADED`].
    ///
    /// `out` may be longer than needed. Fails if it is shorter, and at the first ray with a bad number, naming it.
    pub fn sight_many<T: Copy + Into<f64>>(&self, rays: &[T], out: &mut [u8]) -> Result<(), Error> {
        check_room("results", rays, 1, out.len())?;
        for (ends, out) in ends_of(rays).zip(out) {
            let (from, to) = ends?;
            *out = match self.sight(from, to) {
                Ok(clear) => {
                    if clear {
                        CLEAR
                    } else {
                        BLOCKED
                    }
                }
                Err(Refusal::Unloaded) => UNLOADED,
                Err(why) => return Err(why.into()),
            };
        }
        Ok(())
    }

    /// [`raycast`](Self::raycast) for each ray.
    ///
    /// Writes [`HIT_NUMBERS`] numbers to `hits`: what was hit (0 nothing, 1 terrain, 2 a piece, 3 unloaded), the
    /// point's x, y and z, the distance in metres, and the number of the [`Face`](super::Face) or −1. Without a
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
        for ((ends, numbers), piece) in ends_of(rays).zip(hits.as_chunks_mut::<HIT_NUMBERS>().0).zip(pieces) {
            let (from, to) = ends?;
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

fn ends_of<T: Copy + Into<f64>>(rays: &[T]) -> impl Iterator<Item = Result<(Point, Point), Error>> {
    rays.as_chunks::<RAY_NUMBERS>().0.iter().enumerate().map(|(index, ray)| {
        let [x, y, z, to_x, to_y, to_z] = ray.map(Into::into);
        let named = |cause| Error::invalid(format_args!("ray {index}: {cause}"));
        Ok((
            Point::from_metres(x, y, z).map_err(named)?,
            Point::from_metres(to_x, to_y, to_z).map_err(named)?,
        ))
    })
}

//! A field of view.

use crate::Error;
use crate::sight::unit_vector;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point};

/// The length of a cone's axis, and the scale of its cosine's square. Larger ones would overflow across the world.
const AXIS_LENGTH: f64 = 8192.0;
const COSINE_SHIFT: u32 = 20;

/// A round cone with its tip at an observer's eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cone {
    axis: [i16; 3],
    /// The cosine of half its opening, times its own size.
    cosine_squared: i32,
}

impl Cone {
    /// The cone round a direction that opens by `degrees` in all: 180 is everything in front.
    ///
    /// Fails for a direction that is zero or not finite, and for an opening outside 0 to 360.
    pub fn new(toward: [f64; 3], degrees: f64) -> Result<Self, Error> {
        if !(0.0..=360.0).contains(&degrees) {
            return Err(Error::invalid(format_args!("a cone of {degrees} degrees is not between 0 and 360")));
        }
        let cosine = libm::cos(degrees.to_radians() / 2.0);
        Ok(Self {
            axis: unit_vector(toward)?.map(|part| libm::round(part * AXIS_LENGTH) as i16),
            cosine_squared: libm::round(cosine * cosine.abs() * f64::from(1 << COSINE_SHIFT)) as i32,
        })
    }

    /// Whether a point is in the cone, or on it.
    #[inline]
    pub(super) fn holds(self, tip: Point, point: Point) -> bool {
        // In 1/65,280 m, which both kinds of unit divide.
        let gap = |from: i32, to: i32, scale: i32| (i64::from(to) - i64::from(from)) * i64::from(scale);
        let way = [
            gap(tip.x, point.x, HEIGHT_UNITS),
            gap(tip.y, point.y, HEIGHT_UNITS),
            gap(tip.z, point.z, ACROSS_UNITS),
        ];
        let axis = self.axis.map(i64::from);
        let dot =
            |a: [i64; 3], b: [i64; 3]| (0..3).map(|at| i128::from(a[at]) * i128::from(b[at])).sum::<i128>();
        let ahead = dot(way, axis);
        (ahead * ahead.abs()) << COSINE_SHIFT
            >= i128::from(self.cosine_squared) * dot(axis, axis) * dot(way, way)
    }
}

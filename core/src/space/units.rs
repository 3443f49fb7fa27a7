//! The border between floats and the integers that the rules use.

use crate::Error;

/// Height units in a metre.
pub const HEIGHT_UNITS: i32 = 255;
/// Units of a point's x and y in a metre.
pub const ACROSS_UNITS: i32 = 256;
/// How far x and y reach from zero, in metres.
pub const MAX_ACROSS: i32 = 4_000_000;
/// How far z reaches from zero, in metres.
pub const MAX_HEIGHT: i32 = 32_000;

/// Rounds a height to units of 1/255 m. Fails for NaN and past [`MAX_HEIGHT`].
///
/// ```
/// assert_eq!(wallwalk_core::space::height_from_metres(0.5), Ok(128));
/// ```
#[inline]
pub fn height_from_metres(metres: f64) -> Result<i32, Error> {
    to_units(metres, HEIGHT_UNITS, MAX_HEIGHT, "height")
}

/// Rounds a point's x or y to units of 1/256 m. Fails for NaN and past [`MAX_ACROSS`].
#[inline]
pub fn across_from_metres(metres: f64) -> Result<i32, Error> {
    to_units(metres, ACROSS_UNITS, MAX_ACROSS, "coordinate")
}

/// A height in metres.
#[inline]
pub fn height_to_metres(units: i32) -> f64 {
    f64::from(units) / f64::from(HEIGHT_UNITS)
}

/// A point's x or y in metres.
#[inline]
pub fn across_to_metres(units: i32) -> f64 {
    f64::from(units) / f64::from(ACROSS_UNITS)
}

/// The height units that a slope rises over one tile. Fails unless the slope is from 0 to 89.9 degrees.
///
/// ```
/// assert_eq!(wallwalk_core::space::rise_from_slope(45.0), Ok(255));
/// ```
pub fn rise_from_slope(degrees: f64) -> Result<i32, Error> {
    if !(0.0..=89.9).contains(&degrees) {
        return Err(Error::invalid(format_args!("a slope of {degrees} degrees is not between 0 and 89.9")));
    }
    Ok(libm::floor(libm::tan(degrees.to_radians()) * f64::from(HEIGHT_UNITS) + 1e-9) as i32)
}

#[inline]
fn to_units(metres: f64, units: i32, reach: i32, what: &str) -> Result<i32, Error> {
    if metres.abs() <= f64::from(reach) {
        // A cast and a correction give `floor` without a call into libm.
        let scaled = metres * f64::from(units) + 0.5;
        let whole = scaled as i32;
        Ok(whole - i32::from(f64::from(whole) > scaled))
    } else {
        Err(out_of_range(what, metres, reach))
    }
}

#[cold]
pub(super) fn out_of_range(what: &str, metres: f64, reach: i32) -> Error {
    if metres.is_finite() {
        Error::invalid(format_args!("the {what} {metres:?} is out of range: the limit is ±{reach} m"))
    } else {
        Error::invalid(format_args!("the {what} is {metres}, not a finite number"))
    }
}

//! Sight between standing bodies.

use crate::BodyId;
use crate::space::{Place, Point};

/// A body, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stance {
    /// Gives its height and width.
    pub body: BodyId,
    /// Taken as it is: it need not be a surface.
    pub at: Place,
    /// The middle of a character's feet. Without it, the body is in the middle of its tiles.
    pub feet: Option<Point>,
}

impl Stance {
    /// A body at a place.
    #[inline]
    pub const fn new(body: BodyId, at: Place) -> Self {
        Self { body, at, feet: None }
    }

    /// A body with the middle of its feet at a point.
    #[inline]
    pub const fn free(body: BodyId, feet: Point) -> Self {
        Self { body, at: Place::new(feet.voxel().x, feet.voxel().y, feet.z), feet: Some(feet) }
    }
}

impl From<Place> for Stance {
    /// The default body at a place.
    #[inline]
    fn from(at: Place) -> Self {
        Self::new(BodyId::DEFAULT, at)
    }
}

/// A standing body as rays see it: an upright line through its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Figure {
    pub feet: Point,
    pub height: i32,
}

impl Figure {
    #[inline]
    fn at_eighths(self, eighths: i32) -> Point {
        Point { z: self.feet.z + (self.height * eighths + 7) / 8, ..self.feet }
    }

    #[inline]
    pub(crate) fn eye(self) -> Point {
        self.at_eighths(7)
    }

    #[inline]
    pub(crate) fn middle(self) -> Point {
        self.at_eighths(4)
    }

    #[inline]
    pub(crate) fn shin(self) -> Point {
        self.at_eighths(1)
    }

    /// The lines by which two figures may see each other.
    #[inline]
    pub(crate) fn lines_to(self, other: Self) -> [(Point, Point); 3] {
        [(self.eye(), other.eye()), (self.eye(), other.middle()), (self.middle(), other.eye())]
    }
}

//! Sight between standing bodies.

use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, Place, Point};
use crate::{BodyId, Refusal, World};

/// A body, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stance {
    /// Gives its height and width.
    pub body: BodyId,
    /// Taken as it is: it need not be a surface.
    pub at: Place,
}

impl Stance {
    /// A body at a place.
    #[inline]
    pub const fn new(body: BodyId, at: Place) -> Self {
        Self { body, at }
    }
}

impl From<Place> for Stance {
    /// The default body at a place.
    #[inline]
    fn from(at: Place) -> Self {
        Self::new(BodyId::DEFAULT, at)
    }
}

/// A standing body as rays see it: an upright line through the centre of its tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Figure {
    pub feet: Point,
    height: i32,
}

impl Figure {
    #[inline]
    fn at_eighths(self, eighths: i32) -> Point {
        Point { z: self.feet.z + (self.height * eighths + 7) / 8, ..self.feet }
    }

    #[inline]
    pub fn eye(self) -> Point {
        self.at_eighths(7)
    }

    #[inline]
    pub fn middle(self) -> Point {
        self.at_eighths(4)
    }

    #[inline]
    pub fn shin(self) -> Point {
        self.at_eighths(1)
    }

    /// The lines by which two figures may see each other.
    #[inline]
    pub fn lines_to(self, other: Self) -> [(Point, Point); 3] {
        [(self.eye(), other.eye()), (self.eye(), other.middle()), (self.middle(), other.eye())]
    }
}

impl World {
    /// Whether two standing bodies see each other: whether a line is clear from the eye of either to the eye or
    /// the middle of the other. So neither can shoot from where it cannot be shot.
    ///
    /// Refused as `unloaded` if no line is clear and one is unloaded, and as [`eye`](Self::eye) is.
    pub fn body_sight(&self, a: Stance, b: Stance) -> Result<bool, Refusal> {
        self.figures_see(self.figure(a)?, self.figure(b)?)
    }

    /// A body's eye: over the centre of its tiles, at 7/8 of its height.
    ///
    /// Refused as `unknown_body` or `out_of_range`.
    pub fn eye(&self, stance: Stance) -> Result<Point, Refusal> {
        self.figure(stance).map(Figure::eye)
    }

    /// The point to aim at: over the centre of a body's tiles, at half its height. Refused as [`eye`](Self::eye) is.
    pub fn middle(&self, stance: Stance) -> Result<Point, Refusal> {
        self.figure(stance).map(Figure::middle)
    }

    #[inline]
    pub(crate) fn figure(&self, Stance { body, at }: Stance) -> Result<Figure, Refusal> {
        let body = self.bodies().get(body.index()).ok_or(Refusal::UnknownBody)?;
        // `Place::checked`, without making its message.
        if at.x.unsigned_abs().max(at.y.unsigned_abs()) > MAX_ACROSS as u32
            || at.height.unsigned_abs() > ((MAX_HEIGHT + 1) * HEIGHT_UNITS) as u32
        {
            return Err(Refusal::OutOfRange);
        }
        let centre = |tile: i32| tile * ACROSS_UNITS + i32::from(body.width) * ACROSS_UNITS / 2;
        Ok(Figure { feet: Point::new(centre(at.x), centre(at.y), at.height), height: body.height })
    }

    pub(crate) fn figures_see(&self, a: Figure, b: Figure) -> Result<bool, Refusal> {
        let mut answer = Ok(false);
        for (from, to) in a.lines_to(b) {
            match self.sight(from, to) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(why) => answer = Err(why),
            }
        }
        answer
    }
}

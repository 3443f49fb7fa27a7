//! One free move.

use super::{Met, Sweep};
use crate::overlay::PieceId;
use crate::sight::Face;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Place, Point};
use crate::{Error, Walker};

/// The longest slide along each axis, in metres.
pub const MAX_SLIDE: i32 = 1024;

/// How a slide went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slid {
    /// The middle of the feet.
    pub to: Point,
    /// Whether something holds it up there.
    pub grounded: bool,
    /// The first thing that stopped it on the level, or else what stopped it rising, and the face that did.
    pub met: Option<(Met, Face)>,
    /// The piece that it stands on.
    pub on: Option<PieceId>,
    /// The first shut door that let it in.
    pub door: Option<PieceId>,
}

impl Slid {
    /// The numbers of what it met and of the face, as bindings carry them: −1 for nothing.
    pub fn met_numbers(&self) -> [i32; 2] {
        self.met.map_or([-1; 2], |(met, face)| [met.number().into(), face as i32])
    }

    /// The piece that it met, the one that it is on, and the door.
    pub fn pieces(&self) -> [Option<PieceId>; 3] {
        [self.met.and_then(|(met, _)| met.piece()), self.on, self.door]
    }
}

impl Walker<'_> {
    /// Moves the body's box from the middle of its feet, `by` so much: along walls, and up and down steps.
    ///
    /// Nothing pulls it down but `by`. A box that starts in something solid is first put beside or on top of that.
    /// Refused as `no_surface` if there is no room for that, and as `unloaded`. Fails past the world's limits and
    /// [`MAX_SLIDE`].
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// world.place(&Placement::new(world.catalogue().kind_id("wall")?, Voxel::new(5, 4, 1)))?;
    ///
    /// let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE)?;
    /// let slid = walker.slide(Point::from_metres(5.5, 4.5, 1.0)?, Point::from_metres(1.0, 1.0, -0.1)?)?;
    /// assert_eq!((slid.to, slid.grounded), (Point::from_metres(5.7, 5.5, 1.0)?, true));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn slide(&self, from: Point, by: Point) -> Result<Slid, Error> {
        let is_within = |by: i32, units: i32| by.unsigned_abs() <= (MAX_SLIDE * units) as u32;
        if !(is_within(by.x, ACROSS_UNITS) && is_within(by.y, ACROSS_UNITS) && is_within(by.z, HEIGHT_UNITS))
        {
            return Err(Error::limit(format_args!(
                "the slide is past the limit of {MAX_SLIDE} m along each axis"
            )));
        }
        let mut sweep = Sweep::near(*self, from.checked()?, by)?;
        sweep.slide(by);
        if sweep.is_unsure { Err(crate::Refusal::Unloaded.into()) } else { Ok(sweep.outcome()) }
    }

    /// The middle of the body's feet at a place. Those of a wide body rest on the highest of its tiles.
    pub fn feet(&self, at: Place) -> Point {
        let feet = self.body.feet(at);
        let lifted = feet.checked().ok().filter(|_| self.body.width > 1);
        lifted.and_then(|feet| Sweep::near(*self, feet, Point::default()).ok()).map_or(feet, |sweep| sweep.at)
    }
}

impl Sweep<'_> {
    pub(super) fn outcome(&self) -> Slid {
        let floors = self.room.floors;
        Slid {
            to: self.at,
            grounded: self.is_grounded(),
            met: self.met.or(self.bumped.map(|what| (what, Face::Bottom))),
            on: floors.piece.filter(|_| floors.built == self.at.z),
            door: self.door,
        }
    }
}

//! Sight and rays in a world.

use super::World;
use crate::sight::{self, Contact, Figure, Hit, RayOptions, Segment, Stance, StopAt};
use crate::space::{HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, Point};
use crate::{Error, Refusal};

impl World {
    /// Whether the line between two points is clear. The points themselves may lie on a surface.
    ///
    /// Refused as `unloaded` if it crosses a voxel that is not known and nothing else blocks it, and as
    /// `out_of_range` past the world's limits.
    ///
    /// ```
    /// use wallwalk_core::{Catalogue, Placement, Point, TerrainBox, Tile, Voxel, World};
    ///
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let (archer, orc) = (Point::from_metres(2.5, 0.5, 2.7)?, Point::from_metres(9.5, 0.5, 2.0)?);
    /// assert!(world.sight(archer, orc)?);
    ///
    /// world.place(&Placement::new(world.catalogue().kind_id("wall")?, Voxel::new(5, 0, 1)))?;
    /// assert!(!world.sight(archer, orc)?);
    /// assert_eq!(world.raycast(archer, orc, wallwalk_core::sight::StopAt::Sight)?.unwrap().point.metres()[0], 6.0);
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    #[inline]
    pub fn sight(&self, from: Point, to: Point) -> Result<bool, Refusal> {
        sight::is_clear(&self.grid, &self.records, from, to, sight::Ground::Opaque)
    }

    /// The first thing between two points, if there is one.
    ///
    /// With the default options it is the test of [`sight`](Self::sight). Refused as `unloaded` if the ray meets a
    /// voxel that is not known before it hits, and as `out_of_range` past the world's limits.
    #[inline]
    pub fn raycast(
        &self,
        from: Point,
        to: Point,
        options: impl Into<RayOptions>,
    ) -> Result<Option<Hit>, Refusal> {
        sight::cast(&self.grid, &self.records, from, to, options.into())
    }

    /// The first thing on the way through some points, and the number of the leg that met it. Only the very first
    /// point is left out. The hit's distance is from the start of its leg.
    ///
    /// Refused as `unloaded`, as a ray is. Fails past [`MAX_LEGS`](crate::sight::MAX_LEGS), and for a point past the limits.
    pub fn arc(&self, joints: &[Point], stop_at: StopAt) -> Result<Option<(usize, Hit)>, Error> {
        for (leg, from, to) in sight::legs(joints)? {
            if let Some(hit) = self.raycast(from, to, RayOptions::leg(stop_at))? {
                return Ok(Some((leg, hit)));
            }
        }
        Ok(None)
    }

    pub(crate) fn first_contact(
        &self,
        segment: &Segment,
        stop_at: StopAt,
    ) -> Result<Option<Contact>, Refusal> {
        sight::first_contact(&self.grid, &self.records, segment, stop_at)
    }

    /// Whether two standing bodies see each other: whether a line is clear from the eye of either to the eye or
    /// the middle of the other. So neither can shoot from where it cannot be shot.
    ///
    /// Refused as `unloaded` if no line is clear and one is unloaded, and as [`eye`](Self::eye) is.
    pub fn body_sight(&self, a: Stance, b: Stance) -> Result<bool, Refusal> {
        self.figures_see(self.figure(a)?, self.figure(b)?)
    }

    /// A body's eye: over the middle of its feet, at 7/8 of its height.
    ///
    /// Refused as `unknown_body` or `out_of_range`.
    pub fn eye(&self, stance: Stance) -> Result<Point, Refusal> {
        self.figure(stance).map(Figure::eye)
    }

    /// The point to aim at: over the middle of a body's feet, at half its height. Refused as [`eye`](Self::eye) is.
    pub fn middle(&self, stance: Stance) -> Result<Point, Refusal> {
        self.figure(stance).map(Figure::middle)
    }

    #[inline]
    pub(crate) fn figure(&self, Stance { body, at, feet }: Stance) -> Result<Figure, Refusal> {
        let body = self.bodies().get(body.index()).ok_or(Refusal::UnknownBody)?;
        // `Place::checked`, without making its message.
        if at.x.unsigned_abs().max(at.y.unsigned_abs()) > MAX_ACROSS as u32
            || at.height.unsigned_abs() > ((MAX_HEIGHT + 1) * HEIGHT_UNITS) as u32
        {
            return Err(Refusal::OutOfRange);
        }
        let feet = feet.map_or(Ok(body.feet(at)), |feet| feet.checked().map_err(|_| Refusal::OutOfRange))?;
        Ok(Figure { feet, height: body.height })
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

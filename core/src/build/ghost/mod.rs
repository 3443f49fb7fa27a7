//! The build ghost: where a piece would go if the player clicked now, and whether it could.

mod doorstep;
mod outline;
mod room;
mod row;
mod snap;

pub(crate) use doorstep::Deck;
pub use doorstep::MAX_DOORSTEP_RISE;
pub use room::MAX_ROOM_REACH;
pub(crate) use row::Row;
pub use snap::Snap;

use crate::overlay::{Span, span};
use crate::pieces::KindId;
use crate::sight::{Contact, Face, Hit, Segment, StopAt, unit_vector};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, MAX_ACROSS, MAX_HEIGHT, Point, Voxel};
use crate::{Error, Placement, Refusal, World};

/// How far the ghost's ray goes, in metres.
pub const GHOST_REACH: u32 = 80;
/// The most voxels by which a ghost is raised or lowered.
pub const MAX_LIFT: i32 = 64;

/// A piece in a player's hand, and where the player looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The eye or the camera.
    pub from: Point,
    /// The x, y and z of a direction, of any length but 0.
    pub toward: [f64; 3],
    /// Its kind, turns, material and owner. The ghost finds its origin.
    pub piece: Placement,
    /// Whether it lines up with the pieces round it, which may turn a wall. Off by default.
    pub snaps: bool,
    /// How many voxels it is then raised by, up to [`MAX_LIFT`] either way.
    pub lift: i32,
}

impl Aim {
    /// An aim with a piece of the kind's own material, not turned, with no owner.
    pub const fn new(kind: KindId, from: Point, toward: [f64; 3]) -> Self {
        Self { from, toward, piece: Placement::new(kind, Voxel::new(0, 0, 0)), snaps: false, lift: 0 }
    }

    /// Fails for an unknown kind or material, and past [`MAX_LIFT`].
    fn check(&self, world: &World) -> Result<(), Error> {
        let own_material = world.catalogue().kind(self.piece.kind)?.material;
        world.catalogue().material(self.piece.material.unwrap_or(own_material))?;
        check_lift(self.lift)
    }
}

pub(crate) fn check_lift(lift: i32) -> Result<(), Error> {
    if (-MAX_LIFT..=MAX_LIFT).contains(&lift) {
        return Ok(());
    }
    Err(Error::limit(format_args!("a lift of {lift} is past the limit of {MAX_LIFT} voxels up or down")))
}

/// The end of a ghost's ray, which is cut short where the world ends.
pub(crate) fn ray_end(start: Point, toward: [f64; 3]) -> Result<Point, Error> {
    let (from, toward) = (start.checked()?.metres(), unit_vector(toward)?);
    let limits = [MAX_ACROSS, MAX_ACROSS, MAX_HEIGHT].map(f64::from);
    let room = |axis: usize| (limits[axis] - from[axis] * toward[axis].signum()) / toward[axis].abs();
    let reach = (0..3).map(room).fold(f64::from(GHOST_REACH), f64::min).max(0.0);
    // The step is rounded, not the end, so that the ray is the same wherever it starts.
    let step = |axis: usize, units: i32| libm::round(toward[axis] * reach * f64::from(units)) as i32;
    let Point { x, y, z } = start;
    Ok(Point::new(x + step(0, ACROSS_UNITS), y + step(1, ACROSS_UNITS), z + step(2, HEIGHT_UNITS)))
}

/// A ghost's verdict, of which a refusal is one and bad input is not.
pub(crate) fn verdict<T>(outcome: Result<T, Error>) -> Result<Result<T, Refusal>, Error> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Error::Refused(why)) => Ok(Err(why)),
        Err(error) => Err(error),
    }
}

/// Where a piece would go, and what placing it there would answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ghost {
    /// What to draw, and to hand to `place` on a click.
    pub placement: Placement,
    /// The stability that it would have, in thousandths, or why it would be refused.
    pub verdict: Result<u16, Refusal>,
    /// What the ray hit.
    pub hit: Hit,
    /// What it has lined up with.
    pub snap: Snap,
}

impl World {
    /// The ghost for an aim, or `None` if its ray hits nothing within [`GHOST_REACH`].
    ///
    /// Refused as `unloaded` if the ray first meets a column that is not loaded. Fails for a direction that is zero
    /// or not finite, past [`MAX_LIFT`], and as [`check`](Self::check) does for bad input.
    pub fn ghost(&self, aim: &Aim) -> Result<Option<Ghost>, Error> {
        self.ghost_with(aim, |placement| self.check(placement))
    }

    /// [`ghost`](Self::ghost), with the verdict of `check`: a zone's, or one that adds the game's own refusals.
    pub fn ghost_with(
        &self,
        aim: &Aim,
        check: impl FnOnce(&Placement) -> Result<u16, Error>,
    ) -> Result<Option<Ghost>, Error> {
        aim.check(self)?;
        let ray = Segment::new(aim.from, ray_end(aim.from, aim.toward)?, true)?;
        let Some(contact) = self.first_contact(&ray, StopAt::Any)? else { return Ok(None) };
        let hit = contact.hit(&ray, &self.records);
        let mut placement = Placement { origin: contact.voxel_before(&ray), ..aim.piece };
        let is_on_part_filled_top = hit.face == Some(Face::Top) && hit.point.z % HEIGHT_UNITS != 0;
        let goes_up = match contact.span.filter(|span| span.edge() != 0) {
            Some(wall) => self.is_top_of_wall(&contact, wall, placement.origin.z),
            None => is_on_part_filled_top && self.has_no_room(&placement),
        };
        placement.origin.z += i32::from(goes_up);
        let snapped = aim.snaps.then(|| snap::snap(self, placement, &hit)).flatten();
        let (mut placement, snap) = snapped.unwrap_or((placement, Snap::Free));
        placement.origin.z += aim.lift;
        Ok(Some(Ghost { placement, verdict: verdict(check(&placement))?, hit, snap }))
    }

    /// Whether a wall's border has a wall in the metre at `z`, and none in the metre above.
    fn is_top_of_wall(&self, contact: &Contact, wall: Span, z: i32) -> bool {
        let cells = self.grid.cells(contact.tile);
        let has_wall = |z: i32| span::within(cells, z, z).any(|span| span.edge() == wall.edge());
        has_wall(z) && !has_wall(z + 1)
    }

    /// Whether the origin's own voxel holds a slot that the piece needs there, or terrain would bury the piece.
    fn has_no_room(&self, &Placement { kind, turns, origin, .. }: &Placement) -> bool {
        let (shape, cells) = (self.shapes.get(kind, turns), self.grid.cells(origin.tile()));
        let own_column = shape.columns.iter().filter(|column| (column.x, column.y) == (0, 0));
        let mut needed = own_column.flat_map(|column| span::within(&column.spans, 0, 0));
        needed.any(|own| span::within(cells, origin.z, origin.z).any(|held| held.competes_with(own)))
            || self.is_buried(shape, origin)
    }
}

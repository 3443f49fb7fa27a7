//! Who may build and change what, and where.

use alloc::vec::Vec;

use super::Zone;
use super::barriers::Barriers;
use super::characters::overlap;
use crate::build::{Aim, Ghost};
use crate::overlay::{Flags, Shape, Slot};
use crate::pieces::Blocks;
use crate::sight::StopAt;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::{
    Access, Door, Error, Insertion, MaterialId, Mover, Piece, PieceId, Placed, Placement, Point, Refusal,
    Turns, Voxel,
};

/// A builder reaches the origins with dx² + dy² up to this: 6 tiles, and any part of the seventh.
const REACH_SQUARED: i64 = 48;
const REACH_UP_OR_DOWN: u32 = 6 * HEIGHT_UNITS as u32;
/// The most parts of a piece that a builder looks for.
const LOOKS: usize = 32;

impl Zone {
    /// The stability that [`place`](Self::place) would give, or the same error. Changes nothing.
    pub fn check(&self, placement: &Placement, builder: Option<u64>) -> Result<u16, Error> {
        let placement = self.admit(placement, builder)?;
        let stability = self.world.check(&placement)?;
        if self.is_occupied(&placement) { Err(Refusal::Occupied.into()) } else { Ok(stability) }
    }

    /// Builds a piece, for an entity or, with `None`, for the game itself.
    ///
    /// An entity owns its piece, unless the placement names one of its groups. It is refused as `gone` if it is not
    /// in the zone; as `denied` for any other owner, an anchored or protected piece, another's claim, or by
    /// [`Rules::keep_apart`](super::Rules::keep_apart); then as `too_far` or `unseen`. Anyone is then refused as
    /// [`World::place`](crate::World::place) is, and last as `occupied`.
    pub fn place(&mut self, placement: &Placement, builder: Option<u64>) -> Result<Placed, Error> {
        self.reground();
        let placement = self.admit(placement, builder)?;
        if self.is_occupied(&placement) {
            self.world.settle_now();
            return self.world.check(&placement).and(Err(Refusal::Occupied.into()));
        }
        self.world.place(&placement)
    }

    /// [`World::ghost`](crate::World::ghost), with the verdict of [`check`](Self::check).
    pub fn ghost(&self, aim: &Aim, builder: Option<u64>) -> Result<Option<Ghost>, Error> {
        self.world.ghost_with(aim, |placement| self.check(placement, builder))
    }

    /// Whether an entity may remove, rotate, upgrade or repair a piece; the game itself, `None`, always may.
    ///
    /// If one owner's claims hold all the piece's cells, it must act for that owner, and otherwise for the piece's, if
    /// there is one. Refused as `gone`, `protected`, `denied`, `too_far` or `unseen`.
    pub fn may_change(&self, id: PieceId, by: Option<u64>) -> Result<(), Refusal> {
        let slot = self.world.slot(id)?;
        let Some(by) = by else { return Ok(()) };
        let (record, mover) = (self.world.records.get(slot), &self.member(by)?.mover);
        if record.is(Flags::PROTECTED) {
            return Err(Refusal::Protected);
        }
        if self.is_foreign(record, mover) { Err(Refusal::Denied) } else { self.reach_piece(by, slot) }
    }

    /// [`World::remove`](crate::World::remove), refused first as [`may_change`](Self::may_change) is.
    pub fn remove(&mut self, id: PieceId, by: Option<u64>) -> Result<Piece, Error> {
        self.may_change(id, by)?;
        self.world_mut().remove(id)
    }

    /// [`World::upgrade`](crate::World::upgrade), refused first as [`may_change`](Self::may_change) is.
    pub fn upgrade(&mut self, id: PieceId, material: MaterialId, by: Option<u64>) -> Result<u16, Error> {
        self.may_change(id, by)?;
        self.world_mut().upgrade(id, material)
    }

    /// [`World::repair`](crate::World::repair), refused first as [`may_change`](Self::may_change) is.
    pub fn repair(&mut self, id: PieceId, hp: u32, by: Option<u64>) -> Result<u32, Error> {
        self.may_change(id, by)?;
        self.world_mut().repair(id, hp)
    }

    /// Gives a piece other turns about its origin, as one change, and returns its new stability.
    ///
    /// It keeps its id, owner, HP, door and fire, and its version rises by one. The events are `Removed` and
    /// `Placed`. Refused as [`may_change`](Self::may_change) is, or as placing it there would be.
    pub fn rotate(&mut self, id: PieceId, turns: Turns, by: Option<u64>) -> Result<u16, Error> {
        self.reground();
        self.may_change(id, by)?;
        let slot = self.world.slot(id)?;
        let record = *self.world.records.get(slot);
        let piece = record.piece(self.world.catalogue());
        let placement = Placement::from(&piece).turned(turns);
        self.shape_of(&placement)?;
        if let Some(by) = by {
            self.admit_cells(&placement, by, Some(slot))?;
        }
        let occupied = self.is_occupied(&placement);
        self.world.all_or_nothing(|world| {
            let outer = world.begin_batch();
            world.remove(id)?;
            world.settle_now();
            let stability = world.check(&placement)?;
            if occupied {
                return Err(Refusal::Occupied.into());
            }
            let version = piece.version.wrapping_add(1);
            world.insert(&Insertion { placement, version, grounded: false, ..Insertion::from(&piece) })?;
            let slot = world.slot(id)?;
            world.predict_stability(slot, stability);
            world.set_burning(slot, piece.burning.then_some(record.burns_at));
            world.end_batch(outer);
            Ok(stability)
        })
    }

    /// [`World::set_door`](crate::World::set_door), for an entity or for the game itself.
    ///
    /// An entity opens and closes a public door. To work any other, or to change the access, it must act for the
    /// owner whose claims hold the door, or else for the door's. Refused as `gone`, `not_a_door`, `denied`, `too_far`
    /// or `unseen`.
    pub fn set_door(&mut self, id: PieceId, door: Door, by: Option<u64>) -> Result<(), Error> {
        if let Some(by) = by {
            let slot = self.world.slot(id)?;
            let record = self.world.records.get(slot);
            let (mover, now) = (&self.member(by)?.mover, record.door().ok_or(Refusal::NotADoor)?);
            let is_public = now.access == Access::Public && door.access == Access::Public;
            let has_rights = || self.keeper(record).is_some_and(|keeper| mover.acts_for(keeper));
            if !mover.opens_doors || !(is_public || has_rights()) {
                return Err(Refusal::Denied.into());
            }
            self.reach_piece(by, slot)?;
        }
        self.world_mut().set_door(id, door)
    }

    /// The placement that a builder's request stands for, once the refusals before the world's are past.
    fn admit(&self, placement: &Placement, builder: Option<u64>) -> Result<Placement, Error> {
        self.shape_of(placement)?;
        let Some(builder) = builder else { return Ok(*placement) };
        let owner = placement.owner.unwrap_or(builder);
        if !self.member(builder)?.mover.acts_for(owner) || placement.anchored || placement.protected {
            return Err(Refusal::Denied.into());
        }
        self.admit_cells(placement, builder, None)?;
        Ok(placement.owned_by(owner))
    }

    /// Whether a builder may put cells there. `itself` is the piece, if it already stands.
    fn admit_cells(&self, placement: &Placement, builder: u64, itself: Option<Slot>) -> Result<(), Error> {
        let (shape, origin, mover) =
            (self.shape_of(placement)?, placement.origin, &self.member(builder)?.mover);
        let crowds = || {
            self.touches_stranger(shape, origin, mover, itself)
                && !self.lies_in_claims(shape, origin, |owner| mover.acts_for(owner))
        };
        if self.enters_claim(shape, origin, |owner| !mover.acts_for(owner))
            || (self.rules.keep_apart && crowds())
        {
            return Err(Refusal::Denied.into());
        }
        let eye = self.eye_in_reach(builder, origin)?;
        let is_seen = Barriers::new(self, mover, eye, itself).reaches_all(shape, origin)
            && (!self.rules.must_see || self.sees_site(eye, shape, origin, itself));
        if is_seen { Ok(()) } else { Err(Refusal::Unseen.into()) }
    }

    /// Whether an entity can get at a piece that stands.
    fn reach_piece(&self, by: u64, slot: Slot) -> Result<(), Refusal> {
        let (record, mover) = (self.world.records.get(slot), &self.member(by)?.mover);
        let (shape, origin) = (self.world.shapes.of(record), record.origin);
        let eye = self.eye_in_reach(by, origin)?;
        let is_seen = Barriers::new(self, mover, eye, Some(slot)).reaches_some(shape, origin)
            && (!self.rules.must_see || self.sees_piece(eye, shape, origin, slot));
        if is_seen { Ok(()) } else { Err(Refusal::Unseen) }
    }

    /// Fails for an unknown kind and past the world's limits.
    fn shape_of(&self, placement: &Placement) -> Result<&Shape, Error> {
        self.world.catalogue().kind(placement.kind)?;
        let shape = self.world.shapes.get(placement.kind, placement.turns);
        shape.bounds(placement.origin.checked()?).checked().map(|_| shape)
    }

    /// A builder's eye, unless it is `too_far` from an origin.
    fn eye_in_reach(&self, builder: u64, origin: Voxel) -> Result<Point, Refusal> {
        let at = self.entity(builder).ok_or(Refusal::Gone)?.at;
        let across = i64::from(origin.x - at.x).pow(2) + i64::from(origin.y - at.y).pow(2);
        let is_near =
            across <= REACH_SQUARED && at.height.abs_diff(origin.z * HEIGHT_UNITS) <= REACH_UP_OR_DOWN;
        if is_near { self.eye(builder).ok_or(Refusal::Gone) } else { Err(Refusal::TooFar) }
    }

    fn touches_stranger(&self, shape: &Shape, origin: Voxel, mover: &Mover, itself: Option<Slot>) -> bool {
        let mut touches = Vec::new();
        self.world.support().touching(shape, origin, itself, &mut touches);
        let mut owners = touches.iter().filter_map(|touch| self.keeper(self.world.records.get(touch.slot)));
        owners.any(|owner| !mover.acts_for(owner))
    }

    /// Whether an eye sees the top of the origin voxel's middle, or that of one of a new piece's parts.
    fn sees_site(&self, eye: Point, shape: &Shape, origin: Voxel, itself: Option<Slot>) -> bool {
        let middle = |tile: i32| tile * ACROSS_UNITS + ACROSS_UNITS / 2;
        let spot = Point::new(middle(origin.x), middle(origin.y), (origin.z + 1) * HEIGHT_UNITS - 1);
        let parts = shape.spans_at(origin).take(LOOKS).map(|(tile, span)| {
            let (low, high) = span.extent(tile);
            Point::new(low.x.midpoint(high.x), low.y.midpoint(high.y), high.z - 1)
        });
        [spot].into_iter().chain(parts).any(|point| self.sees(eye, point, itself))
    }

    /// Whether an eye sees the top or the bottom of any cell of a piece that stands.
    fn sees_piece(&self, eye: Point, shape: &Shape, origin: Voxel, slot: Slot) -> bool {
        shape.spans_at(origin).any(|(tile, span)| {
            let (low, high) = span.extent(tile);
            let point = |z| Point::new(low.x.midpoint(high.x), low.y.midpoint(high.y), z);
            let mut heights = span.layers().flat_map(|(bottom, top)| [top - 1, bottom + 1]);
            heights.any(|z| self.sees(eye, point(z), Some(slot)))
        })
    }

    /// Whether a line of sight gets to a point, or to the piece `itself` on its way there.
    fn sees(&self, eye: Point, point: Point, itself: Option<Slot>) -> bool {
        let itself = itself.map(|slot| self.world.records.get(slot).id);
        let hit = self.world.raycast(eye, point, StopAt::Sight);
        hit.is_ok_and(|hit| hit.is_none_or(|hit| itself.is_some() && hit.piece == itself))
    }

    /// Whether a fill of a valid placement would enter a body, or a wall cut one.
    fn is_occupied(&self, placement: &Placement) -> bool {
        if self.roster.is_empty() {
            return false;
        }
        let shape = self.world.shapes.get(placement.kind, placement.turns);
        self.entities_in(shape.bounds(placement.origin)).iter().map(|it| self.room_of(it)).any(|room| {
            let mut spans = shape.spans_at(placement.origin);
            spans.any(|(tile, span)| span.blocks(Blocks::MOVEMENT) && overlap(span.extent(tile), room))
        })
    }
}

//! Who may build and change what, and where.

use alloc::vec::Vec;

use super::{Claim, Entity, Zone};
use crate::build::{Aim, Ghost};
use crate::overlay::{Flags, Part, Shape, Slot, Span};
use crate::pieces::Blocks;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::{
    Access, Door, Error, Insertion, MaterialId, Mover, Piece, PieceId, Placed, Placement, Point, Refusal,
    Side, Tile, Turns, Voxel, VoxelBox,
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
    /// It may if it acts for the piece's owner or for the owner of every claim that the piece is in, or if there is
    /// neither. Refused as `gone`, `protected`, `denied` or `too_far`.
    pub fn may_change(&self, id: PieceId, by: Option<u64>) -> Result<(), Refusal> {
        let record = self.world.records.get(self.world.slot(id)?);
        let Some(by) = by else { return Ok(()) };
        let mover = &self.member(by)?.mover;
        if record.is(Flags::PROTECTED) {
            return Err(Refusal::Protected);
        }
        let claims = self.claims_on(self.world.shapes.of(record), record.origin);
        let holds_land = claims.iter().all(|claim| mover.acts_for(claim.owner));
        let may = match record.owner() {
            Some(owner) => mover.acts_for(owner) || (holds_land && !claims.is_empty()),
            None => holds_land,
        };
        if may { self.reach(by, record.origin) } else { Err(Refusal::Denied) }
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
            if world.stated {
                world.records.get_mut(slot).stability = stability;
            }
            world.set_burning(slot, piece.burning.then_some(record.burns_at));
            world.end_batch(outer);
            Ok(stability)
        })
    }

    /// [`World::set_door`](crate::World::set_door), for an entity or for the game itself.
    ///
    /// An entity opens and closes a door that it has access to, and changes the access only of one whose owner it
    /// acts for. Refused as `gone`, `not_a_door`, `denied` or `too_far`.
    pub fn set_door(&mut self, id: PieceId, door: Door, by: Option<u64>) -> Result<(), Error> {
        if let Some(by) = by {
            let record = self.world.records.get(self.world.slot(id)?);
            let (mover, now) = (&self.member(by)?.mover, record.door().ok_or(Refusal::NotADoor)?);
            let is_public = now.access == Access::Public && door.access == Access::Public;
            if !mover.opens_doors || !(is_public || record.owner().is_some_and(|owner| mover.acts_for(owner)))
            {
                return Err(Refusal::Denied.into());
            }
            self.reach(by, record.origin)?;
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
        if self.claims_on(shape, origin).iter().any(|claim| !mover.acts_for(claim.owner))
            || (self.rules.keep_apart && self.touches_stranger(shape, origin, mover, itself))
        {
            return Err(Refusal::Denied.into());
        }
        self.reach(builder, origin)?;
        if self.rules.must_see && !self.sees(builder, shape, origin) {
            return Err(Refusal::Unseen.into());
        }
        Ok(())
    }

    /// Fails for an unknown kind and past the world's limits.
    fn shape_of(&self, placement: &Placement) -> Result<&Shape, Error> {
        self.world.catalogue().kind(placement.kind)?;
        let shape = self.world.shapes.get(placement.kind, placement.turns);
        shape.bounds(placement.origin.checked()?).checked().map(|_| shape)
    }

    fn reach(&self, builder: u64, origin: Voxel) -> Result<(), Refusal> {
        let at = self.entity(builder).ok_or(Refusal::Gone)?.at;
        let across = i64::from(origin.x - at.x).pow(2) + i64::from(origin.y - at.y).pow(2);
        let is_near =
            across <= REACH_SQUARED && at.height.abs_diff(origin.z * HEIGHT_UNITS) <= REACH_UP_OR_DOWN;
        if is_near { Ok(()) } else { Err(Refusal::TooFar) }
    }

    /// The claims that hold one of a piece's cells.
    fn claims_on(&self, shape: &Shape, origin: Voxel) -> Vec<Claim> {
        let holds_cell = |claim: &Claim| {
            spans(shape, origin).any(|(tile, span)| {
                let end = |z| Voxel::new(tile.x, tile.y, z);
                claim.area.overlaps(VoxelBox { min: end(span.first()), max: end(span.last()) })
            })
        };
        self.claims_in(shape.bounds(origin)).into_iter().map(|(_, claim)| claim).filter(holds_cell).collect()
    }

    fn touches_stranger(&self, shape: &Shape, origin: Voxel, mover: &Mover, itself: Option<Slot>) -> bool {
        let mut touches = Vec::new();
        self.world.support().touching(shape, origin, itself, &mut touches);
        let mut owners = touches.iter().filter_map(|touch| self.world.records.get(touch.slot).owner());
        owners.any(|owner| !mover.acts_for(owner))
    }

    /// Whether a builder sees the top of the origin voxel's middle, or that of one of the piece's parts.
    fn sees(&self, builder: u64, shape: &Shape, origin: Voxel) -> bool {
        let Some(eye) = self.eye(builder) else { return false };
        let middle = |tile: i32| tile * ACROSS_UNITS + ACROSS_UNITS / 2;
        let spot = Point::new(middle(origin.x), middle(origin.y), (origin.z + 1) * HEIGHT_UNITS - 1);
        let parts = spans(shape, origin).take(LOOKS).map(|(tile, span)| {
            let (low, high) = span.extent(tile);
            Point::new(low.x.midpoint(high.x), low.y.midpoint(high.y), high.z - 1)
        });
        [spot].into_iter().chain(parts).any(|point| self.world.sight(eye, point) == Ok(true))
    }

    /// Whether a fill of a valid placement would enter a body, or a wall cut one.
    fn is_occupied(&self, placement: &Placement) -> bool {
        if self.roster.is_empty() {
            return false;
        }
        let shape = self.world.shapes.get(placement.kind, placement.turns);
        self.entities_in(shape.bounds(placement.origin)).iter().any(|&Entity { at, body, .. }| {
            let body = self.measures(body);
            let across = 0..i32::from(body.width);
            let covers = |tile: Tile| across.contains(&(tile.x - at.x)) && across.contains(&(tile.y - at.y));
            spans(shape, placement.origin).any(|(tile, span)| {
                let other_side = |side: Side| covers(tile.beside(side));
                span.blocks(Blocks::MOVEMENT)
                    && covers(tile)
                    && span.top() > at.height
                    && span.bottom() < at.height + body.height
                    && if let Part::Wall(side) = span.part() { other_side(side) } else { true }
            })
        })
    }
}

/// A shape's parts where they would stand.
fn spans(shape: &Shape, origin: Voxel) -> impl Iterator<Item = (Tile, Span)> {
    shape.columns.iter().flat_map(move |column| {
        let tile = origin.tile().offset(column.x, column.y);
        column.spans.iter().map(move |span| (tile, span.placed(origin.z, Slot(0))))
    })
}

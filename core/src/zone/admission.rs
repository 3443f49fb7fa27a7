//! Who may build and change what, and where.

use alloc::vec::Vec;

use super::Zone;
use super::barriers::Barriers;
use super::characters::overlap;
use crate::overlay::{Shape, Slot};
use crate::pieces::Blocks;
use crate::sight::StopAt;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::{Error, Mover, Placement, Point, Refusal, Voxel, VoxelBox, World};

/// The most parts of a piece that a builder looks for.
const LOOKS: usize = 32;

impl Zone {
    /// The placement that a builder's request stands for, once the refusals before the world's are past.
    pub(super) fn admit(&self, placement: &Placement, builder: Option<u64>) -> Result<Placement, Error> {
        self.shape_of(placement)?;
        let Some(builder) = builder else { return Ok(*placement) };
        let placement = placement.owned_by(placement.owner.unwrap_or(builder));
        self.admit_owner(&placement, builder, 1)?;
        self.admit_cells(&placement, builder, None).map(|()| placement)
    }

    /// Whether a builder may give the owner so many pieces like this one.
    pub(super) fn admit_owner(
        &self,
        placement: &Placement,
        builder: u64,
        count: usize,
    ) -> Result<(), Refusal> {
        let owner = placement.owner.unwrap_or(builder);
        if !self.member(builder)?.mover.acts_for(owner) || placement.anchored || placement.protected {
            return Err(Refusal::Denied);
        }
        let room = self.rules.max_pieces.saturating_sub(self.pieces_owned(owner));
        if count > room as usize { Err(Refusal::TooMany) } else { Ok(()) }
    }

    /// Whether a builder may put cells there. `itself` is the piece, if it already stands.
    pub(super) fn admit_cells(
        &self,
        placement: &Placement,
        builder: u64,
        itself: Option<Slot>,
    ) -> Result<(), Error> {
        let (shape, origin) = (self.shape_of(placement)?, placement.origin);
        self.admit_claims(shape, origin, builder, itself)?;
        let eye = self.eye_in_reach(builder, origin)?;
        self.admit_barriers(shape, origin, (builder, eye), itself)?;
        let is_seen = !self.rules.must_see || self.sees_site(eye, shape, origin, itself);
        if is_seen { Ok(()) } else { Err(Refusal::Unseen.into()) }
    }

    pub(super) fn admit_claims(
        &self,
        shape: &Shape,
        origin: Voxel,
        builder: u64,
        itself: Option<Slot>,
    ) -> Result<(), Refusal> {
        let mover = &self.member(builder)?.mover;
        let crowds = || {
            self.touches_stranger(shape, origin, mover, itself)
                && !self.claims.hold(shape, origin, |owner| mover.acts_for(owner))
        };
        let intrudes = self.claims.touch(shape, origin, |owner| !mover.acts_for(owner));
        if intrudes || (self.rules.keep_apart && crowds()) { Err(Refusal::Denied) } else { Ok(()) }
    }

    pub(super) fn admit_barriers(
        &self,
        shape: &Shape,
        origin: Voxel,
        (builder, eye): (u64, Point),
        itself: Option<Slot>,
    ) -> Result<(), Refusal> {
        let mut barriers = Barriers::new(self, &self.member(builder)?.mover, eye, itself);
        if barriers.reaches_all(shape, origin) { Ok(()) } else { Err(Refusal::Unseen) }
    }

    /// Whether the valid pieces that `build` adds would neither enter a body nor shut a stranger in.
    pub(super) fn admit_bodies<T>(
        &self,
        pieces: &[Placement],
        builder: Option<u64>,
        build: impl FnOnce(&mut World) -> Result<T, Error>,
    ) -> Result<(), Error> {
        if pieces.iter().any(|piece| self.is_occupied(piece)) {
            return Err(Refusal::Occupied.into());
        }
        let bounds =
            pieces.iter().map(|piece| self.world.shapes.get(piece.kind, piece.turns).bounds(piece.origin));
        bounds.reduce(VoxelBox::union).map_or(Ok(()), |area| self.spare_strangers(builder, area, build))
    }

    /// Whether an entity can get at a piece that stands.
    pub(super) fn reach_piece(&self, by: u64, slot: Slot) -> Result<(), Refusal> {
        let (record, mover) = (self.world.records.get(slot), &self.member(by)?.mover);
        let (shape, origin) = (self.world.shapes.of(record), record.origin);
        let eye = self.eye_in_reach(by, origin)?;
        let is_seen = Barriers::new(self, mover, eye, Some(slot)).reaches_some(shape, origin)
            && (!self.rules.must_see || self.sees_piece(eye, shape, origin, slot));
        if is_seen { Ok(()) } else { Err(Refusal::Unseen) }
    }

    /// Fails for an unknown kind and past the world's limits.
    pub(super) fn shape_of(&self, placement: &Placement) -> Result<&Shape, Error> {
        self.world.catalogue().kind(placement.kind)?;
        let shape = self.world.shapes.get(placement.kind, placement.turns);
        shape.bounds(placement.origin.checked()?).checked().map(|_| shape)
    }

    /// A builder's eye, unless it is `too_far` from an origin.
    pub(super) fn eye_in_reach(&self, builder: u64, origin: Voxel) -> Result<Point, Refusal> {
        let at = self.entity(builder).ok_or(Refusal::Gone)?.at;
        let across = i64::from(origin.x - at.x).pow(2) + i64::from(origin.y - at.y).pow(2);
        let (reach, up) = (self.rules.reach, at.height.abs_diff(origin.z * HEIGHT_UNITS));
        let is_near = across < i64::from(reach + 1).pow(2) && up <= reach * HEIGHT_UNITS as u32;
        if is_near { self.eye(builder).ok_or(Refusal::Gone) } else { Err(Refusal::TooFar) }
    }

    fn touches_stranger(&self, shape: &Shape, origin: Voxel, mover: &Mover, itself: Option<Slot>) -> bool {
        let mut touches = Vec::new();
        self.world.support().touching(shape, origin, itself, &mut touches);
        let mut owners = touches.iter().filter_map(|touch| self.keeper(self.world.records.get(touch.slot)));
        owners.any(|owner| !mover.acts_for(owner))
    }

    /// Whether an eye sees the top of the origin voxel's middle, or that of one of a new piece's parts.
    pub(super) fn sees_site(&self, eye: Point, shape: &Shape, origin: Voxel, itself: Option<Slot>) -> bool {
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
    pub(super) fn is_occupied(&self, placement: &Placement) -> bool {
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

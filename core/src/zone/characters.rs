//! Entities that move freely, by inputs.

use alloc::vec::Vec;

use super::roster::Member;
use super::solids::Solids;
use super::{Entity, Zone, ZoneEvent};
use crate::walk::{Character, Input, Stride};
use crate::{Place, Point, Refusal, VoxelBox, Walker};

impl Zone {
    /// Moves a character by one tick's input. The entities of a [`free`](crate::Body::free) body are characters.
    ///
    /// One that is in the air and has had no input since the last tick goes on falling by itself. Refused as `gone`,
    /// as `denied` for a tile walker, as `unloaded` while it waits for its ground, and as `no_surface` while it is
    /// stranded.
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// use wallwalk_core::{Body, walk::Input};
    /// let mut zone = Zone::new(World::new(Catalogue::builtin()));
    /// zone.world_mut().load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let (mut body, mut hero) = (Body::default(), Spawn::new(Place::new(4, 4, 255)));
    /// body.free = true;
    /// hero.body = zone.world_mut().register_body(body)?;
    /// zone.spawn(7, hero)?;
    ///
    /// zone.input(7, Input::toward(1.0, 0.0)?.jumping(true))?;
    /// (0..20).for_each(|_| _ = zone.tick());
    /// assert!(zone.take_events().iter().any(|event| matches!(event, ZoneEvent::Landed { fell: 255, .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn input(&mut self, id: u64, input: Input) -> Result<Stride, Refusal> {
        self.input_with_slack(id, input, 1)
    }

    /// [`input`](Self::input), after which the inputs of one flight may come so many ticks late in all.
    pub(crate) fn input_with_slack(&mut self, id: u64, input: Input, slack: u32) -> Result<Stride, Refusal> {
        self.reground();
        let driven = **self.member(id)?.driven.as_ref().ok_or(Refusal::Denied)?;
        let (stride, latest) = (self.stride(id, input)?, self.clock + u64::from(slack));
        let paid = if driven.character.is_held() { latest } else { driven.falls_after.max(self.clock) + 1 };
        self.roster.leave_alone_until(id, paid.min(latest));
        Ok(stride)
    }

    /// Lets those fall whose inputs are overdue, so that nobody hangs in the air by keeping quiet.
    pub(super) fn drop_the_idle(&mut self) {
        let is_due = |id: &u64| {
            let driven = self.roster.get(*id).and_then(|member| member.driven.as_ref());
            driven.is_some_and(|driven| driven.falls_after < self.clock) && !self.is_mirrored(*id)
        };
        for entity in self.roster.unheld.iter().copied().filter(is_due).collect::<Vec<_>>() {
            let place = |zone: &Self| zone.roster.get(entity).map(|member| member.at);
            let from = place(self);
            _ = self.stride(entity, Input::default());
            if let Some((from, to)) = from.zip(place(self)).filter(|(from, to)| from != to) {
                self.tell(ZoneEvent::Moved { entity, from, to });
            }
        }
    }

    fn stride(&mut self, entity: u64, input: Input) -> Result<Stride, Refusal> {
        let member = self.member(entity)?;
        let (walker, before) = (self.world.walker(member.body, &member.mover)?, member.entity(entity));
        let character = before.character.ok_or(Refusal::Denied)?;
        if self.roster.waiting.contains(&entity) {
            return Err(Refusal::Unloaded);
        }
        let may_be = |after: &Character| self.body_in_the_way(&walker, &before, after).is_none();
        let stride = walker.stride_where(character, input, self.rules.ticks_per_second, may_be)?;
        let at = walker.place_of(&stride.character);
        let after = Entity { at, stranded: false, character: Some(stride.character), ..before };
        self.roster.put_whole(after);
        if let Some(piece) = stride.door {
            self.tell(ZoneEvent::DoorPassed { entity, piece });
        }
        self.tell_landing(&before, &after);
        Ok(stride)
    }

    pub(crate) fn tell_landing(&mut self, before: &Entity, after: &Entity) {
        if let Some(fell) = before.character.zip(after.character).and_then(|(old, new)| old.landing(&new)) {
            self.tell(ZoneEvent::Landed { entity: after.id, at: after.at, fell });
        }
    }

    /// The solid body that keeps a solid character from becoming `after`: it has that place, or the two would push
    /// into each other.
    pub(super) fn body_in_the_way(
        &self,
        walker: &Walker<'_>,
        before: &Entity,
        after: &Character,
    ) -> Option<u64> {
        let bulk = self.roster.get(before.id).map(|member| member.bulk).filter(|bulk| bulk.is_solid)?;
        let moved = Entity { character: Some(*after), ..*before };
        let (old, new) = (self.box_of(before), self.box_of(&moved));
        let pushes_into = |other: &Entity| {
            let theirs = self.box_of(other);
            let apart = |(low, high): (Point, Point)| {
                i64::from(low.x.midpoint(high.x) - theirs.0.x.midpoint(theirs.1.x)).pow(2)
                    + i64::from(low.y.midpoint(high.y) - theirs.0.y.midpoint(theirs.1.y)).pow(2)
            };
            overlap(new, theirs) && (!overlap(old, theirs) || apart(new) < apart(old))
        };
        let near = self.entities_in(VoxelBox::new(new.0.voxel(), new.1.voxel())).into_iter();
        let mut solid = near.filter(|other| other.id != before.id && self.measures(other.body).solid);
        let has_place = self.roster.solids.in_the_way(before.id, bulk, walker.place_of(after));
        has_place.or_else(|| solid.find(pushes_into).map(|other| other.id))
    }

    /// A character as it is in the world now. Refused as `unloaded` while that waits for terrain, and otherwise if it
    /// has no room where it is.
    pub(super) fn settled(
        &self,
        walker: &Walker<'_>,
        (entity, member): (Entity, &Member),
        solids: &Solids,
    ) -> Result<Entity, Refusal> {
        let before = entity.character.filter(|_| !member.is_new).ok_or(Refusal::NoSurface)?;
        let after = walker.settle(before);
        let is_shaken = after.is_err()
            || after.is_ok_and(|it| (it.feet, it.is_held()) != (before.feet, before.is_held()));
        if is_shaken && walker.columns_under(&before).any(|tile| self.awaits(entity.id, tile, before.feet.z))
        {
            return Err(Refusal::Unloaded);
        }
        let at = walker.place_of(&after?);
        match solids.in_the_way(entity.id, member.bulk, at) {
            None => Ok(Entity { at, stranded: false, character: after.ok(), ..entity }),
            Some(_) => Err(Refusal::Occupied),
        }
    }

    /// Where hunters make for: the surface that an entity stands on, is climbing past, or would come down on.
    #[inline]
    pub(super) fn surface_of(&self, member: &Member) -> Place {
        let Some(driven) = member.driven.as_ref().filter(|driven| !driven.character.grounded) else {
            return member.at;
        };
        let (at, walker) = (member.at, self.world.walker(member.body, &member.mover));
        let heights = walker.iter().flat_map(|walker| walker.stands(at.tile())).map(|stand| stand.height);
        let heights = heights.filter(|&height| height <= at.height || driven.character.is_held());
        Place { height: heights.min_by_key(|height| height.abs_diff(at.height)).unwrap_or(at.height), ..at }
    }
}

/// Whether two boxes share more than a face.
pub(super) fn overlap((low, high): (Point, Point), (other_low, other_high): (Point, Point)) -> bool {
    (low.x < other_high.x && other_low.x < high.x)
        && (low.y < other_high.y && other_low.y < high.y)
        && (low.z < other_high.z && other_low.z < high.z)
}

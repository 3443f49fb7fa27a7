//! What a zone adds to its world's save.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::mobs::SavedMobs;
use super::roster::{Driven, Member};
use super::{Claim, ClaimId, Entity, MAX_ENTITIES, Profile, Rules, Zone, entities};
use crate::store::put;
use crate::world::SAVE;
use crate::{BodyId, Error, Mover, Place, Stamp, VoxelBox};

#[derive(Serialize, Deserialize)]
struct SavedZone {
    clock: u64,
    /// All the rules that version 2 had, in their order.
    rules: (bool, bool, u32, u32, u32, u32),
    last_claim: u64,
    claims: Vec<(ClaimId, VoxelBox, u64)>,
    entities: Vec<SavedEntity>,
    mobs: SavedMobs,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    id: u64,
    at: Place,
    /// Its number in the save.
    body: BodyId,
    groups: Vec<u64>,
    opens_doors: bool,
    stranded: bool,
    is_new: bool,
}

/// All the rules, each character, and each player's profile. From version 3 on, it follows the rest.
type SavedPlay = (Rules, Vec<(u64, Driven)>, Vec<(u64, Profile)>);

impl Zone {
    /// [`World::save`](crate::World::save), with the rules, claims, entities, their orders and searches, and players' profiles.
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let ground = TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?;
    /// let mut zone = Zone::new(World::new(Catalogue::builtin()));
    /// zone.world_mut().load(&ground)?;
    /// zone.spawn(7, Spawn::new(Place::new(4, 4, 255)))?;
    ///
    /// let mut again = Zone::new(World::new(Catalogue::builtin()));
    /// again.restore(&zone.save())?;
    /// again.world_mut().load(&ground)?;
    /// assert_eq!(again.hash(), zone.hash());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        self.save_with(&[])
    }

    /// Becomes the zone of a save, as [`World::restore`](crate::World::restore) does and with its errors.
    ///
    /// A save of a world alone, as all of version 1 are, leaves the entities, claims and rules as they are.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.restore_with(bytes, |_, _| Ok(()))
    }

    /// A save with the bytes of a layer over the zone.
    pub(crate) fn save_with(&self, above: &[u8]) -> Vec<u8> {
        let mut own = Vec::new();
        let lapsed: Vec<ClaimId> = self.claims().filter(|(_, claim)| !claim.kept).map(|(id, _)| id).collect();
        put(&mut own, &(self.saved(), self.saved_play(), lapsed));
        self.world.save_with(&[&own, above])
    }

    /// Has `read_above` read those bytes, given this zone's id for each of the save's bodies, before anything changes.
    pub(crate) fn restore_with<T>(
        &mut self,
        bytes: &[u8],
        read_above: impl FnOnce(&[u8], &[BodyId]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.reground();
        let restored = self.world.read_save(bytes)?;
        let above = read_above(restored.layers.get(1).copied().unwrap_or_default(), &restored.bodies)?;
        let Some(mut own) = restored.layers.first().copied() else {
            self.world.resume(restored);
            return Ok(above);
        };
        let saved: SavedZone = SAVE.take(&mut own)?;
        let play = if restored.version > 2 {
            SAVE.take(&mut own)?
        } else {
            let mut rules = Rules::default();
            (
                rules.must_see,
                rules.keep_apart,
                rules.search_delay,
                rules.search_period,
                rules.searches_per_tick,
                rules.search_work,
            ) = saved.rules;
            (rules, Vec::new(), Vec::new())
        };
        let lapsed: Vec<ClaimId> = if restored.version > 3 { SAVE.take(&mut own)? } else { Vec::new() };
        SAVE.end(own)?;
        let mut next = Self::new(restored.world.clone());
        next.claims.last = self.claims.last;
        let taken = next.set_rules(play.0).and_then(|()| next.take_in(saved, &restored.bodies));
        let taken = taken.and_then(|()| next.take_in_play(play));
        let taken = taken.and_then(|()| lapsed.into_iter().try_for_each(|id| next.keep_claim(id, false)));
        taken.map_err(|cause| SAVE.damaged(cause))?;

        self.world.resume(restored);
        let Self { rules, roster, claims, profiles, mobs, searches, clock, .. } = next;
        (self.rules, self.roster, self.claims, self.profiles) = (rules, roster, claims, profiles);
        (self.mobs, self.searches) = (mobs, searches.resumed(&self.world));
        (self.clock, self.seen) = (clock, Stamp::NONE);
        self.reground();
        Ok(above)
    }

    fn saved(&self) -> SavedZone {
        let entity = |(id, member): (u64, &Member)| {
            let (Entity { at, body, stranded, .. }, mover) = (self.present(id, member), member.mover.clone());
            let (Mover { groups, opens_doors, .. }, is_new) = (mover, member.is_new);
            SavedEntity { id, at, body, groups, opens_doors, stranded, is_new }
        };
        let Rules {
            must_see, keep_apart, search_delay, search_period, searches_per_tick, search_work, ..
        } = self.rules;
        SavedZone {
            clock: self.clock,
            rules: (must_see, keep_apart, search_delay, search_period, searches_per_tick, search_work),
            last_claim: self.claims.last,
            claims: self.claims().map(|(id, claim)| (id, claim.area, claim.owner)).collect(),
            entities: self.own_members().map(entity).collect(),
            mobs: SavedMobs::of(self),
        }
    }

    fn saved_play(&self) -> SavedPlay {
        let character = |(id, member): (u64, &Member)| {
            Some((id, Driven { character: self.present(id, member).character?, ..**member.driven.as_ref()? }))
        };
        let profiles = self.profiles().map(|(id, profile)| (id, profile.clone()));
        (self.rules, self.own_members().filter_map(character).collect(), profiles.collect())
    }

    fn take_in_play(&mut self, (_, characters, profiles): SavedPlay) -> Result<(), Error> {
        for (id, Driven { character, falls_after }) in characters {
            character.feet.checked()?;
            self.roster.put_character(id, character);
            self.roster.leave_alone_until(id, SAVE.count(falls_after)?);
        }
        profiles.into_iter().try_for_each(|(id, profile)| self.set_profile(id, profile))
    }

    /// Fills an empty zone.
    fn take_in(&mut self, saved: SavedZone, bodies: &[BodyId]) -> Result<(), Error> {
        let own = |body: BodyId| {
            bodies.get(body.index()).copied().ok_or_else(|| Error::format("a body in it is not listed"))
        };
        self.clock = SAVE.count(saved.clock)?;
        self.claims.last = self.claims.last.max(saved.last_claim);
        for (id, area, owner) in saved.claims {
            self.replace_claim(id, Claim::new(area, owner))?;
        }
        for SavedEntity { id, at, body, groups, opens_doors, stranded, is_new } in saved.entities {
            if self.roster.get(id).is_some() || self.roster.len() >= MAX_ENTITIES {
                return Err(Error::format("it has an entity twice, or too many"));
            }
            let mover = Mover { id: Some(id), groups: entities::checked(groups)?, opens_doors };
            let member = self.new_member(at.checked()?, own(body)?, mover);
            self.roster.add(id, Member { stranded, is_new, ..member });
        }
        saved.mobs.restore(self, own)
    }
}

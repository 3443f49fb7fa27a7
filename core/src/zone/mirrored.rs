//! Entities at a border: the copies of other zones', and those that come over from one.

use alloc::vec::Vec;

use super::roster::Member;
use super::{Entity, MAX_ENTITIES, Spawn, Zone, entities};
use crate::{Error, Refusal};

impl Zone {
    /// Makes these the copies of other zones' entities, in place of those that there were.
    ///
    /// A copy is seen, hunted and stood in the way of as any entity is, but never falls and is not saved. Left out are one
    /// whose id an entity of this zone has, one that is past the world's limits, and those past [`MAX_ENTITIES`].
    pub fn mirror_entities(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.reground();
        let mut left = self.roster.mirrored.clone();
        for entity in entities {
            let known = self.roster.get(entity.id).map(|member| member.entity(entity.id));
            let has_room = known.map_or(self.roster.len() < MAX_ENTITIES, |_| self.is_mirrored(entity.id));
            if !has_room || self.check_entity(&entity).is_err() {
                continue;
            }
            left.remove(&entity.id);
            if known != Some(entity) {
                self.state_entity(entity, Vec::new(), false);
                self.roster.mirrored.insert(entity.id);
            }
        }
        left.into_iter().for_each(|id| _ = self.despawn(id));
    }

    /// Whether an entity is a copy of another zone's.
    #[inline]
    pub fn is_mirrored(&self, id: u64) -> bool {
        self.roster.mirrored.contains(&id)
    }

    /// Leaves an entity to another zone. It stays as a copy.
    pub(crate) fn give_up(&mut self, id: u64) {
        self.roster.mirrored.extend(self.roster.get(id).map(|_| id));
    }

    /// Takes in an entity exactly as another zone let it go, with the rights of a spawn, and re-grounds it if need be.
    pub(crate) fn take_over(&mut self, entity: Entity, spawn: &Spawn) -> Result<(), Error> {
        self.reground();
        self.check_entity(&entity)?;
        let member = self.new_member(entity.at, entity.body, Default::default());
        if self.roster.solids.in_the_way(entity.id, member.bulk, entity.at).is_some() {
            return Err(Refusal::Occupied.into());
        }
        self.state_entity(entity, entities::checked(spawn.groups.clone())?, spawn.opens_doors);
        // Its inputs are on their way.
        self.roster.leave_alone_until(entity.id, self.clock + u64::from(self.rules.ticks_per_second));
        self.reground_one(entity.id);
        Ok(())
    }

    /// By id.
    pub(super) fn own_members(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.roster.iter().filter(|&(id, _)| !self.is_mirrored(id))
    }

    fn check_entity(&self, entity: &Entity) -> Result<(), Error> {
        self.world.bodies().get(entity.body.index()).ok_or(Refusal::UnknownBody)?;
        entity.character.map(|character| character.feet.checked()).transpose()?;
        entity.at.checked().map(drop)
    }
}

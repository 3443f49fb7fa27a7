//! The confirmed zone: exactly what the server has stated, and nothing worked out.

use alloc::vec::Vec;

use super::notice::{Notice, Notices};
use super::wire::{self, Blow, Delta, Removal};
use crate::overlay::{Flags, Slot};
use crate::zone::{Claim, Entity, MAX_ENTITIES, MAX_GROUPS};
use crate::{
    Body, BodyId, Catalogue, ChunkPos, Error, Insertion, Mover, Piece, PieceId, Settings, World, Zone,
};

/// The most chunks that a server may have one client hold. The widest view needs 65 × 65.
const MAX_HELD: usize = 1 << 13;

#[derive(Clone, Debug)]
pub(super) struct Mirror {
    pub zone: Zone,
    /// Sorted.
    pub held: Vec<ChunkPos>,
    /// The held chunks that differ from the server's.
    pub wanted: Vec<ChunkPos>,
    /// The pieces that went in a notable way since the zone was last shown.
    pub removals: Vec<(PieceId, Removal)>,
    /// The blows since then.
    pub blows: Vec<Blow>,
    /// This world's id for each of the server's bodies.
    bodies: Vec<BodyId>,
    player: Mover,
    /// How many pieces some owners have in the server's whole zone.
    owned: Vec<(u64, u32)>,
}

impl Mirror {
    pub(super) fn new(catalogue: Catalogue) -> Self {
        let mut world = World::new(catalogue);
        world.defer_to_server();
        Self {
            zone: Zone::new(world),
            held: Vec::new(),
            wanted: Vec::new(),
            removals: Vec::new(),
            blows: Vec::new(),
            bodies: Vec::new(),
            player: Mover::default(),
            owned: Vec::new(),
        }
    }

    /// A copy of the zone to predict on.
    pub(super) fn copy(&self) -> Zone {
        let (mut zone, here) = (self.zone.clone(), |owner| self.zone.pieces_owned(owner));
        zone.from_host.pieces_elsewhere =
            self.owned.iter().map(|&(owner, all)| (owner, all.saturating_sub(here(owner)))).collect();
        zone
    }

    /// Registers a body. Past the world's limit the default one stands in.
    pub(super) fn body(&mut self, body: Body) -> BodyId {
        self.zone.world_mut().register_body(body).unwrap_or_default()
    }

    /// Applies a delta. One that does not fit shows that a chunk has drifted; only nonsense fails.
    pub(super) fn apply(&mut self, delta: Delta<'_>, notices: &mut Notices) -> Result<(), Error> {
        match delta {
            Delta::Start { player, held, .. } => self.start(player, held, notices)?,
            Delta::Rules { rules, damage_weakens, load } => {
                self.set_settings(Settings { damage_weakens, load, ..self.zone.world().settings });
                self.zone.set_rules(rules)?;
            }
            Delta::Territory(territory) => self.zone.world_mut().set_territory(territory),
            Delta::Owned(owned) => self.owned = owned.into_iter().take(MAX_GROUPS + 1).collect(),
            Delta::Offer(bytes) => _ = self.zone.offer(wire::decode_offer(bytes)?)?,
            Delta::Body(body) => {
                let id = self.body(body);
                self.bodies.push(id);
            }
            Delta::Rights { groups, opens_doors } => {
                (self.player.groups, self.player.opens_doors) = (groups, opens_doors);
                if let Some(entity) = self.player.id.and_then(|id| self.zone.entity(id)) {
                    self.state_entity(entity)?;
                }
            }
            Delta::Chunk { chunk, again, terrain } => self.load(chunk, again, terrain)?,
            Delta::Patch { chunk, terrain } => wire::load_terrain(self.zone.world_mut(), chunk, terrain)?,
            Delta::Leave { chunk } => self.leave(chunk)?,
            Delta::Hash { chunk, hash } if self.zone.world().chunk_hash(chunk) != hash => {
                self.doubt(chunk, notices)
            }
            Delta::Piece(piece) => match state_piece(self.zone.world_mut(), &piece) {
                Ok(slot) => self.mark_edge(slot),
                Err(_) => {
                    let chunks: Vec<_> = wire::chunks_of(self.zone.world(), &piece).collect();
                    chunks.into_iter().for_each(|chunk| self.doubt(chunk, notices));
                }
            },
            Delta::Removed { piece, how } => {
                if self.zone.world_mut().remove(piece).is_ok() && how != Removal::Taken {
                    self.removals.push((piece, how));
                }
            }
            Delta::Struck(blow) => self.blows.push(blow),
            Delta::Entity { id, at, body, stranded, character } => {
                let body = self.bodies.get(usize::from(body)).copied().unwrap_or_default();
                self.state_entity(Entity { id, at, body, stranded, character })?;
            }
            Delta::Moved { id, at } => {
                if let Some(entity) = self.zone.entity(id) {
                    self.state_entity(Entity { at, ..entity })?;
                }
            }
            Delta::Strode { id, at, character } => {
                if let Some(entity) = self.zone.entity(id) {
                    self.state_entity(Entity { at, character: Some(character), ..entity })?;
                }
            }
            Delta::Gone { id } => drop(self.zone.despawn(id)),
            Delta::Claim { id, area, owner, kept } => {
                self.zone.replace_claim(id, Claim { area, owner, kept })?
            }
            Delta::Unclaim { id } => drop(self.zone.unclaim(id)),
            Delta::Hash { .. } | Delta::Confirmed { .. } | Delta::Refused { .. } => {}
            Delta::Credential(_) | Delta::Message { .. } | Delta::Route { .. } | Delta::Onward { .. } => {}
        }
        Ok(())
    }

    fn start(&mut self, player: u64, mut held: Vec<ChunkPos>, notices: &mut Notices) -> Result<(), Error> {
        check_held(held.len())?;
        held.sort_unstable();
        held.dedup();
        let before = core::mem::replace(&mut self.held, held);
        // Pieces are found through the world's chunks, since a lost batch may have left some in none that is held.
        for chunk in self.zone.world().chunks() {
            if !self.holds(chunk) {
                self.leave(chunk)?;
            }
        }
        let held = self.held.clone();
        self.wanted.retain(|chunk| held.binary_search(chunk).is_ok());
        for chunk in held.into_iter().filter(|chunk| before.binary_search(chunk).is_err()) {
            self.doubt(chunk, notices);
        }
        (self.player, self.bodies, self.owned) = (Mover::new(player), Vec::new(), Vec::new());
        self.zone = Zone::new(self.zone.world().clone());
        self.zone.world_mut().set_territory(None);
        Ok(())
    }

    pub(super) fn holds(&self, chunk: ChunkPos) -> bool {
        self.held.binary_search(&chunk).is_ok()
    }

    fn doubt(&mut self, chunk: ChunkPos, notices: &mut Notices) {
        if self.holds(chunk) && !self.wanted.contains(&chunk) {
            self.wanted.push(chunk);
            notices.tell(Notice::Resync { chunk });
        }
    }

    fn load(&mut self, chunk: ChunkPos, again: bool, terrain: &[u8]) -> Result<(), Error> {
        check_held(self.held.len())?;
        self.unload_terrain(chunk)?;
        wire::load_terrain(self.zone.world_mut(), chunk, terrain)?;
        if again {
            let slots = self.zone.world().slots_in_chunk(chunk);
            self.take_out(slots);
        }
        if let Err(index) = self.held.binary_search(&chunk) {
            self.held.insert(index, chunk);
        }
        self.wanted.retain(|&wanted| wanted != chunk);
        self.move_edge(chunk);
        Ok(())
    }

    fn set_settings(&mut self, settings: Settings) {
        let had_load = self.zone.world().settings.load;
        self.zone.world_mut().set_settings(settings);
        if settings.load && !had_load {
            let slots: Vec<Slot> = self.zone.world().records.iter().map(|(slot, _)| slot).collect();
            slots.into_iter().for_each(|slot| self.mark_edge(slot));
        }
    }

    /// Tells the world whether a piece may touch one in a chunk that is not held. Only load needs to know.
    fn mark_edge(&mut self, slot: Slot) {
        let world = self.zone.world();
        if !world.settings.load {
            return;
        }
        let is_at_edge = world.reach(world.records.get(slot)).chunks().any(|near| !self.holds(near));
        self.zone.world_mut().mark_edge(slot, is_at_edge);
    }

    /// The same for the pieces round a chunk that has come or gone.
    fn move_edge(&mut self, chunk: ChunkPos) {
        if self.zone.world().settings.load {
            let slots = self.zone.world().slots_in(crate::world::widened(chunk.columns()));
            slots.into_iter().for_each(|slot| self.mark_edge(slot));
        }
    }

    fn leave(&mut self, chunk: ChunkPos) -> Result<(), Error> {
        self.held.retain(|&held| held != chunk);
        self.wanted.retain(|&wanted| wanted != chunk);
        let world = self.zone.world();
        let mut slots = world.slots_in_chunk(chunk);
        slots.retain(|&slot| {
            !wire::chunks_of(world, &world.records.get(slot).piece(world.catalogue()))
                .any(|own| self.holds(own))
        });
        self.take_out(slots);
        self.move_edge(chunk);
        self.unload_terrain(chunk)
    }

    fn unload_terrain(&mut self, chunk: ChunkPos) -> Result<(), Error> {
        let world = self.zone.world_mut();
        if world.grid.chunk(chunk).is_some_and(|chunk| chunk.has_terrain()) {
            world.unload_chunk(chunk)?;
        }
        Ok(())
    }

    fn take_out(&mut self, slots: Vec<Slot>) {
        let world = self.zone.world_mut();
        for slot in slots {
            // At 0 its neighbours are not looked for, which only settling would need.
            world.records.get_mut(slot).stability = 0;
            world.take_out(slot);
        }
    }

    fn state_entity(&mut self, entity: Entity) -> Result<(), Error> {
        entity.at.checked()?;
        entity.character.map(|character| character.feet.checked()).transpose()?;
        if self.zone.entity_count() > MAX_ENTITIES {
            return Err(Error::limit(format_args!("the server states more than {MAX_ENTITIES} entities")));
        }
        let mover = if self.player.id == Some(entity.id) { &self.player } else { Mover::ANYONE };
        self.zone.state_entity(entity, mover.groups.clone(), mover.opens_doors);
        Ok(())
    }
}

fn check_held(count: usize) -> Result<(), Error> {
    if count > MAX_HELD {
        return Err(Error::limit(format_args!("the server sends more than {MAX_HELD} chunks")));
    }
    Ok(())
}

/// Makes a piece's record exactly this, whether it is new or not. Refused as `taken` if another is in its way.
fn state_piece(world: &mut World, piece: &Piece) -> Result<Slot, Error> {
    let old = world.piece(piece.id);
    if old.is_some_and(|old| !old.lies_as(piece)) {
        world.remove(piece.id)?;
    }
    let slot = match old.filter(|old| old.lies_as(piece)) {
        Some(_) => world.slot(piece.id)?,
        None => world.add(world.vet_insertion(&Insertion::from(piece))?),
    };
    world.set_burning(slot, piece.burning.then_some(0));
    let mut record = *world.records.get(slot);
    record.flags = (record.flags - Flags::STORED - Flags::BUILDING) | wire::stored_flags(piece);
    (record.material, record.owner, record.version) =
        (piece.material, piece.owner.unwrap_or(0), piece.version);
    (record.hp, record.stability, record.ticks_left) = (piece.hp, piece.stability, piece.ticks_left);
    world.records.replace(slot, record);
    if old.is_some_and(|old| old.door != piece.door) {
        world.journal.changed(world.shapes.of(&record).bounds(piece.origin));
    }
    Ok(slot)
}

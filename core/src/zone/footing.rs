//! Re-grounding whoever a change leaves without footing.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::roster::Member;
use super::solids::Solids;
use super::{Entity, Zone, ZoneEvent};
use crate::space::HEIGHT_UNITS;
use crate::terrain::Coverage;
use crate::{Place, Refusal, Side, Stamp, Tile, Walker};

/// How far from its column a body is moved, in tiles.
pub(super) const SEARCH_RADIUS: i32 = 4;
/// A solid body that is stranded looks for room once in this many ticks, since others may have left.
const RETRY_TICKS: u64 = 10;

/// Where the solid bodies will be once they have followed the changes up to a state of the world.
pub(super) type Forecast = OnceBox<(Stamp, BTreeMap<u64, Entity>)>;

impl Zone {
    /// Whether the roster has followed every change, or has none to follow.
    #[inline]
    pub(super) fn is_grounded(&self) -> bool {
        self.seen == self.world.stamp() || !self.world.derives_support() || self.awaits_ground()
    }

    /// Whether nothing has happened since a save was restored but that some of its ground has come. The rest may yet
    /// lie over that, so nobody is moved.
    #[cold]
    fn awaits_ground(&self) -> bool {
        self.world.journal.is_resuming && self.world.journal.news().number() <= self.seen.number()
    }

    /// Follows the changes since the last call. A batch counts as one change, so nobody falls halfway through.
    #[inline]
    pub(crate) fn reground(&mut self) {
        if !self.is_grounded() && !self.world.in_batch {
            self.reground_changed();
        }
    }

    fn reground_changed(&mut self) {
        if !self.roster.is_empty() {
            self.entities_near_changes().into_iter().for_each(|id| self.reground_one(id));
        }
        (self.seen, self.forecast) = (self.world.stamp(), Forecast::new());
    }

    pub(super) fn reground_crowded_out(&mut self) {
        if self.clock.is_multiple_of(RETRY_TICKS) && !self.world.in_batch {
            let is_solid = |id: &u64| self.roster.get(*id).is_some_and(|member| member.bulk.is_solid);
            let ids: Vec<u64> = self.roster.stranded.iter().copied().filter(is_solid).collect();
            ids.into_iter().for_each(|id| self.reground_one(id));
        }
    }

    fn entities_near_changes(&self) -> Vec<u64> {
        let mut ids = Vec::new();
        match self.world.changes_since(self.seen) {
            Some(changes) => {
                // The stranded also care about the tiles that they could be moved to.
                let margin = if self.roster.stranded.is_empty() { 0 } else { SEARCH_RADIUS };
                let margin = margin + self.overhang();
                let before = self.widest() - 1 + margin;
                changes.for_each(|area| self.roster.gather(area, before, margin, &mut ids));
            }
            None => ids.extend(self.roster.iter().map(|(id, _)| id)),
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(super) fn reground_one(&mut self, entity: u64) {
        let Some(member) = self.roster.get(entity).filter(|_| !self.is_mirrored(entity)) else { return };
        match self.footing(entity, member, &self.roster.solids) {
            Some(footing) => self.land(member.entity(entity), footing),
            None => _ = self.roster.waiting.insert(entity),
        }
    }

    /// Moves an entity to its new footing, and tells of that.
    pub(super) fn land(&mut self, before: Entity, after: Entity) {
        let (Entity { id: entity, at: from, stranded: was_stranded, .. }, Entity { at: to, stranded, .. }) =
            (before, after);
        self.roster.put_whole(after);
        // A character whose floor has gone has not moved yet. It falls, and then tells that it has landed.
        if self.box_of(&before) != self.box_of(&after) || (was_stranded && !stranded) {
            let fell = (from.height - to.height).max(0) as u32;
            self.tell(ZoneEvent::Regrounded { entity, from, to, fell });
        }
        self.tell_landing(&before, &after);
        if stranded && (to != from || !was_stranded) {
            self.tell(ZoneEvent::Stranded { entity, at: to });
        }
    }

    /// An entity as it stands now, even if the world has changed behind the roster's back.
    #[inline]
    pub(super) fn present(&self, id: u64, member: &Member) -> Entity {
        let is_known = self.is_grounded() || self.world.in_batch;
        let footing = if is_known { None } else { self.coming_footing(id, member) };
        footing.unwrap_or_else(|| member.entity(id))
    }

    fn coming_footing(&self, id: u64, member: &Member) -> Option<Entity> {
        let footing = self.footing(id, member, &self.roster.solids)?;
        if !member.bulk.is_solid || (footing.at == member.at && !footing.stranded) {
            return Some(footing);
        }
        // Where it lands depends on where those before it do.
        match self.forecast.get_or_init(|| Box::new((self.world.stamp(), self.landings()))) {
            (stamp, landings) if *stamp == self.world.stamp() => landings.get(&id).copied(),
            _ => self.landings().get(&id).copied(),
        }
    }

    fn landings(&self) -> BTreeMap<u64, Entity> {
        let mut solids = self.roster.solids.clone();
        let land = |id| {
            let member = self.roster.get(id).filter(|member| member.bulk.is_solid)?;
            let footing = self.footing(id, member, &solids)?;
            solids.remove(id, member.bulk, member.at);
            solids.add(id, member.bulk, footing.at);
            Some((id, footing))
        };
        self.entities_near_changes().into_iter().filter_map(land).collect()
    }

    /// A member as it belongs in the world as it is. Streaming moves nobody, so this is `None` while the answer waits
    /// for terrain.
    pub(super) fn footing(&self, id: u64, member: &Member, solids: &Solids) -> Option<Entity> {
        let walker =
            self.world.walker(member.body, &member.mover).ok().filter(|_| self.world.derives_support())?;
        let entity = member.entity(id);
        match self.settled(&walker, (entity, member), solids) {
            Ok(character) => return Some(character),
            Err(Refusal::Unloaded) => return None,
            Err(_) => {}
        }
        let (at, stranded) = self.tile_footing(&walker, (id, member), solids)?;
        if entity.character.is_none() {
            return Some(Entity { at, stranded, ..entity });
        }
        let is_free = |it: &Entity| solids.in_the_way(id, member.bulk, it.at).is_none();
        Some(
            self.standing(id, member, at).ok().filter(is_free).unwrap_or(Entity { stranded: true, ..entity }),
        )
    }

    /// The place that a tile walker would have, and whether it would be stranded there.
    fn tile_footing(
        &self,
        walker: &Walker<'_>,
        (id, member): (u64, &Member),
        solids: &Solids,
    ) -> Option<(Place, bool)> {
        let (at, is_free) = (member.at, |to: &Place| solids.in_the_way(id, member.bulk, *to).is_none());
        // The place that one waits at may be rough.
        if let Some(to) = walker.stand(at).ok().filter(|to| *to == at || (member.is_new && is_free(to))) {
            return Some((to, false));
        }
        if walker.tiles(at, (0, 0)).any(|tile| self.awaits(id, tile, at.height)) {
            return None;
        }
        match walker.ground(at) {
            Ok(to) if is_free(&to) => Some((to, false)),
            Ok(taken) => Some(nearby(walker, taken, is_free).map_or((at, true), |to| (to, false))),
            Err(Refusal::NoSurface) => {
                let bed = walker.sink(at);
                let from_bed = || nearby(walker, bed, is_free).filter(|_| bed != at);
                let rest = if is_free(&bed) { bed } else { at };
                Some(nearby(walker, at, is_free).or_else(from_bed).map_or((rest, true), |to| (to, false)))
            }
            Err(_) => None,
        }
    }

    /// Whether an entity has lost its footing to streaming, and the chunk at its feet is not back. A lower chunk
    /// with an open top says nothing of the overhang that it stood on.
    pub(super) fn awaits(&self, id: u64, tile: Tile, feet: i32) -> bool {
        let (column, under) = (self.world.grid.column(tile), (feet - 1).div_euclid(HEIGHT_UNITS));
        let has_streamed = self.world.terrain_stamp(tile.chunk()).number() > self.seen.number();
        let is_absent = matches!(column.coverage, Coverage::Chunks { .. })
            && (has_streamed || self.roster.waiting.contains(&id))
            && column.absent_in(under, under).next().is_some();
        is_absent || self.world.is_paged_out(tile.chunk())
    }
}

/// The place to re-ground to that is the fewest side steps away, among the tiles that no wall or fill parts a body from.
fn nearby(walker: &Walker<'_>, at: Place, is_free: impl Fn(&Place) -> bool) -> Option<Place> {
    let distance = |tile: Tile| (tile.x - at.x).pow(2) + (tile.y - at.y).pow(2);
    let is_filled = |tile: Tile| {
        let (knees, head) = (at.height + walker.body.built_step, at.height + walker.body.height);
        walker
            .grid
            .cells(tile)
            .iter()
            .any(|span| span.is_solid() && span.top() > knees && span.bottom() < head)
    };
    let (mut reached, mut next) = (vec![(at.tile(), 0)], 0);
    while let Some(&(tile, hops)) = reached.get(next) {
        for side in Side::ALL {
            let beside = tile.beside(side);
            if distance(beside) <= SEARCH_RADIUS.pow(2)
                && reached.iter().all(|&(known, _)| known != beside)
                && walker.grid.is_loaded(beside)
                && walker.barriers(tile, at.height, side).next().is_none()
                && !is_filled(beside)
            {
                reached.push((beside, hops + 1));
            }
        }
        next += 1;
    }
    let ground = |tile: Tile| walker.ground(Place::new(tile.x, tile.y, at.height)).ok().filter(&is_free);
    let places = reached.into_iter().filter_map(|(tile, hops)| Some((hops, ground(tile)?)));
    places.min_by_key(|&(hops, to)| (hops, to.height.abs_diff(at.height), to.y, to.x)).map(|(_, to)| to)
}

//! The entities of a zone, by id and by where they stand.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use indexmap::IndexMap;

use super::Entity;
use super::locality::LocalityHashing;
use super::solids::{Bulk, Solids};
use crate::walk::Character;
use crate::walk::moves::Area;
use crate::{BodyId, Mover, Place, Tile, VoxelBox};

/// Its values lie side by side, much as they were added, so going through many by id stays in the cache.
pub(super) type ById<T> = IndexMap<u64, T, LocalityHashing>;

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub at: Place,
    pub body: BodyId,
    pub bulk: Bulk,
    pub mover: Mover,
    pub stranded: bool,
    /// It was spawned before its ground, and has not stood anywhere yet.
    pub is_new: bool,
    /// Kept apart, since mobs are many and have none.
    pub driven: Option<Box<Driven>>,
}

/// What a character has that a tile walker does not.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Driven {
    pub character: Character,
    /// The last tick that its inputs account for. After that the zone lets it fall.
    pub falls_after: u64,
}

impl Member {
    #[inline]
    pub(super) fn entity(&self, id: u64) -> Entity {
        let character = self.driven.as_ref().map(|driven| driven.character);
        Entity { id, at: self.at, body: self.body, stranded: self.stranded, character }
    }

    pub(super) fn placed_as(mut self, Entity { at, stranded, character, .. }: Entity) -> Self {
        if let Some((driven, character)) = self.driven.as_mut().zip(character) {
            driven.character = character;
        }
        Self { at, stranded, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    members: ById<Member>,
    ids: BTreeSet<u64>,
    by_square: BTreeSet<((i32, i32), u64)>,
    pub solids: Solids,
    pub stranded: BTreeSet<u64>,
    /// Those who keep their place until the terrain at their feet is back.
    pub waiting: BTreeSet<u64>,
    /// The characters that nothing holds up.
    pub unheld: BTreeSet<u64>,
    /// The copies of other zones' entities, which only those zones move.
    pub mirrored: BTreeSet<u64>,
}

/// Entities are indexed in squares of 8 tiles: a piece's area takes few reads, and few steps change the index.
fn square(tile: Tile) -> (i32, i32) {
    (tile.x >> 3, tile.y >> 3)
}

impl Roster {
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, id: u64) -> Option<&Member> {
        self.members.get(&id)
    }

    pub(super) fn mover_mut(&mut self, id: u64) -> Option<&mut Mover> {
        self.members.get_mut(&id).map(|member| &mut member.mover)
    }

    /// By id.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.ids.iter().map(|&id| (id, &self.members[&id]))
    }

    /// Adds one under an id that is not in use.
    pub(super) fn add(&mut self, id: u64, member: Member) {
        self.ids.insert(id);
        self.by_square.insert((square(member.at.tile()), id));
        self.solids.add(id, member.bulk, member.at);
        self.stranded.extend(member.stranded.then_some(id));
        self.unheld.extend(member.driven.as_ref().filter(|it| !it.character.is_held()).map(|_| id));
        self.members.insert(id, member);
    }

    pub(super) fn remove(&mut self, id: u64) {
        if let Some(member) = self.members.swap_remove(&id) {
            self.by_square.remove(&(square(member.at.tile()), id));
            self.solids.remove(id, member.bulk, member.at);
            for set in
                [&mut self.ids, &mut self.waiting, &mut self.stranded, &mut self.unheld, &mut self.mirrored]
            {
                set.remove(&id);
            }
        }
    }

    pub(super) fn put(&mut self, id: u64, at: Place, stranded: bool) {
        let Some(member) = self.members.get_mut(&id) else { return };
        let (old, new) = (square(member.at.tile()), square(at.tile()));
        if old != new {
            self.by_square.remove(&(old, id));
            self.by_square.insert((new, id));
        }
        if at != member.at {
            self.solids.remove(id, member.bulk, member.at);
            self.solids.add(id, member.bulk, at);
        }
        if stranded != member.stranded {
            _ = if stranded { self.stranded.insert(id) } else { self.stranded.remove(&id) };
        }
        (member.at, member.stranded, member.is_new) = (at, stranded, false);
        self.waiting.remove(&id);
    }

    /// [`put`](Self::put), with a character's state.
    pub(super) fn put_whole(&mut self, Entity { id, at, stranded, character, .. }: Entity) {
        self.put(id, at, stranded);
        character.into_iter().for_each(|character| self.put_character(id, character));
    }

    pub(super) fn put_character(&mut self, id: u64, character: Character) {
        if let Some(driven) = self.driven_mut(id) {
            driven.character = character;
            _ = if character.is_held() { self.unheld.remove(&id) } else { self.unheld.insert(id) };
        }
    }

    pub(super) fn leave_alone_until(&mut self, id: u64, tick: u64) {
        self.driven_mut(id).into_iter().for_each(|driven| driven.falls_after = tick);
    }

    fn driven_mut(&mut self, id: u64) -> Option<&mut Driven> {
        self.members.get_mut(&id)?.driven.as_deref_mut()
    }

    /// Appends, in no order, those whose position is in an area's columns, or at most `before` tiles west or south
    /// of them, or `after` tiles east or north.
    pub(super) fn gather(&self, area: VoxelBox, before: i32, after: i32, found: &mut Vec<u64>) {
        let min = Tile::new(area.min.x.saturating_sub(before), area.min.y.saturating_sub(before));
        let max = Tile::new(area.max.x.saturating_add(after), area.max.y.saturating_add(after));
        let is_inside = |member: &Member| Area { min, max }.contains(member.at.tile());
        let ((west, south), (east, north)) = (square(min), square(max));
        if west.abs_diff(east) as usize >= self.len() {
            found.extend(self.members.iter().filter(|(_, member)| is_inside(member)).map(|(&id, _)| id));
        } else if south <= north {
            for x in west..=east {
                let near = self.by_square.range(((x, south), 0)..=((x, north), u64::MAX)).map(|&(_, id)| id);
                found.extend(near.filter(|id| is_inside(&self.members[id])));
            }
        }
    }
}

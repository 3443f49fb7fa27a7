//! What has happened: events for the game, and changed areas for caches.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Cause, Event, World};
use crate::Stamp;
use crate::overlay::Piece;
use crate::space::{ChunkPos, VoxelBox};

/// The most events that wait to be taken. Past it the list ends in [`Event::Reset`].
pub const MAX_EVENTS: usize = 1 << 20;

/// How many changed areas are remembered. A cache that falls further behind starts over.
const REMEMBERED_CHANGES: usize = 4096;

#[derive(Debug)]
pub(crate) struct Journal {
    pub events: Vec<Event>,
    /// Each change, with the stamp that the world had before it, and whether it was [news](Self::news).
    changes: VecDeque<(Stamp, VoxelBox, bool)>,
    stamp: Stamp,
    /// The stamp after the last change that was not the loading of a restored world's ground.
    news: Stamp,
    /// A save has been restored, and no tick has run since.
    pub is_resuming: bool,
}

impl Journal {
    pub(crate) fn new() -> Self {
        let stamp = Stamp::next();
        Self { events: Vec::new(), changes: VecDeque::new(), stamp, news: stamp, is_resuming: false }
    }

    pub(crate) fn tell(&mut self, event: Event) {
        if self.events.len() <= MAX_EVENTS {
            self.events.push(if self.events.len() < MAX_EVENTS { event } else { Event::Reset });
        }
    }

    /// Tells what leads from one record of a piece to another.
    pub(crate) fn tell_change(&mut self, old: &Piece, new: &Piece) {
        self.tell_rest(old, old.hp, new);
    }

    /// The same, after blows have been told of that left it `told_hp`.
    pub(crate) fn tell_rest(&mut self, old: &Piece, told_hp: u32, new: &Piece) {
        let (piece, hp, same_material) = (new.id, new.hp, old.material == new.material);
        let cause = if old.burning { Cause::Fire } else { Cause::Attack(None) };
        let rest =
            |piece: &Piece| (piece.grounded, piece.anchored, piece.protected, piece.foreign, piece.owner);
        let has_risen = new.ticks_left < old.ticks_left;
        // What it gains by rising is no repair, and hides no damage.
        let told_hp = told_hp + if has_risen { new.max_hp.saturating_sub(old.max_hp) } else { 0 };
        let events = [
            (has_risen && new.ticks_left > 0, Event::Rose { piece, hp }),
            (has_risen && new.ticks_left == 0, Event::Finished { piece, hp }),
            (!same_material, Event::Upgraded { piece, material: new.material }),
            (
                same_material && hp < told_hp,
                Event::Damaged { piece, amount: told_hp.saturating_sub(hp), hp, cause },
            ),
            (same_material && hp > told_hp, Event::Repaired { piece, hp }),
            (old.state() != new.state(), Event::StateChanged { piece, state: new.state() }),
            (old.stability != new.stability, Event::StabilityChanged { piece, stability: new.stability }),
            (old.door != new.door, Event::DoorChanged { piece, door: new.door.unwrap_or_default() }),
            (new.burning && !old.burning, Event::Ignited { piece }),
            (old.burning && !new.burning, Event::PutOut { piece }),
            (rest(old) != rest(new) || new.ticks_left > old.ticks_left, Event::Changed { piece }),
        ];
        events.into_iter().filter(|&(happened, _)| happened).for_each(|(_, event)| self.tell(event));
    }

    /// Notes that what blocks movement, sight or water may have changed in an area.
    pub(crate) fn changed(&mut self, area: VoxelBox) {
        if self.changes.len() == REMEMBERED_CHANGES {
            self.changes.pop_front();
        }
        self.changes.push_back((core::mem::replace(&mut self.stamp, Stamp::next()), area, true));
        self.news = self.stamp;
    }

    /// [`changed`](Self::changed) for terrain that has been loaded.
    pub(crate) fn loaded(&mut self, area: VoxelBox) {
        let news = self.news;
        self.changed(area);
        if self.is_resuming {
            self.news = news;
            self.changes.back_mut().into_iter().for_each(|change| change.2 = false);
        }
    }

    /// [`World::changes_since`], but only those that were news.
    #[cfg(feature = "zones")]
    pub(crate) fn news_since(&self, stamp: Stamp) -> Option<impl Iterator<Item = VoxelBox>> {
        let is_old = self.news.number() <= stamp.number();
        let first =
            if is_old { self.changes.len() } else { self.changes.iter().rposition(|it| it.0 == stamp)? };
        Some(self.changes.range(first..).filter(|change| change.2).map(|change| change.1))
    }

    /// Names the state as [`World::stamp`] does, but is the same whether the ground came before or after a save.
    #[inline]
    pub(crate) fn news(&self) -> Stamp {
        self.news
    }

    /// Goes on with what a clone of this has noted since it was made.
    pub(super) fn append(&mut self, mut later: Self) {
        later.events.into_iter().for_each(|event| self.tell(event));
        self.changes.append(&mut later.changes);
        self.changes.drain(..self.changes.len().saturating_sub(REMEMBERED_CHANGES));
        (self.stamp, self.news) = (later.stamp, later.news);
    }

    /// Notes that anything may have changed.
    pub(crate) fn reset(&mut self) {
        self.changes.clear();
        self.stamp = Stamp::next();
        self.news = self.stamp;
        self.tell(Event::Reset);
    }
}

impl Clone for Journal {
    /// A snapshot must not pay for the history of the world that it is taken from.
    fn clone(&self) -> Self {
        Self { events: Vec::new(), changes: VecDeque::new(), ..*self }
    }
}

impl World {
    /// The events since they were last taken, oldest first.
    pub fn events(&self) -> &[Event] {
        &self.journal.events
    }

    /// Hands over the events and starts a new list. A game does this once a tick.
    pub fn take_events(&mut self) -> Vec<Event> {
        core::mem::take(&mut self.journal.events)
    }

    /// Names the present state of terrain, cells and doors, and of which pieces are protected.
    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.journal.stamp
    }

    /// Names the present terrain and cells of one chunk. Doors, HP and stability do not change it.
    pub fn chunk_stamp(&self, chunk: ChunkPos) -> Stamp {
        self.grid.chunk(chunk).map_or(Stamp::NONE, |chunk| chunk.stamp)
    }

    /// Names the present terrain of one chunk.
    pub fn terrain_stamp(&self, chunk: ChunkPos) -> Stamp {
        self.grid.chunk(chunk).map_or(Stamp::NONE, |chunk| chunk.terrain_stamp)
    }

    /// The areas in which terrain, cells or doors have changed since the world had this stamp, oldest first.
    ///
    /// `None` means that anything may have: the stamp is another world's, from before this world was cloned,
    /// or more than 4,096 changes old.
    pub fn changes_since(&self, stamp: Stamp) -> Option<impl ExactSizeIterator<Item = VoxelBox> + Clone> {
        let Journal { changes, stamp: now, .. } = &self.journal;
        let first = if stamp == *now {
            changes.len()
        } else {
            changes.iter().rposition(|change| change.0 == stamp)?
        };
        Some(changes.range(first..).map(|change| change.1))
    }
}

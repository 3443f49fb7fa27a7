//! Every piece's record, found by slot from a cell and by id from a caller.

use alloc::sync::Arc;

use hashbrown::HashTable;

use super::{Access, DamageState, Door, Piece, PieceId};
use crate::pieces::{Catalogue, KindId, MaterialId};
use crate::space::{Turns, Voxel};
use crate::store::{Forest, Network, Paged, Sharded};

/// The most pieces in one world. A cell names its piece in 23 bits.
pub const MAX_PIECES: usize = 8_000_000;

/// A site gains HP once in this many ticks, and in the tick that finishes it.
pub const RISE_TICKS: u32 = 20;

/// The id index is split so that a write after a snapshot copies only a small part of it.
const SHARDS: usize = 128;

/// Where a record is stored. Slots are reused, and differ between worlds that hold the same pieces, so no
/// answer or order may depend on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(pub u32);

bitflags::bitflags! {
    /// The numbers of the flags in `SAVED` are part of the save format.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u32 {
        const GROUNDED = 1;
        const ANCHORED = 1 << 1;
        const PROTECTED = 1 << 2;
        const OPEN = 1 << 3;
        const OWNER_ONLY = 1 << 4;
        const OWNED = 1 << 5;
        const BURNING = 1 << 6;
        /// Another zone holds it up, and the game states its stability.
        const FOREIGN = 1 << 7;
        const STORED = (1 << 8) - 1;

        const STANDING = 1 << 8;
        /// Copied from the kind, so that hot loops need no catalogue.
        const DOOR = 1 << 9;
        const LIGHT = 1 << 10;
        /// Its ground may lie in terrain that has not come, so an edit of the rest cannot undermine it.
        const FAR_GROUND = 1 << 11;

        /// It may touch pieces that are paged out, so it keeps the stability that it had.
        const PINNED = 1 << 12;
        /// It is in a page as well as here, so nothing may change it.
        const FROZEN = 1 << 13;
        const PAGING = Self::PINNED.bits() | Self::FROZEN.bits();

        /// It is still rising, and has `ticks_left`.
        const SITE = 1 << 14;
        /// It came with a blueprint that took time. Sites with this flag hold the pieces that have it.
        const SCAFFOLDED = 1 << 15;
        const BUILDING = Self::SITE.bits() | Self::SCAFFOLDED.bits();
        const SAVED = Self::STORED.bits() | Self::PAGING.bits() | Self::BUILDING.bits();

        /// It has stability, but is doomed by load.
        const OVERLOADED = 1 << 16;
        /// A replica may lack what carries it, and so lets it take any load.
        const AT_EDGE = 1 << 17;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub id: PieceId,
    /// Counts placements: the order of "earliest placed".
    pub serial: u64,
    /// Has a meaning only with `OWNED`.
    pub owner: u64,
    /// The tick at which it lost its support; has a meaning only while it is doomed.
    pub doomed_at: u64,
    /// The tick at which it next burns; has a meaning only with `BURNING`.
    pub burns_at: u64,
    pub origin: Voxel,
    pub hp: u32,
    pub version: u32,
    /// Orders pieces of equal stability, where a loss is 0: the one that holds has the lower rank.
    pub rank: u32,
    /// What a site had left to rise at its last step; otherwise 0.
    pub ticks_left: u32,
    pub kind: KindId,
    pub material: MaterialId,
    pub stability: u16,
    pub flags: Flags,
    pub turns: Turns,
    /// A site rises in the ticks that leave this remainder by [`RISE_TICKS`]; otherwise 0.
    pub beat: u8,
}

impl Record {
    #[inline]
    pub(crate) fn is(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    /// Whether it needs no other piece to stand.
    #[inline]
    pub(crate) fn is_root(&self) -> bool {
        self.is(Flags::GROUNDED | Flags::ANCHORED | Flags::FOREIGN | Flags::PINNED)
    }

    /// Whether its stability is given, and not worked out. It never falls.
    #[inline]
    pub(crate) fn is_fixed(&self) -> bool {
        self.is(Flags::FOREIGN | Flags::PINNED)
    }

    /// Its stability as callers see it: 0 if it is doomed, by either rule.
    #[inline]
    pub(crate) fn told_stability(&self) -> u16 {
        if self.is(Flags::OVERLOADED) { 0 } else { self.stability }
    }

    #[inline]
    pub(crate) fn max_hp(&self, catalogue: &Catalogue) -> u32 {
        catalogue.site_hp(self.kind, self.material, self.ticks_left)
    }

    #[inline]
    pub(crate) fn state(&self, catalogue: &Catalogue) -> DamageState {
        DamageState::of(self.hp, self.max_hp(catalogue))
    }

    /// Makes it a site that is finished so many ticks after `now`, or with 0 a finished piece.
    pub(crate) fn set_ticks_left(&mut self, ticks_left: u32, now: u64) {
        let beat = (now + u64::from(ticks_left)) % u64::from(RISE_TICKS);
        (self.ticks_left, self.beat) = (ticks_left, if ticks_left > 0 { beat as u8 } else { 0 });
        self.flags.set(Flags::SITE, ticks_left > 0);
    }

    /// Whether the two have the same cells.
    pub(crate) fn lies_as(&self, other: &Self) -> bool {
        (self.kind, self.origin, self.turns) == (other.kind, other.origin, other.turns)
    }

    #[inline]
    pub(crate) fn is_light(&self) -> bool {
        self.is(Flags::LIGHT)
    }

    #[inline]
    pub(crate) fn owner(&self) -> Option<u64> {
        self.is(Flags::OWNED).then_some(self.owner)
    }

    pub(crate) fn door(&self) -> Option<Door> {
        let access = if self.is(Flags::OWNER_ONLY) { Access::Owner } else { Access::Public };
        self.is(Flags::DOOR).then_some(Door { open: self.is(Flags::OPEN), access })
    }

    pub(crate) fn set_door(&mut self, door: Door) {
        self.flags.set(Flags::OPEN, door.open);
        self.flags.set(Flags::OWNER_ONLY, door.access == Access::Owner);
    }

    pub(crate) fn piece(&self, catalogue: &Catalogue) -> Piece {
        Piece {
            id: self.id,
            kind: self.kind,
            material: self.material,
            origin: self.origin,
            turns: self.turns,
            owner: self.owner(),
            hp: self.hp,
            full_hp: catalogue.full_hp(self.kind, self.material),
            max_hp: self.max_hp(catalogue),
            ticks_left: self.ticks_left,
            scaffolded: self.is(Flags::SCAFFOLDED),
            stability: self.told_stability(),
            grounded: self.is(Flags::GROUNDED),
            anchored: self.is(Flags::ANCHORED),
            foreign: self.is(Flags::FOREIGN),
            protected: self.is(Flags::PROTECTED),
            burning: self.is(Flags::BURNING),
            door: self.door(),
            version: self.version,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Records {
    slots: Paged<Record>,
    by_id: Arc<[Arc<HashTable<Slot>>; SHARDS]>,
    /// The head of the free list, which runs through the `rank` of dead records.
    free: Option<Slot>,
    len: usize,
    /// By slot, the pieces that are known to hold each other with no loss.
    pub peers: Forest,
    /// By slot, how the weight of the pieces that have stability flows to the ground. Empty unless load is on.
    pub load: Network,
    /// How many pieces each owner has, and how many doors and hatches.
    owned: Sharded<u32>,
    doors: Sharded<u32>,
}

const NO_SLOT: u32 = u32::MAX;

impl Records {
    pub(crate) fn new() -> Self {
        let empty = Arc::new(HashTable::new());
        Self {
            slots: Paged::new(),
            by_id: Arc::new(core::array::from_fn(|_| empty.clone())),
            free: None,
            len: 0,
            peers: Forest::new(),
            load: Network::new(),
            owned: Sharded::default(),
            doors: Sharded::default(),
        }
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.slots.is_shared_with(&other.slots)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> &Record {
        self.slots.get(slot.0 as usize)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: Slot) -> &mut Record {
        self.slots.get_mut(slot.0 as usize)
    }

    #[inline]
    pub(crate) fn find(&self, id: PieceId) -> Option<Slot> {
        self.by_id[shard(id)].find(hash(id), |&slot| self.get(slot).id == id).copied()
    }

    /// Stores a record whose id is not in use.
    pub(crate) fn add(&mut self, record: Record) -> Slot {
        self.count(record, 1);
        let slot = match self.free {
            Some(slot) => {
                let next = core::mem::replace(self.get_mut(slot), record).rank;
                self.free = (next != NO_SLOT).then_some(Slot(next));
                slot
            }
            None => {
                self.slots.push(record);
                Slot(self.slots.len() as u32 - 1)
            }
        };
        let slots = &self.slots;
        Arc::make_mut(&mut Arc::make_mut(&mut self.by_id)[shard(record.id)]).insert_unique(
            hash(record.id),
            slot,
            |other| hash(slots.get(other.0 as usize).id),
        );
        self.len += 1;
        slot
    }

    /// Overwrites a piece's record. This is the only way to change its owner.
    pub(crate) fn replace(&mut self, slot: Slot, record: Record) {
        let old = core::mem::replace(self.get_mut(slot), record);
        if old.owner() != record.owner() {
            self.count(old, -1);
            self.count(record, 1);
        }
    }

    #[cfg(feature = "zones")]
    pub(crate) fn owns_a_door(&self, owner: u64) -> bool {
        self.doors.get(owner).is_some()
    }

    #[cfg(feature = "zones")]
    pub(crate) fn owned_by(&self, owner: u64) -> u32 {
        self.owned.get(owner).copied().unwrap_or(0)
    }

    #[inline]
    fn count(&mut self, record: Record, by: i32) {
        if let Some(owner) = record.owner() {
            self.owned.count(owner, by);
            if record.is(Flags::DOOR) {
                self.doors.count(owner, by);
            }
        }
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.count(*self.get(slot), -1);
        self.peers.isolate(slot.0);
        self.load.remove(slot.0);
        let next = self.free.replace(slot).map_or(NO_SLOT, |next| next.0);
        let record = self.get_mut(slot);
        (record.flags, record.stability, record.rank) = (Flags::empty(), 0, next);
        let id = record.id;
        let table = Arc::make_mut(&mut Arc::make_mut(&mut self.by_id)[shard(id)]);
        if let Ok(entry) = table.find_entry(hash(id), |&other| other == slot) {
            entry.remove();
        }
        self.len -= 1;
    }

    /// The standing pieces, in slot order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Slot, &Record)> {
        (0..).map(Slot).zip(self.slots.iter()).filter(|(_, record)| record.is(Flags::STANDING))
    }

    /// The standing pieces whose slot holds something else in a clone of these records.
    pub(crate) fn unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Slot> {
        let slots = self.slots.unlike(&other.slots).map(|index| Slot(index as u32));
        slots.filter(|&slot| self.get(slot).is(Flags::STANDING))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots.bytes()
            + self.peers.bytes()
            + self.load.bytes()
            + self.by_id.iter().map(|table| table.allocation_size()).sum::<usize>()
    }
}

#[inline]
fn hash(id: PieceId) -> u64 {
    let mixed = (id.key() ^ (id.key() >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 32)
}

#[inline]
fn shard(id: PieceId) -> usize {
    (hash(id) >> 40) as usize % SHARDS
}

//! The room that solid bodies take up.

use core::hash::BuildHasher;

use hashbrown::HashTable;

use super::locality::LocalityHashing;
use crate::walk::moves::Area;
use crate::{Body, Place, Tile};

/// The size of a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bulk {
    pub width: u8,
    height: i32,
    /// Two of which this is true never share any room.
    pub is_solid: bool,
}

impl Bulk {
    pub(super) fn of(body: &Body) -> Self {
        Self { width: body.width, height: body.height, is_solid: body.solid }
    }

    /// The columns that it covers.
    #[inline]
    pub(super) fn area(self, at: Place) -> Area {
        Area::of_body(at.tile(), self.width)
    }

    /// Whether it would share room with another.
    #[inline]
    pub(super) fn overlaps(self, at: Place, other: Self, other_at: Place) -> bool {
        self.area(at).overlap(other.area(other_at)).is_some()
            && at.height < other_at.height + other.height
            && other_at.height < at.height + self.height
    }

    /// The columns that it keeps other solid bodies out of.
    #[inline]
    fn filled(self, at: Place) -> impl Iterator<Item = Tile> {
        let width = if self.is_solid { self.width.into() } else { 0 };
        (0..width).flat_map(move |y| (0..width).map(move |x| at.tile().offset(x, y)))
    }
}

/// One body in one column.
#[derive(Clone, Copy, Debug)]
struct Filled {
    tile: Tile,
    feet: i32,
    head: i32,
    id: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Solids {
    columns: HashTable<Filled>,
    hasher: LocalityHashing,
}

/// The columns of a square of 4 tiles have places side by side in the table.
#[inline]
fn hash(hasher: &LocalityHashing, Tile { x, y }: Tile) -> u64 {
    let (x, y) = (u64::from(x as u32), u64::from(y as u32));
    hasher.hash_one((x >> 2) << 34 | y << 2 | x & 3)
}

impl Solids {
    pub(super) fn add(&mut self, id: u64, bulk: Bulk, at: Place) {
        let hash = |filled: &Filled| hash(&self.hasher, filled.tile);
        for tile in bulk.filled(at) {
            let filled = Filled { tile, feet: at.height, head: at.height + bulk.height, id };
            self.columns.insert_unique(hash(&filled), filled, hash);
        }
    }

    pub(super) fn remove(&mut self, id: u64, bulk: Bulk, at: Place) {
        for tile in bulk.filled(at) {
            let is_it = |filled: &Filled| (filled.id, filled.tile) == (id, tile);
            _ = self.columns.find_entry(hash(&self.hasher, tile), is_it).map(|entry| entry.remove());
        }
    }

    /// The others that keep a body from a place, in no order, and a wide one more than once.
    #[inline]
    pub(super) fn all_in_the_way(&self, id: u64, bulk: Bulk, at: Place) -> impl Iterator<Item = u64> {
        bulk.filled(at).flat_map(move |tile| self.in_column(tile, bulk, at)).filter(move |&other| other != id)
    }

    /// The least of their ids.
    #[inline]
    pub(super) fn in_the_way(&self, id: u64, bulk: Bulk, at: Place) -> Option<u64> {
        match bulk {
            Bulk { is_solid: false, .. } => None,
            Bulk { width: 1, .. } => self.in_column(at.tile(), bulk, at).filter(|&other| other != id).min(),
            _ => self.all_in_the_way(id, bulk, at).min(),
        }
    }

    /// Those in a column that are level with a body.
    #[inline]
    fn in_column(&self, tile: Tile, bulk: Bulk, at: Place) -> impl Iterator<Item = u64> {
        let meets =
            move |it: &&Filled| it.tile == tile && it.feet < at.height + bulk.height && at.height < it.head;
        self.columns.iter_hash(hash(&self.hasher, tile)).filter(meets).map(|it| it.id)
    }
}

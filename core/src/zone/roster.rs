//! The entities of a zone, by id and by where they stand.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::{BodyId, Mover, Place, Tile, VoxelBox};

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub at: Place,
    pub body: BodyId,
    pub mover: Mover,
    pub stranded: bool,
    /// It was spawned before its ground, and has not stood anywhere yet.
    pub is_new: bool,
}

/// Entities are indexed in strips this many tiles wide, so that a piece's area takes one or two range reads.
const STRIP: i32 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    members: BTreeMap<u64, Member>,
    /// (strip, y, id, x).
    by_tile: BTreeSet<(i32, i32, u64, i32)>,
    /// How many are stranded.
    pub stranded: usize,
    /// Those who keep their place until the terrain at their feet is back.
    pub waiting: BTreeSet<u64>,
}

fn key(id: u64, at: Place) -> (i32, i32, u64, i32) {
    (at.x.div_euclid(STRIP), at.y, id, at.x)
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

    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, &Member)> {
        self.members.iter().map(|(&id, member)| (id, member))
    }

    /// Adds one under an id that is not in use.
    pub(super) fn add(&mut self, id: u64, member: Member) {
        self.by_tile.insert(key(id, member.at));
        self.stranded += usize::from(member.stranded);
        self.members.insert(id, member);
    }

    pub(super) fn remove(&mut self, id: u64) {
        if let Some(member) = self.members.remove(&id) {
            self.waiting.remove(&id);
            self.by_tile.remove(&key(id, member.at));
            self.stranded -= usize::from(member.stranded);
        }
    }

    pub(super) fn put(&mut self, id: u64, at: Place, stranded: bool) {
        let Some(member) = self.members.get_mut(&id) else { return };
        if at.tile() != member.at.tile() {
            self.by_tile.remove(&key(id, member.at));
            self.by_tile.insert(key(id, at));
        }
        self.stranded = self.stranded + usize::from(stranded) - usize::from(member.stranded);
        (member.at, member.stranded, member.is_new) = (at, stranded, false);
        self.waiting.remove(&id);
    }

    /// Appends those whose position is in an area's columns, or at most `before` tiles west or south of them, or
    /// `after` tiles east or north.
    pub(super) fn gather(&self, area: VoxelBox, before: i32, after: i32, found: &mut Vec<u64>) {
        let low = Tile::new(area.min.x.saturating_sub(before), area.min.y.saturating_sub(before));
        let high = Tile::new(area.max.x.saturating_add(after), area.max.y.saturating_add(after));
        let inside = |&(_, y, id, x): &(i32, i32, u64, i32)| {
            ((low.x..=high.x).contains(&x) && (low.y..=high.y).contains(&y)).then_some(id)
        };
        let (first, last) = (low.x.div_euclid(STRIP), high.x.div_euclid(STRIP));
        if first.abs_diff(last) as usize >= self.len() {
            found.extend(self.by_tile.iter().filter_map(inside));
        } else if low.y <= high.y {
            for strip in first..=last {
                let rows = (strip, low.y, 0, i32::MIN)..=(strip, high.y, u64::MAX, i32::MAX);
                found.extend(self.by_tile.range(rows).filter_map(inside));
            }
        }
    }
}

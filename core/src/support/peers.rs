//! Pieces that hold each other with no loss, and so stand or fall together.
//!
//! Two pieces that touch are *peers* if they are equally strong and each passes all its stability to the other. A set
//! that is connected by peers stands while any one piece of it has a witness, however far away. The records' `peers`
//! is a cache that answers this without a walk through the set. Once a change is settled, each of its edges joins two
//! peers, and only a piece with a witness has the key [`WITNESSED`]. What it lacks, a search finds and adds.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::repair::strength;
use super::{Neighbours, Support, Touch};
use crate::overlay::{DamageState, Flags, Record, Records, Slot};
use crate::space::MAX_HEIGHT;
use crate::store::NO_KEY;

const WITNESSED: u16 = 0;

/// The key of a *leg*: a piece with no witness where a set that has been cut off is likely to be held still. It has a
/// peer at another height, or it closes a ring that is one piece wide. The lowest legs come first.
fn leg_key(z: i32) -> u16 {
    (z + MAX_HEIGHT + 1).clamp(1, (NO_KEY - 1).into()) as u16
}

/// A search tries one of the lowest legs for so many of the nearest pieces.
const PIECES_PER_LEG: usize = 4;

impl Support<'_> {
    /// Whether a piece may have peers, or has had some.
    #[inline]
    pub(super) fn may_have_peers(&self, records: &Records, slot: Slot) -> bool {
        let material = self.material(records.get(slot));
        material.vertical_loss == 0 || material.horizontal_loss == 0 || records.peers.has(slot.0)
    }

    /// Whether two pieces would be peers if they were equally strong.
    pub(super) fn hold_each_other(&self, a: &Record, b: &Record, touch: Touch) -> bool {
        let (own, other) = (self.material(a), self.material(b));
        let is_lossless = (touch.vertical && own.vertical_loss == 0 && other.vertical_loss == 0)
            || (touch.horizontal && own.horizontal_loss == 0 && other.horizontal_loss == 0);
        is_lossless
            && a.is_light() == b.is_light()
            && [a, b].iter().all(|piece| {
                !piece.is_root() && !piece.is(Flags::SITE) && self.felt_damage(piece) == DamageState::Intact
            })
    }

    /// Brings a piece's edges and its key up to date, and gives its peers. Both ends of each edge that does not
    /// join peers go to `parted`.
    pub(super) fn link_peers(
        &self,
        records: &mut Records,
        slot: Slot,
        touches: &[Touch],
        parted: &mut Vec<Slot>,
    ) -> Vec<Slot> {
        let record = *records.get(slot);
        // An upgrade may have left one of them with less than its new material needs.
        let may_stand = |piece: &Record| piece.stability >= self.material(piece).min_stability;
        let is_peer = |touch: &&Touch| {
            let other = records.get(touch.slot);
            strength(other) == strength(&record)
                && may_stand(&record)
                && may_stand(other)
                && self.hold_each_other(&record, other, **touch)
        };
        let peers: Vec<Slot> = touches.iter().filter(is_peer).map(|touch| touch.slot).collect();

        let first = parted.len();
        parted.extend(records.peers.linked(slot.0).map(Slot).filter(|linked| !peers.contains(linked)));
        parted[first..].iter().for_each(|other| records.peers.cut(slot.0, other.0));
        parted.extend((parted.len() > first).then_some(slot));

        let (mut key, mut tree) = (NO_KEY, records.peers.tree(slot.0));
        for &peer in &peers {
            let z = records.get(peer).origin.z;
            if z != record.origin.z {
                let leg = leg_key(z.min(record.origin.z));
                records.peers.set_key(peer.0, leg.min(records.peers.key(peer.0)));
                key = key.min(leg);
            }
            if records.peers.tree(peer.0) != tree {
                records.peers.link(peer.0, slot.0);
                tree = records.peers.tree(slot.0);
            }
        }
        if touches.len() == 2 && records.peers.linked(slot.0).count() < peers.len() {
            // A cut may leave either end of the missing edge with the part that has no witness.
            let leg = leg_key(record.origin.z);
            peers.iter().for_each(|peer| records.peers.set_key(peer.0, leg.min(records.peers.key(peer.0))));
            key = key.min(leg);
        }
        let key = if self.has_witness(records, &record, touches) { WITNESSED } else { key };
        records.peers.set_key(slot.0, key);
        peers
    }

    /// Notes that a piece has a witness.
    pub(super) fn note_witness(&self, records: &mut Records, slot: Slot) {
        if self.may_have_peers(records, slot) {
            records.peers.set_key(slot.0, WITNESSED);
        }
    }

    /// A piece and all that peers connect it with, if none of them has a witness. Otherwise it is empty.
    pub(super) fn unheld_with(
        &self,
        records: &mut Records,
        slot: Slot,
        known: &mut Neighbours,
        parted: &mut Vec<Slot>,
    ) -> Vec<Slot> {
        let (mut found, mut seen, mut legs) = (vec![slot], HashSet::new(), Vec::new());
        let mut visited = 0;
        while let Some(&next) = found.get(visited) {
            let peers = self.link_peers(records, next, known.of(self, records, next), parted);
            visited += 1;
            if visited % PIECES_PER_LEG == 0
                && records.peers.least_key(slot.0) != WITNESSED
                && let Some(leg) = records.peers.least(slot.0).map(Slot)
            {
                self.link_peers(records, leg, known.of(self, records, leg), parted);
                if records.peers.key(leg.0) != WITNESSED {
                    // Out of the way of the next lowest, until the search is over.
                    legs.push((leg, records.peers.key(leg.0)));
                    records.peers.set_key(leg.0, NO_KEY);
                }
            }
            if records.peers.least_key(slot.0) == WITNESSED {
                found.clear();
                break;
            }
            found.extend(peers.into_iter().filter(|&peer| peer != slot && seen.insert(peer)));
        }
        for (leg, key) in legs {
            records.peers.set_key(leg.0, key.min(records.peers.key(leg.0)));
        }
        records.peers.clear(found.iter().map(|member| member.0));
        found
    }
}

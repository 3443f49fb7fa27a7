//! Brings stability up to date after changes, visiting only the pieces whose values are in doubt.
//!
//! Every piece that stands on others has a *witness*, or is connected by [peers](super::peers) to one that has. A
//! witness is a neighbour that gives it its stability and is itself stronger, or as strong and of lower rank. So
//! witnesses never form a ring, even where losses are 0. First, strongest to weakest, pieces that have lost every
//! witness are set to 0. Then the best offers spread again from the pieces round them, as in Dijkstra's algorithm.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Neighbours, Support, Touch};
use crate::overlay::{FULL_STABILITY, Flags, Record, Records, Slot};

/// Orders pieces so that a witness comes before what it holds.
type Strength = (u16, Reverse<u32>);

const ROOT: Strength = (FULL_STABILITY, Reverse(0));

#[inline]
pub(super) fn strength(record: &Record) -> Strength {
    (record.stability, Reverse(if record.is_root() { 0 } else { record.rank.max(least_rank(record)) }))
}

/// Roots come before all other pieces and light ones after, so that any of the one is a witness for the next.
#[inline]
fn least_rank(record: &Record) -> u32 {
    if record.is_light() { 1 << 31 } else { 1 }
}

/// The best comes first, and then the lowest, so that peers are linked storey by storey.
type Offer = (Strength, Reverse<i32>, Slot);

/// The pieces that changes have put in doubt. A slot that has since been freed or reused does no harm.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unsettled {
    /// These may have lost a witness.
    pub weaker: Vec<Slot>,
    /// These may have a better offer than their stability.
    pub stronger: Vec<Slot>,
}

impl Unsettled {
    pub(crate) fn is_empty(&self) -> bool {
        self.weaker.is_empty() && self.stronger.is_empty()
    }

    /// Both lists as one.
    pub(crate) fn all(&self) -> Vec<Slot> {
        [&self.weaker[..], &self.stronger].concat()
    }
}

impl Support<'_> {
    /// Makes every stability right. Returns the pieces whose value changed, each with its old one, in the
    /// order of their placing.
    #[inline]
    pub(super) fn settle_stability(
        &self,
        records: &mut Records,
        unsettled: Unsettled,
        mut known: Neighbours,
    ) -> Vec<(Slot, u16)> {
        let mut before = Vec::new();
        self.withdraw(records, &unsettled.weaker, &mut before, &mut known);

        let mut offers = BinaryHeap::new();
        for slot in before.iter().map(|&(slot, _)| slot).chain(unsettled.stronger) {
            let record = records.get(slot);
            if record.is(Flags::STANDING) {
                let touches = if record.is_root() { &[] } else { known.of(self, records, slot) };
                let best = self.best_offer(records, record, touches);
                if best.0 > record.stability {
                    offers.push((best, Reverse(record.origin.z), slot));
                }
            }
        }
        self.spread(records, offers, &mut before, &mut known);

        // A stable sort keeps each piece's first entry, which has the value from before the repair.
        before.sort_by_key(|&(slot, _)| records.get(slot).serial);
        before.dedup_by_key(|&mut (slot, _)| slot);
        before.retain(|&(slot, old)| records.get(slot).stability != old);
        before
    }

    /// The best that a piece gets from the ground or from what it touches.
    pub(crate) fn best_offer(&self, records: &Records, held: &Record, touches: &[Touch]) -> Strength {
        if held.is_root() {
            return if held.is_fixed() { strength(held) } else { ROOT };
        }
        let offers = touches.iter().map(|&touch| self.ranked_offer(records.get(touch.slot), held, touch));
        offers.max().unwrap_or((0, Reverse(0)))
    }

    /// Whether `holder` may be what gives `held` its stability, as a witness or as a peer.
    #[inline]
    pub(crate) fn may_depend(&self, held: &Record, holder: &Record, touch: Touch) -> bool {
        strength(holder) >= strength(held) && self.offer(holder, held, touch) >= held.stability
    }

    /// Whether `holder` gives `held` its stability, and does not in turn depend on it.
    #[inline]
    fn is_witness(&self, holder: &Record, held: &Record, touch: Touch) -> bool {
        strength(holder) > strength(held) && self.offer(holder, held, touch) >= held.stability
    }

    #[inline]
    pub(super) fn has_witness(&self, records: &Records, held: &Record, touches: &[Touch]) -> bool {
        touches.iter().any(|&touch| self.is_witness(records.get(touch.slot), held, touch))
    }

    #[inline]
    fn ranked_offer(&self, holder: &Record, held: &Record, touch: Touch) -> Strength {
        let (offer, (stability, Reverse(rank))) = (self.offer(holder, held, touch), strength(holder));
        let rank = if offer == stability && offer > 0 {
            rank.saturating_add((!self.hold_each_other(holder, held, touch)).into())
        } else {
            0
        };
        (offer, Reverse(rank.max(least_rank(held))))
    }

    fn withdraw(
        &self,
        records: &mut Records,
        suspects: &[Slot],
        before: &mut Vec<(Slot, u16)>,
        known: &mut Neighbours,
    ) {
        let doubt = |records: &Records, slot: Slot| {
            let record = records.get(slot);
            (record.stability > 0 && !record.is_root()).then(|| (strength(record), slot))
        };
        let mut queue: BinaryHeap<_> = suspects.iter().filter_map(|&slot| doubt(records, slot)).collect();
        let (mut last, mut parted) = (None, Vec::new());
        while let Some((_, slot)) = queue.pop() {
            if last.replace(slot) == Some(slot) || records.get(slot).stability == 0 {
                continue;
            }
            let together;
            let unheld = if self.may_have_peers(records, slot) {
                together = self.unheld_with(records, slot, known, &mut parted);
                queue.extend(parted.drain(..).filter_map(|slot| doubt(records, slot)));
                &together[..]
            } else if self.has_witness(records, records.get(slot), known.of(self, records, slot)) {
                continue;
            } else {
                &[slot]
            };
            for &slot in unheld {
                let record = records.get(slot);
                for &touch in known.of(self, records, slot) {
                    if self.may_depend(records.get(touch.slot), record, touch) {
                        queue.extend(doubt(records, touch.slot));
                    }
                }
                before.push((slot, record.stability));
                records.get_mut(slot).stability = 0;
            }
        }
    }

    fn spread(
        &self,
        records: &mut Records,
        mut offers: BinaryHeap<Offer>,
        before: &mut Vec<(Slot, u16)>,
        known: &mut Neighbours,
    ) {
        while let Some(((stability, Reverse(rank)), _, slot)) = offers.pop() {
            if stability <= records.get(slot).stability {
                continue;
            }
            let record = records.get_mut(slot);
            before.push((slot, record.stability));
            (record.stability, record.rank) = (stability, rank);
            let touches = known.of(self, records, slot);
            if self.may_have_peers(records, slot) {
                // The peers that it parts from gain as much, and link up with it again in their turn.
                self.link_peers(records, slot, touches, &mut Vec::new());
            }
            for &touch in touches {
                let (holder, held) = (records.get(slot), records.get(touch.slot));
                let offer = self.ranked_offer(holder, held, touch);
                if held.is_fixed() {
                    continue;
                } else if offer.0 > held.stability && held.is(Flags::STANDING) {
                    offers.push((offer, Reverse(held.origin.z), touch.slot));
                } else if offer.0 == held.stability && offer.0 > 0 && strength(holder) > strength(held) {
                    self.note_witness(records, touch.slot);
                }
            }
        }
    }
}

//! Brings stability up to date after changes, visiting only the pieces whose values are in doubt.
//!
//! Every piece that stands on others has a *witness*: a neighbour that gives it its stability and is itself
//! stronger, or as strong and of lower rank. So witnesses never form a ring, even where losses are 0.
//! First, strongest to weakest, pieces that have lost every witness are set to 0. Then the best offers
//! spread again from the pieces round them, as in Dijkstra's algorithm.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Neighbours, Support, Touch};
use crate::overlay::{FULL_STABILITY, Flags, Record, Records, Slot};
use crate::store::Order;

/// Orders pieces so that a witness comes before what it holds.
type Strength = (u16, Reverse<u32>);

const ROOT: Strength = (FULL_STABILITY, Reverse(0));

fn strength(record: &Record) -> Strength {
    (record.stability, Reverse(record.rank))
}

/// The pieces that changes have put in doubt. A slot that has since been freed or reused does no harm.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unsettled {
    /// These may have lost a witness.
    pub weaker: Vec<Slot>,
    /// These may have a better offer than their stability.
    pub stronger: Vec<Slot>,
}

impl Unsettled {
    pub fn is_empty(&self) -> bool {
        self.weaker.is_empty() && self.stronger.is_empty()
    }
}

impl Support<'_> {
    /// Makes every stability right. Returns the pieces whose value changed, each with its old one, in the
    /// order of their placing.
    pub fn settle(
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
                    offers.push((best, slot));
                }
            }
        }
        self.spread(records, offers, &mut before, &mut known);

        // A stable sort keeps each piece's first entry, which has the value from before the repair.
        before.order_by_key(|&(slot, _)| records.get(slot).serial);
        before.dedup_by_key(|&mut (slot, _)| slot);
        before.retain(|&(slot, old)| records.get(slot).stability != old);
        before
    }

    /// The best that a piece gets from the ground or from what it touches.
    pub fn best_offer(&self, records: &Records, held: &Record, touches: &[Touch]) -> Strength {
        if held.is_root() {
            return ROOT;
        }
        let offers = touches.iter().map(|&touch| self.ranked_offer(records.get(touch.slot), held, touch));
        offers.max().unwrap_or((0, Reverse(0)))
    }

    /// Whether `holder` gives `held` its stability, and does not in turn depend on it.
    #[inline]
    pub fn is_witness(&self, holder: &Record, held: &Record, touch: Touch) -> bool {
        strength(holder) > strength(held) && self.offer(holder, held, touch) >= held.stability
    }

    #[inline]
    fn ranked_offer(&self, holder: &Record, held: &Record, touch: Touch) -> Strength {
        let offer = self.offer(holder, held, touch);
        (offer, Reverse(if offer == holder.stability { holder.rank.saturating_add(1) } else { 0 }))
    }

    fn withdraw(
        &self,
        records: &mut Records,
        suspects: &[Slot],
        before: &mut Vec<(Slot, u16)>,
        known: &mut Neighbours,
    ) {
        let is_held = |record: &Record| record.stability > 0 && !record.is_root();
        let mut queue: BinaryHeap<(Strength, Slot)> = suspects
            .iter()
            .filter(|&&slot| is_held(records.get(slot)))
            .map(|&slot| (strength(records.get(slot)), slot))
            .collect();
        let mut last = None;
        while let Some((own, slot)) = queue.pop() {
            if last.replace(slot) == Some(slot) {
                continue;
            }
            let (record, touches) = (records.get(slot), known.of(self, records, slot));
            if touches.iter().any(|&touch| self.is_witness(records.get(touch.slot), record, touch)) {
                continue;
            }
            for &touch in touches {
                let held = records.get(touch.slot);
                if is_held(held) && self.is_witness(record, held, touch) {
                    queue.push((strength(held), touch.slot));
                }
            }
            before.push((slot, own.0));
            records.get_mut(slot).stability = 0;
        }
    }

    fn spread(
        &self,
        records: &mut Records,
        mut offers: BinaryHeap<(Strength, Slot)>,
        before: &mut Vec<(Slot, u16)>,
        known: &mut Neighbours,
    ) {
        while let Some(((stability, Reverse(rank)), slot)) = offers.pop() {
            if stability <= records.get(slot).stability {
                continue;
            }
            let record = records.get_mut(slot);
            before.push((slot, record.stability));
            (record.stability, record.rank) = (stability, rank);
            for &touch in known.of(self, records, slot) {
                let held = records.get(touch.slot);
                let offer = self.ranked_offer(records.get(slot), held, touch);
                if offer.0 > held.stability && held.is(Flags::STANDING) {
                    offers.push((offer, touch.slot));
                }
            }
        }
    }
}

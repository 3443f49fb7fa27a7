//! Keeps the records' network of load true of the pieces that have stability.
//!
//! Stability is settled first and knows nothing of load. So what is doomed depends only on the pieces that there are.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::{Neighbours, Support, Unsettled};
use crate::overlay::{Flags, Record, Records, Slot};
use crate::store::Network;

/// Strain is told in this many steps from none to overloaded.
pub(crate) const STRAIN_STEPS: u16 = 10;

fn takes_any_load(record: &Record) -> bool {
    record.is_root() || record.is(Flags::AT_EDGE)
}

impl Support<'_> {
    /// Makes every stability right, and dooms what is overloaded. Returns the pieces whose told stability changed, each
    /// with its old one, in the order of their placing.
    pub(crate) fn settle(
        &self,
        records: &mut Records,
        unsettled: Unsettled,
        known: Neighbours,
    ) -> Vec<(Slot, u16)> {
        if !self.bears_load && !records.load.is_in_use() {
            return self.settle_stability(records, unsettled, known);
        }
        let (mut before, judged) = self.settle_and_weigh(records, unsettled, known);
        for (slot, old) in &mut before {
            *old = if records.get(*slot).is(Flags::OVERLOADED) { 0 } else { *old };
        }
        for slot in judged {
            let record = records.get(slot);
            if record.is(Flags::STANDING)
                && record.is(Flags::OVERLOADED) != records.load.is_overloaded(slot.0)
            {
                before.push((slot, record.told_stability()));
                records.get_mut(slot).flags.toggle(Flags::OVERLOADED);
            }
        }
        before.sort_by_key(|&(slot, _)| records.get(slot).serial);
        before.dedup_by_key(|&mut (slot, _)| slot);
        before.retain(|&(slot, old)| records.get(slot).told_stability() != old);
        before
    }

    /// [`settle_stability`](Self::settle_stability) and then [`weigh`](Self::weigh), with what each returns. It dooms
    /// nothing that is overloaded, so a trial can ask what is.
    pub(crate) fn settle_and_weigh(
        &self,
        records: &mut Records,
        unsettled: Unsettled,
        known: Neighbours,
    ) -> (Vec<(Slot, u16)>, Vec<Slot>) {
        let mut doubted = unsettled.all();
        let changed = self.settle_stability(records, unsettled, known);
        doubted.extend(changed.iter().map(|&(slot, _)| slot));
        (changed, self.weigh(records, doubted))
    }

    /// Brings the network up to date, given every piece that may have changed. Returns those whose verdict may have.
    ///
    /// The latest placed is joined last, so its cells need not be in the grid.
    pub(crate) fn weigh(&self, records: &mut Records, mut doubted: Vec<Slot>) -> Vec<Slot> {
        doubted.retain(|&slot| records.load.tag(slot.0) != self.tag(records.get(slot)));
        doubted.sort_unstable_by_key(|&slot| (records.get(slot).serial, slot));
        doubted.dedup();
        doubted.iter().for_each(|slot| records.load.remove(slot.0));
        let mut joints = Vec::new();
        for slot in doubted {
            let record = *records.get(slot);
            let Some(tag) = self.tag(&record) else { continue };
            self.joints(&record, |other| records.load.tag(other.0).is_some(), &mut joints);
            let weight = (!takes_any_load(&record)).then(|| self.weight(&record));
            records.load.add(slot.0, weight, self.shapes.of(&record).bounds(record.origin).min.z, tag);
            for joint in &joints {
                let strengths = self.strengths(&record, records.get(joint.other), joint);
                records.load.join([slot.0, joint.other.0], strengths);
            }
        }
        let changed = records.load.drain().into_iter().map(Slot).collect();
        if !self.bears_load {
            records.load = Network::new();
        }
        changed
    }

    /// All that can change of what a piece's weight and joints depend on; `None` if it has no part in the network.
    fn tag(&self, record: &Record) -> Option<u32> {
        (self.bears_load && record.stability > 0).then(|| {
            (record.material.index() as u32) << 16
                | (record.flags & Flags::BUILDING).bits()
                | (self.felt_damage(record) as u32) << 1
                | u32::from(takes_any_load(record))
        })
    }

    /// In kilograms, and at least 1.
    pub(crate) fn weight(&self, record: &Record) -> u64 {
        (self.shapes.of(record).volume * u64::from(self.material(record).bearing.weight) / 1000).max(1)
    }

    /// Each piece's strain, in steps: the most for which it is overloaded, or holds what is, when every weight is
    /// multiplied by [`STRAIN_STEPS`] and divided by that.
    pub(crate) fn strains(&self, records: &Records, slots: &[Slot]) -> Vec<u16> {
        let (mut trial, mut strains) = (records.load.clone(), HashMap::new());
        let joined = |node: u32| records.load.joints(node).map(|(other, _)| other);
        // Load goes no further than a sink, so what is joined without one is worked out by itself.
        for first in slots.iter().flat_map(|slot| joined(slot.0).chain([slot.0])) {
            let mut is_new =
                |node: &u32| !records.load.is_sink(*node) && strains.try_insert(*node, 0).is_ok();
            let (mut members, mut next) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
            while let Some(&member) = members.get(next) {
                members.extend(joined(member).filter(&mut is_new));
                next += 1;
            }
            for step in (1..=STRAIN_STEPS).rev() {
                for &member in members.iter().filter(|_| step < STRAIN_STEPS) {
                    let whole = self.weight(records.get(Slot(member))) * u64::from(STRAIN_STEPS);
                    trial.add_weight(member, whole / u64::from(step) - whole / u64::from(step + 1));
                }
                trial.drain();
                for piece in members.extract_if(.., |member| trial.is_overloaded(*member)) {
                    let holders =
                        trial.joints(piece).filter(|&(_, strength)| strength > 0).map(|(other, _)| other);
                    for strained in holders.chain([piece]) {
                        let strain = strains.entry(strained).or_insert(0);
                        *strain = step.max(*strain);
                    }
                }
            }
        }
        slots.iter().map(|slot| strains.get(&slot.0).copied().unwrap_or(0)).collect()
    }
}

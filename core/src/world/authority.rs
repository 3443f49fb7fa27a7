//! Who decides what follows from a change. This is the only place that tells a replica from other worlds.

use super::World;
use crate::overlay::{Flags, Slot};

/// Who settles stability, grounds pieces and entities, and lets time pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Authority {
    /// The world itself.
    #[default]
    Own,
    /// A server, which tells the world the results.
    Server,
}

impl World {
    /// Makes this a replica's world, which derives nothing that the server tells it.
    pub(crate) fn defer_to_server(&mut self) {
        (self.authority, self.settings.mirror) = (Authority::Server, true);
    }

    /// Whether it works out for itself what holds each piece and entity.
    #[inline]
    pub(crate) fn derives_support(&self) -> bool {
        self.authority == Authority::Own
    }

    /// Whether fire burns, sites rise and pieces decay by themselves.
    pub(crate) fn runs_time(&self) -> bool {
        self.derives_support() && !self.settings.mirror
    }

    /// Gives a new piece the stability that its check found, where no settling will.
    pub(crate) fn predict_stability(&mut self, slot: Slot, stability: u16) {
        if !self.derives_support() {
            self.records.get_mut(slot).stability = stability;
        }
    }

    /// Likewise gives some new pieces the stability that they get from what they touch, each other included.
    #[cfg(feature = "blueprints")]
    pub(crate) fn predict_stabilities(&mut self, ids: &[crate::PieceId]) {
        use alloc::collections::BTreeSet;

        let new = ids.iter().take_while(|_| !self.derives_support()).filter_map(|&id| self.records.find(id));
        let (new, mut touches): (BTreeSet<Slot>, _) = (new.collect(), alloc::vec::Vec::new());
        let mut waiting = new.clone();
        while let Some(slot) = waiting.pop_first() {
            touches.clear();
            self.support().neighbours(&self.records, slot, &mut touches);
            let record = self.records.get(slot);
            let (best, _) = self.support().best_offer(&self.records, record, &touches);
            if best > record.stability {
                self.records.get_mut(slot).stability = best;
                waiting.extend(touches.iter().map(|touch| touch.slot).filter(|other| new.contains(other)));
            }
        }
        self.unsettled.stronger.extend(new);
        self.settle_now();
    }

    /// Notes whether a piece that a server has sent may touch pieces which this world lacks, and has it weighed again.
    #[cfg(feature = "sync")]
    pub(crate) fn mark_edge(&mut self, slot: Slot, is_at_edge: bool) {
        if self.records.get(slot).is(Flags::AT_EDGE) != is_at_edge {
            self.records.get_mut(slot).flags.toggle(Flags::AT_EDGE);
        }
        self.unsettled.stronger.push(slot);
    }
}

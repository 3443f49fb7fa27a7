//! Pieces that lose HP for want of upkeep.
//!
//! Every piece that decays is in one of two sets, by its id. Those in which it does not are dropped when they are next
//! looked at, and count against no budget. So what decays in a tick depends only on the pieces, and on how far the
//! round has got.

use alloc::vec::Vec;

use super::{Cause, World};
use crate::overlay::{Flags, PieceId, Record, Slot};
use crate::store::Sharded;

#[derive(Clone, Debug, Default)]
pub(crate) struct Decay {
    /// To be looked at in the next tick.
    doubted: Sharded<()>,
    exposed: Sharded<()>,
    /// The last piece that a round has got to, until it is over.
    pub last: Option<u64>,
}

impl World {
    /// Notes that a piece may decay from now on.
    #[inline]
    pub(crate) fn doubt_shelter(&mut self, slot: Slot) {
        if self.catalogue().decays() && self.derives_support() {
            self.decay.doubted.insert(self.records.get(slot).id.key(), ());
        }
    }

    #[inline]
    pub(super) fn forget_decay(&mut self, id: PieceId) {
        if self.catalogue().decays() {
            self.decay.doubted.remove(id.key());
            self.decay.exposed.remove(id.key());
        }
    }

    /// Runs this tick's share of a round, and returns how many pieces decayed away.
    pub(crate) fn run_decay(&mut self, is_sheltered: &dyn Fn(&Self, &Record) -> bool) -> u32 {
        if !self.catalogue().decays() || !self.runs_time() {
            return 0;
        }
        let find_exposed = |world: &Self, key: u64| {
            world.records.find(PieceId::from_key(key)).filter(|&slot| {
                let record = world.records.get(slot);
                world.support().material(record).decay > 0
                    && !record.is(Flags::PROTECTED | Flags::ANCHORED | Flags::FOREIGN | Flags::FROZEN)
                    && !is_sheltered(world, record)
            })
        };
        for (key, ()) in core::mem::take(&mut self.decay.doubted).iter() {
            if find_exposed(self, key).is_some() {
                self.decay.exposed.insert(key, ());
            }
        }
        let (period, budget) = (self.settings.decay_period, self.settings.decay_budget as usize);
        let last = self.decay.last.take();
        if period == 0 || budget == 0 || (last.is_none() && !self.ticks.is_multiple_of(period.into())) {
            return 0;
        }
        let (mut due, mut sheltered) = (Vec::new(), Vec::new());
        for key in self.decay.exposed.keys_after(last) {
            match find_exposed(self, key) {
                Some(slot) => due.push(slot),
                None => sheltered.push(key),
            }
            if due.len() == budget {
                self.decay.last = Some(key);
                break;
            }
        }
        sheltered.into_iter().for_each(|key| _ = self.decay.exposed.remove(key));
        let mut gone = 0;
        for slot in self.in_order(due) {
            let loss = self.support().material(self.records.get(slot)).decay;
            gone += u32::from(self.hurt(slot, loss, Cause::Decay) == Ok(0));
        }
        gone
    }
}

//! Asking about weight, and refusing what would not be carried.

use alloc::vec::Vec;

use super::World;
use crate::overlay::{FULL_STABILITY, PieceId, Record, Records, Slot};
use crate::support::{Neighbours, STRAIN_STEPS};
use crate::{Error, Refusal};

/// What a piece weighs, and what it could still take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Load {
    /// In kilograms.
    pub weight: u64,
    /// How many kilograms heavier it could be and not be doomed; 0 if it is doomed. `None` where there is no limit:
    /// with load off, and for a piece that is grounded, anchored or foreign.
    pub spare: Option<u64>,
}

impl World {
    /// What a piece weighs, and what it could still take. Refused as `gone`.
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let mut settings = world.settings();
    /// settings.load = true;
    /// world.set_settings(settings);
    ///
    /// let (block, metal) = (world.catalogue().kind_id("block")?, world.catalogue().material_id("metal")?);
    /// world.place(&Placement::new(block, Voxel::new(5, 5, 1)))?;
    /// let anvil = world.place(&Placement::new(block, Voxel::new(5, 5, 2)).made_of(metal))?;
    /// let load = world.load_of(anvil.id)?;
    /// assert_eq!((load.weight, load.spare), (7800, Some(72_200)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn load_of(&self, id: PieceId) -> Result<Load, Error> {
        let slot = self.slot(id)?;
        let spare = self.settings.load.then(|| self.records.load.spare(slot.0));
        Ok(Load {
            weight: self.support().weight(self.records.get(slot)),
            spare: spare.filter(|&it| it < u64::MAX),
        })
    }

    /// How near each piece is to coming down or to dropping what it holds, in thousandths, rounded down to tenths.
    ///
    /// At 500 it would if everything weighed twice as much, and at 1,000 it is doomed or holds what is overloaded. With
    /// load off, only the doomed have strain. It works through the buildings that the pieces are in ten times, so ask
    /// for all pieces at once. Refused as `gone`.
    pub fn strains(&self, ids: &[PieceId]) -> Result<Vec<u16>, Error> {
        let slots = ids.iter().map(|&id| self.slot(id)).collect::<Result<Vec<_>, _>>()?;
        let steps = self.support().strains(&self.records, &slots);
        let strain = |(&slot, step): (&Slot, u16)| match self.records.get(slot).told_stability() {
            0 => FULL_STABILITY,
            _ => step * (FULL_STABILITY / STRAIN_STEPS),
        };
        Ok(slots.iter().zip(steps).map(strain).collect())
    }

    /// Refuses a new piece that has stability, unless the building would carry it.
    pub(super) fn check_load(&self, record: &Record) -> Result<(), Refusal> {
        if !self.settings.load || record.is_root() {
            return Ok(());
        }
        let mut trial = self.records.clone();
        let slot = trial
            .add(Record { stability: if self.derives_support() { 0 } else { record.stability }, ..*record });
        let mut unsettled = self.unsettled.clone();
        unsettled.stronger.push(slot);
        if self.derives_support() {
            self.support().settle_and_weigh(&mut trial, unsettled, Neighbours::new());
        } else {
            self.support().weigh(&mut trial, unsettled.all());
        }
        Self::load_verdict(&trial, slot)
    }

    /// Refuses a piece that is overloaded: as `unsupported` if it meets nothing that may hold it.
    pub(crate) fn load_verdict(records: &Records, slot: Slot) -> Result<(), Refusal> {
        match records.load.is_overloaded(slot.0) {
            false => Ok(()),
            true if records.load.joints(slot.0).any(|(_, strength)| strength > 0) => Err(Refusal::TooHeavy),
            true => Err(Refusal::Unsupported),
        }
    }
}

//! Areas in which only their owner builds.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::claim_index::ClaimIndex;
use super::rights::cells;
use super::{Zone, ZoneEvent};
use crate::space::{HEIGHT_UNITS, MAX_HEIGHT};
use crate::store::Sharded;
use crate::{Error, Refusal, Tile, Voxel, VoxelBox};

/// The most claims in one zone.
pub const MAX_CLAIMS: usize = 1 << 18;
/// The most tiles along each side of a claim.
pub const MAX_CLAIM_SIDE: i32 = 4096;

/// Names a claim. A zone never hands out an id twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClaimId(u64);

impl ClaimId {
    /// The id for a number that was sent or stored.
    pub const fn from_key(key: u64) -> Self {
        Self(key)
    }

    /// The id as a number to send or store.
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// An area in which only those who act for its owner may build, or change the pieces that lie wholly in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The voxels that it covers.
    pub area: VoxelBox,
    /// An entity or a group.
    pub owner: u64,
    /// Whether it keeps the pieces in it from decay, as it does at first.
    pub kept: bool,
}

impl Claim {
    /// A claim on a box.
    pub const fn new(area: VoxelBox, owner: u64) -> Self {
        Self { area, owner, kept: true }
    }

    /// A claim on the columns between two corner tiles, at every height.
    pub fn columns(from: Tile, to: Tile, owner: u64) -> Self {
        let (low, high) = (Voxel::new(from.x, from.y, -MAX_HEIGHT), Voxel::new(to.x, to.y, MAX_HEIGHT));
        Self::new(VoxelBox::new(low, high), owner)
    }
}

/// Shared, so that a replica's copy of its zone stays cheap.
#[derive(Clone, Debug, Default)]
pub(super) struct Claims {
    pub by_id: Arc<BTreeMap<ClaimId, Claim>>,
    pub index: ClaimIndex,
    pub last: u64,
    /// How many each owner has.
    pub owned: Sharded<u32>,
}

impl Claims {
    fn remove(&mut self, id: ClaimId) -> Option<Claim> {
        let claim = *self.by_id.get(&id)?;
        Arc::make_mut(&mut self.by_id).remove(&id);
        self.index.remove(id, claim);
        self.owned.count(claim.owner, -1);
        Some(claim)
    }
}

impl Zone {
    /// Claims an area. The game decides who may, and what it costs.
    ///
    /// Refused as `denied` if it overlaps another owner's claim. Fails past the world's limits, [`MAX_CLAIM_SIDE`]
    /// or [`MAX_CLAIMS`].
    pub fn claim(&mut self, claim: Claim) -> Result<ClaimId, Error> {
        let next = self.claims.last.checked_add(1).ok_or_else(|| Error::limit("no claim id is left"))?;
        self.insert_claim(ClaimId(next), claim).map(|()| ClaimId(next))
    }

    /// Puts in a claim under the id that a store or a server states.
    ///
    /// Refused as `taken` if the id is in use, and otherwise as [`claim`](Self::claim) is.
    pub fn insert_claim(&mut self, id: ClaimId, claim: Claim) -> Result<(), Error> {
        let claim = self.within_limits(claim)?;
        self.world.check_owned(claim.area)?;
        if self.claims.by_id.contains_key(&id) {
            return Err(Refusal::Taken.into());
        } else if self.claims.index.any_in(claim.area, |owner| owner != claim.owner).is_some() {
            return Err(Refusal::Denied.into());
        }
        self.add_claim(id, claim);
        Ok(())
    }

    /// A replica hears of claims chunk by chunk, so the same one may come twice, or before another is lifted.
    pub(crate) fn replace_claim(&mut self, id: ClaimId, claim: Claim) -> Result<(), Error> {
        let claim = self.within_limits(claim)?;
        self.claims.remove(id);
        self.add_claim(id, claim);
        Ok(())
    }

    /// [`claim`](Self::claim), for an entity that stands in reach of the area and acts for its owner.
    ///
    /// Refused as `too_many` past [`Rules::max_claims`](super::Rules::max_claims) or `claim_side`, as `too_far`, and
    /// as `denied` if it holds any part of a piece that the entity may not change.
    pub fn claim_by(&mut self, claim: Claim, by: u64) -> Result<ClaimId, Error> {
        let (area, member) = (claim.area.checked()?, self.member(by)?);
        let has = self.claims.owned.get(claim.owner).copied().unwrap_or(0);
        let side = (area.max.x - area.min.x).max(area.max.y - area.min.y) as u32 + 1;
        if has >= self.rules.max_claims || side > self.rules.claim_side {
            return Err(Refusal::TooMany.into());
        }
        let (VoxelBox { min, max }, at) = (area, member.at);
        let z = at.height.div_euclid(HEIGHT_UNITS).clamp(min.z, max.z);
        self.eye_in_reach(by, Voxel::new(at.x.clamp(min.x, max.x), at.y.clamp(min.y, max.y), z))?;
        let is_anothers = |slot| {
            let record = self.world.records.get(slot);
            self.is_foreign(record, &member.mover)
                && cells(self.world.shapes.of(record), record.origin).any(|cell| area.contains(cell))
        };
        if !member.mover.acts_for(claim.owner) || self.world.slots_in(area).into_iter().any(is_anothers) {
            return Err(Refusal::Denied.into());
        }
        self.claim(claim)
    }

    /// [`unclaim`](Self::unclaim), from anywhere, for an entity that acts for the owner. Otherwise `denied`.
    pub fn unclaim_by(&mut self, id: ClaimId, by: u64) -> Result<Claim, Error> {
        let owner = self.claims.by_id.get(&id).ok_or(Refusal::Gone)?.owner;
        if self.member(by)?.mover.acts_for(owner) { self.unclaim(id) } else { Err(Refusal::Denied.into()) }
    }

    fn within_limits(&self, claim: Claim) -> Result<Claim, Error> {
        let claim = Claim { area: claim.area.checked()?, ..claim };
        let VoxelBox { min, max } = claim.area;
        let side = (max.x - min.x).max(max.y - min.y) + 1;
        if side > MAX_CLAIM_SIDE {
            return Err(Error::limit(format_args!(
                "a claim {side} tiles across is past the limit of {MAX_CLAIM_SIDE}"
            )));
        }
        if self.claims.by_id.len() >= MAX_CLAIMS {
            return Err(Error::limit(format_args!("the zone is at its limit of {MAX_CLAIMS} claims")));
        }
        Ok(claim)
    }

    fn add_claim(&mut self, id: ClaimId, claim: Claim) {
        Arc::make_mut(&mut self.claims.by_id).insert(id, claim);
        self.claims.index.insert(id, claim);
        self.claims.owned.count(claim.owner, 1);
        self.claims.last = self.claims.last.max(id.0);
        self.reground();
        self.tell(ZoneEvent::Claimed { id, claim });
    }

    /// Lifts a claim. Refused as `gone`.
    pub fn unclaim(&mut self, id: ClaimId) -> Result<Claim, Error> {
        let claim = self.claims.remove(id).ok_or(Refusal::Gone)?;
        self.expose(claim.area);
        self.reground();
        self.tell(ZoneEvent::Unclaimed { id, claim });
        Ok(claim)
    }

    /// Says whether a claim's upkeep is paid. One that is not kept gives its owner the same rights, but its pieces decay.
    ///
    /// A change is told as `Unclaimed` and then `Claimed`. Refused as `gone`.
    pub fn keep_claim(&mut self, id: ClaimId, kept: bool) -> Result<(), Error> {
        if self.claims.by_id.get(&id).ok_or(Refusal::Gone)?.kept != kept {
            let claim = self.unclaim(id)?;
            self.add_claim(id, Claim { kept, ..claim });
        }
        Ok(())
    }

    fn expose(&mut self, area: VoxelBox) {
        if self.world.catalogue().decays() {
            self.world.slots_in(area).into_iter().for_each(|slot| self.world.doubt_shelter(slot));
        }
    }

    /// Every claim, by id.
    pub fn claims(&self) -> impl Iterator<Item = (ClaimId, Claim)> {
        self.claims.by_id.iter().map(|(&id, &claim)| (id, claim))
    }

    /// The claims that share a voxel with a box, by id.
    pub fn claims_in(&self, area: VoxelBox) -> Vec<(ClaimId, Claim)> {
        let mut found = Vec::new();
        self.claims.index.each_in(VoxelBox::new(area.min, area.max), |id, claim| found.push((id, claim)));
        found.sort_by_key(|&(id, _)| id);
        found
    }
}

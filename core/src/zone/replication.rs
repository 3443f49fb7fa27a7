//! What replication needs of a zone.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Claim, ClaimId, Zone};
use crate::{PieceId, Refusal};

/// What a builder's verdict depends on, and a replica cannot count for itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct FromHost {
    /// How many more pieces some owners have than this zone holds.
    pub pieces_elsewhere: Vec<(u64, u32)>,
    /// The most pieces that the player's rate allows in one request now, if it is short of any.
    pub allowance: Option<usize>,
}

impl FromHost {
    /// Refused as `rate_limited` if a builder's request for so many pieces would be.
    pub(super) fn admit(&self, builder: Option<u64>, pieces: usize) -> Result<(), Refusal> {
        let must_wait = builder.is_some() && self.allowance.is_some_and(|most| pieces > most);
        if must_wait { Err(Refusal::RateLimited) } else { Ok(()) }
    }
}

impl Zone {
    /// Hands out no id below these from now on, so that one from before a restart stays stale.
    pub fn skip_ids(&mut self, piece: PieceId, claim: ClaimId) {
        self.world.next_id = self.world.next_id.max(piece.key().min(1 << 62));
        self.claims.last = self.claims.last.max(claim.key().saturating_sub(1));
    }

    pub(crate) fn next_claim(&self) -> ClaimId {
        ClaimId::from_key(self.claims.last.saturating_add(1))
    }

    /// Becomes `next` but keeps its own events and history, and returns what it was. The caller tells the changes.
    pub(crate) fn adopt(&mut self, mut next: Self) -> Self {
        core::mem::swap(&mut self.world.journal, &mut next.world.journal);
        core::mem::swap(&mut self.told, &mut next.told);
        core::mem::replace(self, next)
    }

    /// Every claim, shared until one changes.
    pub(crate) fn shared_claims(&self) -> Arc<BTreeMap<ClaimId, Claim>> {
        self.claims.by_id.clone()
    }
}

//! What replication needs of a zone.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::{Claim, ClaimId, Zone};

impl Zone {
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

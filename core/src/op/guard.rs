//! The only way for an operation to change its zone, which is shut while the zone is a server's.

use core::ops::Deref;

use super::Memory;
use crate::sync::Status;
use crate::{Error, Refusal, Zone};

impl Memory {
    /// Fails if the zone is joining a server or shows one's state, so that only a request may change it.
    ///
    /// Operations check this themselves. It is for a binding's direct calls.
    #[inline]
    pub fn check_own(&self, zone: &Zone) -> Result<(), Error> {
        if self.is_own(zone) { Ok(()) } else { Err(not_own()) }
    }

    /// A join that ended before the server let it in has replaced nothing.
    #[inline]
    fn is_own(&self, zone: &Zone) -> bool {
        zone.world().derives_support()
            && self.replica().is_none_or(|replica| replica.status() == Status::Closed)
    }
}

#[cold]
fn not_own() -> Error {
    Error::invalid("this world has joined a server, so only a `request` can change it")
}

/// A zone that any operation may read.
pub(super) struct Guard<'a> {
    zone: &'a mut Zone,
    is_own: bool,
}

impl<'a> Guard<'a> {
    pub(super) fn new(zone: &'a mut Zone, memory: &Memory) -> Self {
        Self { is_own: memory.is_own(zone), zone }
    }

    /// For a change whose call gives a verdict in every language. A server's zone is `denied`.
    pub(super) fn or_denied(&mut self) -> Result<&mut Zone, Refusal> {
        if self.is_own { Ok(self.zone) } else { Err(Refusal::Denied) }
    }

    /// For any other change, where a refusal would pass unseen. A server's zone is an error.
    pub(super) fn or_error(&mut self) -> Result<&mut Zone, Error> {
        if self.is_own { Ok(self.zone) } else { Err(not_own()) }
    }

    /// For the replica itself, and for what no server states: bodies, and the events that wait.
    pub(super) fn unguarded(&mut self) -> &mut Zone {
        self.zone
    }
}

impl Deref for Guard<'_> {
    type Target = Zone;

    fn deref(&self) -> &Zone {
        self.zone
    }
}

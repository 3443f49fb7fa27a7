//! What has happened in a zone, as one list with the world's events.

use alloc::vec::Vec;

use super::{Claim, ClaimId, Zone};
use crate::world::MAX_EVENTS;
use crate::{Event, PieceId, Place};

/// Something that happened in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum ZoneEvent {
    /// Something happened to pieces or terrain.
    World(Event),
    /// An entity lost its footing and stands at `to` now. It `fell` this many 1/255 m, or 0 if it was lifted.
    Regrounded { entity: u64, from: Place, to: Place, fell: u32 },
    /// An entity lost its footing and has nowhere to go. It stays `at` its place until there is somewhere.
    Stranded { entity: u64, at: Place },
    /// An area was claimed.
    Claimed { id: ClaimId, claim: Claim },
    /// A claim was lifted.
    Unclaimed { id: ClaimId, claim: Claim },
    /// An entity took a step that the game did not make for it: as a mob, to let one by, by a push or in a fall.
    Moved { entity: u64, from: Place, to: Place },
    /// A mob reached its goal, and its orders have ended.
    Arrived { entity: u64, at: Place },
    /// A mob can get no nearer to its goal. It tries again when the world has changed, unless its goal is a piece
    /// that is gone: then its orders have ended.
    Stuck { entity: u64, at: Place },
    /// A mob has come beside the `target` that it follows, or within its range and sight.
    InRange { entity: u64, target: u64 },
    /// The `target` that a mob followed has left the zone, and its orders have ended.
    TargetLost { entity: u64, target: u64 },
    /// An entity went through a shut door or hatch, which stays shut.
    DoorPassed { entity: u64, piece: PieceId },
    /// A character has come down `at` a place, or caught a ladder. It `fell` this many 1/255 m from its highest point.
    Landed { entity: u64, at: Place, fell: u32 },
}

/// The zone's own events, each with the number of the world's that came before it.
#[derive(Debug, Default)]
pub(super) struct Told(Vec<(usize, ZoneEvent)>);

impl Clone for Told {
    /// As with a world, a clone starts with no events.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Zone {
    /// Hands over the world's events and the zone's, oldest first, and starts a new list.
    ///
    /// A game does this once a tick. Past [`MAX_EVENTS`] of either kind, [`Event::Reset`] stands for the rest.
    pub fn take_events(&mut self) -> Vec<ZoneEvent> {
        let mut of_world = self.world_mut().take_events().into_iter().map(ZoneEvent::World);
        let mut events = Vec::with_capacity(of_world.len() + self.told.0.len());
        let mut passed = 0;
        for (after, event) in core::mem::take(&mut self.told.0) {
            events.extend(of_world.by_ref().take(after.saturating_sub(passed)));
            events.push(event);
            passed = passed.max(after);
        }
        events.extend(of_world);
        events
    }

    pub(crate) fn tell(&mut self, event: ZoneEvent) {
        let told = &mut self.told.0;
        if told.len() <= MAX_EVENTS {
            let event = if told.len() < MAX_EVENTS { event } else { ZoneEvent::World(Event::Reset) };
            told.push((self.world.events().len(), event));
        }
    }
}

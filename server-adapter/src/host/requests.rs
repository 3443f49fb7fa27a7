//! Carrying out requests in the order that they came.

use std::collections::HashSet;

use metrics::counter;
use wallwalk_core::sync::wire::Delta;
use wallwalk_core::sync::{MAX_PENDING, Outcome, Request, TIMEOUT_MS, predicted_id};
use wallwalk_core::{Error, PieceId, Refusal, Zone};

use super::client::Seat;
use super::{ClientId, Game, Host};

/// A request over the rate waits this many milliseconds for its turn, since a link may deliver an honest
/// player's in a bunch.
const PATIENCE: u64 = 2000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    pub client: ClientId,
    pub number: u32,
    pub request: Request,
    pub version: u32,
    pub came_at: u64,
}

impl Host {
    pub(super) fn answer_requests(&mut self) {
        let (now, mut waiting) = (self.now(), HashSet::new());
        self.requests.retain(|queued| {
            let Some(seat) = self.clients.get_mut(&queued.client).and_then(|client| client.seat.as_mut())
            else {
                return false;
            };
            if waiting.contains(&queued.client) {
                return true;
            }
            // After a stall, the player has long seen this one rolled back.
            let verdict = if now - queued.came_at >= TIMEOUT_MS {
                Err(Refusal::Stale)
            } else if seat.limiter.admits(&self.zone, seat.player, &queued.request, now) {
                perform(&mut self.zone, &mut *self.game, seat, queued)
            } else if now - queued.came_at < PATIENCE {
                return waiting.insert(queued.client);
            } else {
                Err(Refusal::RateLimited)
            };
            counter!("wallwalk_requests_total", "verdict" => verdict.map_or_else(Refusal::name, |_| "ok"))
                .increment(1);
            seat.queued -= 1;
            seat.feed.verdicts.push(match verdict {
                Ok(piece) => Delta::Confirmed { request: queued.number, piece },
                Err(why) => Delta::Refused { request: queued.number, why },
            });
            false
        });
    }
}

/// Returns the piece that the request placed, if any.
fn perform(
    zone: &mut Zone,
    game: &mut dyn Game,
    seat: &mut Seat,
    queued: &Queued,
) -> Result<Option<PieceId>, Refusal> {
    let request =
        queued.request.renamed(|id| seat.placed.iter().find(|pair| pair.0 == id).map(|pair| pair.1));
    // A game may index its own tables by what it is handed.
    let catalogue = zone.world().catalogue();
    let (kind, material) = match request {
        Request::Place { kind, origin, material, .. } => {
            (origin.checked().and(catalogue.kind(kind)).err(), material)
        }
        Request::Upgrade { material, .. } => (None, Some(material)),
        _ => (None, None),
    };
    if kind.is_some() || material.is_some_and(|material| catalogue.material(material).is_err()) {
        return Err(Refusal::OutOfRange);
    }
    if !game.allow(zone, seat.player, &request) {
        return Err(Refusal::Vetoed);
    }
    let outcome = request.perform(zone, seat.player, queued.version).map_err(|error| match error {
        Error::Refused(why) => why,
        Error::Limit(_) => Refusal::Denied,
        _ => Refusal::OutOfRange,
    })?;
    game.done(zone, seat.player, &request, outcome);
    let Outcome::Placed { piece, .. } = outcome else { return Ok(None) };
    seat.placed.truncate(MAX_PENDING - 1);
    seat.placed.push_front((predicted_id(queued.number), piece));
    Ok(Some(piece))
}

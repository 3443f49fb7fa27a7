//! Carrying out requests in the order that they came.

use alloc::collections::{BTreeSet, VecDeque};
use alloc::vec::Vec;

use super::{ClientId, Host, HostNotice, Question, Ruling};
use crate::sync::wire::Delta;
use crate::sync::{Outcome, Request, TIMEOUT_MS};
use crate::{Error, Refusal, Zone};

/// A request over the rate waits this many milliseconds for its turn, since a link may deliver an honest
/// player's in a bunch.
const PATIENCE: u64 = 2000;

#[derive(Clone, Debug)]
pub(super) struct Queued {
    pub client: ClientId,
    pub player: u64,
    pub number: u32,
    pub request: Request,
    pub version: u32,
    pub message: Vec<u8>,
    pub came_at: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    pub new: VecDeque<Queued>,
    /// Those that wait for a later tick, and their clients.
    held: VecDeque<Queued>,
    waiting: BTreeSet<ClientId>,
    /// The one that the game is to rule on.
    pub asked: Option<Queued>,
}

impl Queue {
    pub(super) fn try_again(&mut self) {
        self.held.append(&mut self.new);
        core::mem::swap(&mut self.held, &mut self.new);
        self.waiting.clear();
    }
}

impl Host {
    /// Carries out the request that the game was [asked](Self::question) about, or refuses it, and answers its client.
    ///
    /// Refused as `gone` if there is none.
    pub fn rule(&mut self, zone: &mut Zone, ruling: Ruling) -> Result<Outcome, Refusal> {
        let queued = self.queue.asked.take().filter(|it| self.clients.contains_key(&it.client));
        let queued @ Queued { player, request, version, .. } = queued.ok_or(Refusal::Gone)?;
        let damage = if let Ruling::Damage(hp) = ruling { hp } else { zone.rules().attack_damage };
        let perform = |zone: &mut Zone| request.perform_with(zone, player, version, damage);
        let verdict = match ruling {
            Ruling::Veto => Err(Refusal::Vetoed),
            _ => self.witness.attend(zone, (player, request), perform).map_err(|error| match error {
                Error::Refused(why) => why,
                Error::Limit(_) => Refusal::TooMany,
                _ => Refusal::OutOfRange,
            }),
        };
        self.answer(&queued, verdict);
        verdict
    }

    /// The next request that has its allowance and makes sense.
    pub(super) fn next_request(&mut self, zone: &Zone) -> Option<Question> {
        let now = self.now();
        while self.queue.asked.is_none() && !self.is_stalled {
            let mut queued = self.queue.new.pop_front()?;
            let seat = self.clients.get_mut(&queued.client).and_then(|it| it.seat.as_mut());
            let Some(seat) = seat.filter(|seat| seat.handed_over_at.is_none()) else { continue };
            queued.request = queued.request.renamed(|id| seat.renames.true_id(id));
            let (waited, is_next) = (now - queued.came_at, !self.queue.waiting.contains(&queued.client));
            // After a stall, the player has long seen this one rolled back.
            let verdict = if is_next && waited >= TIMEOUT_MS {
                Err(Refusal::Stale)
            } else if is_next && seat.limiter.admits(zone, seat.player, &queued.request, now) {
                queued.request.vet(zone)
            } else if is_next && waited >= PATIENCE {
                Err(Refusal::RateLimited)
            } else {
                self.queue.waiting.insert(queued.client);
                self.queue.held.push_back(queued);
                continue;
            };
            match verdict {
                Ok(()) => self.queue.asked = Some(queued),
                Err(why) => self.answer(&queued, Err(why)),
            }
        }
        self.queue.asked.as_ref().map(|&Queued { player, request, ref message, .. }| match request {
            Request::Message => Question::Message { player, message: message.clone() },
            _ => Question::Request { player, request },
        })
    }

    fn answer(
        &mut self,
        &Queued { client, player, number, request, .. }: &Queued,
        verdict: Result<Outcome, Refusal>,
    ) {
        let Some(seat) = self.clients.get_mut(&client).and_then(|client| client.seat.as_mut()) else {
            return;
        };
        seat.queued -= 1;
        seat.feed.verdicts.push(match verdict.map(Outcome::placed) {
            Ok(pieces) => {
                seat.renames.add(number, request.is_many(), pieces);
                Delta::Confirmed { request: number, pieces }
            }
            Err(why) => {
                let was_counted = !matches!(why, Refusal::RateLimited | Refusal::Stale);
                if was_counted && request.is_many() {
                    seat.limiter.forgive();
                }
                Delta::Refused { request: number, why }
            }
        });
        self.tell(HostNotice::Answered { player, request, refused: verdict.err() });
    }
}

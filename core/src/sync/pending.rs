//! The requests that the server has not answered, and replaying them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::notice::{Notice, Notices};
use super::renames::{LAST_REQUEST, Renames, first_predicted};
use super::wire::{MAX_LISTED, MAX_SAID_BYTES, Report};
use super::{Outcome, Request};
use crate::zone::ClaimId;
use crate::{Error, PieceId, Refusal, Zone};

/// The most requests that wait for an answer. Past it a request is refused as `rate_limited`.
pub const MAX_PENDING: usize = 256;
/// How long a request waits for its answer, in milliseconds.
pub const TIMEOUT_MS: u64 = 5000;

/// A request that is on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asked {
    /// The number that notices name it by.
    pub request: u32,
    /// What it is predicted to do, and what is shown meanwhile.
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
struct Waiting {
    number: u32,
    request: Request,
    version: u32,
    message: Vec<u8>,
    asked_at: u64,
    /// Its rollback has been told. It is still sent, since the server takes requests only in order.
    undone: bool,
}

impl Waiting {
    fn predict(&self, zone: &mut Zone, player: u64) -> Result<Outcome, Error> {
        let first = first_predicted(self.number, self.request.is_many());
        zone.skip_ids(first, ClaimId::from_key(super::predicted_id(self.number).key()));
        zone.world_mut().next_id = first.key();
        // Only the game knows the damage.
        self.request.perform_with(zone, player, self.version, 0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    /// Their numbers are consecutive.
    waiting: VecDeque<Waiting>,
    last_number: u32,
    /// A caller may still hold a predicted id.
    pub renames: Renames,
}

impl Pending {
    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Predicts a request on what is shown, and keeps it if that works.
    pub(super) fn ask(
        &mut self,
        shown: &mut Zone,
        player: u64,
        (request, message): (Request, &[u8]),
        now: u64,
    ) -> Result<Asked, Error> {
        let number = Some(self.last_number + 1).filter(|&it| it <= LAST_REQUEST && self.len() < MAX_PENDING);
        let number = number.ok_or(Refusal::RateLimited)?;
        let request = request.renamed(|id| self.renames.true_id(id));
        let version = request.piece().and_then(|id| shown.world().piece(id)).map_or(0, |piece| piece.version);
        let waiting =
            Waiting { number, request, version, message: message.into(), asked_at: now, undone: false };
        let outcome = waiting.predict(shown, player)?;
        self.last_number = number;
        self.waiting.push_back(waiting);
        Ok(Asked { request: number, outcome })
    }

    /// Takes the server's answer, and says whether it is to a row or a blueprint. Answers come in order, so earlier
    /// requests will never get one.
    pub(super) fn answer(
        &mut self,
        request: u32,
        verdict: Result<Option<(PieceId, u32)>, Refusal>,
        notices: &mut Notices,
    ) -> bool {
        self.give_up(|waiting| waiting.number < request, notices);
        let answered = self.waiting.pop_front_if(|waiting| waiting.number == request);
        match verdict {
            Ok(pieces) => notices.tell(Notice::Confirmed { request, piece: pieces.map(|it| it.0) }),
            Err(why) if answered.as_ref().is_some_and(|waiting| !waiting.undone) => {
                notices.tell(Notice::RolledBack { request, why });
            }
            Err(_) => {}
        }
        let is_many = answered.is_some_and(|waiting| waiting.request.is_many());
        if let Ok(pieces @ Some((_, count))) = verdict {
            self.renames.add(request, is_many || count > 1, pieces);
            for waiting in &mut self.waiting {
                waiting.request = waiting.request.renamed(|id| self.renames.true_id(id));
            }
        }
        is_many
    }

    /// Gives up on the requests that have waited too long at `now`, and says whether there were any.
    pub(super) fn expire(&mut self, now: u64, notices: &mut Notices) -> bool {
        let before = self.len();
        self.give_up(|waiting| now.saturating_sub(waiting.asked_at) >= TIMEOUT_MS, notices);
        self.len() < before
    }

    pub(super) fn abandon(&mut self, notices: &mut Notices) {
        self.give_up(|_| true, notices);
    }

    fn give_up(&mut self, is_lost: impl Fn(&Waiting) -> bool, notices: &mut Notices) {
        while let Some(lost) = self.waiting.pop_front_if(|waiting| is_lost(waiting)) {
            if !lost.undone {
                notices.tell(Notice::TimedOut { request: lost.number });
            }
        }
    }

    /// Predicts every request anew on a copy of the confirmed zone.
    pub(super) fn replay(&mut self, zone: &mut Zone, player: u64, notices: &mut Notices) {
        for waiting in self.waiting.iter_mut().filter(|waiting| !waiting.undone) {
            // A move that is blocked now may be free by the time that the server takes it, so it stays.
            if let Err(error) = waiting.predict(zone, player)
                && !waiting.request.is_move()
            {
                waiting.undone = true;
                let why = error.refusal().unwrap_or(Refusal::Denied);
                notices.tell(Notice::RolledBack { request: waiting.number, why });
            }
        }
    }

    /// A report with as many requests as one holds.
    pub(super) fn report(&self) -> Report {
        let first = self.waiting.front().map_or(self.last_number + 1, |waiting| waiting.number);
        let (mut report, mut said) = (Report { first, ..Report::default() }, 0);
        for waiting in self.waiting.iter().take(MAX_LISTED) {
            said += waiting.message.len();
            if said > 2 * MAX_SAID_BYTES {
                break;
            }
            report.requests.push((waiting.request, waiting.version));
            report.messages.extend((waiting.request == Request::Message).then(|| waiting.message.clone()));
        }
        report
    }
}

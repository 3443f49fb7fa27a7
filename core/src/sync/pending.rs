//! The requests that the server has not answered, and replaying them.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::notice::{Notice, Notices};
use super::wire::MAX_LISTED;
use super::{Outcome, Request, predicted_id};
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

#[derive(Clone, Copy, Debug)]
struct Waiting {
    number: u32,
    request: Request,
    version: u32,
    asked_at: u64,
    /// Its rollback has been told. It is still sent, since the server takes requests only in order.
    undone: bool,
}

impl Waiting {
    fn predict(&self, zone: &mut Zone, player: u64) -> Result<Outcome, Error> {
        zone.world_mut().next_id = predicted_id(self.number).key();
        self.request.perform(zone, player, self.version)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    /// Their numbers are consecutive.
    waiting: VecDeque<Waiting>,
    last_number: u32,
    /// The predicted and the true id of the latest confirmed pieces, since a caller may still hold the first.
    renamed: VecDeque<(PieceId, PieceId)>,
}

impl Pending {
    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn true_id(&self, predicted: PieceId) -> Option<PieceId> {
        self.renamed.iter().find(|pair| pair.0 == predicted).map(|pair| pair.1)
    }

    /// Predicts a request on what is shown, and keeps it if that works.
    pub(super) fn ask(
        &mut self,
        shown: &mut Zone,
        player: u64,
        request: Request,
        now: u64,
    ) -> Result<Asked, Error> {
        let number = self.last_number.checked_add(1).filter(|_| self.len() < MAX_PENDING);
        let number = number.ok_or(Refusal::RateLimited)?;
        let request = request.renamed(|id| self.true_id(id));
        let version = request.piece().and_then(|id| shown.world().piece(id)).map_or(0, |piece| piece.version);
        let waiting = Waiting { number, request, version, asked_at: now, undone: false };
        let outcome = waiting.predict(shown, player)?;
        self.last_number = number;
        self.waiting.push_back(waiting);
        Ok(Asked { request: number, outcome })
    }

    /// Takes the server's answer. Answers come in order, so earlier requests will never get one.
    pub(super) fn answer(
        &mut self,
        request: u32,
        verdict: Result<Option<PieceId>, Refusal>,
        notices: &mut Notices,
    ) {
        self.give_up(|waiting| waiting.number < request, notices);
        let answered = self.waiting.pop_front_if(|waiting| waiting.number == request);
        match verdict {
            Ok(piece) => notices.tell(Notice::Confirmed { request, piece }),
            Err(why) if answered.is_some_and(|waiting| !waiting.undone) => {
                notices.tell(Notice::RolledBack { request, why });
            }
            Err(_) => {}
        }
        if let Ok(Some(piece)) = verdict {
            let predicted = predicted_id(request);
            for waiting in &mut self.waiting {
                waiting.request = waiting.request.renamed(|id| (id == predicted).then_some(piece));
            }
            self.renamed.truncate(MAX_PENDING - 1);
            self.renamed.push_front((predicted, piece));
        }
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

    /// The first request's number, and as many requests as a report holds.
    pub(super) fn listed(&self) -> (u32, Vec<(Request, u32)>) {
        let first = self.waiting.front().map_or(self.last_number.saturating_add(1), |waiting| waiting.number);
        (
            first,
            self.waiting.iter().take(MAX_LISTED).map(|waiting| (waiting.request, waiting.version)).collect(),
        )
    }
}

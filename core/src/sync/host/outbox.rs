//! What one client has yet to get or to acknowledge.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::sync::wire::ToClient;

/// A missing part is sent again at most this often, in milliseconds.
const RESEND_EVERY: u64 = 200;

#[derive(Clone, Debug)]
struct Kept {
    message: Vec<u8>,
    /// It is not sent until this save is durable.
    save: u64,
    resent_at: Option<u64>,
    is_missing: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Outbox {
    kept: VecDeque<Kept>,
    /// The number of the first part kept.
    oldest: u64,
    /// How many of those kept have been sent.
    sent: usize,
    any_missing: bool,
    /// The bytes of all parts kept, and of those not sent yet.
    pub bytes: usize,
    pub unsent_bytes: usize,
}

impl Outbox {
    /// Cuts a batch into parts whose messages have at most `most` bytes.
    pub(super) fn push(&mut self, batch: &[u8], restarts: bool, save: u64, most: usize) {
        let parts = batch.chunks(most - ToClient::PART_OVERHEAD);
        let count = parts.len();
        for (index, bytes) in parts.enumerate() {
            let (number, restarts, last) = (self.next_number(), restarts && index == 0, index + 1 == count);
            let message = ToClient::Part { number, restarts, last, bytes }.encode();
            self.bytes += message.len();
            self.unsent_bytes += message.len();
            self.kept.push_back(Kept { message, save, resent_at: None, is_missing: false });
        }
    }

    /// The number that the next part will get.
    pub(super) fn next_number(&self) -> u64 {
        self.oldest + self.kept.len() as u64
    }

    /// Every part below this has been sent or given up.
    pub(super) fn sent(&self) -> u64 {
        self.oldest + self.sent as u64
    }

    pub(super) fn awaits_ack(&self) -> bool {
        self.sent > 0
    }

    /// Drops the parts that the client has applied, and says whether there were any.
    pub(super) fn acknowledge(&mut self, applied: u64) -> bool {
        let count = applied.saturating_sub(self.oldest).min(self.sent as u64) as usize;
        self.bytes -= self.kept.drain(..count).map(|kept| kept.message.len()).sum::<usize>();
        (self.oldest, self.sent) = (self.oldest + count as u64, self.sent - count);
        count > 0
    }

    /// Notes that a part has not arrived. For one that was given up, the part that restarts the stream stands in.
    pub(super) fn miss(&mut self, number: u64, now: u64) {
        let index = number.saturating_sub(self.oldest);
        if index < self.sent as u64 {
            let kept = &mut self.kept[index as usize];
            kept.is_missing |= kept.resent_at.is_none_or(|then| now - then >= RESEND_EVERY);
            self.any_missing |= kept.is_missing;
        }
    }

    /// Gives up on everything kept. The next batch must restart the stream.
    pub(super) fn give_up(&mut self) {
        *self = Self { oldest: self.next_number(), ..Self::default() };
    }

    /// Sends what is missing and then what is durable, for as long as the allowance of bytes lasts.
    pub(super) fn send(
        &mut self,
        durable: u64,
        now: u64,
        allowance: &mut usize,
        mut send: impl FnMut(Vec<u8>),
    ) {
        let mut afford = |kept: &Kept| {
            let left = allowance.checked_sub(kept.message.len());
            left.map(|left| *allowance = left).inspect(|()| send(kept.message.clone())).is_some()
        };
        if self.any_missing {
            for kept in self.kept.iter_mut().take(self.sent).filter(|kept| kept.is_missing) {
                if !afford(kept) {
                    return;
                }
                (kept.is_missing, kept.resent_at) = (false, Some(now));
            }
            self.any_missing = false;
        }
        while let Some(kept) = self.kept.get(self.sent).filter(|kept| kept.save <= durable && afford(kept)) {
            self.unsent_bytes -= kept.message.len();
            self.sent += 1;
        }
    }
}

//! The game's own messages to one client. Each is kept until it is acknowledged, so a restart of the stream loses none.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::Error;
use crate::sync::wire::{Delta, MAX_NEWS_BYTES};

/// The most bytes of messages that wait for one client, where each counts as 64 more than it has.
const MAX_WAITING: usize = 1 << 20;
const OVERHEAD: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Mail {
    /// Each message, and the number of parts that a client has applied once it has that.
    kept: VecDeque<(Vec<u8>, u64)>,
    /// The number of the first one kept.
    oldest: u64,
    /// How many of those kept are in a batch.
    written: usize,
    bytes: usize,
}

impl Mail {
    pub(super) fn post(&mut self, message: &[u8]) -> Result<(), Error> {
        if message.len() > MAX_NEWS_BYTES || self.bytes + message.len() > MAX_WAITING {
            return Err(Error::limit(format_args!(
                "the message is past the limit of {MAX_NEWS_BYTES} bytes, or of {MAX_WAITING} that wait for one client"
            )));
        }
        self.bytes += message.len() + OVERHEAD;
        self.kept.push_back((message.into(), u64::MAX));
        Ok(())
    }

    /// The messages for the next batch. One that `restarts` the stream has them all.
    pub(super) fn unwritten(&mut self, restarts: bool) -> impl Iterator<Item = Delta<'_>> {
        let first = core::mem::replace(&mut self.written, self.kept.len());
        let all = self.kept.iter_mut().zip(self.oldest..).skip(if restarts { 0 } else { first });
        all.map(|((bytes, part), number)| {
            *part = u64::MAX;
            Delta::Message { number, bytes }
        })
    }

    /// Notes the part that follows the batch which has just been written.
    pub(super) fn went_before(&mut self, part: u64) {
        self.kept.iter_mut().rev().take_while(|it| it.1 == u64::MAX).for_each(|it| it.1 = part);
    }

    pub(super) fn acknowledge(&mut self, applied: u64) {
        while let Some((message, _)) = self.kept.pop_front_if(|it| it.1 <= applied) {
            (self.oldest, self.written) = (self.oldest + 1, self.written - 1);
            self.bytes -= message.len() + OVERHEAD;
        }
    }
}

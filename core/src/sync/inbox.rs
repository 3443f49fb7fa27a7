//! Puts the parts that arrive back in order, and knows which are missing.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::wire::MAX_LISTED;
use crate::Error;

/// The most bytes that wait to be applied. A server gives up on a client long before.
const MAX_BACKLOG: usize = 64 << 20;
/// Parts further ahead than this are dropped, and asked for later.
const MAX_AHEAD: u64 = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub number: u64,
    pub restarts: bool,
    pub last: bool,
    pub bytes: Vec<u8>,
}

/// The deltas of one tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    pub bytes: Vec<u8>,
    /// How many of the bytes have been applied.
    pub read: usize,
    pub restarts: bool,
    /// The number of the part after its last.
    pub end: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Inbox {
    /// The first part that has not come.
    next: u64,
    /// Every part below this is known to have been sent.
    sent: u64,
    /// Those that came early, sorted.
    early: VecDeque<Part>,
    open: Batch,
    whole: VecDeque<Batch>,
    bytes: usize,
}

impl Inbox {
    /// Takes a part, in any order and any number of times. Fails if too much is waiting.
    pub(super) fn accept(&mut self, part: Part) -> Result<(), Error> {
        if part.number < self.next || part.number == u64::MAX {
            return Ok(());
        }
        if part.restarts {
            // The server has given up on whatever is missing before this.
            self.early.retain(|early| early.number > part.number);
            (self.next, self.open) = (part.number, Batch { restarts: true, ..Batch::default() });
            self.bytes = self.early.iter().map(|part| part.bytes.len()).sum::<usize>()
                + self.whole.iter().map(|batch| batch.bytes.len()).sum::<usize>();
        }
        if self.bytes + part.bytes.len() > MAX_BACKLOG || self.whole.len() as u64 > MAX_AHEAD {
            return Err(Error::limit(
                "too many messages are waiting: the replica needs an update each frame",
            ));
        }
        self.note_sent(part.number + 1);
        if part.number - self.next < MAX_AHEAD
            && let Err(index) = self.early.binary_search_by_key(&part.number, |early| early.number)
        {
            self.bytes += part.bytes.len();
            self.early.insert(index, part);
        }
        while let Some(part) = self.early.pop_front_if(|part| part.number == self.next) {
            self.next += 1;
            self.open.bytes.extend_from_slice(&part.bytes);
            if part.last {
                self.whole.push_back(Batch { end: self.next, ..core::mem::take(&mut self.open) });
            }
        }
        Ok(())
    }

    pub(super) fn note_sent(&mut self, sent: u64) {
        self.sent = self.sent.max(sent);
    }

    /// The oldest batch that is whole.
    pub(super) fn front(&mut self) -> Option<&mut Batch> {
        self.whole.front_mut()
    }

    pub(super) fn pop(&mut self) {
        self.bytes -= self.whole.pop_front().map_or(0, |batch| batch.bytes.len());
    }

    pub(super) fn has_gap(&self) -> bool {
        self.next < self.sent
    }

    /// The first few parts that were sent and have not come.
    pub(super) fn missing(&self) -> Vec<u64> {
        let mut early = self.early.iter().map(|part| part.number).peekable();
        (self.next..self.sent).filter(|number| early.next_if_eq(number).is_none()).take(MAX_LISTED).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

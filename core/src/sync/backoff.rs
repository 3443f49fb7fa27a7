//! How long a client waits before it joins again.

use crate::store::Digest;

/// The first and the longest wait, in milliseconds. A connection that has lasted as long starts them anew.
const FIRST: u64 = 500;
const LONGEST: u64 = 30_000;
/// The longest wait of a client that has several addresses to go through.
const LONGEST_OF_SEVERAL: u64 = 2000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Backoff {
    /// When the server let the client in.
    pub joined_at: Option<u64>,
    /// How many connections have failed in a row.
    failures: u32,
}

impl Backoff {
    /// Notes the end of a connection, and gives the wait: up to half less than is due, by the time and the player.
    pub(super) fn fail(&mut self, now: u64, player: u64, has_several: bool) -> u64 {
        let has_lasted = self.joined_at.take().is_some_and(|then| now.saturating_sub(then) >= LONGEST);
        self.failures = if has_lasted { 1 } else { self.failures.saturating_add(1) };
        let wait = (FIRST << (self.failures - 1).min(16)).min(if has_several {
            LONGEST_OF_SEVERAL
        } else {
            LONGEST
        });
        wait - Digest::new().add(now).add(player).finish() % (wait / 2)
    }
}

//! Where a client finds its player, in a world of several hosts.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher;

use super::wire::{MAX_ADDRESS_BYTES, MAX_ADDRESSES};

/// A client that is sent on so many times in a row, and let in nowhere, takes that for a failure.
const MAX_REDIRECTS: u8 = 4;

/// A secret by which a host knows a player again.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permit {
    /// Whose it is.
    pub player: u64,
    /// Nobody must be able to guess it.
    pub key: u128,
}

impl fmt::Debug for Permit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permit").field("player", &self.player).finish_non_exhaustive()
    }
}

impl Permit {
    /// What a guest's credential claims; `None` for any other token.
    pub fn of_guest(token: &str) -> Option<Self> {
        let (player, key) = token.strip_prefix("guest-")?.split_once('-')?;
        Some(Self { player: player.parse().ok()?, key: u128::from_str_radix(key, 16).ok()? })
    }

    /// What to keep in its place. It is keyed by the secret, so a save or a store does not give that away.
    pub fn lock(self) -> u64 {
        SipHasher::new_with_key(&self.key.to_le_bytes()).hash(b"guest")
    }
}

/// Whether a client would follow an address: it is a WebSocket's, in printable ASCII, and within [`MAX_ADDRESS_BYTES`].
pub fn is_address(address: &str) -> bool {
    let rest = address.strip_prefix("ws://").or_else(|| address.strip_prefix("wss://"));
    address.len() <= MAX_ADDRESS_BYTES
        && rest.is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_graphic()))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    addresses: Vec<String>,
    /// Which is in use. The one after the last is the address that the game gave.
    current: usize,
    redirects: u8,
    pub permit: Option<Permit>,
}

impl Route {
    pub(super) fn address(&self) -> Option<&str> {
        self.addresses.get(self.current).map(String::as_str)
    }

    pub(super) fn is_known(&self) -> bool {
        !self.addresses.is_empty()
    }

    /// Takes the word of a host that has let the client in.
    pub(super) fn learn(&mut self, addresses: Vec<String>) {
        self.addresses = addresses.into_iter().filter(|it| is_address(it)).take(MAX_ADDRESSES).collect();
        (self.current, self.redirects) = (0, 0);
    }

    /// Takes that of one that has not, and says whether to follow it at once.
    pub(super) fn redirect(&mut self, addresses: Vec<String>) -> bool {
        let redirects = self.redirects + 1;
        self.learn(addresses);
        self.redirects = redirects % (MAX_REDIRECTS + 1);
        self.redirects > 0
    }

    pub(super) fn try_next(&mut self) {
        self.current = (self.current + 1) % (self.addresses.len() + 1);
    }
}

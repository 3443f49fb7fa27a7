//! Who a client is, and how a guest stays the same player.

use alloc::format;
use alloc::string::String;

use siphasher::sip::SipHasher;

use crate::zone::Spawn;
use crate::{Place, Zone};

/// Guests' ids are from here to twice this: far from those that a game counts out, and exact in JSON.
const FIRST_GUEST: u64 = 1 << 41;

/// Who a client is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The id of the player's entity, and the owner of what the player builds.
    pub id: u64,
    /// The player first appears here, or at the nearest place with a way out if this has none, and goes on leaving. If
    /// the game has spawned the entity itself, this is not used, and the entity stays.
    pub spawn: Spawn,
    /// Whether a player who has been here before comes back where they left, and not at the spawn. On by default.
    pub returns: bool,
    /// A guest's secret.
    key: Option<u128>,
}

impl Player {
    /// A player of the default body, in no group.
    pub const fn new(id: u64, at: Place) -> Self {
        Self { id, spawn: Spawn::new(at), returns: true, key: None }
    }

    /// The guest whose credential a token is. For any other token it is a new guest, whose client is given a credential.
    ///
    /// Nobody must be able to guess the numbers that `draw` gives.
    pub fn guest(zone: &Zone, token: &str, at: Place, mut draw: impl FnMut() -> u64) -> Self {
        let claimed = token.strip_prefix("guest-").and_then(|rest| rest.split_once('-'));
        let claimed = claimed.and_then(|(id, key)| id.parse().ok().zip(u128::from_str_radix(key, 16).ok()));
        let known =
            claimed.filter(|&(id, key)| zone.profile(id).is_some_and(|it| it.lock == Some(lock(key))));
        let (id, key) = known.unwrap_or_else(|| {
            let is_free = |id: &u64| {
                zone.profile(*id).is_none() && zone.entity(*id).is_none() && zone.pieces_owned(*id) == 0
            };
            let first = draw() % FIRST_GUEST;
            let id = (first..).map(|id| FIRST_GUEST + id % FIRST_GUEST).find(is_free).unwrap_or(FIRST_GUEST);
            (id, u128::from(draw()) << 64 | u128::from(draw()))
        });
        Self { key: Some(key), ..Self::new(id, at) }
    }

    pub(super) fn credential(&self) -> Option<String> {
        self.key.map(|key| format!("guest-{}-{key:032x}", self.id))
    }

    pub(super) fn lock(&self) -> Option<u64> {
        self.key.map(lock)
    }
}

/// It is keyed by the secret, so a save or a store does not give that away.
fn lock(key: u128) -> u64 {
    SipHasher::new_with_key(&key.to_le_bytes()).hash(b"guest")
}

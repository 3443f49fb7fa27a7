//! Who a client is, and how a guest stays the same player.

use alloc::format;
use alloc::string::String;

use crate::sync::Permit;
use crate::zone::{Entity, Spawn};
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
    /// In a world of several hosts, what the client is given to be known by at the others.
    pub permit: Option<Permit>,
    /// The entity as another zone has just let it go. It goes before `spawn` and `returns`.
    pub arrival: Option<Entity>,
    /// Whether the client [holds its chunks](crate::sync::wire::Resume::keeps_world) already.
    pub keeps_world: bool,
    /// A guest's secret.
    key: Option<u128>,
}

impl Player {
    /// A player of the default body, in no group.
    pub const fn new(id: u64, at: Place) -> Self {
        Self {
            id,
            spawn: Spawn::new(at),
            returns: true,
            permit: None,
            arrival: None,
            keeps_world: false,
            key: None,
        }
    }

    /// The guest whose credential a token is. For any other token it is a new guest, whose client is given a credential.
    ///
    /// Nobody must be able to guess the numbers that `draw` gives.
    pub fn guest(zone: &Zone, token: &str, at: Place, mut draw: impl FnMut() -> u64) -> Self {
        let fits =
            |claimed: &Permit| zone.profile(claimed.player).is_some_and(|it| it.lock == Some(claimed.lock()));
        let known = Permit::of_guest(token).filter(fits).map(|it| (it.player, it.key));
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
        self.key.map(|key| Permit { player: self.id, key }.lock())
    }
}

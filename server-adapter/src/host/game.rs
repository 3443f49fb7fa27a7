//! What a host asks of the game, and of whatever stores the zone.

use std::hash::{BuildHasher, RandomState};

use wallwalk_core::sync::{Outcome, Request};
use wallwalk_core::zone::{Entity, Spawn};
use wallwalk_core::{Place, Zone};

/// Who a client is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The id of the player's entity, and the owner of what the player builds.
    pub id: u64,
    /// The player appears here, or at the nearest place with a way out if this has none, and goes on leaving. If
    /// the game has spawned the entity itself, this is not used, and the entity stays.
    pub spawn: Spawn,
}

impl Player {
    /// A player of the default body, in no group.
    pub const fn new(id: u64, at: Place) -> Self {
        Self { id, spawn: Spawn::new(at) }
    }
}

/// The game's say in who joins and what they may do. All of it is called on the thread that ticks.
pub trait Game: Send {
    /// Who a token stands for, or why it is refused, in words that the client gets.
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String>;

    /// Whether a request may go to the rules; if not, it is refused as `vetoed`. Look for the kit here.
    fn allow(&mut self, _zone: &Zone, _player: u64, _request: &Request) -> bool {
        true
    }

    /// A request has been carried out, straight after `allow`. Charge the kit here: the rules may have refused it.
    fn done(&mut self, _zone: &mut Zone, _player: u64, _request: &Request, _outcome: Outcome) {}

    /// A player has left from this place.
    fn left(&mut self, _zone: &mut Zone, _player: Entity) {}
}

/// A game that believes everyone, for one machine or a transport that has checked the player already.
///
/// A token is the player's id in decimal, or empty for a new one.
#[derive(Clone, Copy, Debug)]
pub struct Guests {
    spawn: Place,
}

impl Guests {
    /// Guests who appear near this place.
    pub const fn at(spawn: Place) -> Self {
        Self { spawn }
    }
}

impl Game for Guests {
    fn admit(&mut self, _: &Zone, token: &str) -> Result<Player, String> {
        // Drawn and not counted, so that a guest does not inherit what one built before a restart.
        let id = match token {
            "" => 1 << 41 | RandomState::new().hash_one(()) >> 23,
            id => {
                id.parse().map_err(|_| "this server has no secret, so a token is empty or a player's id")?
            }
        };
        Ok(Player::new(id, self.spawn))
    }
}

/// Keeps a zone through a crash. No method may wait for the disk.
pub trait Storage: Send {
    /// Starts to save the zone as it is now, and returns a number above that of every earlier save.
    fn save(&mut self, zone: &Zone) -> u64;

    /// The number of the latest save that a crash would not undo; at first 0.
    fn durable(&self) -> u64;

    /// Why saving fails, for as long as it does.
    fn fault(&self) -> Option<String>;
}

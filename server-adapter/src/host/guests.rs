//! A game that lets everyone in.

use wallwalk_core::{Place, Zone};

use super::{Game, Player};

/// A game that believes everyone, for one machine or a transport that has checked the player already.
///
/// A token is empty for a new guest, a guest's credential, or the id in decimal of any player who is not a guest.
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
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        if token.is_empty() || token.starts_with("guest-") {
            let mut drawn = Ok(());
            let draw = || getrandom::u64().unwrap_or_else(|cause| (drawn = Err(cause), 0).1);
            let guest = Player::guest(zone, token, self.spawn, draw);
            return drawn
                .map(|()| guest)
                .map_err(|cause| format!("the server cannot draw a credential: {cause}"));
        }
        let wrong = "this server has no secret, so a token is empty, a guest's credential or a player's id";
        let id = token.parse().map_err(|_| wrong)?;
        if zone.profile(id).is_some_and(|profile| profile.lock.is_some()) {
            return Err(format!("player {id} is a guest, and joins only with the credential"));
        }
        Ok(Player::new(id, self.spawn))
    }
}

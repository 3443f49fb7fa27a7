//! What a host asks of the game.

use alloc::string::String;
use alloc::vec::Vec;

use super::{ClientId, Host, Player};
use crate::sync::{Outcome, Request};
use crate::zone::Entity;
use crate::{PieceId, Zone};

/// The game's say in who joins and what they may do. All of it is called on the thread that ticks.
pub trait Game: Send {
    /// Who a token stands for, or why it is refused, in words that the client gets.
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String>;

    /// Whether a request may go to the rules; if not, it is refused as `vetoed`. Look for the kit here.
    fn allow(&mut self, _zone: &Zone, _player: u64, _request: &Request) -> bool {
        true
    }

    /// The HP that a player's attack on a piece takes, if the rules let it land.
    fn damage(&mut self, zone: &Zone, _player: u64, _piece: PieceId) -> u32 {
        zone.rules().attack_damage
    }

    /// A request has been carried out, straight after `allow`. Charge the kit here: the rules may have refused it.
    /// What goes into [`Zone::set_player_bytes`] now is stored together with the change.
    fn done(&mut self, _zone: &mut Zone, _player: u64, _request: &Request, _outcome: Outcome) {}

    /// A player has sent a message of the game's own, which comes in its turn among the requests. It may have a reply.
    fn heard(&mut self, _zone: &mut Zone, _player: u64, _message: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// In a world of several hosts: a player has a seat who was admitted at another, so `admit` has not been asked here.
    fn arrived(&mut self, _zone: &mut Zone, _player: u64) {}

    /// A player has left from this place, for good or for another zone. Bytes that are set now go along.
    fn left(&mut self, _zone: &mut Zone, _player: Entity) {}
}

/// What a host waits for the game to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Question {
    /// Who is this token? Answer with [`Host::admit`].
    Admit { client: ClientId, token: String },
    /// May this request go to the rules? Answer with [`Host::rule`].
    Request { player: u64, request: Request },
    /// A player has sent this. [`Host::rule`] confirms it, or refuses it.
    Message { player: u64, message: Vec<u8> },
}

/// The game's word on a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// It is refused as `vetoed`.
    Veto,
    /// It goes to the rules.
    Allow,
    /// The same, and if it is an attack it takes so many HP.
    Damage(u32),
}

impl Host {
    /// The next thing that waits for the game, which stays the same until it is answered.
    pub fn question(&mut self, zone: &Zone) -> Option<Question> {
        let hello = self.queue.asked.is_none().then(|| self.next_hello()).flatten();
        hello.map(|(client, token)| Question::Admit { client, token }).or_else(|| self.next_request(zone))
    }

    /// The client and the token of the question that is open, if that is who someone is.
    #[cfg(feature = "op")]
    pub(crate) fn asked_token(&self) -> Option<(ClientId, String)> {
        self.entrance.asked.clone()
    }

    /// Has the game hear of those who have left, and admit those who have said hello.
    pub fn greet(&mut self, zone: &mut Zone, game: &mut dyn Game) {
        loop {
            core::mem::take(&mut self.departed).into_iter().for_each(|player| game.left(zone, player));
            self.seat_those_admitted(zone);
            match self.next_hello() {
                Some((client, token)) => {
                    let admission = game.admit(zone, &token);
                    self.take_admission(zone, client, admission);
                }
                None if self.departed.is_empty() => return,
                None => {}
            }
        }
    }

    /// [`greet`](Self::greet)s, and has the game rule on the requests whose turn has come.
    pub fn serve(&mut self, zone: &mut Zone, game: &mut dyn Game) {
        self.greet(zone, game);
        while let Some(question) = self.next_request(zone) {
            match question {
                Question::Request { player, request } => {
                    let ruling = match request {
                        _ if !game.allow(zone, player, &request) => Ruling::Veto,
                        Request::Attack { piece } => Ruling::Damage(game.damage(zone, player, piece)),
                        _ => Ruling::Allow,
                    };
                    if let Ok(outcome) = self.rule(zone, ruling) {
                        game.done(zone, player, &request, outcome);
                    }
                }
                Question::Message { player, message } => {
                    let reply = game.heard(zone, player, &message);
                    let is_lost = reply.is_some_and(|reply| self.say(player, &reply).is_err());
                    _ = self.rule(zone, Ruling::Allow);
                    if let Some(client) = self.client_of(player).filter(|_| is_lost) {
                        self.kick(zone, client, "the game's reply is past the limit on messages");
                    }
                }
                Question::Admit { .. } => {}
            }
        }
    }

    /// Hands over the players that have left, for a game that takes [questions](Self::question).
    pub fn take_departed(&mut self) -> Vec<Entity> {
        core::mem::take(&mut self.departed)
    }
}

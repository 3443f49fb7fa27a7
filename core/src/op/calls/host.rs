//! The server's end of replication, for a game that takes its questions one by one.

use alloc::boxed::Box;

use siphasher::sip::SipHasher;

use crate::op::prelude::*;
use crate::op::requests::{Asked, asked};
use crate::sync;
use crate::sync::host::{self, ClientId, Host, HostOptions, Player, Ruling};
use crate::zone::Spawn;
use crate::{Zone, ZoneEvent};

/// The fewest characters in `random`.
const LEAST_RANDOM: usize = 32;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(in crate::op) struct State(Option<Box<Hosting>>);

#[derive(Clone, Debug)]
struct Hosting {
    host: Host,
    spawn: Spawn,
    /// Whether the game rules on each token and request.
    game_decides: bool,
    /// Guests' credentials are this keyed hash of a count.
    dice: (SipHasher, u64),
}

impl State {
    pub(super) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn take_events(&mut self, zone: &mut Zone) -> Vec<ZoneEvent> {
        match &mut self.0 {
            Some(hosting) => hosting.host.take_events(zone),
            None => zone.take_events(),
        }
    }

    pub(super) fn ban(&mut self, zone: &mut Zone, player: u64, banned: bool) -> Result<(), Error> {
        match &mut self.0 {
            Some(hosting) => hosting.host.ban(zone, player, banned),
            None => zone.edit_profile(player, |profile| profile.banned = banned),
        }
    }
}

fn hosting<'a>(cx: &'a mut Context<'_>) -> Result<(&'a mut Hosting, &'a mut Zone), Error> {
    let hosting = cx.memory.hosting.0.as_deref_mut();
    Ok((hosting.ok_or_else(|| Error::invalid("there is no host: `host` comes first"))?, cx.zone.or_error()?))
}

impl Hosting {
    fn guest(&mut self, zone: &Zone, token: &str) -> Player {
        let (keyed, count) = &mut self.dice;
        let draw = || keyed.hash(&core::mem::replace(count, *count + 1).to_le_bytes());
        let mut guest = Player::guest(zone, token, self.spawn.at, draw);
        guest.spawn = self.spawn.clone();
        guest
    }
}

arguments! {
    /// Makes this world the server of whoever connects. From now on `host_tick` runs its ticks, as many a second as its rules say.
    pub struct HostOp {
        /// Where players first appear.
        at: Feet,
        /// At least 32 characters that nobody can guess, new each time. Guests' credentials are made from them.
        random: String,
        /// Whether the game rules on each token and request, with `host_ask` and `host_answer`. By default everyone is a guest, and only the rules decide.
        ask: Option<bool>,
        body: Option<BodyRef>,
        /// How many chunks a player holds each way: 4 by default.
        view: Option<u32>,
        /// The most players at once: 256 by default.
        max_players: Option<u32>,
        /// The most bytes in one message: 16,384 by default. Over UDP, set about 1,100.
        max_message: Option<u32>,
        /// The most bytes to one client in a tick: 32,768 by default.
        bytes_per_tick: Option<u32>,
        /// The most bytes of new chunks to all clients in a tick: 131,072 by default.
        chunk_bytes_per_tick: Option<u32>,
        rates: Option<Rates>,
    }

    /// How many requests of each sort a player may make in a second, up to 65,535. With 0 there are none.
    struct Rates {
        /// Pieces placed: 5 by default.
        placements: Option<u32>,
        /// Pieces removed: 10 by default.
        removals: Option<u32>,
        /// Rotations, upgrades, repairs, doors and claims together: 10 by default.
        changes: Option<u32>,
        /// Tile steps: 15 by default.
        steps: Option<u32>,
        /// Attacks: 4 by default.
        attacks: Option<u32>,
        /// Voxels dug: 4 by default.
        digs: Option<u32>,
        /// Messages of the game's own: 10 by default.
        messages: Option<u32>,
    }

    /// Notes a new connection to the host.
    pub struct HostConnectOp {}

    /// Takes one binary message from a client.
    pub struct HostReceiveOp {
        /// The connection's number.
        client: u64,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Forgets a connection that is lost, or with a `reason` sends its client away.
    pub struct HostDisconnectOp {
        /// The connection's number.
        client: u64,
        /// For the player to read.
        reason: Option<String>,
    }

    /// Gives the next thing that waits for the game's word. Answer each, until there is none, before every tick.
    pub struct HostAskOp {}

    /// Answers that question. A request is carried out at once, so charge for it if this is `ok`.
    pub struct HostAnswerOp {
        /// Whether to let the client in, or the request go to the rules: true by default.
        allow: Option<bool>,
        /// Why a client is not let in, for the player to read.
        reason: Option<String>,
        /// Who the client is. By default it is a guest.
        player: Option<NewId>,
        /// Where that player appears, in place of the host's spawn and of where the player left.
        at: Option<Feet>,
        body: Option<BodyRef>,
        /// The owners whose doors, claims and pieces that player may use.
        groups: Option<Vec<Owner>>,
        /// The HP that an attack takes: by default the rules' `attack_damage`.
        damage: Option<u32>,
    }

    /// Sends a player a message of the game's own, of up to 64 KB. It arrives once, after every change before it.
    pub struct HostSayOp {
        player: Id,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Runs one tick of the host and of its zone.
    pub struct HostTickOp {}

    /// Sends every client away, and ends the hosting.
    pub struct HostStopOp {}
}

answers! {
    /// A new connection.
    pub struct Connected {
        /// Its number.
        client: u64,
    }

    /// What a host waits for.
    pub struct Asking {
        /// The question, if there is one.
        question: Option<Question>,
    }

    /// What a host asks of the game.
    #[serde(tag = "question", rename_all = "snake_case")]
    enum Question {
        /// Who is the client with this `token`?
        Hello { client: u64, token: String },
        /// May a player's request go to the rules?
        Wish { player: Id, request: Asked },
        /// A player has sent a message of the game's own.
        Said { player: Id, bytes: Bytes },
    }

    /// What came of an answer.
    pub struct Ruled {
        /// The piece that was placed, changed or struck, or the first of several.
        piece: Option<PieceKey>,
        /// How many pieces were built.
        built: u32,
    }

    /// What a host has for its transport and for the game.
    pub struct Hosted {
        /// The messages to send, in order.
        send: Vec<Packet>,
        /// What has happened since the last tick.
        news: Vec<HostNews>,
    }

    /// A message for a client.
    struct Packet {
        /// The connection's number.
        client: u64,
        /// The message.
        bytes: Bytes,
        /// Whether to close the connection after it.
        close: bool,
    }

    /// What has happened at a host.
    #[serde(tag = "news", rename_all = "snake_case")]
    enum HostNews {
        /// A client has a seat, as this player.
        Seated { client: u64, player: Id },
        /// A connection has ended. `why` is a word such as `left` or `lost`.
        Ended { client: u64, player: Option<Id>, why: &'static str, detail: String },
        /// A player's request was refused.
        Refused { player: Id, why: Refusal },
        /// A player has sent a message of the game's own, to a host that does not `ask`.
        Heard { player: Id, bytes: Bytes },
    }
}

impl Rates {
    fn or_usual(&self) -> Result<sync::Rates, Error> {
        let rate = |given: Option<u32>, usual: u16| {
            given
                .map_or(Ok(usual), u16::try_from)
                .map_err(|_| Error::invalid("a rate is at most 65,535 a second"))
        };
        let usual = sync::Rates::default();
        Ok(sync::Rates {
            placements: rate(self.placements, usual.placements)?,
            removals: rate(self.removals, usual.removals)?,
            changes: rate(self.changes, usual.changes)?,
            steps: rate(self.steps, usual.steps)?,
            attacks: rate(self.attacks, usual.attacks)?,
            digs: rate(self.digs, usual.digs)?,
            messages: rate(self.messages, usual.messages)?,
        })
    }
}

impl Operation for HostOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        if cx.memory.hosting.is_on() {
            return Err(Error::invalid("this world is a host already: `host_stop` comes first"));
        } else if self.random.len() < LEAST_RANDOM {
            return Err(Error::invalid(format_args!("`random` needs at least {LEAST_RANDOM} characters")));
        }
        let (usual, size) =
            (HostOptions::default(), |given: Option<u32>, usual| given.map_or(usual, |it| it as usize));
        let options = HostOptions {
            ticks_per_second: cx.zone.rules().ticks_per_second,
            rates: self.rates.as_ref().map_or(Ok(usual.rates), Rates::or_usual)?,
            view: self.view.unwrap_or(usual.view),
            max_players: size(self.max_players, usual.max_players),
            bytes_per_tick: size(self.bytes_per_tick, usual.bytes_per_tick),
            chunk_bytes_per_tick: size(self.chunk_bytes_per_tick, usual.chunk_bytes_per_tick),
            max_message: size(self.max_message, usual.max_message),
        };
        let spawn = Spawn { body: cx.body(&self.body)?, ..Spawn::new(self.at.place()?) };
        let [one, other] = [0, 1].map(|key| SipHasher::new_with_keys(key, 0).hash(self.random.as_bytes()));
        let (host, dice) =
            (Host::new(cx.zone.or_error()?, options)?, (SipHasher::new_with_keys(one, other), 0));
        cx.memory.hosting.0 =
            Some(Box::new(Hosting { host, spawn, game_decides: self.ask.unwrap_or(false), dice }));
        Ok(Done {})
    }
}

impl Operation for HostConnectOp {
    type Answer = Connected;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Connected, Error> {
        Ok(Connected { client: hosting(cx)?.0.host.connect().key() })
    }
}

impl Operation for HostReceiveOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let (hosting, zone) = hosting(cx)?;
        hosting.host.receive(zone, ClientId::from_key(self.client), self.data.bytes()?);
        Ok(Done {})
    }
}

impl Operation for HostDisconnectOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let ((hosting, zone), client) = (hosting(cx)?, ClientId::from_key(self.client));
        match &self.reason {
            Some(reason) => hosting.host.kick(zone, client, reason),
            None => hosting.host.disconnect(zone, client),
        }
        Ok(Done {})
    }
}

impl Operation for HostAskOp {
    type Answer = Asking;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Asking, Error> {
        let (hosting, zone) = hosting(cx)?;
        let question = hosting.host.question(zone).and_then(|question| match question {
            host::Question::Admit { client, token } => Some(Question::Hello { client: client.key(), token }),
            host::Question::Request { player, request } => {
                Some(Question::Wish { player: Id(player), request: asked(&request, zone)? })
            }
            host::Question::Message { player, message } => {
                Some(Question::Said { player: Id(player), bytes: Bytes(message) })
            }
        });
        Ok(Asking { question })
    }
}

impl Operation for HostAnswerOp {
    type Answer = Ruled;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Ruled, Error> {
        let body = self.body.as_ref().map(|_| cx.body(&self.body)).transpose()?;
        let (at, allows) = (self.at.map(Feet::place).transpose()?, self.allow.unwrap_or(true));
        let (hosting, zone) = hosting(cx)?;
        let Some((client, token)) = hosting.host.asked_token() else {
            let ruling =
                if allows { self.damage.map_or(Ruling::Allow, Ruling::Damage) } else { Ruling::Veto };
            let outcome = hosting.host.rule(zone, ruling)?;
            let built = outcome.placed().map_or(0, |it| it.1);
            return Ok(Ruled { piece: outcome.piece().map(Into::into), built });
        };
        let mut player = match self.player {
            Some(id) => Player::new(id.0, hosting.spawn.at),
            None => hosting.guest(zone, &token),
        };
        let groups = owners(self.groups.as_deref().unwrap_or_default());
        let usual = &hosting.spawn;
        player.spawn =
            Spawn { body: body.unwrap_or(usual.body), groups, ..Spawn::new(at.unwrap_or(usual.at)) };
        player.returns = at.is_none();
        let reason = || self.reason.clone().unwrap_or_else(|| "the game does not let this player in".into());
        hosting.host.admit(zone, client, allows.then_some(player).ok_or_else(reason));
        Ok(Ruled { piece: None, built: 0 })
    }
}

impl Operation for HostSayOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        hosting(cx)?.0.host.say(self.player.0, self.data.bytes()?).map(|()| Done {})
    }
}

impl Operation for HostTickOp {
    type Answer = Hosted;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Hosted, Error> {
        let ((hosting, zone), mut heard) = (hosting(cx)?, Vec::new());
        hosting.host.begin_tick(zone, false);
        while !hosting.game_decides
            && let Some(question) = hosting.host.question(zone)
        {
            if let host::Question::Admit { client, token } = question {
                let guest = hosting.guest(zone, &token);
                hosting.host.admit(zone, client, Ok(guest));
                continue;
            } else if let host::Question::Message { player, message } = question {
                heard.push(HostNews::Heard { player: Id(player), bytes: Bytes(message) });
            }
            _ = hosting.host.rule(zone, Ruling::Allow);
        }
        zone.tick();
        hosting.host.end_tick(zone, |_, _| 0);
        let send = hosting.host.take_outgoing(0);
        let mut hosted = Hosted::new(&mut hosting.host, send);
        hosted.news.extend(heard);
        Ok(hosted)
    }
}

impl Operation for HostStopOp {
    type Answer = Hosted;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Hosted, Error> {
        let (hosting, zone) = hosting(cx)?;
        let send = hosting.host.stop(zone, 0);
        let hosted = Hosted::new(&mut hosting.host, send);
        cx.memory.hosting.0 = None;
        Ok(hosted)
    }
}

impl Hosted {
    fn new(host: &mut Host, send: Vec<host::Outgoing>) -> Self {
        use host::HostNotice::*;
        host.take_departed();
        let packet =
            |it: host::Outgoing| Packet { client: it.client.key(), bytes: Bytes(it.bytes), close: it.close };
        let news = host.take_notices().into_iter().filter_map(|notice| match notice {
            Joined { client, player } => Some(HostNews::Seated { client: client.key(), player: Id(player) }),
            Closed { client, player, why, detail } => Some(HostNews::Ended {
                client: client.key(),
                player: player.map(Id),
                why: why.name(),
                detail,
            }),
            Answered { player, refused, .. } => Some(HostNews::Refused { player: Id(player), why: refused? }),
            Gap { .. } => None,
        });
        Self { news: news.collect(), send: send.into_iter().map(packet).collect() }
    }
}

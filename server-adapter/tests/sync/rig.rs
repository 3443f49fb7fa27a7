//! A host, its clients and the links between them, on a clock of their own.

use fastrand::Rng;
use wallwalk_core::build::Blueprint;
use wallwalk_core::sync::{Notice, Outcome, Replica, ReplicaOptions, Request, Status};
use wallwalk_core::zone::Rules;
use wallwalk_core::{
    Catalogue, Direction, Error, KindId, PieceId, Place, Placement, Turns, Voxel, World, Zone,
};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{ClientId, Game, Guests, Host, HostOptions};
use wallwalk_testkit::flat_world;

pub const SPAWN: Place = Place::new(8, 8, 255);
pub const TICK: u64 = 50;

/// One direction of a connection.
#[derive(Clone, Default)]
pub struct Link {
    /// In milliseconds, and up to `jitter` more, which reorders.
    pub delay: u64,
    pub jitter: u64,
    /// In hundredths.
    pub loss: u8,
    pub repeats: u8,
    pub bytes: usize,
    under_way: Vec<(u64, Vec<u8>)>,
}

impl Link {
    pub fn bad() -> Self {
        Self { delay: 300, jitter: 150, loss: 10, repeats: 10, ..Self::default() }
    }

    fn send(&mut self, bytes: Vec<u8>, now: u64, rng: &mut Rng) {
        self.bytes += bytes.len();
        for _ in 0..1 + u8::from(rng.u8(..100) < self.repeats) {
            if rng.u8(..100) >= self.loss {
                self.under_way.push((now + self.delay + rng.u64(..=self.jitter), bytes.clone()));
            }
        }
    }

    fn arrived(&mut self, now: u64) -> Vec<Vec<u8>> {
        self.under_way.sort_by_key(|&(due, _)| due);
        self.under_way.extract_if(.., |(due, _)| *due <= now).map(|(_, bytes)| bytes).collect()
    }
}

pub struct Peer {
    pub client: ClientId,
    pub replica: Replica,
    pub shown: Zone,
    pub up: Link,
    pub down: Link,
    pub notices: Vec<Notice>,
}

impl Peer {
    pub fn ask(&mut self, request: Request) -> Result<Outcome, Error> {
        self.replica.request(&mut self.shown, request).map(|asked| asked.outcome)
    }

    /// Places a piece on the ground, and returns its predicted id.
    pub fn place(&mut self, name: &str, x: i32, y: i32) -> Result<PieceId, Error> {
        match self.ask(Request::place(kind(name), Voxel::new(x, y, 1), Turns::new(0)))? {
            Outcome::Placed { piece, .. } => Ok(piece),
            other => panic!("a placement gave {other:?}"),
        }
    }

    pub fn say(&mut self, message: &[u8]) -> Result<u32, Error> {
        self.replica.say(&mut self.shown, message).map(|asked| asked.request)
    }

    /// The game's messages that have come.
    pub fn heard(&self) -> Vec<&[u8]> {
        self.notices
            .iter()
            .filter_map(|it| if let Notice::Message { bytes } = it { Some(&bytes[..]) } else { None })
            .collect()
    }

    pub fn step(&mut self, direction: Direction) -> Result<Outcome, Error> {
        self.ask(Request::Step { direction })
    }

    pub fn at(&self) -> Place {
        self.shown.entity(self.replica.player().unwrap()).unwrap().at
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }
}

pub struct Rig {
    pub host: Host,
    pub peers: Vec<Peer>,
    pub now: u64,
    pub rng: Rng,
}

pub fn kind(name: &str) -> KindId {
    static CATALOGUE: std::sync::LazyLock<Catalogue> = std::sync::LazyLock::new(Catalogue::builtin);
    CATALOGUE.kind_id(name).unwrap()
}

pub fn row(name: &str, origin: Voxel, apart: [i8; 3], count: u8) -> Request {
    Request::Row { kind: kind(name), origin, turns: Turns::new(0), material: None, owner: None, apart, count }
}

pub fn host(zone: Zone, game: impl Game + 'static, options: HostOptions) -> Host {
    let mut inline = ZoneOptions::default();
    inline.workers = 0;
    Host::new(wallwalk_server::Zone::new(zone, inline).unwrap(), game, options).unwrap()
}

pub fn view(chunks: u32) -> HostOptions {
    let mut options = HostOptions::default();
    options.view = chunks;
    options
}

impl Rig {
    pub fn new(host: Host) -> Self {
        Self { host, peers: Vec::new(), now: 0, rng: Rng::with_seed(1) }
    }

    pub fn on(world: World, options: HostOptions) -> Self {
        Self::new(host(Zone::new(world), Guests::at(SPAWN), options))
    }

    /// Level ground, with the players 1, 2 and so on joined over perfect links.
    pub fn flat(players: u64) -> Self {
        Self::on(flat_world(160, 255), view(1)).with(players)
    }

    pub fn with(mut self, players: u64) -> Self {
        (1..=players).for_each(|player| self.join(&player.to_string(), Link::default()));
        self.run(6);
        self.peers
            .iter_mut()
            .for_each(|peer| assert!(matches!(peer.take_notices()[..], [Notice::Joined { .. }])));
        self
    }

    pub fn join(&mut self, token: &str, link: Link) {
        let (catalogue, mut options) =
            (self.host.zone().world().catalogue().clone(), ReplicaOptions::default());
        options.token = token.into();
        self.peers.push(Peer {
            client: self.host.connect(),
            replica: Replica::new(&catalogue, options).unwrap(),
            shown: Zone::new(World::new(catalogue)),
            up: link.clone(),
            down: link,
            notices: Vec::new(),
        });
    }

    pub fn world(&mut self) -> &mut World {
        self.host.zone_mut().world_mut()
    }

    pub fn set_rules(&mut self, change: impl FnOnce(&mut Rules)) {
        let mut rules = self.host.zone().rules();
        change(&mut rules);
        self.host.zone_mut().set_rules(rules).unwrap();
    }

    /// Lets players attack, dig and claim, and offers the shipped house.
    pub fn allow_all(&mut self) {
        self.set_rules(|rules| (rules.attack, rules.dig, rules.claim) = (true, true, true));
        self.host.zone_mut().offer(Blueprint::shipped("house").unwrap()).unwrap();
    }

    /// Has the game itself build a piece.
    pub fn build(&mut self, name: &str, x: i32, y: i32, z: i32) -> PieceId {
        self.world().place(&Placement::new(kind(name), Voxel::new(x, y, z))).unwrap().id
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.now += TICK;
            for peer in &mut self.peers {
                peer.down.arrived(self.now).iter().for_each(|bytes| peer.replica.receive(bytes).unwrap());
                if let Some(bytes) = peer.replica.update(&mut peer.shown, self.now) {
                    peer.up.send(bytes, self.now, &mut self.rng);
                }
                peer.notices.extend(peer.replica.take_notices());
                peer.up.arrived(self.now).iter().for_each(|bytes| self.host.receive(peer.client, bytes));
            }
            self.host.tick();
            for message in self.host.take_outgoing() {
                assert!(message.bytes.len() <= self.host.options().max_message);
                if let Some(peer) = self.peers.iter_mut().find(|peer| peer.client == message.client) {
                    peer.down.send(message.bytes, self.now, &mut self.rng);
                }
            }
        }
    }

    /// Asserts that every client shows exactly what the server has in its chunks, and nothing else.
    #[track_caller]
    pub fn assert_agree(&self) {
        let zone = self.host.zone();
        for peer in &self.peers {
            let (player, chunks) = (peer.replica.player(), peer.replica.chunks());
            assert_eq!(
                (peer.replica.status(), peer.replica.pending()),
                (Status::Live, 0),
                "player {player:?}"
            );
            assert!(chunks.len() >= (2 * self.host.options().view as usize + 1).pow(2));
            for world in [peer.shown.world(), peer.replica.confirmed().world()] {
                for &chunk in chunks {
                    assert_eq!(
                        world.chunk_hash(chunk),
                        zone.world().chunk_hash(chunk),
                        "{player:?}, {chunk:?}"
                    );
                }
            }
            let mut pieces: Vec<_> =
                chunks.iter().flat_map(|&chunk| zone.world().pieces_in_chunk(chunk)).collect();
            pieces.sort_unstable();
            pieces.dedup();
            assert_eq!(peer.shown.world().piece_count(), pieces.len(), "player {player:?}");
            let places = |zone: &Zone| {
                zone.entities().map(|entity| (entity.id, entity.at, entity.character)).collect::<Vec<_>>()
            };
            let mut near = places(zone);
            near.retain(|(_, at, _)| chunks.contains(&at.tile().chunk()));
            assert_eq!(places(&peer.shown), near, "player {player:?}");
        }
    }
}

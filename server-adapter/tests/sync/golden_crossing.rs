//! Records a character who runs from one host's zone into another's, as the golden scenario `sync-crossing`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use wallwalk_core::op::{Answer, Session};
use wallwalk_core::sync::host::{ClientId, Host, Player};
use wallwalk_core::sync::{Permit, wire};
use wallwalk_core::zone::Entity;
use wallwalk_core::{
    Body, BodyId, Catalogue, ChunkPos, Insertion, PieceId, Place, Placement, TerrainBox, Territory, Tile,
    Voxel, World, Zone,
};
use wallwalk_server::host::Guests;

use crate::rig::{SPAWN, view};

const ADDRESSES: [&str; 2] = ["ws://west.example/ws", "wss://east.example/ws"];
const PERMIT: Permit = Permit { player: 7, key: 0x5eed };

struct Side {
    zone: Zone,
    host: Host,
    body: BodyId,
}

struct Recorder {
    sides: [Side; 2],
    /// The side that the client is connected to.
    link: (usize, ClientId),
    /// The player's home, and the entity as it was handed over.
    home: (usize, Option<Vec<u8>>),
    session: Session,
    now: u64,
    lines: Vec<String>,
}

fn side(index: usize, catalogue: &Catalogue) -> Side {
    let (mut zone, mut runner, chunk) =
        (Zone::new(World::new(catalogue.clone())), Body::default(), ChunkPos::new(index as i32 - 1, 0));
    zone.skip_ids(PieceId::from_key(1000 * (index as u64 + 1)), wallwalk_core::zone::ClaimId::from_key(1));
    let world = zone.world_mut();
    world.load(&TerrainBox::flat(Tile::new(-8, 0), Tile::new(7, 7), 255).unwrap()).unwrap();
    world.set_territory(Some(Territory::new(chunk, chunk).unwrap()));
    world.place(&Placement::new(catalogue.kind_id("block").unwrap(), Voxel::new(chunk.x, 6, 1))).unwrap();
    runner.free = true;
    let (body, mut host) = (world.register_body(runner).unwrap(), Host::new(&mut zone, view(1)).unwrap());
    host.set_addresses(vec![ADDRESSES[index].into(), "ws://standby.example/ws".into(), "file:///etc".into()]);
    Side { zone, host, body }
}

impl Recorder {
    #[track_caller]
    fn op(&mut self, mut op: Value, expect: Value) -> Answer {
        let answer = self.session.apply_json(&op.to_string()).unwrap();
        assert_eq!(answer.misses(expect.as_object().unwrap()), [""; 0], "{op}");
        op["expect"] = if op["op"] == "update" { answer.clone().into() } else { expect };
        self.lines.push(format!("  {op}"));
        answer
    }

    fn update(&mut self) {
        self.now += 125;
        let (answer, Side { zone, host, .. }) =
            (self.op(json!({"op": "update", "now": self.now}), json!({})), &mut self.sides[self.link.0]);
        answer
            .get("send")
            .and_then(Value::as_str)
            .inspect(|sent| host.receive(zone, self.link.1, &STANDARD.decode(sent).unwrap()));
    }

    /// A tick of the client's host, whose saves take no time unless they are `stuck`.
    fn tick(&mut self, stuck: bool) {
        let (index, Side { zone, host, body }) = (self.link.0, &mut self.sides[self.link.0]);
        host.begin_tick(zone, false);
        for hello in host.take_hellos() {
            let mut player = Player::new(7, Place::new(-1, 3, 255));
            (player.spawn.body, player.permit) = (*body, Some(PERMIT));
            player.keeps_world = hello.resume.is_some_and(|it| it.keeps_world && it.permit == PERMIT);
            match &mut self.home {
                (home, _) if *home != index => host.redirect(hello.client, vec![ADDRESSES[*home].into()]),
                (_, sent) => {
                    player.arrival = sent
                        .take()
                        .and_then(|it| wire::decode_entities(zone.world_mut(), &it).unwrap().pop());
                    host.let_in(zone, hello.client, Ok(player));
                }
            }
        }
        host.serve(zone, &mut Guests::at(SPAWN));
        zone.tick();
        if zone.entity(7).is_some_and(|it: Entity| !zone.world().owns(it.at.tile()))
            && let Some(entity) = host.hand_over(zone, 7, vec![ADDRESSES[1 - index].into()])
        {
            self.home = (1 - index, Some(wire::encode_entities(zone.world(), [entity])));
        }
        host.end_tick(zone, |_, _| 1 + u64::from(stuck));
        for message in host.take_outgoing(if stuck { 1 } else { 2 }) {
            self.op(json!({"op": "receive", "bytes": STANDARD.encode(message.bytes)}), json!({"ok": true}));
        }
        self.update();
    }

    #[track_caller]
    fn follow(&mut self, to: usize, status: &str) {
        self.op(
            json!({"op": "replica", "peek": true}),
            json!({"status": status, "retry_after": 0, "address": ADDRESSES[to]}),
        );
        self.op(json!({"op": "leave", "lost": true}), json!({"send": null}));
        self.op(json!({"op": "join", "again": true}), json!({"ok": true}));
        self.link = (to, self.sides[to].host.connect());
        self.update();
    }

    fn run_east(&mut self, inputs: usize) {
        (0..inputs).for_each(|_| {
            _ = self.op(
                json!({"op": "request", "do": "input", "toward": [1, 0, 0], "jump": true}),
                json!({"ok": true}),
            )
        });
    }
}

#[test]
fn a_character_crosses_in_mid_jump_and_nothing_is_rolled_back() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../golden/scenarios/pieces.yml");
    let catalogue = Catalogue::read("pieces.yml", &std::fs::read(file).unwrap()).unwrap();
    let mut sides = [0, 1].map(|index| side(index, &catalogue));
    let pieces = sides
        .each_ref()
        .map(|side| side.zone.world().pieces().map(|it| Insertion::from(&it)).collect::<Vec<_>>());
    sides
        .iter_mut()
        .zip(pieces.iter().rev())
        .for_each(|(side, theirs)| side.zone.world_mut().mirror_pieces(&[], theirs).unwrap());
    let (link, session) = ((1, sides[1].host.connect()), Session::new(catalogue));
    let mut game = Recorder { sides, link, home: (0, None), session, now: 0, lines: Vec::new() };

    game.op(json!({"op": "join", "token": "7"}), json!({"ok": true}));
    game.update();
    game.tick(false);
    game.follow(0, "joining");
    (0..2).for_each(|_| game.tick(false));
    game.op(json!({"op": "replica"}), json!({"chunks": 9, "notices": [{"notice": "joined", "player": 7}]}));
    game.op(json!({"op": "piece", "piece": 2000}), json!({"standing": true, "stability": 0}));
    let build = json!({"op": "request", "do": "place", "kind": "block", "at": [0, 5, 1]});
    game.op(build.clone(), json!({"ok": false, "why": "border"}));

    game.run_east(4);
    game.update();
    game.tick(true);
    game.run_east(2);
    game.op(json!({"op": "replica"}), json!({"pending": 6, "notices": []}));
    game.update();
    game.tick(false);
    game.follow(1, "live");
    game.run_east(2);
    (0..3).for_each(|_| game.tick(false));
    let confirmed: Vec<_> =
        (1..=8).map(|request| json!({"notice": "confirmed", "request": request})).collect();
    game.op(
        json!({"op": "replica"}),
        json!({"status": "live", "chunks": 9, "pending": 0, "notices": confirmed}),
    );
    assert_eq!(game.session.zone().entity(7), game.sides[1].zone.entity(7));
    assert!(game.sides[0].zone.is_mirrored(7) && game.sides[0].host.players().next().is_none());
    game.op(json!({"op": "piece", "piece": 2000}), json!({"stability": 1}));
    game.op(json!({"op": "piece", "piece": 1000}), json!({"standing": true, "stability": 0}));
    game.op(build, json!({"ok": true}));

    // When the link is lost it tries the standby, and then the address that the game gave.
    game.op(json!({"op": "leave", "lost": true}), json!({"send": null}));
    game.op(json!({"op": "replica"}), json!({"status": "closed", "address": "ws://standby.example/ws"}));
    game.op(json!({"op": "join", "again": true}), json!({"ok": true}));
    game.op(json!({"op": "leave", "lost": true}), json!({"send": null}));
    assert_eq!(game.op(json!({"op": "replica"}), json!({"status": "closed"})).get("address"), None);
    let about = "A client is sent to its player's zone, and follows its character over a border with its world and its unanswered inputs.";
    crate::golden::keep("sync-crossing", about, &game.lines);
}

//! Attacks, digging, claims, rows, blueprints and the game's messages, as a client asks for them.

use wallwalk_core::sync::{Notice, Outcome, Request};
use wallwalk_core::{Cause, Event, PieceId, Placement, Refusal, Tile, Turns, Voxel, Zone, ZoneEvent};
use wallwalk_server::host::{Game, Guests, Player};
use wallwalk_testkit::flat_world;

use crate::rig::{Rig, SPAWN, host, kind, row, view};

fn claim() -> Request {
    Request::Claim { from: Tile::new(0, 0), to: Tile::new(7, 7), owner: None }
}

fn house() -> Request {
    Request::Blueprint {
        offer: 0,
        tile: Tile::new(11, 11),
        z: None,
        turns: Turns::new(0),
        mirrored: false,
        owner: None,
    }
}

fn ghost(rig: &Rig, x: i32) -> Option<Refusal> {
    let verdict = rig.peers[0].shown.check(&Placement::new(kind("tile"), Voxel::new(x, 12, 1)), Some(1));
    verdict.err().map(|error| error.refusal().unwrap())
}

#[test]
fn attack_dig_and_claim_are_vetoed_until_the_game_allows_them() {
    let mut rig = Rig::flat(1);
    let (piece, at) = (rig.build("wall", 10, 8, 1), Voxel::new(8, 10, 0));
    rig.run(2);
    let requests = [Request::Attack { piece }, Request::Dig { at }, claim()];
    for request in requests {
        assert_eq!(rig.peers[0].ask(request), Err(Refusal::Vetoed.into()));
        assert_eq!(request.perform(rig.host.zone_mut(), 1, 0), Err(Refusal::Vetoed.into()));
    }
    rig.allow_all();
    rig.run(2);
    requests.into_iter().for_each(|request| _ = rig.peers[0].ask(request).unwrap());
    assert_eq!(
        (rig.peers[0].shown.world().block(at).unwrap().solid(), rig.peers[0].shown.claims().count()),
        (0, 1)
    );
    rig.run(3);
    rig.assert_agree();
    assert!(rig.peers[0].notices.iter().all(|notice| matches!(notice, Notice::Confirmed { .. })));
    assert_eq!(rig.world().piece(piece).unwrap().hp, 275);
    let (id, made) = rig.peers[0].shown.claims().next().unwrap();
    assert_eq!((made.owner, rig.host.zone().claims().next()), (1, Some((id, made))));
    rig.peers[0].ask(Request::Unclaim { claim: id }).unwrap();
    rig.run(3);
    assert_eq!(rig.host.zone().claims().count(), 0);
}

/// A player's byte is the weapon, which a message picks.
struct Armoury;

impl Game for Armoury {
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        Guests::at(SPAWN).admit(zone, token)
    }

    fn allow(&mut self, zone: &Zone, player: u64, _: &Request) -> bool {
        !zone.player_bytes(player).is_empty()
    }

    fn damage(&mut self, zone: &Zone, player: u64, _: PieceId) -> u32 {
        zone.player_bytes(player)[0].into()
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, message: &[u8]) -> Option<Vec<u8>> {
        zone.set_player_bytes(player, message).ok().map(|()| b"armed".into())
    }
}

#[test]
fn hooks_set_the_damage_and_hear_messages_in_their_turn() {
    let mut rig = Rig::new(host(Zone::new(flat_world(160, 255)), Armoury, view(1))).with(1);
    let piece = rig.build("wall", 10, 8, 1);
    rig.allow_all();
    rig.run(2);
    for weapon in [&[][..], &[7], &[90], &[200]] {
        rig.peers[0].say(weapon).unwrap();
        assert_eq!(rig.peers[0].ask(Request::Attack { piece }), Ok(Outcome::Struck { piece, hp: 300 }));
    }
    assert_eq!(rig.peers[0].ask(Request::Attack { piece }), Err(Refusal::RateLimited.into()));
    assert!(rig.peers[0].say(&[0; 1025]).unwrap_err().to_string().contains("limit of 1024"));
    rig.run(3);
    assert!(rig.peers[0].notices.contains(&Notice::RolledBack { request: 2, why: Refusal::Vetoed }));
    assert_eq!((rig.world().piece(piece).unwrap().hp, rig.peers[0].heard().len()), (3, 4));
}

#[test]
fn a_blueprint_that_the_game_vetoes_leaves_no_debt_at_either_end() {
    let mut rig = Rig::new(host(Zone::new(flat_world(160, 255)), Armoury, view(1))).with(1);
    rig.allow_all();
    rig.run(2);
    rig.peers[0].ask(house()).unwrap();
    rig.run(8);
    rig.peers[0].say(&[1]).unwrap();
    rig.peers[0].place("block", 5, 5).unwrap();
    rig.run(3);
    assert_eq!(rig.world().piece_count(), 1);
}

#[test]
fn the_games_messages_come_once_and_in_order_through_a_restart_of_the_stream() {
    let mut rig = Rig::flat(1);
    for number in 0..30 {
        rig.peers[0].down.loss = if (3..15).contains(&number) { 100 } else { 0 };
        rig.peers[0].up.loss = if (17..28).contains(&number) { 100 } else { 0 };
        rig.host.say(1, &[number]).unwrap();
        rig.run(20);
    }
    assert_eq!(rig.peers[0].heard().concat(), Vec::from_iter(0..30));
    assert_eq!(rig.host.say(2, b"?"), Err(Refusal::Gone.into()));
    assert_eq!((0..99).take_while(|_| rig.host.say(1, &[0; 1 << 16]).is_ok()).count(), 15);
}

#[test]
fn a_row_goes_in_whole_under_ids_that_requests_can_name_at_once() {
    let mut rig = Rig::flat(1);
    rig.build("block", 6, 11, 1);
    rig.peers[0].ask(row("block", Voxel::new(6, 9, 1), [0, 1, 0], 3)).unwrap();
    rig.run(20);
    assert_eq!(
        (rig.world().piece_count(), &rig.peers[0].notices[..]),
        (1, &[Notice::RolledBack { request: 1, why: Refusal::Taken }][..])
    );
    assert_eq!(
        rig.peers[0].ask(row("block", Voxel::new(10, 9, 1), [0, 1, 0], 9)),
        Err(Refusal::TooFar.into())
    );

    let Ok(Outcome::Built { first, count: 10 }) =
        rig.peers[0].ask(row("block", Voxel::new(10, 4, 1), [0, 1, 0], 10))
    else {
        panic!()
    };
    rig.peers[0].ask(Request::Remove { piece: PieceId::from_key(first.key() + 3) }).unwrap();
    rig.run(3);
    rig.assert_agree();
    let rows: Vec<_> = rig.world().pieces().skip(1).map(|piece| piece.origin.y).collect();
    assert_eq!(rows, [4, 5, 6, 8, 9, 10, 11, 12, 13]);
    // Five of the ten are a debt, which takes a second to pay, and the ghost knows.
    assert_eq!((1..).find(|_| (rig.run(1), ghost(&rig, 8)).1 != Some(Refusal::RateLimited)), Some(21));
}

#[test]
fn a_blueprint_on_offer_is_predicted_and_counts_as_its_pieces() {
    let mut rig = Rig::flat(2);
    assert_eq!(rig.peers[0].ask(house()), Err(Refusal::Gone.into()));
    rig.allow_all();
    rig.run(2);
    let (_, count) = rig.peers[0].ask(house()).unwrap().placed().unwrap();
    let layout =
        |zone: &Zone| Vec::from_iter(zone.world().pieces().map(|it| (it.kind, it.origin, it.stability)));
    let predicted = layout(&rig.peers[0].shown);
    rig.run(3);
    assert_eq!(predicted, layout(rig.host.zone()));
    rig.assert_agree();
    assert!(count > 30 && rig.host.zone().pieces_owned(1) == count);

    rig.host.disconnect(rig.peers[0].client);
    rig.run(40);
    rig.join("1", Default::default());
    rig.run(6);
    rig.peers[2].place("block", 5, 5).unwrap();
    rig.run(45);
    assert_eq!(
        rig.peers[2].notices[1],
        Notice::RolledBack { request: 1, why: Refusal::RateLimited },
        "joining again pays no debt"
    );
}

#[test]
fn the_ghost_knows_the_reach_and_the_pieces_that_its_owner_has_out_of_view() {
    let mut rig = Rig::flat(1);
    rig.set_rules(|rules| (rules.max_pieces, rules.reach) = (3, 9));
    for x in [140, 142] {
        rig.world().place(&Placement::new(kind("block"), Voxel::new(x, 0, 1)).owned_by(1)).unwrap();
    }
    rig.run(2);
    assert_eq!([17, 18].map(|x| ghost(&rig, x)), [None, Some(Refusal::TooFar)]);
    assert_eq!(
        rig.peers[0].ask(row("block", Voxel::new(10, 4, 1), [0, 1, 0], 2)),
        Err(Refusal::TooMany.into())
    );
    let piece = rig.peers[0].place("block", 10, 8).unwrap();
    for _ in 0..4 {
        assert_eq!(ghost(&rig, 8), Some(Refusal::TooMany));
        rig.run(1);
    }
    rig.peers[0].ask(Request::Remove { piece }).unwrap();
    assert_eq!(ghost(&rig, 8), None);
}

#[test]
fn a_client_is_told_of_each_blow_and_its_striker_as_the_host_is() {
    let mut rig = Rig::flat(3);
    let piece = rig.build("parapet", 10, 8, 1);
    rig.set_rules(|rules| (rules.attack, rules.attack_damage) = (true, 20));
    rig.run(2);
    rig.peers[2].shown.take_events();
    for strikers in [0..2, 1..2] {
        strikers.for_each(|peer| _ = rig.peers[peer].ask(Request::Attack { piece }).unwrap());
        rig.run(3);
    }
    let told = rig.peers[2].shown.take_events().into_iter().filter_map(|event| match event {
        ZoneEvent::World(Event::Damaged { amount, hp, cause, .. }) => Some((amount, hp, cause)),
        ZoneEvent::World(Event::Destroyed { cause, .. }) => Some((0, 0, cause)),
        _ => None,
    });
    let (told, by): (Vec<_>, _) = (told.collect(), |player| Cause::Attack(Some(player)));
    let last = [(10, 0, by(2)), (0, 0, by(2))];
    let in_order = |[first, second]: [u64; 2]| [[(20, 30, by(first)), (20, 10, by(second))], last].concat();
    assert!(told == in_order([1, 2]) || told == in_order([2, 1]), "{told:?}");
}

//! Players who leave and come back, guests, bans, and joining again.

use wallwalk_core::sync::{Farewell, Notice, Status};
use wallwalk_core::{Block, Direction, Place, Placement, Turns, Voxel, VoxelBox, Zone};
use wallwalk_server::host::{Guests, Storage};
use wallwalk_testkit::flat_world;

use crate::rig::{Link, Rig, SPAWN, host, kind, view};

/// Has a token join, and gives its place among the peers.
fn join(rig: &mut Rig, token: &str) -> usize {
    rig.join(token, Link::default());
    rig.run(6);
    rig.peers.len() - 1
}

fn farewell(rig: &Rig, peer: usize) -> Option<Farewell> {
    rig.peers[peer]
        .notices
        .iter()
        .find_map(|it| if let Notice::Closed { why, .. } = it { Some(*why) } else { None })
}

/// Four walls round a tile.
fn cell(rig: &mut Rig, at: Place, owner: u64) {
    for turns in Turns::ALL {
        let wall = Placement::new(kind("narrow-wall"), Voxel::new(at.x, at.y, 1));
        rig.world().place(&wall.turned(turns).owned_by(owner)).unwrap();
    }
}

#[test]
fn leaving_is_no_way_out_of_a_trap_and_no_way_into_what_is_built_meanwhile() {
    let (mut rig, far) = (Rig::flat(2), [Place::new(90, 40, 255), Place::new(-90, 40, 255)]);
    cell(&mut rig, far[0], 7);
    for (peer, at) in far.into_iter().enumerate() {
        rig.host.zone_mut().teleport(peer as u64 + 1, at).unwrap();
        rig.host.disconnect(rig.peers[peer].client);
    }
    cell(&mut rig, far[1], 7);
    let [trapped, built_round] = ["1", "2"].map(|token| {
        let peer = join(&mut rig, token);
        rig.peers[peer].at()
    });
    assert_eq!(trapped, far[0]);
    assert_eq!((built_round.x + 90).abs() + (built_round.y - 40).abs(), 1);
}

#[test]
fn one_whose_ground_has_gone_comes_back_under_it_or_else_at_the_spawn() {
    let mut rig = Rig::flat(2);
    for (peer, x) in [(0, 90), (1, -100)] {
        rig.host.zone_mut().teleport(peer as u64 + 1, Place::new(x, 100, 255)).unwrap();
        rig.host.disconnect(rig.peers[peer].client);
    }
    rig.world()
        .edit_terrain(VoxelBox::new(Voxel::new(90, 100, -1), Voxel::new(90, 100, 0)), Block::AIR)
        .unwrap();
    rig.world().unload(wallwalk_core::Tile::new(-160, 40), wallwalk_core::Tile::new(-40, 159)).unwrap();
    let back = ["1", "2"].map(|token| {
        let peer = join(&mut rig, token);
        rig.peers[peer].at()
    });
    assert_eq!(back, [Place::new(90, 100, -255), SPAWN]);
}

#[test]
fn a_guest_is_the_same_player_by_its_credential_and_by_nothing_else() {
    let mut rig = Rig::flat(0);
    join(&mut rig, "");
    let (guest, credential) =
        (rig.peers[0].replica.player().unwrap(), rig.peers[0].replica.credential().unwrap().to_owned());
    rig.peers[0].place("wall", 10, 8).unwrap();
    rig.peers[0].step(Direction::North).unwrap();
    rig.run(3);
    let save = rig.host.zone().save();
    assert!(!save.windows(8).any(|bytes| credential.as_bytes().ends_with(bytes)));

    let by_id = join(&mut rig, &guest.to_string());
    assert_eq!(farewell(&rig, by_id), Some(Farewell::Token));
    let guessed = join(&mut rig, &format!("guest-{guest}-{:032x}", 0));
    assert!(
        rig.peers[guessed].replica.player().is_some_and(|other| other != guest)
            && farewell(&rig, 0).is_none()
    );

    rig.host.disconnect(rig.peers[0].client);
    let mut zone = Zone::new(flat_world(160, 255));
    zone.restore(&rig.host.zone().save()).unwrap();
    let mut rig = Rig::new(host(zone, Guests::at(SPAWN), view(1)));
    join(&mut rig, &credential);
    assert_eq!((rig.peers[0].replica.player(), rig.peers[0].at()), (Some(guest), Place::new(8, 9, 255)));
    let piece = rig.world().pieces().next().unwrap().id;
    assert!(rig.peers[0].ask(wallwalk_core::sync::Request::Remove { piece }).is_ok());
}

#[test]
fn a_ban_sends_a_player_away_and_keeps_them_out_until_it_is_lifted() {
    let mut rig = Rig::flat(1);
    rig.host.ban(1, true).unwrap();
    let again = join(&mut rig, "1");
    assert_eq!(
        [0, again].map(|peer| (farewell(&rig, peer), rig.peers[peer].replica.retry_after())),
        [(Some(Farewell::Banned), None); 2]
    );
    rig.host.ban(1, false).unwrap();
    let last = join(&mut rig, "1");
    assert_eq!(rig.peers[last].replica.status(), Status::Live);
}

#[test]
fn a_lost_guest_waits_longer_each_time_and_comes_back_as_itself() {
    let mut rig = Rig::flat(0);
    join(&mut rig, "");
    let (guest, peer) = (rig.peers[0].replica.player(), &mut rig.peers[0]);
    for most in [500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000] {
        peer.replica.lose(&mut peer.shown);
        assert!(peer.replica.retry_after().is_some_and(|wait| (most / 2..=most).contains(&wait)), "{most}");
        peer.replica.rejoin(&mut peer.shown);
    }
    rig.peers[0].client = rig.host.connect();
    rig.run(620);
    rig.assert_agree();
    assert_eq!((farewell(&rig, 0), rig.peers[0].replica.player()), (Some(Farewell::Lost), guest));

    rig.peers[0].down.loss = 100;
    rig.run(620);
    assert!(matches!(rig.peers[0].notices.last(), Some(Notice::Closed { why: Farewell::Silent, .. })));
    assert!(rig.peers[0].replica.retry_after().is_some_and(|wait| wait <= 500));
}

/// It is full until so many ticks have asked.
struct Disk(std::sync::atomic::AtomicI32);

impl Storage for Disk {
    fn save(&mut self, _: &Zone) -> u64 {
        0
    }

    fn durable(&self) -> u64 {
        0
    }

    fn fault(&self) -> Option<String> {
        (self.0.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) > 0).then(|| "full".into())
    }
}

#[test]
fn one_who_joins_during_a_stall_is_told_so_and_waits() {
    let mut rig = Rig::new(
        host(Zone::new(flat_world(160, 255)), Guests::at(SPAWN), view(1)).stored_in(Disk(900.into())),
    );
    join(&mut rig, "1");
    assert_eq!(
        (rig.peers[0].replica.status(), rig.peers[0].take_notices()),
        (Status::Stalled, vec![Notice::Stalled])
    );
    rig.run(920);
    assert_eq!(rig.peers[0].notices, [Notice::Joined { player: 1 }, Notice::Resumed]);
    rig.assert_agree();
}

//! Eight clients over links with 300 ms of delay each way, 10% loss, repeats and reordering.

use fastrand::Rng;
use wallwalk_core::sync::{Notice, Request};
use wallwalk_core::walk::Input;
use wallwalk_core::zone::Spawn;
use wallwalk_core::{
    Access, Block, Body, BodyId, Catalogue, Cause, Direction, Door, KindId, MaterialId, Mover, Place,
    Refusal, TerrainBox, Tile, Turns, Voxel, VoxelBox, World, Zone,
};
use wallwalk_server::host::{Game, Guests, Player};
use wallwalk_testkit::real_world;

use crate::rig::{Link, Peer, Rig, SPAWN, host, row, view};

/// Ground that is nowhere level, round the corner of four chunks.
fn hills() -> World {
    let mut world = World::new(Catalogue::builtin());
    let area = VoxelBox::new(Voxel::new(-96, -96, -8), Voxel::new(95, 95, 31));
    let wave = |along: i32, length: i32| (along.rem_euclid(2 * length) - length).abs();
    let height = |tile: Tile| 300 + 37 * wave(tile.x, 9) + 23 * wave(tile.x + 2 * tile.y, 13);
    world.load(&TerrainBox::from_heights(area, None, height).unwrap()).unwrap();
    world
}

/// Adds all that a player says to that player's bytes, and says it back.
struct Diary;

impl Game for Diary {
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        Guests::at(SPAWN).admit(zone, token)
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, message: &[u8]) -> Option<Vec<u8>> {
        zone.edit_profile(player, |profile| profile.bytes.extend(message)).unwrap();
        Some(message.into())
    }
}

/// A rig whose players stand at these tiles, each with its own id and in group 99.
fn crowd(world: World, seed: u64, tiles: &[Tile], body: Body) -> Rig {
    let mut options = view(1);
    options.max_message = 1100;
    let mut rig = Rig::new(host(Zone::new(world), Diary, options));
    rig.allow_all();
    rig.rng = Rng::with_seed(seed);
    for (player, &tile) in (1..).zip(tiles) {
        let surface =
            rig.world().walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().surfaces(tile).unwrap().last();
        let mut spawn = Spawn::new(Place::new(tile.x, tile.y, surface.unwrap().height));
        (spawn.groups, spawn.body) = (vec![99], rig.world().register_body(body).unwrap());
        rig.host.zone_mut().spawn(player, spawn).unwrap();
        rig.join(&player.to_string(), Link::bad());
    }
    rig
}

fn placement(peer: &Peer, rng: &mut Rng, near: Tile) -> Request {
    let kind = KindId::from_index(rng.u16(..peer.shown.world().catalogue().kinds().len() as u16));
    let origin = Voxel::new(near.x, near.y, peer.at().height.div_euclid(255));
    let origin = origin.offset(rng.i32(-4..=4), rng.i32(-4..=4), rng.i32(0..=4));
    Request::Place {
        kind,
        origin,
        turns: Turns::new(rng.i32(0..4)),
        material: None,
        owner: rng.bool().then_some(99),
    }
}

/// A step that stays within `reach` of home.
fn step(peer: &Peer, rng: &mut Rng, home: Tile, reach: i32) -> Option<Request> {
    let direction = Direction::ALL[rng.usize(..10)];
    let to = peer.at().tile().offset(direction.offset().0, direction.offset().1);
    ((to.x - home.x).abs().max((to.y - home.y).abs()) <= reach).then_some(Request::Step { direction })
}

fn change(peer: &Peer, rng: &mut Rng) -> Option<Request> {
    let piece = rng.choice(peer.shown.world().pieces())?.id;
    let access = if rng.bool() { Access::Public } else { Access::Owner };
    Some(match rng.u8(..6) {
        0 | 1 => Request::Remove { piece },
        2 => Request::Rotate { piece, turns: Turns::new(rng.i32(0..4)) },
        3 => Request::Upgrade { piece, material: MaterialId::from_index(rng.u16(..3)) },
        4 => Request::Repair { piece },
        _ => Request::Door { piece, door: Door { open: rng.bool(), access } },
    })
}

/// A request that the game must allow, a row or a blueprint.
fn siege(peer: &Peer, rng: &mut Rng) -> Option<Request> {
    let at = peer.at();
    let near = Voxel::new(
        at.x + rng.i32(-4..=4),
        at.y + rng.i32(-4..=4),
        at.height.div_euclid(255) + rng.i32(-1..=1),
    );
    Some(match rng.u8(..24) {
        0..8 => Request::Attack { piece: rng.choice(peer.shown.world().pieces())?.id },
        8 => Request::Dig { at: near },
        9 => Request::Claim { from: near.tile(), to: near.tile().offset(1, 1), owner: Some(99) },
        10 => Request::Unclaim { claim: peer.shown.claims().next()?.0 },
        11 => row("narrow-wall", near, [0, 1, 0], rng.u8(2..5)),
        12 => Request::Blueprint {
            offer: 0,
            tile: near.tile(),
            z: None,
            turns: Turns::new(rng.i32(0..4)),
            mirrored: false,
            owner: None,
        },
        _ => return None,
    })
}

/// The game's own part: hits, fire and digging.
fn meddle(world: &mut World, rng: &mut Rng) {
    let Some(piece) = rng.choice(world.pieces()) else { return };
    let _ = match rng.u8(..20) {
        0 => world.ignite(piece.id),
        1 => world.edit_terrain(VoxelBox::new(piece.origin, piece.origin.offset(1, 0, -1)), Block::AIR),
        2..8 => world.damage(piece.id, rng.u32(..150), Cause::Attack(None)).map(drop),
        _ => Ok(()),
    };
}

fn count(rig: &Rig, counts: impl Fn(&Notice) -> bool) -> usize {
    rig.peers.iter().flat_map(|peer| &peer.notices).filter(|notice| counts(notice)).count()
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WALLWALK_SEEDS").map_or(8, |count| count.parse().unwrap())
}

#[test]
fn rivals_on_the_same_spots_end_with_the_servers_chunk_hashes() {
    for seed in seeds() {
        let (home, mut rng) = (Tile::new(0, 0), Rng::with_seed(seed));
        let mut rig = crowd(hills(), seed, &[home; 8], Body::default());
        let mut diaries = [const { Vec::new() }; 8];
        rig.run(60);
        for _ in 0..300 {
            for (peer, diary) in
                rig.peers.iter_mut().zip(&mut diaries).filter(|it| it.0.replica.player().is_some())
            {
                let (length, byte) = (rng.usize(..400), rng.u8(..));
                let message = vec![byte; length];
                if rng.u8(..4) == 0 && peer.say(&message).is_ok() {
                    diary.push(message);
                }
                let requests = [
                    siege(peer, &mut rng),
                    Some(placement(peer, &mut rng, home)),
                    change(peer, &mut rng),
                    step(peer, &mut rng, home, 4),
                ];
                for request in requests.into_iter().flatten() {
                    assert!(peer.ask(request).err().is_none_or(|error| error.refusal().is_some()));
                }
            }
            meddle(rig.world(), &mut rng);
            rig.run(1);
        }
        rig.world().rain();
        let burning: Vec<_> = rig.world().burning();
        burning.into_iter().for_each(|piece| drop(rig.world().remove(piece)));
        rig.run(140);
        rig.assert_agree();
        for ((peer, diary), player) in rig.peers.iter().zip(&diaries).zip(1..) {
            assert!(diary.len() > 40 && peer.heard() == *diary, "seed {seed}");
            assert_eq!(rig.host.zone().player_bytes(player), diary.concat());
            assert!(peer.shown.claims().eq(rig.host.zone().claims()));
            assert_eq!(peer.shown.pieces_owned(99), rig.host.zone().pieces_owned(99));
        }
        // Hashes that agree only through repairs would hide a fault in the deltas.
        assert_eq!(count(&rig, |notice| matches!(notice, Notice::Resync { .. })), 0, "seed {seed}");
        assert!(count(&rig, |notice| matches!(notice, Notice::Confirmed { piece: Some(_), .. })) > 100);
        assert!(count(&rig, |notice| matches!(notice, Notice::RolledBack { why: Refusal::Taken, .. })) > 10);
        assert!(count(&rig, |notice| matches!(notice, Notice::Corrected { .. })) > 0);
    }
}

fn plots(centre: Tile) -> Vec<Tile> {
    (0..8).map(|plot| centre.offset(32 * (plot % 4) - 48, 32 * (plot / 4))).collect()
}

#[track_caller]
fn assert_all_confirmed(rig: &mut Rig, requests: usize) {
    rig.run(120);
    rig.assert_agree();
    let mut notices = rig.peers.iter().flat_map(|peer| &peer.notices);
    assert_eq!(
        notices.find(|notice| !matches!(notice, Notice::Joined { .. } | Notice::Confirmed { .. })),
        None
    );
    assert_eq!(count(rig, |notice| matches!(notice, Notice::Confirmed { .. })), requests);
}

/// Characters build round themselves, and run, jump and climb among that with one input a tick.
fn assert_no_input_is_mispredicted(world: World, seed: u64, centre: Tile) {
    let (homes, mut rng, mut body) = (plots(centre), Rng::with_seed(seed), Body::default());
    body.free = true;
    let (mut rig, mut inputs, mut requests) = (crowd(world, seed, &homes, body), [Input::default(); 8], 0);
    rig.run(120);
    for tick in 0..640 {
        for ((peer, home), input) in rig.peers.iter_mut().zip(&homes).zip(&mut inputs) {
            if rng.u8(..8) == 0 {
                let mut toward = |home: i32, at: i32| f64::from(home + rng.i32(-4..=4) - at);
                *input = Input::toward(toward(home.x, peer.at().x), toward(home.y, peer.at().y)).unwrap();
                *input = input.jumping(rng.u8(..3) == 0).climbing(rng.i8(-1..=1));
            }
            peer.ask(Request::Input { input: if tick < 600 { *input } else { Input::default() } }).unwrap();
            requests += 1 + usize::from(tick < 500 && peer.ask(placement(peer, &mut rng, *home)).is_ok());
        }
        rig.run(1);
    }
    assert_all_confirmed(&mut rig, requests);
    assert!(rig.world().piece_count() > 300);
}

#[test]
fn with_no_rival_no_input_is_mispredicted() {
    seeds().for_each(|seed| assert_no_input_is_mispredicted(hills(), seed, Tile::new(0, 0)));
}

fn assert_never_mispredicted(world: World, seed: u64, centre: Tile) {
    let homes = plots(centre);
    let (mut rig, mut rng) = (crowd(world, seed, &homes, Body::default()), Rng::with_seed(seed));
    let (mut placements, mut others) = (0, 0);
    rig.run(80);
    for _ in 0..300 {
        for (peer, &home) in
            rig.peers.iter_mut().zip(&homes).filter(|(peer, _)| peer.replica.player().is_some())
        {
            // Several tries, so that each player keeps to the rate limits.
            for _ in 0..4 {
                placements += usize::from(peer.ask(placement(peer, &mut rng, peer.at().tile())).is_ok());
                others +=
                    usize::from(step(peer, &mut rng, home, 6).is_some_and(|step| peer.ask(step).is_ok()));
            }
            let own =
                |piece: &wallwalk_core::Piece| piece.door.is_some() && piece.owner == peer.replica.player();
            let door = rng.choice(peer.shown.world().pieces().filter(own).collect::<Vec<_>>());
            if let Some(piece) = door {
                let door = Door { open: rng.bool(), access: Access::Owner };
                others += usize::from(peer.ask(Request::Door { piece: piece.id, door }).is_ok());
            }
        }
        rig.run(1);
    }
    assert_all_confirmed(&mut rig, placements + others);
    assert!(placements > 400 && others > 800, "{placements} placements, {others} others");
    assert_eq!(rig.world().piece_count(), placements);
}

#[test]
fn with_no_rival_no_step_or_placement_is_mispredicted() {
    seeds().for_each(|seed| assert_never_mispredicted(hills(), seed, Tile::new(0, 0)));
}

#[test]
fn nor_on_real_ground() {
    let Some(world) = real_world("meadow") else { return };
    let chunks = world.chunks();
    let centre = chunks[0].corner().offset(128, 128);
    assert_never_mispredicted(world.clone(), 1, centre);
    assert_no_input_is_mispredicted(world, 1, centre);
}

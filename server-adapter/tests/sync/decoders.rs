//! What must hold for any bytes at all. The mutation tests run these, and so do the fuzzers in `xtask/fuzz`.

use std::sync::LazyLock;

use wallwalk_core::build::Blueprint;
use wallwalk_core::sync::wire::{self, Report, ToClient, ToServer};
use wallwalk_core::sync::{PROTOCOL_VERSION, Replica, ReplicaOptions, Request};
use wallwalk_core::terrain::{Palette, encode_patch};
use wallwalk_core::walk::Input;
use wallwalk_core::zone::{Claim, ClaimId, Orders, Spawn};
use wallwalk_core::{
    Block, Catalogue, Cause, ChunkAddress, ChunkPos, Direction, Door, KindId, MaterialId, PieceId, Place,
    Placement, TerrainBox, Tile, Turns, Voxel, VoxelBox, World, Zone,
};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{ClientId, Game, Host, HostOptions, Player};

/// A decoder's name, what checks it, and good input to start from.
pub type Decoder = (&'static str, fn(&[u8]), fn() -> Vec<Vec<u8>>);

pub const DECODERS: [Decoder; 4] = [
    ("to-server", to_server, to_server_seeds),
    ("to-client", to_client, to_client_seeds),
    ("chunk", chunk, chunk_seeds),
    ("save", save, save_seeds),
];

const SAVE_HEADER: usize = 18;
const HOME: ChunkAddress = ChunkAddress::new(0, 0, 0);
const AREA: VoxelBox = VoxelBox { min: Voxel::new(0, 0, 0), max: Voxel::new(7, 7, 7) };

const ROAD: Block = Block::SOLID.with_id(70_000);

/// One small chunk with a few pieces in many states.
static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut world = World::new(Catalogue::builtin());
    let ground = TerrainBox::from_heights(AREA, Some(400), |tile| 200 + 9 * tile.x).unwrap();
    world.load_chunk(HOME, &ground.encode().unwrap(), 0).unwrap();
    for (name, x, z) in [("door", 1, 1), ("pillar", 3, 1), ("floor", 3, 4), ("ladder", 6, 1)] {
        let placement = Placement::new(world.catalogue().kind_id(name).unwrap(), Voxel::new(x, 1, z));
        world.place(&placement.owned_by(1)).unwrap();
    }
    world.damage(PieceId::from_key(2), 150, Cause::Blast).unwrap();
    world.ignite(PieceId::from_key(3)).unwrap();
    world
});

static SHED: LazyLock<Blueprint> = LazyLock::new(|| {
    let pieces = r#"{"name": "shed", "pieces": [{"kind": "tile", "at": [0, 0, 0]}, {"kind": "parapet", "at": [0, 0, 0]}]}"#;
    Blueprint::read("shed.json", pieces.as_bytes()).unwrap()
});

/// Keeps what a player says as that player's bytes, and says it back.
struct Echo;

impl Game for Echo {
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        let at = Place::new(4, 4, 236);
        Ok(token.parse().map_or_else(|_| Player::guest(zone, token, at, || 7), |id| Player::new(id, at)))
    }

    fn heard(&mut self, zone: &mut Zone, player: u64, message: &[u8]) -> Option<Vec<u8>> {
        zone.set_player_bytes(player, message).unwrap();
        Some(message.into())
    }
}

fn hello(token: &str) -> Vec<u8> {
    ToServer::Hello {
        version: PROTOCOL_VERSION,
        catalogue: WORLD.catalogue().fingerprint(),
        token,
        resume: None,
    }
    .encode()
}

fn host(players: &[&str]) -> (Host, Vec<ClientId>) {
    let (mut inline, mut options, mut zone) =
        (ZoneOptions::default(), HostOptions::default(), Zone::new(WORLD.clone()));
    (inline.workers, options.view) = (0, 1);
    zone.claim(Claim::columns(Tile::new(7, 7), Tile::new(9, 9), 2)).unwrap();
    let mut rules = zone.rules();
    (rules.attack, rules.dig, rules.claim, rules.no_trapping) = (true, true, true, true);
    zone.set_rules(rules).unwrap();
    zone.offer(SHED.clone()).unwrap();
    let zone = wallwalk_server::Zone::new(zone, inline).unwrap();
    let mut host = Host::new(zone, Echo, options).unwrap();
    let clients: Vec<_> = players.iter().map(|_| host.connect()).collect();
    clients.iter().zip(players).for_each(|(&client, token)| host.receive(client, &hello(token)));
    (host, clients)
}

fn requests() -> Vec<Request> {
    let piece = PieceId::from_key;
    vec![
        Request::place(KindId::from_index(0), Voxel::new(5, 5, 1), Turns::new(1)),
        Request::Door { piece: piece(1), door: Door { open: true, ..Door::default() } },
        Request::Rotate { piece: piece(3), turns: Turns::new(1) },
        Request::Repair { piece: piece(2) },
        Request::Upgrade { piece: piece(4), material: MaterialId::from_index(1) },
        Request::Remove { piece: piece(2) },
        Request::Step { direction: Direction::West },
        Request::Input { input: Input::toward(0.5, -1.0).unwrap().jumping(true) },
        Request::Attack { piece: piece(1) },
        Request::Dig { at: Voxel::new(7, 4, 1) },
        Request::Claim { from: Tile::new(0, 0), to: Tile::new(4, 3), owner: None },
        Request::Unclaim { claim: ClaimId::from_key(2) },
        Request::Row {
            kind: KindId::from_index(3),
            origin: Voxel::new(1, 4, 1),
            turns: Turns::new(0),
            material: None,
            owner: None,
            apart: [0, 1, 0],
            count: 2,
        },
        Request::Blueprint {
            offer: 0,
            tile: Tile::new(3, 6),
            z: Some(1),
            turns: Turns::new(1),
            mirrored: false,
            owner: None,
        },
        Request::Message,
    ]
}

fn to_server_seeds() -> Vec<Vec<u8>> {
    let requests = requests().into_iter().map(|request| (request, 0)).collect();
    let report = Report {
        applied: 1,
        missing: vec![0],
        resync: vec![ChunkPos::new(0, 0)],
        first: 1,
        requests,
        messages: vec![b"kit".into()],
    };
    vec![ToServer::Report(report).encode(), hello("3"), hello("guest-7-ff"), ToServer::Goodbye.encode()]
}

/// Whatever one player sends, another stays. The first message of a connection is only refused or let in.
fn to_server(bytes: &[u8]) {
    let (mut host, clients) = host(&["1", "2"]);
    let mut runner = Spawn::new(Place::new(4, 4, 236));
    let mut body = wallwalk_core::Body::default();
    body.free = true;
    runner.body = host.zone_mut().world_mut().register_body(body).unwrap();
    // Every other input meets a character, and not a tile walker.
    if bytes.len().is_multiple_of(2) {
        host.zone_mut().despawn(1).unwrap();
        host.zone_mut().spawn(1, runner).unwrap();
    }
    for _ in 0..3 {
        host.tick();
        assert!(host.take_outgoing().iter().all(|message| !message.close || message.client == clients[0]));
        host.receive(clients[0], bytes);
    }
    assert!(host.zone().world().pieces().all(|piece| piece.owner == Some(1) && !piece.anchored));
    assert_eq!(host.zone().claims().next().map(|(_, claim)| claim.owner), Some(2));
    assert!(host.zone().player_bytes(2).is_empty());
    let stranger = host.connect();
    host.receive(stranger, bytes);
    host.tick();
}

/// The whole stream of a short game as one batch, and each of its messages.
fn to_client_seeds() -> Vec<Vec<u8>> {
    let (mut host, clients) = host(&[""]);
    let mut seeds = vec![Vec::new()];
    for tick in 0..22 {
        host.tick();
        for message in host.take_outgoing() {
            if let Ok(ToClient::Part { bytes, .. }) = ToClient::decode(&message.bytes) {
                seeds[0].extend_from_slice(bytes);
            }
            seeds.extend((tick < 2 || tick == 19).then_some(message.bytes));
        }
        if tick == 0 {
            host.receive(clients[0], &to_server_seeds()[0]);
            host.zone_mut().world_mut().edit_terrain(VoxelBox::default(), Block::LAVA).unwrap();
        }
    }
    seeds
}

/// A replica outlives any message and any batch, and what it then shows can be asked and predicted on.
fn to_client(bytes: &[u8]) {
    let mut shown = Zone::new(World::new(WORLD.catalogue().clone()));
    let mut replica = Replica::new(WORLD.catalogue(), ReplicaOptions::default()).unwrap();
    for number in 0..2 {
        replica.receive(&ToClient::Part { number, restarts: true, last: true, bytes }.encode()).unwrap();
        for now in [0, 100] {
            let report = replica.update(&mut shown, 200 * number + now);
            assert!(report.is_none_or(|report| ToServer::decode(&report).is_ok()));
        }
        requests().into_iter().for_each(|request| drop(replica.request(&mut shown, request)));
    }
    let _ = replica.receive(bytes);
    replica.update(&mut shown, 6000);
    assert_eq!(shown.hash(), replica.confirmed().hash(), "every prediction has ended");
}

fn chunk_seeds() -> Vec<Vec<u8>> {
    let plain = WORLD.terrain(AREA).unwrap().encode().unwrap();
    // RFC 1950 round one stored block of RFC 1951.
    let (low, high) = plain.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65_521;
        (low, (high + low) % 65_521)
    });
    let length = plain.len() as u16;
    let wrapped = [
        &[0x78, 1, 1],
        &length.to_le_bytes()[..],
        &(!length).to_le_bytes(),
        &plain,
        &(high << 16 | low).to_be_bytes(),
    ];
    let patch = encode_patch(AREA, &[(Voxel::new(3, 1, 0), Block::AIR), (Voxel::new(5, 5, 5), Block::LAVA)]);
    let (wide, world) = (encode_patch(AREA, &[(Voxel::new(3, 1, 0), ROAD)]), busy().world().clone());
    let named = [
        world.encode_terrain(AREA).unwrap(),
        wire::encode_terrain(&world, ChunkPos::new(0, 0)),
        wide.unwrap(),
    ];
    [wrapped.concat(), plain, patch.unwrap(), wire::encode_terrain(&WORLD, ChunkPos::new(0, 0))]
        .into_iter()
        .chain(named)
        .collect()
}

/// The bytes are read as a chunk, a patch and the protocol's columns. Each is refused whole, or written back alike.
fn chunk(bytes: &[u8]) {
    if let Ok(terrain) = TerrainBox::decode(HOME, bytes, &Palette::default()) {
        assert_eq!(TerrainBox::decode(HOME, &terrain.encode().unwrap(), &Palette::default()), Ok(terrain));
    }
    let home = ChunkPos::new(0, 0);
    let readers: [&dyn Fn(&mut World) -> bool; 3] = [
        &|world| world.load_chunk(HOME, bytes, 1).is_ok(),
        &|world| world.patch_chunk(HOME, bytes, 0).is_ok(),
        &|world| wire::load_terrain(world, home, bytes).is_ok(),
    ];
    for read in readers {
        let mut world = WORLD.clone();
        if read(&mut world) {
            let (columns, mut copy) =
                (wire::encode_terrain(&world, home), World::new(WORLD.catalogue().clone()));
            wire::load_terrain(&mut copy, home, &columns).unwrap();
            assert_eq!(wire::encode_terrain(&copy, home), columns);
            world.tick();
        } else {
            assert_eq!(world.stamp(), WORLD.stamp());
        }
    }
}

/// That chunk with a road, a claim, a mob that walks, one that waits for its search, and a character in a jump.
fn busy() -> Zone {
    let mut zone = Zone::new(WORLD.clone());
    zone.world_mut().edit_terrain(VoxelBox::new(Voxel::new(0, 5, 0), Voxel::new(7, 5, 0)), ROAD).unwrap();
    zone.claim(Claim::columns(Tile::new(0, 0), Tile::new(2, 2), 1)).unwrap();
    for id in [1, 2] {
        zone.spawn(id, Spawn::new(Place::new(0, 3 + 3 * id as i32 / 2, 255))).unwrap();
        let price = wallwalk_core::path::Price::per_hp(0.01).unwrap();
        zone.order(id, Orders::new(wallwalk_core::path::Goal::Piece(PieceId::from_key(id))).breaking(price))
            .unwrap();
        (0..7 / id).for_each(|_| _ = zone.tick());
    }
    let (mut runner, mut body) = (Spawn::new(Place::new(5, 6, 255)), wallwalk_core::Body::default());
    body.free = true;
    runner.body = zone.world_mut().register_body(body).unwrap();
    zone.spawn(3, runner).unwrap();
    zone.input(3, Input::default().jumping(true)).unwrap();
    zone.set_player_bytes(3, b"kit").unwrap();
    zone
}

fn save_seeds() -> Vec<Vec<u8>> {
    let page = busy().world_mut().page_out(ChunkPos::new(0, 0)).unwrap();
    let old = include_bytes!("../../../core/tests/rules/samples/version-1.wwsave").to_vec();
    let mut seeds =
        [WORLD.save(), busy().save(), page, old].map(|whole| whole[SAVE_HEADER..].to_vec()).to_vec();
    seeds.push(WORLD.save());
    seeds
}

/// The bytes are read as a save, and as the body of a save or a page with a true header. Each is refused whole, or lasts.
fn save(bytes: &[u8]) {
    let (length, checksum) = ((bytes.len() as u64).to_le_bytes(), crc32fast::hash(bytes).to_le_bytes());
    let framed = [b"WWSV\x01\0", b"WWSV\x02\0", b"WWSV\x03\0", b"WWPG\x01\0"]
        .map(|head| [head, &length[..], &checksum, bytes].concat());
    for file in framed.iter().map(Vec::as_slice).chain([bytes]) {
        let (mut zone, home) = (Zone::new(WORLD.clone()), ChunkPos::new(0, 0));
        let is_page = file.starts_with(b"WWPG");
        if is_page {
            zone.world_mut().page_out(home).unwrap();
        }
        let (before, mut again) = (zone.hash(), zone.clone());
        if if is_page { zone.world_mut().page_in(home, file) } else { zone.restore(file) }.is_err() {
            assert_eq!(zone.hash(), before);
            continue;
        }
        again.restore(&zone.save()).unwrap();
        assert_eq!(again.hash(), zone.hash());
        for _ in 0..21 {
            zone.tick();
        }
        let _ = zone.place(&Placement::new(KindId::from_index(0), Voxel::new(5, 5, 1)), None);
    }
}

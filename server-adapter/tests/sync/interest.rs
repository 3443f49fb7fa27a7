//! What a client gets, in which order, and in how many bytes.

use wallwalk_core::demo::castle_world;
use wallwalk_core::space::MAX_ACROSS;
use wallwalk_core::sync::wire::{self, Coder, Delta, ToClient};
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{
    Block, Body, Catalogue, Cause, ChunkPos, Direction, Event, Place, TerrainBox, Tile, Voxel, VoxelBox,
    World, Zone, ZoneEvent,
};
use wallwalk_server::host::Guests;
use wallwalk_testkit::{flat_world, real_world};

use crate::rig::{Link, Rig, host, view};

#[test]
fn a_castle_arrives_nearest_first_under_the_budget_with_each_piece_once() {
    let (world, castle) = castle_world(1, 2000).unwrap();
    let mut options = view(3);
    options.bytes_per_tick = 4000;
    let mut rig = Rig::new(host(Zone::new(world), Guests::at(castle.gate), options));
    rig.join("5", Link::default());
    let (peer, mut stream) = (&mut rig.peers[0], Vec::new());
    for tick in 0..100 {
        peer.replica.update(&mut peer.shown, tick * 50).inspect(|bytes| rig.host.receive(peer.client, bytes));
        rig.host.tick();
        let messages = rig.host.take_outgoing();
        assert!(messages.iter().map(|message| message.bytes.len()).sum::<usize>() <= 4000);
        for message in messages {
            peer.replica.receive(&message.bytes).unwrap();
            if let Ok(ToClient::Part { bytes, .. }) = ToClient::decode(&message.bytes) {
                stream.extend_from_slice(bytes);
            }
        }
    }
    rig.assert_agree();
    let (mut coder, mut rest, centre) = (Coder::default(), &stream[..], castle.gate.tile().chunk());
    let (mut distances, mut pieces, catalogue) = (Vec::new(), 0, Catalogue::builtin());
    while !rest.is_empty() {
        match coder.read(&mut rest, &catalogue).unwrap() {
            Delta::Chunk { chunk, .. } => {
                distances.push((chunk.x - centre.x).pow(2) + (chunk.y - centre.y).pow(2))
            }
            Delta::Piece(_) => pieces += 1,
            _ => {}
        }
    }
    let world = rig.host.zone().world();
    assert!(world.pieces().any(|piece| wire::chunks_of(world, &piece).count() > 1));
    assert_eq!((distances.len(), distances.is_sorted(), pieces), (49, true, 2000));
}

#[test]
fn terrain_is_decoded_a_few_chunks_an_update() {
    let mut rig = Rig::on(flat_world(160, 255), view(3));
    rig.join("1", Link::default());
    let held: Vec<_> = (0..10).map(|_| (rig.run(1), rig.peers[0].replica.chunks().len()).1).collect();
    assert!(held.windows(2).all(|pair| pair[1] - pair[0] <= 8) && held[9] == 49, "{held:?}");
}

#[test]
fn pieces_entities_and_claims_come_and_go_with_distance_and_not_with_sight() {
    let mut rig = Rig::flat(1);
    let mut ogre = Body::default();
    ogre.width = 2;
    let mut own = Body::default();
    own.height = 100;
    let own_id = rig.peers[0].shown.world_mut().register_body(own).unwrap();
    let mut mob = Spawn::new(Place::new(12, 8, 255));
    mob.body = rig.world().register_body(ogre).unwrap();
    rig.host.zone_mut().spawn(50, mob).unwrap();
    rig.host.zone_mut().claim(Claim::columns(Tile::new(130, 0), Tile::new(140, 9), 7)).unwrap();
    rig.build("wall", 9, 8, 1);
    // The first has only its mirror cells in a chunk that is held.
    let (edge, far) = (rig.build("wall", -33, 0, 1), rig.build("block", 130, 0, 1));
    rig.run(2);
    let shown = &rig.peers[0].shown;
    assert_eq!(shown.world().bodies()[shown.entity(50).unwrap().body.index()], ogre);
    assert_eq!(shown.world().bodies()[own_id.index()], own);
    assert!(
        shown.world().piece(edge).is_some()
            && shown.world().piece(far).is_none()
            && shown.claims().count() == 0
    );
    rig.assert_agree();

    for (x, claims) in [(40, 0), (70, 1), (135, 1), (-100, 0), (8, 0)] {
        rig.host.zone_mut().teleport(1, Place::new(x, 5, 255)).unwrap();
        rig.host.zone_mut().step(50, Direction::North).unwrap();
        rig.run(4);
        rig.assert_agree();
        assert_eq!(rig.peers[0].shown.claims().count(), claims, "at {x}");
        assert_eq!(rig.peers[0].shown.world().is_loaded(Tile::new(8, 8)), (0..96).contains(&x));
    }
}

#[test]
fn an_edit_travels_as_a_patch_and_the_replica_is_told_how_pieces_went() {
    let mut rig = Rig::flat(1);
    let (base, top, hit) =
        (rig.build("block", 3, 3, 1), rig.build("block", 3, 3, 2), rig.build("block", 5, 5, 1));
    rig.run(2);
    rig.peers[0].shown.take_events();
    let (before, stamp) = (rig.peers[0].down.bytes, rig.peers[0].shown.world().stamp());
    rig.world().edit_terrain(VoxelBox::new(Voxel::new(3, 3, 0), Voxel::new(3, 3, -1)), Block::AIR).unwrap();
    rig.world().damage(hit, 1000, Cause::Blast).unwrap();
    rig.run(2);
    assert!(rig.peers[0].down.bytes - before < 80);
    rig.assert_agree();
    assert!(rig.peers[0].shown.world().changes_since(stamp).is_some(), "caches need not start over");
    let gone = rig.peers[0].shown.take_events().into_iter().filter_map(|event| match event {
        ZoneEvent::World(Event::Collapsed { piece }) => Some((piece.id, None)),
        ZoneEvent::World(Event::Destroyed { piece, cause }) => Some((piece.id, Some(cause))),
        _ => None,
    });
    assert_eq!(gone.collect::<Vec<_>>(), [(base, None), (top, None), (hit, Some(Cause::Blast))]);
}

#[test]
fn unloading_loading_and_restoring_on_the_server_reach_the_client() {
    let mut rig = Rig::flat(1);
    rig.build("beam", 30, 3, 1);
    let saved = rig.world().save();
    let changes: [&dyn Fn(&mut World); 5] = [
        &|world| world.unload(Tile::new(20, 0), Tile::new(40, 5)).unwrap(),
        &|world| world.unload_chunk(ChunkPos::new(-1, -1)).unwrap(),
        &|world| world.load(&TerrainBox::flat(Tile::new(-9, -9), Tile::new(-5, -2), 700).unwrap()).unwrap(),
        &|world| drop(world.remove(world.pieces().map(|piece| piece.id).min().unwrap())),
        &|world| world.restore(&saved).unwrap(),
    ];
    for change in changes {
        rig.run(1);
        change(rig.world());
        rig.run(3);
        rig.assert_agree();
    }
    assert_eq!((rig.peers[0].shown.world().piece_count(), &rig.peers[0].notices[..]), (1, &[][..]));
}

#[test]
fn block_ids_and_foreign_pieces_reach_the_client_who_outlasts_a_save_without_them() {
    let mut rig = Rig::flat(0);
    let (glass, at) =
        (Block::new(wallwalk_core::terrain::Matter::Clear, 255).with_id(70_000), Voxel::new(9, 9, 1));
    let mut foreign = wallwalk_core::Insertion::from(wallwalk_core::Placement::new(
        crate::rig::kind("floor"),
        at.offset(0, 0, 8),
    ));
    foreign.stability = Some(475);
    let id = rig.world().insert(&foreign).unwrap();
    rig.world().edit_terrain(VoxelBox::new(at, at), glass).unwrap();
    let saved = rig.host.zone().save();
    let mut rig = rig.with(1);
    rig.world().edit_terrain(VoxelBox::new(at, at), glass.with_id(70_001)).unwrap();
    rig.run(3);
    assert_eq!(rig.peers[0].shown.world().block(at), Some(glass.with_id(70_001)));
    rig.host.zone_mut().restore(&saved).unwrap();
    rig.run(3);
    rig.assert_agree();
    let shown = rig.peers[0].shown.world();
    assert_eq!((shown.block(at), shown.piece(id).map(|piece| piece.foreign)), (Some(glass), Some(true)));
    assert!(rig.peers[0].step(wallwalk_core::Direction::East).is_ok());
}

#[test]
fn a_player_at_the_corner_of_the_world_gets_what_there_is() {
    for far in [MAX_ACROSS, -MAX_ACROSS] {
        let mut world = World::new(Catalogue::builtin());
        let near = far - 40 * far.signum();
        world.load(&TerrainBox::flat(Tile::new(near, near), Tile::new(far, far), 255).unwrap()).unwrap();
        let mut rig =
            Rig::new(host(Zone::new(world), Guests::at(Place::new(far, far, 255)), view(2))).with(1);
        rig.peers[0].place("block", far - far.signum(), far).unwrap();
        rig.run(120);
        assert_eq!(rig.peers[0].notices.len(), 1);
        assert_eq!(rig.peers[0].shown.world().hash(), rig.peers[0].replica.confirmed().world().hash());
        for chunk in rig.world().chunks() {
            assert_eq!(
                rig.peers[0].shown.world().chunk_hash(chunk),
                rig.host.zone().world().chunk_hash(chunk)
            );
        }
    }
}

#[test]
fn real_terrain_arrives_exactly() {
    for name in ["bridge", "cave", "gorge", "lava", "river", "seam", "shore"] {
        let Some(world) = real_world(name) else { return };
        let mut copy = World::new(Catalogue::builtin());
        for chunk in world.chunks() {
            wire::load_terrain(&mut copy, chunk, &wire::encode_terrain(&world, chunk)).unwrap();
        }
        assert_eq!(copy.hash(), world.hash(), "{name}");
    }
}

#[test]
fn a_placement_takes_at_most_24_bytes_even_when_nothing_about_it_repeats() {
    let mut world = flat_world(32, 255);
    let [block, door] = [("block", 1), ("door", 2)].map(|(name, z)| {
        let id = world
            .place(&wallwalk_core::Placement::new(crate::rig::kind(name), Voxel::new(0, 0, z)))
            .unwrap()
            .id;
        world.piece(id).unwrap()
    });
    let (mut before, mut placed) = (block, door);
    (before.hp, before.version, before.material) = (1, 9, wallwalk_core::MaterialId::from_index(0));
    before.full_hp = world.catalogue().full_hp(before.kind, before.material);
    before.max_hp = before.full_hp;
    (placed.id, placed.owner) = (wallwalk_core::PieceId::from_key(100_000_000), Some(u64::MAX));
    (placed.origin, placed.stability) = (Voxel::new(2048, -2048, 8000), 100);
    let (mut coder, mut bytes) = (Coder::default(), Vec::new());
    coder.write(&mut bytes, &Delta::Piece(before));
    let start = bytes.len();
    coder.write(&mut bytes, &Delta::Piece(placed));
    assert_eq!(bytes.len() - start, 24);
    let (mut coder, mut rest) = (Coder::default(), &bytes[..]);
    for piece in [before, placed] {
        assert_eq!(coder.read(&mut rest, world.catalogue()), Ok(Delta::Piece(piece)));
    }
}

#[test]
fn joining_a_castle_of_20_000_pieces_takes_at_most_250_kb_beside_terrain() {
    let (world, castle) = castle_world(1, 20_000).unwrap();
    let mut rig = Rig::new(host(Zone::new(world), Guests::at(castle.goal), view(4)));
    // Only the castle's owner has a way out of the keep.
    rig.join("1", Link::default());
    rig.run(40);
    rig.assert_agree();
    let (peer, world) = (&rig.peers[0], rig.peers[0].shown.world());
    let terrain: usize =
        peer.replica.chunks().iter().map(|&chunk| wire::encode_terrain(world, chunk).len()).sum();
    assert!(
        world.piece_count() == 20_000 && peer.down.bytes - terrain <= 250_000,
        "{}",
        peer.down.bytes - terrain
    );
}

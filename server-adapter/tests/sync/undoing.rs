//! A store's history, and undoing a griefer by it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fastrand::Rng;
use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::sync::Request;
use wallwalk_core::sync::host::{Act, undo};
use wallwalk_core::terrain::{Matter, Palette};
use wallwalk_core::zone::Claim;
use wallwalk_core::{
    Access, Block, Door, MaterialId, Piece, Place, Placement, Tile, Turns, Voxel, VoxelBox, Zone,
};
use wallwalk_server::host::Guests;
use wallwalk_server::store::{History, Store, StoreOptions};
use wallwalk_testkit::flat_world;

use crate::rig::{Rig, SPAWN, host, kind, row, view};
use crate::store::file;

const AREA: VoxelBox = VoxelBox { min: Voxel::new(-8, -8, -4), max: Voxel::new(31, 31, 12) };

fn glazed() -> Palette {
    Palette::default().with(70_000, Matter::Clear)
}

fn stored(mut zone: Zone, path: &std::path::Path, keep: u32) -> (Rig, History) {
    let mut options = StoreOptions::default();
    options.history = keep;
    let store = Store::open_with(path, &mut zone, &options).unwrap();
    let history = store.history();
    let mut rig = Rig::new(host(zone, Guests::at(SPAWN), view(1)).stored_in(store));
    rig.allow_all();
    (1..=2).for_each(|player| rig.join(&player.to_string(), Default::default()));
    run(&mut rig, 8);
    (rig, history)
}

/// Each tick waits for the disk, which is slower than the rig's clock.
fn run(rig: &mut Rig, ticks: u32) {
    for _ in 0..ticks {
        rig.run(1);
        while rig.host.is_saving() {
            std::thread::yield_now();
        }
    }
}

fn take_back(rig: &mut Rig, history: &History, player: u64) -> usize {
    let records = history.to_undo(player, UNIX_EPOCH).unwrap();
    let stays = undo(rig.host.zone_mut(), records.iter().map(|record| record.deed));
    history.mark_undone(&records);
    rig.host.save();
    run(rig, 20);
    stays.len()
}

/// All of a zone but versions and the order of placing.
fn state(zone: &Zone) -> (Vec<Piece>, Vec<u8>, Vec<Claim>) {
    let mut pieces: Vec<_> = zone.world().pieces().collect();
    pieces.iter_mut().for_each(|piece| piece.version = 0);
    pieces.sort_by_key(|piece| piece.id);
    (pieces, zone.world().encode_terrain(AREA).unwrap(), zone.claims().map(|(_, claim)| claim).collect())
}

fn mischief(rig: &Rig, rng: &mut Rng) -> Option<Request> {
    let (shown, at) = (&rig.peers[0].shown, rig.peers[0].at());
    let near = Voxel::new(at.x + rng.i32(-4..=4), at.y + rng.i32(-4..=4), rng.i32(0..3));
    let piece = rng.choice(shown.world().pieces_in(VoxelBox::new(near, near.offset(1, 1, 1))).unwrap());
    Some(match rng.u8(..14) {
        0 => Request::place(kind("wall"), near, Turns::new(rng.i32(0..4))),
        1 => row("block", near, [1, 0, 0], 2),
        2 | 3 => Request::Dig { at: near.offset(0, 0, -1) },
        4 => Request::Claim { from: near.tile(), to: near.tile(), owner: None },
        5 => Request::Rotate { piece: piece?, turns: Turns::new(rng.i32(0..4)) },
        6 => Request::Upgrade { piece: piece?, material: MaterialId::from_index(rng.u16(..3)) },
        7 => Request::Door { piece: piece?, door: Door { open: true, access: Access::Public } },
        8 => Request::Remove { piece: piece? },
        _ => Request::Attack { piece: piece? },
    })
}

#[test]
fn a_griefer_is_undone_and_the_rest_of_the_world_is_as_it_was() {
    let mut acts = std::collections::BTreeSet::new();
    for seed in 0..4 {
        let ((_folder, path), mut zone, mut rng) =
            (file(), Zone::new(flat_world(160, 255)), Rng::with_seed(seed));
        let mut settings = zone.world().settings();
        settings.falling_damage = true;
        zone.world_mut().set_settings(settings);
        zone.world_mut().set_palette(glazed());
        Blueprint::shipped("house")
            .unwrap()
            .place(zone.world_mut(), &Site::on_ground(Tile::new(11, 6)).owned_by(2))
            .unwrap();
        for (name, x, z) in
            [("pillar", 4, 1), ("floor", 4, 4), ("floor", 2, 4), ("tile", 3, 1), ("door", 6, 1)]
        {
            zone.place(&Placement::new(kind(name), Voxel::new(x, 8, z)), None).unwrap();
        }
        let (mut rig, history) = stored(zone, &path, 1_000_000);
        rig.set_rules(|rules| rules.attack_damage = 130);
        let glass = Block::new(Matter::Clear, 200).with_id(70_000);
        rig.world().edit_terrain(VoxelBox::new(Voxel::new(5, 4, 0), Voxel::new(9, 5, 0)), glass).unwrap();
        rig.host.zone_mut().teleport(2, Place::new(-20, -20, 255)).unwrap();
        let mut untouched = Zone::clone(rig.host.zone());

        for tick in 0..400 {
            if tick % 20 == 0 {
                let to = Place::new(rng.i32(2..20), rng.i32(3..15), 255);
                _ = rig.host.zone_mut().teleport(1, to);
            }
            for _ in 0..4 {
                _ = mischief(&rig, &mut rng).map(|request| rig.peers[0].ask(request));
            }
            if tick == 200 {
                rig.peers[1].place("pillar", -18, -20).unwrap();
            }
            run(&mut rig, 1);
        }
        run(&mut rig, 20);
        let honest = rig.world().pieces().find(|piece| piece.origin.x == -18).unwrap();
        untouched.world_mut().insert(&(&honest).into()).unwrap();
        assert_ne!(state(rig.host.zone()), state(&untouched));
        acts.extend(history.at(AREA, 9999).unwrap().iter().map(|record| record.deed.act.name()));

        assert_eq!(take_back(&mut rig, &history, 1), 0);
        assert_eq!(state(rig.host.zone()), state(&untouched), "seed {seed}");
        rig.assert_agree();
        assert!(history.to_undo(1, UNIX_EPOCH).unwrap().is_empty());
        drop(rig);
        let mut reopened = Zone::new(flat_world(160, 255));
        reopened.world_mut().set_palette(glazed());
        Store::open(&path, &mut reopened).unwrap();
        assert_eq!(state(&reopened), state(&untouched));
    }
    assert_eq!(
        Vec::from_iter(acts),
        ["built", "claimed", "destroyed", "door", "dug", "felled", "removed", "struck", "upgraded"]
    );
}

#[test]
fn what_others_have_done_since_stays() {
    let ((_folder, path), zone) = (file(), Zone::new(flat_world(160, 255)));
    let (mut rig, history) = stored(zone, &path, 1_000_000);
    let [taken, turned] = [6, 10].map(|x| rig.build("narrow-wall", x, 10, 1));
    run(&mut rig, 4);
    rig.peers[0].ask(Request::Remove { piece: taken }).unwrap();
    rig.peers[0].ask(Request::Rotate { piece: turned, turns: Turns::new(1) }).unwrap();
    run(&mut rig, 4);
    rig.peers[1].place("door", 6, 10).unwrap();
    rig.peers[1].ask(Request::Remove { piece: turned }).unwrap();
    run(&mut rig, 4);
    assert!(history.to_undo(1, SystemTime::now() + Duration::from_secs(2)).unwrap().is_empty());
    assert_eq!(take_back(&mut rig, &history, 1), 1);
    assert_eq!(
        Vec::from_iter(rig.world().pieces().map(|piece| (piece.kind, piece.owner))),
        [(kind("door"), Some(2))]
    );
}

#[test]
fn the_history_is_bounded_and_a_backup_is_a_whole_store() {
    let ((folder, path), zone) = (file(), Zone::new(flat_world(160, 255)));
    let (mut rig, history) = stored(zone, &path, 3);
    rig.peers[0].ask(row("block", Voxel::new(10, 6, 1), [0, 1, 0], 5)).unwrap();
    rig.host.zone_mut().set_player_bytes(1, b"kit").unwrap();
    run(&mut rig, 3);
    let deeds =
        history.at(AREA, 99).unwrap().into_iter().map(|it| (it.deed.player, it.deed.act, it.deed.area.min.y));
    assert_eq!(Vec::from_iter(deeds), [10, 9, 8].map(|y| (1, Act::Built, y)));

    let (copy, mut zone) = (folder.path().join("copy.db"), Zone::new(flat_world(160, 255)));
    history.back_up(&copy).unwrap();
    assert!(history.back_up(&path).unwrap_err().to_string().contains("is there already"));
    let kept = Store::open(&copy, &mut zone).unwrap().history().at(AREA, 99).unwrap().len();
    assert_eq!((zone.world().piece_count(), zone.player_bytes(1), kept), (5, &b"kit"[..], 3));
}

//! Load, sites and decay, as a client sees them and a store keeps them.

use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::sync::Request;
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{
    Cause, Event, MaterialId, Place, Placement, Refusal, Tile, Turns, Voxel, Zone, ZoneEvent,
};
use wallwalk_server::host::Storage;
use wallwalk_server::store::Store;
use wallwalk_testkit::{catalogue_with_time, flat_world, flat_world_of, set};

use crate::rig::{Rig, SPAWN, kind, view};
use crate::store::file;

const METAL: MaterialId = MaterialId::from_index(3);

fn metal(x: i32, y: i32, z: i32) -> Placement {
    Placement::new(kind("block"), Voxel::new(x, y, z)).made_of(METAL)
}

#[test]
fn a_client_knows_what_is_too_heavy_and_sees_what_is_overloaded_fall() {
    let (mut rig, (x, y)) = (Rig::flat(1), (SPAWN.x + 2, SPAWN.y));
    rig.set_rules(|rules| rules.reach = 30);
    rig.build("pillar", x, y, 1);
    (4..13).for_each(|z| _ = rig.world().place(&metal(x, y, z)).unwrap());
    set(rig.world(), |it| it.load = true);
    rig.run(3);
    let ask = |z| Request::Place {
        kind: kind("block"),
        origin: Voxel::new(x, y, z),
        turns: Turns::new(0),
        material: Some(METAL),
        owner: None,
    };
    assert!(rig.peers[0].ask(ask(13)).is_ok());
    assert_eq!(rig.peers[0].ask(ask(14)), Err(Refusal::TooHeavy.into()));
    rig.run(3);
    rig.assert_agree();
    let ids: Vec<_> = rig.world().pieces().map(|it| it.id).collect();
    let (server, client) = (rig.host.zone().world(), rig.peers[0].shown.world());
    assert_eq!(
        (client.load_of(ids[10]), client.strains(&ids)),
        (server.load_of(ids[10]), server.strains(&ids))
    );

    rig.world().insert(&metal(x, y, 14).into()).unwrap();
    rig.run(3);
    rig.assert_agree();
    assert_eq!(rig.peers[0].shown.world().piece_count(), 1);
}

#[test]
fn a_client_builds_on_what_is_carried_from_beyond_its_view() {
    [true, false].into_iter().for_each(build_at_the_edge_of_the_view);
}

fn build_at_the_edge_of_the_view(has_load_from_the_start: bool) {
    let mut world = flat_world(160, 255);
    set(&mut world, |it| it.load = has_load_from_the_start);
    let mut rig = Rig::on(world, view(1)).with(1);
    rig.set_rules(|rules| rules.reach = 100);
    rig.run(3);
    let edge = 32 * (rig.peers[0].replica.chunks().iter().map(|it| it.x).max().unwrap() + 1);
    rig.build("pillar", edge + 1, 8, 1);
    (edge - 2..edge + 2).rev().for_each(|x| _ = rig.world().place(&metal(x, 8, 4)).unwrap());
    rig.run(3);
    set(rig.world(), |it| it.load = true);
    rig.run(3);
    assert_eq!(rig.peers[0].shown.world().piece_count(), 2);
    rig.peers[0].ask(Request::place(kind("block"), Voxel::new(edge - 2, 8, 5), Turns::new(0))).unwrap();
    rig.run(3);
    rig.assert_agree();
    assert_eq!(rig.world().piece_count(), 6);
}

#[test]
fn a_client_sees_its_site_rise_and_then_decay() {
    let mut world = flat_world_of(catalogue_with_time(), 96, 255);
    set(&mut world, |it| it.decay_period = 0);
    let mut rig = Rig::on(world, view(1)).with(1);
    rig.peers[0].place("block", 10, 8).unwrap();
    assert_eq!(rig.peers[0].shown.world().pieces().next().map(|it| (it.hp, it.ticks_left)), Some((10, 50)));
    let mut told = Vec::new();
    for round in 0..20 {
        set(rig.world(), |it| it.decay_period = if round > 11 { 5 } else { 0 });
        rig.run(5);
        told.extend(rig.peers[0].shown.take_events().into_iter().filter_map(|event| match event {
            ZoneEvent::World(
                Event::Rose { hp, .. } | Event::Finished { hp, .. } | Event::Repaired { hp, .. },
            ) => Some(hp),
            ZoneEvent::World(Event::Destroyed { cause: Cause::Decay, .. }) => Some(0),
            _ => None,
        }));
    }
    assert_eq!(told, [28, 64, 100, 0]);
    rig.assert_agree();
}

#[test]
fn a_store_keeps_sites_and_lapsed_claims() {
    let ground = || Zone::new(flat_world_of(catalogue_with_time(), 32, 255));
    let ((_folder, path), mut zone, mut restored) = (file(), ground(), ground());
    let mut store = Store::open(&path, &mut zone).unwrap();
    let claim = zone.claim(Claim::columns(Tile::new(0, 0), Tile::new(3, 3), 7)).unwrap();
    zone.spawn(7, Spawn::new(Place::new(-2, -2, 255))).unwrap();
    zone.build(&Blueprint::shipped("house").unwrap(), &Site::on_ground(Tile::new(0, 0)), 7).unwrap();
    store.save(&zone);
    (0..70).for_each(|_| _ = zone.tick());
    zone.keep_claim(claim, false).unwrap();
    store.save(&zone);
    drop(store);
    let _store = Store::open(&path, &mut restored).unwrap();
    assert!(restored.world().pieces().eq(zone.world().pieces()) && restored.claims().eq(zone.claims()));
    (0..140).for_each(|_| _ = restored.tick());
    assert!(restored.world().pieces().map(|it| it.ticks_left).eq(zone.world().pieces().map(|_| 0)));
}

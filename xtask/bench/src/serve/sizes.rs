//! The bytes that it takes to join a castle.

use wallwalk_bench::{Figure, record};
use wallwalk_core::Zone;
use wallwalk_core::demo::castle_world;
use wallwalk_core::sync::wire::encode_terrain;
use wallwalk_core::sync::{Replica, ReplicaOptions};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Guests, Host, HostOptions};

pub fn measure() {
    let (world, castle) = castle_world(1, 20_000).unwrap();
    let mut shown = Zone::new(wallwalk_core::World::new(world.catalogue().clone()));
    let mut options = ReplicaOptions::default();
    // Only the castle's owner has a way out of the keep.
    options.token = "1".into();
    let mut replica = Replica::new(world.catalogue(), options).unwrap();
    let zone = wallwalk_server::Zone::new(Zone::new(world), ZoneOptions::default()).unwrap();
    let mut host = Host::new(zone, Guests::at(castle.goal), HostOptions::default()).unwrap();
    let (client, mut bytes, mut ticks) = (host.connect(), 0, 0);
    while replica.chunks().len() < 81 {
        host.tick();
        for message in host.take_outgoing() {
            bytes += message.bytes.len();
            replica.receive(&message.bytes).unwrap();
        }
        replica.update(&mut shown, 50 * ticks).inspect(|message| host.receive(client, message));
        ticks += 1;
    }
    assert_eq!(shown.world().piece_count(), 20_000);
    let terrain: usize =
        replica.chunks().iter().map(|&chunk| encode_terrain(shown.world(), chunk).len()).sum();
    record(
        Figure::bytes("joining a castle of 20,000 pieces, beside terrain", bytes - terrain).at_most(250e3),
    );
    record(Figure::bytes("joining a castle of 20,000 pieces, the terrain of 81 chunks", terrain));
}

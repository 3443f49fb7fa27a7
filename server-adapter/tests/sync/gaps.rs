//! Recovering from what a link loses for good, from drift, and from a store that cannot write.

use std::sync::{Arc, Mutex};

use wallwalk_core::sync::wire::{Coder, Delta, Removal, ToClient};
use wallwalk_core::sync::{Notice, Status};
use wallwalk_core::zone::{Claim, Spawn};
use wallwalk_core::{Block, ChunkPos, Place, Refusal, Tile, Voxel, VoxelBox, Zone};
use wallwalk_server::host::{Guests, Storage};
use wallwalk_testkit::flat_world;

use crate::rig::{Rig, SPAWN, host, view};

fn resync(x: i32, y: i32) -> Notice {
    Notice::Resync { chunk: ChunkPos::new(x, y) }
}

#[test]
fn a_gap_that_the_server_has_given_up_on_resyncs_only_the_chunks_that_changed_in_it() {
    let mut rig = Rig::flat(1);
    let (gone, _kept) = (rig.build("block", 3, 3, 1), rig.build("block", -9, -9, 1));
    let claim = rig.host.zone_mut().claim(Claim::columns(Tile::new(0, 0), Tile::new(3, 3), 7)).unwrap();
    rig.host.zone_mut().spawn(50, Spawn::new(Place::new(1, 1, 255))).unwrap();
    rig.run(4);
    rig.peers[0].down.loss = 100;
    rig.world().remove(gone).unwrap();
    rig.world()
        .edit_terrain(VoxelBox::new(Voxel::new(40, 3, 0), Voxel::new(41, 4, 0)), Block::WATER)
        .unwrap();
    rig.host.zone_mut().unclaim(claim).unwrap();
    rig.host.zone_mut().despawn(50).unwrap();
    rig.run(240);
    rig.build("block", 3, 3, 1);
    rig.peers[0].down.loss = 0;
    rig.run(20);
    assert_eq!(rig.peers[0].notices, [resync(0, 0), resync(1, 0)]);
    assert_eq!(rig.peers[0].shown.claims().count(), 0);
    rig.assert_agree();
}

#[test]
fn a_player_who_was_moved_far_during_a_gap_holds_only_the_new_chunks() {
    let mut rig = Rig::flat(1);
    rig.build("wall", 31, 31, 1);
    rig.build("wall", 127, 31, 1);
    rig.run(4);
    rig.peers[0].down.loss = 100;
    rig.host.zone_mut().teleport(1, Place::new(130, 8, 255)).unwrap();
    rig.run(240);
    rig.peers[0].down.loss = 0;
    rig.run(20);
    rig.assert_agree();
    assert!(!rig.peers[0].shown.world().is_loaded(Tile::new(8, 8)));
}

#[test]
fn a_hash_finds_drift_within_five_seconds() {
    let mut rig = Rig::flat(1);
    let (kept, gone) = (rig.build("block", -3, 3, 1), rig.build("block", 3, 3, 1));
    rig.run(2);
    // A removal is changed on its way into that of another piece.
    rig.world().remove(gone).unwrap();
    rig.host.tick();
    for message in rig.host.take_outgoing() {
        if let Ok(ToClient::Part { number, restarts, last, .. }) = ToClient::decode(&message.bytes) {
            let mut bytes = Vec::new();
            Coder::default().write(&mut bytes, &Delta::Removed { piece: kept, how: Removal::Taken });
            rig.peers[0]
                .replica
                .receive(&ToClient::Part { number, restarts, last, bytes: &bytes }.encode())
                .unwrap();
        }
    }
    rig.run(1);
    assert!(rig.peers[0].shown.world().piece(kept).is_none());
    rig.run(105);
    let notices = rig.peers[0].take_notices();
    assert!(
        notices.len() == 2 && notices.contains(&resync(0, 0)) && notices.contains(&resync(-1, 0)),
        "{notices:?}"
    );
    rig.assert_agree();
}

/// The saves started, the saves durable, and the fault.
#[derive(Clone, Default)]
struct Disk(Arc<Mutex<(u64, u64, Option<String>)>>);

impl Disk {
    fn set(&self, catches_up: bool, fault: Option<&str>) {
        let mut disk = self.0.lock().unwrap();
        *disk = (disk.0, if catches_up { disk.0 } else { disk.1 }, fault.map(Into::into));
    }
}

impl Storage for Disk {
    fn save(&mut self, _: &Zone) -> u64 {
        let mut disk = self.0.lock().unwrap();
        disk.0 += 1;
        disk.0
    }

    fn durable(&self) -> u64 {
        self.0.lock().unwrap().1
    }

    fn fault(&self) -> Option<String> {
        self.0.lock().unwrap().2.clone()
    }
}

fn stored(disk: &Disk) -> Rig {
    let host = host(Zone::new(flat_world(64, 255)), Guests::at(SPAWN), view(1)).stored_in(disk.clone());
    disk.set(true, None);
    Rig::new(host).with(2)
}

#[test]
fn nobody_hears_of_a_change_before_it_is_durable() {
    let disk = Disk::default();
    let mut rig = stored(&disk);
    rig.peers[0].place("block", 9, 9).unwrap();
    rig.run(20);
    assert_eq!((rig.world().piece_count(), rig.world().ticks()), (1, 26), "the tick has not waited");
    assert!(
        rig.peers
            .iter()
            .all(|peer| peer.notices.is_empty() && peer.replica.confirmed().world().piece_count() == 0)
    );
    disk.set(true, None);
    rig.run(2);
    assert!(matches!(rig.peers[0].notices[..], [Notice::Confirmed { request: 1, .. }]));
    rig.assert_agree();
}

#[test]
fn a_store_that_fails_or_hangs_is_told_and_stops_the_zone_until_it_works() {
    for (fault, told) in [(Some("the disk is full"), "the disk is full"), (None, "a save has taken over 3 s")]
    {
        let disk = Disk::default();
        let mut rig = stored(&disk);
        rig.peers[0].place("block", 9, 9).unwrap();
        rig.run(1);
        disk.set(false, fault);
        rig.peers[1].up.delay = 3500;
        rig.peers[1].place("block", 7, 9).unwrap();
        rig.run(800);
        assert_eq!((rig.host.fault(), rig.peers[1].replica.status()), (Some(told), Status::Stalled));
        assert_eq!(rig.peers[1].place("block", 7, 7), Err(Refusal::Unloaded.into()));
        assert_eq!(rig.peers[0].take_notices(), [Notice::Stalled, Notice::TimedOut { request: 1 }]);
        assert!(rig.world().ticks() < 70);
        disk.set(true, None);
        rig.run(3);
        assert!(matches!(rig.peers[0].notices[..], [Notice::Confirmed { request: 1, .. }, Notice::Resumed]));
        assert_eq!(rig.world().piece_count(), 1, "what came during the stall is too old");
        rig.assert_agree();
    }
}

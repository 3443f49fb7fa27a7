//! What needs a hand on the writer's own connection: a disk that is slow, and one that is full.

use wallwalk_core::{Placement, Voxel};
use wallwalk_testkit::flat_world;

use super::*;

fn build_row(zone: &mut Zone, y: i32) {
    let block = zone.world().catalogue().kind_id("block").unwrap();
    for x in -200..200 {
        zone.place(&Placement::new(block, Voxel::new(x, y, 1)), None).unwrap();
    }
}

fn wait_for(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "the writer never got there");
        thread::sleep(Duration::from_millis(2));
    }
}

fn stored_pieces(path: &Path) -> i64 {
    Connection::open(path).unwrap().query_row("SELECT count(*) FROM pieces", [], |row| row.get(0)).unwrap()
}

#[test]
fn saving_goes_on_while_the_writer_is_stuck() {
    let (folder, mut zone) = (tempfile::tempdir().unwrap(), Zone::new(flat_world(224, 255)));
    let path = folder.path().join("world.db");
    let mut store = Store::open(&path, &mut zone).unwrap();
    let shared = store.shared.clone();
    let stuck = lock(&shared.connection);
    for y in 0..5 {
        build_row(&mut zone, y);
        store.save(&zone);
    }
    assert_eq!((store.durable(), stored_pieces(&path)), (0, 0));
    drop(stuck);
    wait_for(|| store.durable() == 5);
    assert_eq!(stored_pieces(&path), 2000);
}

#[test]
fn a_full_disk_is_told_keeps_what_was_durable_and_is_caught_up_with_later() {
    let (folder, mut zone) = (tempfile::tempdir().unwrap(), Zone::new(flat_world(224, 255)));
    let path = folder.path().join("world.db");
    build_row(&mut zone, 0);
    let mut store = Store::open(&path, &mut zone).unwrap();
    // SQLite will not go below the pages that the file has, and gives the same error as for a full disk.
    let limit = |store: &Store, pages: u32| {
        lock(&store.shared.connection).pragma_update(None, "max_page_count", pages).unwrap();
    };
    limit(&store, 1);
    build_row(&mut zone, 1);
    let save = store.save(&zone);
    wait_for(|| store.fault().is_some());
    assert_eq!(store.fault().unwrap(), "the store cannot be written: database or disk is full");
    assert_eq!((store.durable(), stored_pieces(&path)), (0, 400));

    limit(&store, 1 << 20);
    wait_for(|| store.durable() == save);
    assert_eq!((store.fault(), stored_pieces(&path)), (None, 800));
}

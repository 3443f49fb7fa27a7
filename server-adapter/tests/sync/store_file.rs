//! The store's file: its lock, and telling a damaged one from one that a crash left.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use wallwalk_core::{Block, Voxel, VoxelBox, Zone};
use wallwalk_server::host::Storage;
use wallwalk_server::store::Store;

use crate::store::{at, file, ground};

const PAGE: usize = 4096;

fn beside(path: &Path, ending: &str) -> PathBuf {
    format!("{}{ending}", path.display()).into()
}

/// A store's file and its log. One that is empty is not there.
#[derive(Clone, PartialEq)]
struct Files {
    main: Vec<u8>,
    log: Vec<u8>,
}

impl Files {
    fn read(path: &Path) -> Self {
        let [main, log] = ["", "-wal"].map(|ending| fs::read(beside(path, ending)).unwrap_or_default());
        Self { main, log }
    }

    fn with_main(&self, change: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut changed = self.clone();
        change(&mut changed.main);
        changed
    }

    /// The hash of the zone that they hold, or why they are refused, in which case they must be unchanged.
    fn open(&self) -> Result<u64, String> {
        let ((_folder, path), mut zone) = (file(), ground());
        for (ending, bytes) in [("", &self.main), ("-wal", &self.log)] {
            if !bytes.is_empty() {
                fs::write(beside(&path, ending), bytes).unwrap();
            }
        }
        let opened = Store::open(&path, &mut zone).map(drop).map_err(|error| error.to_string());
        assert!(opened.is_ok() || Self::read(&path) == *self, "changed although {opened:?}");
        opened.map(|()| zone.hash())
    }

    #[track_caller]
    fn assert_damaged(&self, case: impl std::fmt::Debug) {
        let opened = self.open();
        assert!(opened.as_ref().is_err_and(|error| error.contains("it is damaged")), "{case:?}: {opened:?}");
    }
}

fn save(store: &mut Store, zone: &Zone) {
    let save = store.save(zone);
    while store.durable() < save {
        assert_eq!(store.fault(), None);
        std::thread::yield_now();
    }
}

/// A store after a clean stop, and after some more saves and a crash, each with its zone's hash.
fn stopped_and_crashed() -> [(Files, u64); 2] {
    let ((_folder, path), mut zone, mut rng) = (file(), ground(), fastrand::Rng::with_seed(1));
    let mut store = Store::open(&path, &mut zone).unwrap();
    let mut build_row = |store: &mut Store, zone: &mut Zone, y| {
        for x in -30..30 {
            let (mut block, hole) = (at("block", x, 1), Voxel::new(x.abs(), y + 31, 0));
            block.origin.y = y;
            zone.place(&block, None).unwrap();
            let matter = [Block::AIR, Block::WATER, Block::LAVA][rng.usize(..3)];
            zone.world_mut().edit_terrain(VoxelBox::new(hole, hole), matter).unwrap();
        }
        save(store, zone);
    };
    (-30..-26).for_each(|y| build_row(&mut store, &mut zone, y));
    // So rough a chunk takes several pages.
    for (index, tile) in VoxelBox::new(Voxel::new(-32, 0, 0), Voxel::new(-1, 31, 0)).tiles().enumerate() {
        for z in (3 + index as i32 % 7..16).step_by(2) {
            let voxel = Voxel::new(tile.x, tile.y, z);
            zone.world_mut().edit_terrain(VoxelBox::new(voxel, voxel), Block::WATER).unwrap();
        }
    }
    save(&mut store, &zone);
    drop(store);
    let stopped = (Files::read(&path), zone.hash());
    let mut store = Store::open(&path, &mut ground()).unwrap();
    (-26..-22).for_each(|y| build_row(&mut store, &mut zone, y));
    [stopped, (Files::read(&path), zone.hash())]
}

#[test]
fn a_store_with_a_zeroed_page_does_not_start_as_healthy() {
    let [(stopped, _), (crashed, hash)] = stopped_and_crashed();
    let mut refused = 0;
    for page in 0..stopped.main.len() / PAGE {
        let zero = |bytes: &mut Vec<u8>| bytes[page * PAGE..][..PAGE].fill(0);
        stopped.with_main(zero).assert_damaged(page);
        // Where the log has a later copy of the page, nothing is lost.
        if crashed.with_main(zero).open() != Ok(hash) {
            crashed.with_main(zero).assert_damaged(page);
            refused += 1;
        }
    }
    assert!(refused > 3);
}

#[test]
fn a_store_cut_short_is_damaged_and_no_new_world() {
    let [(stopped, hash), (crashed, crashed_hash)] = stopped_and_crashed();
    assert_eq!((stopped.open(), crashed.open()), (Ok(hash), Ok(crashed_hash)));
    let whole = stopped.main.len();
    let at_pages = (PAGE..whole).step_by(PAGE).flat_map(|end| [end - 1, end, end + 1]);
    for length in [1, 2, 16, 99, 100, 512, whole - 1].into_iter().chain(at_pages) {
        stopped.with_main(|bytes| bytes.truncate(length)).assert_damaged(length);
    }
    for length in [0, 1, 100, PAGE, whole / 2] {
        crashed.with_main(|bytes| bytes.truncate(length)).assert_damaged(length);
    }
    // Where the log has a later copy of the last page, nothing is lost.
    let nicked = crashed.with_main(|bytes| bytes.truncate(whole - 1));
    if nicked.open() != Ok(crashed_hash) {
        nicked.assert_damaged(whole - 1);
    }
}

#[test]
fn a_store_with_garbage_in_its_header_is_damaged() {
    let [(stopped, _), _] = stopped_and_crashed();
    for bytes in [0..100, 0..16, 16..18, 18..19, 19..20, 20..24, 28..32, 32..40, 44..48, 60..72, 100..108] {
        stopped.with_main(|main| main[bytes.clone()].fill(0x5a)).assert_damaged(bytes);
    }
}

#[test]
fn a_hole_in_the_log_does_not_drop_the_saves_behind_it_but_a_torn_last_save_is_dropped() {
    let [(_, first), (crashed, last)] = stopped_and_crashed();
    let zeroed = |start: usize| {
        let mut files = crashed.clone();
        files.log[start..][..PAGE].fill(0);
        files
    };
    for start in [0, PAGE, crashed.log.len() / 2] {
        zeroed(start).assert_damaged(start);
    }
    let torn = zeroed(crashed.log.len() - PAGE).open().unwrap();
    assert!(torn != first && torn != last);
}

#[test]
fn a_start_that_was_killed_while_it_made_the_store_still_opens() {
    let ((_folder, path), mut zone) = (file(), ground());
    zone.place(&at("block", 0, 1), None).unwrap();
    fs::write(&path, []).unwrap();
    let _store = Store::open(&path, &mut zone).unwrap();
    let made = Files::read(&path);
    assert_eq!(made.open(), Ok(zone.hash()));
    for length in [0, 1, 32, 33, 32 + 24 + PAGE, made.log.len() / 2, made.log.len() - 1] {
        let killed = Files { main: made.main.clone(), log: made.log[..length].to_vec() };
        assert_eq!(killed.open(), Ok(ground().hash()), "{length}");
    }
    // A full disk can stop SQLite halfway through moving the log's pages into the file.
    assert_eq!(made.with_main(|bytes| bytes.extend([7; 1000])).open(), Ok(zone.hash()));
}

#[test]
fn a_backup_that_is_refused_stays_as_it_was() {
    let (_folder, path) = file();
    let (_store, backup) = (Store::open(&path, &mut ground()).unwrap(), beside(&path, ".backup"));
    Connection::open(&path).unwrap().execute("VACUUM INTO ?", [backup.to_str()]).unwrap();
    let before = Files::read(&backup);
    let mut other = Zone::new(wallwalk_testkit::flat_world(32, 255));
    assert!(Store::open(&backup, &mut other).err().unwrap().is_other_terrain());
    assert!(Files::read(&backup) == before && before.open().is_ok());
}

/// What any program that opens and closes the store does, such as a backup. The test below runs it as a process.
#[test]
#[ignore = "a helper"]
fn read_from_another_process() {
    let Some(path) = std::env::var_os("WALLWALK_STORE") else { return };
    assert!(Connection::open(path).unwrap().table_exists(None, "pieces").unwrap());
}

#[test]
fn a_refused_second_open_does_not_let_a_backup_delete_the_log() {
    let ((folder, path), mut zone) = (file(), ground());
    let named = |name: &str| folder.path().join(name);
    #[cfg(unix)]
    let names = {
        std::os::unix::fs::symlink("a world.db", named("link.db")).unwrap();
        std::os::unix::fs::symlink(".", named("here")).unwrap();
        ["here/link.db", "a world.db", "./a world.db", "link.db", "here/here/a world.db"]
    };
    #[cfg(windows)]
    let names = ["a world.db", r".\a world.db", "A WORLD.DB", "a world.db."];
    let mut store = Store::open(named(names[0]), &mut zone).unwrap();
    let refusal = |name| Store::open(named(name), &mut ground()).err().unwrap().to_string();
    for name in names {
        assert!(refusal(name).contains("another server is using it"), "{name}");
    }
    fs::hard_link(&path, named("hard.db")).unwrap();
    assert!(refusal("hard.db").contains("a hard link"));

    let mut reader = wallwalk_testkit::own_program();
    reader.args(["--ignored", "read_from_another_process"]).env("WALLWALK_STORE", &path);
    assert!(String::from_utf8(reader.output().unwrap().stdout).unwrap().contains("1 passed"));
    assert!(beside(&path, "-wal").exists());
    zone.place(&at("block", 0, 1), None).unwrap();
    save(&mut store, &zone);
    assert_eq!(Files::read(&path).open(), Ok(zone.hash()));
}

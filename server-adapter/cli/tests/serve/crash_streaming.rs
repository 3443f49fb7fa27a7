//! A game's own server, which streams terrain and digs in it, killed again and again.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use wallwalk_core::{
    Block, Catalogue, ChunkAddress, ChunkPos, PieceId, Placement, TerrainBox, Voxel, VoxelBox, World,
};
use wallwalk_server::host::Storage;
use wallwalk_server::store::Store;
use wallwalk_server::{Zone, ZoneOptions};

const KILLS: u64 = 50;
/// The land is a row of this many columns of two chunks.
const COLUMNS: i32 = 3;
const GROUND: i32 = 12;

fn chunk(x: i32, z: i32) -> (ChunkAddress, Vec<u8>) {
    let area = VoxelBox::new(Voxel::new(32 * x, 0, 8 * z), Voxel::new(32 * x + 31, 31, 8 * z + 7));
    let terrain = TerrainBox::from_heights(area, None, |_| GROUND * 255).unwrap();
    (ChunkAddress::new(x, 0, z), terrain.encode().unwrap())
}

fn open(path: &Path) -> (wallwalk_core::Zone, Store) {
    let mut zone = wallwalk_core::Zone::new(World::new(Catalogue::builtin()));
    let store = Store::open(path, &mut zone).unwrap();
    (zone, store)
}

/// The server. It prints each change once that is durable, and ends by itself if nobody kills it.
#[test]
#[ignore = "the test below runs it as a process of its own"]
fn server() {
    let (Ok(path), Ok(seed)) = (std::env::var("STORE"), std::env::var("SEED")) else { return };
    let ((zone, mut store), mut rng) = (open(path.as_ref()), Rng::with_seed(seed.parse().unwrap()));
    let (mut zone, mut waiting) = (Zone::new(zone, ZoneOptions::default()).unwrap(), VecDeque::new());
    let pillar = zone.world().catalogue().kind_id("pillar").unwrap();
    for _ in 0..20_000 {
        let mut told = Vec::new();
        for _ in 0..6 {
            let (column, z) = (rng.i32(0..COLUMNS), rng.i32(0..2));
            let (address, bytes) = chunk(column, z);
            // It digs in the southern half and builds in the northern, so that nothing is undermined.
            let at = Voxel::new(32 * column + rng.i32(0..32), rng.i32(0..16), rng.i32(0..GROUND));
            match rng.u8(..8) {
                0 => zone.unload_chunk(ChunkPos::new(column, 0)).unwrap(),
                1 => drop(zone.load_chunk(address, bytes, 0).unwrap()),
                2 | 3 => zone.world_mut().load_chunk(address, &bytes, 0).unwrap(),
                4 => {
                    let placed =
                        zone.place(&Placement::new(pillar, Voxel::new(at.x, at.y + 16, GROUND)), None);
                    told.extend(placed.map(|placed| format!("built {}", placed.id.key())));
                }
                _ => {
                    let dug = zone.world_mut().edit_terrain(VoxelBox::new(at, at), Block::AIR);
                    told.extend(dug.map(|()| format!("dug {} {} {}", at.x, at.y, at.z)));
                }
            }
        }
        zone.tick();
        zone.take_events();
        waiting.push_back((store.save(&zone), told));
        while let Some((_, told)) = waiting.pop_front_if(|(save, _)| *save <= store.durable()) {
            told.iter().for_each(|change| println!("confirmed {change}"));
        }
        std::thread::sleep(Duration::from_micros(500));
    }
}

#[test]
fn after_sigkill_while_streaming_and_digging_everything_confirmed_is_there() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(7));
    let (path, mut confirmed) = (folder.path().join("world.db"), BTreeMap::<String, Vec<Vec<i32>>>::new());
    for kill in 0..KILLS {
        let mut command = wallwalk_testkit::own_program();
        command.args(["--exact", "crash_streaming::server", "--ignored", "--nocapture", "--quiet"]);
        let mut server =
            command.env("STORE", &path).env("SEED", kill.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
        let (last, mut count) = (rng.usize(1..20), 0);
        for line in lines {
            let Some((what, numbers)) = line.strip_prefix("confirmed ").and_then(|rest| rest.split_once(' '))
            else {
                continue;
            };
            confirmed
                .entry(what.into())
                .or_default()
                .push(numbers.split(' ').map(|number| number.parse().unwrap()).collect());
            count += 1;
            if count == last {
                std::thread::sleep(Duration::from_micros(rng.u64(..5_000)));
                server.kill().unwrap();
            }
        }
        let killed = if cfg!(windows) { Some(1) } else { None };
        assert_eq!(server.wait().unwrap().code(), killed, "the server ended by itself");

        let (mut zone, _store) = open(&path);
        for (address, bytes) in (0..2 * COLUMNS).map(|index| chunk(index / 2, index % 2)) {
            zone.world_mut().load_chunk(address, &bytes, 0).unwrap();
        }
        zone.tick();
        for at in confirmed.get("dug").into_iter().flatten() {
            assert_eq!(
                zone.world().block(Voxel::new(at[0], at[1], at[2])),
                Some(Block::AIR),
                "{at:?} in kill {kill}"
            );
        }
        for id in confirmed.get("built").into_iter().flatten() {
            assert!(zone.world().piece(PieceId::from_key(id[0] as u64)).is_some(), "{id:?} in kill {kill}");
        }
    }
    assert!(confirmed["dug"].len() as u64 > KILLS && confirmed["built"].len() > 10);
}

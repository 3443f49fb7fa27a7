//! What the tests and benchmarks share: outside data, seeded randomness, and running a scenario.

mod changing_maps;
mod dice;
mod maps;
#[cfg(unix)]
mod postgres;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use changing_maps::{ChangingMap, MapCommand, changing_maps};
pub use dice::Dice;
pub use maps::{Map, maps};
#[cfg(unix)]
pub use postgres::{PASSWORD, Postgres, free_port};
use proptest::test_runner::{Config, RngSeed};
use wallwalk_core::op::{Answer, Scenario, Session, apply};
use wallwalk_core::{Catalogue, ChunkAddress, TerrainBox, Tile, World};

/// The folder of real terrain, maps and cases, from `WALLWALK_OUTSIDE_DATA`.
///
/// Without it this says that the test is skipped and gives `None`; with `CI=true` it panics instead.
pub fn outside_data() -> Option<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = std::env::var_os("WALLWALK_OUTSIDE_DATA").map(|folder| root.join(folder));
    let folder = folder.filter(|folder| folder.join("terrain").is_dir());
    if folder.is_none() {
        skip("WALLWALK_OUTSIDE_DATA names no outside data");
    }
    folder
}

fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "nothing is skipped in CI, and {why}");
    // Written past the test harness, which hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("skipped {test}: {why}\n").as_bytes());
}

/// A command that starts a program built for the same system as this test.
///
/// An emulated test cannot start one by itself, so `cargo xtask` gives it the emulator's words in `WALLWALK_EMULATOR`.
pub fn program(path: impl AsRef<Path>) -> Command {
    let emulator = std::env::var("WALLWALK_EMULATOR").unwrap_or_default();
    let mut words = emulator.split_whitespace().map(Path::new).chain([path.as_ref()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

/// The same for the running test's own program.
pub fn own_program() -> Command {
    program(std::env::current_exe().unwrap())
}

/// Every `X_Y_Z.rle` of a folder, sorted by address.
pub fn chunk_files(folder: &Path) -> Vec<(ChunkAddress, Vec<u8>)> {
    let entries = fs::read_dir(folder).unwrap_or_else(|cause| panic!("{}: {cause}", folder.display()));
    let mut chunks: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter_map(|path| {
            Some((ChunkAddress::from_file_name(path.file_name()?.to_str()?)?, fs::read(&path).unwrap()))
        })
        .collect();
    chunks.sort();
    chunks
}

/// A world with the built-in catalogue on one of the outside terrains, such as `meadow`; `None` if skipped.
pub fn real_world(terrain: &str) -> Option<World> {
    let mut world = World::new(Catalogue::builtin());
    for (address, bytes) in chunk_files(&outside_data()?.join("terrain").join(terrain)) {
        world.load_chunk(address, &bytes, 0).unwrap();
    }
    Some(world)
}

/// A world with the built-in catalogue, on level ground of a height in units, over the tiles `-reach..reach`.
pub fn flat_world(reach: i32, height: i32) -> World {
    flat_world_of(Catalogue::builtin(), reach, height)
}

/// The same with another catalogue.
pub fn flat_world_of(catalogue: Catalogue, reach: i32, height: i32) -> World {
    let mut world = World::new(catalogue);
    world
        .load(&TerrainBox::flat(Tile::new(-reach, -reach), Tile::new(reach - 1, reach - 1), height).unwrap())
        .unwrap();
    world
}

/// The built-in catalogue, with a change to its file.
pub fn catalogue_with(change: impl FnOnce(&mut serde_json::Value)) -> Catalogue {
    let mut file = serde_json::from_str(&Catalogue::builtin().to_json()).unwrap();
    change(&mut file);
    Catalogue::read("pieces.json", file.to_string().as_bytes()).unwrap()
}

/// The built-in catalogue, with the vertical and the horizontal loss that `losses` gives for each material's own.
pub fn catalogue_with_losses(mut losses: impl FnMut([u16; 2]) -> [u16; 2]) -> Catalogue {
    catalogue_with(|file| {
        for (index, material) in Catalogue::builtin().materials().iter().enumerate() {
            let [vertical, horizontal] = losses([material.vertical_loss, material.horizontal_loss]);
            file["materials"][index]["vertical-loss"] = (f64::from(vertical) / 1000.0).into();
            file["materials"][index]["horizontal-loss"] = (f64::from(horizontal) / 1000.0).into();
        }
    })
}

/// The built-in catalogue, in which wood takes 50 ticks to rise and loses 30 HP to decay, and stone 200 and 10.
pub fn catalogue_with_time() -> Catalogue {
    catalogue_with(|file| {
        for (material, ticks, decay) in [(1, 50, 30), (2, 200, 10)] {
            (file["materials"][material]["build-ticks"], file["materials"][material]["decay"]) =
                (ticks.into(), decay.into());
        }
    })
}

/// Changes some of a world's settings.
pub fn set(world: &mut World, change: impl FnOnce(&mut wallwalk_core::Settings)) {
    let mut settings = world.settings();
    change(&mut settings);
    world.set_settings(settings);
}

/// A proptest configuration that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x5eed), failure_persistence: None, ..Config::default() }
}

/// Runs a scenario file and returns a line for each `expect` that did not hold.
pub fn scenario_misses(path: &Path) -> Vec<String> {
    let (name, folder) = (path.display().to_string(), path.parent().unwrap());
    let scenario = Scenario::read(&name, &fs::read(path).unwrap()).unwrap();
    let catalogue =
        scenario.pieces.map(|file| Catalogue::read(&file, &fs::read(folder.join(&file)).unwrap()).unwrap());
    let mut session = Session::new(catalogue.unwrap_or_else(Catalogue::builtin));
    for (address, bytes) in scenario.chunks.iter().flat_map(|chunks| chunk_files(&folder.join(chunks))) {
        session.world_mut().load_chunk(address, &bytes, 0).unwrap();
    }
    for op in &scenario.setup {
        apply(&mut session, op).unwrap();
    }
    let mut misses = Vec::new();
    for (index, mut entry) in scenario.entries.into_iter().enumerate() {
        if let Some(file) = entry.op.file() {
            entry.op.supply(fs::read(folder.join(file)).unwrap());
        }
        let answer = apply(&mut session, &entry.op).unwrap_or_else(|error| {
            assert!(entry.expect.contains_key("error"), "{name}: do[{index}]: {error}");
            Answer::from_error(&error)
        });
        misses.extend(
            answer
                .misses(&entry.expect)
                .into_iter()
                .map(|miss| format!("{name}: do[{index}] {}: {miss}", entry.op.to_value())),
        );
    }
    misses
}

/// Asserts that each outside case whose name starts with one of `prefixes` passes, unless they are skipped.
pub fn assert_cases(prefixes: &[&str]) {
    let Some(data) = outside_data() else { return };
    let paths: Vec<_> =
        fs::read_dir(data.join("cases")).unwrap().map(|entry| entry.unwrap().path()).collect();
    for prefix in prefixes {
        let cases: Vec<_> = paths
            .iter()
            .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix))
            .collect();
        assert!(!cases.is_empty(), "no case is named {prefix}*");
        let misses: Vec<_> = cases.into_iter().flat_map(|path| scenario_misses(path)).collect();
        assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses[..misses.len().min(20)].join("\n"));
    }
}

//! `wallwalk terrain` and `wallwalk inspect`, run as a user runs them.

use std::fs;
use std::path::Path;

use image::{ImageBuffer, Luma, Rgb};
use serde_json::{Value, json};
use wallwalk_core::op::Session;
use wallwalk_core::{Catalogue, Voxel, World, Zone};
use wallwalk_server::store::Store;
use wallwalk_testkit::chunk_files;

/// What it printed, or its error.
fn wallwalk(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn loaded(folder: &Path) -> World {
    let mut world = World::new(Catalogue::builtin());
    chunk_files(folder).iter().for_each(|(address, bytes)| world.load_chunk(*address, bytes, 0).unwrap());
    world
}

#[test]
fn a_picture_of_any_depth_becomes_ground_with_north_up() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // White in the north-east quarter of 40 by 34 pixels.
    let is_high = |x, y| x >= 20 && y < 17;
    ImageBuffer::from_fn(40, 34, |x, y| Luma([u16::from(is_high(x, y)) * u16::MAX]))
        .save(folder.join("deep.png"))
        .unwrap();
    let colour = ImageBuffer::from_fn(40, 34, |x, y| Rgb([u8::from(is_high(x, y)) * u8::MAX; 3]));
    ["colour.tif", "colour.bmp"].into_iter().for_each(|name| colour.save(folder.join(name)).unwrap());
    fs::rename(folder.join("colour.bmp"), folder.join("misnamed.PNG")).unwrap();

    for name in ["deep.png", "colour.tif", "misnamed.PNG"] {
        let told = wallwalk(
            folder,
            &format!("terrain {name} {name}.d --low -3.5 --high 256 --water 0 --top-id 70000"),
        );
        assert_eq!(told, Ok(format!("12 chunks in {name}.d: 40 × 34 m, from -3.5 to 256.0 m high\n")));
        let world = loaded(&folder.join(format!("{name}.d")));
        let ids = |x, y, z| [-1, 0, 1].map(|up| world.block(Voxel::new(x, y, z + up)).unwrap().id());
        assert_eq!(
            [ids(39, 33, 255), ids(39, 0, -4), ids(19, 33, -1), ids(40, 0, -4)],
            [[2, 70_000, 0], [2, 70_000, 1], [1, 1, 0], [0; 3]]
        );
    }
    fs::write(folder.join("notes.png"), "heights").unwrap();
    for (arguments, cause) in [
        ("deep.png deep.png.d", "holds chunks already"),
        ("notes.png out", "cannot read notes.png"),
        ("deep.png out --high 1e9", "--high"),
        ("deep.png out --id 1", "that is water"),
    ] {
        let error = wallwalk(folder, &format!("terrain {arguments}")).unwrap_err();
        assert!(error.contains(cause) && !folder.join("out").exists(), "{error}");
    }
}

fn lived_in() -> Session {
    let mut session = Session::new(Catalogue::builtin());
    let ops = json!([
        {"op": "palette", "clear": [20]},
        {"op": "flat", "height": 1, "from": [-16, -16], "to": [25, 25]},
        {"op": "body", "name": "ogre", "height": 3, "slope": 37},
        {"op": "terrain", "from": [0, 0, 0], "to": [2, 1, 1], "id": 20, "fill": 0.5},
        {"op": "place", "kind": "door", "at": [5, 0, 1], "owner": 7, "as": "door"},
        {"op": "door", "piece": "door", "access": "owner"},
        {"op": "damage", "piece": "door", "hp": 20},
        {"op": "insert", "kind": "floor", "at": [8, 8, 8], "stability": 0.475},
        {"op": "claim", "from": [4, 0], "to": [7, 3], "owner": 7},
        {"op": "spawn", "id": 3, "at": [9, 9, 1], "body": "ogre", "groups": [7]},
        {"op": "order", "id": 3, "piece": "door", "break": 0.5},
    ]);
    for op in ops.as_array().unwrap() {
        assert_ne!(session.apply_json(&op.to_string()).unwrap().get("ok"), Some(&false.into()), "{op}");
    }
    session
}

/// The hash at the end of a scenario.
fn hash_after(folder: &Path, name: &str) -> String {
    let mut scenario: Value = serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap();
    scenario["do"].as_array_mut().unwrap().push(json!({"op": "hash"}));
    fs::write(folder.join(name), scenario.to_string()).unwrap();
    let answers = wallwalk(folder, &format!("run {name}")).unwrap();
    assert!(!answers.contains("why"), "{answers}");
    serde_json::from_str::<Value>(answers.lines().last().unwrap()).unwrap()["hash"].as_str().unwrap().into()
}

#[test]
fn a_save_and_a_store_are_told_of_and_replay_as_scenarios() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut zone): (_, Zone) = (folder.path(), lived_in().zone().clone());
    fs::write(folder.join("game.sav"), zone.save()).unwrap();
    insta::assert_snapshot!(wallwalk(folder, "inspect game.sav --scenario game.json --flat 1").unwrap());
    assert_eq!(hash_after(folder, "game.json"), format!("{:016x}", zone.hash()));

    // A store holds no entities, and may be in use.
    zone.despawn(3).unwrap();
    let _store = Store::open(folder.join("world.db"), &mut zone).unwrap();
    let told = wallwalk(folder, "inspect world.db --scenario world.json --flat 1").unwrap();
    assert!(told.starts_with("world.db: a store of version 5\npieces     2: 1 damaged"), "{told}");
    assert_eq!(hash_after(folder, "world.json"), format!("{:016x}", zone.hash()));

    fs::write(folder.join("few.json"), r#"{"pieces": [{"kind": "floor", "cells": [{"fill": 0.5}]}]}"#)
        .unwrap();
    let mut own = Session::new(
        Catalogue::read("own", br#"{"pieces": [{"kind": "keel", "cells": [{"fill": 1}]}]}"#).unwrap(),
    );
    own.apply_json(r#"{"op": "insert", "kind": "keel", "at": [0, 0, 0]}"#).unwrap();
    fs::write(folder.join("own.sav"), own.zone().save()).unwrap();
    for (arguments, cause) in [
        ("game.sav --scenario other.json", "give --terrain, --seed or --flat"),
        ("game.sav --scenario game.sav --flat 1", "cannot write game.sav"),
        ("game.sav --pieces few.json", "door"),
        ("own.sav", "Give its catalogue with --pieces"),
        ("few.json", "neither a save nor a store"),
    ] {
        let error = wallwalk(folder, &format!("inspect {arguments}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_save_may_be_larger_than_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut session) = (folder.path(), lived_in());
    let name = "n".repeat(wallwalk_core::files::MAX_BYTES);
    session
        .apply_json(&json!({"op": "place", "kind": "block", "at": [20, 20, 1], "as": name}).to_string())
        .unwrap();
    fs::write(folder.join("large.sav"), session.memory().save(session.zone())).unwrap();
    fs::write(folder.join("open.json"), r#"{"do": [{"op": "restore", "file": "large.sav"}]}"#).unwrap();
    assert_eq!(wallwalk(folder, "run open.json"), Ok("{\"ok\":true,\"pieces\":3}\n".into()));
}

/// Each fenced block of a page, with its language.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// A block that begins with a file's name in a comment is that file, for the later blocks of its page.
#[test]
fn the_examples_of_the_manual_hold() {
    let mut ran = 0;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|it| it != "md") {
            continue;
        }
        let (folder, page) = (tempfile::tempdir().unwrap(), fs::read_to_string(&path).unwrap());
        let (folder, blocks) = (folder.path(), blocks(&page));
        let run = |words| wallwalk(folder, words).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
        for (index, &(language, code)) in blocks.iter().enumerate() {
            let name = code.strip_prefix("# ").and_then(|rest| rest.lines().next());
            match (language, name, blocks.get(index + 1)) {
                ("yaml" | "csv", Some(name), _) => fs::write(folder.join(name), code).unwrap(),
                ("yaml", None, _) if code.lines().any(|line| line == "do:") => {
                    fs::write(folder.join("example.yml"), code).unwrap();
                    run("run example.yml");
                    ran += 1;
                }
                ("sh", _, Some(("text", shown))) if code.starts_with("wallwalk ") => {
                    assert_eq!(run(code["wallwalk ".len()..].trim()), *shown, "in {}", path.display());
                }
                _ => {}
            }
        }
    }
    assert!(ran >= 30, "only {ran} scenarios were found");
}

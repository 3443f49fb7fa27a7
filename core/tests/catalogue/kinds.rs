//! Good catalogues: the built-in one, golden cells, spellings, and the way through JSON and back.

use proptest::prelude::*;
use serde_json::{Value, json};
use wallwalk_core::pieces::{Band, Blocks, Catalogue, KindId, MaterialId, limits};
use wallwalk_core::space::{Side, Turns};

const VERSION_1: &str = include_str!("version-1.json");

fn read(file: &Value) -> Catalogue {
    Catalogue::read("test.json", file.to_string().as_bytes()).unwrap()
}

fn assert_reads_back(catalogue: &Catalogue) {
    let copy = Catalogue::read("sent", catalogue.to_json().as_bytes()).unwrap();
    assert!(copy.kinds() == catalogue.kinds() && copy.materials() == catalogue.materials());
    assert_eq!(copy.fingerprint(), catalogue.fingerprint());
}

#[test]
fn built_in_kinds_give_the_golden_cells() {
    let golden: Value =
        serde_json::from_str(include_str!("../../../golden/structure-cells.golden.json")).unwrap();
    assert_eq!(json!(Catalogue::builtin().cell_rows()), golden);
}

#[cfg(feature = "files")]
#[test]
fn built_in_catalogue_equals_its_file() {
    let file = Catalogue::read("builtin.yml", include_bytes!("builtin.yml")).unwrap();
    assert_eq!(file.kinds(), Catalogue::builtin().kinds());
    assert_eq!(file.materials(), Catalogue::builtin().materials());
}

#[cfg(feature = "files")]
#[test]
fn a_real_games_catalogue_gives_its_golden_cells() {
    let Some(data) = wallwalk_testkit::outside_data() else { return };
    let bytes = |name: &str| std::fs::read(data.join("game").join(name)).unwrap();
    let golden: Value = serde_json::from_slice(&bytes("structure-cells.golden.json")).unwrap();
    for name in ["structure-pieces.yml", "structure-pieces.no-materials.yml"] {
        assert_eq!(json!(Catalogue::read(name, &bytes(name)).unwrap().cell_rows()), golden, "{name}");
    }
}

#[test]
fn version_1_keeps_its_meaning_and_its_fingerprint() {
    let catalogue = Catalogue::read("version-1.json", VERSION_1.as_bytes()).unwrap();
    let (id, oak) = (catalogue.kind_id("half-gate").unwrap(), catalogue.material_id("OAK").unwrap());
    let (gate, material) = (catalogue.kind(id).unwrap(), catalogue.material(oak).unwrap());
    assert_eq!((&*gate.name, gate.light, gate.door), ("Half_Gate", true, true));
    assert_eq!(gate.blocks, Blocks::MOVEMENT | Blocks::WATER);
    assert_eq!(gate.cells(Turns::new(1))[1].wall(Side::North), Some(Band { low: 0, high: 128 }));
    assert_eq!((material.vertical_loss, material.horizontal_loss, material.min_stability), (100, 250, 50));
    assert_eq!(catalogue.full_hp(id, oak), 113);
    assert_eq!(catalogue.fingerprint(), 15_626_789_433_364_645_006);
}

#[test]
fn the_fingerprint_follows_every_rule_but_not_spelling() {
    let print = |text: &str| Catalogue::read("test.json", text.as_bytes()).unwrap().fingerprint();
    let shouted = VERSION_1.to_uppercase().replace("TRUE", "true").replace("-LOSS", "_LOSS");
    assert_eq!(print(&shouted.replace("HALF_GATE", "half-gate")), print(VERSION_1));
    let changes = [
        ("1.5", "1.6"),
        ("0.1,", "0.2,"),
        ("0.25,", "0.3,"),
        ("0.05", "0.06"),
        (": 4", ": 5"),
        ("75", "76"),
        ("\"light\": true,", ""),
        ("\"door\": true,", ""),
        ("water", "sight"),
        ("0.5]", "0.6]"),
        ("0.25}", "0.5}"),
        ("\"ladder\": true", "\"fill\": 1"),
        ("perch", "roost"),
        ("east", "west"),
    ];
    for (from, to) in changes {
        assert_ne!(print(&VERSION_1.replace(from, to)), print(VERSION_1), "{from}");
    }
}

#[test]
fn a_catalogue_without_materials_is_wood() {
    let catalogue = read(&json!({"pieces": [{"kind": "a", "cells": [{"fill": 1}]}]}));
    assert_eq!(catalogue.materials(), &Catalogue::builtin().materials()[1..2]);
    assert_eq!((catalogue.kinds()[0].hp, catalogue.kinds()[0].blocks), (100, Blocks::all()));
}

#[test]
fn slabs_are_one_layer_with_one_fill_below_1() {
    let catalogue = Catalogue::builtin();
    let slabs: Vec<_> =
        catalogue.kinds().iter().filter(|kind| kind.is_slab()).map(|kind| &kind.name).collect();
    assert_eq!(slabs, ["floor", "tile", "hatch", "roof", "small-roof", "beam"]);
}

#[test]
fn names_match_in_any_case_and_script() {
    let names = ["Tür", "ΠΥΡΓΟΣ", "a_b", "a0", "aZ", "42"];
    let catalogue = read(&json!({"pieces": names.map(|name| json!({"kind": name, "cells": {"fill": 1}}))}));
    for (index, name) in ["TÜR", "πυργος", "A-B", "A0", "az", "42"].into_iter().enumerate() {
        assert_eq!(catalogue.kind_id(name).map(KindId::index), Ok(index));
    }
}

#[test]
fn ids_from_another_catalogue_are_errors() {
    let catalogue = Catalogue::builtin();
    let (kind, material) = (KindId::from_index(u16::MAX), MaterialId::from_index(4));
    assert!(catalogue.kind(kind).is_err() && catalogue.material(material).is_err());
    assert_eq!(catalogue.full_hp(kind, material), 1);
}

#[test]
fn every_fill_reads_back() {
    let cell = |units: i32| json!({"x": units % 16, "y": units / 16, "fill": f64::from(units) / 255.0});
    assert_reads_back(&read(
        &json!({"pieces": {"kind": "a", "cells": (1..=255).map(cell).collect::<Value>()}}),
    ));
}

#[test]
fn a_catalogue_at_the_cell_limit_reads_back() {
    let cells = json!([
        {"x": [0, 63], "y": [0, 63], "fill": 0.5},
        {"x": [0, 62], "y": [0, 63], "walls": "east", "band": [0.1, 0.2]},
        {"x": [0, 63], "y": [0, 62], "walls": "north", "band": [0.3, 0.4]},
    ]);
    let kinds = (0..limits::MAX_TOTAL_CELLS / limits::MAX_CELLS).map(|n| json!({"kind": n, "cells": cells}));
    assert_reads_back(&read(&json!({"pieces": kinds.collect::<Value>()})));
}

fn any_cell() -> impl Strategy<Value = Value> {
    let side = prop::sample::select(Side::ALL.to_vec());
    ([-3..3, -3..3, -3..3], side, 0..3, 0.01..0.99).prop_map(|([x, y, z], side, content, part)| match content
    {
        0 => json!({"x": x, "y": y, "z": z, "fill": part}),
        1 => json!({"x": x, "y": y, "z": z, "ladder": true}),
        _ => json!({"x": x, "y": y, "z": z, "walls": [side], "band": [part, 1]}),
    })
}

proptest! {
    #[test]
    fn every_wall_has_its_mirror_at_every_turn(cells in prop::collection::vec(any_cell(), 1..8)) {
        let file = json!({"pieces": [{"kind": "a", "cells": cells}]}).to_string();
        let catalogue = Catalogue::read("test.json", file.as_bytes());
        prop_assume!(catalogue.is_ok());
        let catalogue = catalogue.unwrap();
        assert_reads_back(&catalogue);
        for turns in Turns::ALL {
            let (cells, bounds) = (catalogue.kinds()[0].cells(turns), catalogue.kinds()[0].bounds(turns));
            prop_assert!(cells.is_sorted_by(|a, b| a.offset < b.offset));
            for (cell, side) in cells.iter().flat_map(|cell| Side::ALL.map(|side| (cell, side))) {
                let (x, y) = side.offset();
                let across = cells.iter().find(|other| other.offset == cell.offset.offset(x, y, 0));
                prop_assert_eq!(cell.wall(side), across.and_then(|other| other.wall(side.opposite())));
                prop_assert!(bounds.contains(cell.offset));
            }
        }
    }
}

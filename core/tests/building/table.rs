//! The buildings table, as people and spreadsheets save it.

use wallwalk_core::Error;
use wallwalk_core::build::{BuildingsTable, MAX_BUILDINGS, Town, TownOptions};

use crate::world_on;

const HEADER: &str = "x,y,floor_z,length,width,bearing_deg,storeys,function,wall,roof,door_dx,door_dy";
const INN: &str = "-8.5,3.25,2.4,12.5,8,-31.5,2,inn,plaster,tile,0.52,-0.85";
const SHOP: &str = "9,-4.125,1.1,7,9.75,100,1,shop,timber,thatch,-1,0";

fn pieces(bytes: &[u8]) -> Vec<u8> {
    let mut world = world_on(24, |tile| 300 - 9 * tile.x);
    let table = BuildingsTable::read("town.csv", bytes).unwrap();
    let town = Town::build(&mut world, &table, &TownOptions::default()).unwrap();
    assert!(town.buildings.len() == 2 && town.buildings.iter().all(Result::is_ok));
    world.save()
}

#[test]
fn every_way_of_saving_gives_the_same_town() {
    let clean = format!("{HEADER}\n{INN}\n{SHOP}\n");
    let each_row = |change: fn(Vec<&str>) -> String| {
        clean.lines().map(|line| change(line.split(',').collect()) + "\n").collect::<String>()
    };
    let german = clean.replace(',', ";").replace('.', ",");
    let variants = [
        german.clone(),
        format!("\u{feff}sep=;\r\nOur town;;;\r\n;;;\r\n{}", german.replace('\n', "\r\n;;;;\r\n\r\n")),
        format!("Houses, shops and x\n\n{clean}\nAll in metres\n"),
        format!("{HEADER}\n{INN}\n# {SHOP}\n{HEADER}\n{SHOP}"),
        format!("```csv\n{HEADER}\nm,m,m,m,m,°,-,,,,,\n{INN}\n{SHOP}\n```"),
        clean.to_uppercase().replace("FLOOR_Z", "Floor Z (m)").replace("STOREYS", "Stories"),
        clean.replace(',', "\t").replace('-', "−"),
        clean.replace(',', " , "),
        each_row(|cells| cells.into_iter().rev().collect::<Vec<_>>().join(",")),
        each_row(|cells| format!("\"{}\"", cells.join("\"|\"").replace(['.', '|'], ","))),
        each_row(|cells| format!(",{},\"a note,\non two lines\",,", cells.join(","))),
    ];
    let expected = pieces(clean.as_bytes());
    for variant in variants {
        assert!(pieces(variant.as_bytes()) == expected, "{variant}");
    }
    let wide: Vec<u8> =
        "\u{feff}".encode_utf16().chain(german.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert!(pieces(&wide) == expected);
}

#[test]
fn an_error_names_the_row_and_the_cause() {
    let with = |from: &str, to: &str| {
        format!("A title\n{HEADER}\n{INN}\n\n\n{}\n{INN}\n", SHOP.replacen(from, to, 1))
    };
    let cases = [
        (with("9.75", "wide"), "row 6: `width`: `wide` is not a number"),
        (with("9.75", "-3"), "row 6: `width` is -3.0, and must be from 0.01 to 128"),
        (with("9.75", "9,75"), "row 6: it has 13 cells and the header 12"),
        (with("9,", "#REF!,"), "row 6: `x`: `#REF!` is not a number"),
        (with("9,", "1e300,"), "row 6: `x` is 1e300"),
        (with(",1,shop", ",1.5,shop"), "row 6: `storeys` is 1.5, and must be a whole number"),
        (with("timber", ""), "row 6: `wall` is empty"),
        (with("shop", "\"shop"), "row 6: a quote is opened and never closed"),
        (with(SHOP, &SHOP.replace(',', ";")), "row 6: `x`"),
        (with("", "").replace("width", "widht"), "row 2: the column `width` is missing: is `widht` meant?"),
        (with("", "").replace("width", "width (ft)"), "row 2: the column `width` is missing"),
        (with("", "").replace("function", "X"), "row 2: the column `x` is given twice"),
        (
            format!("{}\n1,234;0;1;8;8;0;1;inn;stone;tile;1;0", HEADER.replace(',', ";")),
            "row 2: `x`: `1,234` could",
        ),
        (INN.into(), "no row names the columns"),
        (String::new(), "no row names the columns"),
        ("PK\x03\x04".into(), "save the sheet as CSV"),
    ];
    for (text, message) in cases {
        let error = BuildingsTable::read("town.csv", text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("town.csv") && error.contains(message), "{error}\nis not\n{message}");
    }
}

#[test]
fn a_table_past_the_limits_is_refused() {
    for (row, count) in [(SHOP, MAX_BUILDINGS + 1), ("0,0,0,128,128,0,16,hall,stone,tile,1,0", 16)] {
        let text = format!("{HEADER}\n{}", vec![row; count].join("\n"));
        assert!(matches!(BuildingsTable::read("town.csv", text.as_bytes()), Err(Error::Limit(_))));
    }
}

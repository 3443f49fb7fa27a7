//! Wrong catalogues: each error names the file, the line and the cause.
#![cfg(feature = "files")]

use proptest::prelude::*;
use wallwalk_core::Error;
use wallwalk_core::pieces::Catalogue;

const GOOD: &str = "\
version: 1
materials:
  - name: wood
    toughness: 2
    vertical-loss: 0.125
    horizontal-loss: 0.2
    min-stability: 0.1

pieces:
  - kind: post
    material: wood
    hp: 10
    light: yes
    blocks: [movement]
    cells:
      - { z: [0, 2], fill: 1 }
      # The last cell.
      - { x: 1, fill: 0.5 }
  - kind: rail
    cells:
      - walls:
          - X_PLUS
        band: [0, 0.5]
";

fn error(name: &str, text: &str) -> String {
    Catalogue::read(name, text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn each_mistake_is_told_with_its_line() {
    Catalogue::read("a.yml", GOOD.as_bytes()).unwrap();
    let mistakes = [
        ("version: 1", "version: 3\nnew: 1"),
        ("version: 1", "```yaml"),
        ("kind: post", "kind:\u{A0}post"),
        ("  - name: wood", "  wood:"),
        ("pieces:", "peices:"),
        ("toughness: 2", "toughness: 0"),
        ("vertical-loss", "verticalLoss"),
        ("0.125", "1.5"),
        ("0.125", "0,125"),
        ("0.125", ".nan"),
        ("    min-stability: 0.1\n", ""),
        ("material: wood", "material: wodo"),
        ("hp: 10", "hp: 0"),
        ("hp: 10", "hp: 10\n    HP: 11"),
        ("light: yes", "light: maybe"),
        ("light: yes", "door: true"),
        ("[movement]", "[movment]"),
        ("[0, 2]", "[2, 0]"),
        ("[0, 2]", "[0, 1, 2]"),
        ("[0, 2]", "[0, 2000000000]"),
        ("z: [0, 2]", "x: [0, 60], y: [0, 60], z: [0, 60]"),
        ("x: 1, ", ""),
        ("x: 1, fill: 0.5", "ladder: true"),
        ("x: 1, fill: 0.5", "x: 1"),
        ("x: 1, fill: 0.5", "x: 64, walls: east"),
        ("x: 1,", "x: 1.5,"),
        ("fill: 0.5", "fill: 0.001"),
        ("fill: 0.5", "fill: 0.5, band: [0, 1]"),
        ("kind: rail", "kind: POST"),
        ("kind: rail", "hp: 5"),
        ("  - kind: rail", "  - kind: none\n  - kind: rail"),
        ("X_PLUS", "X_PULS"),
        ("X_PLUS", "\"\\e[2J\""),
        ("[0, 0.5]", "[0.5, 0.5]"),
        ("[0, 0.5]", "[0, 0.5]\n      - { x: 1, walls: west }"),
    ];
    insta::assert_snapshot!(mistakes.map(|(from, to)| error("a.yml", &GOOD.replace(from, to))).join("\n"));
}

#[test]
fn json_errors_have_lines_too() {
    let good = include_str!("version-1.json");
    for (from, to, line) in
        [("burn-rate", "burnrate", 4), ("75", "-1", 7), ("east", "eats", 8), ("0.25}", "2}", 10)]
    {
        for name in ["a.json", "a"] {
            let told = error(name, &good.replace(from, to));
            assert!(told.starts_with(&format!("{name}, line {line}: ")), "{told}");
        }
    }
}

#[test]
fn a_file_with_no_kinds_is_refused() {
    for text in ["", " \n", "# nothing\n", "pieces: []", "{}", "[]", "words"] {
        assert!(error("a.yml", text).starts_with("a.yml"), "{text:?}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let big = "{ x: [0, 63], y: [0, 63], fill: 1 }";
    let kinds = |count, cells: &str| -> String {
        (0..count).map(|n| format!("- {{ kind: k{n}, cells: [{cells}] }}\n")).collect()
    };
    for (kinds, cause) in [
        (kinds(4097, "{ fill: 1 }"), "4097 kinds: the limit is 4096"),
        (kinds(1000, big), "the limit for a catalogue is 131072"),
        (kinds(1, &[big; 1000].join(",")), "overlap too much"),
        (kinds(1, "{ x: [0, 63], y: [0, 63], walls: west }"), "the limit for a kind is 4096"),
    ] {
        let error = Catalogue::read("a.yml", format!("pieces:\n{kinds}").as_bytes()).unwrap_err();
        assert!(matches!(&error, Error::Limit(told) if told.contains(cause)), "{error}");
    }
}

proptest! {
    #[test]
    fn a_damaged_file_never_panics(at in 0..GOOD.len(), byte: u8, cut: bool) {
        let mut bytes = GOOD.as_bytes().to_vec();
        bytes[at] = byte;
        bytes.truncate(if cut { at + 1 } else { GOOD.len() });
        if let Err(error) = Catalogue::read("a.yml", &bytes) {
            let told = error.to_string();
            prop_assert!(told.starts_with("a.yml") && !told.contains(char::is_control), "{told:?}");
        }
    }
}

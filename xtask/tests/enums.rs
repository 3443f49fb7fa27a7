//! GDScript, C# and TypeScript each write out core's enums, with help in their own axes. These must stay equal to core's.

use std::fs;
use std::path::{Path, PathBuf};

/// Each member's word, as operations spell it, and its number.
type Members = Vec<(String, i64)>;

/// The enums that all three languages have, and the module of core that holds each.
const SHARED: [(&str, &str); 9] = [
    ("Refusal", ""),
    ("Direction", "space"),
    ("Face", "sight"),
    ("StopAt", "sight"),
    ("Matter", "terrain"),
    ("Access", ""),
    ("DamageState", ""),
    ("Cause", ""),
    ("Activity", "zone"),
];
const GDSCRIPT: &str = "godot-ext/addon/world/wallwalk.gd";
const CSHARP: &str = "godot-ext/addon/csharp/Enums.cs";

#[test]
fn gdscript_and_csharp_have_cores_words_and_numbers() {
    for (file, exits) in [(GDSCRIPT, "Exit"), (CSHARP, "Exits")] {
        let source = text(&root().join(file));
        // What a binding adds is `none`, or below zero.
        let own = |name: &str| {
            let mut all = members(&source, name);
            all.retain(|(word, number)| *number >= 0 && word != "none");
            all
        };
        for (name, module) in SHARED.into_iter().chain([("Outcome", "path")]) {
            assert_eq!(own(name), of_core(name, module), "{name} in {file}");
        }
        let bits = of_core("Side", "space").into_iter().map(|(word, number)| (word, 1 << number));
        assert_eq!(own(exits), bits.collect::<Members>(), "{exits} in {file}");
        let y_up = |word: String| word.replace('y', "Z").replace('z', "y").to_lowercase();
        let orders = of_core("AxisOrder", "terrain").into_iter().map(|(word, number)| (y_up(word), number));
        assert_eq!(own("AxisOrder"), orders.collect::<Members>(), "AxisOrder in {file}");
    }
}

#[test]
fn typescript_has_cores_words_in_order() {
    let source = text(&root().join("wasm/ts"));
    let others = [("AxisOrder", "terrain"), ("Status", "sync"), ("Role", "demo")];
    for (name, module) in SHARED.into_iter().chain(others) {
        let start = match name {
            "Direction" => "const DIRECTIONS =".to_owned(),
            "StopAt" => "const STOP_AT =".to_owned(),
            _ => format!("type {name} ="),
        };
        let words: Vec<_> = between(&source, &start, ";").split('"').skip(1).step_by(2).collect();
        let wanted: Vec<_> = of_core(name, module).into_iter().map(|(word, _)| word).collect();
        assert_eq!(words, wanted, "{name}");
    }
}

#[test]
fn members_are_read_in_each_syntax() {
    let wanted = [("no_door", -1), ("ne", 0), ("not_a_door", 4)].map(|(word, number)| (word.into(), number));
    for source in [
        "enum It {\n/// One, two.\n#[default]\nNoDoor = -1,\n#[serde(rename = \"ne\")]\nNorthEast(u8),\nNotADoor = 4,\n}",
        "enum Its {}\nenum It : byte\n{\nNoDoor = -1, NE, NotADoor = 4 }",
        "enum It { NO_DOOR = -1,  ## One, {two}.\nNE, NOT_A_DOOR = 4 }",
    ] {
        assert_eq!(members(source, "It"), wanted);
    }
}

fn of_core(name: &str, module: &str) -> Members {
    members(&text(&root().join("core/src").join(module)), name)
}

/// Reads an enum in Rust, C# or GDScript.
fn members(source: &str, name: &str) -> Members {
    let lines = source.lines().filter_map(|line| line.split("//").next()?.split("##").next());
    let code = lines.collect::<Vec<_>>().join(" ");
    let (_, body) = between(&code, &format!("enum {name} "), "}").split_once('{').expect("a body");
    let mut number = -1;
    let member = |member: &str| {
        let (attributes, member) = member.rsplit_once(']').unwrap_or(("", member));
        number =
            member.split_once('=').map_or(number + 1, |(_, given)| given.trim().parse().expect("a number"));
        let name = member.split(['=', '(']).next().unwrap_or(member).trim();
        (attributes.split('"').nth(1).map_or_else(|| snake_case(name), str::to_owned), number)
    };
    body.split(',').filter(|member| !member.trim().is_empty()).map(member).collect()
}

fn snake_case(name: &str) -> String {
    let is_lower = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
    let mut word = String::new();
    for (at, letter) in name.char_indices() {
        if at > 0 && letter.is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1)) {
            word.push('_');
        }
        word.push(letter.to_ascii_lowercase());
    }
    word
}

fn between<'a>(source: &'a str, start: &str, end: &str) -> &'a str {
    assert_eq!(source.matches(start).count(), 1, "`{start}` must stand exactly once");
    source.split(start).nth(1).and_then(|rest| rest.split(end).next()).unwrap_or_default()
}

/// A file's text, or that of all the hand-written files under a folder.
fn text(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(_) if path.ends_with("raw") => String::new(),
        Ok(entries) => entries.map(|entry| text(&entry.expect("a folder's entry").path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())),
    }
}

fn root() -> PathBuf {
    Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo runs the tests")).join("..")
}

//! The readers under the catalogue: encodings, JSON, YAML and their limits.

use std::borrow::Cow;

use serde_json::{Value, json};
use wallwalk_core::Catalogue;
use wallwalk_core::files::{MAX_BYTES, on_deep_stack, read, text};
use wallwalk_core::op::{Op, Session, apply};

fn error(name: &str, file: &str) -> String {
    read::<Value>(name, file.as_bytes()).unwrap_err().to_string()
}

#[test]
fn every_operation_that_reads_yaml_says_so() {
    let deep = format!("pieces: {}", "[".repeat(100) + &"]".repeat(100));
    let others = [
        json!({}),
        json!({"at": [0, 0, 0]}),
        json!({"player": 1}),
        json!({"client": 1}),
        json!({"chunk": [0, 0]}),
    ];
    let mut readers = Vec::new();
    for &name in Op::NAMES {
        let with = |keys: &Value| {
            let mut op = keys.clone();
            (op["op"], op["text"]) = (name.into(), deep.as_str().into());
            Op::from_value(op).ok()
        };
        let Some(op) = others.iter().find_map(with) else { continue };
        let answer = on_deep_stack(|| apply(&mut Session::new(Catalogue::builtin()), &op));
        let has_read = answer.is_err_and(|error| error.to_string().contains("too deep"));
        assert_eq!(op.reads_yaml(), has_read, "{name}");
        readers.extend(has_read.then_some(name));
    }
    assert_eq!(readers, ["offer", "blueprint", "check_blueprint"], "`wasm/ts/world.ts` lists these too");
}

#[test]
fn every_encoding_gives_the_same_text() {
    let clean = "name: Tür – 5 €\nhp: 1\n";
    assert!(matches!(text(clean.as_bytes()), Ok(Cow::Borrowed(same)) if same == clean));
    for mark in ["", "\u{FEFF}"] {
        for end in ["\n", "\r\n", "\r"] {
            let saved = mark.to_owned() + &clean.replace('\n', end);
            let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved.as_bytes(), &little, &big] {
                assert_eq!(text(bytes).unwrap(), clean);
            }
        }
    }
    assert_eq!(text(b"name: T\xFCr \x96 5 \x80\r\nhp: 1\r\n").unwrap(), clean);
}

#[test]
fn western_names_stay_western_and_other_scripts_read_too() {
    let western = "Tür Fußboden échelle château mur-épais türmchen peldaño cañón portão chão dør væg stège ståltak \
        þak città œil-de-bœuf ÉTAGE Ö ñ ì ½-wall 90° m² €5 “gate” l’échelle hæð sêde þiðu";
    let russian = "стена дверь лестница каменный-фундамент";
    for (names, encoding) in [(western, encoding_rs::WINDOWS_1252), (russian, encoding_rs::WINDOWS_1251)] {
        for name in names.split_whitespace().chain([names]) {
            let file = format!("pieces:\n  - name: {name}\n    hp: 100\n");
            assert_eq!(text(&encoding.encode(&file).0).unwrap(), file);
        }
    }
}

#[test]
fn what_cannot_be_decoded_safely_is_refused() {
    let files: [(&[u8], &str); 5] = [
        (b"\xEF\xBB\xBF\xC3\xBC\n\n\xFC", "UTF-8 text, but is damaged"),
        (b"\xFF\xFEa\0b", "UTF-16"),
        (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (&vec![b' '; MAX_BYTES + 1], "64 MiB"),
    ];
    for (bytes, cause) in files {
        let told = text(bytes).unwrap_err().to_string();
        assert!(told.contains(cause), "{told}");
    }
}

#[test]
fn json_is_read_under_any_name() {
    for name in ["a.json", "A.JSON", "a.yml", "a", ""] {
        assert_eq!(read(name, b"\xEF\xBB\xBF {\"y\": \"n\"}\r\n"), Ok(json!({"y": "n"})));
    }
}

#[test]
fn bad_json_is_told_with_its_line() {
    assert_eq!(error("a.json", "{\n\"a\": 1,\n}"), "a.json, line 3: bad JSON at column 1: trailing comma");
    assert!(error("a", "{\n\"a\": [1").starts_with("a, line 2: the JSON is cut short"));
    assert!(error("a.json", &"[".repeat(100_000)).contains("recursion limit"));
    assert!(error("a.json", "// mine\n{}").contains("line 1 is a comment"));
    assert_eq!(error("a.json", " \n"), "a.json: the file is empty");
}

#[cfg(not(feature = "files"))]
#[test]
fn yaml_says_that_it_is_not_built_in() {
    assert!(error("a.yml", "a: 1").contains("the YAML reader is not built in"));
}

#[cfg(feature = "files")]
mod yaml {
    use super::*;

    #[test]
    fn only_true_and_false_are_booleans() {
        let file = b"y: n\nn: [no, on, Y, true]\non: {y: 1, dir: n}";
        let expected = json!({"y": "n", "n": ["no", "on", "Y", true], "on": {"y": 1, "dir": "n"}});
        assert_eq!(read("a.yml", file), Ok(expected));
    }

    #[test]
    fn flow_style_anchors_and_merges_are_read() {
        for name in ["a.yml", "a"] {
            let file = b"{a: &one {x: 1}, b: {<<: *one, y: 2}}";
            assert_eq!(read(name, file), Ok(json!({"a": {"x": 1}, "b": {"x": 1, "y": 2}})));
        }
    }

    #[test]
    fn bad_yaml_is_told_with_its_line() {
        for file in ["a: 1\nb: 2\na: 3", "a: 1\nb: 2\nc: }", "a: 1\nb:\n\t- 2", "a: 1\nb: 2\nc: *none"] {
            let told = error("a.yml", file);
            assert!(told.starts_with("a.yml, line 3: "), "{told}");
        }
        assert!(error("a.yml", "a: 1\n---\na: 2").contains("document"));
    }

    #[test]
    fn depth_and_aliases_are_limited() {
        assert!(error("a.yml", &"- ".repeat(100_000)).contains("too deep"));
        assert!(error("a.yml", &"[".repeat(100_000)).starts_with("a.yml, line 1"));
        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(10));
        let many = "k0: &k0 x\n".to_owned() + &(1..12).map(level).collect::<String>();
        let long = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(2000));
        for file in [many, long] {
            let told = error("a.yml", &file);
            assert!(told.contains("alias"), "{told}");
        }
    }
}

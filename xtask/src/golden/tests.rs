//! The harness must be able to fail: these give it targets that write set answers.

use super::*;

const RIGHT: &str = r#"{"scenario":"wall"}
{"ok":true}
{"ok":false}
{"hash":"aa"}
{"scenario":"structure-cells.golden"}
{"cells":{"wall":[[[0,0,0,0,1]]]}}
"#;

/// A target whose output is [`RIGHT`] with one replacement.
macro_rules! target {
    ($from:expr, $to:expr) => {
        Target {
            name: "fake",
            is_typed: false,
            narrow_floats: true,
            replay: |_, out| shell::write(out, RIGHT.replace($from, $to)),
        }
    };
}

const HONEST: Target = target!("", "");

/// Blesses the right answers, then says what is wrong with a run of `native` and `other`.
fn faults(native: Target, other: Target, bless: bool) -> String {
    let folder = tempfile::tempdir().unwrap();
    let scenario = r#"{"do": [{"op": "step", "expect": {"ok": false}}]}"#;
    shell::write(&folder.path().join("scenarios/wall.json"), scenario).unwrap();
    let run = |native, other, bless| {
        check(&Args { bless, ..Args::default() }, native, &[other], folder.path(), folder.path())
    };
    assert!(run(HONEST, HONEST, false).unwrap_err().to_string().contains("--bless"));
    run(HONEST, HONEST, true).unwrap();
    run(native, other, bless).err().map(|error| error.to_string()).unwrap_or_default()
}

#[track_caller]
fn assert_tells(faults: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| faults.contains(part)), "{faults:?} lacks one of {parts:?}");
}

#[test]
fn the_same_answers_pass() {
    assert_eq!(faults(HONEST, HONEST, false), "");
}

#[test]
fn a_wrong_answer_names_the_target_the_file_the_op_and_both_answers() {
    let parts = [r#"fake, wall, do[0]: {"op":"step"}"#, r#"native: {"ok":false}"#, r#"got: {"ok":true}"#];
    assert_tells(&faults(HONEST, target!("false", "true"), false), &parts);
}

#[test]
fn a_missing_or_extra_line_fails() {
    assert_tells(&faults(HONEST, target!("{\"hash\":\"aa\"}\n", ""), false), &["2 answers for 3 ops"]);
    assert_tells(&faults(HONEST, target!("\"aa\"}", "\"aa\"}\n{}"), false), &["4 answers for 3 ops"]);
    assert_tells(&faults(HONEST, target!(RIGHT, ""), false), &["0 answers for 3 ops"]);
}

#[test]
fn a_wrong_hash_fails() {
    assert_tells(&faults(HONEST, target!("aa", "ab"), false), &[r#"got: {"hash":"ab"}"#]);
}

#[test]
fn wrong_cells_fail() {
    assert_tells(&faults(HONEST, target!("0,1]", "0,2]"), false), &["fake, structure-cells.golden"]);
}

#[test]
fn a_change_on_every_target_fails_until_it_is_blessed() {
    let changed = target!("aa", "ab");
    assert_tells(&faults(changed, changed, false), &[r#"blessed: {"hash":"aa"}"#]);
    assert_eq!(faults(changed, changed, true), "");
}

#[test]
fn a_missed_expect_cannot_be_blessed() {
    let wrong = target!("false", "true");
    assert_tells(&faults(wrong, wrong, true), &[r#"expected: {"ok":false}"#]);
}

#[test]
fn a_target_that_fails_after_its_right_answers_fails() {
    let crashing =
        Target { replay: |_, out| shell::write(out, RIGHT).and_then(|()| bail!("crashed")), ..HONEST };
    assert_tells(&faults(HONEST, crashing, false), &["fake: crashed"]);
}

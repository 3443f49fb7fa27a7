//! `wallwalk run`, run as a user runs it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const WALL: &str = r#"{"do": [
  {"op": "place", "kind": "wall", "at": [5, 0, 1], "expect": {"ok": true, "stability": 1}},
  {"op": "step", "from": [5, 0, 1], "dir": "e", "expect": {"ok": false}},
  {"op": "step", "from": [5, 0, 1], "dir": "n", "expect": {"to": [5, 1, 1.001]}}
]}"#;

/// A 1×1×2 chunk: one solid voxel under one of air.
const CHUNK: &[u8] = &[2, 1, 2, 2, 1, 0, 1, 255, 1, 1, 0, 1];

struct Ran {
    status: Option<i32>,
    answers: Vec<Value>,
    errors: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let out = String::from_utf8(output.stdout).unwrap();
        Self {
            status: output.status.code(),
            answers: out.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

fn command(file: impl AsRef<Path>) -> Command {
    let mut command = wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk"));
    command.arg("run").arg(file.as_ref()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Runs the first of `files`, from another folder than theirs.
fn run(files: &[(&str, &[u8])]) -> Ran {
    let folder = folder(files);
    let ran = Ran::from(command(folder.path().join(files[0].0)).output().unwrap());
    Ran { errors: ran.errors.replace(&*folder.path().join("").to_string_lossy(), ""), ..ran }
}

fn run_json(text: &str) -> Ran {
    run(&[("case.json", text.as_bytes())])
}

#[track_caller]
fn assert_ends(ran: &Ran, status: i32, parts: &[&str]) {
    assert_eq!(ran.status, Some(status), "{}", ran.errors);
    assert_eq!(ran.errors.is_empty(), parts.is_empty(), "{}", ran.errors);
    assert!(parts.iter().all(|part| ran.errors.contains(part)), "{:?} lacks one of {parts:?}", ran.errors);
}

#[test]
fn prints_one_answer_an_entry_and_nothing_else() {
    let ran = run_json(WALL);
    assert_ends(&ran, 0, &[]);
    assert_eq!(ran.answers.len(), 3);
    assert_eq!(ran.answers[1], json!({"ok": false, "why": "blocked"}));
}

#[test]
fn every_miss_is_told_and_the_rest_still_runs() {
    let ran = run_json(&WALL.replace("true", "false").replace("1.001", "1.003"));
    assert_ends(&ran, 1, &["case.json: do[0] (place): expected ok to be false", "do[2] (step): expected to"]);
    assert_eq!(ran.answers.len(), 3);
}

#[test]
fn yaml_from_windows_reads_as_clean_json_does() {
    let yaml = "\u{feff}Do:\r\n- {op: Place, kind: WALL, at: [5, 0, 1]}\r\n\
        - {op: step, from: [5, 0, 1], dir: E}\r\n- {op: step, from: [5, 0, 1], dir: n}\r\n";
    let ran = run(&[("case.yml", yaml.as_bytes())]);
    assert_ends(&ran, 0, &[]);
    assert_eq!(ran.answers, run_json(WALL).answers);
}

#[test]
fn a_dash_reads_standard_input() {
    let mut child = command("-").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(WALL.as_bytes()).unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).answers, run_json(WALL).answers);
}

#[test]
fn a_closed_pipe_is_no_panic_and_the_status_still_tells() {
    for (text, status) in [(WALL.to_owned(), 0), (WALL.replace("true", "false"), 1), ("{".to_owned(), 2)] {
        let mut child = command("-").stdin(Stdio::piped()).spawn().unwrap();
        drop((child.stdout.take(), child.stderr.take()));
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn paths_are_relative_to_the_scenario() {
    let scenario = "pieces: ../kinds.yml\nterrain: {chunks: ground}\ndo:
- {op: surfaces, at: [0, 0], expect: {heights: [1]}}
- {op: load_chunk, at: [1, 0, 0], file: ground/0_0_0.rle}
- {op: place, kind: post, at: [1, 0, 1], expect: {ok: true}}";
    let ran = run(&[
        ("cases/case.yml", scenario.as_bytes()),
        ("cases/ground/0_0_0.rle", CHUNK),
        ("cases/ground/._0_0_0.rle", b"not a chunk"),
        ("kinds.yml", b"pieces: [{kind: post, cells: [{fill: 1}]}]"),
    ]);
    assert_ends(&ran, 0, &[]);
}

#[test]
fn a_file_that_cannot_be_used_gives_its_name_the_place_and_the_cause() {
    let told = [
        "",
        &WALL[..60],
        &WALL.replace("\"step\"", "\"stap\""),
        &WALL.replace("wall", "wal"),
        &WALL.replace("[5, 0, 1], \"dir", "[5, 0, 1e30], \"dir"),
        r#"{"pieces": "none.yml", "do": []}"#,
        r#"{"terrain": {"chunks": "."}, "do": []}"#,
        r#"{"terrain": {"flat": 1e9}, "do": []}"#,
        r#"{"bodies": {"ogre": {"width": 9}}, "do": []}"#,
        r#"{"do": [{"op": "load_chunk", "at": [0, 0, 0], "file": "none"}]}"#,
        r#"{"pieces": "\u001b[2J", "do": []}"#,
    ]
    .map(run_json);
    told.iter().for_each(|ran| assert_ends(ran, 2, &["case.json"]));
    // Each system has its own words for a file that is not there.
    let without_cause = |errors: String| match errors.rsplit_once(": ") {
        Some((what, cause)) if cause.contains("(os error") => format!("{what}: the system's cause\n"),
        _ => errors,
    };
    insta::assert_snapshot!(told.map(|ran| without_cause(ran.errors)).concat());

    let cut = run(&[("case.yml", b"terrain: {chunks: .}\ndo: []"), ("0_0_0.rle", &CHUNK[..5])]);
    assert_ends(&cut, 2, &["case.yml", "terrain", "0_0_0.rle"]);
    assert_ends(&command("none.json").output().unwrap().into(), 2, &["cannot read none.json"]);
}

#[test]
fn an_entry_may_expect_an_error() {
    let text = r#"{"do": [{"op": "place", "kind": "wal", "at": [5, 0, 1], "expect": {"error": "kind"}}]}"#;
    let ran = run_json(text);
    assert_ends(&ran, 0, &[]);
    assert!(ran.answers[0]["error"].is_string());
    assert_ends(&run_json(&text.replace("wal", "wall")), 1, &["expected error"]);
}

#[test]
fn an_empty_value_does_not_silently_mean_something_else() {
    let run_yaml = |text: &str| run(&[("case.yml", text.as_bytes())]);
    for key in ["flat", "chunks", "to"] {
        let ran = run_yaml(&format!("terrain: {{ {key}: }}\ndo: []"));
        assert_ends(&ran, 2, &[&format!("terrain: `{key}` is empty")]);
    }
    for (op, key) in [("order, id: 1", "to"), ("pieces", "building"), ("restore", "file"), ("hash", "chunk")]
    {
        let ran = run_yaml(&format!("do:\n- {{ op: {op}, {key}: }}"));
        assert_ends(&ran, 2, &[&format!("do[0]: `{key}` is empty")]);
    }
    let entry = "{ op: surfaces, at: [0, 0], body: , expect: { heights: [2] } }";
    assert_ends(&run_yaml(&format!("terrain: {{ flat: 2, chunks: }}\ndo: [{entry}]")), 0, &[]);
}

#[test]
fn a_quoted_expectation_can_still_miss() {
    let ran = run_json(r#"{"do": [{"op": "pieces", "expect": {"count": "1"}}]}"#);
    assert_ends(&ran, 1, &[r#"expected count to be "1", but it is 0"#]);
}

#[test]
fn tiny_objects_are_refused_before_they_fill_the_memory() {
    // No entry is past the limit by itself.
    let objects = [r#"{"":0}"#; 1000].join(",");
    let entry = format!(r#"{{"op": "hash", "expect": {{"all": [{objects}]}}}}"#);
    let ran = run_json(&format!(r#"{{"do": [{}]}}"#, vec![entry; 1800].join(",\n")));
    assert_ends(&ran, 2, &["case.json, line 17", "too many values: the limit is 40000000"]);
}

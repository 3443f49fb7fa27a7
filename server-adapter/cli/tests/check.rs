//! `wallwalk check`, run as a user runs it.

use std::process::{Command, Stdio};

use tempfile::TempDir;

const PIECES: &str = "\
pieces:
  - kind: lookout
    cells:
      - { z: [0, 1], ladder: true }
      - { x: 1, z: [0, 1], fill: 1 }
      - { x: 1, z: 2, fill: 0.5, walls: [east] }
      - { x: 1, z: 2, walls: [north], band: [0.5, 1] }
  - { kind: post, cells: [{ fill: 1 }] }
";

fn command(file: &str, options: &[&str]) -> (TempDir, Command) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pieces.yml"), file).unwrap();
    let mut command = wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk"));
    command.current_dir(folder.path()).arg("check").args(options);
    (folder, command)
}

/// The status, standard output and standard error.
fn check(file: &str, options: &[&str]) -> (Option<i32>, String, String) {
    let (_folder, mut command) = command(file, options);
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn draws_fills_ladders_walls_and_bands() {
    let (status, out, err) = check(PIECES, &["pieces.yml"]);
    assert_eq!((status, &*err), (Some(0), ""));
    insta::assert_snapshot!(out);
}

#[test]
fn help() {
    let help = ["", "run", "check", "siege", "serve"].map(|name| {
        let mut command = wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk"));
        let output = command.env_clear().args(name.split_whitespace()).arg("--help").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    });
    insta::assert_snapshot!(help.join("\n"));
}

#[test]
fn options_choose_what_is_drawn() {
    let (_, out, _) = check(PIECES, &["pieces.yml", "--kind", "LOOKOUT", "--turns", "-1"]);
    assert!(out.contains(" · a.50"), "{out}");
    assert!(!out.contains("post"), "{out}");
    assert_eq!(check(PIECES, &["pieces.yml", "--quiet"]).1.lines().count(), 1);
}

#[test]
fn what_cannot_be_used_exits_with_2() {
    for (file, options, cause) in [
        (
            &*PIECES.replace("band", "bnad"),
            &["pieces.yml"][..],
            "pieces.yml, line 7: kind `lookout`: unknown key",
        ),
        (PIECES, &["absent.yml"], "cannot read absent.yml"),
        (PIECES, &["pieces.yml", "--kind", "pots"], "did you mean `post`?"),
    ] {
        let (status, out, err) = check(file, options);
        assert_eq!((status, &*out), (Some(2), ""));
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn control_characters_in_names_are_shown_as_text() {
    let (_, out, _) = check(&PIECES.replace("post", r#""a\e[2J\nb""#), &["pieces.yml"]);
    assert!(out.contains(r"a\u{1b}[2J\nb: wood"), "{out}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let kinds: String =
        (0..3000).map(|n| format!("  - {{ kind: k{n}, cells: [{{ fill: 1 }}] }}\n")).collect();
    let (_folder, mut command) = command(&format!("pieces:\n{kinds}"), &["pieces.yml"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

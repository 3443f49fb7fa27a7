//! `wallwalk siege`, run as a user runs it.

use std::process::Output;

use serde_json::Value;

fn siege(flags: &[&str]) -> Output {
    wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk")).arg("siege").args(flags).output().unwrap()
}

fn report(flags: &[&str]) -> Value {
    let output = siege(&[&["--json", "--seconds", "3", "--mobs", "40"], flags].concat());
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_report_has_its_figures_and_one_hash_on_any_number_of_workers() {
    let first = report(&["--workers", "1"]);
    let figure = |key: &str| first[key].as_f64().unwrap_or_else(|| panic!("no {key} in {first}"));
    assert!(0.0 < figure("tick_ms_p50") && figure("tick_ms_p50") <= figure("tick_ms_p99"));
    assert!(figure("tick_ms_p99") <= figure("tick_ms_max"));
    assert_eq!((figure("lag_ticks_max"), figure("budget_exhausted")), (0.0, 0.0));
    assert!((150.0..170.0).contains(&figure("destroyed")) && figure("bytes_per_piece") > 64.0, "{first}");
    for workers in ["2", "8"] {
        assert_eq!(report(&["--workers", workers])["hash"], first["hash"]);
    }
    assert_ne!(report(&["--seed", "2"])["hash"], first["hash"]);
}

#[test]
fn it_builds_on_terrain_from_a_folder() {
    let Some(data) = wallwalk_testkit::outside_data() else { return };
    let on_meadow = report(&["--terrain", data.join("terrain/meadow").to_str().unwrap()]);
    assert_ne!(on_meadow["hash"], report(&[])["hash"]);
}

#[test]
fn ground_that_cannot_hold_the_castle_is_told_with_what_it_needs() {
    let Some(data) = wallwalk_testkit::outside_data() else { return };
    for name in ["gorge", "lava"] {
        let output = siege(&["--terrain", data.join("terrain").join(name).to_str().unwrap()]);
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && told.contains("level enough for steps"), "{told}");
    }
}

#[test]
fn the_plain_report_is_filled_in() {
    let text = String::from_utf8(siege(&["--seconds", "1", "--mobs", "0"]).stdout).unwrap();
    assert!(text.contains("0 mobs, 20 ticks") && text.contains("p99") && !text.contains('<'), "{text}");
}

#[test]
fn bad_input_is_told() {
    let empty = tempfile::tempdir().unwrap();
    let cases: [(&[&str], &str); 4] = [
        (&["--terrain", empty.path().to_str().unwrap()], "X_Y_Z.rle"),
        (&["--seconds", "0"], "--seconds"),
        (&["--pieces", "999999999"], "limit"),
        (&["--mobs", "999999999"], "limit"),
    ];
    for (flags, cause) in cases {
        let output = siege(flags);
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && told.contains(cause), "{flags:?}: {told}");
    }
}

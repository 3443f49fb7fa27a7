//! The topic `web`: the module's size, and its batches against the same queries run natively.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::build::{self, node};
use crate::bench::Figure;
use crate::shell::{self, Run, cargo};

#[derive(Deserialize)]
struct Scene {
    pieces: usize,
    batches: Vec<Batch>,
}

#[derive(Deserialize)]
struct Batch {
    name: String,
    native: f64,
}

/// What `wasm/tests/bench.js` prints.
#[derive(Deserialize)]
struct Measured {
    times: Vec<f64>,
    main: usize,
    yaml: usize,
}

/// Measures the figures of the topic `web`.
pub fn bench() -> Result<Vec<Figure>> {
    build::package()?;
    let queries = shell::target_dir().join("web-queries.json");
    cargo("run --release --package wallwalk-bench --bin web-native").arg(&queries).run()?;
    let scenes: Vec<Scene> = serde_json::from_str(&shell::read(&queries)?)?;
    let measured: Measured = serde_json::from_str(&node("tests/bench.js")?.arg(&queries).read()?)?;

    let batches: Vec<_> =
        scenes.iter().flat_map(|scene| scene.batches.iter().map(|batch| (scene.pieces, batch))).collect();
    ensure!(batches.len() == measured.times.len(), "Node did not time every batch");
    let mut figures = vec![
        Figure::bytes("the WASM file, gzipped", measured.main).at_most(650_000.0),
        Figure::bytes("the YAML reader that loads on demand, gzipped", measured.yaml),
    ];
    for ((pieces, Batch { name, native }), ours) in batches.into_iter().zip(measured.times) {
        figures.push(
            Figure::time(format!("{name} in WASM, against native ({pieces} pieces)"), ours)
                .against(*native, 0.5),
        );
    }
    Ok(figures)
}

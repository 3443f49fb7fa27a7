//! The buckets of the histograms, which the `metrics` facade leaves to the recorder.

/// From 10 µs, a short search, to 10 s, a stalled disk. 50 ms is a tick.
const SECONDS: &[f64] = &[
    0.00001, 0.000025, 0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
    0.5, 1.0, 2.5, 5.0, 10.0,
];
const TICKS: &[f64] = &[0.0, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0];

/// Each histogram's name and the upper bounds of its buckets, for a recorder of the game's own.
pub const HISTOGRAM_BUCKETS: &[(&str, &[f64])] = &[
    ("zone.nav.local.duration", SECONDS),
    ("zone.chunk.step.duration", SECONDS),
    ("zone.chunk.worker.duration", SECONDS),
    ("zone.structure.rebuild.lag", TICKS),
    ("wallwalk_serve_tick_seconds", SECONDS),
    ("wallwalk_save_seconds", SECONDS),
];

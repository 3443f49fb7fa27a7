//! Benchmarks of Wallwalk and its peers.
//!
//! Each file in `src/bin` is a topic of `cargo xtask bench`. It measures, then records figures:
//!
//! ```no_run
//! use wallwalk_bench::{Figure, each, record, time_each, time_in_turn};
//!
//! let numbers: Vec<u64> = (0..1000).collect();
//! record(Figure::time("a square root", time_each("isqrt", &numbers, |number| number.isqrt())).at_most(30.0));
//!
//! let [ours, peer] = time_in_turn([
//!     &mut each(&numbers, |number| number.isqrt()),
//!     &mut each(&numbers, |&number| (number as f64).sqrt() as u64),
//! ]);
//! record(Figure::time("a square root, against floats", ours).against(peer, 2.0));
//! ```
//!
//! Every time is a median, in nanoseconds, over `WALLWALK_BENCH_SECONDS` (default 1): criterion's, or for times that
//! are compared with each other, that of [`time_in_turn`].

#[path = "../../src/bench/figure.rs"]
mod figure;
mod peer;

use std::hint::black_box;
use std::io::Write;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use criterion::{BatchSize, Bencher, Criterion};
pub use figure::{Figure, Unit};
pub use peer::Peer;

static SHORTER_SPAN: OnceLock<Duration> = OnceLock::new();

/// Has a topic with many quick figures measure each for less than the default second.
pub fn shorten(span: Duration) {
    SHORTER_SPAN.get_or_init(|| span);
}

/// The time of one call of `work`.
pub fn time<T>(name: &str, mut work: impl FnMut() -> T) -> f64 {
    measure(name, |bencher| bencher.iter(&mut work))
}

/// The mean time of `work` on one of `inputs`, going through them all so that no branch is learnt.
pub fn time_each<I, T>(name: &str, inputs: &[I], mut work: impl FnMut(&I) -> T) -> f64 {
    assert!(!inputs.is_empty(), "{name} has no inputs to time");
    let all = time(name, || {
        for input in black_box(inputs) {
            black_box(work(input));
        }
    });
    all / inputs.len() as f64
}

/// The time of `work` on a fresh value from `set_up`. Making and dropping that value are not counted.
pub fn time_fresh<S, T>(name: &str, mut set_up: impl FnMut() -> S, mut work: impl FnMut(&mut S) -> T) -> f64 {
    measure(name, |bencher| bencher.iter_batched_ref(&mut set_up, &mut work, BatchSize::PerIteration))
}

/// The time of one round, where `rounds(n)` does n rounds and says how long the part that counts took.
pub fn time_custom(name: &str, mut rounds: impl FnMut(u64) -> Duration) -> f64 {
    measure(name, |bencher| bencher.iter_custom(&mut rounds))
}

/// The median of what each of some rounds says that it took, with the rounds run in turn.
///
/// A shared machine's speed changes from second to second, which spoils a ratio of times taken one after the
/// other. Here each runs for 10 ms at a time, and the first round of a turn, which refills the caches, counts only
/// if it is the whole turn.
pub fn time_in_turn<const N: usize>(mut rounds: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    const TURN: Duration = Duration::from_millis(10);
    const LEAST_TURNS: usize = 9;
    let middle = |times: &mut [f64]| *times.select_nth_unstable_by(times.len() / 2, f64::total_cmp).1;
    let (began, mut turns) = (Instant::now(), [const { Vec::new() }; N]);
    while turns[0].len() < LEAST_TURNS || began.elapsed() < span() * N as u32 {
        for (round, turns) in rounds.iter_mut().zip(&mut turns) {
            let (began, mut times) = (Instant::now(), vec![round()]);
            while began.elapsed() < TURN {
                times.push(round());
            }
            let cold = usize::from(times.len() > 1);
            turns.push(middle(&mut times[cold..]));
        }
    }
    turns.map(|mut times| middle(&mut times))
}

/// A round for [`time_in_turn`]: the mean time of `work` on one of `inputs`.
pub fn each<I, T>(inputs: &[I], mut work: impl FnMut(&I) -> T) -> impl FnMut() -> f64 {
    assert!(!inputs.is_empty(), "there are no inputs to time");
    move || {
        let began = Instant::now();
        for input in black_box(inputs) {
            black_box(work(input));
        }
        began.elapsed().as_nanos() as f64 / inputs.len() as f64
    }
}

/// The geometric mean of `values`.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Prints `figure`, and hands it to `cargo xtask bench` if that started this program.
pub fn record(figure: Figure) {
    assert!(figure.ours.is_finite(), "{} came to {}", figure.name, figure.ours);
    println!("{}", figure.cells().join("  ").trim_end());
    if let Some(path) = env::var_os("WALLWALK_BENCH_FIGURES") {
        let line = serde_json::to_string(&figure).expect("a figure is plain data");
        let file = fs::OpenOptions::new().create(true).append(true).open(&path);
        if let Err(error) = file.and_then(|mut file| writeln!(file, "{line}")) {
            panic!("cannot write {}: {error}", path.display());
        }
    }
}

/// How long one thing is measured for.
fn span() -> Duration {
    let usual = SHORTER_SPAN.get().copied().unwrap_or(Duration::from_secs(1));
    env::var("WALLWALK_BENCH_SECONDS").map_or(usual, |text| {
        let span = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        span.filter(|span| !span.is_zero()).expect("WALLWALK_BENCH_SECONDS must be a number above 0")
    })
}

fn measure(name: &str, routine: impl FnMut(&mut Bencher<'_>)) -> f64 {
    // Criterion hands its estimates back only as files. In a folder of their own they are easy to find.
    let folder = tempfile::tempdir().expect("cannot make a folder for criterion's results");
    Criterion::default()
        .output_directory(folder.path())
        .without_plots()
        .sample_size(20)
        .nresamples(2000)
        .warm_up_time(span() / 5)
        .measurement_time(span())
        .bench_function(name, routine);
    median(folder.path()).unwrap_or_else(|| panic!("criterion left no estimate for {name}"))
}

fn median(folder: &std::path::Path) -> Option<f64> {
    let text = fs::read_dir(folder)
        .ok()?
        .find_map(|entry| fs::read_to_string(entry.ok()?.path().join("new/estimates.json")).ok())?;
    serde_json::from_str::<serde_json::Value>(&text).ok()?["median"]["point_estimate"].as_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_in_turn_each_keep_their_own_median() {
        let mut uneven = [5.0, 5.0, 900.0].into_iter().cycle();
        assert_eq!(time_in_turn([&mut || 2.0, &mut || uneven.next().unwrap()]), [2.0, 5.0]);
    }

    #[test]
    fn the_time_is_that_of_one_round_in_nanoseconds() {
        let measured = time_custom("a set/known time", |rounds| {
            let took = Duration::from_millis(2 * rounds);
            std::thread::sleep(took);
            took
        });
        assert!((measured - 2e6).abs() < 1.0, "{measured}");
    }
}

//! `wallwalk siege`: stages the seeded siege as fast as it will run, and reports what its ticks cost.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use wallwalk_core::demo::siege::{Siege, SiegeOptions, TICKS_PER_SECOND};
use wallwalk_core::{Catalogue, Event, World, ZoneEvent};
use wallwalk_server::{MAX_WORKERS, Zone, ZoneOptions};

/// A day of game time.
const MAX_SECONDS: i64 = 86_400;

/// Stage a seeded siege and report what its ticks cost.
#[derive(clap::Args)]
pub struct Args {
    /// Pieces in the castle and its town; the castle alone has nearly 2,000
    #[arg(long, default_value_t = 2000, value_name = "N")]
    pieces: usize,
    /// Attackers and defenders
    #[arg(long, default_value_t = 100, value_name = "N")]
    mobs: usize,
    /// Pieces that the bombardment destroys, and the defenders rebuild, each second
    #[arg(long, default_value_t = 50, value_name = "N")]
    destroy_per_second: u32,
    /// Game time, at 20 ticks a second; it runs as fast as it can
    #[arg(long, default_value_t = 60, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SECONDS))]
    seconds: u32,
    /// Threads for path searches; 0 leaves them to the tick thread [default: the cores less one, from 1 to 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=MAX_WORKERS as i64))]
    workers: Option<u16>,
    /// The same seed gives the same siege and the same hash
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Build on this folder of X_Y_Z.rle chunks, and not on generated ground
    #[arg(long, value_name = "DIR")]
    terrain: Option<PathBuf>,
    /// Set wooden buildings alight too
    #[arg(long)]
    fire: bool,
    /// Give the pieces weight
    #[arg(long)]
    load: bool,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

/// What the ticks of a siege did and cost.
#[derive(Default)]
struct Measures {
    /// The tick thread's own work in each tick, sorted once the siege is over.
    ticks: Vec<Duration>,
    waited: Duration,
    lag: u64,
    exhausted: u64,
    destroyed: u64,
    collapsed: u64,
    falls: u64,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut world = World::new(Catalogue::builtin());
    let mut settings = world.settings();
    settings.load = args.load;
    world.set_settings(settings);
    if let Some(folder) = &args.terrain {
        crate::input::load_chunks(&mut world, folder)?;
    }
    let mut sharing = ZoneOptions::default();
    sharing.workers = args.workers.map_or(sharing.workers, usize::from);
    let mut zone = Zone::new(wallwalk_core::Zone::new(world), sharing).context("cannot start the workers")?;

    let mut options = SiegeOptions::default();
    (options.pieces, options.mobs, options.seed) = (args.pieces, args.mobs, args.seed);
    (options.destroy_per_second, options.fire) = (args.destroy_per_second, args.fire);
    let mut siege = Siege::new(&mut zone, options).context("cannot stage the siege")?;
    zone.take_events();
    let (built, usage) = (zone.world().piece_count(), zone.world().usage());

    let began = Instant::now();
    let measures = stage(&mut zone, &mut siege, args.seconds * TICKS_PER_SECOND)?;
    let tally = siege.tally();
    let report = json!({
        "tick_ms_p50": milliseconds(measures.percentile(50)),
        "tick_ms_p99": milliseconds(measures.percentile(99)),
        "tick_ms_max": milliseconds(measures.percentile(100)),
        "waited_ms": milliseconds(measures.waited),
        "elapsed_ms": milliseconds(began.elapsed()),
        "lag_ticks_max": measures.lag,
        "budget_exhausted": measures.exhausted,
        "ticks": measures.ticks.len(),
        "workers": sharing.workers,
        "mobs": args.mobs,
        "pieces": built,
        "standing": zone.world().piece_count(),
        "destroyed": measures.destroyed,
        "collapsed": measures.collapsed,
        "rebuilt": tally.rebuilt,
        "arrived": tally.arrived,
        "falls": measures.falls,
        "looks": tally.looks,
        "sightings": tally.sightings,
        "arrows": tally.arrows,
        "pushes": tally.pushes,
        "bytes_per_piece": (usage.record_bytes + usage.cell_bytes).div_ceil(built.max(1)),
        "hash": format!("{:016x}", zone.hash()),
    });
    let text = if args.json { report.to_string() } else { in_words(&report) };
    crate::output::written(writeln!(io::stdout(), "{text}"))?;
    Ok(ExitCode::SUCCESS)
}

fn stage(zone: &mut Zone, siege: &mut Siege, ticks: u32) -> Result<Measures> {
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {msg} destroyed, {eta} left")?;
    let bar = ProgressBar::new(ticks.into()).with_style(style);
    let mut measures = Measures::default();
    for _ in 0..ticks {
        let began = Instant::now();
        siege.act(zone);
        let report = zone.tick();
        let events = zone.take_events();
        measures.ticks.push(began.elapsed().saturating_sub(report.waited));

        measures.waited += report.waited;
        measures.lag = measures.lag.max(report.lag);
        measures.exhausted += u64::from(report.exhausted);
        for event in events {
            match event {
                ZoneEvent::World(Event::Destroyed { .. }) => measures.destroyed += 1,
                ZoneEvent::World(Event::Collapsed { .. }) => measures.collapsed += 1,
                ZoneEvent::Regrounded { fell: 1.., .. } => measures.falls += 1,
                _ => {}
            }
        }
        bar.set_message(measures.destroyed.to_string());
        bar.inc(1);
    }
    bar.finish_and_clear();
    measures.ticks.sort_unstable();
    Ok(measures)
}

impl Measures {
    /// The least time that this share of the ticks did not pass.
    fn percentile(&self, percent: usize) -> Duration {
        self.ticks[(self.ticks.len() * percent).div_ceil(100) - 1]
    }
}

/// To the microsecond.
fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn in_words(report: &Value) -> String {
    const LINES: &str = "\
siege    <pieces> pieces, <mobs> mobs, <ticks> ticks in <elapsed_ms> ms, workers: <workers>
tick     p50 <tick_ms_p50> ms, p99 <tick_ms_p99> ms, max <tick_ms_max> ms of its own work
workers  waited for <waited_ms> ms in all; budget exhausted in <budget_exhausted> ticks; lag at most <lag_ticks_max> ticks
pieces   <destroyed> destroyed, <collapsed> collapsed, <rebuilt> rebuilt, <standing> standing; <bytes_per_piece> bytes each
mobs     <arrived> reached the keep, <falls> falls, <arrows> arrows, <pushes> pushes, <sightings> sightings in <looks> looks
hash     <hash>";
    report.as_object().into_iter().flatten().fold(LINES.to_owned(), |text, (key, value)| {
        text.replace(&format!("<{key}>"), value.to_string().trim_matches('"'))
    })
}

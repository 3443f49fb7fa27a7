//! The zone's metrics. Handles are looked up once, so recording costs no search.

use metrics::{
    Counter, Gauge, Histogram, Unit, counter, describe_counter, describe_gauge, describe_histogram, gauge,
    histogram,
};

#[derive(Debug)]
pub(super) struct Meters {
    pub nav: Histogram,
    pub derived_step: Histogram,
    pub worker: Histogram,
    pub lag: Histogram,
    pub exhausted: Counter,
    pub cells: Gauge,
}

impl Meters {
    pub fn new() -> Self {
        const NAV: &str = "zone.nav.local.duration";
        const STEP: &str = "zone.chunk.step.duration";
        const WORKER: &str = "zone.chunk.worker.duration";
        const LAG: &str = "zone.structure.rebuild.lag";
        const EXHAUSTED: &str = "zone.chunk.budget.exhausted";
        const CELLS: &str = "zone.structure.cells";
        describe_histogram!(NAV, Unit::Seconds, "One path search for a mob or a crowd");
        describe_histogram!(STEP, Unit::Seconds, "A tick's own work on loads and imports");
        describe_histogram!(WORKER, Unit::Seconds, "Building one load, or one part of an import");
        describe_histogram!(LAG, Unit::Count, "Ticks from asking for a change until it is walkable");
        describe_counter!(EXHAUSTED, Unit::Count, "Ticks that left loads or imports waiting");
        describe_gauge!(CELLS, Unit::Count, "Cells of all standing pieces");
        Self {
            nav: histogram!(NAV),
            derived_step: histogram!(STEP, "step" => "derived"),
            worker: histogram!(WORKER),
            lag: histogram!(LAG),
            exhausted: counter!(EXHAUSTED, "budget" => "derived"),
            cells: gauge!(CELLS),
        }
    }
}

/// Runs `work` and records how long it took.
pub(super) fn timed<T>(meter: &Histogram, work: impl FnOnce() -> T) -> T {
    let began = std::time::Instant::now();
    let result = work();
    meter.record(began.elapsed());
    result
}

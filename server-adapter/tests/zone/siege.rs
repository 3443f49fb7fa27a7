use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use metrics::{
    Counter, CounterFn, Gauge, GaugeFn, Histogram, HistogramFn, Key, KeyName, Metadata, Recorder,
    SharedString, Unit,
};
use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::{BodyId, Direction, Mover, Place, Placement, Refusal, Voxel};
use wallwalk_testkit::{flat_world, set};

use super::*;

fn options() -> SiegeOptions {
    let mut options = SiegeOptions::default();
    (options.mobs, options.destroy_per_second, options.fire) = (80, 100, true);
    options
}

#[test]
fn a_siege_has_one_hash_on_1_2_and_8_workers_and_in_core_alone_with_and_without_load() {
    assert_ne!(one_hash(false), one_hash(true), "load brings nothing down");
}

fn one_hash(load: bool) -> u64 {
    let mut alone = wallwalk_core::Zone::new(World::new(Catalogue::builtin()));
    set(alone.world_mut(), |it| it.load = load);
    let mut siege = Siege::new(&mut alone, options()).unwrap();
    for _ in 0..200 {
        siege.act(&mut alone);
        alone.tick();
    }
    let expected = (alone.hash(), alone.take_events(), siege.tally());
    for workers in [0, 1, 2, 8] {
        let mut zone = empty_zone(workers);
        set(zone.world_mut(), |it| it.load = load);
        let mut siege = Siege::new(&mut zone, options()).unwrap();
        for _ in 0..200 {
            siege.act(&mut zone);
            let report = zone.tick();
            assert_eq!((report.lag, report.exhausted), (0, false));
        }
        assert!((zone.hash(), zone.take_events(), siege.tally()) == expected, "{workers} workers differ");
    }
    expected.0
}

#[test]
fn a_change_is_walkable_in_the_same_tick_even_while_loads_wait() {
    let mut zone = zone_of(flat_world(32, 255), 2);
    (1..20).for_each(|chunk| _ = zone.load(ground(chunk, 255)).unwrap());
    assert!(zone.tick().exhausted);
    let step = |zone: &Zone| {
        zone.world().step(BodyId::DEFAULT, Mover::ANYONE, Place::new(4, 4, 255), Direction::East)
    };
    let wall = Placement::new(zone.world().catalogue().kind_id("wall").unwrap(), Voxel::new(4, 4, 1));
    let wall = zone.place(&wall, None).unwrap().id;
    assert_eq!(step(&zone), Err(Refusal::Blocked));
    zone.remove(wall, None).unwrap();
    assert!(step(&zone).is_ok());
}

/// Every value that one metric was given.
#[derive(Default)]
struct Values(Mutex<Vec<f64>>);

impl HistogramFn for Values {
    fn record(&self, value: f64) {
        self.0.lock().unwrap().push(value);
    }
}

impl CounterFn for Values {
    fn increment(&self, value: u64) {
        self.record(value as f64);
    }

    fn absolute(&self, _: u64) {}
}

impl GaugeFn for Values {
    fn increment(&self, _: f64) {}

    fn decrement(&self, _: f64) {}

    fn set(&self, value: f64) {
        self.record(value);
    }
}

#[derive(Default)]
struct Ledger(Mutex<BTreeMap<String, Arc<Values>>>);

impl Ledger {
    fn open(&self, key: &Key) -> Arc<Values> {
        let labels: String =
            key.labels().map(|label| format!("{{{}={:?}}}", label.key(), label.value())).collect();
        self.0.lock().unwrap().entry(format!("{}{labels}", key.name())).or_default().clone()
    }

    fn values(&self, name: &str) -> Vec<f64> {
        self.0.lock().unwrap()[name].0.lock().unwrap().clone()
    }
}

impl Recorder for Ledger {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        Counter::from_arc(self.open(key))
    }

    fn register_gauge(&self, key: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::from_arc(self.open(key))
    }

    fn register_histogram(&self, key: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::from_arc(self.open(key))
    }
}

#[test]
fn the_metrics_go_by_their_names_and_a_step_check_records_nothing() {
    let ledger = Ledger::default();
    let mut zone = metrics::with_local_recorder(&ledger, || empty_zone(2));
    let mut siege = Siege::new(&mut zone, options()).unwrap();
    Direction::ALL.into_iter().for_each(|way| _ = zone.step(Siege::FIRST_MOB, way));
    assert!(ledger.values("zone.nav.local.duration").is_empty());
    (10..16).for_each(|chunk| _ = zone.load(ground(chunk, 255)).unwrap());
    for _ in 0..20 {
        siege.act(&mut zone);
        zone.tick();
    }
    assert_eq!(ledger.0.lock().unwrap().len(), 6);
    assert!(!ledger.values("zone.nav.local.duration").is_empty());
    assert_eq!(ledger.values(r#"zone.chunk.step.duration{step="derived"}"#).len(), 20);
    assert_eq!(ledger.values("zone.chunk.worker.duration").len(), 6);
    let late: Vec<_> =
        ledger.values("zone.structure.rebuild.lag").into_iter().filter(|&lag| lag > 0.0).collect();
    assert_eq!(late, [2.0, 2.0, 2.0, 2.0, 3.0, 3.0]);
    assert_eq!(ledger.values(r#"zone.chunk.budget.exhausted{budget="derived"}"#).iter().sum::<f64>(), 1.0);
    assert_eq!(ledger.values("zone.structure.cells").last(), Some(&(zone.world().cell_count() as f64)));
}

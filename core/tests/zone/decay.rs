//! Pieces outside a kept claim lose HP.
#![cfg(feature = "op")]

use wallwalk_core::zone::{Claim, ClaimId};
use wallwalk_core::{Cause, ChunkPos, Event, Tile};
use wallwalk_testkit::{Dice, catalogue_with_time, flat_world_of, set};

use super::*;

/// The zone of [`sample`], as version 4 wrote it, and its page as version 2 did. These files never change.
const SAVE_4: &[u8] = include_bytes!("version-4.wwsave");
const PAGE_2: &[u8] = include_bytes!("version-2.wwpage");

fn zone(period: u32, budget: u32) -> Zone {
    let mut world = flat_world_of(catalogue_with_time(), 32, GROUND);
    set(&mut world, |it| (it.decay_period, it.decay_budget) = (period, budget));
    Zone::new(world)
}

fn finished(zone: &mut Zone, kind: &str, at: [i32; 3]) -> PieceId {
    let piece = placement(zone, kind, at, 0).into();
    zone.world_mut().insert(&piece).unwrap()
}

fn claim(zone: &mut Zone, from: i32, to: i32) -> ClaimId {
    zone.claim(Claim::columns(Tile::new(from, -9), Tile::new(to, 9), 7)).unwrap()
}

fn losses(events: Vec<ZoneEvent>) -> Vec<(PieceId, u32)> {
    let loss = |event| match event {
        ZoneEvent::World(Event::Damaged { piece, amount, cause: Cause::Decay, .. }) => Some((piece, amount)),
        _ => None,
    };
    events.into_iter().filter_map(loss).collect()
}

#[test]
fn only_what_is_not_wholly_in_a_kept_claim_decays_by_its_material() {
    let mut zone = zone(10, 64);
    let home = claim(&mut zone, 0, 5);
    let [inside, astride, stone, guarded] = [("block", 2), ("floor", 5), ("foundation", 9), ("block", 12)]
        .map(|(kind, x)| finished(&mut zone, kind, [x, 0, 2]));
    (0..13).for_each(|x| fill(&mut zone, [x, 0, 1], [x, 1, 1], Block::SOLID));
    let [thatch, anchored] =
        [placement(&zone, "roof", [20, 0, 1], 0), placement(&zone, "block", [24, 0, 9], 0).anchor()];
    zone.place_all(&[thatch, anchored], None).unwrap();
    zone.world_mut().set_protected(guarded, true).unwrap();
    assert_eq!(losses(run(&mut zone, 9)), []);
    assert_eq!(losses(run(&mut zone, 1)), [(astride, 30), (stone, 10)]);

    zone.keep_claim(home, false).unwrap();
    zone.world_mut().set_protected(guarded, false).unwrap();
    assert_eq!(losses(run(&mut zone, 10)), [(inside, 30), (astride, 30), (stone, 10), (guarded, 30)]);
    zone.keep_claim(home, true).unwrap();
    claim(&mut zone, 6, 20);
    assert_eq!(losses(run(&mut zone, 30)), []);
    zone.unclaim(home).unwrap();
    let events = run(&mut zone, 30);
    assert!(events.iter().any(
        |it| matches!(it, ZoneEvent::World(Event::Destroyed { piece, cause: Cause::Decay }) if piece.id == inside)
    ));
}

#[test]
fn a_round_keeps_to_its_budget_and_takes_each_piece_once() {
    let mut zone = zone(20, 7);
    let mut all: Vec<_> = (-25..25).map(|x| (finished(&mut zone, "block", [x, 0, 1]), 30)).collect();
    run(&mut zone, 19);
    let ticks: Vec<_> = (0..20).map(|_| losses(run(&mut zone, 1))).collect();
    assert_eq!(ticks[..9].iter().map(Vec::len).collect::<Vec<_>>(), [7, 7, 7, 7, 7, 7, 7, 1, 0]);
    let mut taken = ticks.concat();
    all.sort_unstable();
    taken.sort_unstable();
    assert_eq!(taken, all);
}

#[test]
fn a_zone_that_is_restored_at_every_tick_decays_alike() {
    let (mut dice, mut zones, mut lost) = (Dice(3), [zone(6, 3), zone(6, 3)], 0);
    for tick in 0..150 {
        let (x, y, act, id) =
            (dice.roll(-20..20), dice.roll(-12..12), dice.roll(0..12), dice.roll(1..9) as u64);
        let [one, other] = zones.each_mut().map(|zone| {
            _ = match act {
                0 => zone.claim(Claim::columns(Tile::new(x, -9), Tile::new(x + 9, 9), 7)).map(drop),
                1 => zone.unclaim(ClaimId::from_key(id)).map(drop),
                2 | 3 => zone.keep_claim(ClaimId::from_key(id), act == 2),
                _ => zone.place(&placement(zone, "pillar", [x, y, 1], 0), None).map(drop),
            };
            (losses(run(zone, 1)), zone.hash())
        });
        assert_eq!(one, other, "at tick {tick}");
        lost += one.0.len();
        let saved = zones[1].save();
        zones[1].restore(&saved).unwrap();
    }
    assert!(lost > 50, "{lost}");
}

/// With load, a lapsed claim, a blueprint's sites, and a round of decay under way.
fn sample() -> Zone {
    let mut zone = zone(25, 2);
    set(zone.world_mut(), |it| it.load = true);
    let lapsed = claim(&mut zone, 0, 9);
    zone.keep_claim(lapsed, false).unwrap();
    zone.spawn(7, Spawn::new(on_ground(1, 1))).unwrap();
    let house = wallwalk_core::build::Blueprint::shipped("house").unwrap();
    zone.build(&house, &wallwalk_core::build::Site::on_ground(Tile::new(3, 3)), 7).unwrap();
    run(&mut zone, 33);
    zone
}

#[test]
fn a_save_of_version_4_and_a_page_of_version_2_open_whole() {
    let (mut restored, mut paged, mut saved) = (zone(1, 1), zone(1, 1), sample());
    paged.world_mut().page_in(ChunkPos::new(0, 0), PAGE_2).unwrap();
    assert!(paged.world().pieces().eq(saved.world().pieces()));
    restored.restore(SAVE_4).unwrap();
    restored.take_events();
    assert_eq!((restored.world().settings(), restored.hash()), (saved.world().settings(), saved.hash()));
    assert_eq!(run(&mut restored, 250), run(&mut saved, 250));
}

//! What holds in any village, for any body and mover.

use std::collections::BTreeSet;

use wallwalk_core::path::{Costs, Goal, Outcome, PathOptions};
use wallwalk_core::zone::{Orders, Spawn};
use wallwalk_core::{
    Block, Body, ChunkPos, Direction, Door, Event, Place, TerrainBox, Tile, Voxel, VoxelBox, World, Zone,
    ZoneEvent,
};
use wallwalk_testkit::{Dice, flat_world};

use crate::reference::{Reference, walk};
use crate::scene::{Village, at, put};

/// Each village lies over four chunks.
fn villages(count: u64) -> impl Iterator<Item = (u64, Village)> {
    (0..count).map(|seed| (seed, Village::new(seed, Tile::new(seed as i32 % 7 - 3, seed as i32 % 5 - 2))))
}

fn is_wide(village: &Village, options: &PathOptions) -> bool {
    village.world.bodies()[options.body.index()].width > 1
}

/// A body and mover that have somewhere to stand, and those places.
fn someone(village: &mut Village, breaks: bool) -> (PathOptions, Vec<Place>) {
    loop {
        let options = village.options(breaks);
        let places = village.places(&options);
        if !places.is_empty() {
            return (options, places);
        }
    }
}

fn distance(a: Place, b: Place) -> i64 {
    [(a.x - b.x) * 255, (a.y - b.y) * 255, a.height - b.height].map(|gap| i64::from(gap).pow(2)).iter().sum()
}

#[test]
fn costs_equal_a_plain_dijkstra_after_any_edits() {
    let mut seen = BTreeSet::new();
    for (seed, mut village) in villages(60) {
        for round in 0..8 {
            // A snapshot that builds its tables late must not hand them to the world, nor take the world's.
            let before = village.world.snapshot();
            (0..round % 3 * 5).for_each(|_| village.edit());
            let (mut options, places) = someone(&mut village, round % 2 == 1);
            options.break_price = options.break_price.filter(|_| !is_wide(&village, &options));
            let from = village.dice.pick(&places);
            let _ = before.reachable(from, u64::MAX, &options);
            let (world, costs) = (&village.world, Reference::new(&village.world, &options).costs(from));
            let reach = world.reachable(from, u64::MAX, &options).unwrap();
            assert_eq!(
                reach.places.iter().copied().collect::<std::collections::BTreeMap<_, _>>(),
                costs,
                "seed {seed}"
            );
            for _ in 0..25 {
                let to = village.dice.pick(&places);
                let path = world.path(from, to, &options).unwrap();
                assert_eq!(
                    path.is_found().then_some(path.cost),
                    costs.get(&to).copied(),
                    "seed {seed}: {from:?} to {to:?}"
                );
                if path.is_found() {
                    assert_eq!((path.steps[0], path.steps.last()), (from, Some(&to)));
                    let walked = walk(world, &path, &options);
                    assert!(walked == path.cost || (walked < path.cost && !path.breaks.is_empty()));
                }
                seen.insert(path.outcome.name());
                seen.extend((!path.breaks.is_empty()).then_some("break"));
                for broken in path.breaks.iter().map(|broken| world.piece(broken.piece).unwrap()) {
                    let is_slab = world.catalogue().kind(broken.kind).unwrap().is_slab();
                    seen.extend((is_slab && broken.door.is_none()).then_some("slab"));
                }
                for pair in path.steps.windows(2) {
                    seen.extend((pair[0].tile() == pair[1].tile()).then_some("ladder"));
                    seen.extend(
                        (pair[0].tile() != pair[1].tile() && pair[0].height - pair[1].height > 441)
                            .then_some("drop"),
                    );
                }
            }
        }
    }
    assert_eq!(Vec::from_iter(seen), ["break", "drop", "found", "ladder", "partial", "slab", "unreachable"]);
}

/// Lays roads, lava and ponds, and gives prices for them. They are ones whose products are exact.
fn pave(village: &mut Village) -> Costs {
    let Village { world, dice, centre } = village;
    let price = |dice: &mut Dice| dice.pick(&[0.5_f64, 1.0, 2.0, 3.0, 5.0]);
    let mut costs = Costs::default().climb(price(dice).ceil()).unwrap().lava(price(dice)).unwrap();
    for round in 0..12 {
        let corner = centre.offset(dice.roll(-10..6), dice.roll(-10..6));
        let far = corner.offset(dice.roll(0..5), dice.roll(0..5));
        let tiles = (corner.x..=far.x).flat_map(|x| (corner.y..=far.y).map(move |y| (x, y)));
        for at in tiles.flat_map(|(x, y)| (-4..6).map(move |z| Voxel::new(x, y, z))) {
            let new = match world.block(at).filter(|old| old.solid() > 0) {
                Some(_) if round == 0 && at.x == corner.x => Block::LAVA,
                Some(_) if round == 1 => Block::WATER,
                Some(old) if round > 4 => world.palette().block(50 + round % 3, old.solid()),
                _ => continue,
            };
            world.edit_terrain(VoxelBox::new(at, at), new).unwrap();
        }
        costs = match round {
            0..3 => costs.area(far, corner, price(dice)),
            _ => costs.block(50 + round % 3, price(dice)),
        }
        .unwrap();
    }
    costs
}

#[test]
fn priced_paths_and_fields_equal_a_plain_dijkstra() {
    let (mut dearer, mut cheaper) = (0, 0);
    for (seed, mut village) in villages(40) {
        let (prices, mut otter) = (pave(&mut village), Body::default());
        otter.swims = true;
        let otter = village.world.register_body(otter).unwrap();
        for round in 0..4 {
            let (mut options, mut places) = someone(&mut village, round % 2 == 1);
            if round == 2 {
                options.body = otter;
                places = village.places(&options);
            }
            options.break_price = options.break_price.filter(|_| !is_wide(&village, &options));
            let (plain, from) = (options.clone(), village.dice.pick(&places));
            options.costs = prices.clone();
            let (world, costs) = (&village.world, Reference::new(&village.world, &options).costs(from));
            let reach = world.reachable(from, u64::MAX, &options).unwrap();
            let differs = reach.places.iter().find(|(place, cost)| costs.get(place) != Some(cost));
            assert_eq!((differs, reach.places.len()), (None, costs.len()), "seed {seed}");
            for _ in 0..12 {
                let to = village.dice.pick(&places);
                let (path, least) = (world.path(from, to, &options).unwrap(), costs.get(&to).copied());
                assert_eq!(path.is_found().then_some(path.cost), least, "seed {seed}: {from:?} to {to:?}");
                assert_eq!(world.flow_field(to, &[from], &options).unwrap().cost(from), least, "seed {seed}");
                let unpriced = world.path(from, to, &plain).unwrap().cost;
                (dearer, cheaper) =
                    (dearer + i32::from(path.cost > unpriced), cheaper + i32::from(path.cost < unpriced));
            }
        }
    }
    assert!(dearer > 200 && cheaper > 20, "{dearer}, {cheaper}");
}

#[test]
fn a_flow_field_agrees_with_single_searches() {
    let mut wide_breaks = 0;
    for (seed, mut village) in villages(60) {
        for round in 0..6 {
            let (options, places) = someone(&mut village, round % 2 == 1);
            let goal = village.dice.pick(&places);
            let starts: Vec<_> = (0..round * 8 + 1).map(|_| village.dice.pick(&places)).collect();
            let field = village.world.flow_field(goal, &starts, &options).unwrap();
            assert!(field.is_complete());
            for &start in &starts {
                let path = village.world.path(start, goal, &options).unwrap();
                assert_eq!(
                    field.cost(start),
                    path.is_found().then_some(path.cost),
                    "seed {seed}: {start:?} to {goal:?}"
                );
                let Some(flowed) = field.path(start) else { continue };
                assert_eq!(
                    (flowed.steps[0], flowed.steps.last(), flowed.cost),
                    (start, Some(&goal), path.cost)
                );
                assert_eq!(field.next(start), Some(*flowed.steps.get(1).unwrap_or(&goal)));
                walk(&village.world, &flowed, &options);
                walk(&village.world, &path, &options);
                wide_breaks += usize::from(is_wide(&village, &options) && !path.breaks.is_empty());
            }
        }
    }
    assert!(wide_breaks > 100, "{wide_breaks}");
}

#[test]
fn a_mob_can_reach_the_first_piece_that_a_path_names() {
    let (mut breaks, mut attacks) = (0, 0);
    for (seed, mut village) in villages(100) {
        while village.world.tick().fell > 0 {}
        let pieces: Vec<_> = village.world.pieces().collect();
        for round in 0..20 {
            let (mut options, places) = someone(&mut village, true);
            (options.partial, options.mover.id) = (true, Some(7));
            let from = village.dice.pick(&places);
            let goal = match round % 2 == 0 && !pieces.is_empty() {
                true => Goal::Piece(village.dice.pick(&pieces).id),
                false => village.dice.pick(&places).into(),
            };
            let Ok(path) = village.world.path(from, goal, &options) else { continue };
            let (step, named): (_, Vec<_>) = match (path.breaks.first(), path.attack) {
                (Some(first), _) => (first.step, path.breaks.iter().map(|broken| broken.piece).collect()),
                (None, Some(piece)) => (path.steps.len() - 1, vec![piece]),
                (None, None) => continue,
            };
            let (mut zone, mut spawn) = (Zone::new(village.world.clone()), Spawn::new(from));
            (spawn.body, spawn.opens_doors) = (options.body, options.mover.opens_doors);
            zone.spawn(7, spawn).unwrap();
            let mut orders = Orders::new(goal).breaking(options.break_price.unwrap());
            (orders.step_ticks, orders.damage) = (1, 1);
            zone.order(7, orders).unwrap();
            let blow = (0..300).find_map(|_| {
                zone.tick();
                zone.take_events().into_iter().find_map(|event| match event {
                    ZoneEvent::World(Event::Damaged { piece, .. }) => Some(piece),
                    _ => None,
                })
            });
            let at = zone.entity(7).unwrap().at;
            assert!(
                blow.is_some_and(|piece| named.contains(&piece)) && at == path.steps[step],
                "seed {seed}: {blow:?} from {at:?}, not {named:?} from {:?}",
                path.steps[step]
            );
            *if path.breaks.is_empty() { &mut attacks } else { &mut breaks } += 1;
        }
    }
    assert!(breaks > 50 && attacks > 50, "{breaks}, {attacks}");
}

#[test]
fn a_partial_path_ends_at_the_nearest_place_that_can_be_reached() {
    let mut partial = 0;
    for (seed, mut village) in villages(60) {
        let (mut options, places) = someone(&mut village, false);
        options.partial = true;
        for _ in 0..3 {
            let from = village.dice.pick(&places);
            let costs = Reference::new(&village.world, &options).costs(from);
            let lost: Vec<_> = places.iter().copied().filter(|place| !costs.contains_key(place)).collect();
            for _ in 0..lost.len().min(8) {
                let to = village.dice.pick(&lost);
                let path = village.world.path(from, to, &options).unwrap();
                let end = *path.steps.last().unwrap();
                assert_eq!(
                    (path.outcome, walk(&village.world, &path, &options)),
                    (Outcome::Partial, costs[&end])
                );
                assert_eq!(
                    Some(distance(end, to)),
                    costs.keys().map(|&place| distance(place, to)).min(),
                    "seed {seed}"
                );
                partial += 1;
            }
        }
    }
    assert!(partial > 500, "{partial}");
}

#[test]
fn a_search_is_the_same_however_it_is_sliced_and_wherever_the_chunks_lie() {
    for (seed, mut village) in villages(40) {
        let moved = Village::new(seed, village.centre.offset(-1_000_013, 48));
        let shift = |place: Place| Place::new(place.x - 1_000_013, place.y + 48, place.height);
        for round in 0..12 {
            let (mut options, places) = someone(&mut village, round % 2 == 1);
            (options.partial, options.budget) = (round % 3 > 0, village.dice.pick(&[40, 300, 100_000]));
            let (from, to) = (village.dice.pick(&places), village.dice.pick(&places));
            let mut path = village.world.path(from, to, &options).unwrap();

            let mut world = village.world.clone();
            let mut search = world.search(from, to, &options).unwrap();
            world.unload(village.centre.offset(-20, -20), village.centre.offset(20, 20)).unwrap();
            let sliced =
                std::iter::repeat_with(|| search.advance(village.dice.roll(1..50) as u32)).flatten().next();
            assert_eq!(sliced.as_ref(), Some(&path), "seed {seed}");
            assert_eq!(std::thread::spawn(move || search.finish()).join().unwrap(), path);

            path.steps = path.steps.into_iter().map(shift).collect();
            assert_eq!(moved.world.path(shift(from), shift(to), &options).unwrap(), path, "seed {seed}");
        }
    }
}

#[test]
fn checking_a_path_finds_its_first_bad_step() {
    let mut bad = 0;
    for (seed, mut village) in villages(60) {
        let (options, places) = someone(&mut village, seed % 3 == 0);
        let ends: Vec<_> =
            (0..12).map(|_| (village.dice.pick(&places), village.dice.pick(&places))).collect();
        let mut paths: Vec<_> =
            ends.iter().map(|&(from, to)| village.world.path(from, to, &options).unwrap()).collect();
        // Paths that have never seen this world's stamps try every step.
        let (fresh, first) = (paths.clone(), village.world.clone());
        for _ in 0..6 {
            village.edit();
            for (path, fresh) in paths.iter_mut().zip(&fresh) {
                let breaks: Vec<_> = path.breaks.iter().map(|broken| broken.piece).collect();
                assert_eq!(first.check_path(&path.steps, &breaks, &options), Ok(None), "seed {seed}");
                let from = village.dice.roll(0..4) as usize;
                let found = path.check(&village.world, from);
                assert_eq!(found, fresh.clone().check(&village.world.clone(), from), "seed {seed}");
                bad += usize::from(found.is_some());
                if breaks.is_empty() {
                    let walker = village.world.walker(options.body, &options.mover).unwrap();
                    let fails = |&index: &usize| {
                        let (here, next) = (path.steps[index], path.steps.get(index + 1));
                        walker.stand(here) != Ok(here)
                            || next.is_some_and(|&next| {
                                walker.step(here, Direction::between(here, next).unwrap()) != Ok(next)
                            })
                    };
                    assert_eq!(found, (from..path.steps.len()).find(fails), "seed {seed}");
                }
            }
        }
    }
    assert!(bad > 100, "{bad}");
}

#[test]
fn ground_that_is_prepared_elsewhere_joins_its_neighbours() {
    let (mut world, usual) = (flat_world(64, 0), PathOptions::default());
    let cost = |world: &World| world.path(at(-9, 16), at(40, 16), &usual).unwrap().cost;
    let (straight, ground) = (cost(&world), TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 0).unwrap());
    world.unload_chunk(ChunkPos::new(0, 0)).unwrap();
    let (prepared, without) = (world.prepare_load(ground), world.snapshot());
    assert!(cost(&world) > straight);
    world.install(prepared).unwrap();
    assert!(cost(&world) == straight && cost(&without) > straight);

    let empty = world.save();
    (0..32).for_each(|y| _ = put(&mut world, "narrow-wall", [31, y, 0], 0));
    assert!(cost(&world) > straight);
    world.restore(&empty).unwrap();
    assert_eq!(cost(&world), straight);
}

#[test]
fn a_door_change_rebuilds_nothing() {
    let mut changed = 0;
    for (_, mut village) in villages(20) {
        let (options, places) = someone(&mut village, false);
        let world = &mut village.world;
        world.chunks().into_iter().for_each(|chunk| world.warm(chunk));
        // While a snapshot shares them, tables that were built anew would add to the memory held.
        let before = (world.snapshot(), world.usage());
        for piece in before.0.pieces().filter(|piece| piece.door.is_some()) {
            world.set_door(piece.id, Door { open: true, ..Door::default() }).unwrap();
        }
        let reach = world.reachable(places[0], u64::MAX, &options).unwrap();
        assert_eq!(reach.places.len(), Reference::new(world, &options).costs(places[0]).len());
        changed += usize::from(reach != before.0.reachable(places[0], u64::MAX, &options).unwrap());
        assert_eq!(world.usage().derived_bytes, before.1.derived_bytes);
        assert!(
            world.chunks().into_iter().all(|chunk| world.chunk_stamp(chunk) == before.0.chunk_stamp(chunk))
        );
    }
    assert!(changed > 3, "{changed}");
}

#[test]
fn the_nearest_place_is_the_nearest() {
    for (_, mut village) in villages(20) {
        let (options, places) = someone(&mut village, false);
        let walker = village.world.walker(options.body, &options.mover).unwrap();
        for _ in 0..20 {
            let at = Place { height: village.dice.roll(-900..2000), ..village.dice.pick(&places) };
            let (at, radius) = (Place { x: at.x + village.dice.roll(-1..2), ..at }, village.dice.roll(0..5));
            let within =
                places.iter().filter(|place| (place.x - at.x).abs().max((place.y - at.y).abs()) <= radius);
            let nearest = within.min_by_key(|place| (distance(**place, at), place.height, place.tile()));
            let expected = nearest.copied().filter(|_| village.world.is_loaded(at.tile()));
            assert_eq!(walker.nearest(at, radius as u32).ok(), expected);
        }
    }
}

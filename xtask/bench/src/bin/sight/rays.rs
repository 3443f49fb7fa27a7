//! Four kinds of ray, one at a time and in batches, against Embree.

use wallwalk_bench::{Figure, each, geometric_mean, record, time, time_each, time_in_turn};
use wallwalk_core::sight::{HIT_NUMBERS, RAY_NUMBERS, StopAt};
use wallwalk_core::{Place, Point};

use crate::embree::{Embree, PACKETS};
use crate::scene::{Line, RAYS, Scene, distance};

/// The tiles from the castle's centre to the inner skin of its curtain wall, which is hollow and 2 m wide.
const YARD: i32 = 19;
const BATCH: usize = 1000;

pub fn measure(scene: &mut Scene) {
    let ring = |place: Place| place.x.max(!place.x).max(place.y).max(!place.y);
    let ground = scene.castle.courtyard[0].height + 2 * 255;
    let yard =
        scene.places_where(|place| ring(place) < YARD && place.height < ground && !scene.is_indoors(place));
    let corridors =
        scene.places_where(|place| (YARD..YARD + 2).contains(&ring(place)) && place.height < ground);
    let indoors = scene.places_where(|place| scene.is_indoors(place));
    let (outside, anywhere) = (scene.castle.outside.clone(), scene.places.clone());
    let eye_to_middle = [447, 255];
    let kinds = [
        ("across a courtyard", scene.lines([&yard, &yard], eye_to_middle, true)),
        ("down a corridor", scene.lines([&corridors, &corridors], eye_to_middle, true)),
        ("blocked from indoors", scene.lines([&indoors, &anywhere], eye_to_middle, false)),
        ("blocked from outside", scene.lines([&outside, &anywhere], eye_to_middle, false)),
    ];
    let skimming = scene.lines([&yard, &yard], [40, 40], true);

    let mixed: Vec<Line> = (0..RAYS).map(|index| kinds[scene.below(4)].1[index]).collect();
    let sets: Vec<&[Line]> = kinds.iter().map(|(_, lines)| &lines[..]).chain([&mixed[..]]).collect();
    let (world, embree) = (&scene.world, Embree::start(&scene.world, &sets));

    let (mut sights, mut casts) = (Vec::new(), Vec::new());
    for (set, (kind, lines)) in kinds.iter().enumerate() {
        let [sight, any, cast, nearest] = time_in_turn([
            &mut each(lines, |&(from, to)| world.sight(from, to)),
            &mut embree.each(set, false, PACKETS[0]),
            &mut each(lines, |&(from, to)| world.raycast(from, to, StopAt::Sight)),
            &mut embree.each(set, true, PACKETS[0]),
        ]);
        record(Figure::time(scene.name(&format!("sight {kind}")), sight).against(any, 1.0));
        record(Figure::time(scene.name(&format!("raycast {kind}")), cast).against(nearest, 1.0));
        sights.push([sight, any]);
        casts.push([cast, nearest]);
    }
    for (what, times, target) in [("sight", &sights, 2.0), ("raycast", &casts, 1.5)] {
        let [ours, peer] =
            [0, 1].map(|side| geometric_mean(&times.iter().map(|it| it[side]).collect::<Vec<_>>()));
        let name = scene.name(&format!("{what}, geometric mean of the four"));
        record(Figure::time(name, ours).against(peer, target));
    }
    let slowest = sights.iter().chain(&casts).map(|it| it[0]).fold(0.0, f64::max);
    record(Figure::time(scene.name("the slowest of those rays"), slowest).at_most(2000.0));
    // Floats may fall either way on a ray that grazes an edge exactly.
    let differing = (0..4).map(|set| differences(scene, &embree, set, sets[set])).sum::<usize>();
    record(
        Figure::count(scene.name("rays of 16,000 on which Embree differs"), differing as f64).at_most(16.0),
    );
    batches(scene, &embree, kinds.len(), &mixed);
    embree.stop();

    let took = time_each("skimming", &skimming, |&(from, to)| world.sight(from, to));
    record(Figure::time(scene.name("sight 16 cm over uneven ground"), took).at_most(2000.0));
    let across = [-4e6, 4e6].map(|end| Point::from_metres(end, end, 900.0).unwrap());
    let took = time("across the world", || world.sight(across[0], across[1]));
    record(Figure::time(scene.name("sight across the whole world"), took));
}

/// How many rays of a set Embree answers otherwise, or hits more than 2 cm from us with.
fn differences(scene: &Scene, embree: &Embree, set: usize, lines: &[Line]) -> usize {
    let differs = |&(number, &(from, to)): &(usize, &Line)| {
        let ours =
            scene.world.raycast(from, to, StopAt::Sight).unwrap().map(|hit| f64::from(hit.distance) / 256.0);
        let theirs = embree.first_hit(set, number).map(|part| part * distance(from, to));
        scene.world.sight(from, to) != Ok(theirs.is_none())
            || (ours.unwrap_or(-1.0) - theirs.unwrap_or(-1.0)).abs() > 0.02
    };
    lines.iter().enumerate().filter(differs).count()
}

/// Our batches begin with metres, as a binding's do. Embree gets its packets ready made, in its quickest width.
fn batches(scene: &Scene, embree: &Embree, set: usize, lines: &[Line]) {
    let flat: Vec<f64> = lines.iter().flat_map(|(from, to)| [from.metres(), to.metres()]).flatten().collect();
    let batches: Vec<_> = flat.chunks(BATCH * RAY_NUMBERS).collect();
    let (mut clear, mut hits, mut pieces) = ([0; BATCH], [0.0; BATCH * HIT_NUMBERS], [0; BATCH]);
    for (what, nearest) in [("sight", false), ("raycast", true)] {
        let mut ours = each(&batches, |batch| match nearest {
            false => scene.world.sight_many(batch, &mut clear).unwrap(),
            true => scene.world.raycast_many(batch, StopAt::Sight, &mut hits, &mut pieces).unwrap(),
        });
        let by_packet =
            PACKETS.map(|packet| (time_in_turn([&mut embree.each(set, nearest, packet)])[0], packet));
        let best = by_packet.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
        println!("Embree's nanoseconds for {what}, by packet: {by_packet:.0?}");
        let [ours, theirs] = time_in_turn([&mut ours, &mut embree.each(set, nearest, best)]);
        let name = scene.name(&format!("{what} for 1,000 mixed rays in one batch"));
        record(Figure::time(name.clone(), ours).against(theirs * BATCH as f64, 1.0));
        record(Figure::time(format!("{name}, against the design's ceiling"), ours).at_most(2e6));
    }
}

//! Rays, perception and blasts in the demo castle, with parry3d's tree of the same pieces as the peer.

use std::time::{Duration, Instant};

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast};
use wallwalk_bench::{
    Figure, each, geometric_mean, record, shorten, time, time_custom, time_each, time_fresh, time_in_turn,
};
use wallwalk_core::blast::Blast;
use wallwalk_core::demo::{Castle, castle_world};
use wallwalk_core::perception::{Observer, Perception, Target};
use wallwalk_core::pieces::Blocks;
use wallwalk_core::sight::StopAt;
use wallwalk_core::{BodyId, Direction, Insertion, Mover, Place, Point, Side, Voxel, World};
use wallwalk_testkit::Dice;

/// Rays of each kind: too many for a processor to learn their branches.
const RAYS: usize = 4000;
/// The tiles from the castle's centre to the inner skin of its curtain wall, which is hollow and 2 m wide.
const YARD: i32 = 19;

type Line = (Point, Point);

fn main() {
    shorten(Duration::from_millis(300));
    for (pieces, observers) in [(2000, 500), (20_000, 5000)] {
        let (world, castle) = castle_world(1, pieces).expect("the demo castle stands");
        let mut scene = Scene::new(world, castle);
        rays(&mut scene);
        perception(&mut scene, observers);
        let centre = scene.world.middle(scene.castle.goal.into()).unwrap();
        let blast = Blast::new(centre, 8 * 256, 1000);
        let took = time_fresh("blast", || scene.world.clone(), |world| world.blast(&blast).unwrap().len());
        record(Figure::time(scene.name("a blast of 8 m in the keep"), took));
    }
}

struct Scene {
    world: World,
    castle: Castle,
    /// Everywhere in the castle and its town that a body can stand.
    places: Vec<Place>,
    dice: Dice,
}

impl Scene {
    fn new(world: World, castle: Castle) -> Self {
        let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
        let column = |tile: wallwalk_core::Tile| {
            walker.surfaces(tile).unwrap().map(move |surface| Place::new(tile.x, tile.y, surface.height))
        };
        let places = castle.bounds.tiles().flat_map(column).collect();
        Self { world, castle, places, dice: Dice(1) }
    }

    fn name(&self, what: &str) -> String {
        format!("{what}, {} pieces", self.castle.pieces)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.dice.roll(0..limit as i32) as usize
    }

    fn places_where(&self, wanted: impl Fn(Place) -> bool) -> Vec<Place> {
        self.places.iter().copied().filter(|&place| wanted(place)).collect()
    }

    fn is_indoors(&self, place: Place) -> bool {
        let eye = self.world.eye(place.into()).unwrap();
        self.world.sight(eye, Point { z: eye.z + 50 * 255, ..eye }) == Ok(false)
    }

    /// A point anywhere over one of some places, at a height above it.
    fn point_over(&mut self, places: &[Place], height: i32) -> Point {
        let place = places[self.below(places.len())];
        let [x, y] = [place.x, place.y].map(|tile| tile * 256 + 16 + self.below(224) as i32);
        Point::new(x, y, place.height + height)
    }

    /// Lines of 30 m between two sets of places, which are all clear or all blocked by a piece.
    fn lines(&mut self, [from, to]: [&[Place]; 2], heights: [i32; 2], clear: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        while lines.len() < RAYS {
            let (from, to) = (self.point_over(from, heights[0]), self.point_over(to, heights[1]));
            let is_wanted = || match self.world.raycast(from, to, StopAt::Sight) {
                Ok(hit) => hit.map_or(clear, |hit| !clear && hit.piece.is_some() && hit.face.is_some()),
                Err(_) => false,
            };
            if (vector(from).distance(vector(to)) - 30.0).abs() < 0.5 && is_wanted() {
                lines.push((from, to));
            }
        }
        lines
    }
}

fn vector(point: Point) -> Vector {
    Vector::from_array(point.metres().map(|metres| metres as f32))
}

/// The pieces that block sight, each as few boxes as will make it. A wall is one flat box. The peer has no terrain.
fn boxes(world: &World) -> Vec<Aabb> {
    let mut all = Vec::new();
    for piece in world.pieces().filter(|piece| !piece.door.is_some_and(|door| door.open)) {
        let kind = world.catalogue().kind(piece.kind).unwrap();
        let mut own: Vec<[[i32; 2]; 3]> = Vec::new();
        for cell in kind.cells(piece.turns).iter().filter(|_| kind.blocks.contains(Blocks::SIGHT)) {
            let Voxel { x, y, z } = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
            let up = |low: u8, high: u8| [low, high].map(|part| z * 255 + i32::from(part));
            own.extend((cell.fill > 0).then(|| [[x, x + 1], [y, y + 1], up(0, cell.fill)]));
            own.extend(cell.wall(Side::West).map(|band| [[x, x], [y, y + 1], up(band.low, band.high)]));
            own.extend(cell.wall(Side::South).map(|band| [[x, x + 1], [y, y], up(band.low, band.high)]));
        }
        for axis in [2, 1, 0] {
            own.sort_unstable_by_key(|sides| [1, 2, 0].map(|turn| sides[(axis + turn) % 3]));
            own.dedup_by(|next, kept| {
                let joins = (0..3)
                    .all(|at| if at == axis { kept[at][1] == next[at][0] } else { kept[at] == next[at] });
                kept[axis][1] = if joins { next[axis][1] } else { kept[axis][1] };
                joins
            });
        }
        let corner =
            |[x, y, z]: [[i32; 2]; 3], end: usize| vector(Point::new(x[end] * 256, y[end] * 256, z[end]));
        all.extend(own.into_iter().map(|sides| Aabb::new(corner(sides, 0), corner(sides, 1))));
    }
    all
}

/// The leaves are the boxes themselves, so the first leaf met is a hit, and a time below all others ends the search.
fn peer_is_clear(tree: &Bvh, ray: &Ray) -> bool {
    tree.cast_ray(ray, 1.0, |_, _| Some(f32::MIN)).is_none()
}

fn peer_first_hit(tree: &Bvh, boxes: &[Aabb], ray: &Ray) -> Option<(u32, f32)> {
    tree.cast_ray(ray, 1.0, |leaf, best| boxes[leaf as usize].cast_local_ray(ray, best, true))
}

fn rays(scene: &mut Scene) {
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

    let (world, boxes) = (&scene.world, boxes(&scene.world));
    let trees = [BvhBuildStrategy::Binned, BvhBuildStrategy::Ploc].map(|way| Bvh::from_leaves(way, &boxes));
    let (mut sights, mut casts, mut differing) = (Vec::new(), Vec::new(), 0);
    for (kind, lines) in &kinds {
        let rays: Vec<Ray> =
            lines.iter().map(|&(from, to)| Ray::new(vector(from), vector(to) - vector(from))).collect();
        for (&(from, to), ray) in lines.iter().zip(&rays) {
            let ours = world
                .raycast(from, to, StopAt::Sight)
                .unwrap()
                .map_or(-1.0, |hit| hit.distance as f32 / 256.0);
            let theirs = peer_first_hit(&trees[0], &boxes, ray).map_or(-1.0, |hit| hit.1 * ray.dir.length());
            differing += usize::from(
                world.sight(from, to) != Ok(peer_is_clear(&trees[0], ray)) || (ours - theirs).abs() > 0.02,
            );
        }
        let [ours, binned, ploc] = time_in_turn([
            &mut each(lines, |&(from, to)| world.sight(from, to)),
            &mut each(&rays, |ray| peer_is_clear(&trees[0], ray)),
            &mut each(&rays, |ray| peer_is_clear(&trees[1], ray)),
        ]);
        record(Figure::time(scene.name(&format!("sight {kind}")), ours).against(binned.min(ploc), 1.0));
        sights.push([ours, binned.min(ploc)]);
        let [ours, binned, ploc] = time_in_turn([
            &mut each(lines, |&(from, to)| world.raycast(from, to, StopAt::Sight)),
            &mut each(&rays, |ray| peer_first_hit(&trees[0], &boxes, ray)),
            &mut each(&rays, |ray| peer_first_hit(&trees[1], &boxes, ray)),
        ]);
        record(Figure::time(scene.name(&format!("raycast {kind}")), ours).against(binned.min(ploc), 1.0));
        casts.push([ours, binned.min(ploc)]);
    }
    let means = |times: &[[f64; 2]]| {
        [0, 1].map(|side| geometric_mean(&times.iter().map(|pair| pair[side]).collect::<Vec<_>>()))
    };
    for (what, [ours, peer]) in [("sight", means(&sights)), ("raycast", means(&casts))] {
        record(
            Figure::time(scene.name(&format!("{what}, geometric mean of the four")), ours).against(peer, 3.0),
        );
    }
    // Floats may fall either way on a ray that grazes an edge exactly.
    record(
        Figure::count(scene.name("rays of 16,000 on which parry3d differs"), differing as f64).at_most(16.0),
    );
    let slowest = sights.iter().map(|pair| pair[0]).fold(0.0, f64::max);
    record(Figure::time(scene.name("sight, the slowest of the four"), slowest).at_most(300.0));
    let took = time_each("skimming", &skimming, |&(from, to)| world.sight(from, to));
    record(Figure::time(scene.name("sight 16 cm over uneven ground"), took).at_most(2000.0));

    let mixed: Vec<Line> = (0..RAYS).map(|index| kinds[scene.below(4)].1[index]).collect();
    let flat: Vec<f64> = mixed.iter().flat_map(|(from, to)| [from.metres(), to.metres()]).flatten().collect();
    let (batches, mut out) = (flat.chunks(6000).collect::<Vec<_>>(), [0; 1000]);
    let took = time_each("mixed", &batches, |batch| scene.world.sight_many(batch, &mut out));
    record(Figure::time(scene.name("1,000 mixed rays in one batch"), took).at_most(200_000.0));
    let across = [-4e6, 4e6].map(|end| Point::from_metres(end, end, 900.0).unwrap());
    let took = time("across the world", || scene.world.sight(across[0], across[1]));
    record(Figure::time(scene.name("sight across the whole world"), took));
}

/// Observers and 50 targets, with a range that takes in a tenth of the pairs. Each tick 5% take a step.
fn perception(scene: &mut Scene, count: usize) {
    let mut walks: Vec<[Place; 2]> = Vec::new();
    while walks.len() < count + 50 {
        let (index, direction) = (scene.below(scene.places.len()), Direction::ALL[scene.below(8)]);
        let from = scene.places[index];
        walks.extend(scene.world.step(BodyId::DEFAULT, Mover::ANYONE, from, direction).map(|to| [from, to]));
    }
    let feet = |walk: &[Place; 2]| vector(Point::new(walk[0].x * 256, walk[0].y * 256, walk[0].height));
    let (looking, standing) = walks.split_at(count);
    let mut gaps: Vec<f32> =
        looking.iter().flat_map(|a| standing.iter().map(|b| feet(a).distance(feet(b)))).collect();
    gaps.sort_by(f32::total_cmp);
    let range = (gaps[gaps.len() / 10] * 256.0) as u32;
    let mut observers: Vec<_> =
        (0..).zip(looking).map(|(id, walk)| Observer::new(id, walk[0].into(), range)).collect();
    let mut targets: Vec<_> = (0..).zip(standing).map(|(id, walk)| Target::new(id, walk[0].into())).collect();
    let pieces = scene.world.pieces_in(scene.castle.bounds).unwrap();

    for (what, rebuilt, one_by_one) in
        [("", 0, false), (", pair by pair", 0, true), (", 50 pieces rebuilt", 50, false)]
    {
        let mut cache = Perception::default();
        let took = time_custom("perception", |ticks| {
            let mut took = Duration::ZERO;
            for _ in 0..ticks {
                for _ in 0..rebuilt {
                    let id = pieces[scene.below(pieces.len())];
                    let piece = scene.world.remove(id).unwrap();
                    scene.world.insert(&Insertion::from(&piece)).unwrap();
                }
                scene.world.tick();
                scene.world.take_events();
                let stances = observers.iter_mut().map(|observer| &mut observer.stance);
                for (stance, walk) in
                    stances.chain(targets.iter_mut().map(|target| &mut target.stance)).zip(&walks)
                {
                    if scene.below(20) == 0 {
                        stance.at = walk[usize::from(stance.at == walk[0])];
                    }
                }
                let start = Instant::now();
                std::hint::black_box(if one_by_one {
                    let pairs = observers
                        .iter()
                        .flat_map(|observer| targets.iter().map(move |target| (observer, target)));
                    pairs
                        .filter(|(observer, target)| cache.sees(&scene.world, observer, target) == Ok(true))
                        .count()
                } else {
                    cache.survey(&scene.world, &observers, &targets).unwrap().seen.len()
                });
                took += start.elapsed();
            }
            took
        });
        let name = scene.name(&format!("a tick of {count} observers by 50 targets{what}"));
        let figure = Figure::time(name, took);
        record(if rebuilt == 0 { figure.at_most(count as f64 * 1000.0) } else { figure });
    }
}

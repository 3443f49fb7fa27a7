//! Four zones round a corner answer as one undivided world does.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, TryRecvError};
use std::thread;
use std::time::Instant;

use fastrand::Rng;
use wallwalk_core::zone::Spawn;
use wallwalk_core::{
    Access, Block, BodyId, Change, ChunkPos, Direction, Door, Insertion, KindId, Mover, Place, Placement,
    Point, Territory, Tile, Turns, Voxel, VoxelBox, World, Zone,
};
use wallwalk_server::host::{Guests, Host, HostOptions};
use wallwalk_server::net::{Server, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_testkit::{Postgres, flat_world, real_world};

use crate::harness::PATIENCE;

type Job = Box<dyn FnOnce(&mut Zone) + Send>;

/// Runs a zone, which does jobs between its ticks until nobody can send it one.
fn serve(database: &Database, name: &str, ground: &World, jobs: &mpsc::Receiver<Job>) {
    let mut options = ServerOptions::default();
    options.listen.set_port(0);
    let host = |zone| {
        let (zone, mut options) =
            (wallwalk_server::Zone::new(zone, Default::default())?, HostOptions::default());
        options.view = 1;
        let work = |host: &mut Host, _| match jobs.try_recv() {
            Err(TryRecvError::Disconnected) => ControlFlow::Break(()),
            job => {
                job.into_iter().for_each(|job| job(host.zone_mut()));
                ControlFlow::Continue(())
            }
        };
        Ok((Host::new(zone, Guests::at(Place::new(0, 0, 0)), options)?, work))
    };
    Standby::new(database, name)
        .unwrap()
        .run(Server::bind(options).unwrap(), &Zone::new(ground.clone()), host)
        .unwrap();
}

fn ask<T: Send + 'static>(zone: &mpsc::Sender<Job>, job: impl FnOnce(&mut Zone) -> T + Send + 'static) -> T {
    let (reply, answer) = mpsc::channel();
    zone.send(Box::new(move |zone| reply.send(job(zone)).unwrap())).unwrap();
    answer.recv().unwrap()
}

fn places(world: &World, tile: Tile) -> Vec<Place> {
    let surfaces = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap().surfaces(tile).into_iter().flatten();
    surfaces.map(|surface| Place::new(tile.x, tile.y, surface.height)).collect()
}

/// Builds, turns, locks, removes and digs on both sides of the borders. The zone refuses what is not on its own.
fn meddle(zone: &mut Zone, corner: Tile, rng: &mut Rng) {
    for _ in 0..400 {
        let tile = corner.offset(rng.i32(-12..12), rng.i32(-12..12));
        let Some(at) = rng.choice(places(zone.world(), tile)) else { continue };
        let (spot, turns) = (Voxel::new(at.x, at.y, at.height.div_euclid(255)), Turns::new(rng.i32(0..4)));
        let kind = KindId::from_index(rng.u16(..zone.world().catalogue().kinds().len() as u16));
        match (rng.u8(..60), rng.choice(zone.world().pieces().map(|piece| piece.id))) {
            (0, Some(piece)) => _ = zone.remove(piece, None),
            (1, Some(piece)) => _ = zone.rotate(piece, turns, None),
            (2..15, Some(piece)) => {
                _ = zone.set_door(piece, Door { open: rng.bool(), access: Access::Owner }, None)
            }
            (15..20, _) => {
                _ = zone.world_mut().edit_terrain(VoxelBox::new(spot.offset(0, 0, -1), spot), Block::AIR)
            }
            (20..25, _) => _ = zone.spawn(rng.u64(1..1 << 40), Spawn::new(at)),
            _ => _ = zone.place(&Placement::new(kind, spot).turned(turns).owned_by(rng.u64(1..3)), None),
        }
    }
}

/// The ground with what each zone has of its own.
fn undivided(ground: &World, zones: &[Zone]) -> World {
    let mut whole = ground.clone();
    for world in zones.iter().map(Zone::world) {
        for (area, block) in world.edits().filter(|(area, _)| world.owns(area.min.tile())) {
            whole.edit_terrain(area, block).unwrap();
        }
        let own = world.pieces().filter(|piece| world.owns(piece.origin.tile()));
        assert!(
            whole
                .change_many(own.map(|piece| Change::Insert(Insertion::from(&piece))))
                .iter()
                .all(Result::is_ok)
        );
    }
    whole
}

/// The first answer within 32 m of the corner, on either side, in which a zone differs from the whole.
fn difference(zone: &World, whole: &World, corner: Tile) -> Option<String> {
    let (mut rng, owner) = (Rng::with_seed(2), Mover::new(1));
    let all: Vec<_> =
        (0..64 * 64).flat_map(|it| places(whole, corner.offset(it % 64 - 32, it / 64 - 32))).collect();
    let eye = |at: Place| Point::new(at.x * 256 + 128, at.y * 256 + 128, at.height + 300);
    all.iter().find_map(|&from| {
        let to = *rng.choice(&all).unwrap();
        let answers = |world: &World| {
            let steps = Direction::ALL
                .map(|way| [Mover::ANYONE, &owner].map(|who| world.step(BodyId::DEFAULT, who, from, way)));
            (steps, world.sight(eye(from), eye(to)))
        };
        (answers(zone) != answers(whole))
            .then(|| format!("from {from:?} to {to:?}: {:?}, not {:?}", answers(zone), answers(whole)))
    })
}

fn compare(ground: &World) {
    let Some(postgres) = Postgres::start() else { return };
    let (database, chunks) = (Database::new(&postgres.url()).unwrap(), ground.chunks());
    let (first, last) = (chunks[0], chunks[chunks.len() - 1]);
    let middle = ChunkPos::new((first.x + last.x + 1).div_euclid(2), (first.y + last.y + 1).div_euclid(2));
    let names = ["a", "b", "c", "d"];
    for (name, [x, y]) in names.into_iter().zip([[0, 0], [-4, 0], [0, -4], [-4, -4]]) {
        let from = ChunkPos::new(middle.x + x, middle.y + y);
        database.define(name, Territory::new(from, ChunkPos::new(from.x + 3, from.y + 3)).unwrap()).unwrap();
    }
    let (corner, database) = (middle.corner(), &database);
    thread::scope(|scope| {
        let start = |name| {
            let (sender, jobs) = mpsc::channel();
            (sender, scope.spawn(move || serve(database, name, ground, &jobs)))
        };
        let mut zones = Vec::from(names.map(start));
        let mut save = Vec::new();
        for round in 0..4 {
            for (seed, (zone, _)) in (4 * round..).zip(&zones) {
                ask(zone, move |zone| meddle(zone, corner, &mut Rng::with_seed(seed)));
            }
            if round == 2 {
                save = ask(&zones[0].0, |zone| zone.save());
            } else if round == 3 {
                let save = save.clone();
                ask(&zones[0].0, move |zone| zone.restore(&save).unwrap());
            } else if round == 1 {
                // One that starts reads the whole strip, and not its changes.
                let (stopped, thread) = zones.pop().unwrap();
                drop(stopped);
                thread.join().unwrap();
                zones.push(start("d"));
            }
            let began = Instant::now();
            loop {
                let now: Vec<_> = zones.iter().map(|(zone, _)| ask(zone, |zone| zone.clone())).collect();
                let whole = undivided(ground, &now);
                let mut wrong = now.iter().find_map(|zone| difference(zone.world(), &whole, corner));
                if !now.iter().all(|zone| zone.entities().eq(now[0].entities())) {
                    wrong = Some("the entities differ".into());
                }
                let Some(wrong) = wrong else {
                    assert!(
                        whole.piece_count() > 50
                            && now[0].entity_count() > 8
                            && difference(ground, &whole, corner).is_some()
                    );
                    break;
                };
                assert!(began.elapsed() < PATIENCE, "{wrong}");
            }
        }
    });
}

#[test]
fn steps_and_sight_on_level_ground() {
    compare(&flat_world(128, 3 * 255));
}

#[test]
fn steps_and_sight_on_real_ground() {
    real_world("meadow").inspect(compare);
}

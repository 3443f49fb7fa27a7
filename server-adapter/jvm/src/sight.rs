//! Sight, batches of rays, and perception.

use jni::objects::{JByteArray, JDoubleArray, JLongArray};
use wallwalk_core::perception::{Cone, Observer, Perception, PerceptionOptions, Target};
use wallwalk_core::sight::{RayOptions, Stance, StopAt};
use wallwalk_core::space::across_from_metres;
use wallwalk_core::{Place, Point};

use crate::bridge::{self, Result, number_or_refusal};
use crate::walk::body_id;
use crate::world::Holder;

/// A range in metres, in core's units.
pub fn range(metres: f64) -> Result<u32> {
    bridge::count("a range in 1/256 m", across_from_metres(metres)?)
}

fn stance(&[x, y, height, body, is_free]: &[f64; 5]) -> Result<Stance> {
    let body = body_id(body as i32)?;
    Ok(if is_free == 0.0 {
        Stance::new(body, Place::from_metres(x as i32, y as i32, height)?)
    } else {
        Stance::free(body, Point::from_metres(x, y, height)?)
    })
}

fn observer(id: i64, &[ref at @ .., metres, east, north, up, cone]: &[f64; 10]) -> Result<Observer> {
    let observer = Observer::new(id as u64, stance(at)?, range(metres)?);
    Ok(if cone == f64::INFINITY { observer } else { observer.facing(Cone::new([east, north, up], cone)?) })
}

natives! {
    fn sight(world: &Holder, x: f64, y: f64, z: f64, to_x: f64, to_y: f64, to_z: f64) -> f64 {
        let (from, to) = (Point::from_metres(x, y, z)?, Point::from_metres(to_x, to_y, to_z)?);
        number_or_refusal(world.world().sight(from, to).map(f64::from))
    }

    fn sightMany(env, world: &Holder, rays: JDoubleArray<'java>, results: JByteArray<'java>) -> bool {
        let mut found = vec![0; results.len(env)?];
        world.world().sight_many(&bridge::read(env, &rays)?, &mut found)?;
        results.set_region(env, 0, &found.into_iter().map(u8::cast_signed).collect::<Vec<_>>())?;
        Ok(true)
    }

    fn castMany(
        env,
        world: &Holder,
        rays: JDoubleArray<'java>,
        stop_at: i32,
        include_end: bool,
        hits: JDoubleArray<'java>,
        pieces: JLongArray<'java>,
    ) -> bool {
        let mut options = RayOptions::from(StopAt::ALL[stop_at as usize]);
        options.include_end = include_end;
        let (mut numbers, mut keys) = (vec![0.0; hits.len(env)?], vec![0; pieces.len(env)?]);
        world.world().raycast_many(&bridge::read(env, &rays)?, options, &mut numbers, &mut keys)?;
        hits.set_region(env, 0, &numbers)?;
        pieces.set_region(env, 0, &keys.into_iter().map(u64::cast_signed).collect::<Vec<_>>())?;
        Ok(true)
    }

    fn pointOfBody(env, world: &Holder, numbers: JDoubleArray<'java>, is_eye: bool) -> JDoubleArray<'java> {
        let (world, stance) = (world.world(), stance(&bridge::read(env, &numbers)?.as_chunks().0[0])?);
        let point = if is_eye { world.eye(stance) } else { world.middle(stance) };
        bridge::array(env, &point?.metres())
    }

    fn usualPerception() -> Option<Box<Perception>> {
        Ok(Some(Box::new(Perception::new(PerceptionOptions::default()))))
    }

    fn newPerception(ticks: i32, max_pairs: i32) -> Option<Box<Perception>> {
        let mut options = PerceptionOptions::default();
        options.ticks = bridge::count("ticks", ticks)?;
        options.max_pairs = bridge::count("maxPairs", max_pairs)?;
        Ok(Some(Box::new(Perception::new(options))))
    }

    fn freePerception(cache: Box<Perception>) -> () {
        drop(cache);
        Ok(())
    }

    // Gives how many pairs see, then the ids of those pairs, then the ids of the unloaded ones.
    fn survey(
        env,
        cache: &mut Perception,
        world: &Holder,
        observers: i32,
        ids: JLongArray<'java>,
        numbers: JDoubleArray<'java>,
    ) -> JLongArray<'java> {
        let (ids, numbers) = (bridge::read(env, &ids)?, bridge::read(env, &numbers)?);
        let (observer_ids, target_ids) = ids.split_at(observers as usize);
        let (observers, targets) = numbers.split_at(10 * observer_ids.len());
        let observers = observer_ids.iter().zip(observers.as_chunks().0).map(|(&id, row)| observer(id, row));
        let targets = target_ids.iter().zip(targets.as_chunks().0);
        let targets = targets.map(|(&id, row)| Ok(Target::new(id as u64, stance(row)?)));
        let (observers, targets) = (observers.collect::<Result<Vec<_>>>()?, targets.collect::<Result<Vec<_>>>()?);

        let survey = cache.survey(world.world(), &observers, &targets)?;
        let mut words = vec![survey.seen.len() as i64];
        for &[observer, target] in survey.seen.iter().chain(&survey.unloaded) {
            words.extend([observer_ids[observer as usize], target_ids[target as usize]]);
        }
        bridge::array(env, &words)
    }

    fn perceptionStats(env, cache: &Perception) -> JLongArray<'java> {
        let stats = cache.stats();
        bridge::array(env, &[stats.hits as i64, stats.misses as i64, stats.pairs as i64, stats.bytes as i64])
    }
}

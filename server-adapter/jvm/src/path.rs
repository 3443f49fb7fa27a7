//! Paths, searches that are carried on, and flow fields.

use jni::Env;
use jni::objects::{JByteArray, JDoubleArray, JLongArray};
use wallwalk_core::op::read_costs;
use wallwalk_core::path::{FlowField, Goal, Path, PathOptions, Price, Search, cost_to_metres};
use wallwalk_core::{Error, Mover, PieceId, Place, Point};

use crate::bridge::{self, Failure, Result};
use crate::sight::range;
use crate::walk::body_id;
use crate::world::Holder;

/// A search's arguments, as `Walker.question` packs them.
struct Question {
    options: PathOptions,
    goal: Goal,
    starts: Vec<Place>,
}

impl Question {
    fn read(
        env: &Env<'_>,
        body: i32,
        mover: &Mover,
        piece: u64,
        numbers: &JDoubleArray<'_>,
        costs: &JByteArray<'_>,
    ) -> Result<Self> {
        let numbers = bridge::read(env, numbers)?;
        let (&[price, budget, partial, kind, x, y, z, metres], starts) =
            numbers.split_first_chunk().ok_or_else(|| Failure::State("a question is cut short".into()))?;
        let place = |&[x, y, height]: &[f64; 3]| Place::from_metres(x as i32, y as i32, height);

        let mut options = PathOptions::default();
        (options.body, options.mover, options.partial) = (body_id(body)?, mover.clone(), partial != 0.0);
        if !costs.is_null() {
            options.costs = read_costs(bridge::from_json(env, costs)?)?;
        }
        if !price.is_nan() {
            options.break_price = Some(Price::per_hp(price)?);
        }
        if !budget.is_nan() {
            options.budget = bridge::count("a budget", budget as i32)?;
        }
        let goal = match kind as u8 {
            0 => Goal::Place(place(&[x, y, z])?),
            1 => Goal::Beside(place(&[x, y, z])?),
            2 => Goal::Piece(PieceId::from_key(piece)),
            3 => Goal::Sight { point: Point::from_metres(x, y, z)?, range: range(metres)? },
            _ => Goal::Entity { id: piece, range: None },
        };
        let starts = starts.as_chunks().0.iter().map(place).collect::<std::result::Result<_, _>>()?;
        Ok(Self { options, goal, starts })
    }
}

/// A path as `Route.read` takes it, or nothing.
fn pack<'java>(env: &mut Env<'java>, path: Option<Path>) -> Result<JLongArray<'java>> {
    let Some(path) = path else { return bridge::array(env, &[]) };
    let bits = |number: f64| number.to_bits() as i64;
    let mut words = vec![
        path.outcome as i64,
        bits(cost_to_metres(path.cost)),
        path.attack.is_some().into(),
        path.attack.map_or(0, |piece| piece.key() as i64),
        path.steps.len() as i64,
    ];
    words.extend(path.steps.iter().flat_map(|step| [step.x.into(), step.y.into(), bits(step.metres())]));
    words.extend(path.breaks.iter().flat_map(|broken| [broken.step as i64, broken.piece.key() as i64]));
    bridge::array(env, &words)
}

/// 0 and the address of what was made, for Java to own; or the number of a refusal.
fn hand_over<'java, T: Send>(
    env: &mut Env<'java>,
    made: std::result::Result<T, Error>,
) -> Result<JLongArray<'java>> {
    match made {
        Ok(object) => bridge::array(env, &[0, bridge::address(Box::new(object))]),
        Err(error) => bridge::array(env, &[bridge::refusal(error)? as i64]),
    }
}

natives! {
    fn path(
        env, world: &Holder, body: i32, mover: &Mover, piece: u64, numbers: JDoubleArray<'java>,
        costs: JByteArray<'java>,
    ) -> JLongArray<'java> {
        let Question { options, goal, starts } = Question::read(env, body, mover, piece, &numbers, &costs)?;
        match world.world().path(starts[0], goal, &options) {
            Ok(path) => pack(env, Some(path)),
            Err(error) => bridge::array(env, &[bridge::refusal(error)? as i64]),
        }
    }

    fn search(
        env, world: &Holder, body: i32, mover: &Mover, piece: u64, numbers: JDoubleArray<'java>,
        costs: JByteArray<'java>,
    ) -> JLongArray<'java> {
        let Question { options, goal, starts } = Question::read(env, body, mover, piece, &numbers, &costs)?;
        hand_over(env, world.world().search(starts[0], goal, &options))
    }

    fn advance(env, search: &mut Search, work: i32) -> JLongArray<'java> {
        pack(env, search.advance(bridge::count("work", work)?))
    }

    fn freeSearch(search: Box<Search>) -> () {
        drop(search);
        Ok(())
    }

    fn flowField(
        env, world: &Holder, body: i32, mover: &Mover, piece: u64, numbers: JDoubleArray<'java>,
        costs: JByteArray<'java>,
    ) -> JLongArray<'java> {
        let Question { options, goal, starts } = Question::read(env, body, mover, piece, &numbers, &costs)?;
        hand_over(env, world.world().flow_field(goal, &starts, &options))
    }

    fn flowNext(env, field: &FlowField, x: i32, y: i32, height: f64) -> JDoubleArray<'java> {
        let at = Place::from_metres(x, y, height)?;
        let Some((next, cost)) = field.next(at).zip(field.cost(at)) else { return bridge::array(env, &[]) };
        bridge::array(env, &[next.x.into(), next.y.into(), next.metres(), cost_to_metres(cost)])
    }

    fn flowPath(env, field: &FlowField, x: i32, y: i32, height: f64) -> JLongArray<'java> {
        pack(env, field.path(Place::from_metres(x, y, height)?))
    }

    fn flowIsComplete(field: &FlowField) -> bool {
        Ok(field.is_complete())
    }

    fn freeFlow(field: Box<FlowField>) -> () {
        drop(field);
        Ok(())
    }
}

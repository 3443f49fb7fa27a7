//! The calls that skip operations, in the game's frame, as both faces offer them.

use wallwalk_core::path::{Outcome, PathOptions, cost_to_metres};
use wallwalk_core::sight::{HIT_NUMBERS, RayOptions, StopAt};
use wallwalk_core::walk::Slid;
use wallwalk_core::{BodyId, Direction, Error, Mover, Point, Refusal, Walker, World};

use crate::frame::{Frame, swap};
use crate::worlds::State;

/// A body and a mover in a world.
pub struct Walking<'a> {
    world: &'a World,
    pub frame: &'a Frame,
    body: BodyId,
    mover: &'a Mover,
}

/// How a search ended. It has steps only if it found the goal.
pub struct Route {
    pub outcome: Outcome,
    pub steps: Vec<[f64; 3]>,
    pub cost: f64,
}

/// What one ray of a batch met.
pub struct Met {
    /// 0 nothing, 1 terrain, 2 a piece, 3 unloaded ground.
    pub what: u8,
    /// The ray's end, if it met neither terrain nor a piece.
    pub point: [f64; 3],
    pub distance: f64,
    /// −1 for none.
    pub face: i32,
    pub piece: u64,
}

impl State {
    #[inline]
    pub fn walking<'a>(&'a self, body: i64, mover: &'a Mover) -> Result<Walking<'a>, Error> {
        let body = BodyId::from_index(u8::try_from(body).map_err(|_| Refusal::UnknownBody)?);
        Ok(Walking { world: self.session.world(), frame: &self.frame, body, mover })
    }

    #[inline]
    pub fn sight(&self, from: [f64; 3], to: [f64; 3]) -> Result<bool, Error> {
        Ok(self.session.world().sight(self.frame.point(from)?, self.frame.point(to)?)?)
    }

    /// `ends` holds two points a ray.
    pub fn sight_many(&self, ends: impl Iterator<Item = [f64; 3]>, out: &mut [u8]) -> Result<(), Error> {
        self.session.world().sight_many(&self.rays(ends), out)
    }

    pub fn raycast_many(
        &self,
        ends: impl Iterator<Item = [f64; 3]>,
        stop_at: i64,
        include_end: bool,
    ) -> Result<Vec<Met>, Error> {
        let mut options = RayOptions::from(numbered("what stops a ray", StopAt::ALL, stop_at)?);
        options.include_end = include_end;
        let rays = self.rays(ends);
        let (mut hits, mut pieces) = (vec![0.0; rays.len() / 6 * HIT_NUMBERS], vec![0; rays.len() / 6]);
        self.session.world().raycast_many(&rays, options, &mut hits, &mut pieces)?;
        let all = hits.chunks_exact(HIT_NUMBERS).zip(rays.chunks_exact(6)).zip(pieces);
        let met = all.map(|((hit, ray), piece)| {
            let what = hit[0] as u8;
            let at = if matches!(what, 1 | 2) { &hit[1..] } else { &ray[3..] };
            let point = self.frame.outward([at[0], at[1], at[2]]);
            Met { what, point, distance: hit[4], face: hit[5] as i32, piece }
        });
        Ok(met.collect())
    }

    fn rays(&self, ends: impl Iterator<Item = [f64; 3]>) -> Vec<f64> {
        ends.flat_map(|end| self.frame.inward(end)).collect()
    }
}

impl<'a> Walking<'a> {
    #[inline]
    pub fn walker(&self) -> Result<Walker<'a>, Refusal> {
        self.world.walker(self.body, self.mover)
    }

    #[inline]
    pub fn step(&self, from: [f64; 3], direction: i64) -> Result<[f64; 3], Error> {
        let direction = numbered("a direction", &Direction::ALL, direction)?;
        Ok(self.frame.feet(self.walker()?.step(self.frame.place(from)?, direction)?))
    }

    /// Where a slide leads, and all that it tells.
    #[inline]
    pub fn slide(&self, from: [f64; 3], by: [f64; 3]) -> Result<([f64; 3], Slid), Error> {
        let [x, y, z] = swap(by);
        let slid = self.walker()?.slide(self.frame.point(from)?, Point::displacement(x, y, z)?)?;
        Ok((self.frame.outward(slid.to.metres()), slid))
    }

    pub fn ground(&self, at: [f64; 3]) -> Result<[f64; 3], Error> {
        Ok(self.frame.feet(self.walker()?.ground(self.frame.place(at)?)?))
    }

    /// The height and exit mask of each surface of the tile (X, Z).
    pub fn surfaces(&self, x: i32, z: i32) -> Result<impl Iterator<Item = (f64, u8)> + use<'a>, Error> {
        let (frame, walker) = (self.frame, self.walker()?);
        let mut at = frame.place([x.into(), 0.0, z.into()])?;
        Ok(walker.surfaces(at.tile())?.map(move |surface| {
            at.height = surface.height;
            (frame.feet(at)[1], surface.exits)
        }))
    }

    /// A `budget` of 0 is no limit, and one below that is the usual one.
    pub fn path(&self, from: [f64; 3], to: [f64; 3], budget: i64) -> Result<Route, Error> {
        let mut options = PathOptions::default();
        (options.body, options.mover) = (self.body, self.mover.clone());
        options.budget = match budget {
            ..0 => options.budget,
            0 => u32::MAX,
            _ => budget.try_into().unwrap_or(u32::MAX),
        };
        let path = self.world.path(self.frame.place(from)?, self.frame.place(to)?, &options)?;
        let (steps, cost) = if path.is_found() { (&path.steps[..], path.cost) } else { (&[][..], 0) };
        let steps = steps.iter().map(|&step| self.frame.feet(step)).collect();
        Ok(Route { outcome: path.outcome, steps, cost: cost_to_metres(cost) })
    }
}

/// The number of the one step that could lead from a place to another, or −1.
pub fn direction_between(from: [f64; 3], to: [f64; 3]) -> i32 {
    let [from, to] = [from, to].map(|feet| Frame::default().place(feet).ok());
    from.zip(to).and_then(|(from, to)| Direction::between(from, to)).map_or(-1, |way| way as i32)
}

#[inline]
fn numbered<T: Copy>(what: &str, all: &[T], number: i64) -> Result<T, Error> {
    #[cold]
    fn unknown(what: &str, count: usize, number: i64) -> Error {
        Error::Invalid(format!("{what} is a number from 0 to {}, not {number}", count - 1))
    }
    let found = usize::try_from(number).ok().and_then(|index| all.get(index));
    found.copied().ok_or_else(|| unknown(what, all.len(), number))
}

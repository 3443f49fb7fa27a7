//! The calls that a game makes thousands of times a frame, with no JSON.
//!
//! A single call that meets bad input says only that it did. The typed layer then runs the operation of the
//! same name, so that every target words the error alike.

use wallwalk_core::path::{Outcome, PathOptions, cost_to_metres};
use wallwalk_core::sight::{HIT_NUMBERS, RAY_NUMBERS, RayOptions, StopAt};
use wallwalk_core::space::height_to_metres;
use wallwalk_core::{BodyId, Error, PieceId, Point, Refusal, Tile, Walker};
use wallwalk_wasm_hot::{STEP_NUMBERS, place, raycast_many, sight_many, take_steps, whole};
use wasm_bindgen::prelude::*;

use crate::{Fault, RawWorld};

/// A refused step gives this plus its refusal's number. No real height comes near it.
const REFUSED: f64 = 1e9;
/// The most columns along one side of `surfaces_in`.
const MAX_SIDE: u32 = 512;

#[wasm_bindgen]
impl RawWorld {
    /// Sets the body, by name or else by index, and the mover, as JSON, for the calls that follow.
    pub fn choose(&mut self, name: Option<String>, index: u8, mover: &str) -> Result<(), Fault> {
        let body = name.map_or(Ok(BodyId::from_index(index)), |name| self.session.memory().body(&name))?;
        let mover = serde_json::from_str::<serde_json::Value>(mover).and_then(serde_json::from_value);
        (self.body, self.mover) = (body, mover.map_err(|cause| Error::Invalid(format!("mover: {cause}")))?);
        Ok(())
    }

    /// The height that a step leads to, or `REFUSED` plus the refusal's number, or NaN for bad input.
    pub fn step(&self, x: f64, y: f64, height: f64, direction: f64) -> f64 {
        let (mut to, mut why) = ([f64::NAN], [0]);
        if let Ok(walker) = self.walker() {
            take_steps(&walker, &[[x, y, height, direction]], &mut to, &mut why);
        }
        if why[0] == 0 { to[0] } else { REFUSED + f64::from(why[0]) }
    }

    /// The height that each step leads to. A refused one gets NaN, and its refusal's number in `why`.
    #[wasm_bindgen(js_name = stepMany)]
    pub fn step_many(&self, steps: &[f64], why: &mut [u8]) -> Result<Vec<f64>, Fault> {
        let walker = self.walker()?;
        let steps = rows::<STEP_NUMBERS>(steps, "step")?;
        let mut heights = vec![f64::NAN; steps.len()];
        match take_steps(&walker, steps, &mut heights, why) {
            Some(index) => Err(bad_step(index, &steps[index]).into()),
            None => Ok(heights),
        }
    }

    /// Where a slide ends, whether it is grounded, what it met and the face, then the piece that it met, the one that it
    /// is on and the door; −1 for none. Nothing for a refusal, for bad input, or for an id that a number cannot hold.
    pub fn slide(&self, x: f64, y: f64, z: f64, east: f64, north: f64, up: f64) -> Option<Vec<f64>> {
        let (from, by) = (Point::from_metres(x, y, z).ok()?, Point::displacement(east, north, up).ok()?);
        let slid = self.walker().ok()?.slide(from, by).ok()?;
        let number =
            |id: Option<PieceId>| id.map_or(Some(-1.0), |id| (id.key() >> 53 == 0).then(|| id.key() as f64));
        let ([x, y, z], [met, face], [piece, on, door]) =
            (slid.to.metres(), slid.met_numbers(), slid.pieces().map(number));
        Some(vec![x, y, z, slid.grounded.into(), met.into(), face.into(), piece?, on?, door?])
    }

    /// Each surface's height and exit mask in turn. Nothing for bad input, or where it is unloaded.
    pub fn surfaces(&self, x: f64, y: f64) -> Option<Vec<f64>> {
        let surfaces = self.walker().ok()?.surfaces(Tile::new(whole(x)?, whole(y)?)).ok()?;
        Some(surfaces.flat_map(|surface| [height_to_metres(surface.height), surface.exits.into()]).collect())
    }

    /// x, y, height and exit mask of every surface in the loaded columns of a rectangle.
    #[wasm_bindgen(js_name = surfacesIn)]
    pub fn surfaces_in(&self, corners: &[f64]) -> Result<Vec<f64>, Fault> {
        let [x0, y0, x1, y1] = integers(corners)?;
        let (from, to) = (Tile::new(x0, y0).checked()?, Tile::new(x1, y1).checked()?);
        if from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) >= MAX_SIDE {
            return Err(
                Error::Limit(format!("the area is past the limit of {MAX_SIDE} columns a side")).into()
            );
        }
        let (walker, mut found) = (self.walker()?, Vec::new());
        for y in y0.min(y1)..=y0.max(y1) {
            for x in x0.min(x1)..=x0.max(x1) {
                for surface in walker.surfaces(Tile::new(x, y)).into_iter().flatten() {
                    found.extend([
                        x.into(),
                        y.into(),
                        height_to_metres(surface.height),
                        surface.exits.into(),
                    ]);
                }
            }
        }
        Ok(found)
    }

    /// 1 if a path is found and 0 if the budget ran out, then the cost and each place. An empty list if there
    /// is no way, and nothing for a refusal or bad input.
    pub fn path(&self, ends: &[f64]) -> Option<Vec<f64>> {
        let &[x0, y0, h0, x1, y1, h1] = ends else { return None };
        let mut options = PathOptions::default();
        (options.body, options.mover) = (self.body, self.mover.clone());
        let path = self.session.world().path(place(x0, y0, h0)?, place(x1, y1, h1)?, &options).ok()?;
        if path.outcome == Outcome::Unreachable {
            return Some(Vec::new());
        }
        let places = path.steps.iter().flat_map(|step| [step.x.into(), step.y.into(), step.metres()]);
        Some([path.is_found().into(), cost_to_metres(path.cost)].into_iter().chain(places).collect())
    }

    /// 0 if sight is blocked, 1 if it is clear and 2 if it is unloaded. Nothing for bad input.
    pub fn sight(&self, x0: f64, y0: f64, z0: f64, x1: f64, y1: f64, z1: f64) -> Option<u8> {
        let mut result = [0];
        sight_many(self.session.world(), &[x0, y0, z0, x1, y1, z1], &mut result).ok().map(|()| result[0])
    }

    /// What `sight` gives, for each ray of six numbers.
    #[wasm_bindgen(js_name = sightMany)]
    pub fn sight_many(&self, rays: &[f64]) -> Result<Vec<u8>, Fault> {
        let mut results = vec![0; rays.len() / RAY_NUMBERS];
        sight_many(self.session.world(), rays, &mut results)?;
        Ok(results)
    }

    /// Each ray's hit, and in `pieces` the piece that it hit.
    #[wasm_bindgen(js_name = raycastMany)]
    pub fn raycast_many(
        &self,
        rays: &[f64],
        stop_at: usize,
        include_end: bool,
        pieces: &mut [u64],
    ) -> Result<Vec<f64>, Fault> {
        let mut options = RayOptions::from(*StopAt::ALL.get(stop_at).ok_or(Refusal::OutOfRange)?);
        options.include_end = include_end;
        let mut hits = vec![0.0; rays.len() / RAY_NUMBERS * HIT_NUMBERS];
        raycast_many(self.session.world(), rays, options, &mut hits, pieces)?;
        Ok(hits)
    }

    /// For each point: 0 under open sky, 1 sheltered, 2 unloaded.
    #[wasm_bindgen(js_name = shelterMany)]
    pub fn shelter_many(&self, points: &[f64]) -> Result<Vec<u8>, Fault> {
        let mut results = Vec::new();
        for &[x, y, z] in rows(points, "point")? {
            results.push(match self.session.world().is_sheltered(Point::from_metres(x, y, z)?) {
                Err(Error::Refused(Refusal::Unloaded)) => 2,
                sheltered => sheltered?.into(),
            });
        }
        Ok(results)
    }

    pub(crate) fn walker(&self) -> Result<Walker<'_>, Refusal> {
        self.session.world().walker(self.body, &self.mover)
    }
}

#[cold]
fn bad_step(index: usize, asked: &[f64; STEP_NUMBERS]) -> Error {
    Error::Invalid(format!(
        "step {index} is {asked:?}: it needs a whole x and y and a height in range, and a direction from 0 to 9"
    ))
}

/// Exactly `N` whole numbers.
pub(crate) fn integers<const N: usize>(numbers: &[f64]) -> Result<[i32; N], Error> {
    let all: Option<Vec<_>> = numbers.iter().copied().map(whole).collect();
    all.and_then(|all| all.try_into().ok())
        .ok_or_else(|| Error::Invalid(format!("expected {N} whole coordinates, not {numbers:?}")))
}

/// A flat list, as rows of `N` numbers.
pub(crate) fn rows<'a, const N: usize>(numbers: &'a [f64], what: &str) -> Result<&'a [[f64; N]], Error> {
    match numbers.as_chunks() {
        (rows, []) => Ok(rows),
        _ => Err(Error::Invalid(format!("each {what} takes {N} numbers, but there are {}", numbers.len()))),
    }
}

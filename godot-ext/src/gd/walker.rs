//! The native half of `WallwalkWalker`.

use godot::prelude::*;
use wallwalk_core::path::{DEFAULT_BUDGET, Outcome};
use wallwalk_core::{Error, Mover};

use super::core::WallwalkCore;
use super::variant::NOBODY;
use super::{NOWHERE, narrow, wide};
use crate::direct::Walking;
use crate::{refusals, worlds};

/// The native half of `WallwalkWalker`. Get one of those from `WallwalkWorld.walker`.
///
/// A place is a `Vector3`: feet anywhere on a tile, within half a metre of a surface.
/// Places that come back are exact, and in the middle of their tile.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub struct WallwalkWalkerCore {
    /// Why this walker's last call was refused, as a `Wallwalk.Refusal`: `NONE` if it was not.
    #[var]
    why: i64,
    /// The most places that `path` looks at; 0 for no limit.
    #[var]
    #[init(val = DEFAULT_BUDGET.into())]
    budget: i64,
    /// How the last `path` ended, as a `Wallwalk.Outcome`.
    #[var(no_set)]
    outcome: i64,
    /// The cost of the last `path`, in metres.
    #[var(no_set)]
    cost: f64,
    world: Option<Gd<WallwalkCore>>,
    handle: u64,
    body: i64,
    mover: Mover,
}

#[godot_api]
impl WallwalkWalkerCore {
    // Says who walks where.
    #[func(rename = _set_up)]
    fn set_up(
        &mut self,
        world: Gd<WallwalkCore>,
        body: i64,
        id: i64,
        groups: PackedInt64Array,
        opens_doors: bool,
    ) {
        self.handle = world.bind().id();
        (self.world, self.body) = (Some(world), body);
        self.mover.id = Some(id as u64).filter(|&id| id != NOBODY);
        self.mover.groups =
            groups.as_slice().iter().map(|&group| group as u64).filter(|&group| group != NOBODY).collect();
        self.mover.opens_doors = opens_doors;
    }

    /// Where one step in a `Wallwalk.Direction` leads, or `Wallwalk.NOWHERE` with the reason in `why`.
    #[func]
    fn step(&mut self, from: Vector3, direction: i64) -> Vector3 {
        self.ask(|walking| walking.step(wide(from), direction)).map_or(NOWHERE, narrow)
    }

    /// Where a body with its feet at `at` falls or is lifted to, or `Wallwalk.NOWHERE`.
    #[func]
    fn ground(&mut self, at: Vector3) -> Vector3 {
        self.ask(|walking| walking.ground(wide(at))).map_or(NOWHERE, narrow)
    }

    /// The heights at which the body can stand on the tile (X, Z), rising.
    #[func]
    fn surfaces(&mut self, tile: Vector2i) -> PackedFloat64Array {
        self.ask(|walking| Ok(walking.surfaces(tile.x, tile.y)?.map(|found| found.0).collect()))
            .unwrap_or_default()
    }

    /// For each of `surfaces`, the `Wallwalk.Exit` bits of the borders that are closed to this mover.
    #[func]
    fn exits(&mut self, tile: Vector2i) -> PackedByteArray {
        self.ask(|walking| Ok(walking.surfaces(tile.x, tile.y)?.map(|found| found.1).collect()))
            .unwrap_or_default()
    }

    /// The cheapest way between two places, both ends included. If it is empty, `why` or `outcome` tells why.
    #[func]
    fn path(&mut self, from: Vector3, to: Vector3) -> PackedVector3Array {
        let budget = self.budget;
        let route = self.ask(|walking| walking.path(wide(from), wide(to), budget));
        let (outcome, cost) =
            route.as_ref().map_or((Outcome::Unreachable, 0.0), |route| (route.outcome, route.cost));
        (self.outcome, self.cost) = (outcome as i64, cost);
        route.map(|route| route.steps.into_iter().map(narrow).collect::<Vec<_>>().into()).unwrap_or_default()
    }
}

impl WallwalkWalkerCore {
    #[inline]
    pub(super) fn ask<T>(&mut self, work: impl FnOnce(Walking<'_>) -> Result<T, Error>) -> Option<T> {
        let outcome = worlds::with(self.handle, |state| work(state.walking(self.body, &self.mover)?));
        match outcome.unwrap_or_else(|stale| Err(stale.into())) {
            Ok(value) => {
                self.why = 0;
                Some(value)
            }
            Err(error) => {
                self.why = refusals::of_error(&error);
                if self.why == refusals::INVALID {
                    self.fail(&error);
                }
                None
            }
        }
    }

    #[cold]
    fn fail(&mut self, error: &Error) {
        match &mut self.world {
            Some(world) => world.bind_mut().fail(error),
            None => godot_error!("Wallwalk: this walker has no world: get one from WallwalkWorld.walker"),
        }
    }
}

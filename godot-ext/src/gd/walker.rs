//! The native half of `WallwalkWalker`.

use godot::prelude::*;
use wallwalk_core::path::{DEFAULT_BUDGET, Outcome};
use wallwalk_core::{Error, Mover, PieceId};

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
#[class(tool, init, base = RefCounted)]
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
    /// Whether something held the body up at the end of the last `slide`.
    #[var(no_set)]
    grounded: bool,
    /// The first thing that stopped that slide on the level, or else what stopped it rising: a `Wallwalk.Obstruction`.
    #[var(no_set)]
    #[init(val = -1)]
    met: i32,
    /// The side of it that was met, as a `Wallwalk.Face`.
    #[var(no_set)]
    #[init(val = -1)]
    face: i32,
    /// The piece, if it was one, and otherwise `Wallwalk.NOBODY`.
    #[var(no_set)]
    #[init(val = NOBODY as i64)]
    piece: i64,
    /// The piece that the body stood on at the end, or `Wallwalk.NOBODY`.
    #[var(no_set)]
    #[init(val = NOBODY as i64)]
    on: i64,
    /// The first shut door that let it in, or `Wallwalk.NOBODY`.
    #[var(no_set)]
    #[init(val = NOBODY as i64)]
    door: i64,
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

    /// Moves the body's box from the middle of its feet: along walls, and up and down steps. Gives where it ends, and
    /// sets `grounded`, `met`, `face`, `piece`, `on` and `door`. If it is refused, it gives `from`, and `why` tells why.
    #[func]
    fn slide(&mut self, from: Vector3, by: Vector3) -> Vector3 {
        let (to, slid) = self.ask(|walking| walking.slide(wide(from), wide(by))).unzip();
        self.grounded = slid.is_some_and(|slid| slid.grounded);
        [self.met, self.face] = slid.map_or([-1; 2], |slid| slid.met_numbers());
        let pieces = slid.map(|slid| slid.pieces()).unwrap_or_default();
        [self.piece, self.on, self.door] = pieces.map(|piece| piece.map_or(NOBODY, PieceId::key) as i64);
        to.map_or(from, narrow)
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

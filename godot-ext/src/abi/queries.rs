//! The direct calls. Points are in the game's frame.

use wallwalk_core::{Error, PieceId};

use super::{NativePoint, items, items_mut, on_world};
use crate::direct::Walking;

/// A body and a mover in a world.
#[repr(C)]
pub struct NativeWalker {
    pub world: u64,
    pub id: u64,
    pub groups: *const u64,
    pub group_count: i32,
    pub body: i32,
    pub has_id: u8,
    pub opens_doors: u8,
}

/// Somewhere to stand in a column.
#[repr(C)]
pub struct NativeSurface {
    pub height: f64,
    pub exits: i32,
}

/// How a slide went.
#[repr(C)]
pub struct NativeSlide {
    pub to: NativePoint,
    pub piece: u64,
    pub on: u64,
    pub door: u64,
    pub met: i32,
    pub face: i32,
    pub has_on: u8,
    pub has_door: u8,
    pub grounded: u8,
}

/// How a search ended.
#[repr(C)]
pub struct NativeRoute {
    pub cost: f64,
    pub count: i32,
    pub outcome: i32,
}

/// What one ray of a batch met.
#[repr(C)]
pub struct NativeHit {
    pub point: NativePoint,
    pub distance: f64,
    pub piece: u64,
    pub what: i32,
    pub face: i32,
}

/// Takes one step from `place`, and leaves there where it leads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_step(
    walker: *const NativeWalker,
    place: *mut NativePoint,
    direction: i32,
) -> i32 {
    // SAFETY: the module's contract.
    let (walker, place) = unsafe { (Caller::new(walker), &mut *place) };
    walker.ask(|walking| walking.step((*place).into(), direction.into()).map(|to| *place = to.into()))
}

/// Slides from `slide.to`, and leaves there how that went.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_slide(
    walker: *const NativeWalker,
    by: *const NativePoint,
    slide: *mut NativeSlide,
) -> i32 {
    // SAFETY: the module's contract.
    let (walker, by, slide) = unsafe { (Caller::new(walker), *by, &mut *slide) };
    walker.ask(|walking| {
        let (to, slid) = walking.slide(slide.to.into(), by.into())?;
        let ([met, face], [piece, on, door]) =
            (slid.met_numbers(), slid.pieces().map(|it| it.map_or(0, PieceId::key)));
        let [has_on, has_door, grounded] =
            [slid.on.is_some(), slid.door.is_some(), slid.grounded].map(u8::from);
        *slide = NativeSlide { to: to.into(), piece, on, door, met, face, has_on, has_door, grounded };
        Ok(())
    })
}

/// Re-grounds `place`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_ground(walker: *const NativeWalker, place: *mut NativePoint) -> i32 {
    // SAFETY: the module's contract.
    let (walker, place) = unsafe { (Caller::new(walker), &mut *place) };
    walker.ask(|walking| walking.ground((*place).into()).map(|to| *place = to.into()))
}

/// Writes as many of a tile's surfaces as there is `room` for, and counts them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_surfaces(
    walker: *const NativeWalker,
    x: i32,
    z: i32,
    surfaces: *mut NativeSurface,
    room: i32,
    count: *mut i32,
) -> i32 {
    // SAFETY: the module's contract.
    let (walker, surfaces, count) = unsafe { (Caller::new(walker), items_mut(surfaces, room), &mut *count) };
    walker.ask(|walking| {
        *count = fill(
            surfaces,
            walking.surfaces(x, z)?.map(|(height, exits)| NativeSurface { height, exits: exits.into() }),
        );
        Ok(())
    })
}

/// Writes as many steps of the cheapest path as there is `room` for. A `budget` of 0 is no limit, and -1 the usual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_path(
    walker: *const NativeWalker,
    from: NativePoint,
    to: NativePoint,
    budget: i64,
    steps: *mut NativePoint,
    room: i32,
    route: *mut NativeRoute,
) -> i32 {
    // SAFETY: the module's contract.
    let (walker, steps, route) = unsafe { (Caller::new(walker), items_mut(steps, room), &mut *route) };
    walker.ask(|walking| {
        let found = walking.path(from.into(), to.into(), budget)?;
        let count = fill(steps, found.steps.into_iter().map(NativePoint::from));
        *route = NativeRoute { cost: found.cost, count, outcome: found.outcome as i32 };
        Ok(())
    })
}

/// Whether nothing blocks the line between the two points at `ends`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_sight(world: u64, ends: *const NativePoint, clear: *mut u8) -> i32 {
    // SAFETY: the module's contract.
    let (ends, clear) = unsafe { (items(ends, 2), &mut *clear) };
    on_world(world, |state| state.sight(ends[0].into(), ends[1].into()).map(|found| *clear = found.into()))
}

/// Sight for `rays` rays. `ends` holds two points a ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_sight_many(
    world: u64,
    ends: *const NativePoint,
    rays: i32,
    results: *mut u8,
) -> i32 {
    // SAFETY: the module's contract.
    let (ends, results) = unsafe { (items(ends, rays.saturating_mul(2)), items_mut(results, rays)) };
    on_world(world, |state| state.sight_many(ends.iter().map(|&end| end.into()), results))
}

/// Casts `rays` rays. `ends` holds two points a ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_raycast_many(
    world: u64,
    ends: *const NativePoint,
    rays: i32,
    stop_at: i32,
    include_end: u8,
    hits: *mut NativeHit,
) -> i32 {
    // SAFETY: the module's contract.
    let (ends, hits) = unsafe { (items(ends, rays.saturating_mul(2)), items_mut(hits, rays)) };
    on_world(world, |state| {
        let found =
            state.raycast_many(ends.iter().map(|&end| end.into()), stop_at.into(), include_end != 0)?;
        for (hit, met) in hits.iter_mut().zip(found) {
            let (point, what) = (met.point.into(), met.what.into());
            *hit = NativeHit { point, distance: met.distance, piece: met.piece, what, face: met.face };
        }
        Ok(())
    })
}

/// A [`NativeWalker`] whose pointers have been followed.
struct Caller<'a> {
    walker: &'a NativeWalker,
    groups: &'a [u64],
}

impl Caller<'_> {
    #[inline]
    unsafe fn new(walker: *const NativeWalker) -> Self {
        // SAFETY: the module's contract.
        unsafe { Self { walker: &*walker, groups: items((*walker).groups, (*walker).group_count) } }
    }

    #[inline]
    fn ask(&self, work: impl FnOnce(Walking<'_>) -> Result<(), Error>) -> i32 {
        on_world(self.walker.world, |state| {
            state.mover.id = (self.walker.has_id != 0).then_some(self.walker.id);
            state.mover.opens_doors = self.walker.opens_doors != 0;
            state.mover.groups.clear();
            if !self.groups.is_empty() {
                state.mover.groups.extend_from_slice(self.groups);
            }
            work(state.walking(self.walker.body.into(), &state.mover)?)
        })
    }
}

/// Writes the first of `all`, and says how many there are.
fn fill<T>(room: &mut [T], mut all: impl Iterator<Item = T>) -> i32 {
    let written = room.iter_mut().zip(&mut all).map(|(slot, item)| *slot = item).count();
    (written + all.count()) as i32
}

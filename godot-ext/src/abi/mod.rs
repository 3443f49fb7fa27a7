//! The C functions behind the addon's C#. `cargo xtask` generates their declarations with csbindgen.
//!
//! One that can fail returns a status: 0, a refusal's number, or one of the negative ones here. Unless a function says that it
//! may be null, a pointer must be valid for its type, or for as many items as its count says. None is kept.

#![allow(clippy::missing_safety_doc, reason = "the module states the one contract")]

mod queries;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use wallwalk_core::op::Op;
use wallwalk_core::{Catalogue, Error, Turns, files};

use crate::frame::{Frame, swap};
use crate::worlds::{self, Stale, State};
use crate::{direct, refusals};

/// Bad input. [`wallwalk_text`] has the cause.
pub const INVALID: i32 = -1;
/// The handle names no world.
pub const STALE: i32 = -2;

thread_local! {
    static TEXT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Metres, in either frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NativePoint {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl From<NativePoint> for [f64; 3] {
    #[inline]
    fn from(point: NativePoint) -> Self {
        [point.x, point.y, point.z]
    }
}

impl From<[f64; 3]> for NativePoint {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

/// The UTF-8 of this thread's last answer or error. It lasts until the thread's next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_text(length: *mut i32) -> *const u8 {
    TEXT.with_borrow(|text| {
        // SAFETY: the module's contract.
        unsafe { length.write(i32::try_from(text.len()).unwrap_or(0)) };
        text.as_ptr()
    })
}

/// Makes a world. A null `name` means the built-in catalogue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_create(
    name: *const u8,
    name_length: i32,
    catalogue: *const u8,
    length: i32,
    world: *mut u64,
) -> i32 {
    // SAFETY: the module's contract.
    let (text, bytes, world) = unsafe { (items(name, name_length), items(catalogue, length), &mut *world) };
    guarded(|| {
        let read = || files::on_deep_stack(|| Catalogue::read(&String::from_utf8_lossy(text), bytes));
        let catalogue = if name.is_null() { Ok(Catalogue::builtin()) } else { read() };
        Ok(catalogue.and_then(worlds::create).map(|handle| *world = handle))
    })
}

/// Frees a world. A stale handle does no harm.
#[unsafe(no_mangle)]
pub extern "C" fn wallwalk_free(world: u64) {
    worlds::free(world);
}

/// Runs an operation given as JSON, and leaves the answer as the text. A `data_length` below 0 supplies no bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_apply(
    world: u64,
    json: *const u8,
    length: i32,
    data: *const u8,
    data_length: i32,
) -> i32 {
    // SAFETY: the module's contract.
    let (json, data) = unsafe { (items(json, length), items(data, data_length)) };
    on_world(world, |state| {
        let op = Op::from_json(&String::from_utf8_lossy(json))?;
        TEXT.set(state.apply(op, (data_length >= 0).then(|| data.to_vec()))?.to_json());
        Ok(())
    })
}

/// Finds the piece that was placed `as` a name. Refused as `gone` if none was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_find_piece(
    world: u64,
    name: *const u8,
    length: i32,
    piece: *mut u64,
) -> i32 {
    // SAFETY: the module's contract.
    let (name, piece) = unsafe { (String::from_utf8_lossy(items(name, length)), &mut *piece) };
    on_world(world, |state| {
        *piece = state.session.memory().piece(&name).ok_or(wallwalk_core::Refusal::Gone)?.key();
        Ok(())
    })
}

/// Reads the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_origin(world: u64, origin: *mut NativePoint) -> i32 {
    // SAFETY: the module's contract.
    unsafe { convert(world, origin, |frame, _| frame.origin().map(f64::from)) }
}

/// Moves the origin.
#[unsafe(no_mangle)]
pub extern "C" fn wallwalk_set_origin(world: u64, x: i32, y: i32, z: i32) -> i32 {
    on_world(world, |state| Frame::at([x, y, z]).map(|frame| state.frame = frame))
}

/// Turns a point of the game's frame into one of the rules' frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_inward(world: u64, point: *mut NativePoint) -> i32 {
    // SAFETY: the module's contract.
    unsafe { convert(world, point, Frame::inward) }
}

/// Turns a point of the rules' frame into one of the game's frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_outward(world: u64, point: *mut NativePoint) -> i32 {
    // SAFETY: the module's contract.
    unsafe { convert(world, point, Frame::outward) }
}

/// A direction or a chunk's address in the other frame.
#[unsafe(no_mangle)]
pub extern "C" fn wallwalk_swap(vector: NativePoint) -> NativePoint {
    swap(vector.into()).into()
}

/// The quarter turns nearest to a yaw in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wallwalk_turns(yaw: f64, turns: *mut i32) -> i32 {
    // SAFETY: the module's contract.
    let turns = unsafe { &mut *turns };
    guarded(|| Ok(Turns::from_yaw(yaw).map(|found| *turns = found.into())))
}

/// The number of the one step that could lead from a place to another, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn wallwalk_direction_between(from: NativePoint, to: NativePoint) -> i32 {
    direct::direction_between(from.into(), to.into())
}

/// Leaves a refusal's phrase as the text.
#[unsafe(no_mangle)]
pub extern "C" fn wallwalk_explain(why: i32) {
    TEXT.set(refusals::explain(why.into()).into());
}

unsafe fn convert(world: u64, point: *mut NativePoint, how: fn(&Frame, [f64; 3]) -> [f64; 3]) -> i32 {
    // SAFETY: the module's contract.
    let point = unsafe { &mut *point };
    on_world(world, |state| {
        *point = how(&state.frame, (*point).into()).into();
        Ok(())
    })
}

#[inline]
fn on_world(world: u64, work: impl FnOnce(&mut State) -> Result<(), Error>) -> i32 {
    guarded(|| worlds::with(world, work))
}

/// A panic would be a fault of ours. Even so it must become an exception, and not unwind into .NET.
#[inline]
fn guarded(work: impl FnOnce() -> Result<Result<(), Error>, Stale>) -> i32 {
    #[cold]
    fn tell(status: i32, error: Error) -> i32 {
        TEXT.set(error.to_string());
        status
    }
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(Ok(()))) => 0,
        Ok(Ok(Err(Error::Refused(why)))) => why as i32,
        Ok(Ok(Err(error))) => tell(INVALID, error),
        Ok(Err(stale)) => tell(STALE, stale.into()),
        Err(_) => tell(INVALID, Error::Invalid("Wallwalk panicked: please report it".into())),
    }
}

/// .NET gives null for an empty span.
#[inline]
unsafe fn items<'a, T>(first: *const T, count: i32) -> &'a [T] {
    // SAFETY: the module's contract.
    if count <= 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

#[inline]
unsafe fn items_mut<'a, T>(first: *mut T, count: i32) -> &'a mut [T] {
    // SAFETY: the module's contract.
    if count <= 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(first, count as usize) } }
}

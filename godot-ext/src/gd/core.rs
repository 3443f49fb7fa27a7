//! The native half of `WallwalkWorld`.

use godot::prelude::*;
use serde_json::Value;
use wallwalk_core::op::{Answer, Op, Session};
use wallwalk_core::pieces::Kind;
use wallwalk_core::{Catalogue, Error, Turns, files};

use super::{NOWHERE, narrow, variant, wide};
use crate::frame::{Frame, swap};
use crate::worlds::{self, State};
use crate::{direct, refusals};

/// The native half of `WallwalkWorld`. Make one of those, not one of these.
///
/// Bad input changes nothing. It sets `last_error`, and is printed as an error unless `print_errors` is off.
#[derive(GodotClass)]
#[class(tool, base = RefCounted)]
pub struct WallwalkCore {
    /// Names this world to C# and to `attach`.
    #[var(no_set)]
    handle: i64,
    /// The voxel that the scene's zero stands for. Every point, place, voxel and tile is relative to it.
    /// Keep it within a few kilometres of play: further out a `Vector3` cannot hold 1/256 m.
    #[var(get = get_origin, set = set_origin)]
    origin: PhantomVar<Vector3i>,
    /// Why the last call was refused, as a `Wallwalk.Refusal`: `NONE` if it was not.
    #[var(no_set)]
    why: i64,
    /// The cause of the last call that had bad input.
    #[var]
    last_error: GString,
    /// Whether bad input is also printed as an error.
    #[var]
    print_errors: bool,
    is_owner: bool,
    /// Why there is no world behind the handle, if it was never usable.
    broken: Option<Error>,
}

#[godot_api]
impl IRefCounted for WallwalkCore {
    fn init(_base: Base<RefCounted>) -> Self {
        let mut core = Self {
            handle: 0,
            origin: PhantomVar::default(),
            why: 0,
            last_error: GString::new(),
            print_errors: true,
            is_owner: true,
            broken: None,
        };
        core.handle = core.settle(worlds::create(Catalogue::builtin())).unwrap_or(0) as i64;
        core
    }
}

impl Drop for WallwalkCore {
    fn drop(&mut self) {
        self.release();
    }
}

#[godot_api]
impl WallwalkCore {
    /// Starts over as an empty world with a catalogue in JSON or YAML, which errors call `name`.
    /// Do so before any node shows the world.
    #[func]
    fn open(&mut self, name: GString, catalogue: PackedByteArray) -> bool {
        let (name, bytes) = (name.to_string(), catalogue.as_slice());
        let read = || files::on_deep_stack(|| Catalogue::read(&name, bytes));
        self.ask(|state| read().map(|catalogue| state.session = Session::new(catalogue))).is_some()
    }

    /// Becomes a second name for the world that has this handle. That world lives as long as its maker keeps it.
    #[func]
    fn attach(&mut self, handle: i64) -> bool {
        let is_alive = self.settle(worlds::with(handle as u64, |_| ()).map_err(Error::from)).is_some();
        if is_alive && handle != self.handle {
            self.release();
            (self.handle, self.is_owner, self.broken) = (handle, false, None);
        }
        is_alive
    }

    /// Runs an operation as a scenario gives it, and returns its answer, or `{"error": cause}`.
    ///
    /// Arrays of numbers, in the operation and the answer, are in the rules' frame: z is up and there is no origin.
    /// A `Vector3`, `Vector3i` or `Vector2i` is in the game's. `bytes` may be a `PackedByteArray`.
    #[func]
    fn apply(&mut self, op: AnyDictionary) -> VarDictionary {
        self.answer(op, false)
    }

    // `apply` for the typed calls, whose heights are the game's too, and whose answers say why they have no other key.
    #[func(rename = _ask)]
    fn ask_typed(&mut self, op: AnyDictionary) -> VarDictionary {
        let mut answer = self.answer(op, true);
        if self.why == refusals::INVALID {
            answer.set("why", "invalid");
        }
        answer
    }

    /// `apply`, from JSON to JSON.
    #[func]
    fn apply_json(&mut self, op: GString) -> GString {
        GString::from(&self.run(Op::from_json(&op.to_string()), None).to_json())
    }

    /// Whether nothing blocks the line between two points. Over unloaded ground it is false, and `why` says so.
    #[func]
    fn sight(&mut self, from: Vector3, to: Vector3) -> bool {
        self.ask(|state| state.sight(wide(from), wide(to))).unwrap_or(false)
    }

    /// `sight` for many rays in one call. `ends` holds two points a ray. Gives one `Wallwalk.Sight` a ray.
    #[func]
    fn sight_many(&mut self, ends: PackedVector3Array) -> PackedByteArray {
        let mut results = vec![0; ends.len() / 2];
        let asked =
            self.ask(|state| state.sight_many(ends.as_slice().iter().copied().map(wide), &mut results));
        asked.map(|()| results.into()).unwrap_or_default()
    }

    // The columns of `WallwalkSenses.Hits`.
    #[func(rename = _cast_rays)]
    fn cast_rays(&mut self, ends: PackedVector3Array, stop_at: i64, include_end: bool) -> VarArray {
        let ends = ends.as_slice().iter().copied().map(wide);
        let met = self.ask(|state| state.raycast_many(ends, stop_at, include_end)).unwrap_or_default();
        VarArray::from_iter([
            met.iter().map(|met| met.what).collect::<PackedByteArray>().to_variant(),
            met.iter().map(|met| narrow(met.point)).collect::<PackedVector3Array>().to_variant(),
            met.iter().map(|met| met.distance).collect::<PackedFloat64Array>().to_variant(),
            met.iter().map(|met| met.face).collect::<PackedInt32Array>().to_variant(),
            met.iter().map(|met| met.piece as i64).collect::<PackedInt64Array>().to_variant(),
        ])
    }

    /// The id of the piece that was placed `as` this name, or -1.
    #[func]
    fn find_piece(&self, name: GString) -> i64 {
        let found = worlds::with(self.id(), |state| state.session.memory().piece(&name.to_string()));
        found.ok().flatten().map_or(-1, |piece| piece.key() as i64)
    }

    /// Feet anywhere on a tile, as the `[x, y, height]` that an operation takes.
    #[func]
    fn place_to_rules(&self, feet: Vector3) -> VarArray {
        let [x, y, height] = self.frame().inward(wide(feet));
        [x.floor(), y.floor(), height].iter().map(f64::to_variant).collect()
    }

    /// An answer's place, in the middle of its tile; `Wallwalk.NOWHERE` for null.
    #[func]
    fn place_from_rules(&self, place: Variant) -> Vector3 {
        self.point_from_rules(place) + Vector3::new(0.5, 0.0, 0.5)
    }

    /// An answer's point; `Wallwalk.NOWHERE` for null.
    #[func]
    fn point_from_rules(&self, point: Variant) -> Vector3 {
        point.try_to().map_or(NOWHERE, |point| narrow(self.frame().outward(variant::numbers(&point))))
    }

    /// An answer's voxel or tile; zero for null.
    #[func]
    fn voxel_from_rules(&self, voxel: Variant) -> Vector3i {
        let outward = |voxel| self.frame().outward(variant::numbers(&voxel)).map(|metres| metres as i32);
        voxel.try_to().map_or(Vector3i::ZERO, |voxel| Vector3i::from_array(outward(voxel)))
    }

    /// A direction or a chunk's address, as an operation takes it. The origin plays no part.
    #[func]
    fn axes_to_rules(vector: Vector3) -> VarArray {
        swap(wide(vector)).iter().map(f64::to_variant).collect()
    }

    /// The quarter turns nearest to a yaw in radians, from 0 to 3; 0 for NaN.
    #[func]
    fn turns_from_yaw(yaw: f64) -> i64 {
        Turns::from_yaw(yaw).unwrap_or_default().count().into()
    }

    #[func(rename = _direction_between)]
    fn direction_between(from: Vector3, to: Vector3) -> i32 {
        direct::direction_between(wide(from), wide(to))
    }

    #[func(rename = _explain)]
    fn explain(why: i64) -> GString {
        refusals::explain(why).into()
    }

    // Reads JSON as `JSON.parse_string` does, but keeps 64-bit ids whole. Null if it is not JSON.
    #[func(rename = _parse_json)]
    fn parse_json(text: GString) -> Variant {
        variant::from_json(&serde_json::from_str(&text.to_string()).unwrap_or_default())
    }

    // Writes a value as JSON, with its vectors in the rules' frame.
    #[func(rename = _write_json)]
    fn write_json(&mut self, value: Variant) -> GString {
        let json = variant::to_json(&value, self.frame(), false);
        self.settle(json).map(|json| GString::from(&json.to_string())).unwrap_or_default()
    }

    // The world's catalogue as a file that reads back the same.
    #[func(rename = _write_catalogue)]
    fn write_catalogue(&mut self) -> GString {
        GString::from(&self.ask(|state| Ok(state.session.world().catalogue().to_json())).unwrap_or_default())
    }

    #[func(rename = _fingerprint)]
    fn fingerprint(&mut self) -> GString {
        let fingerprint = self.ask(|state| Ok(state.session.world().catalogue().fingerprint()));
        fingerprint.map(|fingerprint| GString::from(&format!("{fingerprint:016x}"))).unwrap_or_default()
    }

    // Reports bad input as the native calls do.
    #[func(rename = _report)]
    fn report(&mut self, cause: GString) {
        self.fail(&Error::Invalid(cause.to_string()));
    }

    // Becomes an empty world with the built-in kinds.
    #[func(rename = _start_over)]
    fn start_over(&mut self) {
        self.ask(|state| {
            state.session = Session::new(Catalogue::builtin());
            Ok(())
        });
    }

    // Frees the world, so that every later call fails with the cause of the last error.
    #[func(rename = _give_up)]
    fn give_up(&mut self) {
        self.release();
        (self.handle, self.broken) = (0, Some(Error::Invalid(self.last_error.to_string())));
    }

    #[func]
    fn get_origin(&self) -> Vector3i {
        Vector3i::from_array(self.frame().origin())
    }

    #[func]
    fn set_origin(&mut self, origin: Vector3i) {
        self.ask(|state| Frame::at(origin.to_array()).map(|frame| state.frame = frame));
    }
}

impl WallwalkCore {
    #[inline]
    pub(super) fn id(&self) -> u64 {
        self.handle as u64
    }

    /// Does `work` on the world, and notes how it went.
    #[inline]
    pub(super) fn ask<T>(&mut self, work: impl FnOnce(&mut State) -> Result<T, Error>) -> Option<T> {
        self.settle(worlds::with(self.id(), work).unwrap_or_else(|stale| Err(stale.into())))
    }

    /// Does `work` on the kind that has a name.
    pub(super) fn ask_kind<T>(&mut self, kind: &GString, work: impl FnOnce(&Kind) -> T) -> Option<T> {
        self.ask(|state| {
            let catalogue = state.session.world().catalogue();
            catalogue.kind(catalogue.kind_id(&kind.to_string())?).map(work)
        })
    }

    #[cold]
    pub(super) fn fail(&mut self, error: &Error) {
        let error = self.broken.as_ref().unwrap_or(error);
        self.why = refusals::of_error(error);
        if error.refusal().is_none() {
            self.last_error = GString::from(&error.to_string());
            if self.print_errors {
                godot_error!("Wallwalk: {error}");
            }
        }
    }

    #[inline]
    fn settle<T>(&mut self, outcome: Result<T, Error>) -> Option<T> {
        self.why = 0;
        outcome.inspect_err(|error| self.fail(error)).ok()
    }

    fn answer(&mut self, op: AnyDictionary, shifts_heights: bool) -> VarDictionary {
        // Asked to, Godot would also turn base64 text into a packed array: an empty one.
        let bytes = op.get("bytes").filter(|bytes| bytes.get_type() == VariantType::PACKED_BYTE_ARRAY);
        let bytes = bytes.map(|bytes| bytes.to::<PackedByteArray>());
        let op = if bytes.is_some() {
            let mut copy: VarDictionary = op.iter_shared().collect();
            copy.set("bytes", "");
            copy.to_variant()
        } else {
            op.to_variant()
        };
        let op = variant::to_json(&op, self.frame(), shifts_heights).and_then(Op::from_value);
        variant::from_json(&self.run(op, bytes.map(|bytes| bytes.to_vec())).into()).to()
    }

    fn run(&mut self, op: Result<Op, Error>, bytes: Option<Vec<u8>>) -> Answer {
        match op.and_then(|op| worlds::with(self.id(), |state| state.apply(op, bytes))?) {
            Ok(answer) => {
                self.why = answer.get("why").and_then(Value::as_str).map_or(0, refusals::of_word);
                answer
            }
            Err(error) => {
                self.fail(&error);
                Answer::from_error(self.broken.as_ref().unwrap_or(&error))
            }
        }
    }

    fn frame(&self) -> Frame {
        worlds::with(self.id(), |state| state.frame).unwrap_or_default()
    }

    fn release(&self) {
        if self.is_owner {
            worlds::free(self.id());
        }
    }
}

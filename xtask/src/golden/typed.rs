//! The job of a target with typed calls, and what it must give back. golden/README.md says which ops it gets as JSON.

use anyhow::Result;
use serde_json::{Value, json};
use wallwalk_core::op::{Memory, Op};
use wallwalk_core::space::{MAX_ACROSS, MAX_HEIGHT};
use wallwalk_core::{Place, Point};

use super::case::Case;
use super::compare::{Precision, same};
use super::native;
use crate::generate::schema::{Api, Field, Type};

/// Within this many metres of its origin, a 32-bit float holds each of the rules' units.
const NARROW_REACH: f64 = 8_000.0;
/// The farthest origin along x, y and z.
const LIMITS: [f64; 3] = [MAX_ACROSS as f64, MAX_ACROSS as f64, MAX_HEIGHT as f64];

/// One op, as a replayer is to make it.
pub struct Call {
    /// `{"typed": op, "origin": voxel}` or `{"json": text}`.
    pub job: Value,
    /// The native answer. For a typed call it has ids in place of names.
    pub wanted: Value,
}

/// Runs the case natively, to learn what each name means when it is used.
pub fn calls(api: &Api, case: &Case, is_narrow: bool) -> Result<Vec<Call>> {
    let mut session = native::session(case.pieces.as_deref())?;
    let call = |given: &Value| {
        let op = Op::from_value(given.clone())
            .ok()
            .and_then(|op| Values::carry(api, &Type::named("Change"), op.to_value(), session.memory(), true));
        let native = native::answer(&mut session, given);
        let typed = op.and_then(|(op, asked)| {
            let ty = Type::named(&api.operation(op["op"].as_str()?)?.answer);
            let (wanted, told) = Values::carry(api, &ty, native.clone(), session.memory(), false)?;
            let origin = origin(&[asked.spots, told.spots].concat(), is_narrow)?;
            // A name that a batch gives is not known until it has run.
            let is_late = op["op"] == "batch" && asked.has_names && op.to_string().contains("\"as\":");
            let fits =
                !is_late && !wanted.to_string().contains("\"error\":") && (asked.fits_f32 || !is_narrow);
            fits.then(|| Call { job: json!({"typed": op, "origin": origin}), wanted })
        });
        typed.unwrap_or(Call { job: json!({"json": given.to_string()}), wanted: native })
    };
    Ok(case.steps.iter().map(|step| &step.op).map(call).collect())
}

impl Call {
    /// What the replayer wrote, without the members that a record has for other answers.
    pub fn answer(&self, got: &Value, near: Precision) -> Value {
        if self.job.get("typed").is_none() || !got.is_object() {
            return got.clone();
        }
        let mut answer = project(&self.wanted, got);
        let agrees = |(key, got): (&String, &Value)| match self.wanted.get(key) {
            Some(wanted) => same(key, wanted, &project(wanted, got), near),
            None => is_nothing(got),
        };
        if self.wanted.get("why").is_none() && !is_nothing(&got["why"]) {
            answer["why"] = got["why"].clone();
        }
        if !got["direct"].as_object().into_iter().flatten().all(agrees) {
            answer["direct"] = got["direct"].clone();
        }
        answer
    }
}

/// `got`, with only the keys of `wanted`. It may lack what is null there, or empty beside a refusal.
fn project(wanted: &Value, got: &Value) -> Value {
    match (wanted, got) {
        (Value::Object(all), Value::Object(_)) => {
            let key = |(key, wanted): (&String, &Value)| {
                let may_lack = wanted.is_null() || all.contains_key("why") && is_nothing(wanted);
                let found = got.get(key).map(|got| project(wanted, got));
                Some((key.clone(), found.or_else(|| may_lack.then(|| wanted.clone()))?))
            };
            all.iter().filter_map(key).collect()
        }
        (Value::Array(wanted), Value::Array(got)) if wanted.len() == got.len() => {
            wanted.iter().zip(got).map(|(wanted, got)| project(wanted, got)).collect()
        }
        (Value::Null, _) if got == "none" => Value::Null,
        // GDScript has one value for no bytes and for none at all.
        (Value::String(bytes), Value::Null) if bytes.is_empty() => wanted.clone(),
        // GDScript holds the upper half of the ids as negative numbers.
        _ => got.as_i64().filter(|&id| wanted.as_u64() == Some(id as u64)).map_or(got, |_| wanted).clone(),
    }
}

fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_nothing),
        _ => value.is_null() || value == false || value == 0.0 || value == "none",
    }
}

/// Near the op, as a game keeps it near its player, and never zero. Only a narrow target's has a height, since the
/// others' answers must be exact.
fn origin(spots: &[Vec<f64>], is_narrow: bool) -> Option<[i32; 3]> {
    let first = |axis: usize| spots.iter().find_map(|spot| spot.get(axis)).unwrap_or(&0.0);
    let [x, y, z] = [0, 1, 2]
        .map(|axis| (first(axis) - [3.0, 5.0, 2.0][axis]).clamp(-LIMITS[axis], LIMITS[axis]).floor());
    let is_near =
        |spot: &Vec<f64>| spot.iter().zip([x, y, z]).all(|(at, origin)| (at - origin).abs() < NARROW_REACH);
    let is_near = !is_narrow || spots.iter().all(is_near);
    is_near.then_some([x, y, if is_narrow { z } else { 0.0 }].map(|metres| metres as i32))
}

/// A walk over the values of an op or an answer.
struct Values<'a> {
    api: &'a Api,
    memory: &'a Memory,
    /// Whether to put lengths on the rules' units, since one halfway between two may fall either way once shifted.
    snaps: bool,
    met: Met,
}

/// What the walk met.
struct Met {
    spots: Vec<Vec<f64>>,
    has_names: bool,
    fits_f32: bool,
}

impl<'a> Values<'a> {
    /// The value as a typed language holds it, or `None` if one cannot.
    fn carry(
        api: &'a Api,
        ty: &Type,
        mut value: Value,
        memory: &'a Memory,
        snaps: bool,
    ) -> Option<(Value, Met)> {
        let mut walk =
            Self { api, memory, snaps, met: Met { spots: Vec::new(), has_names: false, fits_f32: true } };
        walk.visit(ty, &mut value)?;
        Some((value, walk.met))
    }

    fn visit(&mut self, ty: &Type, value: &mut Value) -> Option<()> {
        let api = self.api;
        match (ty.required(), value) {
            (_, Value::Null) => Some(()),
            (Type::List(inner), Value::Array(items)) => {
                items.iter_mut().try_for_each(|it| self.visit(inner, it))
            }
            (Type::Map(inner), Value::Object(named)) => {
                named.values_mut().try_for_each(|it| self.visit(inner, it))
            }
            (_, Value::Object(keys)) if ty.name() != "Changed" => {
                let fields: Vec<&Field> = match api.record(ty.name()) {
                    None => api.operation(keys["op"].as_str()?)?.keys.iter().collect(),
                    Some(record) => {
                        let forms = record
                            .forms
                            .iter()
                            .filter(|it| record.tag.as_ref().is_none_or(|tag| keys[tag] == *it.name));
                        forms.flat_map(|form| &form.fields).collect()
                    }
                };
                keys.iter_mut().try_for_each(|(key, value)| {
                    match fields.iter().find(|field| field.key == *key) {
                        Some(field) => self.visit(&field.ty, value),
                        None => Some(()),
                    }
                })
            }
            (_, value) => self.plain(ty.name(), value),
        }
    }

    fn plain(&mut self, name: &str, value: &mut Value) -> Option<()> {
        let numbers: Vec<_> = value.as_array().into_iter().flatten().filter_map(Value::as_f64).collect();
        let point =
            |at: &[f64]| Point::from_metres(*at.first()?, *at.get(1)?, *at.get(2)?).ok().map(Point::metres);
        let height = |metres: f64| Place::from_metres(0, 0, metres).ok().map(Place::metres);
        self.met.has_names |= name == "PieceRef" && value.is_string();
        match (name, value.as_str()) {
            ("PieceRef", Some(piece)) => *value = self.memory.piece(piece)?.key().into(),
            ("BodyRef", Some(body)) => *value = self.memory.body(body).ok()?.index().into(),
            ("Height", _) if self.snaps => *value = height(value.as_f64()?)?.into(),
            ("Feet", _) if self.snaps => value[2] = height(numbers[2])?.into(),
            ("Position", _) if self.snaps => *value = point(&numbers)?.into(),
            ("Rays", _) => *value = numbers.chunks(3).map(point).collect::<Option<Vec<_>>>()?.concat().into(),
            ("Toward", _) => {
                self.met.fits_f32 &= numbers.iter().all(|&number| f64::from(number as f32) == number)
            }
            // Java's counts are signed.
            ("u32" | "usize" | "BodyRef" | "BlockId", _) if value.as_u64() > Some(i32::MAX as u64) => {
                return None;
            }
            ("Corner", _) if !(2..=3).contains(&numbers.len()) => return None,
            _ => {}
        }
        let is_float = ["Feet", "Position", "Rays", "Run"].contains(&name);
        if is_float || self.met.spots.is_empty() && ["Voxel", "Tile", "Corner"].contains(&name) && self.snaps
        {
            self.met.spots.extend(numbers.chunks_exact(numbers.len().clamp(1, 3)).map(<[f64]>::to_vec));
        }
        // That is GDScript's `NOBODY`.
        (*value != u64::MAX).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_answer_must_have_every_key_and_no_other_refusal() {
        let passes = |wanted: Value, got: Value| {
            Call { job: json!({"typed": {}}), wanted: wanted.clone() }.answer(&got, Precision::Exact)
                == wanted
        };
        let hit = json!({"hp": 0, "by": null, "ids": [u64::MAX - 1]});
        assert!(passes(
            hit.clone(),
            json!({"hp": 0, "ids": [-2], "steps": 0, "why": "none", "direct": {"hp": 0}})
        ));
        assert!(!passes(hit.clone(), json!({"ids": [-2]})));
        assert!(!passes(hit.clone(), json!({"hp": 0, "ids": [-2], "by": 0})));
        assert!(!passes(hit.clone(), json!({"hp": 0, "ids": [-2], "why": "gone"})));
        assert!(!passes(hit, json!({"hp": 0, "ids": [-2], "direct": {"hp": 1}})));
        assert!(passes(json!({"clear": false, "why": "unloaded"}), json!({"why": "unloaded"})));
        assert!(!passes(json!({"at": [1, 2], "why": "weak"}), json!({"why": "weak"})));
    }
}

//! The one description of the operations, which `cargo xtask generate` turns into each language.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::Op;
use super::declare::Operation;

/// Every operation under `operations`, and the JSON Schema of every type under `$defs`.
///
/// Types are described as they are written, so an argument that may be null may also be left out.
pub fn schema() -> Value {
    let mut types = SchemaSettings::default().for_serialize().into_generator();
    let operations = Op::describe_all(&mut types);
    // The bindings use these, and no operation names them.
    types.subschema_for::<(crate::path::Outcome, crate::demo::siege::Role)>();
    json!({"operations": operations, "$defs": types.take_definitions(true)})
}

pub(super) fn describe<T>(name: &str, group: &str, types: &mut SchemaGenerator) -> Value
where
    T: Operation<Answer: JsonSchema> + JsonSchema,
{
    let (arguments, answer) = (T::json_schema(types), types.subschema_for::<T::Answer>());
    let (form, in_batch) = (T::FORM, T::IN_BATCH);
    json!({"name": name, "group": group, "arguments": arguments, "answer": answer, "form": form, "in_batch": in_batch})
}

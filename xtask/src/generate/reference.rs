//! The manual's page of all operations.

use anyhow::Result;

use super::schema::{Api, Field, Group, Operation, Type};
use super::text::{each, pascal, wrap};
use super::{File, MARK};

const INTRODUCTION: &str = "\
This page lists every question and change, with what it takes and what it gives. [Concepts](concepts.md) explains the words.

In a [scenario](scenarios.md), an operation is an object with the key `op`. x is east, y north and z up, and lengths are in
metres; GDScript and C# take [Godot's vectors](godot.md#positions-and-ids) instead, with Y up. Each language has every operation under the same name, in its own letter case:

| Language | `would_fall` is |
|---|---|
| GDScript | `world.ops.would_fall(piece)` |
| C# | `world.Ops.WouldFall(piece)` |
| Java and Kotlin | `zone.apply(new Ops.WouldFall(piece))` |
| TypeScript | `world.wouldFall({ piece })` |

A refusal is an answer with a [`why`](#the-type-refusal). Only bad input is an error. A later release may add keys to an answer.
";

pub fn files(api: &Api) -> Result<Vec<File>> {
    let groups = || api.operations.chunk_by(|a, b| a.group == b.group);
    let index = each(groups(), "", |ops| {
        format!(
            "| {} | {} |\n",
            pascal(&ops[0].group),
            each(ops, ", ", |op| format!("[`{0}`](#{0})", op.name))
        )
    });
    let operations = each(&api.operations, "", |op| operation(api, op));
    let is_inside = |name: &str| {
        let fields = api.records.iter().flat_map(|it| &it.forms).flat_map(|form| &form.fields);
        fields.chain(api.operations.iter().flat_map(|op| &op.keys)).any(|field| field.ty.name() == name)
    };
    let records = each(api.records.iter().filter(|it| is_inside(&it.name)), "", |it| {
        let table = match &it.tag {
            None => table("Key", api.merge(&it.forms.iter().collect::<Vec<_>>()).iter(), api, it.is_argument),
            Some(tag) => format!(
                "| `{tag}` | Other keys | Meaning |\n|---|---|---|\n{}",
                each(&it.forms, "", |it| form(api, it))
            ),
        };
        format!("\n### The type {}\n\n{}\n{table}", it.name, wrap(&it.doc, ""))
    });
    let enums = each(api.enums.iter().filter(|it| is_inside(&it.name) || it.name == "Outcome"), "", |it| {
        let rows = each(&it.fields, "", |it| format!("| `{}` | {} |\n", it.key, it.doc));
        format!("\n### The type {}\n\n{}\n| Word | Meaning |\n|---|---|\n{rows}", it.name, wrap(&it.doc, ""))
    });
    let text = format!(
        "<!-- {MARK}. Do not edit. -->\n\n# Operations\n\n{INTRODUCTION}\n| Subject | Operations |\n|---|---|\n{index}{operations}\n## Types\n{records}{enums}"
    );
    Ok(vec![("docs/operations.md".into(), text)])
}

fn operation(api: &Api, op: &Operation) -> String {
    let forms: Vec<_> = api.record(&op.answer).into_iter().flat_map(|it| &it.forms).collect();
    let refusal = match op.form.as_str() {
        "Verdict" => " It answers `ok`, and if that is false, only `why`.",
        "Granted" => " It answers `ok`.",
        "Finding" => " If it cannot tell, its answer is negative or empty, and has a `why`.",
        _ => "",
    };
    let batch = if op.in_batch { " A [`batch`](#batch) can hold it." } else { "" };
    let tables =
        [table("Takes", op.keys.iter(), api, true), table("Gives", api.merge(&forms).iter(), api, false)];
    let tables = each(tables.iter().filter(|table| !table.is_empty()), "", |table| format!("\n{table}"));
    format!("\n## {}\n\n{}{tables}", op.name, wrap(&format!("{}{refusal}{batch}", op.doc), ""))
}

fn table<'a>(
    heading: &str,
    fields: impl Iterator<Item = &'a Field>,
    api: &Api,
    are_arguments: bool,
) -> String {
    let rows = each(fields, "", |it| {
        let mark = if !it.ty.is_optional() {
            ""
        } else if are_arguments {
            ", optional"
        } else {
            ", if any"
        };
        format!("| `{}` | {}{mark} | {} |\n", it.key, ty(api, it.ty.required()), it.doc)
    });
    if rows.is_empty() { rows } else { format!("| {heading} | Type | Meaning |\n|---|---|---|\n{rows}") }
}

fn form(api: &Api, it: &Group) -> String {
    let keys = each(&it.fields, "; ", |field| format!("`{}`: {}", field.key, ty(api, &field.ty)));
    format!("| `{}` | {keys} | {} |\n", it.name, it.doc)
}

fn ty(api: &Api, of: &Type) -> String {
    let name = of.name();
    let plain = match (of, name) {
        (Type::Optional(inner), _) => return ty(api, inner) + " or null",
        (Type::List(inner), _) => return format!("list of {}", ty(api, inner)),
        (Type::Map(inner), _) => return format!("{} by name", ty(api, inner)),
        (_, "bool") => "flag",
        (_, "String" | "Name" | "Undone") => "text",
        (_, "f64" | "Height") => "number",
        (
            _,
            "u8" | "i32" | "u32" | "u64" | "usize" | "Turns" | "Seed" | "BlockId" | "Occupancy" | "BodyIndex",
        ) => "integer",
        (_, "Id" | "NewId" | "Owner" | "By" | "PieceKey" | "ClaimKey") => "id",
        (_, "PieceRef" | "BodyRef") => "id or name",
        (_, "Feet") => "place `[x, y, height]`",
        (_, "Position" | "Toward") => "point `[x, y, z]`",
        (_, "Voxel") => "voxel `[x, y, z]`",
        (_, "Tile") => "tile `[x, y]`",
        (_, "ChunkPos") => "chunk `[x, y]`",
        (_, "ChunkAddress") => "address `[x, y, z]`",
        _ => match api.values.iter().find(|value| value.name == name) {
            Some(value) => return value.doc[..1].to_lowercase() + value.doc[1..].trim_end_matches('.'),
            None => return format!("[{name}](#the-type-{})", name.to_lowercase()),
        },
    };
    plain.into()
}

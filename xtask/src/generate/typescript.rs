//! The npm package's types. Its methods need no code: each hands its arguments to `apply`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::schema::{Api, Field, Group, Operation, Record, Type};
use super::spellings::section;
use super::text::{camel, each, fit, has_word, indent, pascal};
use super::{File, MARK};

/// The schema's names; the type in an answer; and the type of an argument, if that is wider.
#[rustfmt::skip]
const VALUES: &[[&str; 3]] = &[
    ["bool", "boolean", ""],
    ["String Name", "string", ""],
    ["f64 u8 i32 u32 u64 usize Turns Height BlockId Occupancy Exits BodyIndex", "number", ""],
    ["Id NewId Owner By PieceKey ClaimKey Seed", "Id", ""],
    ["Feet", "Place", ""],
    ["Position Toward", "Point", ""],
    ["ChunkPos", "Chunk", ""],
    ["Corner", "Tile | Voxel", ""],
    ["Bytes", "string", "Uint8Array | ArrayBuffer | string"],
    ["Rays Hits", "number[]", "ArrayLike<number>"],
    ["Run", "[x: number, y: number, bottom: number, top: number]", ""],
    ["Pair", "[observer: Id, target: Id]", ""],
    ["Undone", "Refusal | \"timed_out\"", ""],
    ["Event", "WorldEvent", ""],
    ["Link", "Replica", ""],
];

/// The enums that direct calls carry as numbers, and the names of their lists of words.
const LISTS: [(&str, &str); 4] =
    [("Direction", "DIRECTIONS"), ("StopAt", "STOP_AT"), ("Face", "FACES"), ("Obstruction", "OBSTRUCTIONS")];

pub fn files(api: &Api) -> Result<Vec<File>> {
    let ops = || api.operations.iter();
    let used =
        "BodyRef, CellRow, Chunk, ChunkAddress, Finding, Id, PieceRef, Place, Point, Tile, Verdict, Voxel";
    let enums = each(&api.enums, "", |it| {
        let (name, words) = (&it.name, each(&it.fields, ", ", |it| format!("\"{}\"", it.key)));
        let doc = each(&it.fields, "", |it| format!(" * - `{}`: {}\n", it.key, it.doc));
        let list = LISTS.into_iter().find(|it| it.0 == name);
        let list = list.map_or(String::new(), |it| {
            format!("/** In the order of their numbers. */\nexport const {} = [{words}] as const;\n", it.1)
        });
        let union = each(&it.fields, "", |it| format!("\n  | \"{}\"", it.key));
        format!("\n/**\n * {}\n *\n{doc} */\nexport type {name} ={union};\n{list}", it.doc)
    });
    let records = each(api.records.iter().filter(|it| it.name != "Done"), "", record);
    let arguments = each(ops().filter(|op| !op.keys.is_empty()), "", |op| {
        format!(
            "\n/** What `{}` takes. */\nexport interface {} {}\n",
            camel(&op.name),
            arguments(op),
            object(&op.keys, true)
        )
    });
    let methods = each(ops(), "", |op| {
        let mark = if op.keys.iter().all(|key| key.ty.is_optional()) { "?" } else { "" };
        let parameter = if op.keys.is_empty() { String::new() } else { format!("args{mark}: {}", taken(op)) };
        format!("  /** {} */\n  {}({parameter}): {};\n", op.doc, camel(&op.name), result(op))
    });
    let changes = || ops().filter(|op| op.in_batch);
    let change =
        each(changes(), "", |op| format!("\n  | ({{ op: \"{}\" }} & {})", op.name, self::arguments(op)));
    let changed = each(changes().map(result).collect::<BTreeSet<_>>(), "", |it| format!("\n  | {it}"));
    let aliases = each(section("typescript").filter(|line| line.starts_with("type ")), "", |line| {
        let (alias, doc) = line.rsplit_once(" // ").unwrap_or((line, ""));
        format!("/** {doc} */\nexport {alias};\n")
    });
    let text = format!(
        "// {MARK}. Do not edit.\nimport type {{ {used} }} from \"./values.js\";\n\n\
         /** Every operation, as a method. `load_chunk` is `loadChunk`; the keys of arguments and answers keep their spelling. */\n\
         export interface Operations {{\n{methods}}}\n\n/** An operation that a batch can hold. */\nexport type Change ={change};\n\
         /** How one of them went. */\nexport type Changed ={changed}\n  | {{ error: string }};\n{enums}{records}{arguments}\n{aliases}"
    );
    Ok(vec![("wasm/ts/api.ts".into(), fit(&text, "  "))])
}

fn arguments(op: &Operation) -> String {
    pascal(&op.name) + "Arguments"
}

fn taken(op: &Operation) -> String {
    let own = section("typescript").find_map(|line| line.strip_prefix(&format!("takes {} = ", op.name)));
    own.map_or_else(|| arguments(op), Into::into)
}

fn result(op: &Operation) -> String {
    let answer = ty(&Type::named(&op.answer), false);
    match op.form.as_str() {
        "Verdict" => format!("Verdict<{answer}>").replace("<Done>", ""),
        "Granted" => format!("{{ ok: true }} & {answer}"),
        "Finding" => format!("Finding<{answer}>"),
        _ => answer,
    }
}

fn record(it: &Record) -> String {
    let (name, doc) = (ty(&Type::named(&it.name), false), &it.doc);
    let form = |form: &Group| {
        let tag = it.tag.iter().map(|tag| Field::new(tag, &form.doc, Type::Fixed(form.name.clone().into())));
        object(&tag.chain(form.fields.clone()).collect::<Vec<_>>(), it.is_argument)
    };
    match &it.forms[..] {
        [only] => format!("\n/** {doc} */\nexport interface {name} {}\n", form(only)),
        forms => {
            let union = each(forms, "", |it| format!("\n  | {}", indent(&form(it), "    ").trim()));
            format!("\n/** {doc} */\nexport type {name} ={union};\n")
        }
    }
}

fn object(fields: &[Field], is_argument: bool) -> String {
    let fields = each(fields, "", |it| {
        let may_lack = it.may_lack || is_argument && it.ty.is_optional();
        // An owner that an answer gave may be passed on as it is.
        let is_nullable = !may_lack || is_argument && it.ty.required() == &Type::named("Owner");
        let ty = ty(if is_nullable { &it.ty } else { it.ty.required() }, is_argument);
        format!("  /** {} */\n  {}{}: {ty};\n", it.doc, it.key, if may_lack { "?" } else { "" })
    });
    format!("{{\n{fields}}}")
}

fn ty(of: &Type, is_argument: bool) -> String {
    match of {
        Type::Fixed(value) => value.to_string(),
        Type::Optional(inner) => ty(inner, is_argument) + " | null",
        Type::Map(inner) => format!("Record<string, {}>", ty(inner, is_argument)),
        Type::List(inner) => match ty(inner, is_argument) {
            item if is_argument && item == "number" => "ArrayLike<number>".into(),
            item if is_argument => format!("readonly {item}[]"),
            item if item.contains(" | ") => format!("({item})[]"),
            item => item + "[]",
        },
        Type::Named(name) => match VALUES.iter().find(|row| has_word(row[0], name)) {
            Some(row) => row[if is_argument && !row[2].is_empty() { 2 } else { 1 }].into(),
            None => name.clone(),
        },
    }
}

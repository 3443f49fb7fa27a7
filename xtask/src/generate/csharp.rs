//! The addon's C# enums, records and calls, and its replayer's dispatch.

use anyhow::Result;

use super::schema::{Api, Type};
use super::spellings::{Item, Member, Spelt};
use super::text::{each, fit, has_word, indent, marked, pascal};
use super::{File, MARK};

/// The schema's names; the type; the property of `Reply` that reads it; and how it is written, if the type does not say.
#[rustfmt::skip]
const VALUES: &[[&str; 4]] = &[
    ["bool", "bool", "Flag", ""],
    ["String Name", "string", "Text", ""],
    ["f64", "double", "Number", ""],
    ["u8 i32 usize Turns", "int", "Count", ""],
    ["u32 BlockId", "uint", "Unsigned", ""],
    ["u64 Seed Id NewId Owner By ClaimKey", "ulong", "Key", ""],
    ["Occupancy", "byte", "Byte", ""],
    ["Exits", "Exits", "Exits", ""],
    ["PieceKey PieceRef", "PieceId", "Piece", ""],
    ["BodyRef BodyIndex", "BodyId", "Body", ""],
    ["Feet", "Point", "Place", "Place"],
    ["Position", "Point", "Point", ""],
    ["Toward", "Point", "Axes", "Axes"],
    ["Height", "double", "Height", "Height"],
    ["Voxel", "Voxel", "Voxel", ""],
    ["Tile", "Tile", "Tile", ""],
    ["Corner", "Corner", "Corner", ""],
    ["ChunkAddress", "Voxel", "Address", "Axes"],
    ["ChunkPos", "Tile", "Chunk", "Axes"],
    ["Bytes", "byte[]", "Bytes", ""],
    ["AxisOrder", "AxisOrder", "Order", ""],
    ["Run", "(Point Bottom, double Depth)", "Run", ""],
    ["Pair", "(ulong Observer, ulong Target)", "Pair", ""],
    ["CellRow", "WallwalkCell", "Cell", ""],
];

const HEAD: &str = "#nullable enable\nusing System;\nusing System.Collections.Generic;\n";

struct CSharp(Spelt);

pub fn files(api: &Api) -> Result<Vec<File>> {
    let csharp = CSharp(Spelt::new(api, "csharp", "Wallwalk")?);
    let spelt = &csharp.0;
    let options = spelt.options.iter().filter(|it| it.class == "options");
    let records =
        each(&spelt.records, "", |it| csharp.record(it)) + &each(options, "", |it| csharp.options(it));
    let classes =
        spelt.calls.chunk_by(|a, b| a.class == b.class).map(|calls| (calls[0].class.as_str(), calls));
    let calls = each(classes.chain([("WallwalkOps", &spelt.operations[..])]), "", |(class, calls)| {
        let kind = if class == "WallwalkSenses" { "readonly partial struct" } else { "sealed partial class" };
        format!(
            "\npublic {kind} {class}\n{{\n{}}}\n",
            indent(&each(calls, "\n", |it| csharp.call(it)), "    ")
        )
    });
    let file = |path: &str, text: String| {
        (path.to_owned(), fit(&format!("// {MARK}. Do not edit.\n{text}"), "    "))
    };
    Ok(vec![
        file(
            "godot-ext/addon/csharp/Enums.cs",
            format!("namespace Wallwalk;\n{}", each(&spelt.enums, "", enumeration)),
        ),
        file("godot-ext/addon/csharp/Records.cs", format!("{HEAD}\nnamespace Wallwalk;\n{records}")),
        file("godot-ext/addon/csharp/Calls.cs", format!("{HEAD}\nnamespace Wallwalk;\n{calls}")),
        file("golden/csharp/Dispatch.cs", csharp.dispatch()),
    ])
}

impl CSharp {
    fn enumeration(&self, ty: &Type) -> Option<&Item> {
        self.0.enumeration(if ty.name() == "Undone" { "Refusal" } else { ty.name() })
    }

    /// An enum with a member of its own for nothing is never null.
    fn is_nullable(&self, ty: &Type) -> bool {
        ty.is_optional() && self.enumeration(ty).is_none_or(|it| it.extras().count() == 0)
    }

    fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Optional(inner) => self.ty(inner) + if self.is_nullable(ty) { "?" } else { "" },
            Type::List(inner) => self.ty(inner) + "[]",
            Type::Map(inner) => format!("IReadOnlyDictionary<string, {}>", self.ty(inner)),
            _ => {
                let spelt =
                    self.enumeration(ty).or(self.0.record(ty.name())).map_or(ty.name(), |it| &it.name);
                value(ty).map_or(spelt, |row| row[1]).into()
            }
        }
    }

    fn read(&self, ty: &Type, from: &str) -> String {
        let item = format!("{}item", if from.ends_with("item") { from } else { "" }).replace("mi", "m_i");
        match (ty, value(ty), self.enumeration(ty), self.0.record(ty.name())) {
            (Type::Optional(inner), ..) if self.is_nullable(ty) => {
                format!("{from}.Exists ? {} : null", self.read(inner, from))
            }
            (Type::Optional(inner), ..) => self.read(inner, from),
            (Type::List(inner), ..) => {
                format!("{from}.Each<{}>({item} => {})", self.ty(inner), self.read(inner, &item))
            }
            (Type::Map(inner), ..) => format!("{from}.ByName({item} => {})", self.read(inner, &item)),
            (_, Some(row), ..) => format!("{from}.{}", row[2]),
            (.., Some(it), _) => match it.extras().last() {
                Some(none) => format!("{from}.As({}.{})", it.name, member(none)),
                None => format!("{from}.As<{}>()", it.name),
            },
            (.., Some(it)) if it.is_argument => format!("Read{}({from})", ty.name()),
            _ => format!("{}.Read({from})", self.ty(ty)),
        }
    }

    fn read_member(&self, it: &Member, from: &str) -> String {
        let from = if it.key.is_empty() { from.into() } else { format!("{from}[\"{}\"]", it.key) };
        it.default
            .as_ref()
            .map_or_else(|| self.read(&it.ty, &from), |default| format!("{from}.As({default})"))
    }

    fn parameter(&self, it: &Member, name: &str) -> String {
        match (&it.default, it.ty.required()) {
            (_, ty) if it.is_span => {
                let item = self.ty(ty).trim_end_matches("[]").to_owned();
                format!("ReadOnlySpan<{item}> {name}{}", if it.ty.is_optional() { " = default" } else { "" })
            }
            (Some(default), _) => format!("{} {name} = {default}", self.ty(&it.ty)),
            (None, ty) if it.ty.is_optional() => format!("{}? {name} = null", self.ty(ty)),
            _ => format!("{} {name}", self.ty(&it.ty)),
        }
    }

    fn record(&self, it: &Item) -> String {
        let Some(tag) = &it.tag else {
            return if it.is_argument { self.options(it) } else { self.positional(it, "") };
        };
        let (name, word) = (&it.name, pascal(tag));
        let forms =
            each(&it.forms, "", |form| self.positional(form, &format!(" : {name}(\"{}\")", form.sources[0])));
        let arms = each(&it.forms, "", |form| {
            format!("        \"{}\" => {}.Read(it),\n", form.sources[0], form.name)
        });
        format!(
            "\n{}/// <param name=\"{word}\">Its kind's name in the operations.</param>\npublic abstract record {name}(string {word})\n{{\n    \
             internal static {name} Read(Reply it) => it[\"{tag}\"].Text switch\n    {{\n{arms}        \
             var other => throw new InvalidOperationException($\"the library is of another version: {{other}}\"),\n    }};\n{}}}\n",
            summary(&it.doc),
            indent(&forms, "    ")
        )
    }

    fn positional(&self, it: &Item, base: &str) -> String {
        let members = each(&it.members, ", ", |it| format!("{} {}", self.ty(&it.ty), pascal(&it.name)));
        let values = each(&it.members, ", ", |it| self.read_member(it, "it"));
        let (name, hides) = (&it.name, if base.is_empty() { "" } else { "new " });
        format!(
            "\n{}public sealed partial record {name}({members}){base}\n{{\n    internal static {hides}{name} Read(Reply it) => new({values});\n}}\n",
            documented(it, |it| pascal(&it.name))
        )
    }

    fn options(&self, it: &Item) -> String {
        let members = each(&it.members, ", ", |it| self.parameter(it, &pascal(&it.name)));
        let keys = each(&it.members, ", ", |it| key(it, &pascal(&it.name)));
        format!(
            "\n{}public sealed record {}({members}) : IKeys\n{{\n    (string, object?)[] IKeys.Keys => [{keys}];\n}}\n",
            documented(it, |it| pascal(&it.name)),
            it.name
        )
    }

    fn call(&self, it: &Item) -> String {
        let parameters = each(it.parameters(), ", ", |it| self.parameter(it, &it.variable()));
        let keys = each(&it.members, "", |it| match (&it.default, it.is_span) {
            (Some(fixed), _) if it.is_fixed => format!(", {}", key(it, fixed)),
            (_, is_span) => {
                format!(", {}", key(it, &(it.variable() + if is_span { ".ToArray()" } else { "" })))
            }
        });
        let receiver = if it.receiver.is_empty() { "_world.Ask" } else { &it.receiver };
        let receiver = if it.waits(&self.0) { receiver.replace("Ask", "Change") } else { receiver.into() };
        let ask = format!("{receiver}(\"{}\"{keys})", it.sources[0]);
        let (ty, body) = match (&it.result, &it.guard) {
            (None, _) => ("void".into(), ask),
            (Some(result), Some(flag)) => {
                let value = self.read_member(result, "it");
                (
                    self.ty(&result.ty) + "?",
                    format!("{ask} is var it && it[\"{flag}\"].Flag ? {value} : null"),
                )
            }
            (Some(result), None) if self.is_nullable(&result.ty) => {
                let (key, value) = (&result.key, self.read(result.ty.required(), "found"));
                (self.ty(&result.ty), format!("{ask}.Known(\"{key}\") is {{ }} found ? {value} : null"))
            }
            (Some(result), None) => (self.ty(&result.ty), self.read_member(result, &ask)),
        };
        format!(
            "{}public {ty} {}({parameters}) => {body};\n",
            documented(it, Member::variable),
            pascal(&it.name)
        )
    }

    fn dispatch(&self) -> String {
        let arguments = |it: &Item| {
            each(&it.members, ", ", |it| match format!("keys[\"{}\"]", it.key) {
                from if it.ty.is_optional() => {
                    format!("{from}.Exists ? {} : null", self.read(it.ty.required(), &from))
                }
                from => self.read(&it.ty, &from),
            })
        };
        let calls = each(&self.0.operations, "", |it| {
            format!("        \"{}\" => ops.{}({}),\n", it.name, pascal(&it.name), arguments(it))
        });
        let (taken, given): (Vec<_>, Vec<_>) = self.0.records.iter().partition(|it| it.is_argument);
        let readers = each(taken, "", |it| {
            format!(
                "\n    private static {} Read{}(Reply keys) => new({});\n",
                it.name,
                it.sources[0],
                arguments(it)
            )
        });
        let arm = |ty: &str, first: &str, it: &Item| {
            let keys = each(&it.members, ", ", |it| key(it, &format!("it.{}", pascal(&it.name))));
            format!("        {ty} it => [{first}{keys}],\n").replace(", ]", "]")
        };
        let keys = each(given, "", |it| match &it.tag {
            None => arm(&it.name, "", it),
            Some(tag) => each(&it.forms, "", |form| {
                arm(
                    &format!("{}.{}", it.name, form.name),
                    &format!("(\"{tag}\", it.{}), ", pascal(tag)),
                    form,
                )
            }),
        });
        format!(
            "using System;\nusing Wallwalk;\n\n/// <summary>Makes each operation's typed call, and lists each record's keys.</summary>\n\
             internal static class Dispatch\n{{\n    public static object Make(WallwalkOps ops, Reply keys) => keys[\"op\"].Text switch\n    {{\n\
             {calls}        var other => throw new NotSupportedException(other),\n    }};\n\n    \
             public static (string, object?)[]? Keys(object record) => record switch\n    {{\n{keys}        _ => null,\n    }};\n{readers}}}\n"
        )
    }
}

fn value(ty: &Type) -> Option<&'static [&'static str; 4]> {
    VALUES.iter().find(|row| has_word(row[0], ty.name()))
}

fn key(it: &Member, from: &str) -> String {
    match value(&it.ty).map_or("", |row| row[3]) {
        "" => format!("(\"{}\", {from})", it.key),
        mark => format!("(\"{}\", new Marked(Mark.{mark}, {from}))", it.key),
    }
}

fn member(it: &Member) -> String {
    pascal(&it.name)
}

fn enumeration(it: &Item) -> String {
    let members = each(it.members.iter().enumerate(), "", |(index, one)| {
        format!("{}{} = {},\n", summary(&one.doc), member(one), it.number(index))
    });
    format!("\n{}public enum {}\n{{\n{}}}\n", summary(&it.doc), it.name, indent(&members, "    "))
}

fn summary(doc: &str) -> String {
    format!("/// <summary>{}</summary>\n", marked(doc, "<c>", "</c>"))
}

fn documented(it: &Item, name: impl Fn(&Member) -> String) -> String {
    let parameter = |it: &Member| {
        format!("/// <param name=\"{}\">{}</param>\n", name(it), marked(&it.doc, "<c>", "</c>"))
    };
    summary(&it.doc) + &each(it.parameters(), "", parameter)
}

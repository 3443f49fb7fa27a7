//! The addon's GDScript classes, the types of keys for its native half, and its replayer's dispatch.

use std::collections::BTreeMap;

use anyhow::Result;

use super::schema::{Api, Type};
use super::spellings::{Item, Member, Spelt};
use super::text::{each, fit, has_word, indent, marked, snake};
use super::{File, MARK, part};

/// The schema's names; the type; a list's type; what stands for none; what reads it; and what the replayer writes it with.
#[rustfmt::skip]
const VALUES: &[[&str; 6]] = &[
    ["bool", "bool", "", "false", "", ""],
    ["String Name", "String", "PackedStringArray", "\"\"", "", ""],
    ["f64", "float", "PackedFloat64Array", "0.0", "", ""],
    ["f64?", "float", "PackedFloat64Array", "INF", "WallwalkValues.given INF", "_number"],
    ["u32 u64 Seed", "int", "PackedInt64Array", "0", "", ""],
    ["i32 usize Turns BlockId", "int", "PackedInt32Array", "0", "", ""],
    ["usize? u64? BodyIndex? BlockId?", "int", "", "-1", "WallwalkValues.given -1", "_count"],
    ["u8 Occupancy Exits", "int", "PackedByteArray", "0", "", ""],
    ["BodyRef BodyIndex", "int", "", "Wallwalk.DEFAULT_BODY", "", ""],
    ["Id NewId Owner By PieceKey PieceRef ClaimKey", "int", "PackedInt64Array", "Wallwalk.NOBODY", "world.id_from_rules", "_id"],
    ["Feet", "Vector3", "PackedVector3Array", "Wallwalk.NOWHERE", "world.place_from_rules", "_place"],
    ["Position", "Vector3", "PackedVector3Array", "Wallwalk.NOWHERE", "world.point_from_rules", "_point"],
    ["Toward", "Vector3", "", "", "WallwalkValues.axes", "_axes"],
    ["Height", "float", "PackedFloat64Array", "", "WallwalkValues.height world", "_height"],
    ["Voxel", "Vector3i", "", "", "world.voxel_from_rules", ""],
    ["Voxel?", "Vector3i", "", "", "WallwalkValues.voxel_or_none world", "_voxel"],
    ["Tile", "Vector2i", "", "", "WallwalkValues.tile world", ""],
    ["Corner", "Variant", "", "", "WallwalkValues.corner world", ""],
    ["ChunkAddress", "Vector3i", "", "", "WallwalkValues.address", "_address"],
    ["ChunkPos", "Vector2i", "", "", "WallwalkValues.chunk", "_chunk"],
    ["Bytes", "PackedByteArray", "", "", "WallwalkValues.bytes", "_bytes"],
    ["Run", "AABB", "", "", "WallwalkValues.run world", "_run"],
    ["Pair", "PackedInt64Array", "", "", "WallwalkValues.pair", ""],
    ["CellRow", "WallwalkCell", "", "", "WallwalkCell.new", "_cell"],
    ["Given", "bool", "", "", "WallwalkValues.is_given", ""],
    ["Raw", "Dictionary", "", "{}", "", ""],
    ["WallwalkGoal", "WallwalkGoal", "", "", "", ""],
];

/// The columns of [`VALUES`].
const TYPE: usize = 1;
const LIST_TYPE: usize = 2;
const NONE: usize = 3;
const READER: usize = 4;
const WRITER: usize = 5;

/// What the native half must know of a key's type, beside the words of an enum.
#[rustfmt::skip]
const HELD: [(&str, &str); 7] = [
    ("Lookup", "u64 Seed Id PieceRef ClaimKey"), ("Somebody", "NewId Owner By PieceKey"), ("Feet", "Feet"),
    ("Axes", "Toward ChunkAddress"), ("Chunk", "ChunkPos"), ("Height", "Height"), ("Object(\"\")", "Change"),
];

/// A function and the arguments that it takes after the value.
type Convert = Option<(String, Vec<String>)>;

struct Script<'a> {
    api: &'a Api,
    spelt: Spelt,
}

/// What is generated for a class: what stands before its variables, and what comes last.
#[derive(Default)]
struct Class {
    doc: String,
    declarations: String,
    rest: String,
}

pub fn files(api: &Api) -> Result<Vec<File>> {
    let script = Script { api, spelt: Spelt::new(api, "gdscript", "WallwalkAnswers.")? };
    let (spelt, mut classes) = (&script.spelt, BTreeMap::<&str, Class>::new());
    classes.entry("Wallwalk").or_default().declarations = each(&spelt.enums, "", enumeration);
    classes.entry("WallwalkAnswers").or_default().doc = "What the calls of [WallwalkOps] give.".into();
    for record in script.answers() {
        match record.name.split_once('.') {
            Some((outer, name)) => {
                classes.entry(outer).or_default().rest += &script.inner_class(name, record)
            }
            None => {
                let (variables, init) = script.members(record, "");
                classes.insert(
                    &record.name,
                    Class { doc: doc(&record.doc), declarations: variables, rest: init },
                );
            }
        }
    }
    for (class, source) in [("WallwalkWorld", "Event"), ("WallwalkReplica", "Notice")] {
        script.signals(class, source, classes.entry(class).or_default());
    }
    for call in &spelt.calls {
        classes.entry(&call.class).or_default().rest += &script.call(call, &call.receiver);
    }
    classes.entry("WallwalkOps").or_default().rest =
        each(&spelt.operations, "", |it| script.call(it, "_world._ask"));

    let file = |(name, class): (&str, Class)| {
        let file = snake(name.strip_prefix("Wallwalk").filter(|short| !short.is_empty()).unwrap_or(name));
        let (part, mark) = part(&format!("godot-ext/parts/{file}.gd"));
        let usual = || format!("class_name {name}\nextends RefCounted\n## {}\n\n# generated\n", class.doc);
        let head = part.unwrap_or_else(usual).replace("# generated\n", &class.declarations);
        let text = format!("# {mark}\n{}\n{}", head.trim_end(), class.rest);
        (format!("godot-ext/addon/world/{file}.gd"), fit(&text, "\t"))
    };
    let own = [
        ("godot-ext/src/gd/keys.rs".into(), keys(api)),
        ("golden/godot/dispatch.gd".into(), script.dispatch()),
    ];
    Ok(classes.into_iter().map(file).chain(own).collect())
}

impl Script<'_> {
    fn answers(&self) -> impl Iterator<Item = &Item> {
        self.spelt.records.iter().filter(|record| !record.is_argument)
    }

    fn value(&self, ty: &Type) -> [String; 6] {
        let name = if ty.name() == "Undone" { "Refusal" } else { ty.name() };
        let row = |name: &str| VALUES.iter().find(|row| has_word(row[0], name));
        if let Some(row) = row(&format!("{name}?")).filter(|_| ty.is_optional()).or(row(name)) {
            return row.map(String::from);
        }
        let (ty, none, read, write) = if let Some(it) = self.spelt.enumeration(name) {
            let ty = format!("Wallwalk.{}", it.name);
            let none = format!("{ty}.{}", it.extras().last().unwrap_or(&it.members[0]).name.to_uppercase());
            (ty.clone(), none.clone(), format!("WallwalkValues.member {ty} {none}"), format!("_word {ty}"))
        } else {
            let it = self.spelt.record(name).unwrap_or_else(|| panic!("GDScript has no type for `{name}`"));
            let read = if it.tag.is_some() {
                format!("{}._read world", it.name)
            } else {
                format!("{}.new world", it.name)
            };
            let read = if it.is_argument { format!("_read_{}", snake(name)) } else { read };
            (it.name.clone(), "null".into(), read, format!("_write_{}", snake(&it.sources[0])))
        };
        [name.into(), ty, String::new(), none, read, write]
    }

    fn ty(&self, ty: &Type) -> String {
        let inside = |inner: &Type| self.ty(inner).split('[').next().unwrap_or_default().to_owned();
        match ty.required() {
            Type::Map(inner) => format!("Dictionary[String, {}]", inside(inner)),
            Type::List(inner) => match (inner.required(), &self.value(inner)[LIST_TYPE]) {
                (Type::Named(_), packed) if !packed.is_empty() => packed.clone(),
                _ => format!("Array[{}]", inside(inner)),
            },
            _ if self.api.record(ty.name()).is_some_and(|record| record.is_argument) => "Dictionary".into(),
            _ => self.value(ty)[TYPE].clone(),
        }
    }

    fn none(&self, ty: &Type) -> String {
        match ty.required() {
            Type::List(_) => "[]".into(),
            Type::Map(_) => "{}".into(),
            _ => self.value(ty)[NONE].clone(),
        }
    }

    /// By a column of [`VALUES`].
    fn convert(&self, ty: &Type, column: usize) -> Convert {
        let over = |function: &str, inner| {
            Some((format!("WallwalkValues.{function}"), vec![callable(self.convert(inner, column)?)]))
        };
        match ty.required() {
            Type::List(inner) => over("each", inner),
            Type::Map(inner) => over("each_value", inner),
            inner if ty.is_optional() && self.answers().any(|it| it.sources[0] == ty.name()) => {
                over("maybe", inner)
            }
            _ => {
                let mut words = self.value(ty)[column]
                    .split_whitespace()
                    .map(String::from)
                    .collect::<Vec<_>>()
                    .into_iter();
                Some((words.next()?, words.collect()))
            }
        }
    }

    fn read(&self, member: &Member, from: &str) -> String {
        let (key, none) = (&member.key, member.default.clone().unwrap_or_else(|| self.none(&member.ty)));
        let Some((function, mut more)) = self.convert(&member.ty, READER) else {
            return if key.is_empty() { from.into() } else { format!("{from}.get(\"{key}\", {none})") };
        };
        more.splice(0..0, [if key.is_empty() { from.into() } else { format!("{from}.get(\"{key}\")") }]);
        if member.default.is_some() {
            more.splice(more.len() - 1.., [none]);
        }
        let is_enum = function.ends_with("member");
        format!(
            "{function}({}){}",
            more.join(", "),
            if is_enum { format!(" as {}", self.ty(&member.ty)) } else { String::new() }
        )
    }

    /// A typed array or dictionary takes an untyped one only by `assign`.
    fn set(&self, name: &str, member: &Member) -> String {
        let value = self.read(member, "answer");
        if self.ty(&member.ty).contains('[') {
            format!("{name}.assign({value})")
        } else {
            format!("{name} = {value}")
        }
    }

    /// A record's variables, and its `_init`.
    fn members(&self, record: &Item, first: &str) -> (String, String) {
        let variables = each(&record.members, "", |it| {
            format!("## {}\nvar {}: {}\n", doc(&it.doc), it.name, self.ty(&it.ty))
        });
        let body =
            first.to_owned() + &each(&record.members, "", |it| format!("\t{}\n", self.set(&it.name, it)));
        let [answer, world] = ["answer", "world"]
            .map(|name| if body.contains(name) { name.into() } else { format!("_{name}") });
        (variables, format!("\n\nfunc _init({answer}: Dictionary, {world}: WallwalkWorld) -> void:\n{body}"))
    }

    fn inner_class(&self, name: &str, record: &Item) -> String {
        let class = |head: &str, about: &str, (variables, functions): (String, String)| {
            let body = variables + &functions[1..];
            format!("\n\n## {}\nclass {head}:\n{}", doc(about), indent(body.trim_start(), "\t"))
        };
        let Some(tag) = &record.tag else { return class(name, &record.doc, self.members(record, "")) };
        let arms = each(&record.forms, "", |it| {
            format!("\t\t\"{}\":\n\t\t\treturn {}{name}.new(answer, world)\n", it.sources[0], it.name)
        });
        let read = format!(
            "\n\nstatic func _read(answer: Dictionary, world: WallwalkWorld) -> {name}:\n\tmatch answer.{tag}:\n{arms}\treturn null\n"
        );
        let base = class(name, &record.doc, (format!("## Which kind it is.\nvar {tag}: String\n"), read));
        base + &each(&record.forms, "", |it| {
            let members = self.members(it, &format!("\t{tag} = \"{}\"\n", it.sources[0]));
            class(&format!("{}{name} extends {name}", it.name), &it.doc, members)
        })
    }

    fn signals(&self, name: &str, source: &str, class: &mut Class) {
        let tag = snake(source);
        class.rest += &format!("\n\nfunc _emit({tag}: Dictionary) -> void:\n\tmatch {tag}.{tag}:\n");
        for it in self.spelt.signals.iter().filter(|signal| signal.class == source) {
            let parameters = each(&it.members, ", ", |it| format!("{}: {}", it.name, self.ty(&it.ty)));
            let declaration = format!("signal {}({parameters})\n", it.name).replace("()", "");
            if !class.declarations.contains(&declaration) {
                class.declarations += &format!("## {}\n{declaration}", doc(&it.doc));
            }
            let values =
                each(&it.members, ", ", |it| it.default.clone().unwrap_or_else(|| self.read(it, &tag)));
            let values = in_class(&values, name);
            class.rest += &format!("\t\t\"{}\":\n\t\t\t{}.emit({values})\n", it.sources[0], it.name);
        }
    }

    fn call(&self, call: &Item, receiver: &str) -> String {
        let mut about = format!("## {}\n", doc(&call.doc));
        for it in &call.rest {
            about +=
                &format!("## [br]Option [code]{}[/code] ({}): {}\n", it.key, self.ty(&it.ty), doc(&it.doc));
        }
        let parameter = |it: &Member| {
            let default = it.default.clone().or_else(|| it.ty.is_optional().then(|| self.none(&it.ty)));
            let ty = self.ty(&it.ty);
            format!("{}: {ty}{}", it.name, default.map_or(String::new(), |it| format!(" = {it}")))
        };
        let options = (!call.rest.is_empty()).then(|| "options: Dictionary = {}".to_owned());
        let parameters = each(call.parameters().map(parameter).chain(options), ", ", |it| it);

        let keys = each(call.members.iter().filter(|it| !it.key.is_empty()), "", |it| {
            format!(", \"{}\": {}", it.key, it.default.as_ref().filter(|_| it.is_fixed).unwrap_or(&it.name))
        });
        let op = format!("{{\"op\": \"{}\"{keys}}}", call.sources[0]);
        let op = if call.rest.is_empty() { op } else { format!("options.merged({op})") };
        let op = op
            + &each(call.members.iter().filter(|it| it.key.is_empty()), "", |it| {
                format!(".merged({}._keys)", it.name)
            });
        let receiver =
            if call.waits(&self.spelt) { receiver.replace("_ask", "_change") } else { receiver.into() };

        let result = call.result.as_ref().expect("each call gives something");
        let (ty, value) = (self.ty(&result.ty), self.read(result, "answer"));
        let end = match &call.guard {
            Some(flag) => format!("return {value} if answer.get(\"{flag}\") else null"),
            None if ty.contains('[') => format!("var all: {ty}\n\t{}\n\treturn all", self.set("all", result)),
            None => format!("return {value}"),
        };
        let (name, ty, end) = (&call.name, in_class(&ty, &call.class), in_class(&end, &call.class));
        format!("\n\n{about}func {name}({parameters}) -> {ty}:\n\tvar answer := {receiver}({op})\n\t{end}\n")
    }

    fn dispatch(&self) -> String {
        let maybe = |it: &Member| match self.convert(&it.ty, READER) {
            Some(read) => {
                format!("\"{0}\": WallwalkValues.maybe(keys.get(\"{0}\"), {1})", it.key, callable(read))
            }
            None => format!("\"{0}\": keys.get(\"{0}\")", it.key),
        };
        let arms = each(&self.spelt.operations, "", |call| {
            let given = call.members.iter().map(|it| match self.ty(&it.ty).strip_prefix("Array[") {
                Some(item) => {
                    format!("_{}_array({})", item.trim_end_matches(']').to_lowercase(), self.read(it, "keys"))
                }
                None => self.read(it, "keys"),
            });
            let options = (!call.rest.is_empty()).then(|| format!("{{{}}}", each(&call.rest, ", ", maybe)));
            let (write, _) =
                call.result.as_ref().and_then(|it| self.convert(&it.ty, WRITER)).unwrap_or_default();
            let (name, arguments) = (&call.name, each(given.chain(options), ", ", |it| it));
            format!("\t\t\"{name}\":\n\t\t\treturn {write}(world.ops.{name}({arguments}))\n")
        });
        let readers = each(self.spelt.records.iter().filter(|it| it.is_argument), "", |it| {
            let (name, keys) = (snake(&it.sources[0]), each(&it.members, ", ", maybe));
            format!("\n\nfunc _read_{name}(keys: Dictionary) -> Dictionary:\n\treturn {{{keys}}}\n")
        });
        let keys = |record: &Item| {
            each(record.members.iter().filter(|it| it.ty.name() != "Given"), ", ", |it| {
                match self.convert(&it.ty, WRITER) {
                    Some((function, more)) => {
                        format!(
                            "\"{}\": {function}(it.{}{})",
                            it.key,
                            it.name,
                            each(more, "", |it| format!(", {it}"))
                        )
                    }
                    None => format!("\"{}\": it.{}", it.key, it.name),
                }
            })
        };
        let writers = each(self.answers(), "", |it| {
            let (name, tag) = (snake(&it.sources[0]), it.tag.as_deref().unwrap_or_default());
            let forms = each(&it.forms, "", |form| {
                let class = it.name.replace('.', &format!(".{}", form.name));
                format!("\tif it is {class}:\n\t\treturn {{\"{tag}\": it.{tag}, {}}}\n", keys(form))
                    .replace(", }", "}")
            });
            format!(
                "\n\nfunc _write_{name}(it: {}) -> Dictionary:\n{forms}\treturn {{{}}}\n",
                it.name,
                keys(it)
            )
        });
        let head =
            format!("# {MARK}. Do not edit.\nextends \"values.gd\"\n## Makes each operation's typed call.\n");
        let call = format!(
            "\n\nfunc make(keys: Dictionary) -> Dictionary:\n\tmatch keys.op:\n{arms}\treturn {{}}\n"
        );
        fit(&[head, call, readers, writers].concat(), "\t")
    }
}

fn callable((function, more): (String, Vec<String>)) -> String {
    if more.is_empty() { function } else { format!("{function}.bind({})", more.join(", ")) }
}

fn enumeration(it: &Item) -> String {
    let members = each(it.members.iter().enumerate(), "", |(index, member)| {
        format!("\t## {}\n\t{} = {},\n", doc(&member.doc), member.name.to_uppercase(), it.number(index))
    });
    format!("## {}\nenum {} {{\n{members}}}\n", doc(&it.doc), it.name)
}

/// The world, as a class's own code calls it.
fn in_class(code: &str, class: &str) -> String {
    let code = if class.is_empty() { code.into() } else { code.replace(&format!("{class}."), "") };
    match class {
        "WallwalkWorld" => code.replace("world.", "").replace("world)", "self)"),
        _ => code.replace("world.", "_world.").replace("world)", "_world)"),
    }
}

fn doc(text: &str) -> String {
    marked(text, "[code]", "[/code]")
}

fn keys(api: &Api) -> String {
    let records = api.records.iter().filter(|it| it.is_argument).map(|it| (&it.name, &it.forms[0].fields));
    let rows =
        api.operations.iter().map(|op| (&op.name, &op.keys)).chain(records).flat_map(|(owner, fields)| {
            fields.iter().filter_map(move |field| {
                let name = field.ty.name();
                let plain = HELD.iter().find(|row| has_word(row.1, name)).map(|row| row.0.to_owned());
                let words = api.enums.iter().find(|it| it.name == name);
                let words = words
                    .map(|it| format!("Word(&[{}])", each(&it.fields, ", ", |it| format!("{:?}", it.key))));
                let held =
                    plain.or(words).or_else(|| api.record(name).map(|_| format!("Object({name:?})")))?;
                Some(format!("        ({owner:?}, {:?}) => {held},\n", field.key))
            })
        });
    format!(
        "// {MARK}. Do not edit.\n\nuse super::variant::Held;\n\n/// What a key of an operation, or of a record among its arguments, holds.\n\
         #[rustfmt::skip]\npub fn held(owner: &str, key: &str) -> Held {{\n    use Held::*;\n    match (owner, key) {{\n{}        _ => Plain,\n    }}\n}}\n",
        rows.collect::<String>()
    )
}

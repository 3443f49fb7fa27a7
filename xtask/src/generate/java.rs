//! The jar's enums, records, options and calls, and its replayer's dispatch.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::schema::{Api, Type};
use super::spellings::{Item, Member, Spelt};
use super::text::{camel, each, fit, has_word, indent, marked, pascal};
use super::{File, MARK, part};

/// The schema's names; the type; that as an object; and the method of `Answer` that reads it.
#[rustfmt::skip]
const VALUES: &[[&str; 4]] = &[
    ["bool", "boolean", "Boolean", "flag"],
    ["String Name Undone", "String", "String", "text"],
    ["f64 Height", "double", "Double", "number"],
    ["u8 i32 u32 usize Turns Occupancy Exits", "int", "Integer", "integer"],
    ["BlockId", "int", "Integer", "blockId"],
    ["u64 Seed Id NewId Owner By ClaimKey", "long", "Long", "id"],
    ["PieceKey PieceRef", "PieceId", "PieceId", "piece"],
    ["BodyRef BodyIndex", "BodyId", "BodyId", "body"],
    ["Feet", "Place", "Place", "place"],
    ["Position Toward", "Point", "Point", "point"],
    ["Voxel", "Voxel", "Voxel", "voxel"],
    ["Tile ChunkPos", "Tile", "Tile", "tile"],
    ["Corner", "Corner", "Corner", "corner"],
    ["ChunkAddress", "ChunkAddress", "ChunkAddress", "address"],
    ["Bytes", "byte[]", "byte[]", "bytes"],
    ["Run", "Flood.Run", "Flood.Run", "run"],
    ["Pair", "Perception.Pair", "Perception.Pair", "pair"],
    ["CellRow", "List<Integer>", "List<Integer>", "integers"],
    ["Door", "Door", "Door", "door"],
];

/// The columns of [`VALUES`].
const PLAIN: usize = 1;
const BOXED: usize = 2;
const READER: usize = 3;

const IMPORTS: [&str; 3] = ["java.util.List", "java.util.Map", "org.jspecify.annotations.Nullable"];

struct Java<'a> {
    spelt: &'a Spelt,
    /// The types declared inside the class that is being written, which hide those of the package.
    inner: Vec<&'a str>,
}

/// A class's declaration up to its brace, if that is generated, and its generated members.
#[derive(Default)]
struct Class(String, String);

pub fn files(api: &Api) -> Result<Vec<File>> {
    let mut spelt = Spelt::new(api, "java", "Answers.")?;
    for record in &mut spelt.records {
        // An `Outcome` tells these, unless they are the answer's own.
        let own =
            api.record(&record.sources[0]).into_iter().flat_map(|it| &it.forms).flat_map(|it| &it.fields);
        let own: Vec<_> = own.map(|field| field.key.as_str()).collect();
        record.members.retain(|it| !["ok", "why"].contains(&&*it.key) || own.contains(&&*it.key));
        record.name =
            if record.is_argument { record.name.replace("Answers.", "Ops.") } else { record.name.clone() };
    }
    spelt.operations.iter_mut().for_each(|op| op.name = format!("Ops.{}", pascal(&op.name)));

    let mut classes = BTreeMap::<String, Class>::new();
    let types = [&spelt.enums, &spelt.records, &spelt.options, &spelt.operations].into_iter().flatten();
    for it in types.clone().filter(|it| it.class != "bundle") {
        let (outer, name) = it.name.split_once('.').unwrap_or(("", &it.name));
        let inner = types.clone().filter_map(|it| it.name.strip_prefix(outer)?.strip_prefix('.')).collect();
        let java = Java { spelt: &spelt, inner };
        let Class(head, members) = match spelt.enumeration(&it.sources[0]) {
            Some(_) => enumeration(it, name),
            None if it.tag.is_some() => java.interface(it, name),
            None if it.is_argument || it.result.is_some() => java.options(it, name, !outer.is_empty()),
            None => java.record(it, name, ""),
        };
        if outer.is_empty() {
            let class = classes.entry(name.into()).or_default();
            (class.0, class.1) = (head, members + &class.1);
        } else {
            classes.entry(outer.into()).or_default().1 += &nested(Class(head, members));
        }
    }
    let java = Java { spelt: &spelt, inner: Vec::new() };
    for call in &spelt.calls {
        classes.entry(call.class.clone()).or_default().1 += &java.call(call);
    }
    let tagged = each(spelt.records.iter().filter(|it| it.tag.is_some()), "", |it| java.reader(it));
    let head = "/** Reads the records that come in several kinds. */\nfinal class Kinds";
    classes.insert("Kinds".into(), Class(head.into(), format!("private Kinds() {{}}\n{tagged}")));

    let file = |(name, class): (String, Class)| {
        let (part, mark) = part(&format!("server-adapter/jvm/java/parts/{name}.java"));
        (
            format!("server-adapter/jvm/java/main/wallwalk/{name}.java"),
            source(&mark, &part.unwrap_or_default(), class),
        )
    };
    let dispatch = source(&format!("{MARK}. Do not edit."), "", java.dispatch());
    Ok(classes.into_iter().map(file).chain([("golden/jvm/Dispatch.java".into(), dispatch)]).collect())
}

/// A file, of what is generated and of a part. A part's own declaration counts only if none is generated.
fn source(mark: &str, part: &str, Class(head, members): Class) -> String {
    let is_above =
        |line: &&str| line.is_empty() || line.starts_with("import ") || line.starts_with("package ");
    let own = each(part.lines().skip_while(is_above), "\n", String::from);
    let (own_head, own_members) =
        own.strip_suffix('}').and_then(|it| it.split_once(" {\n")).unwrap_or_default();
    let (members, own_members) = (indent(members.trim(), "    "), own_members.to_owned());
    let (head, members) =
        if head.is_empty() { (own_head, [own_members, members]) } else { (&*head, [members, own_members]) };
    let code = format!("{head} {{\n{}\n}}\n", members.join("\n").trim_matches('\n'));

    let is_used = |import: &&str| {
        let name = import.rsplit('.').next().unwrap_or_default();
        code.contains(&format!("@{name} ")) || code.contains(&format!("{name}<"))
    };
    let own = part.lines().filter_map(|line| line.strip_prefix("import ")?.strip_suffix(';'));
    let imports: BTreeSet<_> = IMPORTS.into_iter().filter(is_used).chain(own).collect();
    let imports = each(imports, "", |it| format!("import {it};\n"));
    fit(&format!("// {mark}\npackage wallwalk;\n\n{imports}\n{code}").replace("\n\n\n", "\n\n"), "        ")
}

impl Java<'_> {
    fn name(&self, ty: &Type, column: usize) -> String {
        let spelt = self
            .spelt
            .enumeration(ty.name())
            .or(self.spelt.record(ty.name()))
            .map_or(ty.name(), |it| &it.name);
        let name = value(ty).map_or(spelt, |row| row[column]);
        let is_hidden = self.inner.contains(&name.split('.').next().unwrap_or_default());
        if is_hidden { format!("wallwalk.{name}") } else { name.into() }
    }

    /// By a column of [`VALUES`].
    fn ty(&self, ty: &Type, column: usize) -> String {
        match ty {
            Type::List(inner) => format!("List<{}>", self.ty(inner, BOXED)),
            Type::Map(inner) => format!("Map<String, {}>", self.ty(inner, BOXED)),
            // The mark goes before the last word of a name, and before the brackets of an array.
            Type::Optional(inner) => match (self.ty(inner, BOXED), self.ty(inner, BOXED).rfind('.')) {
                (name, _) if name == "byte[]" => "byte @Nullable []".into(),
                (name, Some(dot)) if !name.contains('<') => {
                    format!("{}.@Nullable {}", &name[..dot], &name[dot + 1..])
                }
                (name, _) => format!("@Nullable {name}"),
            },
            _ => self.name(ty, column),
        }
    }

    fn read(&self, ty: &Type, from: &str) -> String {
        let with = |inner: &Type| {
            let item = if from.starts_with("item") {
                format!("{}Item", from.split('.').next().unwrap_or(from))
            } else {
                "item".into()
            };
            let code = self.read(inner, &item);
            let plain = code.strip_prefix(&format!("{item}.")).and_then(|it| it.strip_suffix("()"));
            plain.map_or(format!("{item} -> {code}"), |method| format!("Answer::{method}"))
        };
        match (ty, value(ty), self.spelt.record(ty.name())) {
            (Type::Optional(inner), ..) => format!("{from}.orNull({})", with(inner)),
            (Type::List(inner), ..) => format!("{from}.list({})", with(inner)),
            (Type::Map(inner), ..) => format!("{from}.map({})", with(inner)),
            (_, Some(row), _) => format!("{from}.{}()", row[READER]),
            (.., Some(it)) if it.is_argument => format!("read{}({from})", ty.name()),
            (.., Some(it)) if it.tag.is_some() => format!("Kinds.{}({from})", ty.name().to_lowercase()),
            (.., Some(_)) => format!("{}.read({from})", self.name(ty, PLAIN)),
            _ if ty.name() == "Direction" => format!("{from}.direction()"),
            _ => format!("{from}.word({}.class)", self.name(ty, PLAIN)),
        }
    }

    fn read_member(&self, it: &Member, from: &str) -> String {
        match it.key.as_str() {
            "" => self.read(it.ty.required(), from),
            key => self.read(&it.ty, &format!("{from}.get(\"{key}\")")),
        }
    }

    fn parameters<'m>(&self, all: impl IntoIterator<Item = &'m Member>) -> String {
        // A bundle of options may have the name of a record.
        let is_bundle =
            |it: &Member| it.key.is_empty() && self.spelt.options.iter().any(|one| one.name == it.ty.name());
        let ty = |it: &Member| if is_bundle(it) { it.ty.name().into() } else { self.ty(&it.ty, PLAIN) };
        each(all, ", ", |it| format!("{} {}", ty(it), it.variable()))
    }

    /// The link of a chain of `Args` that adds a member.
    fn with(&self, it: &Member) -> String {
        let from = it.default.clone().unwrap_or_else(|| it.variable());
        let is_record = self.spelt.record(it.ty.name()).is_some_and(|record| record.is_argument);
        match (it.key.as_str(), it.ty.required()) {
            ("", _) if it.ty.name() == "Door" => format!(".with({from}.args())"),
            ("", _) => format!(".with({from}.args)"),
            (key, Type::List(_)) if is_record => {
                format!(".with(\"{key}\", {from}.stream().map(it -> it.args).toList())")
            }
            (key, _) if is_record => format!(".with(\"{key}\", {from}.args)"),
            (key, _) if it.ty.name() == "BlockId" => format!(".with(\"{key}\", Args.unsigned({from}))"),
            (key, _) => format!(".with(\"{key}\", {from})"),
        }
    }

    fn record(&self, it: &Item, own: &str, base: &str) -> Class {
        let public = if base.is_empty() { "public " } else { "" };
        let head = format!(
            "{}{public}record {own}({}){base}",
            javadoc(&it.doc, &it.members, ""),
            self.parameters(&it.members)
        );
        let values = each(&it.members, ", ", |it| self.read_member(it, "answer"));
        Class(head, format!("static {own} read(Answer answer) {{\n    return new {own}({values});\n}}\n"))
    }

    fn interface(&self, it: &Item, own: &str) -> Class {
        let java = Java {
            spelt: self.spelt,
            inner: it.forms.iter().map(|it| &*it.name).chain(self.inner.clone()).collect(),
        };
        let doc = format!("{} A later release may add kinds, so this is not sealed.", it.doc);
        let forms =
            each(&it.forms, "", |form| nested(java.record(form, &form.name, &format!(" implements {own}"))));
        Class(format!("{}public interface {own}", javadoc(&doc, [], "")), forms)
    }

    fn reader(&self, it: &Item) -> String {
        let (ty, own, tag) = (&it.name, it.sources[0].to_lowercase(), it.tag.as_deref().unwrap_or_default());
        let arms = each(&it.forms, "", |it| {
            format!("        case \"{}\" -> {ty}.{}.read(answer);\n", it.sources[0], it.name)
        });
        format!(
            "\nstatic {ty} {own}(Answer answer) {{\n    return switch (answer.get(\"{tag}\").text()) {{\n{arms}        \
             default -> throw new IllegalStateException(\"the library is of another version: \" + answer.value());\n    }};\n}}\n"
        )
    }

    /// An immutable bundle of keys. Those inside `Ops` that are no argument of another are whole operations.
    fn options(&self, it: &Item, own: &str, is_inner: bool) -> Class {
        let (optional, required): (Vec<_>, Vec<_>) = it.members.iter().partition(|it| it.ty.is_optional());
        let (mut base, mut first, mut field, mut keep) =
            (String::new(), "Args.NONE".to_owned(), "final Args args;\n\n", "this.args = args".to_owned());
        if let Some(result) = it.result.as_ref().filter(|_| is_inner) {
            let ty = self.name(&result.ty, PLAIN);
            let tells_why = self
                .spelt
                .record(result.ty.name())
                .is_some_and(|it| it.members.iter().any(|it| it.key == "why"));
            let read = if tells_why {
                format!("Outcome.of({ty}.read(answer))")
            } else {
                format!("answer.outcome({ty}::read)")
            };
            (base, first) = (format!(" extends Op<{ty}>"), format!("Args.op(\"{}\")", it.sources[0]));
            (field, keep) = ("", format!("super(args, answer -> {read})"));
        }
        let made = format!(
            "{field}private {own}(Args args) {{\n    {keep};\n}}\n\n{}public {own}({}) {{\n    this({first}{});\n}}\n",
            javadoc("Has the default of all that is not given.", required.iter().copied(), ""),
            self.parameters(required.iter().copied()),
            each(&required, "", |it| self.with(it))
        );
        let copies = each(optional, "", |it| {
            let doc = javadoc(&format!("{{@return a copy with `{}` set}}", it.variable()), [it], "");
            let (ty, method) = (self.ty(it.ty.required(), PLAIN), pascal(&it.name));
            format!(
                "\n{doc}public {own} with{method}({ty} {}) {{\n    return new {own}(args{});\n}}\n",
                it.variable(),
                self.with(it)
            )
        });
        let kind = if is_inner { "static final" } else { "final" };
        Class(format!("{}public {kind} class {own}{base}", javadoc(&it.doc, [], "")), made + &copies)
    }

    fn call(&self, it: &Item) -> String {
        let op = format!("Args.op(\"{}\"){}", it.sources[0], each(&it.members, "", |it| self.with(it)));
        let (ask, mut doc) = (format!("{}({op})", it.receiver), "");
        let (ty, body) = match &it.result {
            None => ("void".into(), format!("{ask};")),
            Some(result) => {
                let record = self.spelt.record(result.ty.name()).filter(|_| result.key.is_empty());
                doc = if result.key == "ok" {
                    "whether it was done"
                } else {
                    record.map_or(&result.doc, |it| &it.doc)
                };
                let (boxed, value) = (self.ty(&result.ty, BOXED), self.read_member(result, "answer"));
                match &it.guard {
                    _ if it.class == "Change" => (
                        format!("static Change<{boxed}>"),
                        format!("return new Change<>({op}, answer -> {value});"),
                    ),
                    Some(flag) => (
                        self.ty(&result.ty.optional(), BOXED),
                        format!("Answer answer = {ask};\n    return answer.is(\"{flag}\") ? {value} : null;"),
                    ),
                    None if it.is_outcome => {
                        (format!("Outcome<{boxed}>"), format!("return {ask}.outcome(answer -> {value});"))
                    }
                    None => {
                        (self.ty(&result.ty, PLAIN), format!("return {};", self.read_member(result, &ask)))
                    }
                }
            }
        };
        let (doc, parameters) = (javadoc(&it.doc, it.parameters(), doc), self.parameters(it.parameters()));
        format!("\n{doc}public {ty} {}({parameters}) {{\n    {body}\n}}\n", camel(&it.name))
    }

    fn dispatch(&self) -> Class {
        let (taken, given): (Vec<_>, Vec<_>) = self.spelt.records.iter().partition(|it| it.is_argument);
        let arms = each(&self.spelt.operations, "", |it| {
            format!("        case \"{}\" -> read{}(keys);\n", it.sources[0], &it.name["Ops.".len()..])
        });
        let readers = each(self.spelt.operations.iter().chain(taken), "", |it| {
            let (optional, required): (Vec<_>, Vec<_>) =
                it.members.iter().partition(|it| it.ty.is_optional());
            let read = |it: &Member| self.read(it.ty.required(), &format!("keys.get(\"{}\")", it.key));
            let copies = each(optional, "", |it| {
                format!(
                    "    made = keys.has(\"{}\") ? made.with{}({}) : made;\n",
                    it.key,
                    pascal(&it.name),
                    read(it)
                )
            });
            let (ty, arguments) = (&it.name, each(required, ", ", read));
            format!(
                "\nprivate static {ty} read{}(Answer keys) {{\n    {ty} made = new {ty}({arguments});\n{copies}    return made;\n}}\n",
                &ty["Ops.".len()..]
            )
        });
        let case = |ty: &str, first: Option<String>, it: &Item| {
            let keys = it.members.iter().map(|it| format!("\"{}\", it.{}()", it.key, it.variable()));
            let keys = each(first.into_iter().chain(keys), ", ", |it| it);
            format!(
                "    if (record instanceof {ty} it) {{\n        return new Object[] {{{keys}}};\n    }}\n"
            )
        };
        let cases = each(given, "", |it| match &it.tag {
            None => case(&it.name, None, it),
            Some(tag) => each(&it.forms, "", |form| {
                case(
                    &format!("{}.{}", it.name, form.name),
                    Some(format!("\"{tag}\", \"{}\"", form.sources[0])),
                    form,
                )
            }),
        });
        let members = format!(
            "private Dispatch() {{}}\n\nstatic Op<?> read(Answer keys) {{\n    return switch (keys.get(\"op\").text()) {{\n{arms}        \
             default -> throw new UnsupportedOperationException(keys.get(\"op\").text());\n    }};\n}}\n\n\
             static Object[] keys(Object record) {{\n{cases}    return null;\n}}\n{readers}"
        );
        Class("/** Makes each typed operation, and lists each record's keys and values. */\nfinal class Dispatch".into(), members)
    }
}

fn enumeration(it: &Item, own: &str) -> Class {
    let members = each(&it.members, ",\n", |it| javadoc(&it.doc, [], "") + &it.name.to_uppercase());
    let words = each(&it.members, ", ", |it| format!("\"{}\"", it.key));
    let is_renamed = it.members.iter().any(|it| it.name != it.key);
    let words = if is_renamed {
        format!("\nstatic final List<String> WORDS = List.of({words});\n")
    } else {
        String::new()
    };
    Class(format!("{}public enum {own}", javadoc(&it.doc, [], "")), format!("{members};\n{words}"))
}

fn nested(Class(head, members): Class) -> String {
    format!("\n{head} {{\n{}}}\n", indent(members.trim(), "    "))
}

fn value(ty: &Type) -> Option<&'static [&'static str; 4]> {
    VALUES.iter().find(|row| has_word(row[0], ty.name()))
}

fn code(doc: &str) -> String {
    marked(doc, "{@code ", "}")
}

fn javadoc<'a>(doc: &str, parameters: impl IntoIterator<Item = &'a Member>, result: &str) -> String {
    let phrase = |doc: &str| code(&(doc[..1].to_lowercase() + doc[1..].trim_end_matches('.')));
    let mut tags = each(parameters, "", |it| format!(" * @param {} {}\n", it.variable(), phrase(&it.doc)));
    tags += &if result.is_empty() { String::new() } else { format!(" * @return {}\n", phrase(result)) };
    if tags.is_empty() {
        format!("/** {} */\n", code(doc))
    } else {
        format!("/**\n * {}\n *\n{tags} */\n", code(doc))
    }
}

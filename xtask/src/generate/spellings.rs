//! The API as one language names it: the schema, with `spellings.txt` laid over it. That file gives its syntax.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex_lite::Regex;

use super::schema::{Api, Field, Operation, Type};
use super::text::{camel, depths, has_word, pascal};

/// The operations that take whole arrays or other operations. Each language has its own way to make them.
const BY_HAND: [&str; 3] = ["batch", "sight_many", "raycast_many"];

/// A parameter, a result, or a member of a record or an enum.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// Empty if it stands for several keys, or for the whole answer.
    pub key: String,
    pub doc: String,
    pub ty: Type,
    /// In the language's own words.
    pub default: Option<String>,
    /// Whether it always has its default, and so is no parameter.
    pub is_fixed: bool,
    /// Whether C# takes the list as a span.
    pub is_span: bool,
}

/// An enum, a record, a bundle of options, a signal or a call.
#[derive(Clone, Default)]
pub struct Item {
    pub name: String,
    /// What it stands for in the schema.
    pub sources: Vec<String>,
    pub doc: String,
    pub members: Vec<Member>,
    /// The keys that a call takes in a dictionary.
    pub rest: Vec<Member>,
    /// The key that tells a record's forms apart, and those forms.
    pub tag: Option<String>,
    pub forms: Vec<Item>,
    pub is_argument: bool,
    /// What a call gives.
    pub result: Option<Member>,
    /// The flag without which it gives null.
    pub guard: Option<String>,
    /// Whether it gives an `Outcome`.
    pub is_outcome: bool,
    /// The class that has it, and what that hands operations to.
    pub class: String,
    pub receiver: String,
}

#[derive(Default)]
pub struct Spelt {
    pub enums: Vec<Item>,
    pub records: Vec<Item>,
    pub options: Vec<Item>,
    pub signals: Vec<Item>,
    /// The calls that the table names.
    pub calls: Vec<Item>,
    /// One call for each operation, under its own name and with all its keys.
    pub operations: Vec<Item>,
}

/// One line: `kind name = sources(members) result | doc`.
#[derive(Clone, Copy, Default)]
struct Line<'a> {
    kind: &'a str,
    name: &'a str,
    sources: &'a str,
    members: &'a str,
    result: &'a str,
    doc: &'a str,
}

/// The lines under `[language]`, without comments.
pub fn section(language: &str) -> impl Iterator<Item = &'static str> {
    let heading = format!("[{language}]");
    let lines = include_str!("spellings.txt").lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.starts_with('[')).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Spelt {
    /// A record that the table does not name is called `prefix` and its name in the schema.
    pub fn new(api: &Api, language: &str, prefix: &str) -> Result<Self> {
        let (mut spelt, mut class) = (Self::default(), Line::default());
        let lines: Vec<_> = section(language).map(Line::read).collect();
        let line_of = |kind: &str, source: &str| {
            lines.iter().find(|line| line.kind == kind && has_word(line.sources, source))
        };
        for it in &api.enums {
            let usual = Line { name: &it.name, sources: &it.name, ..Line::default() };
            spelt.enums.push(line_of("enum", &it.name).unwrap_or(&usual).with_rest(&it.doc, &it.fields)?);
        }
        for line in lines.iter().filter(|line| line.kind == "record" && !line.sources.contains('.')) {
            spelt.records.push(line.record(api, &lines)?);
        }
        for it in api.records.iter().filter(|it| line_of("record", &it.name).is_none()) {
            let usual = Line { name: &format!("{prefix}{}", it.name), sources: &it.name, ..Line::default() };
            if !api.operations.iter().any(|op| op.answer == it.name && BY_HAND.contains(&&*op.name)) {
                spelt.records.push(usual.record(api, &lines)?);
            }
        }
        for line in &lines {
            match line.kind {
                "class" => class = *line,
                "bundle" | "options" => {
                    let options = spelt.call(api, line, "")?;
                    spelt.options.push(Item { class: line.kind.into(), ..options });
                }
                "" => {
                    let (call, receiver) = (spelt.call(api, line, class.members)?, class.sources.into());
                    spelt.calls.push(Item { class: class.name.into(), receiver, ..call });
                }
                _ => {}
            }
        }
        for record in &api.records {
            for form in record.forms.iter().filter(|_| record.tag.is_some()) {
                let source = format!("{}.{}", record.name, form.name);
                let usual = Line { name: &form.name, sources: &source, ..Line::default() };
                let signal =
                    line_of("signal", &source).unwrap_or(&usual).with_rest(&form.doc, &form.fields)?;
                spelt.signals.push(Item {
                    sources: vec![form.name.clone()],
                    class: record.name.clone(),
                    ..signal
                });
            }
        }
        for Operation { name, .. } in api.operations.iter().filter(|op| !BY_HAND.contains(&&*op.name)) {
            let members = if language == "gdscript" { "options*" } else { "*" };
            spelt.operations.push(spelt.call(
                api,
                &Line { name, sources: name, members, ..Line::default() },
                "",
            )?);
        }
        Ok(spelt)
    }

    /// The record with this name, in the schema or in the language.
    pub fn record(&self, name: &str) -> Option<&Item> {
        self.records.iter().find(|it| it.name == name || it.sources.iter().any(|source| source == name))
    }

    pub fn enumeration(&self, name: &str) -> Option<&Item> {
        self.enums.iter().find(|it| it.sources[0] == name)
    }

    /// `given` are the keys that the class adds by itself.
    fn call(&self, api: &Api, line: &Line<'_>, given: &str) -> Result<Item> {
        let op = api.operation(line.sources).with_context(|| format!("no operation `{}`", line.sources))?;
        let (mut call, mut left) = line.item(&op.doc, &op.keys, true)?;
        left.retain(|it| !given.split(", ").any(|key| key == it.key));
        for member in &mut call.members {
            if let Some(bundle) =
                self.options.iter().find(|it| member.key.is_empty() && it.name == member.ty.name())
            {
                left.retain(|it| bundle.members.iter().all(|bundled| bundled.key != it.key));
                member.doc.clone_from(&bundle.doc);
            }
        }
        let (optional, required): (Vec<_>, Vec<_>) = left.into_iter().partition(|it| it.ty.is_optional());
        if line.members.ends_with("options*") {
            call.members.extend(required);
            call.rest = optional;
        } else if line.members.ends_with('*') {
            call.members.extend([required, optional].concat());
        }

        call.is_outcome = line.result.starts_with("outcome");
        let result = line.result.trim_start_matches("outcome").trim();
        call.result = match result.strip_prefix('.') {
            Some(key) => Some(member(key, &merged(api, &[&op.answer])?, false)?.0),
            None if result == "void" => None,
            None => {
                let (record, guard) = result.split_once('?').map_or((result, None), |it| (it.0, Some(it.1)));
                call.guard = guard.map(Into::into);
                Some(Member::of(&Field::new(
                    "",
                    "",
                    Type::named(if record.is_empty() { &op.answer } else { record }),
                )))
            }
        };
        Ok(call)
    }
}

impl<'a> Line<'a> {
    fn read(text: &'a str) -> Self {
        let (text, doc) = text.split_once(" | ").unwrap_or((text, ""));
        let (kind, text) = text.split_once(' ').unwrap_or_default();
        let (head, tail) = text.trim().split_once('(').unwrap_or((text.trim(), ")"));
        let (members, result) = tail.rsplit_once(')').unwrap_or_default();
        let (name, sources) = head.split_once(" = ").unwrap_or((head, head));
        Self { kind, name, sources, members, result: result.trim(), doc }
    }

    fn record(&self, api: &Api, lines: &[Self]) -> Result<Item> {
        let sources: Vec<_> = self.sources.split(' ').collect();
        let first = api.record(sources[0].trim_start_matches('+')).context(self.sources.to_owned())?;
        let fields = match first.tag {
            Some(_) => Vec::new(),
            None if first.is_argument => first.forms[0].fields.clone(),
            None => merged(api, &sources)?,
        };
        let mut record = self.with_rest(&first.doc, &fields)?;
        (record.tag, record.is_argument) = (first.tag.clone(), first.is_argument);
        for form in first.forms.iter().filter(|_| first.tag.is_some()) {
            let (source, name) = (format!("{}.{}", first.name, form.name), pascal(&form.name));
            let usual = Line { name: &name, ..Line::default() };
            let line = lines.iter().find(|it| it.kind == "record" && it.sources == source).unwrap_or(&usual);
            record
                .forms
                .push(Item { sources: vec![form.name.clone()], ..line.with_rest(&form.doc, &form.fields)? });
        }
        Ok(record)
    }

    /// The members that the line names, and then all the others.
    fn with_rest(&self, doc: &str, fields: &[Field]) -> Result<Item> {
        let (mut item, left) = self.item(doc, fields, false)?;
        item.members.extend(left);
        Ok(item)
    }

    /// The item with the members that the line names, and the fields that it does not name.
    fn item(&self, doc: &str, fields: &[Field], are_parameters: bool) -> Result<(Item, Vec<Member>)> {
        let (mut members, mut taken, mut start) = (Vec::new(), Vec::new(), 0);
        let commas = depths(self.members).filter(|it| it.1 == ',' && it.2 == 0).map(|it| it.0);
        for end in commas.chain([self.members.len()]) {
            let text = self.members[std::mem::replace(&mut start, end + 1)..end].trim();
            if let Some(key) = text.strip_prefix('-') {
                taken.push(key.to_owned());
            } else if !text.is_empty() && !text.ends_with('*') {
                let (member, keys) = member(text, fields, are_parameters).context(self.name.to_owned())?;
                members.push(member);
                taken.extend(keys);
            }
        }
        let left = fields.iter().filter(|field| !taken.contains(&field.key)).map(Member::of).collect();
        let doc = if self.doc.is_empty() { doc } else { self.doc }.into();
        let sources = self.sources.split(' ').map(Into::into).collect();
        Ok((Item { name: self.name.into(), sources, doc, members, ..Item::default() }, left))
    }
}

impl Item {
    /// What an enum has beside the words of the rules.
    pub fn extras(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.default.is_some())
    }

    /// A member's number, which is its place among the words unless 0 is one of the extras.
    pub fn number(&self, index: usize) -> String {
        let first = usize::from(self.extras().any(|extra| extra.default.as_deref() == Some("0")));
        self.members[index]
            .default
            .clone()
            .unwrap_or_else(|| (first + index - self.extras().count()).to_string())
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !member.is_fixed)
    }

    /// Whether a batch takes the call, to make it later.
    pub fn waits(&self, spelt: &Spelt) -> bool {
        let record = self.result.as_ref().and_then(|result| spelt.record(result.ty.name()));
        record.is_some_and(|record| record.name == "WallwalkVerdict") && self.sources[0] != "check"
    }
}

impl Member {
    /// Its name in C# and Java, where `protected` is a reserved word.
    pub fn variable(&self) -> String {
        camel(if self.name == "protected" { "is_protected" } else { &self.name })
    }

    fn of(field: &Field) -> Self {
        // These keys are reserved words in some language.
        let renamed = [("as", "name"), ("break", "break_price"), ("do", "verb")];
        let name = renamed.into_iter().find(|it| it.0 == field.key).map_or(&*field.key, |it| it.1).into();
        let Field { key, doc, ty, .. } = field.clone();
        Self { name, key, doc, ty, default: None, is_fixed: false, is_span: false }
    }
}

/// The keys of some records, with `ok` and `why` if they answer an operation.
fn merged(api: &Api, sources: &[&str]) -> Result<Vec<Field>> {
    let records =
        sources.iter().map(|name| api.record(name.trim_start_matches('+')).context(name.to_string()));
    let forms: Vec<_> = records.collect::<Result<Vec<_>>>()?.into_iter().flat_map(|it| &it.forms).collect();
    let mut fields = api.merge(&forms);
    let ops: Vec<_> = api.operations.iter().filter(|op| sources.contains(&&*op.answer)).collect();
    let added = [
        (
            ops.iter().any(|op| ["Verdict", "Granted"].contains(&&*op.form)),
            Field::new("ok", "Whether it was done.", Type::named("bool")),
        ),
        (
            !ops.is_empty(),
            Field::new("why", "Why it was refused, if it was.", Type::named("Refusal").optional()),
        ),
    ];
    for (_, field) in added.into_iter().filter(|it| it.0) {
        match fields.iter_mut().find(|own| own.key == field.key) {
            Some(own) if own.key == "why" || sources.len() > 1 => own.doc = field.doc,
            Some(_) => {}
            None => fields.push(field),
        }
    }
    Ok(fields)
}

/// Reads `name:key@Type?=default "doc"`, and tells which keys it stands for.
fn member(text: &str, fields: &[Field], is_parameter: bool) -> Result<(Member, Vec<String>)> {
    static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?:(\w+):)?([\w+]+)(?:@([\w.]+))?([?!]?)(?:(==?)(.*?))?(?: "(.*)")?$"#)
            .expect("a valid pattern")
    });
    let parts = SYNTAX.captures(text).with_context(|| format!("cannot read `{text}`"))?;
    let [name, keys, ty, mark, equals, default, doc] =
        [1, 2, 3, 4, 5, 6, 7].map(|at| parts.get(at).map(|it| it.as_str()));
    let keys = keys.unwrap_or_default();
    let mut member = match fields.iter().find(|field| field.key == keys) {
        Some(field) => Member::of(field),
        None if keys.contains('+') || keys.starts_with(char::is_uppercase) => {
            Member::of(&Field::new("", "", Type::named(keys)))
        }
        None if default.is_some() && doc.is_some() => Member::of(&Field::new(keys, "", Type::named("bool"))),
        None => bail!("there is no key `{keys}`"),
    };
    fn renamed(ty: &Type, name: &str) -> Type {
        match ty {
            Type::List(inner) => Type::List(renamed(inner, name).into()),
            Type::Optional(inner) => renamed(inner, name).optional(),
            _ => Type::named(name),
        }
    }
    member.is_span = ty == Some("Span");
    let ty = ty.filter(|_| !member.is_span).map_or(member.ty.clone(), |name| renamed(&member.ty, name));
    member.ty = match mark {
        Some("?") => ty.optional(),
        _ if mark == Some("!") || is_parameter || default.is_some() => ty.required().clone(),
        _ => ty,
    };
    member.name = name.map_or(member.name, Into::into);
    member.doc = doc.map_or(member.doc, Into::into);
    (member.default, member.is_fixed) = (default.map(Into::into), equals == Some("=="));
    Ok((member, keys.split('+').map(Into::into).collect()))
}

//! Core's JSON Schema, in the few shapes that the languages need.

use serde_json::Value;

/// The type of a value. A name is an enum's, a record's or a plain value's, such as `Feet` or `u32`.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Named(String),
    List(Box<Type>),
    /// From text to values.
    Map(Box<Type>),
    Optional(Box<Type>),
    /// Always this value.
    Fixed(Value),
}

/// A key of an object, or a member of an enum.
#[derive(Clone)]
pub struct Field {
    pub key: String,
    pub doc: String,
    pub ty: Type,
    /// Whether it is left out in place of being null.
    pub may_lack: bool,
}

/// An enum, or one of the forms that a record takes.
#[derive(Clone)]
pub struct Group {
    /// For a form of a tagged record, its word.
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
}

pub struct Record {
    pub name: String,
    pub doc: String,
    pub forms: Vec<Group>,
    /// The key whose word tells its forms apart, if one does.
    pub tag: Option<String>,
    pub is_argument: bool,
}

pub struct Operation {
    pub name: String,
    /// The file that declares it.
    pub group: String,
    pub doc: String,
    pub keys: Vec<Field>,
    pub answer: String,
    /// How it tells of a refusal: a name of core's `Form`.
    pub form: String,
    pub in_batch: bool,
}

#[derive(Default)]
pub struct Api {
    pub operations: Vec<Operation>,
    pub records: Vec<Record>,
    pub enums: Vec<Group>,
    /// The plain values that have a name.
    pub values: Vec<Group>,
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self::Named(name.into())
    }

    /// The name inside any lists and options.
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::List(inner) | Self::Map(inner) | Self::Optional(inner) => inner.name(),
            Self::Fixed(_) => "",
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub fn optional(&self) -> Self {
        Self::Optional(self.required().clone().into())
    }

    fn read(schema: &Value) -> Self {
        let kinds = schema["type"].as_array();
        let ty = match kinds.map_or(&schema["type"], |kinds| &kinds[0]).as_str() {
            _ if schema["anyOf"].is_array() => return Self::read(&schema["anyOf"][0]).optional(),
            _ if schema["$ref"].is_string() => Self::named(referred(schema)),
            _ if schema.get("const").is_some() => Self::Fixed(schema["const"].clone()),
            Some("array") => Self::List(Self::read(&schema["items"]).into()),
            Some("object") => Self::Map(Self::read(&schema["additionalProperties"]).into()),
            Some("boolean") => Self::named("bool"),
            Some("string") => Self::named("String"),
            Some("number") => Self::named("f64"),
            Some("integer") if schema["format"] == "uint" => Self::named("usize"),
            Some("integer") => Self::Named(text(&schema["format"]).replace("uint", "u").replace("int", "i")),
            _ => Self::Fixed(Value::Null),
        };
        if kinds.is_some() { ty.optional() } else { ty }
    }
}

impl Field {
    pub fn new(key: &str, doc: &str, ty: Type) -> Self {
        Self { key: key.into(), doc: doc.into(), ty, may_lack: false }
    }
}

impl Api {
    pub fn of_core() -> Self {
        let (schema, mut api) = (wallwalk_core::op::schema(), Self::default());
        let types = &schema["$defs"];
        for operation in list(&schema["operations"]) {
            let Group { doc, fields: keys, .. } = forms(&operation["arguments"], types).remove(0);
            let [name, group, form] = ["name", "group", "form"].map(|key| text(&operation[key]));
            let (answer, in_batch) = (referred(&operation["answer"]).into(), operation["in_batch"] == true);
            api.operations.push(Operation { name, group, doc, keys, answer, form, in_batch });
        }
        for (name, schema) in types.as_object().into_iter().flatten() {
            let (name, doc) = (name.clone(), doc(schema));
            if schema["oneOf"][0]["const"].is_string() {
                let member = |it: &Value| Field::new(&text(&it["const"]), &self::doc(it), Type::named(&name));
                api.enums.push(Group {
                    fields: list(&schema["oneOf"]).iter().map(member).collect(),
                    name,
                    doc,
                });
            } else if [schema, &schema["oneOf"][0], &schema["anyOf"][0]]
                .iter()
                .any(|it| it["type"] == "object")
            {
                let is_argument = schema["additionalProperties"] == false;
                api.add_record(Record { name, doc, forms: forms(schema, types), tag: None, is_argument });
            } else {
                api.values.push(Group { name, doc, fields: Vec::new() });
            }
        }
        api
    }

    pub fn record(&self, name: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.name == name)
    }

    pub fn operation(&self, name: &str) -> Option<&Operation> {
        self.operations.iter().find(|operation| operation.name == name)
    }

    /// Every key that any of the forms has, for a language that has no unions. What some lack is optional.
    pub fn merge(&self, forms: &[&Group]) -> Vec<Field> {
        let all = || forms.iter().flat_map(|form| &form.fields);
        let mut merged: Vec<Field> = Vec::new();
        for first in all() {
            let same: Vec<_> = all().filter(|field| field.key == first.key).collect();
            let ty = match first.ty.required() {
                _ if merged.iter().any(|field| field.key == first.key) => continue,
                Type::Fixed(Value::String(word)) => {
                    let mut members = self.enums.iter().flat_map(|it| &it.fields);
                    members.find(|member| member.key == *word).expect("a fixed word is an enum's").ty.clone()
                }
                Type::Fixed(_) => Type::named("bool"),
                ty => ty.clone(),
            };
            // A flag, a number, a text or a list that is not there reads as false, 0 or empty.
            let is_plain = ty.name().starts_with(char::is_lowercase) || ty.name() == "String";
            let is_null = same.iter().any(|it| it.ty.is_optional() || it.ty == Type::Fixed(Value::Null));
            let is_optional = is_null || same.len() < forms.len() && !is_plain;
            let can_be = matches!(&ty, Type::Named(name) if name != "bool");
            merged
                .push(Field { ty: if is_optional && can_be { ty.optional() } else { ty }, ..first.clone() });
        }
        merged
    }

    fn add_record(&mut self, mut record: Record) {
        let word = |form: &Group| match &form.fields.first()?.ty {
            Type::Fixed(Value::String(word)) => Some(word.clone()),
            _ => None,
        };
        if record.forms.iter().all(|form| word(form).is_some()) {
            for form in &mut record.forms {
                form.name = word(form).unwrap_or_default();
                record.tag = Some(form.fields.remove(0).key);
            }
        }
        // A key with no comment has that of the same key in another form, or in the operation that gives it.
        let givers = self.operations.iter().filter(|operation| operation.answer == record.name);
        let others = record.forms.iter().filter(|_| record.tag.is_none()).flat_map(|form| &form.fields);
        let others: Vec<_> = others.chain(givers.flat_map(|operation| &operation.keys)).cloned().collect();
        for field in record.forms.iter_mut().flat_map(|form| &mut form.fields).filter(|it| it.doc.is_empty())
        {
            let other = others.iter().find(|other| other.key == field.key && !other.doc.is_empty());
            field.doc = other.map_or_else(|| format!("Its `{}`.", field.key), |other| other.doc.clone());
        }
        self.records.push(record);
    }
}

fn forms(schema: &Value, types: &Value) -> Vec<Group> {
    if let Some(choices) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        let mut all: Vec<_> = choices.iter().flat_map(|choice| forms(choice, types)).collect();
        all.iter_mut().for_each(|form| form.fields = [fields(schema, types), form.fields.clone()].concat());
        return all;
    }
    let flattened = fields(&types[referred(schema)], types);
    vec![Group { name: String::new(), doc: doc(schema), fields: [fields(schema, types), flattened].concat() }]
}

/// In the order that they are declared in, which only `required` keeps.
fn fields(schema: &Value, types: &Value) -> Vec<Field> {
    let place = |key: &String| list(&schema["required"]).iter().position(|required| required == key);
    let mut all: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    all.sort_by_key(|(key, _)| place(key).unwrap_or(usize::MAX));
    let field = |(key, schema): (&String, &Value)| {
        let ty = Type::read(schema);
        let doc = doc(if schema["description"].is_string() { schema } else { &types[ty.name()] });
        Field { key: key.clone(), doc, ty, may_lack: place(key).is_none() }
    };
    all.into_iter().map(field).collect()
}

/// A doc comment's first paragraph, on one line.
fn doc(schema: &Value) -> String {
    text(&schema["description"]).split("\n\n").next().unwrap_or_default().replace('\n', " ")
}

fn referred(schema: &Value) -> &str {
    schema["$ref"].as_str().unwrap_or_default().trim_start_matches("#/$defs/")
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

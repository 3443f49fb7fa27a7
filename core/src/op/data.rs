//! The bytes that an operation reads. Core does no I/O, so a host supplies a file's.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serializer;
use serde_json::{Map, Value};

use super::Op;
use crate::Error;

answers! {
    /// Bytes, as base64.
    #[derive(Clone, Debug)]
    pub struct Bytes(
        #[serde(serialize_with = "base64")]
        #[cfg_attr(feature = "schema", schemars(with = "String"))]
        pub Vec<u8>,
    );

    #[derive(Clone, Debug, Default)]
    pub struct Data {
        /// What to read.
        bytes: Option<Bytes>,
        /// What to read, as text.
        text: Option<String>,
        /// What errors call it. In a scenario, the path of the file to read.
        file: Option<String>,
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(bytes))
}

impl Data {
    /// Takes the three keys out of an operation's object; `None` if it has none of them.
    pub(super) fn take_from(object: &mut Map<String, Value>) -> Result<Option<Self>, Error> {
        let mut take = |key: &str| match object.remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Error::invalid(format_args!("`{key}` must be a string"))),
        };
        let (file, bytes, text) = (take("file")?, take("bytes")?, take("text")?);
        if bytes.is_some() && text.is_some() {
            return Err(Error::invalid("give `bytes` or `text`, not both"));
        }
        let bytes = bytes.map(|bytes| STANDARD.decode(bytes).map(Bytes)).transpose();
        let bytes = bytes.map_err(|cause| Error::invalid(format_args!("`bytes` is not base64: {cause}")))?;
        Ok(Some(Self { bytes, text, file }).filter(Self::is_given))
    }

    pub(super) fn is_given(&self) -> bool {
        self.file.is_some() || self.contents().is_some()
    }

    fn contents(&self) -> Option<&[u8]> {
        self.bytes.as_ref().map(|bytes| &bytes.0[..]).or(self.text.as_ref().map(String::as_bytes))
    }

    pub(super) fn bytes(&self) -> Result<&[u8], Error> {
        self.contents().ok_or_else(|| match &self.file {
            Some(file) => Error::invalid(format_args!("the host has not supplied the bytes of {file}")),
            None => Error::invalid("this operation needs `file`, `bytes` or `text`"),
        })
    }

    /// What to call the data in an error.
    pub(super) fn name<'a>(&'a self, otherwise: &'a str) -> &'a str {
        self.file.as_deref().unwrap_or(otherwise)
    }
}

impl Op {
    /// The file whose bytes the host must [`supply`](Self::supply) before this can be applied.
    pub fn file(&self) -> Option<&str> {
        self.data().filter(|data| data.contents().is_none())?.file.as_deref()
    }

    /// Whether it may read YAML. On a thread with a small stack, apply such an operation inside `files::on_deep_stack`.
    pub fn reads_yaml(&self) -> bool {
        matches!(self, Self::Blueprint(_) | Self::CheckBlueprint(_) | Self::Offer(_))
            && self.data().is_some_and(Data::is_given)
    }

    /// Gives the operation the bytes that it reads. One that reads none ignores them.
    pub fn supply(&mut self, bytes: Vec<u8>) {
        if let Some(data) = self.data_mut() {
            (data.bytes, data.text) = (Some(Bytes(bytes)), None);
        }
    }
}

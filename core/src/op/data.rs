//! The bytes that an operation reads. Core does no I/O, so a host supplies a file's.

use alloc::string::String;
use alloc::vec::Vec;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::ser::SerializeMap;
use serde_json::{Map, Value};

use super::Op;
use crate::Error;

/// The keys `file`, `bytes` (base64) and `text`. An operation's arguments hold it as
/// `#[serde(skip_deserializing, flatten)] data: Data`, and its `Operation` says `reads_data!()`.
#[derive(Clone, Debug, Default)]
pub struct Data {
    file: Option<String>,
    bytes: Option<Vec<u8>>,
}

macro_rules! reads_data {
    () => {
        fn data(&self) -> Option<&$crate::op::Data> {
            Some(&self.data)
        }

        fn data_mut(&mut self) -> Option<&mut $crate::op::Data> {
            Some(&mut self.data)
        }
    };
}
pub(super) use reads_data;

impl Data {
    /// Takes the three keys out of an operation's object; `None` if it has none of them.
    pub(super) fn take_from(object: &mut Map<String, Value>) -> Result<Option<Self>, Error> {
        let mut take = |key: &str| match object.remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(Error::invalid(format_args!("`{key}` must be a string"))),
        };
        let (file, bytes, text) = (take("file")?, take("bytes")?, take("text")?);
        let bytes = match (bytes, text) {
            (Some(_), Some(_)) => return Err(Error::invalid("give `bytes` or `text`, not both")),
            (Some(bytes), None) => Some(
                STANDARD
                    .decode(bytes)
                    .map_err(|cause| Error::invalid(format_args!("`bytes` is not base64: {cause}")))?,
            ),
            (None, text) => text.map(String::into_bytes),
        };
        Ok((file.is_some() || bytes.is_some()).then_some(Self { file, bytes }))
    }

    pub(super) fn is_given(&self) -> bool {
        self.file.is_some() || self.bytes.is_some()
    }

    pub(super) fn bytes(&self) -> Result<&[u8], Error> {
        self.bytes.as_deref().ok_or_else(|| match &self.file {
            Some(file) => Error::invalid(format_args!("the host has not supplied the bytes of {file}")),
            None => Error::invalid("this operation needs `file`, `bytes` or `text`"),
        })
    }

    /// What to call the data in an error.
    pub(super) fn name<'a>(&'a self, otherwise: &'a str) -> &'a str {
        self.file.as_deref().unwrap_or(otherwise)
    }
}

pub(super) fn base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

impl serde::Serialize for Data {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(file) = &self.file {
            map.serialize_entry("file", file)?;
        }
        if let Some(bytes) = &self.bytes {
            map.serialize_entry("bytes", &base64(bytes))?;
        }
        map.end()
    }
}

impl Op {
    /// The file whose bytes the host must [`supply`](Self::supply) before this can be applied.
    pub fn file(&self) -> Option<&str> {
        self.operation().data().filter(|data| data.bytes.is_none())?.file.as_deref()
    }

    /// Gives the operation the bytes that it reads. One that reads none ignores them.
    pub fn supply(&mut self, bytes: Vec<u8>) {
        if let Some(data) = self.operation_mut().data_mut() {
            data.bytes = Some(bytes);
        }
    }
}

//! Core's errors on their way to JavaScript. The YAML module compiles this file too.

use wallwalk_core::{Error, Refusal};
use wasm_bindgen::JsValue;

/// Thrown as the string `kind:message`, which the typed layer makes into a `WallwalkError`.
pub struct Fault(Error);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for Fault {
    fn from(why: Refusal) -> Self {
        Self(why.into())
    }
}

impl From<Fault> for JsValue {
    fn from(Fault(error): Fault) -> Self {
        let kind = match error {
            Error::Refused(_) => "refused",
            Error::Limit(_) => "limit",
            Error::Format(_) => "format",
            _ => "invalid",
        };
        format!("{kind}:{error}").into()
    }
}

//! Files that people write in YAML or JSON, checked and turned into JSON.

#[path = "../../src/fault.rs"]
mod fault;

use wallwalk_core::build::Blueprint;
use wallwalk_core::{Catalogue, files};
use wasm_bindgen::prelude::*;

use fault::Fault;

/// A catalogue in its JSON form.
#[wasm_bindgen(js_name = readCatalogue)]
pub fn read_catalogue(name: &str, bytes: &[u8]) -> Result<String, Fault> {
    Ok(Catalogue::read(name, bytes)?.to_json())
}

/// Any document.
#[wasm_bindgen(js_name = readDocument)]
pub fn read_document(name: &str, bytes: &[u8]) -> Result<String, Fault> {
    Ok(files::document(name, bytes)?.to_string())
}

/// A blueprint in its JSON form.
#[wasm_bindgen(js_name = readBlueprint)]
pub fn read_blueprint(name: &str, bytes: &[u8]) -> Result<String, Fault> {
    Ok(Blueprint::read(name, bytes)?.to_json())
}

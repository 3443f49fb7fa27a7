//! The native classes. The addon's GDScript extends them with the typed calls that wrap operations.

mod core;
mod editor;
mod export;
mod keys;
mod mesher;
mod meshes;
mod shapes;
mod variant;
mod walker;

use godot::prelude::*;

/// `Wallwalk.NOWHERE`: no place.
const NOWHERE: Vector3 = Vector3::INF;

struct Extension;

// SAFETY: the library runs no code before or after Godot's calls, and each thread that it starts is joined when
// its owner is freed.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {}

#[inline]
fn wide(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

#[inline]
fn narrow(metres: [f64; 3]) -> Vector3 {
    Vector3::from_array(metres.map(|metres| metres as real))
}

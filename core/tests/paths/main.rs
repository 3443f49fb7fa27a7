//! Searches, flow fields and their checks, against a plain Dijkstra over `step`.

mod goals;
mod memory;
mod outside;
mod properties;
mod reference;
mod scene;
mod sieges;
mod stored_moves;
mod taut;

//! Searches, flow fields and their checks, against a plain Dijkstra over `step`.

mod goals;
mod outside;
mod properties;
mod reference;
mod scene;
mod sieges;

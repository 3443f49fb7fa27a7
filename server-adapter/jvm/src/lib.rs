//! The native methods of the Java class `wallwalk.Native`. They turn values into core's types and back.
//!
//! Java holds each Rust object as a `long`, which arrives here as a reference or a `Box`. That is sound because
//! of `wallwalk.Handle`: it frees an object once, never during a call, and lets only one call at a time reach an
//! object that is taken as `&mut`.

const _: () = assert!(size_of::<usize>() == 8, "a reference must have the size of a Java long");

#[macro_use]
mod bridge;
mod entities;
mod facts;
mod game;
mod host;
mod loader;
mod path;
mod sight;
mod walk;
mod world;
mod zone;

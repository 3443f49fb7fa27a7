//! Wallwalk for Godot 4: one library with two faces over one table of worlds.
//!
//! [`gd`] holds the native classes that the addon's GDScript extends, and [`abi`] the C functions that its C#
//! calls. Both offer `apply`, and a direct call for what is asked thousands of times a frame.

mod abi;
mod direct;
mod frame;
mod gd;
mod refusals;
mod worlds;

//! The project's tasks. Nothing here links core, so they start even when core does not compile.

pub mod bench;
pub mod dist;
pub mod godot;
pub mod golden;
pub mod jvm;
mod server;
pub mod shell;
mod table;
pub mod test;
pub mod tools;
pub mod web;

//! The project's tasks.

pub mod bench;
pub mod cross;
pub mod dist;
pub mod generate;
pub mod godot;
pub mod golden;
pub mod jvm;
mod server;
pub mod shell;
mod table;
pub mod test;
pub mod tools;
pub mod web;

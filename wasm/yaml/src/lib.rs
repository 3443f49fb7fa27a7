//! The main module's file readers once more, on a core that reads YAML too.

#[path = "../../src/fault.rs"]
mod fault;
#[path = "../../src/files.rs"]
mod files;

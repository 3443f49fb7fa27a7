//! Every call as data: one [`Op`], one [`Answer`], and [`apply`].
//!
//! Scenarios are lists of operations, and each binding's typed methods are thin wrappers over them. Heights and
//! points are in metres here, and kinds, materials and bodies go by name.
//!
//! ```
//! use wallwalk_core::{Catalogue, op::Session};
//! let mut session = Session::new(Catalogue::builtin());
//! session.apply_json(r#"{"op": "flat", "height": 1}"#)?;
//! let answer = session.apply_json(r#"{"op": "place", "kind": "wall", "at": [5, 0, 9]}"#)?;
//! assert_eq!(answer.to_json(), r#"{"ok":false,"why":"unsupported"}"#);
//! # Ok::<(), wallwalk_core::Error>(())
//! ```

#![allow(unreachable_pub, reason = "arguments and answers are public through `Op` and the schema")]

#[macro_use]
mod declare;

mod answer;
mod calls;
mod characters;
mod costs;
mod data;
mod events;
mod guard;
mod json;
mod lenient;
mod requests;
mod scenario;
#[cfg(feature = "schema")]
mod schema;
mod session;
mod values;

pub use answer::Answer;
pub use calls::Op;
pub use costs::read_costs;
pub use events::event_answer;
pub use json::MAX_OP_BYTES;
pub use requests::request_answer;
pub use scenario::{Entry, MAX_ENTRIES, SCENARIO_VERSION, Scenario};
#[cfg(feature = "schema")]
pub use schema::schema;
pub use session::{Memory, Session, apply};

/// What a file in `calls` needs.
mod prelude {
    pub(super) use alloc::string::String;
    pub(super) use alloc::vec::Vec;

    pub(super) use super::data::{Bytes, Data};
    pub(super) use super::declare::{Form, Operation};
    pub(super) use super::session::Context;
    pub(super) use super::values::*;
    pub(super) use crate::{Access, Direction, Error, Refusal, Tile, Turns, Voxel, VoxelBox};
}

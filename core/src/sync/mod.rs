//! Building together: the [`host`] of a zone, the replica that predicts, and the messages between them.
//!
//! Nothing here does I/O or reads a clock. A client hands a [`Replica`] the bytes that arrive and the time, and
//! sends the bytes that it gives back. The transport may lose, repeat and reorder messages.
//!
//! ```
//! use wallwalk_core::sync::{Replica, ReplicaOptions, Status};
//! use wallwalk_core::{Catalogue, World, Zone};
//!
//! let mut shown = Zone::new(World::new(Catalogue::builtin()));
//! let mut replica = Replica::new(shown.world().catalogue(), ReplicaOptions::default())?;
//! // Each frame: `replica.receive(&bytes)` for what has arrived, and then
//! let hello = replica.update(&mut shown, 0);
//! assert!(hello.is_some() && replica.status() == Status::Joining);
//! # Ok::<(), wallwalk_core::Error>(())
//! ```

mod backoff;
mod changes;
pub mod host;
mod inbox;
mod mirror;
mod notice;
mod pending;
mod rates;
mod renames;
mod replica;
mod request;
mod route;
mod show;
pub mod wire;

pub use changes::{Changes, Checkpoint, PieceChange};
pub use notice::{Notice, Status};
pub use pending::{Asked, MAX_PENDING, TIMEOUT_MS};
pub use rates::{Limiter, Rates};
pub use renames::{is_predicted, predicted_id};
pub use replica::{Replica, ReplicaOptions, SILENCE_MS};
pub use request::{Outcome, Request};
pub use route::{Permit, is_address};
pub use wire::{Farewell, PROTOCOL_VERSION};

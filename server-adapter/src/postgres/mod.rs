//! One world on many machines: each zone is a process, and PostgreSQL keeps them all and settles whose turn it is.
//!
//! - **One writer.** A zone is run by the process whose session holds its advisory lock. Every write goes through that
//!   session, and is also fenced by the zone's row, whose `epoch` rises with each takeover.
//! - **One home.** A player has one row in `homes`, which only the zone that it names may change. A hand-over changes it
//!   in the transaction that saves the tick, and moves the profile along.
//! - **No zone talks to another.** Ten times a second each reads what its neighbours have written.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//! use wallwalk_core::{Catalogue, Place, TerrainBox, Tile, World};
//! use wallwalk_server::host::{Guests, Host, HostOptions};
//! use wallwalk_server::net::{Server, ServerOptions};
//! use wallwalk_server::postgres::{Database, Standby};
//! use wallwalk_server::{Zone, ZoneOptions};
//!
//! let server = Server::bind(ServerOptions::default())?;
//! let standby = Standby::new(&Database::new("postgres://game@localhost/world")?, "east")?;
//! let mut world = World::new(Catalogue::builtin());
//! world.load(&TerrainBox::flat(Tile::new(-256, -256), Tile::new(255, 255), 255)?)?;
//! let ground = wallwalk_core::Zone::new(world);
//! standby.check(&ground)?;
//! standby.run(server, &ground, |zone| {
//!     let zone = Zone::new(zone, ZoneOptions::default())?;
//!     let host = Host::new(zone, Guests::at(Place::new(4, 4, 255)), HostOptions::default())?;
//!     Ok((host, |_: &mut Host, _| ControlFlow::Continue(())))
//! })?;
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

mod atlas;
mod database;
mod define;
mod desk;
mod frontier;
mod homes;
mod keeper;
mod link;
mod lock;
mod open;
mod reader;
mod schema;
mod standby;
mod strip;
mod tls;
mod transfer;
mod watch;
mod writer;

pub use atlas::{MAX_ZONES, ZoneInfo};
pub use database::Database;
pub(crate) use frontier::{Frontier, Whereabouts};
pub use standby::Standby;
pub use transfer::{MoveIn, Moved};

use crate::store::Failure;

/// Why something could not be done with a database. It never holds the password.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct DatabaseError {
    cause: String,
    is_other_terrain: bool,
}

impl DatabaseError {
    /// As [`StoreError::is_other_terrain`](crate::store::StoreError::is_other_terrain).
    pub fn is_other_terrain(&self) -> bool {
        self.is_other_terrain
    }

    fn new(what: impl std::fmt::Display, cause: Failure) -> Self {
        Self {
            cause: format!("{what}: {cause}"),
            is_other_terrain: cause.is::<crate::store::ground::OtherTerrain>(),
        }
    }
}

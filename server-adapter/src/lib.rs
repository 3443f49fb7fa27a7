//! Wallwalk for game servers: the tick, workers, metrics, a store and a network server.

mod buckets;
pub mod host;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "postgres")]
pub mod postgres;
#[cfg(feature = "store")]
pub mod store;
mod zone;

pub use buckets::HISTOGRAM_BUCKETS;
pub use zone::{Finished, MAX_PENDING, MAX_WORKERS, TickReport, Ticket, Zone, ZoneOptions};

//! Where a body can stand, and where it can step from there.

mod body;
mod ground;
mod scan;
mod step;
mod walker;
mod wide;

pub use body::{Body, BodyId, MAX_BODIES, MAX_BODY_HEIGHT, MAX_BODY_WIDTH, Mover};
pub(crate) use scan::{Scanner, Stand, Table, Traits};
pub use walker::{ROUGH_HEIGHT, Surface, Walker};

//! The catalogue of kinds and materials, and the rasterizer.
//!
//! A [`Kind`] is a shape that can be built, and a [`Material`] says how strong it is. A [`Catalogue`] holds both,
//! with every kind's [`Cell`]s worked out once for each quarter turn.

pub(crate) mod builtin;
mod catalogue;
mod cell;
mod kind;
mod likeness;
pub mod limits;
mod material;
pub(crate) mod raster;

pub use catalogue::Catalogue;
pub(crate) use catalogue::find_material;
pub use cell::{Band, Cell};
pub use kind::{Blocks, Kind, KindId};
pub(crate) use likeness::Likeness;
pub use material::{Bearing, Material, MaterialId};

//! Reading, checking and rasterizing catalogues.

mod errors;
mod files;
mod kinds;

//! The build ghost.

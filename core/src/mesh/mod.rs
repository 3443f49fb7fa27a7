//! Geometry to draw.

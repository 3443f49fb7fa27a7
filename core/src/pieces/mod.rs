//! The catalogue of kinds and materials, and the rasterizer.

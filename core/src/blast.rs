//! Blast damage that walls shield from.

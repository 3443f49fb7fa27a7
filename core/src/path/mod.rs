//! Searching for ways over all levels.

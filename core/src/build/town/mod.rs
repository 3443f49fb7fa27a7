//! Towns from a table of buildings.

//! Who sees whom, cached.

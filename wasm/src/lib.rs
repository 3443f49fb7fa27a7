//! Wallwalk for browsers, workers and Node.

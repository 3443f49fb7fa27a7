//! Water, shelter and fire.

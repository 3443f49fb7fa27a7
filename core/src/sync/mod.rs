//! Messages and the predicting replica, with no I/O.

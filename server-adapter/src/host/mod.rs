//! The server's side of replication, with no I/O.

//! `wallwalk serve`, started as a user starts it, and joined over its own loopback port.

mod admin;
mod config;
mod crash;
mod crash_kits;
mod crash_streaming;
mod flags;
mod harness;
mod restarts;
mod sockets;
// These start PostgreSQL as another user, and freeze processes with SIGSTOP.
#[cfg(unix)]
mod zones;

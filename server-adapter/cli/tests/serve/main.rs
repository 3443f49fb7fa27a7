//! `wallwalk serve`, started as a user starts it, and joined over its own loopback port.

#![cfg(unix)]

mod admin;
mod config;
mod crash;
mod crash_kits;
mod crash_streaming;
mod flags;
mod harness;
mod restarts;
mod sockets;
mod zones;

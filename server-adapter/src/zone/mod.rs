//! The zone that a game server owns on its tick thread.

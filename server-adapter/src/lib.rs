//! Wallwalk for game servers: the tick, workers, metrics, a store and a network server.

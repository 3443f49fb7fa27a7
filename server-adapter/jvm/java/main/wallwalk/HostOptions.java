package wallwalk;

import java.nio.file.Path;
import java.util.List;

/** How a host shares its zone. */
public final class HostOptions {
    final Args args;

    private HostOptions(Args args) {
        this.args = args;
    }

    /** The defaults, and no database. */
    public HostOptions() {
        this(Args.NONE);
    }

    /**
     * {@return a copy that is ticked this often, which is the host's only clock}
     *
     * @param ticks 20 by default
     */
    public HostOptions withTicksPerSecond(int ticks) {
        return new HostOptions(args.with("ticks_per_second", ticks));
    }

    /**
     * {@return a copy in which a player holds the chunks up to this many away}
     *
     * @param chunks 4 by default
     */
    public HostOptions withView(int chunks) {
        return new HostOptions(args.with("view", chunks));
    }

    /**
     * {@return a copy with the most players at once}
     *
     * @param players 256 by default
     */
    public HostOptions withMaxPlayers(int players) {
        return new HostOptions(args.with("max_players", players));
    }

    /**
     * {@return a copy with the most that one client is sent in a tick}
     *
     * @param bytes 32,768 by default
     */
    public HostOptions withBytesPerTick(int bytes) {
        return new HostOptions(args.with("bytes_per_tick", bytes));
    }

    /**
     * {@return a copy with the most that all clients together are sent of new chunks in a tick}
     *
     * @param bytes 131,072 by default
     */
    public HostOptions withChunkBytesPerTick(int bytes) {
        return new HostOptions(args.with("chunk_bytes_per_tick", bytes));
    }

    /**
     * {@return a copy with the longest message to a client}
     *
     * @param bytes 16,384 by default; over UDP, what fits a datagram
     */
    public HostOptions withMaxMessage(int bytes) {
        return new HostOptions(args.with("max_message", bytes));
    }

    /**
     * {@return a copy with the most requests that a player may make in a second}
     *
     * @param placements 5 by default
     * @param removals 10 by default
     * @param changes all other changes of a piece together; 10 by default
     * @param steps 15 by default
     */
    public HostOptions withRates(int placements, int removals, int changes, int steps) {
        return new HostOptions(args.with("rates", List.of(placements, removals, changes, steps)));
    }

    /**
     * {@return these options, with so many other requests a second for each player}
     *
     * @param attacks 4 by default
     * @param digs 4 by default
     * @param messages the game's own; 10 by default
     */
    public HostOptions withOtherRates(int attacks, int digs, int messages) {
        return new HostOptions(args.with("other_rates", List.of(attacks, digs, messages)));
    }

    /**
     * {@return a copy that keeps pieces, claims and terrain edits in a SQLite file} No client then hears of a
     * change until it is durable. Load the terrain first: a file that exists replaces the zone's pieces and
     * claims, and puts back the edits. It is refused if a chunk that it was last opened on differs or
     * is missing.
     *
     * @param file made if it does not exist
     */
    public HostOptions withDatabase(Path file) {
        return new HostOptions(args.with("database", file.toString()));
    }

    /**
     * {@return a copy that opens the database on whatever terrain is loaded, and expects that from then on}
     * Pieces stay where they are, and a chunk that has been edited stays as it was edited.
     *
     * @param accepts off by default
     */
    public HostOptions withAcceptTerrain(boolean accepts) {
        return new HostOptions(args.with("accept_terrain", accepts));
    }
}

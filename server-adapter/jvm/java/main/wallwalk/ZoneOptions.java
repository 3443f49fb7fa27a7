package wallwalk;

import java.util.Objects;

/** How a zone is set up. */
public final class ZoneOptions {
    final Catalogue catalogue;
    final Args args;

    private ZoneOptions(Catalogue catalogue, Args args) {
        this.catalogue = catalogue;
        this.args = args;
    }

    /** The built-in catalogue, and the server's usual workers and budgets. */
    public ZoneOptions() {
        this(null, Args.NONE);
    }

    /**
     * {@return a copy with the game's own kinds and materials}
     *
     * @param own in place of the built-in one
     */
    public ZoneOptions withCatalogue(Catalogue own) {
        return new ZoneOptions(Objects.requireNonNull(own, "catalogue"), args);
    }

    /**
     * {@return a copy with this many threads for loads and searches}
     *
     * @param threads with 0, everything runs in the tick
     */
    public ZoneOptions withWorkers(int threads) {
        return new ZoneOptions(catalogue, args.with("workers", threads));
    }

    /**
     * {@return a copy with the most queued chunks that a tick takes in}
     *
     * @param chunks the rest wait
     */
    public ZoneOptions withChunksPerTick(int chunks) {
        return new ZoneOptions(catalogue, args.with("chunks_per_tick", chunks));
    }

    /**
     * {@return a copy with the most imported pieces that a tick takes in}
     *
     * @param pieces the rest wait
     */
    public ZoneOptions withPiecesPerTick(int pieces) {
        return new ZoneOptions(catalogue, args.with("pieces_per_tick", pieces));
    }
}

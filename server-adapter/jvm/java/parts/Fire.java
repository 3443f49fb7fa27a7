package wallwalk;

/** Fire in a zone. It burns and spreads in {@link Zone#tick}, with no randomness. */
public final class Fire {
    private final Zone zone;

    Fire(Zone zone) {
        this.zone = zone;
    }
}

package wallwalk;

import java.util.List;

/** Fire in a zone. It burns and spreads in {@link Zone#tick}, with no randomness. */
public final class Fire {
    private final Zone zone;

    Fire(Zone zone) {
        this.zone = zone;
    }

    /**
     * Lights a piece. Refused as {@code CANNOT_BURN}, {@code PROTECTED} or {@code GONE}.
     *
     * @param piece the piece
     * @return whether it was done
     */
    public Outcome<Boolean> ignite(PieceId piece) {
        return zone.ask(Args.op("ignite").with("piece", piece)).done();
    }

    /**
     * Puts out the pieces with a cell in some voxels.
     *
     * @param voxels where the water goes
     * @return how many were put out
     */
    public int douse(List<Voxel> voxels) {
        return zone.ask(Args.op("douse").with("voxels", voxels)).get("out").integer();
    }

    /**
     * Puts out the pieces that are under open sky.
     *
     * @return how many were put out
     */
    public int rain() {
        return zone.ask(Args.op("rain")).get("out").integer();
    }

    /** {@return the pieces that are alight} */
    public List<PieceId> burning() {
        return zone.ask(Args.op("burning")).get("pieces").pieces();
    }
}

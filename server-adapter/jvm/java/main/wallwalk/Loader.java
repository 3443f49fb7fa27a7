package wallwalk;

import java.util.List;

/**
 * Queues work for a zone's workers. Later ticks take in the results under the zone's budgets, and report each
 * ticket in {@link Tick#finished}. A result that an edit has overtaken never replaces the newer state.
 */
public final class Loader {
    private final Zone zone;

    Loader(Zone zone) {
        this.zone = zone;
    }

    /**
     * {@return the ticket of a job that decodes and loads a chunk}
     *
     * @param at the chunk's address
     * @param bytes the encoded chunk, with or without zlib
     * @param revision the game's count of its changes
     */
    public long loadChunk(ChunkAddress at, byte[] bytes, long revision) {
        return zone.handle.use(pointer -> Native.queueChunk(pointer, at.x(), at.y(), at.z(), bytes, revision));
    }

    /**
     * {@return the ticket of a job that loads a box}
     *
     * @param voxels the box
     */
    public long load(Voxels voxels) {
        return voxels.load(zone, true);
    }

    /**
     * {@return the ticket of a job that inserts many pieces} Their names are not kept. Another thread may call
     * this: the zone is free while it reads the list.
     *
     * @param pieces in any order
     */
    public long insert(List<Insertion> pieces) {
        List<?> ops = pieces.stream().map(piece -> Args.op("insert").with(piece.args).toMap()).toList();
        Handle read = new Handle.Exclusive("import", Native.readPieces(Native.utf8(Json.write(ops))),
                Native::freePieces);
        try {
            return zone.handle.use(pointer -> read.use(inserts -> Native.queuePieces(pointer, inserts)));
        } finally {
            read.close();
        }
    }

    /**
     * Drops a chunk's terrain at once, and any queued load that reaches into it. Its pieces stay.
     *
     * @param x the x of its tiles divided by 32, rounded down
     * @param y the same for y
     */
    public void unloadChunk(int x, int y) {
        zone.handle.use(pointer -> Native.unloadChunk(pointer, x, y));
    }

    /** {@return how many jobs have not ended} */
    public int pending() {
        return zone.handle.use(Native::pending);
    }
}

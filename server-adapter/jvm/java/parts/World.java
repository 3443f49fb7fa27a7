package wallwalk;

/**
 * The questions that a {@link Zone} and its {@link Snapshot} both answer.
 *
 * <p>After {@link #close}, every call throws {@link IllegalStateException}. An answer that needs an unloaded
 * column is refused as {@link Refusal#UNLOADED}.
 */
public abstract sealed class World implements AutoCloseable permits Zone, Snapshot {
    final Handle handle;

    World(Handle handle) {
        this.handle = handle;
    }

    /** {@return steps and paths for the default body and {@link Mover#ANYONE}} */
    public Walker walker() {
        return walker(BodyId.DEFAULT, Mover.ANYONE);
    }

    /**
     * {@return steps and paths for a body and a mover}
     *
     * @param body a registered body
     * @param mover whose doors it passes
     */
    public Walker walker(BodyId body, Mover mover) {
        return new Walker(this, body, mover);
    }

    /** {@return ray casts, batches of rays, and sight between bodies} */
    public Rays getRays() {
        return new Rays(this);
    }

    /** {@return shelter, rooms and floods} */
    public Elements getElements() {
        return new Elements(this);
    }

    /**
     * {@return whether nothing blocks the sight between two points, which is the same both ways}
     *
     * @param from one end
     * @param to the other end
     */
    public Outcome<Boolean> sight(Point from, Point to) {
        double clear = handle.use(world ->
                Native.sight(world, from.x(), from.y(), from.z(), to.x(), to.y(), to.z()));
        return clear < Native.REFUSED ? Outcome.of(clear == 1) : Outcome.refused(Native.refusal(clear));
    }

    /**
     * {@return the box round a piece's cells, or null if it is gone}
     *
     * @param piece the piece
     */
    public @Nullable Bounds bounds(PieceId piece) {
        return read(handle.use(world -> Native.pieceBounds(world, piece.key())))
                .orNull(box -> new Bounds(box.get(0).voxel(), box.get(1).voxel()));
    }

    /** {@return every piece's record, earliest placed first} */
    public List<Piece> records() {
        return records(null);
    }

    /**
     * {@return the records of the pieces with a cell in a box, earliest placed first}
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public List<Piece> recordsIn(Voxel from, Voxel to) {
        return records(Native.corners(from, to));
    }

    /** {@return how many pieces stand} */
    public int pieceCount() {
        return handle.use(Native::pieceCount);
    }

    /**
     * {@return whether a column's terrain is loaded}
     *
     * @param at the column
     */
    public boolean isLoaded(Tile at) {
        return handle.use(world -> Native.isLoaded(world, at.x(), at.y()));
    }

    /**
     * {@return the revision that {@link Terrain#patch} needs, or null if no such chunk is loaded} Each patch or
     * edit in the chunk adds one.
     *
     * @param at the address that it was loaded under
     */
    public @Nullable Long chunkRevision(ChunkAddress at) {
        long[] revision = handle.use(world -> Native.chunkRevision(world, at.x(), at.y(), at.z()));
        return revision.length == 0 ? null : revision[0];
    }

    /**
     * {@return a square box of terrain with its edits, as {@link Terrain#loadChunk} reads it} It has the
     * game's block ids. Refused as {@code UNLOADED}.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public Outcome<byte[]> encodeTerrain(Voxel from, Voxel to) {
        byte[] bytes = handle.use(world -> Native.encodeTerrain(world, Native.corners(from, to)));
        return bytes == null ? Outcome.refused(Refusal.UNLOADED) : Outcome.of(bytes);
    }

    /**
     * {@return the pieces in a box, as a blueprint}
     *
     * @param name what to call it
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public Blueprint capture(String name, Voxel from, Voxel to) {
        Answer answer = ask(Args.op("capture").with("name", name).with("from", from).with("to", to));
        return Blueprint.of(Native.utf8(answer.get("text").text()));
    }

    /** {@return the catalogue as JSON, which a client must have to join} */
    public Catalogue catalogue() {
        return new Catalogue("catalogue.json", handle.use(Native::catalogue));
    }

    /**
     * {@return all but the ground that the game loads, for {@link Zone#restore}} A snapshot's save has no entities,
     * claims or rules.
     */
    public byte[] save() {
        return handle.use(Native::save);
    }

    /** {@return a hash of the state, equal on every target} A snapshot's leaves out entities and claims. */
    public long hash() {
        return Long.parseUnsignedLong(ask(Args.op("hash")).get("hash").text(), 16);
    }

    /** {@return how many ticks have run} */
    public long ticks() {
        return handle.use(Native::ticks);
    }

    /** {@return the native memory that it takes, which the collector cannot see} */
    public Usage usage() {
        long[] counts = handle.use(Native::usage);
        return new Usage(counts[0], counts[1], counts[2], counts[3], counts[4]);
    }

    /**
     * Frees the native memory, once the calls under way on other threads have returned. A zone joins its
     * workers. Closing twice does nothing.
     */
    @Override
    public void close() {
        handle.close();
    }

    private List<Piece> records(int @Nullable [] corners) {
        long[] numbers = handle.use(world -> Native.records(world, corners));
        List<Kind> kinds = kinds();
        List<Material> materials = materials();
        Piece[] pieces = new Piece[numbers.length / Piece.NUMBERS];
        for (int index = 0; index < pieces.length; index++) {
            pieces[index] = Piece.read(numbers, index * Piece.NUMBERS, kinds, materials);
        }
        return List.of(pieces);
    }

    Answer ask(Args op) {
        // Raw bytes go beside the JSON, to save a trip through base64.
        return read(run(Native.utf8(op.without("bytes").toString()), (byte[]) op.get("bytes")));
    }

    Answer read(byte[] json) {
        return new Answer(Json.read(Native.text(json)), this);
    }

    abstract byte[] run(byte[] op, byte[] data);
}

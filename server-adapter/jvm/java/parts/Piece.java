package wallwalk;

class Piece {
    /** How many numbers {@code Native.records} gives for each piece. */
    static final int NUMBERS = 7;

    private static final DamageState[] STATES = DamageState.values();

    /** Reads the piece that begins at an index of those numbers. facts.rs has their layout. */
    static Piece read(long[] all, int at, List<Kind> kinds, List<Material> materials) {
        long parts = all[at + 5];
        int flags = (int) (parts >>> 48);
        Voxel origin = new Voxel((int) all[at + 2], (int) (all[at + 2] >> 32), (int) all[at + 3]);
        Door door = new Door((flags & 1 << 7) != 0, (flags & 1 << 8) != 0 ? Access.OWNER : Access.PUBLIC);
        return new Piece(new PieceId(all[at]), kinds.get((char) parts).name(),
                materials.get((char) (parts >> 16)).name(), origin, flags >> 9 & 3,
                (flags & 1 << 5) != 0 ? all[at + 1] : null, (int) (all[at + 3] >> 32), (int) all[at + 4],
                STATES[flags >> 11], (char) (parts >> 32) / 1000.0, (flags & 1) != 0, (flags & 1 << 1) != 0,
                (flags & 1 << 2) != 0, (flags & 1 << 3) != 0, (flags & 1 << 6) != 0 ? door : null,
                all[at + 4] >>> 32, (flags & 1 << 4) != 0, (int) all[at + 6], all[at + 6] >>> 32 != 0);
    }

    Placement placement() {
        Placement placement = new Placement(kind, at).withTurns(turns).withMaterial(material)
                .withAnchored(isAnchored).withProtected(isProtected);
        return owner == null ? placement : placement.withOwner(owner);
    }
}

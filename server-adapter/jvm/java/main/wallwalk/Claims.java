package wallwalk;

import java.util.List;

/** A zone's claims. One that overlaps another owner's is refused as {@code DENIED}. */
public final class Claims {
    private final Zone zone;

    Claims(Zone zone) {
        this.zone = zone;
    }

    /**
     * Claims whole columns.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param owner a player or a group
     * @return the claim's id
     */
    public Outcome<Long> claim(Tile from, Tile to, long owner) {
        return add(from, to, owner);
    }

    /**
     * Claims a box.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param owner a player or a group
     * @return the claim's id
     */
    public Outcome<Long> claim(Voxel from, Voxel to, long owner) {
        return add(from, to, owner);
    }

    /**
     * Gives a claim up.
     *
     * @param claim the claim's id
     * @return whether it was done
     */
    public Outcome<Boolean> unclaim(long claim) {
        return zone.ask(Args.op("unclaim").with("claim", claim)).done();
    }

    /** {@return every claim} */
    public List<Claim> all() {
        return zone.ask(Args.op("claims")).get("claims").list(Claim::read);
    }

    private Outcome<Long> add(Object from, Object to, long owner) {
        Args op = Args.op("claim").with("from", from).with("to", to).with("owner", owner);
        return zone.ask(op).outcome("claim", Answer::id);
    }
}

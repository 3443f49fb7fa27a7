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
     * Puts in a claim under the id that the game's own database states.
     * Refused as {@code TAKEN} if that is in use.
     *
     * @param claim as {@link #all} gave it
     * @return whether it was done
     */
    public Outcome<Boolean> insert(Claim claim) {
        int[] corners = Native.corners(claim.from(), claim.to());
        return Native.done(
                zone.handle.use(pointer -> Native.insertClaim(pointer, claim.id(), corners, claim.owner())));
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

    /**
     * {@return the claims that share a voxel with a box}
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public List<Claim> within(Voxel from, Voxel to) {
        int[] corners = Native.corners(from, to);
        return zone.read(zone.handle.use(pointer -> Native.claimsIn(pointer, corners))).list(Claim::read);
    }

    private Outcome<Long> add(Object from, Object to, long owner) {
        Args op = Args.op("claim").with("from", from).with("to", to).with("owner", owner);
        return zone.ask(op).outcome("claim", Answer::id);
    }
}

package wallwalk;

/** A zone's claims. One that overlaps another owner's is refused as {@code DENIED}. */
public final class Claims {
    private final Zone zone;

    Claims(Zone zone) {
        this.zone = zone;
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
        return Native.done(zone.handle.use(
                pointer -> Native.insertClaim(pointer, claim.id(), corners, claim.owner(), claim.lapsed())));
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
}

package wallwalk;

class Claim {
    /**
     * A claim that is kept.
     *
     * @param id the claim's id
     * @param from its least voxel
     * @param to its greatest voxel
     * @param owner the player or group that owns it
     */
    public Claim(long id, Voxel from, Voxel to, long owner) {
        this(id, from, to, owner, false);
    }
}

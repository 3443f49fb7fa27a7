package wallwalk;

/**
 * An area where only its owner builds.
 *
 * @param id for {@link Claims#unclaim}
 * @param from its least corner
 * @param to its greatest corner, inclusive
 * @param owner a player or a group
 */
public record Claim(long id, Voxel from, Voxel to, long owner) {
    static Claim read(Answer answer) {
        return new Claim(
                answer.get("claim").id(), answer.get("from").voxel(), answer.get("to").voxel(),
                answer.get("owner").id());
    }
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/** Something that happened in a zone. A later release may add kinds, so this is not sealed. */
public interface Event {
    /** What damaged a piece. */
    enum Cause {
        /** {@link Zone#damage}, or a mob. */
        ATTACK,
        /** {@link Zone#blast}. */
        BLAST,
        /** Burning. */
        FIRE,
        /** A piece that fell on it. */
        DEBRIS
    }

    /**
     * A piece was placed or inserted.
     *
     * @param piece its id
     */
    record Placed(PieceId piece) implements Event {}

    /**
     * A piece was taken away.
     *
     * @param piece its last record
     */
    record Removed(Piece piece) implements Event {}

    /**
     * A piece lost HP.
     *
     * @param piece its id
     * @param amount how much
     * @param hp what is left
     * @param cause what did it
     * @param by the attacker's id, or the key of the piece that fell on it
     */
    record Damaged(PieceId piece, int amount, int hp, Cause cause, @Nullable Long by) implements Event {}

    /**
     * A piece got HP back.
     *
     * @param piece its id
     * @param hp what it has now
     */
    record Repaired(PieceId piece, int hp) implements Event {}

    /**
     * A piece became intact, damaged or critical.
     *
     * @param piece its id
     * @param state its new state
     */
    record StateChanged(PieceId piece, DamageState state) implements Event {}

    /**
     * A piece changed its material.
     *
     * @param piece its id
     * @param material the new one's name
     */
    record Upgraded(PieceId piece, String material) implements Event {}

    /**
     * A piece lost its last HP.
     *
     * @param piece its last record
     * @param cause what did it
     * @param by the attacker's id, or the key of the piece that fell on it
     */
    record Destroyed(Piece piece, Cause cause, @Nullable Long by) implements Event {}

    /**
     * A doomed piece fell.
     *
     * @param piece its last record
     */
    record Collapsed(Piece piece) implements Event {}

    /**
     * A piece's stability changed.
     *
     * @param piece its id
     * @param stability from 0, which is doomed, to 1
     */
    record StabilityChanged(PieceId piece, double stability) implements Event {}

    /**
     * A door or a hatch changed.
     *
     * @param piece its id
     * @param door its new state
     */
    record DoorChanged(PieceId piece, Door door) implements Event {}

    /**
     * A piece caught fire.
     *
     * @param piece its id
     */
    record Ignited(PieceId piece) implements Event {}

    /**
     * A piece stopped burning.
     *
     * @param piece its id
     */
    record PutOut(PieceId piece) implements Event {}

    /**
     * Something else in a piece's record changed.
     *
     * @param piece its id
     */
    record Changed(PieceId piece) implements Event {}

    /**
     * Terrain was loaded or edited.
     *
     * @param from the least corner
     * @param to the greatest corner, inclusive
     */
    record TerrainChanged(Voxel from, Voxel to) implements Event {}

    /**
     * Terrain was unloaded.
     *
     * @param from the least corner
     * @param to the greatest corner, inclusive
     */
    record Unloaded(Voxel from, Voxel to) implements Event {}

    /** Anything may have changed: a save was restored, or too many events went untaken. */
    record Reset() implements Event {}

    /**
     * An entity lost its footing and found another.
     *
     * @param entity the entity's id
     * @param from where it stood
     * @param to where it stands
     * @param fell in metres; 0 if it was lifted
     */
    record Regrounded(long entity, Place from, Place to, double fell) implements Event {}

    /**
     * An entity has nowhere to stand.
     *
     * @param entity the entity's id
     * @param at where it was left
     */
    record Stranded(long entity, Place at) implements Event {}

    /**
     * A mob took a step.
     *
     * @param entity the entity's id
     * @param from where it stood
     * @param to where it stands
     */
    record Moved(long entity, Place from, Place to) implements Event {}

    /**
     * A mob reached its goal.
     *
     * @param entity the entity's id
     * @param at where it stands
     */
    record Arrived(long entity, Place at) implements Event {}

    /**
     * A mob found no way.
     *
     * @param entity the entity's id
     * @param at where it stands
     */
    record Stuck(long entity, Place at) implements Event {}

    /**
     * An area was claimed.
     *
     * @param claim the claim
     */
    record Claimed(Claim claim) implements Event {}

    /**
     * A claim was given up.
     *
     * @param claim the claim
     */
    record Unclaimed(Claim claim) implements Event {}
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/** What a client asks for. A later release may add kinds, so this is not sealed. */
public interface Request {
    /**
     * To build a piece.
     *
     * @param kind the kind's name
     * @param at its origin cell
     * @param turns its quarter turns
     * @param material the material's name
     * @param owner a group of the player's; null for the player
     */
    record Place(String kind, Voxel at, int turns, String material, @Nullable Long owner) implements Request {}

    /**
     * To take a piece away.
     *
     * @param piece which
     */
    record Remove(PieceId piece) implements Request {}

    /**
     * To turn a piece.
     *
     * @param piece which
     * @param turns its new quarter turns
     */
    record Rotate(PieceId piece, int turns) implements Request {}

    /**
     * To make a piece of another material.
     *
     * @param piece which
     * @param material the material's name
     */
    record Upgrade(PieceId piece, String material) implements Request {}

    /**
     * To mend a piece fully.
     *
     * @param piece which
     */
    record Repair(PieceId piece) implements Request {}

    /**
     * To open, close, lock or unlock.
     *
     * @param piece which
     * @param door its new state
     */
    record SetDoor(PieceId piece, Door door) implements Request {}

    /**
     * To take a step.
     *
     * @param direction where to
     */
    record Step(Direction direction) implements Request {}
}

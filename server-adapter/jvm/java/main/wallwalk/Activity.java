package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * What a mob is doing.
 *
 * @param state its state
 * @param target the piece that it attacks
 */
public record Activity(State state, @Nullable PieceId target) {
    /** A mob's state. */
    public enum State {
        /** It has no orders. */
        IDLE,
        /** It waits for a search. */
        PLANNING,
        /** It follows a path. */
        WALKING,
        /** It strikes a piece in its way. */
        ATTACKING,
        /** It has found no way. */
        STUCK
    }
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * The game's say in who joins and what they may do.
 *
 * <p>A hook runs inside a call to the {@link Host}, on that thread, and must not use the zone or the host. One
 * that throws counts as a no, and is logged to the {@link System.Logger} named {@code wallwalk}.
 */
@FunctionalInterface
public interface Game {
    /**
     * Says who a token stands for.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param token what the client sent, which nothing has checked
     * @return the player, or a refusal
     */
    Admission admit(World world, String token);

    /**
     * Says whether a request may go to the rules. Look for the kit here.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player the player's id
     * @param request what the player asks for
     * @return false to refuse it as {@link Refusal#VETOED}
     */
    default boolean allow(World world, long player, Request request) {
        return true;
    }

    /**
     * Tells that a request was carried out, straight after {@link #allow}. Charge the kit here.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player the player's id
     * @param request what the player asked for
     * @param piece the piece that was placed or changed; null for a step
     */
    default void done(World world, long player, Request request, @Nullable PieceId piece) {}

    /**
     * Tells that a player has left.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player who, and from where
     */
    default void left(World world, Entity player) {}
}

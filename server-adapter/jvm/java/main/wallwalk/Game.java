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
     * {@return the HP that a player's attack takes, if the rules let it land}
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player the player's id
     * @param piece what the player strikes
     * @param usual the rules' {@code attackDamage}
     */
    default int damage(World world, long player, PieceId piece, int usual) {
        return usual;
    }

    /**
     * Takes a message of the game's own, in its turn among the requests.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player the player's id
     * @param message what the client sent, which nothing has checked
     * @return a reply, or null
     */
    default byte @Nullable [] heard(World world, long player, byte[] message) {
        return null;
    }

    /**
     * Hands over the bytes that are kept for a player, straight after {@link #admit}.
     *
     * @param player the player's id
     * @param bytes what {@link #keep} last gave, or none
     */
    default void remember(long player, byte[] bytes) {}

    /**
     * Gives the game's own bytes for a player, such as a kit. It is asked straight after {@link #done}, {@link #heard} and
     * {@link #left}, and they are stored in the same transaction as the change.
     *
     * @param player the player's id
     * @return up to 64 KB, or null to leave them as they are
     */
    default byte @Nullable [] keep(long player) {
        return null;
    }

    /**
     * Tells that a request was carried out, straight after {@link #allow}. Charge the kit here.
     *
     * @param world the terrain and pieces as they are now, good until the hook returns
     * @param player the player's id
     * @param request what the player asked for
     * @param piece the piece that was placed, changed or struck, or the first of several; otherwise null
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

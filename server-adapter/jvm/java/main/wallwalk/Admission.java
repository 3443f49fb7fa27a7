package wallwalk;

import java.util.Objects;

/** A game's answer to a client's token. */
public final class Admission {
    final Object reply;

    private Admission(Object reply) {
        this.reply = reply;
    }

    /**
     * {@return the answer that lets a player in}
     *
     * @param player the id of the player's entity, and the owner of what the player builds
     * @param spawn where the player first appears, or the nearest place with a way out if it has none; not used if the
     *     game has spawned that entity itself
     */
    public static Admission accept(long player, Spawn spawn) {
        return new Admission(spawn.args.with("id", player).toMap());
    }

    /**
     * {@return the answer that lets a player in at the spawn, and not where the player last left}
     *
     * @param player the id of the player's entity
     * @param spawn where the player appears
     */
    public static Admission acceptAt(long player, Spawn spawn) {
        return new Admission(spawn.args.with("id", player).with("returns", false).toMap());
    }

    /**
     * {@return the answer that sends the client away}
     *
     * @param reason for the player to read
     */
    public static Admission refuse(String reason) {
        return new Admission(Objects.requireNonNull(reason, "reason"));
    }
}

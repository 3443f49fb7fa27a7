package wallwalk;

import java.util.Base64;

/** Takes the calls of game.rs to a {@link Game}. */
record Hooks(Game game) {
    /** Never throws, since an exception cannot pass through Rust. A null reply counts as "no". */
    byte[] call(long snapshot, byte[] question) {
        try (Snapshot world = new Snapshot(snapshot)) {
            return Native.utf8(Json.write(reply(world, world.read(question))));
        } catch (Throwable thrown) {
            System.getLogger("wallwalk").log(System.Logger.Level.ERROR, "a game's hook failed", thrown);
            return Native.utf8("null");
        }
    }

    private Object reply(World world, Answer question) {
        String hook = question.get("hook").text();
        if (hook.equals("admit")) {
            return game.admit(world, question.get("token").text()).reply;
        } else if (hook.equals("left")) {
            game.left(world, Entity.read(question));
            return kept(question.get("id").id()).toMap();
        }
        long player = question.get("player").id();
        if (hook.equals("remember")) {
            game.remember(player, question.get("bytes").bytes());
            return true;
        } else if (hook.equals("damage")) {
            return game.damage(world, player, question.get("piece").piece(), question.get("usual").integer());
        } else if (hook.equals("heard")) {
            byte[] reply = game.heard(world, player, question.get("bytes").bytes());
            return kept(player).withAny("reply", text(reply)).toMap();
        } else if (hook.equals("done")) {
            PieceId piece = question.get("piece").orNull(Answer::piece);
            game.done(world, player, Kinds.asked(question.get("request")), piece);
            return kept(player).toMap();
        }
        return question.has("request") && game.allow(world, player, Kinds.asked(question.get("request")));
    }

    private Args kept(long player) {
        return Args.NONE.withAny("keep", text(game.keep(player)));
    }

    private static String text(byte[] bytes) {
        if (bytes != null && bytes.length > 1 << 16) {
            throw new WallwalkException(bytes.length + " bytes are past the limit of 65536");
        }
        return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
    }
}

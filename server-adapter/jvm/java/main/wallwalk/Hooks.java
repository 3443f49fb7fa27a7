package wallwalk;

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
        } else if (hook.equals("done")) {
            PieceId piece = question.get("piece").orNull(Answer::piece);
            game.done(world, question.get("player").id(), Kinds.asked(question.get("request")), piece);
        } else {
            return question.has("request")
                    && game.allow(world, question.get("player").id(), Kinds.asked(question.get("request")));
        }
        return null;
    }
}

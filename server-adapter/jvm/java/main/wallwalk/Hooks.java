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
            game.done(world, question.get("player").id(), request(question.get("request")), piece);
        } else {
            return question.has("request")
                    && game.allow(world, question.get("player").id(), request(question.get("request")));
        }
        return null;
    }

    private static Request request(Answer asked) {
        PieceId piece = asked.get("piece").orNull(Answer::piece);
        return switch (asked.get("do").text()) {
            case "place" -> new Request.Place(
                    asked.get("kind").text(), asked.get("at").voxel(), asked.get("turns").integer(),
                    asked.get("material").text(), asked.get("owner").orNull(Answer::id));
            case "remove" -> new Request.Remove(piece);
            case "rotate" -> new Request.Rotate(piece, asked.get("turns").integer());
            case "upgrade" -> new Request.Upgrade(piece, asked.get("material").text());
            case "repair" -> new Request.Repair(piece);
            case "door" -> new Request.SetDoor(piece, Door.read(asked));
            default -> new Request.Step(Direction.values()[asked.get("dir").integer()]);
        };
    }
}

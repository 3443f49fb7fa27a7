package wallwalk;

/** Where a path ends. */
public final class Goal {
    final Args args;
    /** For the direct calls: which kind it is, then its numbers. */
    final double[] numbers;
    final long piece;

    private Goal(Args args, long piece, double... numbers) {
        this.args = args;
        this.numbers = numbers;
        this.piece = piece;
    }

    /**
     * {@return the goal of standing on a place}
     *
     * @param to the place
     */
    public static Goal place(Place to) {
        return new Goal(Args.NONE.with("to", to), 0, 0, to.x(), to.y(), to.height());
    }

    /**
     * {@return the goal of standing next to a place, with no wall between}
     *
     * @param to the place
     */
    public static Goal beside(Place to) {
        return new Goal(Args.NONE.with("beside", to), 0, 1, to.x(), to.y(), to.height());
    }

    /**
     * {@return the goal of standing near enough to touch a piece}
     *
     * @param piece the piece
     */
    public static Goal piece(PieceId piece) {
        return new Goal(Args.NONE.with("piece", piece), piece.key(), 2);
    }

    /**
     * {@return the goal of seeing a point from the body's eye}
     *
     * @param point what to see
     * @param range from at most this many metres
     */
    public static Goal sight(Point point, double range) {
        Args args = Args.NONE.with("see", point).with("range", range);
        return new Goal(args, 0, 3, point.x(), point.y(), point.z(), range);
    }

    /**
     * {@return the goal, for a mob's orders, of keeping beside an entity}
     *
     * @param entity whom to follow
     */
    public static Goal follow(long entity) {
        return new Goal(Args.NONE.with("follow", entity), entity, 4);
    }

    /**
     * {@return the goal, for a mob's orders, of keeping an entity in sight}
     *
     * @param entity whom to follow
     * @param range from at most this many metres
     */
    public static Goal follow(long entity, double range) {
        return new Goal(Args.NONE.with("follow", entity).with("range", range), entity, 4);
    }
}

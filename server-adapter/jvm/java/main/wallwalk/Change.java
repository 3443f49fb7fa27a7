package wallwalk;

import java.util.function.Function;

/**
 * One change to a piece, to make on an entity's behalf or in a batch. See {@link Zone#apply(Change)}.
 *
 * @param <T> what it gives if the rules allow it
 */
public final class Change<T> {
    final Args args;
    final Function<Answer, T> read;

    private Change(Args args, Function<Answer, T> read) {
        this.args = args;
        this.read = read;
    }

    /**
     * {@return the change that {@link Zone#place} makes}
     *
     * @param placement what and where
     */
    public static Change<Placed> place(Placement placement) {
        return new Change<>(Args.op("place").with(placement.args),
                answer -> new Placed(answer.get("id").piece(), answer.get("stability").number()));
    }

    /**
     * {@return the change that {@link Zone#insert} makes}
     *
     * @param insertion the piece
     */
    public static Change<PieceId> insert(Insertion insertion) {
        return new Change<>(Args.op("insert").with(insertion.args), answer -> answer.get("id").piece());
    }

    /**
     * {@return the change that {@link Zone#remove} makes}
     *
     * @param piece the piece
     */
    public static Change<Boolean> remove(PieceId piece) {
        return new Change<>(of("remove", piece), answer -> true);
    }

    /**
     * {@return the change that {@link Zone#damage} makes}
     *
     * @param piece the piece
     * @param hp how much
     */
    public static Change<Integer> damage(PieceId piece, int hp) {
        return new Change<>(of("damage", piece).with("hp", hp), Change::hp);
    }

    /**
     * {@return the change that {@link Zone#repair} makes}
     *
     * @param piece the piece
     * @param hp how much
     */
    public static Change<Integer> repair(PieceId piece, int hp) {
        return new Change<>(of("repair", piece).with("hp", hp), Change::hp);
    }

    /**
     * {@return the change that {@link Zone#upgrade} makes}
     *
     * @param piece the piece
     * @param material the material's name
     */
    public static Change<Double> upgrade(PieceId piece, String material) {
        return new Change<>(of("upgrade", piece).with("material", material), Change::stability);
    }

    /**
     * {@return the change that {@link Zone#rotate} makes}
     *
     * @param piece the piece
     * @param turns its new quarter turns
     */
    public static Change<Double> rotate(PieceId piece, int turns) {
        return new Change<>(of("rotate", piece).with("turns", turns), Change::stability);
    }

    /**
     * {@return the change that {@link Zone#setOpen} makes}
     *
     * @param piece the piece
     * @param isOpen its new state
     */
    public static Change<Boolean> setOpen(PieceId piece, boolean isOpen) {
        return new Change<>(of("door", piece).with("open", isOpen), answer -> true);
    }

    /**
     * {@return the change that {@link Zone#setAccess} makes}
     *
     * @param piece the piece
     * @param access who may open it
     */
    public static Change<Boolean> setAccess(PieceId piece, Access access) {
        return new Change<>(of("door", piece).with("access", access), answer -> true);
    }

    /**
     * {@return the change that {@link Zone#setProtected} makes}
     *
     * @param piece the piece
     * @param isProtected its new state
     */
    public static Change<Boolean> setProtected(PieceId piece, boolean isProtected) {
        return new Change<>(of("protect", piece).with("protected", isProtected), answer -> true);
    }

    /**
     * {@return the change that {@link Terrain#edit} makes}
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param block what each voxel becomes
     */
    public static Change<Boolean> terrain(Voxel from, Voxel to, Block block) {
        Args op = Args.op("terrain").with("from", from).with("to", to);
        return new Change<>(op.with("block", block.matter()).with("fill", block.fill()), answer -> true);
    }

    /**
     * {@return this change as an entity's} The zone then checks owners, claims and reach, and for damage names
     * the attacker in its events. Inserting, protecting and terrain are the game's alone.
     *
     * @param entity the entity's id
     */
    public Change<T> by(long entity) {
        return new Change<>(args.with("by", entity), read);
    }

    private static Args of(String op, PieceId piece) {
        return Args.op(op).with("piece", piece);
    }

    private static int hp(Answer answer) {
        return answer.get("hp").integer();
    }

    private static double stability(Answer answer) {
        return answer.get("stability").number();
    }
}

package wallwalk;

import java.util.function.Function;

/**
 * One change to a piece, to make on an entity's behalf or in a batch. See {@link Zone#apply(Op)}.
 *
 * @param <T> what it gives if the rules allow it
 */
public final class Change<T> extends Op<T> {
    private final Function<Answer, T> value;

    private Change(Args args, Function<Answer, T> value) {
        super(args, answer -> answer.outcome(value));
        this.value = value;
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
        boolean isUsual = block.equals(new Block(block.matter(), block.fill()));
        Args named = isUsual ? op : op.with("id", Args.unsigned(block.id()));
        return new Change<>(named.with("block", block.matter()).with("fill", block.fill()), answer -> true);
    }

    /**
     * {@return this change as an entity's} The zone then checks owners, claims and reach, and for damage names
     * the attacker in its events. Inserting, protecting and terrain are the game's alone.
     *
     * @param entity the entity's id
     */
    public Change<T> by(long entity) {
        return new Change<>(args.with("by", entity), value);
    }
}

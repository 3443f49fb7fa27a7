package wallwalk;

import java.util.Map;

/** How a town is built. */
public final class TownOptions {
    final Args args;

    private TownOptions(Args args) {
        this.args = args;
    }

    /** No owner, no protection, and the usual materials. */
    public TownOptions() {
        this(Args.NONE);
    }

    /**
     * {@return a copy with an owner}
     *
     * @param owner a player or a group
     */
    public TownOptions withOwner(long owner) {
        return new TownOptions(args.with("owner", owner));
    }

    /**
     * {@return a copy that takes no damage, and that players may not remove}
     *
     * @param isProtected false by default
     */
    public TownOptions withProtected(boolean isProtected) {
        return new TownOptions(args.with("protected", isProtected));
    }

    /**
     * {@return a copy that builds the table's words in other materials}
     *
     * @param materials from a word, such as {@code plaster}, to a material's name
     */
    public TownOptions withMaterials(Map<String, String> materials) {
        return new TownOptions(args.with("materials", Map.copyOf(materials)));
    }
}

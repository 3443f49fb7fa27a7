package wallwalk;

import org.jspecify.annotations.Nullable;

/** A named list of pieces. See {@link Zone#build}, which checks it, and {@link World#capture}. */
public final class Blueprint {
    final Args args;

    private Blueprint(Args args) {
        this.args = args;
    }

    /**
     * {@return a blueprint that the library ships}
     *
     * @param name {@code house}, {@code tower} or {@code castle}
     */
    public static Blueprint named(String name) {
        return new Blueprint(Args.NONE.with("name", name));
    }

    /**
     * {@return the game's own blueprint}
     *
     * @param file a YAML or JSON file's contents
     */
    public static Blueprint of(byte[] file) {
        return new Blueprint(Args.NONE.with("bytes", file.clone()));
    }

    /** {@return its file's contents, to keep; null for one that the library ships} */
    public byte @Nullable [] toBytes() {
        return args.get("bytes") instanceof byte[] bytes ? bytes.clone() : null;
    }
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/** A named list of pieces. See {@link Zone#build}, which checks it, and {@link World#capture}. */
public final class Blueprint {
    final Args args;
    final byte[] bytes;

    private Blueprint(Args args, byte[] bytes) {
        this.args = args;
        this.bytes = bytes;
    }

    /**
     * {@return a blueprint that the library ships}
     *
     * @param name {@code house}, {@code tower} or {@code castle}
     */
    public static Blueprint named(String name) {
        return new Blueprint(Args.NONE.with("name", name), null);
    }

    /**
     * {@return the game's own blueprint}
     *
     * @param file a YAML or JSON file's contents
     */
    public static Blueprint of(byte[] file) {
        return new Blueprint(Args.NONE, file.clone());
    }

    /** {@return its file's contents, to keep; null for one that the library ships} */
    public byte @Nullable [] toBytes() {
        return bytes == null ? null : bytes.clone();
    }
}

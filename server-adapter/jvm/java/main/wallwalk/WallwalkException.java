package wallwalk;

/** Bad input: NaN, an unknown name, a damaged file, or a job past a limit. The world is as it was. */
public final class WallwalkException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    WallwalkException(String cause) {
        super(cause);
    }
}

package wallwalk;

/**
 * The state of a door or a hatch.
 *
 * @param open whether it stands open
 * @param access who may open it
 */
public record Door(boolean open, Access access) {
    Args args() {
        return Args.NONE.with("open", open).with("access", access);
    }
}

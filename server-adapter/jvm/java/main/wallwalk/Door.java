package wallwalk;

/**
 * The state of a door or a hatch.
 *
 * @param open whether it stands open
 * @param access who may open it
 */
public record Door(boolean open, Access access) {
    static Door read(Answer answer) {
        return new Door(answer.is("open"), answer.get("access").word(Access.class));
    }
}

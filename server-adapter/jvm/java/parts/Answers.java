package wallwalk;

/** What the {@link Ops} give, where no other class stands for it. */
public final class Answers {
    private Answers() {}
}

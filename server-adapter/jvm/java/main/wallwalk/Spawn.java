package wallwalk;

import java.util.List;

/** How an entity enters a zone. */
public final class Spawn {
    final Args args;

    private Spawn(Args args) {
        this.args = args;
    }

    /**
     * The default body, in no group, opening doors.
     *
     * @param at where it stands
     */
    public Spawn(Place at) {
        this(Args.NONE.with("at", at));
    }

    /**
     * {@return a copy with another body}
     *
     * @param body a registered body
     */
    public Spawn withBody(BodyId body) {
        return new Spawn(args.with("body", body));
    }

    /**
     * {@return a copy that belongs to groups}
     *
     * @param groups the owners whose doors, claims and pieces it may use
     */
    public Spawn withGroups(List<Long> groups) {
        return new Spawn(args.with("groups", groups));
    }

    /**
     * {@return a copy that opens doors, or passes only open ones}
     *
     * @param opensDoors true by default
     */
    public Spawn withOpensDoors(boolean opensDoors) {
        return new Spawn(args.with("opens_doors", opensDoors));
    }
}

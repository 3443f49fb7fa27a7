package wallwalk;

/** Changes to how a world collapses and burns. What is not set stays as it is. */
public final class Settings {
    final Args args;

    private Settings(Args args) {
        this.args = args;
    }

    /** No changes. */
    public Settings() {
        this(Args.NONE);
    }

    /**
     * {@return a copy with the most pieces that fall in a tick}
     *
     * @param pieces 64 in a new world
     */
    public Settings withCollapseBudget(int pieces) {
        return new Settings(args.with("collapse_budget", pieces));
    }

    /**
     * {@return a copy with the most pieces that burn in a tick}
     *
     * @param pieces the rest wait for a later tick
     */
    public Settings withFireBudget(int pieces) {
        return new Settings(args.with("fire_budget", pieces));
    }

    /**
     * {@return a copy in which damaged and critical pieces pass on only 0.8 and 0.5 of their stability}
     *
     * @param weakens false in a new world
     */
    public Settings withDamageWeakens(boolean weakens) {
        return new Settings(args.with("damage_weakens", weakens));
    }

    /**
     * {@return a copy in which a falling piece deals 30% of its full HP to what it lands on}
     *
     * @param damages false in a new world
     */
    public Settings withFallingDamage(boolean damages) {
        return new Settings(args.with("falling_damage", damages));
    }

    /**
     * {@return a copy for a world that mirrors a server's, where nothing falls or burns by itself}
     *
     * @param isMirror false in a new world
     */
    public Settings withMirror(boolean isMirror) {
        return new Settings(args.with("mirror", isMirror));
    }
}

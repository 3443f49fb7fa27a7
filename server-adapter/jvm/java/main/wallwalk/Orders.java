package wallwalk;

/** What a mob is to do. */
public final class Orders {
    final Args args;

    private Orders(Args args) {
        this.args = args;
    }

    /**
     * Walk to a goal, and plan again when the way changes.
     *
     * @param goal where to go
     */
    public Orders(Goal goal) {
        this(goal.args);
    }

    /**
     * {@return a copy that breaks through what is in the way}
     *
     * @param metresPerHp the detour that one HP is worth
     */
    public Orders withBreakPrice(double metresPerHp) {
        return new Orders(args.with("break", metresPerHp));
    }

    /**
     * {@return a copy that hits this hard}
     *
     * @param hp for each blow
     */
    public Orders withDamage(int hp) {
        return new Orders(args.with("damage", hp));
    }

    /**
     * {@return a copy that walks at this pace}
     *
     * @param ticks from one step to the next
     */
    public Orders withStepTicks(int ticks) {
        return new Orders(args.with("step_ticks", ticks));
    }

    /**
     * {@return a copy that strikes at this pace}
     *
     * @param ticks from one blow to the next
     */
    public Orders withAttackTicks(int ticks) {
        return new Orders(args.with("attack_ticks", ticks));
    }

    /**
     * {@return a copy whose searches stop after this much work} The mob walks as far as one got, and asks
     * again.
     *
     * @param work a million by default
     */
    public Orders withBudget(int work) {
        return new Orders(args.with("budget", work));
    }

    /**
     * {@return a copy that shares one flow field with all who have the same goal, price, budget, body and
     * groups}
     *
     * @param isInCrowd whether it does; it then does not count on doors that it owns itself
     */
    public Orders withCrowd(boolean isInCrowd) {
        return new Orders(args.with("crowd", isInCrowd));
    }
}

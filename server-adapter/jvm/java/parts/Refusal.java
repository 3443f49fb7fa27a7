package wallwalk;

class Refusal {
    private static final Refusal[] ALL = values();

    /** Core numbers them from 1, in this order. */
    static Refusal numbered(int number) {
        return ALL[number - 1];
    }

    /** {@return the reason as a phrase to show a player} */
    public String explain() {
        return Native.explain(this);
    }
}

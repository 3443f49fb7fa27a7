package wallwalk;

/** How worn a piece is. */
public enum DamageState {
    /** Above 60% of its HP. */
    INTACT,
    /** At 60% or less. */
    DAMAGED,
    /** At 25% or less. */
    CRITICAL
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * How far a claimed path was true.
 *
 * @param steps how many were taken
 * @param at where the entity stands now
 * @param why why the next step was refused; null if all were taken
 */
public record Walked(int steps, Place at, @Nullable Refusal why) {}

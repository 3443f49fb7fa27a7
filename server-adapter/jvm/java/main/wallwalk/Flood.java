package wallwalk;

import java.util.List;

/**
 * What water would wet.
 *
 * @param voxels how many
 * @param hitBudget whether it stopped short
 * @param runs the wet spans, column by column
 * @param wet one answer for each probe
 */
public record Flood(int voxels, boolean hitBudget, List<Run> runs, List<Boolean> wet) {
    /**
     * Water in one column.
     *
     * @param tile the column
     * @param bottom in metres
     * @param top in metres
     */
    public record Run(Tile tile, double bottom, double top) {}
}

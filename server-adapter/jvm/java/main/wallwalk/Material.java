package wallwalk;

/**
 * A material in the catalogue.
 *
 * @param name its name
 * @param verticalLoss the stability lost to a piece above or below
 * @param horizontalLoss the stability lost to a piece beside
 * @param minStability below this a piece is doomed
 * @param burnRate the HP that fire takes every 20 ticks; 0 if it cannot burn
 */
public record Material(
        String name, double verticalLoss, double horizontalLoss, double minStability, int burnRate) {}

package wallwalk;

class Flood {
    /**
     * Water in one column.
     *
     * @param tile the column
     * @param bottom in metres
     * @param top in metres
     */
    public record Run(Tile tile, double bottom, double top) {}
}

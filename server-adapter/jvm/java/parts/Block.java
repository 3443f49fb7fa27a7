package wallwalk;

class Block {
    /**
     * A block under the palette's id for its matter.
     *
     * @param matter what it is made of
     * @param fill how full it is, from 0 to 1
     */
    public Block(Matter matter, double fill) {
        this(matter, fill, fill == 0 ? 0 : matter.ordinal());
    }
}

package wallwalk;

class Direction {
    private static final int[] DX = {0, 1, 1, 1, 0, -1, -1, -1, 0, 0};
    private static final int[] DY = {1, 1, 0, -1, -1, -1, 0, 1, 0, 0};

    /** {@return what the step adds to x} */
    public int getDx() {
        return DX[ordinal()];
    }

    /** {@return what the step adds to y} */
    public int getDy() {
        return DY[ordinal()];
    }
}

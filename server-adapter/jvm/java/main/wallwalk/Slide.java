package wallwalk;

import org.jspecify.annotations.Nullable;

/** Where a body's box is, and how its last {@link Walker#slide} went. One can be used for slide after slide. */
public final class Slide {
    /** As `slide` in walk.rs writes them. */
    final long[] words = {0, 0, 0, 0, -1, -1, 0, 0, 0, 0, 0};

    /** A body with its feet at zero. */
    public Slide() {}

    /**
     * {@return this, with the middle of the feet at a point}
     *
     * @param x east, in metres
     * @param y north
     * @param z up
     */
    public Slide at(double x, double y, double z) {
        words[0] = Double.doubleToRawLongBits(x);
        words[1] = Double.doubleToRawLongBits(y);
        words[2] = Double.doubleToRawLongBits(z);
        return this;
    }

    /** {@return the x of the middle of the feet} */
    public double x() {
        return Double.longBitsToDouble(words[0]);
    }

    /** {@return its y} */
    public double y() {
        return Double.longBitsToDouble(words[1]);
    }

    /** {@return its height} */
    public double z() {
        return Double.longBitsToDouble(words[2]);
    }

    /** {@return the middle of the feet} */
    public Point to() {
        return new Point(x(), y(), z());
    }

    /** {@return whether something holds the body up there} */
    public boolean isGrounded() {
        return words[3] != 0;
    }

    /** {@return the first thing that stopped it on the level, or else what stopped it rising; null for nothing} */
    public @Nullable Obstruction met() {
        return words[4] < 0 ? null : Obstruction.values()[(int) words[4]];
    }

    /** {@return the side of that which it met, or null} */
    public @Nullable Face face() {
        return words[5] < 0 ? null : Face.values()[(int) words[5]];
    }

    /** {@return the piece that it met, or null} */
    public @Nullable PieceId piece() {
        return words[4] == Obstruction.PIECE.ordinal() ? new PieceId(words[6]) : null;
    }

    /** {@return the piece that it stands on, or null} */
    public @Nullable PieceId on() {
        return words[7] != 0 ? new PieceId(words[8]) : null;
    }

    /** {@return the first shut door that let it in, or null} */
    public @Nullable PieceId door() {
        return words[9] != 0 ? new PieceId(words[10]) : null;
    }
}

package wallwalk;

import java.util.function.Function;

/**
 * One of the {@link Ops}, or a {@link Change}. {@link Zone#apply(Op)} runs it.
 *
 * @param <T> what it gives if the rules allow it
 */
public abstract class Op<T> {
    final Args args;
    final Function<Answer, Outcome<T>> read;

    Op(Args args, Function<Answer, Outcome<T>> read) {
        this.args = args;
        this.read = read;
    }
}

package wallwalk;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value, or the reason why the rules said no. A change with nothing more to tell has the value {@code true}.
 *
 * @param <T> the value's type
 */
public final class Outcome<T> {
    private final T value;
    private final Refusal why;

    private Outcome(T value, Refusal why) {
        this.value = value;
        this.why = why;
    }

    static <T> Outcome<T> of(T value) {
        return new Outcome<>(Objects.requireNonNull(value), null);
    }

    static <T> Outcome<T> refused(Refusal why) {
        return new Outcome<>(null, why);
    }

    /** {@return whether there is a value} */
    public boolean isOk() {
        return why == null;
    }

    /** {@return the value, or null after a refusal} */
    public @Nullable T getValue() {
        return value;
    }

    /** {@return the reason for the refusal, or null if there was none} */
    public @Nullable Refusal getWhy() {
        return why;
    }

    /**
     * {@return the value}
     *
     * @throws IllegalStateException after a refusal, with its reason
     */
    public T orThrow() {
        if (why != null) {
            throw new IllegalStateException("refused as " + why + ": " + why.explain());
        }
        return value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Outcome<?> that && why == that.why && Objects.equals(value, that.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, why);
    }

    @Override
    public String toString() {
        return why == null ? "ok: " + value : "refused: " + why;
    }
}

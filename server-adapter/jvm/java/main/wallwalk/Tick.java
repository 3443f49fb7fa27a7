package wallwalk;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one tick did.
 *
 * @param fell how many doomed pieces fell
 * @param burnt how many pieces burnt away
 * @param work the time that the calling thread worked
 * @param waited how long it also waited for a worker whose result was due
 * @param lag the most ticks that a change now in took to become walkable
 * @param isExhausted whether the budget left loads or imports waiting
 * @param finished the jobs of the {@link Loader} that ended, in the order asked
 */
public record Tick(
        int fell, int burnt, Duration work, Duration waited, long lag, boolean isExhausted,
        List<Job> finished) {
    /**
     * A job that has ended.
     *
     * @param ticket what the {@link Loader} gave for it
     * @param why {@code STALE} if a newer change overtook it, else null
     * @param error why it was not done, in words; null if it was
     * @param pieces for an import, what became of each piece
     */
    public record Job(long ticket, @Nullable Refusal why, @Nullable String error,
            List<Outcome<PieceId>> pieces) {}

    static Tick read(Answer answer) {
        return new Tick(
                answer.get("fell").integer(), answer.get("burnt").integer(),
                Duration.ofNanos(answer.get("work").id()), Duration.ofNanos(answer.get("waited").id()),
                answer.get("lag").id(), answer.is("exhausted"), answer.get("finished").list(Tick::job));
    }

    private static Job job(Answer job) {
        return new Job(
                job.get("ticket").id(), job.why(), job.get("error").orNull(Answer::text),
                job.get("pieces").list(piece -> piece.outcome("id", Answer::piece)));
    }
}

package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * Where a piece would go, and what placing it would give.
 *
 * @param at its origin; null if the ray hit nothing within reach
 * @param isOk whether it could be placed
 * @param stability from 0 to 1; 0 if it could not be placed
 * @param why why it could not; null too if the ray hit nothing
 */
public record Ghost(@Nullable Voxel at, boolean isOk, double stability, @Nullable Refusal why) {
    static Ghost read(Answer answer) {
        return new Ghost(
                answer.get("at").orNull(Answer::voxel), answer.is("ok"),
                answer.has("stability") ? answer.get("stability").number() : 0,
                answer.why());
    }
}

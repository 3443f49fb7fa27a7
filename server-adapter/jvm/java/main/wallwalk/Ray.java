package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * What became of a ray.
 *
 * @param hit null if nothing stopped it
 */
public record Ray(@Nullable Hit hit) {}

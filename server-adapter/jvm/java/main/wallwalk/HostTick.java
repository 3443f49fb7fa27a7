package wallwalk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one tick of a host did.
 *
 * @param tick the zone's report; null if it stood still
 * @param events the zone's events since the last tick that ran
 * @param fault why the zone stands still, while it cannot be saved
 */
public record HostTick(@Nullable Tick tick, List<Event> events, @Nullable String fault) {}

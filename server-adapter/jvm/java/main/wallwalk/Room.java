package wallwalk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a space is closed.
 *
 * @param isEnclosed whether it is
 * @param tiles its floor, if it is enclosed
 * @param leak where it is open; null if it is enclosed, or too large to tell
 */
public record Room(boolean isEnclosed, List<Place> tiles, @Nullable Place leak) {}

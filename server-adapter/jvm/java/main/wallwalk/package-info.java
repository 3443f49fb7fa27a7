/**
 * Exact rules for walking, sight and collapse in player-built structures over voxel terrain.
 *
 * <p>Start at {@link wallwalk.Zone}. x is east, y north and z up, and lengths are in metres. A "no" from the
 * rules is an {@link wallwalk.Outcome} with its {@link wallwalk.Refusal}. Bad input throws
 * {@link wallwalk.WallwalkException} and changes nothing. Nothing is null unless it is marked so.
 *
 * <p>Options are immutable: each {@code with} method gives a changed copy. A later release may add enum
 * constants, and components to the records that the library hands back.
 */
@org.jspecify.annotations.NullMarked
package wallwalk;

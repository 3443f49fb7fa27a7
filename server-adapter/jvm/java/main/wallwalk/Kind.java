package wallwalk;

/**
 * A kind of piece in the catalogue.
 *
 * @param name its name
 * @param material its usual material
 * @param hp before the material's toughness
 * @param isLight whether it holds only other light pieces
 * @param isDoor whether it is a door or a hatch
 * @param isSlab whether it is a floor, a roof or a beam
 */
public record Kind(String name, String material, int hp, boolean isLight, boolean isDoor, boolean isSlab) {}

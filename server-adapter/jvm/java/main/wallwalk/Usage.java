package wallwalk;

/**
 * The native memory that a world takes. A snapshot shares most of it with its zone.
 *
 * @param chunks those with terrain or pieces
 * @param terrainBytes for the terrain
 * @param recordBytes for the pieces' records and their index
 * @param cellBytes for the pieces' cells
 * @param derivedBytes for the walk tables and sight bits that have been built so far
 */
public record Usage(long chunks, long terrainBytes, long recordBytes, long cellBytes, long derivedBytes) {}

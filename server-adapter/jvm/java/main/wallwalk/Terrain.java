package wallwalk;

import java.util.List;
import java.util.Objects;

/** A zone's terrain. These calls do their work before they return; the {@link Loader} does it on workers. */
public final class Terrain {
    private final Zone zone;

    Terrain(Zone zone) {
        this.zone = zone;
    }

    /**
     * Loads level ground.
     *
     * @param height in metres
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public void flat(double height, Tile from, Tile to) {
        zone.ask(Args.op("flat").with("height", height).with("from", from).with("to", to));
    }

    /**
     * Loads an encoded chunk. A damaged one throws.
     *
     * @param at the chunk's address
     * @param bytes the encoded chunk, with or without zlib
     * @param revision the game's count of its changes
     */
    public void loadChunk(ChunkAddress at, byte[] bytes, long revision) {
        zone.ask(chunk("load_chunk", at, revision), Objects.requireNonNull(bytes, "bytes"));
    }

    /**
     * Loads a box of any size and order.
     *
     * @param voxels the box
     */
    public void load(Voxels voxels) {
        voxels.load(zone, false);
    }

    /**
     * Changes some voxels of a chunk. After a refusal, load the chunk again.
     *
     * @param at the chunk's address
     * @param bytes the encoded patch
     * @param revision the one that it starts from
     * @return the new revision
     */
    public Outcome<Long> patch(ChunkAddress at, byte[] bytes, long revision) {
        Answer answer = zone.ask(chunk("patch", at, revision), Objects.requireNonNull(bytes, "bytes"));
        return answer.outcome("revision", Answer::id);
    }

    /**
     * Sets a box of voxels to one block. Digging can undermine pieces.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     * @param block what each voxel becomes
     * @return whether it was done
     */
    public Outcome<Boolean> edit(Voxel from, Voxel to, Block block) {
        return zone.apply(Change.terrain(from, to, block));
    }

    /**
     * Unloads columns. Their pieces stay, and nothing falls.
     *
     * @param from one corner
     * @param to the opposite corner, inclusive
     */
    public void unload(Tile from, Tile to) {
        zone.ask(Args.op("unload").with("from", from).with("to", to));
    }

    /**
     * Says what block ids mean in later loads. Every other id is solid. At first 0 is air, 1 water and 3 lava.
     *
     * @param air the ids of air
     * @param water the ids of water
     * @param lava the ids of lava
     */
    public void setPalette(List<Integer> air, List<Integer> water, List<Integer> lava) {
        zone.ask(Args.op("palette").with("air", unsigned(air)).with("water", unsigned(water))
                .with("lava", unsigned(lava)));
    }

    private static List<Long> unsigned(List<Integer> ids) {
        return ids.stream().map(Integer::toUnsignedLong).toList();
    }

    private static Args chunk(String op, ChunkAddress at, long revision) {
        return Args.op(op).with("at", List.of(at.x(), at.y(), at.z())).with("revision", revision);
    }
}

package wallwalk;

import java.nio.charset.StandardCharsets;

/** The Rust functions. A pointer must come from an entered {@link Handle}, or a reachable {@link Mover}. */
final class Native {
    /** Where a number is due, this plus a refusal's number stands for that refusal. */
    static final double REFUSED = 1e9;

    static {
        Library.load();
    }

    private Native() {}

    static Refusal refusal(double result) {
        return result < REFUSED ? null : Refusal.numbered((int) (result - REFUSED));
    }

    /** The outcome of a call that has nothing more to tell. */
    static Outcome<Boolean> done(double result) {
        return result < REFUSED ? Outcome.of(true) : Outcome.refused(refusal(result));
    }

    static int[] corners(Voxel from, Voxel to) {
        return new int[] {from.x(), from.y(), from.z(), to.x(), to.y(), to.z()};
    }

    static String explain(Refusal why) {
        return new Answer(Json.read(text(refusals())), null).get(why.ordinal()).get(1).text();
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static String text(byte[] utf8) {
        return new String(utf8, StandardCharsets.UTF_8);
    }

    // world.rs
    static native long snapshot(long zone);
    static native void freeWorld(long world);
    static native byte[] ask(long snapshot, byte[] op);
    static native byte[] save(long world);
    static native int pieceCount(long world);
    static native byte[] refusals();

    // facts.rs
    static native long ticks(long world);
    static native boolean isLoaded(long world, int x, int y);
    static native long[] chunkRevision(long world, int x, int y, int z);
    static native byte[] encodeTerrain(long world, int[] corners);
    static native long[] records(long world, int[] corners);
    static native byte[] pieceBounds(long world, long piece);
    static native byte[] catalogue(long world);
    static native long[] usage(long world);

    // entities.rs
    static native int entityCount(long zone);
    static native byte[] mover(long zone, long id);
    static native double mayChange(long zone, long piece, long by);
    static native double insertClaim(long zone, long id, int[] corners, long owner, boolean lapsed);
    static native byte[] claimsIn(long zone, int[] corners);
    static native boolean skipIds(long zone, long piece, long claim);

    // zone.rs
    static native long newZone(byte[] options, byte[] catalogueName, byte[] catalogue);
    static native byte[] apply(long zone, byte[] op, byte[] data);
    static native byte[] tick(long zone);
    static native long[] pieceNamed(long zone, byte[] name);
    static native byte[] metrics(long zone);

    // host.rs
    static native boolean host(long zone, Hooks hooks, byte[] options);
    static native long connect(long zone);
    static native boolean receive(long zone, long client, byte[] message);
    static native boolean disconnect(long zone, long client);
    static native boolean say(long zone, long player, byte[] message);

    static native boolean ban(long zone, long player, boolean banned);

    static native boolean kick(long zone, long client, byte[] reason);
    static native byte[] hostTick(long zone);
    static native byte[] takeOutgoing(long zone);
    static native byte[] players(long zone);
    static native boolean startSave(long zone);
    static native boolean isSaving(long zone);
    static native byte[] stop(long zone);

    // loader.rs
    static native long loadBox(long zone, byte[] layout, int[] blocks, byte[] occupancy, boolean isQueued);
    static native long queueChunk(long zone, int x, int y, int z, byte[] bytes, long revision);
    static native long readPieces(byte[] inserts);
    static native long queuePieces(long zone, long inserts);
    static native void freePieces(long inserts);
    static native boolean unloadChunk(long zone, int x, int y);
    static native int pending(long zone);

    // walk.rs
    static native long newMover(byte[] json);
    static native void freeMover(long mover);
    static native double step(long world, int body, long mover, int x, int y, double height, int direction);
    static native double slide(long world, int body, long mover, double x, double y, double z, double east,
            double north, double up, long[] result);
    static native double ground(long world, int body, long mover, int x, int y, double height);
    static native double[] surfaces(long world, int body, long mover, int x, int y);
    static native double stepEntity(long zone, long id, int direction);

    // sight.rs
    static native double sight(long world, double x, double y, double z, double toX, double toY, double toZ);
    static native boolean sightMany(long world, double[] rays, byte[] results);
    static native boolean castMany(
            long world, double[] rays, int stopAt, boolean includeEnd, double[] hits, long[] pieces);
    static native double[] pointOfBody(long world, double[] stance, boolean isEye);
    static native long usualPerception();
    static native long newPerception(int ticks, int maxPairs);
    static native void freePerception(long cache);
    static native long[] survey(long cache, long world, int observers, long[] ids, double[] numbers);
    static native long[] perceptionStats(long cache);

    // path.rs
    static native long[] path(long world, int body, long mover, long piece, double[] question, byte[] costs);
    static native long[] search(long world, int body, long mover, long piece, double[] question, byte[] costs);
    static native long[] advance(long search, int work);
    static native void freeSearch(long search);
    static native long[] flowField(long world, int body, long mover, long piece, double[] question, byte[] costs);
    static native double[] flowNext(long field, int x, int y, double height);
    static native long[] flowPath(long field, int x, int y, double height);
    static native boolean flowIsComplete(long field);
    static native void freeFlow(long field);
}

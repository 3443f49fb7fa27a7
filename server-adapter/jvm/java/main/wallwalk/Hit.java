package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * Where a ray stopped.
 *
 * @param point the first point hit
 * @param outside just off the face: where to put a blast
 * @param face null if the ray began inside
 * @param distance in metres
 * @param voxel the one hit
 * @param piece null for terrain
 */
public record Hit(
        Point point, Point outside, @Nullable Face face, double distance, Voxel voxel,
        @Nullable PieceId piece) {
    static Hit read(Answer answer) {
        return new Hit(
                answer.get("point").point(), answer.get("outside").point(),
                answer.get("face").orNull(face -> face.word(Face.class)), answer.get("distance").number(),
                answer.get("voxel").voxel(), answer.get("piece").orNull(Answer::piece));
    }
}

package wallwalk;

import java.util.List;
import java.util.Map;

/**
 * A blueprint that stands.
 *
 * @param at its origin
 * @param pieces its pieces, footings included
 * @param entrances the ground outside its doors
 * @param spots the places that the blueprint names
 */
public record Built(Voxel at, List<PieceId> pieces, List<Place> entrances, Map<String, Place> spots) {
    static Built read(Answer answer) {
        return new Built(
                answer.get("at").voxel(), answer.get("ids").pieces(), answer.get("entrances").places(),
                answer.get("spots").map(Answer::place));
    }
}

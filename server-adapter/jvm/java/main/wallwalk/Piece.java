package wallwalk;

import org.jspecify.annotations.Nullable;

/**
 * A piece's record, as it was when it was read.
 *
 * @param id its id
 * @param kind its kind's name
 * @param material its material's name
 * @param at its origin cell
 * @param turns its quarter turns, from 0 to 3
 * @param owner the player or group that owns it
 * @param hp what is left
 * @param fullHp what it has when whole
 * @param state how worn it is
 * @param stability from 0, which is doomed, to 1
 * @param isGrounded whether terrain holds it
 * @param isAnchored whether it stands whatever is under it
 * @param isProtected whether it is safe from damage and from players
 * @param isBurning whether it is alight
 * @param door its state, if it is a door or a hatch
 * @param version counts its changes
 */
public record Piece(
        PieceId id, String kind, String material, Voxel at, int turns, @Nullable Long owner, int hp, int fullHp,
        DamageState state, double stability, boolean isGrounded, boolean isAnchored, boolean isProtected,
        boolean isBurning, @Nullable Door door, long version) {
    static Piece read(Answer answer) {
        return new Piece(
                answer.get("id").piece(), answer.get("kind").text(), answer.get("material").text(),
                answer.get("at").voxel(), answer.get("turns").integer(), answer.get("owner").orNull(Answer::id),
                answer.get("hp").integer(), answer.get("full_hp").integer(),
                answer.get("state").word(DamageState.class), answer.get("stability").number(),
                answer.is("grounded"), answer.is("anchored"), answer.is("protected"), answer.is("burning"),
                answer.has("open") ? Door.read(answer) : null, answer.get("version").id());
    }
}

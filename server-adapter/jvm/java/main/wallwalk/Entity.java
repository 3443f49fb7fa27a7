package wallwalk;

/**
 * A player or a mob, as it was when it was read.
 *
 * @param id the game's own
 * @param at where it stands
 * @param body its measures
 * @param isStranded whether it has found nowhere to stand
 */
public record Entity(long id, Place at, BodyId body, boolean isStranded) {
    /** {@return its body where it stands, for sight and shelter} */
    public Stance stance() {
        return new Stance(at, body);
    }

    static Entity read(Answer answer) {
        return new Entity(
                answer.get("id").id(), answer.get("at").place(), new BodyId(answer.get("body").integer()),
                answer.is("stranded"));
    }
}

package wallwalk;

class Entity {
    /** {@return its body where it stands, for sight and shelter} */
    public Stance stance() {
        return new Stance(at, body, character == null ? null : character.feet());
    }
}

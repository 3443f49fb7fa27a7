package wallwalk;

import java.util.List;

/**
 * A town that stands.
 *
 * @param pieces how many it took
 * @param buildings one for each row of the table
 */
public record Town(int pieces, List<Row> buildings) {
    /** What became of a row. */
    public sealed interface Row {}

    /**
     * A row that was built.
     *
     * @param street outside its door
     * @param storeys a place on each
     * @param door its door
     */
    public record Building(Place street, List<Place> storeys, PieceId door) implements Row {}

    /**
     * A row that could not be built.
     *
     * @param why a fixed word for the cause
     * @param reason the cause as a phrase
     */
    public record Unbuilt(String why, String reason) implements Row {}

    static Town read(Answer answer) {
        return new Town(answer.get("pieces").integer(), answer.get("buildings").list(Town::row));
    }

    private static Row row(Answer row) {
        return row.has("why")
                ? new Unbuilt(row.get("why").text(), row.get("reason").text())
                : new Building(row.get("street").place(), row.get("storeys").places(), row.get("door").piece());
    }
}

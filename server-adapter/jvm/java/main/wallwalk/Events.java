package wallwalk;

/** Reads events as core gives them. */
final class Events {
    private Events() {}

    static Event read(Answer event) {
        return switch (event.get("event").text()) {
            case "placed" -> new Event.Placed(piece(event));
            case "removed" -> new Event.Removed(Piece.read(event.get("record")));
            case "damaged" -> new Event.Damaged(
                    piece(event), event.get("amount").integer(), event.get("hp").integer(), cause(event),
                    by(event));
            case "repaired" -> new Event.Repaired(piece(event), event.get("hp").integer());
            case "state_changed" -> new Event.StateChanged(
                    piece(event), event.get("state").word(DamageState.class));
            case "upgraded" -> new Event.Upgraded(piece(event), event.get("material").text());
            case "destroyed" -> new Event.Destroyed(Piece.read(event.get("record")), cause(event), by(event));
            case "collapsed" -> new Event.Collapsed(Piece.read(event.get("record")));
            case "stability_changed" -> new Event.StabilityChanged(
                    piece(event), event.get("stability").number());
            case "door_changed" -> new Event.DoorChanged(piece(event), Door.read(event));
            case "ignited" -> new Event.Ignited(piece(event));
            case "put_out" -> new Event.PutOut(piece(event));
            case "changed" -> new Event.Changed(piece(event));
            case "terrain_changed" -> new Event.TerrainChanged(
                    event.get("from").voxel(), event.get("to").voxel());
            case "unloaded" -> new Event.Unloaded(event.get("from").voxel(), event.get("to").voxel());
            case "reset" -> new Event.Reset();
            case "regrounded" -> new Event.Regrounded(
                    event.get("entity").id(), event.get("from").place(), event.get("to").place(),
                    event.get("fell").number());
            case "stranded" -> new Event.Stranded(event.get("entity").id(), event.get("at").place());
            case "moved" -> new Event.Moved(
                    event.get("entity").id(), event.get("from").place(), event.get("to").place());
            case "arrived" -> new Event.Arrived(event.get("entity").id(), event.get("at").place());
            case "stuck" -> new Event.Stuck(event.get("entity").id(), event.get("at").place());
            case "claimed" -> new Event.Claimed(Claim.read(event));
            case "unclaimed" -> new Event.Unclaimed(Claim.read(event));
            default -> throw new IllegalStateException(
                    "the native library is of another version: " + event.value());
        };
    }

    private static PieceId piece(Answer event) {
        return event.get("piece").piece();
    }

    private static Event.Cause cause(Answer event) {
        return event.get("cause").word(Event.Cause.class);
    }

    private static Long by(Answer event) {
        return event.get("by").orNull(Answer::id);
    }
}

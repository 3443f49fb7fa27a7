package wallwalk;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Replays a golden job through the jar's public calls. golden/README.md gives the formats. It is in the jar's
 * package only to borrow its JSON.
 */
final class Replayer {
    private Replayer() {}

    public static void main(String[] arguments) throws IOException {
        Answer job = new Answer(Json.read(Files.readString(Path.of(arguments[0]))), null);
        try (Writer out = Files.newBufferedWriter(Path.of(arguments[1]))) {
            for (Answer scenario : job.get("scenarios").list(scenario -> scenario)) {
                out.write(Json.write(Map.of("scenario", scenario.get("name").text())) + "\n");
                replay(scenario, out);
            }
        }
    }

    private static void replay(Answer scenario, Writer out) throws IOException {
        ZoneOptions options = new ZoneOptions();
        if (scenario.has("pieces")) {
            options = options.withCatalogue(Catalogue.read(Path.of(scenario.get("pieces").text())));
        }
        try (Zone zone = new Zone(options)) {
            for (Answer op : scenario.get("ops").list(op -> op)) {
                out.write(answer(zone, op) + "\n");
                // After a crash, the file shows which op caused it.
                out.flush();
            }
        }
    }

    private static String answer(Zone zone, Answer op) {
        try {
            return op.has("json") ? zone.apply(op.get("json").text()) : Json.write(new Calls(zone, op.get("typed")).answer());
        } catch (WallwalkException bad) {
            return Json.write(Map.of("error", bad.getMessage()));
        }
    }
}

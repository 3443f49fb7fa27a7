package wallwalk;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Replays a golden job through the jar's public calls. golden/README.md gives the formats. It is in the jar's
 * package only to borrow {@link Json}.
 */
final class Replayer {
    private Replayer() {}

    public static void main(String[] arguments) throws IOException {
        Map<?, ?> job = (Map<?, ?>) Json.read(Files.readString(Path.of(arguments[0])));
        try (Writer out = Files.newBufferedWriter(Path.of(arguments[1]))) {
            for (Object scenario : (List<?>) job.get("scenarios")) {
                replay((Map<?, ?>) scenario, out);
            }
        }
    }

    private static void replay(Map<?, ?> scenario, Writer out) throws IOException {
        out.write(Json.write(Map.of("scenario", scenario.get("name"))) + "\n");
        ZoneOptions options = new ZoneOptions();
        if (scenario.get("pieces") instanceof String file) {
            options = options.withCatalogue(Catalogue.read(Path.of(file)));
        }
        try (Zone zone = new Zone(options)) {
            Names names = new Names(zone);
            for (Object op : (List<?>) scenario.get("ops")) {
                out.write(Json.write(answer(zone, names, (Map<?, ?>) op)) + "\n");
                // After a crash, the file shows which op caused it.
                out.flush();
            }
        }
    }

    private static Map<?, ?> answer(Zone zone, Names names, Map<?, ?> op) throws IOException {
        byte[] data = op.get("file") instanceof String file ? Files.readAllBytes(Path.of(file)) : null;
        Map<?, ?> answer;
        try {
            answer = new Typed(zone, names, new Keys(op, data)).call();
        } catch (Keys.Untyped untyped) {
            answer = apply(zone, op, data);
        } catch (WallwalkException bad) {
            // Of two faults in one op, a typed call may name the other first. It must still be bad input.
            answer = apply(zone, op, data);
            answer = answer.containsKey("error") ? answer : Map.of("error", bad.getMessage());
        }
        names.note(op, answer);
        return answer;
    }

    private static Map<?, ?> apply(Zone zone, Map<?, ?> op, byte[] data) {
        Map<Object, Object> supplied = new LinkedHashMap<>(op);
        if (data != null) {
            supplied.remove("file");
            supplied.put("bytes", Base64.getEncoder().encodeToString(data));
        }
        try {
            return (Map<?, ?>) Json.read(zone.apply(Json.write(supplied)));
        } catch (WallwalkException bad) {
            return Map.of("error", bad.getMessage());
        }
    }
}

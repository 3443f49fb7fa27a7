package test;

import static test.Tests.equal;
import static test.Tests.holds;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import wallwalk.Access;
import wallwalk.Activity;
import wallwalk.DamageState;
import wallwalk.Direction;
import wallwalk.Event;
import wallwalk.Face;
import wallwalk.Matter;
import wallwalk.Refusal;
import wallwalk.Request;
import wallwalk.Route;
import wallwalk.StopAt;
import wallwalk.Voxels;

/** The enums that Java states a second time, against core's source. */
final class EnumTests {
    private EnumTests() {}

    public static void thoseThatCrossAsNumbersAreInCoresOrder() throws IOException {
        equal(variants("", "Refusal"), names(Refusal.values()));
        equal(variants("", "Direction"), names(Direction.values()));
        equal(variants("", "Face"), names(Face.values()));
        equal(variants("", "StopAt"), names(StopAt.values()));
        equal(variants("path", "Outcome"), names(Route.Result.values()));
        equal(variants("", "Matter"), names(Matter.values()));
    }

    public static void thoseThatCrossAsWordsHaveCoresWords() throws IOException {
        equal(sorted(variants("", "Access")), sorted(names(Access.values())));
        equal(sorted(variants("", "Activity")), sorted(names(Activity.State.values())));
        equal(sorted(variants("", "AxisOrder")), sorted(names(Voxels.Order.values())));
        equal(sorted(variants("", "Cause")), sorted(names(Event.Cause.values())));
        equal(sorted(variants("", "DamageState")), sorted(names(DamageState.values())));
    }

    public static void everyEventAndRequestHasItsRecord() throws IOException {
        Stream<String> ofZone = variants("", "ZoneEvent").stream().filter(name -> !name.equals("world"));
        equal(Stream.concat(variants("", "Event").stream(), ofZone).sorted().toList(), records(Event.class));
        // A message goes to a hook of its own.
        Stream<String> requests = variants("sync", "Request").stream().filter(name -> !name.equals("message"));
        equal(requests.map(name -> name.equals("door") ? "setdoor" : name).sorted().toList(),
                records(Request.class));
    }

    public static void aRefusalIsExplainedInCoresWords() {
        equal("the terrain there is not loaded", Refusal.UNLOADED.explain());
        equal("that body is not registered", Refusal.UNKNOWN_BODY.explain());
    }

    /** The variants of the public enum of this name in a folder of core, in their order. */
    private static List<String> variants(String folder, String name) throws IOException {
        StringBuilder source = new StringBuilder();
        try (Stream<Path> files = Files.walk(Tests.checkout.resolve("core/src").resolve(folder))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".rs")).toList()) {
                source.append(Files.readString(file));
            }
        }
        Matcher body = Pattern.compile("(?ms)^pub enum " + name + " \\{(.*?)^}").matcher(source);
        holds(body.find(), "core has no enum " + name);
        return Pattern.compile("(?m)^    ([A-Z]\\w*)").matcher(body.group(1)).results()
                .map(variant -> plain(variant.group(1))).toList();
    }

    private static List<String> names(Enum<?>[] constants) {
        return Stream.of(constants).map(constant -> plain(constant.name())).toList();
    }

    private static List<String> records(Class<?> family) {
        return Stream.of(family.getClasses()).filter(family::isAssignableFrom)
                .map(type -> plain(type.getSimpleName())).sorted().toList();
    }

    private static List<String> sorted(List<String> names) {
        return names.stream().sorted().toList();
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}

package wallwalk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library that the jar carries. */
final class Library {
    private static final String PROPERTY = "wallwalk.library";
    private static final String ADVICE =
            "; build it with `cargo build --release -p wallwalk-jvm`, or take it from the jar,"
            + " and start Java with -D" + PROPERTY + "=FILE";

    private Library() {}

    static void load() {
        String chosen = System.getProperty(PROPERTY);
        if (chosen != null) {
            System.load(Path.of(chosen).toAbsolutePath().toString());
            return;
        }
        String name = System.mapLibraryName("wallwalk_jvm");
        try (InputStream library = Library.class.getResourceAsStream("native/" + platform() + "/" + name)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("this jar has no Wallwalk library for " + platform() + ADVICE);
            }
            unpackAndLoad(library, name);
        } catch (IOException cause) {
            throw new UnsatisfiedLinkError("cannot unpack Wallwalk's library (" + cause + ")" + ADVICE);
        }
    }

    private static void unpackAndLoad(InputStream library, String name) throws IOException {
        // Only this user can write in a new temporary folder, so nobody can swap the file before it is loaded.
        Path folder = Files.createTempDirectory("wallwalk");
        Path file = folder.resolve(name).toAbsolutePath();
        try {
            Files.copy(library, file);
            System.load(file.toString());
        } catch (UnsatisfiedLinkError cause) {
            throw new UnsatisfiedLinkError(
                    "cannot load Wallwalk's library (" + cause.getMessage() + ")" + ADVICE);
        } finally {
            // Windows keeps a loaded library, which then stays in the temporary folder.
            file.toFile().delete();
            folder.toFile().delete();
        }
    }

    /** The system and the processor, in Rust's words. One library serves both of macOS's processors. */
    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch");
        return system.startsWith("mac")
                ? "macos"
                : system.split(" ")[0] + "-" + (processor.equals("amd64") ? "x86_64" : processor);
    }
}

package wallwalk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A catalogue file's contents, in YAML or JSON. A zone checks it when it is made.
 *
 * @param name what errors call it
 * @param bytes the contents
 */
public record Catalogue(String name, byte[] bytes) {
    /**
     * {@return the contents of a file}
     *
     * @param file the file
     * @throws IOException if it cannot be read
     */
    public static Catalogue read(Path file) throws IOException {
        return new Catalogue(file.toString(), Files.readAllBytes(file));
    }
}

package io.mintmark.pem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a PEM file held when it was read, so that a change can be noticed without parsing it. It prints as its name.
 *
 * @param name where the text is from, for errors
 */
public record PemText(String name, String text) {
    private static final int MAX_FILE_BYTES = 4 << 20;

    /** Throws {@link IllegalArgumentException} if the file cannot be read. */
    public static PemText read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new IllegalArgumentException(
                        file + " is over " + (MAX_FILE_BYTES >> 20) + " MB, too large for PEM");
            }
            return new PemText(file.toString(), new String(bytes, UTF_8));
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read " + file + " (" + e.getClass().getSimpleName() + ")", e);
        }
    }

    @Override
    public String toString() {
        return name;
    }
}

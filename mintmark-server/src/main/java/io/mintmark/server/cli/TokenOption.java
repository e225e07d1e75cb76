package io.mintmark.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.server.service.Limits;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The token comes from a file, so that it shows in no process list. */
final class TokenOption {
    @Option(names = "--token-file", paramLabel = "FILE", description = "A file with the token that callers must send.")
    private @Nullable Path file;

    /** Returns null if no file is named. */
    @Nullable
    String read() {
        if (file == null) {
            return null;
        }
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(2 * Limits.ARGUMENT_BYTES);
            String token = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
            if (!token.matches("[ -~]+") || token.length() > Limits.ARGUMENT_BYTES) {
                throw new IllegalArgumentException("--token-file " + file + " must hold one line of 1 to "
                        + Limits.ARGUMENT_BYTES + " printable ASCII characters; make one with: openssl rand -hex 32");
            }
            return token;
        } catch (IOException e) {
            // The name is left out: whoever mistakes this option for the token itself has put a secret there.
            throw new IllegalArgumentException(
                    "cannot read the file that --token-file names; give the path of a readable file, not the token");
        }
    }
}

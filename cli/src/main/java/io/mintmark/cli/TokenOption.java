package io.mintmark.server.cli;

import io.mintmark.server.service.Tokens;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The token comes from a file, so that it shows in no process list. */
final class TokenOption {
    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "A file with one token a line. A box admits all of them, and a caller sends the first.")
    private @Nullable Path file;

    /** Returns null if no file is named. */
    @Nullable
    Reloadable<Tokens> read() {
        Path named = file;
        return named == null ? null : new Reloadable<>("the tokens", List.of(named), () -> Tokens.read(named));
    }
}

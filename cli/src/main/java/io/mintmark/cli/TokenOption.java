package io.mintmark.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The token comes from a file, so that it shows in no process list. */
final class TokenOption {
    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "A file with one token a line. A box admits all of them, and a caller sends the first.")
    @Nullable
    Path file;
}

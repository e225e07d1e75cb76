package io.mintmark.server.cli;

import io.mintmark.IdFormat;
import io.mintmark.IdSource;
import io.mintmark.Mintmark;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "next", description = "Prints new IDs, one a line.")
final class Next extends Subcommand {
    private static final int CHUNK = 10_000;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "COUNT",
            description = "How many (default: 1).")
    private long count = 1;

    @Option(names = "--format", paramLabel = "decimal|base32", description = "How to write them (default: decimal).")
    private IdFormat format = IdFormat.DECIMAL;

    @Mixin
    private BoxOptions options = new BoxOptions();

    @Override
    int run(Main streams) throws IOException {
        if (count < 1) {
            throw new IllegalArgumentException("--count " + count + " is out of range; ask for 1 or more");
        }
        try (Mintmark box = options.builder().open()) {
            // Ctrl-C then frees the node id at once, and not a lease later.
            Runtime.getRuntime().addShutdownHook(new Thread(box::close));
            print(box, streams.out);
        }
        return 0;
    }

    private void print(IdSource source, Output out) throws IOException {
        for (long left = count; left > 0; left -= CHUNK) {
            for (long id : source.nextIds((int) Math.min(left, CHUNK))) {
                out.line(format.format(id));
            }
        }
    }
}

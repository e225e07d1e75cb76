package io.mintmark.cli;

import static java.util.Objects.requireNonNull;

import io.mintmark.IdFormat;
import io.mintmark.IdSource;
import io.mintmark.Mintmark;
import io.mintmark.client.MintmarkClient;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "next", description = "Prints new IDs, one a line, from running boxes or from a lease of its own.")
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
    private ClientOptions remote = new ClientOptions();

    @Spec
    private @Nullable CommandSpec spec;

    @Mixin
    private BoxOptions options = new BoxOptions();

    @Override
    int run(Main streams) throws IOException {
        if (count < 1) {
            throw new IllegalArgumentException("--count " + count + " is out of range; ask for 1 or more");
        }
        if (asksBoxes()) {
            try (MintmarkClient client = remote.connect()) {
                print(client, streams.out);
            }
            return 0;
        }
        try (Mintmark box = options.builder().open()) {
            // Ctrl-C then frees the node id at once, and not a lease later.
            Runtime.getRuntime().addShutdownHook(new Thread(box::close));
            print(box, streams.out);
        }
        return 0;
    }

    /** What is typed wins over the environment, which on a box's own machine may well name both. */
    private boolean asksBoxes() {
        CommandLine.ParseResult typed = requireNonNull(spec).commandLine().getParseResult();
        boolean ownLease = typed.hasMatchedOption("--standalone") || typed.hasMatchedOption("--registry");
        if (ownLease && typed.hasMatchedOption("--server")) {
            throw new IllegalArgumentException(
                    "--server asks a box, while --standalone and --registry lease a node id here; drop one");
        }
        return remote.isGiven() && !ownLease;
    }

    private void print(IdSource source, Output out) throws IOException {
        for (long left = count; left > 0; left -= CHUNK) {
            for (long id : source.nextIds((int) Math.min(left, CHUNK))) {
                out.line(format.format(id));
            }
        }
    }
}

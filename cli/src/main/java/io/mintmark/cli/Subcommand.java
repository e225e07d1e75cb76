package io.mintmark.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command's access to the standard streams. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable Main main;

    /** Does the work, and returns the exit status. */
    abstract int run(Main streams) throws IOException;

    final Main streams() {
        return requireNonNull(main);
    }

    @Override
    public final Integer call() throws IOException {
        Main streams = streams();
        try {
            return run(streams);
        } finally {
            streams.out.flush();
        }
    }
}

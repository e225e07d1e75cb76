package io.mintmark.cli;

import io.mintmark.Mintmark;
import io.mintmark.server.Server;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Runs a box that hands out IDs. On SIGTERM it drains, and releases its lease. "
                + "It reads its token and TLS files again when they change, and on SIGHUP.")
final class Serve extends Subcommand {
    @Mixin
    private BoxOptions options = new BoxOptions();

    @Mixin
    private ListenOptions listeners = new ListenOptions();

    @Option(names = "--log-format", paramLabel = "text|json", description = "How to write the log (default: text).")
    Logs.Format logFormat = Logs.Format.TEXT;

    @Override
    int run(Main streams) throws IOException {
        Mintmark.Builder builder = options.builder();
        builder.openRegistry().close(); // A wrong registry option is named before a busy port.
        Server.run(listeners.settings(), builder);
        return 0;
    }
}

package io.mintmark.server.cli;

import io.mintmark.IdFormat;
import io.mintmark.Registry;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Prepares a registry, or lets it admit another data centre or a longer lease. Safe to run twice.")
final class Init extends Subcommand {
    @Mixin
    private FleetOptions options = new FleetOptions();

    @Option(
            names = "--above",
            paramLabel = "ID",
            description = "Keep every new ID above this one, such as an old table's largest.")
    private @Nullable String above;

    @Override
    int run(Main streams) throws IOException {
        try (Registry registry = options.builder().openRegistry()) {
            Registry.Description made = above == null
                    ? registry.init()
                    : registry.initAbove(IdFormat.of(above.strip()).parse(above.strip()));
            streams.out.line("registry       " + made.id());
            streams.out.line("layout         " + made.layout().fields());
            streams.out.line("data centres   "
                    + made.datacenters().stream().map(String::valueOf).collect(Collectors.joining(", ")));
            streams.out.line("longest lease  " + made.longestLease().toSeconds() + "s");
            if (made.notBefore().isAfter(Instant.EPOCH)) {
                streams.out.line("mints after    " + Json.time(made.notBefore()));
            }
            if (made.settling() != null) {
                streams.out.line("settles at     " + Json.time(made.settling().until()) + ", because "
                        + made.settling().reason() + "; boxes need not wait, unless they are pinned");
            }
        }
        return 0;
    }
}

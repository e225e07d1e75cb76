package io.mintmark.server.cli;

import io.mintmark.Registry;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "init",
        description = "Prepares a registry, or lets it admit another data centre or a longer lease. Safe to run twice.")
final class Init extends Subcommand {
    @Mixin
    private FleetOptions options = new FleetOptions();

    @Override
    int run(Main streams) throws IOException {
        try (Registry registry = options.builder().openRegistry()) {
            Registry.Description made = registry.init();
            streams.out.line("registry       " + made.id());
            streams.out.line("layout         " + made.layout().fields());
            streams.out.line("data centres   "
                    + made.datacenters().stream().map(String::valueOf).collect(Collectors.joining(", ")));
            streams.out.line("longest lease  " + made.longestLease().toSeconds() + "s");
            if (made.notBefore().isAfter(Instant.EPOCH)) {
                streams.out.line("mints after    " + Json.time(made.notBefore()));
            }
        }
        return 0;
    }
}

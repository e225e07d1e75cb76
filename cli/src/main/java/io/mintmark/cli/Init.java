package io.mintmark.cli;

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

    @Option(
            names = "--undo",
            description = "Take the data centre out of the registry again, if none of its node ids was leased.")
    private boolean undo;

    @Override
    int run(Main streams) throws IOException {
        try (Registry registry = options.builder().openRegistry()) {
            Registry.Description before = registry.describe();
            Registry.Description made = apply(registry);
            if (before != null
                    && made.datacenters().size() > before.datacenters().size()) {
                int served = before.datacenters().get(0);
                streams.err.println(Logs.warning("this was the registry of data centre " + served
                        + " alone, and now serves both. If data centre " + (1 - served)
                        + " has a registry of its own, the two can give the same IDs: run this again with --undo"));
            }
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

    private Registry.Description apply(Registry registry) {
        if (undo) {
            return registry.removeDatacenter();
        }
        return above == null
                ? registry.init()
                : registry.initAbove(IdFormat.of(above.strip()).parse(above.strip()));
    }
}

package io.mintmark.cli;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "nodes", description = "Shows who holds which node id and until when, and how many are free.")
final class Nodes extends Subcommand {
    private static final String ROW = "%-7s  %-10s  %-24s  %s";

    @Mixin
    private RegistryOptions options = new RegistryOptions();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(
            names = "--datacenter",
            paramLabel = "0|1",
            description = "Show only this data centre (default: all that the registry serves).")
    private @Nullable Integer datacenter;

    @Override
    int run(Main streams) throws IOException {
        Mintmark.Builder builder = options.builder();
        Optional.ofNullable(datacenter).ifPresent(builder::datacenter);
        try (Registry registry = builder.openRegistry()) {
            Registry.Nodes nodes = registry.nodes();
            if (json) {
                streams.out.line(Json.nodes(nodes).toString());
            } else {
                printTable(nodes, streams.out);
            }
        }
        return 0;
    }

    private static void printTable(Registry.Nodes nodes, Output out) throws IOException {
        if (!nodes.inUse().isEmpty()) {
            out.line(ROW.formatted("NODE ID", "DATACENTER", "UNTIL", "HOLDER"));
        }
        for (Registry.Node node : nodes.inUse()) {
            out.line(ROW.formatted(
                    node.nodeId(),
                    node.datacenter(),
                    node.reserved() ? "-" : Json.time(node.mintUntil()),
                    requireNonNullElse(node.holder(), node.reserved() ? "(reserved)" : "(released)")));
        }
        for (int nodeId : nodes.corrupt()) {
            out.line("node id " + nodeId + " has a corrupt record; run: mintmark repair");
        }
        for (Map.Entry<Integer, Integer> free : nodes.free().entrySet()) {
            out.line("data centre " + free.getKey() + ": " + free.getValue() + " of "
                    + nodes.registry().layout().nodeIdsPerDatacenter() + " free");
        }
    }
}

package io.mintmark.server.cli;

import io.mintmark.Registry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reserve", description = "Keeps node ids from being leased while an older generator uses them.")
final class Reserve extends Subcommand {
    @Parameters(paramLabel = "NODE_ID", arity = "1..*", split = ",", description = "As audit and decode show them.")
    private List<Integer> nodeIds = new ArrayList<>();

    @Option(names = "--undo", description = "Free them, a lease from now.")
    private boolean undo;

    @Mixin
    private RegistryOptions options = new RegistryOptions();

    @Option(names = "--datacenter", paramLabel = "0|1", hidden = true)
    @SuppressWarnings("UnusedVariable") // Taken so that one set of options serves every command; a node id says it.
    private int datacenter;

    @Override
    int run(Main streams) throws IOException {
        try (Registry registry = options.builder().openRegistry()) {
            Registry.Description described = undo ? registry.unreserve(nodeIds) : registry.reserve(nodeIds);
            for (int nodeId : nodeIds) {
                int half = nodeId / described.layout().nodeIdsPerDatacenter();
                streams.out.line("node id " + nodeId + (undo ? " is not reserved" : " is reserved"));
                if (!described.datacenters().contains(half)) {
                    streams.err.println("mintmark: warning: node id " + nodeId + " belongs to data centre " + half
                            + "; if that has a registry of its own, do the same there");
                }
            }
        }
        return 0;
    }
}

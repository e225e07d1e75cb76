package io.mintmark.cli;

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
    @Parameters(
            paramLabel = "NODE_ID",
            arity = "1..*",
            split = ",",
            description = "As audit and decode show them, or a range such as 256-511.")
    private List<String> ranges = new ArrayList<>();

    @Option(names = "--undo", description = "Free them, a lease from now.")
    private boolean undo;

    @Mixin
    private RegistryOptions options = new RegistryOptions();

    @Option(names = "--datacenter", paramLabel = "0|1", hidden = true)
    @SuppressWarnings("UnusedVariable") // Taken so that one set of options serves every command; a node id says it.
    private int datacenter;

    @Override
    int run(Main streams) throws IOException {
        List<Integer> nodeIds = ranges.stream()
                .flatMapToInt(OptionParsers::nodeIds)
                .distinct()
                .boxed()
                .toList();
        try (Registry registry = options.builder().openRegistry()) {
            Registry.Description described = undo ? registry.unreserve(nodeIds) : registry.reserve(nodeIds);
            for (String range : ranges) {
                streams.out.line((range.contains("-") ? "node ids " + range + " are" : "node id " + range + " is")
                        + (undo ? " not reserved" : " reserved"));
            }
            int count = described.layout().nodeIdsPerDatacenter();
            nodeIds.stream()
                    .filter(nodeId -> !described.datacenters().contains(nodeId / count))
                    .findFirst()
                    .ifPresent(
                            nodeId -> streams.err.println(Logs.warning("node id " + nodeId + " belongs to data centre "
                                    + nodeId / count + "; if that has a registry of its own, do the same there")));
        }
        return 0;
    }
}

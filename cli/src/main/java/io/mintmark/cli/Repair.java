package io.mintmark.cli;

import io.mintmark.Registry;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        description = "Lists corrupt records and bounds that lie in the future. Fixes them with --yes.")
final class Repair extends Subcommand {
    @Mixin
    private RegistryOptions options = new RegistryOptions();

    @Option(names = "--yes", description = "Fix them, at the risk that the list names.")
    private boolean yes;

    @Override
    int run(Main streams) throws IOException {
        try (Registry registry = options.builder().openRegistry()) {
            List<Registry.Damage> found = yes ? registry.repair() : registry.findDamage();
            for (Registry.Damage damage : found) {
                streams.out.line(damage.key() + ": " + damage.problem() + ". Risk: " + damage.risk());
            }
            streams.out.line(
                    found.isEmpty()
                            ? "nothing to repair"
                            : found.size() + (yes ? " fixed" : " to fix; nothing is changed until you add --yes"));
        }
        return 0;
    }
}

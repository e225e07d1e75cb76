package io.mintmark.cli;

import io.mintmark.Registry;
import io.mintmark.Registry.Check;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Checks a store, running boxes, or both. Each failure names its remedy.")
final class Doctor extends Subcommand {
    @Mixin
    private RegistryOptions store = new RegistryOptions();

    @Mixin
    private ClientOptions boxes = new ClientOptions();

    @Option(names = "--json", description = "Print one JSON object for each check.")
    private boolean json;

    @Option(names = "--datacenter", paramLabel = "0|1", hidden = true)
    @SuppressWarnings("UnusedVariable") // Taken so that one set of options serves every command.
    private int datacenter;

    @Override
    int run(Main streams) throws IOException {
        if (!store.isGiven() && !boxes.isGiven()) {
            throw new IllegalArgumentException("nothing to check; give --registry URL, --server URL, or both");
        }
        List<Check> checks = new ArrayList<>();
        try (Registry registry = openRegistry()) {
            if (registry != null) {
                checks.addAll(registry.check());
            }
            if (boxes.isGiven()) {
                boolean readable =
                        checks.stream().anyMatch(check -> check.name().equals("registry") && check.holds());
                checks.addAll(new FleetChecks(boxes, readable ? registry : null).run());
            }
        }
        for (Check check : checks) {
            // A box's words may hold anything.
            String line = "%-4s  %s: %s".formatted(check.holds() ? "ok" : "FAIL", check.name(), check.detail());
            streams.out.line(json ? Json.check(check).toString() : line.replaceAll("\\p{Cc}", " "));
        }
        return checks.stream().allMatch(Check::holds) ? 0 : Main.EXIT_FAILURE;
    }

    private @Nullable Registry openRegistry() {
        return store.isGiven() ? store.builder().openRegistry() : null;
    }
}

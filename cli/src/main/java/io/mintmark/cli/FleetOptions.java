package io.mintmark.cli;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that a registry records, and holds its boxes to. */
class FleetOptions extends RegistryOptions {
    @Option(
            names = "--datacenter",
            paramLabel = "0|1",
            description = "Which half of the node ids to use. Required, except with a file registry, where it is 0.")
    private @Nullable Integer datacenter;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description =
                    "mintmark (default), js-safe, or fields such as time=41,node=10,sequence=12,epoch=2026-01-01T00:00:00Z.")
    private @Nullable Layout layout;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "From 6s to 1h (default: 30s). A registry outage of two thirds of it has no effect.")
    private @Nullable Duration lease;

    @Option(
            names = "--assume-new",
            description =
                    "An empty store is new, not wiped, so a pinned box need not wait for the registry to settle. For tests only.")
    private boolean assumeNew;

    @Override
    Mintmark.Builder builder() {
        Mintmark.Builder builder = super.builder().assumeNew(assumeNew);
        Optional.ofNullable(datacenter).ifPresent(builder::datacenter);
        Optional.ofNullable(layout).ifPresent(builder::layout);
        Optional.ofNullable(lease).ifPresent(builder::lease);
        return builder;
    }
}

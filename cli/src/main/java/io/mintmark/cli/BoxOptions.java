package io.mintmark.cli;

import io.mintmark.Mintmark;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that mints under a lease of its own. */
final class BoxOptions extends FleetOptions {
    @Option(
            names = "--node-id",
            paramLabel = "N",
            description = "Lease exactly this node id, and wait while it is held (default: any free one).")
    private @Nullable Integer nodeId;

    @Option(
            names = "--lanes",
            paramLabel = "K",
            description = "How many node ids to lease, up to 64 (default: 1). Each adds 4,096 IDs a millisecond.")
    private @Nullable Integer lanes;

    @Option(
            names = "--max-clock-step",
            paramLabel = "DURATION",
            description = "The largest step back of the clock that is waited out, up to 10s (default: 5ms).")
    private @Nullable Duration maxClockStep;

    @Option(
            names = "--create",
            description = "Create the registry if the store has none (default: wait for mintmark init).")
    private boolean create;

    @Override
    Mintmark.Builder builder() {
        Mintmark.Builder builder = super.builder().create(create);
        Optional.ofNullable(nodeId).ifPresent(builder::nodeId);
        Optional.ofNullable(lanes).ifPresent(builder::lanes);
        Optional.ofNullable(maxClockStep).ifPresent(builder::maxClockStep);
        return builder;
    }
}

package io.mintmark;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A box at one moment.
 *
 * @param refusal why the box cannot mint, or null if it can
 * @param nodeIds the node ids that it holds, in ascending order
 * @param holder the name under which it holds them
 * @param registryId the random name of its registry, or null until it has reached one
 * @param mintUntil the last millisecond granted to it, or null if it has no grant
 * @param leaseRemaining how long it could go on with no renewal
 */
public record Status(
        @Nullable Refusal refusal,
        int datacenter,
        List<Integer> nodeIds,
        String holder,
        @Nullable String registryId,
        @Nullable Instant mintUntil,
        Duration leaseRemaining) {

    public boolean ready() {
        return refusal == null;
    }
}

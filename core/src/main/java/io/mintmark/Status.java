package io.mintmark;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A box at one moment.
 *
 * @param refusal why the box cannot mint, or null if it can
 * @param nodeIds the node ids whose leases have not run out, in ascending order
 * @param holder the name under which it holds them
 * @param registryId the random name of its registry, or null until it has reached one
 * @param mintUntil the last millisecond granted to it, or null if it has no grant
 * @param leaseRemaining how long it could go on with no renewal
 * @param lease the whole length of its lease
 * @param clockOffset how far its clock is ahead of the store's, or null if it has not read that
 *     clock; etcd and Kubernetes round theirs down to a second
 * @param registry where its registry is, with no password
 * @param era the registry's era when the box last looked, or null until it has
 * @param registryCreated when its registry was created, or created again after a wipe; null if that is not known
 * @param settling why its registry is settling and until when, or null if it is not
 */
public record Status(
        @Nullable Refusal refusal,
        int datacenter,
        List<Integer> nodeIds,
        String holder,
        @Nullable String registryId,
        @Nullable Instant mintUntil,
        Duration leaseRemaining,
        Duration lease,
        @Nullable Duration clockOffset,
        String registry,
        @Nullable Era era,
        @Nullable Instant registryCreated,
        @Nullable Settling settling) {

    public boolean ready() {
        return refusal == null;
    }
}

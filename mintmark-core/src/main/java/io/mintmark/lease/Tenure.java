package io.mintmark.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.mint.Grant;
import org.jspecify.annotations.Nullable;

/**
 * A lane's hold on one node id, from the first write of its claim.
 *
 * <p>At most one write is in doubt. It is sent again, unchanged, until its fate is known, so whichever copy lands, the
 * record is either {@code stored} or {@code inDoubt} for as long as it is this lane's.
 *
 * @param floorMillis the last millisecond that an earlier holder may have used
 * @param stored what the store last held for the node id, or null if nothing
 * @param renewAtNanos when the latest write is a third of a lease old
 * @param grant null until the claim is confirmed and the header has been read after it
 */
record Tenure(
        int nodeId,
        long floorMillis,
        @Nullable LeaseRecord stored,
        @Nullable LeaseRecord inDoubt,
        long renewAtNanos,
        @Nullable Grant grant) {

    static Tenure succeeding(int nodeId, @Nullable LeaseRecord predecessor) {
        return new Tenure(nodeId, predecessor == null ? 0 : predecessor.mintUntilMillis(), predecessor, null, 0, null);
    }

    /** Proposes a claim or a renewal. The bound never falls, even if the clock has. */
    Tenure extending(Terms terms, Now now, long token) {
        long untilMillis = Math.max(storedUntilMillis(), now.wallMillis() + terms.leaseMillis());
        LeaseRecord next = new LeaseRecord(untilMillis, terms.holder(), token);
        return new Tenure(nodeId, floorMillis, stored, next, now.nanosAfter(terms.leaseMillis() / 3), grant);
    }

    /** Proposes a release, which gives back the milliseconds that neither this box nor an earlier one has used. */
    Tenure releasing(long lastMintedMillis, long token) {
        LeaseRecord next = new LeaseRecord(Math.max(lastMintedMillis, floorMillis), LeaseRecord.NOBODY, token);
        return new Tenure(nodeId, floorMillis, stored, next, renewAtNanos, grant);
    }

    /** The write in doubt is in the store. */
    Tenure landed() {
        return new Tenure(nodeId, floorMillis, inDoubt, null, renewAtNanos, grant);
    }

    /** Grants all that the stored record covers. The store must have confirmed its write. */
    Tenure granted(long notBeforeMillis) {
        long floor = Math.max(floorMillis, notBeforeMillis);
        return new Tenure(nodeId, floor, stored, null, renewAtNanos, new Grant(nodeId, floor, storedUntilMillis()));
    }

    Request swap() {
        return new Request.Swap(
                LeaseRecord.key(nodeId),
                stored == null ? null : stored.encode(),
                requireNonNull(inDoubt).encode());
    }

    long storedUntilMillis() {
        return stored == null ? 0 : stored.mintUntilMillis();
    }
}

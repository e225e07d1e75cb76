package io.mintmark.lease;

import io.mintmark.Layout;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a box asks of the registry.
 *
 * @param pinnedNodeId the only node id that will do, or null for any
 * @param assumeNew whether a store with no header is known never to have had one
 * @param localStore see {@link Store#isLocal}
 */
public record Terms(
        Layout layout,
        int datacenter,
        @Nullable Integer pinnedNodeId,
        long leaseMillis,
        boolean assumeNew,
        boolean localStore,
        String holder) {

    private static final long LONGEST_RENEWAL_MILLIS = 10_000;

    /** However long the lease, a box has to notice a loss well within a fence. */
    long renewalMillis() {
        return Math.min(leaseMillis / 3, LONGEST_RENEWAL_MILLIS);
    }

    /** The top eighth of a data centre's node ids is spare. */
    boolean isSpare(int nodeId) {
        int count = layout.nodeIdsPerDatacenter();
        return nodeId % count >= count - count / 8;
    }

    /** The node ids that the box may claim. */
    IntStream nodeIds() {
        int count = layout.nodeIdsPerDatacenter();
        return pinnedNodeId == null
                ? IntStream.range(datacenter * count, (datacenter + 1) * count)
                : IntStream.of(pinnedNodeId);
    }
}

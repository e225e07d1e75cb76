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

    /** The node ids that the box may claim. */
    IntStream nodeIds() {
        int count = layout.nodeIdsPerDatacenter();
        return pinnedNodeId == null
                ? IntStream.range(datacenter * count, (datacenter + 1) * count)
                : IntStream.of(pinnedNodeId);
    }
}

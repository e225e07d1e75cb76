package io.mintmark.internal.lease;

import io.mintmark.Layout;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a box asks of the registry.
 *
 * @param pinnedNodeId the only node id that will do, or null for any
 * @param ifEmpty what to make of a store with no header, if the box has never seen one there
 * @param localStore see {@link Store#isLocal}
 * @param optionNames how messages spell an option
 */
public record LeaseConfig(
        Layout layout,
        int datacenter,
        @Nullable Integer pinnedNodeId,
        long leaseMillis,
        IfEmpty ifEmpty,
        boolean localStore,
        String holder,
        UnaryOperator<String> optionNames) {

    /** What a box may do with an empty store. */
    public enum IfEmpty {
        WAIT,
        CREATE,
        /** The store is known never to have held a registry. */
        ASSUME_NEW
    }

    public static final UnaryOperator<String> COMMAND_LINE_NAMES = option -> "--" + option;

    private static final long MAX_RENEWAL_MILLIS = 10_000;

    public LeaseConfig(
            Layout layout,
            int datacenter,
            @Nullable Integer pinnedNodeId,
            long leaseMillis,
            IfEmpty ifEmpty,
            boolean localStore,
            String holder) {
        this(layout, datacenter, pinnedNodeId, leaseMillis, ifEmpty, localStore, holder, COMMAND_LINE_NAMES);
    }

    String nameOf(String option) {
        return optionNames.apply(option);
    }

    boolean mayCreate() {
        return ifEmpty != IfEmpty.WAIT;
    }

    /** However long the lease, a box has to notice a loss well within a fence. */
    long renewalMillis() {
        return Math.min(leaseMillis / 3, MAX_RENEWAL_MILLIS);
    }

    /** The top eighth of a data centre's node ids is spare. */
    public boolean isSpare(int nodeId) {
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
